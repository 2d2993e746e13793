"""A review in words: the moments that mattered most, each player's part, and what it rests on."""

from collections import Counter
from typing import Final, Literal

from msgspec import Struct

from engine.events import Deliver
from engine.journal import of_events
from engine.replay import Replay
from engine.words import count, join
from kula_log.analysis.review.decisions import Decision, Option
from kula_log.analysis.review.doubts import Doubt
from kula_log.analysis.review.hindsight import Hindsight
from kula_log.analysis.review.result import MOST_JUDGED, Lack, Review
from kula_log.analysis.review.swings import Swing, swings
from kula_log.analysis.stats import Estimate
from kula_log.render.narration import tell

Basis = Literal["hindsight", "standings", "played out"]

RESTS_ON: Final[dict[Basis, str]] = {
    "hindsight": "Hindsight: exact, if everyone had otherwise done the same",
    "standings": "An estimate from the standings",
    "played out": "An estimate from games that bots played out",
}
BOTS_CAVEAT: Final = (
    "Win chances are estimates. They rest on bots playing a reconstruction of the game, and people"
    " play differently."
)
FEWEST_MOMENTS: Final = 3
MOST_MOMENTS: Final = 5
_MOST_EACH: Final = 2  # mistakes told in a player's part

_LACKS: Final[dict[Lack, str]] = {
    "broken": "The log is broken, so the review stops before the error, and has no hindsight.",
    "unfinished": "The game is unfinished, so there is no hindsight, which needs a result.",
    "score sheet": "A score sheet has totals and no moves, so only the chances can be given.",
    "no gifts": "The log has no gifts, so hindsight has no move to leave out.",
    "gaps": (
        "The log has gaps. Nothing is said of a turn that was missed, and no decision is judged"
        " while totals or a player's hand are unknown. Hindsight takes what was missed as it was."
    ),
    "purses": (
        'The log has no "start" line, so nobody\'s fish and shells are known. A move is set only'
        " against those that cost no more."
    ),
    "too long": f"Only the moves in the last {MOST_JUDGED:,} events are judged.",
}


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
    costliest = sorted(review.mistakes, key=lambda decision: -decision.loss)
    found = {(moment.seq, moment.player): moment for moment in decisive}
    for decision in costliest:
        if len(found) < MOST_MOMENTS - 1:
            found.setdefault((decision.seq, decision.player), of_mistake(review, decision))
    chosen = list(found.values())
    room = max(FEWEST_MOMENTS - len(chosen), 1)
    untold = [s for s in swings(review) if not any(s.first <= m.seq <= s.last for m in chosen)]
    # How the winner drew ahead matters more than a rival's passing hope.
    winning = [swing for swing in untold if swing.player in review.result.winners][:1]
    told = [_of_swing(review, swing) for swing in list(dict.fromkeys(winning + untold))[:room]]
    return chosen + told


def closeness(review: Review) -> str | None:
    """Say once how many moves were decisive, since in a close game many are."""
    told = told_hindsight(review)
    decisive, kingmaking = sum(h.decisive for h in told), sum(h.kingmaking for h in told)
    if not told:
        return None
    moves = count(len(told), "gift or return", "gifts and returns")
    if not decisive:
        said = f"Of {moves}, none would have made someone else the winner by being left out."
        if needed := sum(each.status == "unfinished" for each in told):
            said += f" The game needed {needed:,} of them to end when it did."
        return said
    which = "leaving out one" if decisive == 1 else f"leaving out any one of {decisive:,}"
    said = f"Of {moves}, {which} would have changed the winner."
    if kingmaking:
        these = "It" if decisive == 1 else f"Of these, {kingmaking:,}"
        were = "was" if kingmaking == 1 else "were"
        said += f" {these} {were} kingmaking: made by a player who loses either way."
    return f"{said} So no single move decided the game." if decisive > 2 else said


def player_parts(review: Review) -> list[PlayerPart]:
    """Return a part for each player in seat order, or none if the log has no moves to judge."""
    if not review.decisions and not review.result.gifts:
        return []
    parts = []
    for name in review.result.names:
        judged = sum(decision.player == name for decision in review.decisions)
        mistakes = sorted((d for d in review.mistakes if d.player == name), key=lambda d: -d.loss)
        look = "look like mistakes" if len(mistakes) > 1 else "looks like a mistake"
        summary = (
            f"Of {count(judged, 'decision')} judged, {len(mistakes) or 'none'} {look}."
            if judged
            else "No decision could be judged."
        )
        told = tuple(of_mistake(review, decision) for decision in mistakes[:_MOST_EACH])
        parts.append(PlayerPart(name, summary, told, _helped(review.result, name)))
    return parts


def missing(review: Review) -> list[str]:
    """Say what the review lacks, and why."""
    said = [_LACKS[lack] for lack in review.lacks]
    if review.result.unsure:
        said.append(
            f"The totals of {join(review.result.unsure)} were not restated after a gap, so the"
            " chances from there on count only what was recorded, and no move is called decisive."
        )
    if review.not_played:
        said.append(f"Nothing was played out. {review.not_played}")
    return said


