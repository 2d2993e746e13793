"""A review in words: the moments that mattered most, each player's part, and what it rests on."""

from collections import Counter
from itertools import islice
from typing import Final, Literal

from msgspec import Struct

from engine.events import Deliver
from engine.journal import of_events
from engine.replay import Replay
from engine.words import count, join
from kula_log.analysis.review.decisions import Decision, Option
from kula_log.analysis.review.hindsight import Hindsight
from kula_log.analysis.review.positions import position
from kula_log.analysis.review.result import Review, Swing, swings
from kula_log.analysis.stats import Estimate
from kula_log.render import wording
from kula_log.render.narration import tell
from kula_log.reports.review.mechanism import mechanism

Basis = Literal["hindsight", "standings", "played out"]

BOTS_CAVEAT: Final = (
    "Win chances are estimates. They rest on bots playing a reconstruction of the game, and people"
    " play differently."
)
FEWEST_MOMENTS: Final = 3
MOST_MOMENTS: Final = 5
_MOST_EACH: Final = 2  # mistakes told in a player's part


class KeyMoment(Struct, frozen=True):
    """Something that mattered: who did what, what came of it, and what that claim rests on."""

    seq: int
    turn: int
    player: str
    kind: Literal["kingmaking", "decisive", "mistake", "swing"]
    headline: str
    text: str
    basis: Basis
    decision: Decision | None = None  # which has the alternatives


class PlayerPart(Struct, frozen=True):
    """A player's costliest decisions, and a few sentences on how they played."""

    name: str
    summary: str
    mistakes: tuple[KeyMoment, ...]
    helped: str | None


def moments(review: Review) -> list[KeyMoment]:
    """Return up to five moments, the weightiest first. A game in which little happened has few."""
    decisive = [_of_hindsight(review, each) for each in _most_decisive(review)]
    # A slip that its player survived decided nothing.
    harmful = (each for each in review.mistakes if each.player not in review.result.winners)
    costliest = sorted(harmful, key=lambda decision: -decision.loss)
    found = {(moment.seq, moment.player): moment for moment in decisive}
    for decision in costliest:
        if len(found) < MOST_MOMENTS - 1:
            found.setdefault((decision.seq, decision.player), of_mistake(review, decision))
    chosen = list(found.values())
    room = max(FEWEST_MOMENTS - len(chosen), 1)
    untold = [s for s in swings(review) if not any(s.seq <= m.seq <= s.last for m in chosen)]
    # How the winner drew ahead matters more than a rival's passing hope.
    winning = [swing for swing in untold if swing.player in review.result.known.computed][:1]
    ranked = winning + [swing for swing in untold if swing not in winning]
    told = filter(None, (_of_swing(review, swing) for swing in ranked))
    return [*chosen, *islice(told, room)]


def closeness(review: Review) -> str | None:
    """Say once how many moves were decisive, since in a close game many are."""
    if not (told := told_hindsight(review)):
        return None
    moves = count(len(told), "gift or return", "gifts and returns")
    if len(told) < len(review.hindsight):
        moves += " in the turns that were recorded whole"
    judged = [each for each in told if each.status == "finished"]
    if not (needed := len(told) - len(judged)):
        return _decisive_among(review.result, judged, moves)
    said = (
        f"Of {moves}, the game needed {'every one' if needed == len(told) > 1 else f'{needed:,}'}"
        f" to end when it did, so the log cannot tell who would have won without"
        f" {'one of them' if needed > 1 else 'it'}."
    )
    return f"{said} {_decisive_among(review.result, judged, 'the rest')}" if judged else said


