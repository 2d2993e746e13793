"""A few sentences drawn from the data: who won and why, when it was decided, and who fed whom."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.replay import Replay, Standing
from engine.result import multiplier, placings
from engine.words import count, join
from kula_log.analysis.flows import between, sources, trades
from kula_log.analysis.measures import leaders, race, turn_ends
from kula_log.analysis.standings import standings_by_turn
from kula_log.analysis.turning_points import turning_points
from kula_log.render.wording import clause


def answers(result: Replay) -> dict[str, str]:
    """Answer each question that the log can."""
    if result.status == "finished":
        told = {"Why": _why(result), "When it was decided": _when(result)}
    else:
        told = {"So far": _so_far(result)}
    told["Who fed whom"] = _who_fed_whom(result)
    return {question: text for question, said in told.items() if (text := " ".join(said))}


def _why(result: Replay) -> Iterator[str]:
    winner, *others = _best_first(result)
    if len(result.winners) > 1:
        yield (
            f"{join(result.winners)} finished level on score and on prestige, each with"
            f" {_made(result, winner)}."
        )
    else:
        yield f"{winner.name} had {_made(result, winner)}."
        if not others[0].eliminated:
            yield _against(result, winner, others[0])
        yield from _where_from(result, winner)
    yield from _elimination(result)


def _best_first(result: Replay) -> list[Standing]:
    places = result.placings
    ranks = {each.name: place.rank for each, place in zip(result.players, places, strict=True)}
    return sorted(result.players, key=lambda player: ranks[player.name])


def _made(result: Replay, player: Standing) -> str:
    times = multiplier(result.rules, player.prestige)
    return f"{player.vp:,} VP, multiplied by {times} for {player.prestige:,} prestige"


def _against(result: Replay, winner: Standing, second: Standing) -> str:
    assert winner.score is not None
    assert second.score is not None
    if winner.score == second.score:
        return f"{second.name} had the same score, and lost the tie on prestige."
    behind = f"{second.name} came second, {winner.score - second.score:,} behind"
    own, theirs = (multiplier(result.rules, each.prestige) for each in (winner, second))
    gap = winner.vp - second.vp
    if own == theirs:
        return f"{behind}, with the same multiplier and {gap:,} VP less."
    if gap == 0:
        return f"{behind}, with the same VP and a multiplier of {theirs}: prestige decided it."
    if gap < 0:
        return f"{behind}, with {-gap:,} VP more but a multiplier of {theirs}: prestige decided it."
    if theirs > own:
        return f"{behind}: a multiplier of {theirs} did not make up for {gap:,} VP less."
    return f"{behind}, with {gap:,} VP less and a multiplier of {theirs}."


def _where_from(result: Replay, winner: Standing) -> Iterator[str]:
    """Part the winner's VP into kula and the largest other source."""
    if result.header.score_sheet:
        return
    kula = next(trade.vp_received for trade in trades(result) if trade.player == winner.name)
    stated = [
        (source.amounts[winner.name], clause(result.rules, source.reason, source.why))
        for source in sources(result, "vp")
        if not source.in_exchange and source.reason != "start"
    ]
    parts = sorted([(kula, "kula received"), max(stated, default=(0, ""))], reverse=True)
    if gains := [f"{amount:,} VP from {words}" for amount, words in parts if amount > 0]:
        yield f"{winner.name} gained {join(gains)}."


def _elimination(result: Replay) -> Iterator[str]:
    out = [player.name for player in result.players if player.eliminated]
    if not out:
        return
    lenient = replace(result.rules, eliminate_lowest_prestige=False)
    places = placings(lenient, [(player.prestige, player.vp) for player in result.players])
    told = f"{join(out)} had the least prestige and {'was' if len(out) == 1 else 'were'} eliminated"
    for player, place in zip(result.players, places, strict=True):
        if player.eliminated and place.rank == 1:
            yield f"{told}. That changed the result: {player.name} had scored {place.score:,}."
            return
    yield f"{told}."


def _when(result: Replay) -> Iterator[str]:
    samples, lead = turn_ends(result), race(result)
    if len(samples) < 2 or lead.lock_in_turn is None:
        return
    first, last = samples[0][0].turn, result.turns
    who = result.winners[0]
    if lead.lock_in_turn > last:  # by points that were booked between the last rot and the end
        were = "was" if len(result.winners) == 1 else "were"
        behind = f"{join(result.winners)} {were} still behind at the end of turn {last}"
        yield f"After the last turn: {behind}."
    elif len(result.winners) > 1:
        yield f"From turn {lead.lock_in_turn} of {last}, nobody else ended a turn ahead."
    elif lead.lock_in_turn == first:
        yield f"{who} was never behind at the end of a turn, from turn {first} to turn {last}."
    elif lead.lock_in_turn == last:
        yield f"In the last turn: {who} was still behind at the end of turn {last - 1} of {last}."
    else:
        yield f"In turn {lead.lock_in_turn} of {last}: {who} never ended a turn behind again."
    for point in turning_points(result):
        if point.kind == "regained":
            yield f"But {point.passed} was ahead during the last turn, until event {point.seq}."
    if lead.comeback and len(result.winners) == 1:
        yield f"At a turn's end, {who} was at most {lead.comeback:,} behind in projected score."
    if lead.lead_changes:
        yield f"The lead changed hands {_times(lead.lead_changes)}."


def _so_far(result: Replay) -> Iterator[str]:
    if not any(player.prestige or player.vp for player in result.players):
        if result.players:
            yield "Nobody has any prestige or VP."
        return
    ahead = leaders(standings_by_turn(result)[-1])
    win = "win" if len(ahead) == 1 else "share the win"
    made = _made(result, _best_first(result)[0])
    yield f"If the game ended here, {join(ahead)} would {win}, with {made}."
    top, end = max(player.prestige for player in result.players), result.rules.track_end
    if end and top < end:
        yield f"The most prestige is {top:,}, which is {end - top:,} short of the track's end."
    if changes := race(result).lead_changes:
        yield f"The lead has changed hands {_times(changes)}."


def _who_fed_whom(result: Replay) -> Iterator[str]:
    if result.header.score_sheet or not result.turns:
        return
    if not result.gifts:
        yield "Nobody: the log has no gifts."
        return
    fed = between(result, "vp")
    if not fed:
        yield "Nobody: the gifts were worth no VP."
        return
    most = max(fed.values())
    (giver, recipient), *as_large = (pair for pair, vp in fed.items() if vp == most)
    largest = "No flow was larger than" if as_large else "The largest flow was"
    back = fed[recipient, giver]
    yield f"{largest} {most:,} VP from {giver} to {recipient}, who gave {back or 'none'} back."
    if len(result.winners) == 1 and recipient not in result.winners:
        feeders = {name: vp for (name, to), vp in fed.items() if to in result.winners}
        if feeders:
            best = max(feeders.values())
            names = [name for name, vp in feeders.items() if vp == best]
            each = " each" if len(names) > 1 else ""
            yield f"{join(names)} fed the winner most, with {best:,} VP{each}."
        else:
            yield "Nobody fed the winner."


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, count(number, "time"))
