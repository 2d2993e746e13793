"""A few sentences drawn from the data: who won and why, and who fed whom."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import Final

from engine.events import Check, End, Has
from engine.game import Game
from engine.own_clauses import has_clause
from engine.replay import Replay, Standing, replay
from engine.result import multiplier
from engine.words import join
from kula_log.analysis.flows import between, sources
from kula_log.analysis.measures import winning_seats
from kula_log.analysis.score_history import by_event, by_turn, is_move
from kula_log.render.wording import clause, unknown_totals
from kula_log.reports.postmortem.lead import lead_changes, when_settled

_MOST_SOURCES: Final = 3  # named in a sentence, of gains and of losses
_HIDDEN_VP: Final = 2  # that a gift after a gap may plausibly have paid unseen


def how_it_was_won(result: Replay) -> str:
    """Say in two or three sentences what decided the game, or else how it stands."""
    if result.known.unsure:
        tell = _cannot_say
    elif result.known.is_contradicted:
        tell = _by_the_totals
    else:
        tell = _why if result.status == "finished" else _so_far
    return " ".join([*tell(result), *_played_on(result), *_close_after_a_gap(result)])


def unconfirmed_gifts(result: Replay) -> Counter[str]:
    """Count by recipient the gifts and returns after a gap that no later total of VP bears out."""
    if not result.known.breaks:
        return Counter()
    since = dict.fromkeys(result.names, result.known.breaks[0])
    for seq, event in enumerate(result.events, 1):
        if isinstance(event, Has | Check) and event.vp is not None:
            since[event.player] = max(seq, since[event.player])
    return Counter(gift.recipient for gift in result.gifts if gift.seq > since[gift.recipient])


def _close_after_a_gap(result: Replay) -> Iterator[str]:
    """A gap hides items and kahuna, which add to what later gifts pay. Say if that could decide."""
    if not result.known.computed or result.known.stated or not (gifts := unconfirmed_gifts(result)):
        return
    best = max(place.score for place in result.placings if place.rank == 1)
    close = [
        name
        for name, place in zip(result.names, result.placings, strict=True)
        if place.rank > 1 and not place.eliminated and gifts[name]
        if place.score + place.multiplier * _HIDDEN_VP * gifts[name] >= best
    ]
    if close:
        yield (
            f"{join(close, 'or')} may really have won, since gifts after the gap pay for items and"
            ' kahuna that it hides. Give the last totals on "has" lines.'
        )


def _played_on(result: Replay) -> Iterator[str]:
    """Say where the rules would have stopped a table that played on, and who led there."""
    for seq in [each.seq for each in result.problems if each.code == "played-on"][:1]:
        yield f"The rules ended the game in turn {result.turn_of(seq)}, but the table played on."
        there = by_turn(result)[result.turn_of(seq) - result.turn_of(0)]
        ahead = [result.names[seat] for seat in there.leaders()]
        if there.is_known() and ahead != result.winners:
            yield f"The lead was then with {join(ahead)}."


def answers(result: Replay) -> dict[str, str]:
    """Answer each further question that the log can."""
    told = {}
    if result.known.totals_explain_result:
        told = {
            "The winner's VP": _where_from(result),
            "Elimination": _elimination(result),
            "When the lead settled": when_settled(result),
        }
    elif result.status != "finished" and result.ledger and not result.known.unsure:
        told = {"The lead": lead_changes(result)}
    told["Who fed whom"] = _who_fed_whom(result)
    return {question: text for question, said in told.items() if (text := " ".join(said))}


def _cannot_say(result: Replay) -> Iterator[str]:
    if len(result.winners) == 1 and result.winners == result.known.computed:
        winner, second, *_ = _best_first(result)
        if winner.score is not None and second.score is not None:  # only the eliminated are unsure
            yield f"{winner.name} had {_made(result, winner)}."
            yield from [] if second.eliminated else [_against(result, winner, second)]
            return
    what = "who won, or why" if result.status == "finished" else "who leads"
    if result.winners:
        what = f"how {join(result.winners)} won"
    yield f"The log cannot say {what}, since {unknown_totals(result)}."


def _by_the_totals(result: Replay) -> Iterator[str]:
    yield f"The totals do not show why {join(result.winners)} won."
    for player in result.players:
        if player.name in (*result.winners, *result.known.computed):
            yield f"{player.name} had {_made(result, player)}."


def _why(result: Replay) -> Iterator[str]:
    winner, *others = _best_first(result)
    if len(result.winners) > 1:
        yield (
            f"{join(result.winners)} finished level on score and on prestige, each with"
            f" {_made(result, winner)}."
        )
    else:
        yield f"{winner.name} had {_made(result, winner)}."
    if denied := _top_scorers_who_are_out(result):
        names = join(result.names[seat] for seat in denied)
        were = "was" if len(denied) == 1 else "were"
        yield (
            f"{names} had the best score, {result.placings[denied[0]].score:,} against"
            f" {winner.score:,}, but {were} eliminated for having the least prestige."
        )
        if not (others[0].won or others[0].eliminated) and others[0].score == winner.score:
            yield _against(result, winner, others[0])
    elif len(result.winners) == 1:
        alone = "Everyone else was eliminated for having the least prestige."
        yield alone if others[0].eliminated else _against(result, winner, others[0])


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


def _where_from(result: Replay) -> Iterator[str]:
    """Account for all of the winner's VP: the amounts in the sentence add up to them."""
    if not result.known.has_moves or len(result.winners) > 1:
        return
    winner = _best_first(result)[0]
    gains: Counter[str] = Counter()
    losses: Counter[str] = Counter()
    unrecorded = 0
    for source in sources(result, "vp"):
        amount = source.amounts[winner.name]
        is_kula = source.in_exchange and source.reason not in result.rules.clauses
        words = "kula received" if is_kula else clause(result.rules, source.reason, source.why)
        if source.reason == "start":
            words = "play before the log begins" if result.turn_of(0) > 1 else words
        if source.reason == "has":
            unrecorded += amount
        elif amount > 0:
            gains[words] += amount
        elif amount < 0:
            losses[words] -= amount
    told = []
    if gains:
        told.append(f"gained {_itemised(gains, 'from', 'other sources')}")
    if losses:
        told.append(f"gave up {_itemised(losses, 'for', 'other things')}")
    if told:
        yield f"{winner.name} {', and '.join(told)}."
    if unrecorded:
        change = "gain" if unrecorded > 0 else "loss"
        yield f"The log does not record how a {change} of {abs(unrecorded):,} VP came about."