def _decisive_among(result: Replay, told: list[Hindsight], moves: str) -> str:
    decisive, kingmaking = sum(h.decisive for h in told), sum(h.kingmaking for h in told)
    if not decisive:
        return f"Of {moves}, none would have made someone else the winner by being left out."
    which = "any one" if decisive == len(told) else f"any one of {decisive:,}"
    said = f"Of {moves}, leaving out {which} would have changed the winner."
    if decisive == 1:
        said = f"Of {moves}, just one would have changed the winner by being left out."
    said += " That is exact, if everyone had otherwise done the same."
    if assumed := sum(_rests_on_brackets(result, each) for each in told if each.decisive):
        which = "It" if assumed == decisive else f"For {assumed:,} of them, it"
        said += f" {which} also rests on the assumed multiplier brackets."
    if kingmaking:
        these = "The move" if decisive == 1 else f"Of those moves, {kingmaking:,}"
        were = "was" if kingmaking == 1 else "were"
        said += f" {these} {were} kingmaking: made by a player who loses either way."
    return f"{said} With so many, no one move should take all the blame." if decisive > 2 else said


def _rests_on_brackets(result: Replay, move: Hindsight) -> bool:
    """Whether the same players win with and without a move, under some plausible brackets."""
    totals = [(each.prestige, each.vp) for each in move.players]
    return any(
        winners == result.known.winners_with(totals, step)
        for winners, steps in result.known.steps_by_winners.items()
        for step in steps
    )


def player_parts(review: Review) -> list[PlayerPart]:
    """Return a part for each player in seat order, or none if the log has no moves to judge."""
    if not review.decisions and not review.result.gifts:
        return []
    parts = []
    for name in review.result.names:
        judged = sum(decision.player == name for decision in review.decisions)
        mistakes = sorted((d for d in review.mistakes if d.player == name), key=lambda d: -d.loss)
        were = "were clear mistakes" if len(mistakes) > 1 else "was a clear mistake"
        summary = (
            f"Of {count(judged, 'decision')} judged, {len(mistakes) or 'none'} {were}."
            if judged
            else "No decision could be judged."
        )
        if unsure := sum(_market_is_unknown(review.result, each) for each in mistakes):
            which = "That" if unsure == len(mistakes) else f"For {unsure:,} of them, that"
            summary += f" {which} is if a market allowed a gift."
        told = tuple(of_mistake(review, decision) for decision in mistakes[:_MOST_EACH])
        parts.append(PlayerPart(name, summary, told, _helped(review.result, name)))
    return parts


def percent(chance: float) -> str:
    """Round a chance, but never to a certainty."""
    if 0 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def with_interval(chance: Estimate) -> str:
    """Return "41% (32% to 51%)"."""
    return f"{chance.value or 0:.0%} ({chance.low or 0:.0%} to {chance.high or 0:.0%})"


def option_label(decision: Decision, option: Option) -> str:
    """Return an option's lines of notation, or words for passing."""
    # The delivery's later gifts are kept.
    nothing = "leaves out this gift" if _is_gift_made(decision) else f"makes no {decision.kind}"
    return "; ".join(option.lines) or f"{decision.player} {nothing}"


def _is_gift_made(decision: Decision) -> bool:
    return decision.kind == "gift" and not decision.passed


def of_mistake(review: Review, decision: Decision) -> KeyMoment:
    """Tell a decision whose loss is beyond the noise."""
    headline, text = _what_was_done(review.result, decision), _better(review.result, decision)
    move = next((each for each in told_hindsight(review) if each.seq == decision.seq), None)
    if move and move.decisive and not decision.passed:
        text += f" {without(review.result, move)}"
    seq, turn, name = decision.seq, decision.turn, decision.player
    return KeyMoment(seq, turn, name, "mistake", headline, text, decision.basis, decision)


def without(result: Replay, move: Hindsight) -> str:
    """Say how the game ends without one gift or return."""
    opening = (
        f"Without {move.player}'s {'return' if move.is_return else 'gift'} at event {move.seq}"
    )
    if len(move.dropped) == 1 and result.events[move.dropped[0] - 1].type == "reciprocate":
        (answer,) = of_events(result.gifts, move.dropped[0])
        if answer.answers == move.seq:
            return f"{opening}, and so without {answer.giver}'s return, {_ending(result, move)}."
    if move.dropped:
        needed = count(len(move.dropped), "later move")
        opening += f" and the {needed.removeprefix('1 ')} that depended on it"
    return f"{opening}, {_ending(result, move)}."