def doubtful(review: Review) -> str | None:
    """Warn if the chances from the standings were fitted to no game like this one."""
    if not review.doubts:
        return None
    unlike = "; ".join(map(_doubt, review.doubts))
    return (
        "The chances from the standings are doubtful, since this game is unlike any that they were"
        f" fitted to: {unlike}."
    )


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
    nothing = "no return" if decision.kind == "return" else "no gift"
    return "; ".join(option.lines) or f"{decision.player} makes {nothing}"


def of_mistake(review: Review, decision: Decision) -> KeyMoment:
    """Tell a decision whose loss is beyond the noise."""
    headline, text = _what_was_done(review.result, decision), _better(review.result, decision)
    move = next((each for each in told_hindsight(review) if each.seq == decision.seq), None)
    if move and not decision.passed and (move.decisive or not decision.best.events):
        text += f" Hindsight adds: {without(review.result, move)}"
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


def _ending(result: Replay, move: Hindsight) -> str:
    if not move.winners:
        return "nobody reaches the track's end, and the game goes on"
    score = next(each.score for each in move.players if each.name in move.winners)
    wins = f"{join(move.winners)} {'wins' if len(move.winners) == 1 else 'share the win'}"
    beaten = [p for p in move.players if p.name in result.winners and p.name not in move.winners]
    if not beaten:
        same = list(move.winners) == result.winners
        return f"{wins} all the same" if same else f"{wins} with {score:,}"
    rival = max(beaten, key=lambda each: each.score)
    if rival.eliminated:
        return f"{rival.name} is eliminated with the least prestige, and {wins} with {score:,}"
    if rival.score == score:
        return f"{wins} on prestige, level with {rival.name} at {score:,}"
    return f"{wins} with {score:,} to {rival.name}'s {rival.score:,}"


def told_hindsight(review: Review) -> list[Hindsight]:
    result = review.result
    sound = (each for each in review.hindsight if each.turn not in result.missed_turns)
    return [] if result.unsure else list(sound)


def _most_decisive(review: Review) -> list[Hindsight]:
    """Return the latest kingmaking move, the latest decisive one, and the largest."""
    result = review.result
    decisive = [each for each in told_hindsight(review) if each.decisive]

    def lead_lost(move: Hindsight) -> tuple[int, int]:
        scores = {each.name: 0 if each.eliminated else each.score for each in move.players}
        return max(scores.values()) - max(scores[name] for name in result.winners), move.seq

    kingmaking = [each for each in decisive if each.kingmaking]
    largest = sorted(decisive, key=lead_lost)
    chosen: list[Hindsight] = []
    for move in (*kingmaking[-1:], *decisive[-1:], *largest[-1:]):
        # A gift takes its return with it, so the two are one story.
        if not any(a.seq in (b.seq, *b.dropped) for c in chosen for a, b in ((move, c), (c, move))):
            chosen.append(move)
    return chosen


def _of_hindsight(review: Review, move: Hindsight) -> KeyMoment:
    result, name = review.result, move.player
    decision = next((d for d in review.decisions if d.seq == move.seq and not d.passed), None)
    text = without(result, move)
    if move.kingmaking:
        text += f" {name} loses either way."
    if decision and decision.is_mistake:
        how = "Played out" if decision.basis == "played out" else "By the standings"
        text += f" {how}, it was also a mistake. {_better(result, decision)}"
    elif decision:
        text += f" As the game stood then, no other move looked clearly better for {name}."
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


def _better(result: Replay, decision: Decision) -> str:
    name, best = decision.player, decision.best
    made, could = percent(decision.made.chances[name]), percent(best.chances[name])
    lines = join((f'"{line}"' for line in best.lines), "and then")
    instead = f"With {lines}" if lines else "Without it"
    that = "That" if decision.passed else "Allowing for what was likely to follow, that"
    said = f"{that} left {name}'s chance at {made}. {instead}, it would have been {could}."
    if decision.games:
        said += f" Each was played out {decision.games:,} times."
    if decision.passed and decision.kind == "gift" and not result.header.track_markets:
        opened, _ = _delivery_before(result, decision.seq)
        if not of_events(result.gifts, opened, decision.seq):
            said += " The log does not show whether a market there allowed a gift."
    return said


def _of_swing(review: Review, swing: Swing) -> KeyMoment:
    result, name = review.result, swing.player
    before, after = (review.chances[seq][name] for seq in (swing.first - 1, swing.last))
    headline = f"The turn goes {name}'s way."
    over = "the turn"
    if not result.header.score_sheet:
        headline = _told(result, swing.first)
        moves = of_events(result.gifts, swing.first, swing.last)
        over = "this delivery and its exchange of kula" if moves else "this delivery"
    text = f"Over {over}, {name}'s chance rose from {percent(before)} to {percent(after)}."
    seq = swing.last if result.header.score_sheet else swing.first
    return KeyMoment(seq, swing.turn, name, "swing", headline, text, "standings")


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
    each = " each" if len(helped) > 1 else ""
    return f"{moves} gave rivals {given.total():,} VP, and most to {join(helped)}: {most:,}{each}."


def _doubt(doubt: Doubt) -> str:
    seen = f"{doubt.least:g}" + (f" to {doubt.most:g}" if doubt.most > doubt.least else "")
    if doubt.trait == "prestige_end" and not doubt.value:
        return "the track has no end"
    return f"{doubt.trait} {doubt.value:g}, where they had {seen}"