def _itemised(amounts: Counter[str], preposition: str, others: str) -> str:
    parts = amounts.most_common()
    if len(parts) > _MOST_SOURCES + 1:
        parts[_MOST_SOURCES:] = [(others, sum(amount for _, amount in parts[_MOST_SOURCES:]))]
    return join(f"{amount:,} VP {preposition} {words}" for words, amount in parts)


def _elimination(result: Replay) -> Iterator[str]:
    out = [player.name for player in result.players if player.eliminated]
    if not out:
        return
    were = "was" if len(out) == 1 else "were"
    yield f"{join(out)} had the least prestige and {were} eliminated."
    if len(denied := _top_scorers_who_are_out(result)) == 1:
        yield from _out_since(result, denied[0])


def _top_scorers_who_are_out(result: Replay) -> list[int]:
    """Return the seats that would win, if nobody were eliminated."""
    scores = [place.score for place in result.placings]
    top = [seat for seat, score in enumerate(scores) if score == max(scores)]
    return top if all(result.placings[seat].eliminated for seat in top) else []


def _out_since(result: Replay, seat: int) -> Iterator[str]:
    """Name the move from which an eliminated player had the least prestige, if the log has it."""
    moments = by_event(result)
    out = takewhile(lambda m: m.is_known() and m.places[seat].eliminated, reversed(moments))
    index = len(moments) - len(list(out))
    since = moments[index]
    if is_move(result, since) and moments[index - 1].is_known():
        where = "" if not result.known.has_moves else f"event {since.seq} in "
        yield f"{result.names[seat]} had faced elimination since {where}turn {since.turn}."


def _so_far(result: Replay) -> Iterator[str]:
    if not any(player.prestige or player.vp for player in result.players):
        if result.players:
            yield "Nobody has any prestige or VP."
        return
    ended, paid = result, ""
    if has_clause(result.rules, "pays", "end"):
        moves = [event for event in result.events if not isinstance(event, End)]
        ended = replay(Game(result.header, [*moves, End()]))
        paid = ", once the clauses on its end had paid" * (ended.status == "finished")
    ahead = [result.names[seat] for seat in by_event(ended)[-1].leaders()]
    win = "win" if len(ahead) == 1 else "share the win"
    made = _made(ended, _best_first(ended)[0])
    yield f"If the game ended here, {join(ahead)} would {win}, with {made}{paid}."
    if denied := _top_scorers_who_are_out(ended):
        names, score = join(result.names[seat] for seat in denied), ended.placings[denied[0]].score
        yield f"{names} would score more, {score:,}, but be eliminated for the least prestige."
    top, end = max(player.prestige for player in result.players), result.rules.track_end
    if end and top < end:
        yield f"The most prestige is {top:,}, which is {end - top:,} short of the track's end."


def _who_fed_whom(result: Replay) -> Iterator[str]:
    if not result.known.has_moves or not result.last_turn_seen:
        return
    has_every_gift = result.known.has_every_move and result.turn_of(0) <= 1
    if not result.gifts:
        yield f"{'Nobody' if has_every_gift else 'Unknown'}: the log has no gifts."
        return
    if not has_every_gift:
        yield "Only the gifts that were recorded can be counted."
    fed = between(result, "vp")
    if max(fed.values(), default=0) <= 0:
        yield "Nobody gained VP from the gifts."
        return
    most = max(fed.values())
    (giver, recipient), *as_large = (pair for pair, vp in fed.items() if vp == most)
    largest = "No flow was larger than" if as_large else "The largest flow was"
    back = max(fed[recipient, giver], 0)
    yield f"{largest} {most:,} VP from {giver} to {recipient}, who gave {back or 'none'} back."
    if len(winning_seats(result)) == 1 and recipient not in result.winners:
        feeders = {name: vp for (name, to), vp in fed.items() if to in result.winners and vp > 0}
        if feeders:
            best = max(feeders.values())
            names = [name for name, vp in feeders.items() if vp == best]
            each = " each" if len(names) > 1 else ""
            yield f"{join(names)} fed the winner most, with {best:,} VP{each}."
        else:
            yield "No gift in the log fed the winner."