def loses_either_way(result: Replay, name: str) -> str:
    return f"{name} loses either way{' by the totals' * result.known.is_contradicted}"


def _ending(result: Replay, move: Hindsight) -> str:
    if not move.winners:
        return "the game does not end there"
    score = next(each.score for each in move.players if each.name in move.winners)
    wins = f"{join(move.winners)} {wording.wins(move.winners)}"
    beaten = [
        p for p in move.players if p.name in result.known.computed and p.name not in move.winners
    ]
    if not beaten:
        same = list(move.winners) == result.known.computed
        return f"{wins} all the same" if same else f"{wins} with {score:,}"
    rival = max(beaten, key=lambda each: each.score)
    if rival.eliminated:
        return f"{rival.name} is eliminated with the least prestige, and {wins} with {score:,}"
    if rival.score == score:
        return f"{wins} on prestige, level with {rival.name} at {score:,}"
    return f"{wins} with {score:,} to {rival.name}'s {rival.score:,}"


def told_hindsight(review: Review) -> list[Hindsight]:
    result = review.result
    sound = (each for each in review.hindsight if each.turn not in result.known.missed_turns)
    return [] if result.known.unsure else list(sound)


def _most_decisive(review: Review) -> list[Hindsight]:
    """Return the latest kingmaking move, the latest decisive one and the largest, latest first."""
    result = review.result
    decisive = [each for each in told_hindsight(review) if each.decisive]

    def lead_lost(move: Hindsight) -> tuple[int, int]:
        scores = {each.name: 0 if each.eliminated else each.score for each in move.players}
        return max(scores.values()) - max(scores[name] for name in result.known.computed), move.seq

    kingmaking = [each for each in decisive if each.kingmaking]
    largest = sorted(decisive, key=lead_lost)
    chosen: list[Hindsight] = []
    for move in (*kingmaking[-1:], *decisive[-1:], *largest[-1:]):
        # A gift takes its return with it, so the two are one story.
        if not any(a.seq in (b.seq, *b.dropped) for c in chosen for a, b in ((move, c), (c, move))):
            chosen.append(move)
    return sorted(chosen, key=lambda move: -move.seq)


def _of_hindsight(review: Review, move: Hindsight) -> KeyMoment:
    result, name = review.result, move.player
    decision = next((d for d in review.decisions if d.seq == move.seq and not d.passed), None)
    ended = tuple((each.prestige, each.vp) for each in move.players)
    final = position(result.state).totals
    why = mechanism(result, name, ended, final, result.known.computed, late=True)
    text = f"{f'By the final count, it {why}. ' if why else ''}{without(result, move)}"
    if move.kingmaking:
        blameless = (
            ", and no other choice looked clearly better"
            if decision and not decision.is_mistake
            else ""
        )
        text += f" {loses_either_way(result, name)}{blameless}."
    if decision and decision.is_mistake and name not in result.winners:
        text += f" It was also a mistake. {_better(result, decision, with_reason=False)}"
    headline = _told(result, move.seq)
    kind: Literal["kingmaking", "decisive"] = "kingmaking" if move.kingmaking else "decisive"
    return KeyMoment(move.seq, move.turn, name, kind, headline, text, "hindsight", decision)


def _what_was_done(result: Replay, decision: Decision) -> str:
    if not decision.passed:
        return _told(result, decision.seq)
    opened, delivery = _delivery_before(result, decision.seq)
    if decision.kind == "return":
        return f"{decision.player} leaves {delivery.player}'s gift unanswered."
    more = "further " if of_events(result.gifts, opened, decision.seq) else ""
    return f"{decision.player} makes no {more}gift at {delivery.path[-1]}."


def _told(result: Replay, seq: int) -> str:
    told = tell(result.events[seq - 1], result.journal, seq)
    enhanced = any(gift.enhanced for gift in of_events(result.gifts, seq))
    return f"{told.removesuffix('.')}, enhanced from a small one." if enhanced else told


def _delivery_before(result: Replay, seq: int) -> tuple[int, Deliver]:
    earlier = ((at, result.events[at - 1]) for at in range(seq - 1, 0, -1))
    return next((at, event) for at, event in earlier if isinstance(event, Deliver))


def _better(result: Replay, decision: Decision, *, with_reason: bool = True) -> str:
    name, made, best = decision.player, decision.made, decision.best
    lines = join((f'"{line}"' for line in best.lines), "and then")
    nothing = "Leaving out this gift" if _is_gift_made(decision) else f"Making no {decision.kind}"
    instead = lines or nothing
    chances = f"{percent(best.chances[name])}, against {percent(made.chances[name])}"
    said = f"{instead} would have left {name}'s chance at {chances}."
    late = _is_late(result, decision.turn)
    if with_reason and (
        why := mechanism(result, name, made.totals, best.totals, [name], late=late)
    ):
        answered = best.events and decision.kind == "gift" and result.rules.returns
        said += f" {'With the likely answer, that' if answered else 'That'} would have {why}."
    if decision.basis == "played out":
        said += f" Each was played out {decision.games:,} times."
    if _market_is_unknown(result, decision):
        said += " The log does not show whether a market there allowed a gift."
    return said


def _market_is_unknown(result: Replay, decision: Decision) -> bool:
    """Whether a gift was passed up at a delivery where nothing shows that one could be made."""
    if not decision.passed or decision.kind != "gift" or result.header.track_markets:
        return False
    opened, _ = _delivery_before(result, decision.seq)
    return not of_events(result.gifts, opened, decision.seq)


def _is_late(result: Replay, turn: int) -> bool:
    return result.status == "finished" and turn >= result.last_turn_seen - 1


def _of_swing(review: Review, swing: Swing) -> KeyMoment | None:
    """Tell a swing, unless it has no reason, or it was a loser's and never made them favourite."""
    result, name, chances = review.result, swing.player, review.chances[swing.last]
    if name not in result.winners and chances[name] < max(chances.values()):
        return None
    turn = result.turn_of(swing.seq)
    event = result.events[swing.seq - 1]
    mover, late = event.player if isinstance(event, Deliver) else name, _is_late(result, turn)
    if not (why := mechanism(result, mover, swing.before, swing.after, [name], late=late)):
        return None
    headline, what = f"The turn goes {name}'s way.", "It"
    if result.known.has_moves:
        headline = _told(result, swing.seq)
        what = "With its exchange, it" if of_events(result.gifts, swing.seq, swing.last) else what
    rise = f"from {percent(chances[name] - swing.gain)} to {percent(chances[name])}"
    text = f"{what} {why}. {name}'s chance rose {rise}."
    return KeyMoment(swing.seq, turn, name, "swing", headline, text, "standings")


def _helped(result: Replay, name: str) -> str | None:
    given = Counter[str]()
    for gift in result.gifts:
        if gift.giver == name:
            rows = (row for row in result.rows_of(gift.seq) if row.player == gift.recipient)
            given[gift.recipient] += sum(row.amount for row in rows if row.track == "vp")
    most = max(given.values(), default=0)
    if most <= 0:
        return None
    helped = [rival for rival in result.names if given[rival] == most]
    moves = f"{name}'s {'recorded ' if result.partial else ''}gifts and returns"
    if most == given.total() and len(helped) == 1:
        return f"{moves} gave {helped[0]} {most:,} VP."
    each = " each" if len(helped) > 1 else ""
    return f"{moves} gave rivals {given.total():,} VP, and most to {join(helped)}: {most:,}{each}."
