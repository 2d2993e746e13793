"""How the lead went, in words: when it settled, and how far the winner trailed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.replay import Replay
from engine.words import count, join
from kula_log.analysis.measures import race, turn_ends, winning_seats
from kula_log.analysis.score_history import Moment, by_event, is_move


def when_settled(result: Replay) -> Iterator[str]:
    winners, ends, lead = winning_seats(result), turn_ends(result), race(result)
    if not winners or len(ends) < 2:
        return
    who, first, last = result.winners[0], ends[0].turn, ends[-1].turn
    if lead.lock_in_turn is None:
        yield from _despite_holes(result, ends)
    elif len(winners) > 1:
        yield f"From turn {lead.lock_in_turn} of {last}, nobody else ended a turn ahead."
    elif lead.lock_in_turn == first:
        yield f"{who} was never behind at the end of a turn, from turn {first} to turn {last}."
    elif lead.lock_in_turn == last:
        yield f"In the last turn: {who} was still behind at the end of turn {last - 1} of {last}."
    else:
        yield f"In turn {lead.lock_in_turn} of {last}: {who} never ended a turn behind again."
    if len(winners) == 1 and lead.lock_in_turn not in (None, last):
        yield from _behind_at_the_last(result, last)
    if lead.comeback is not None and len(winners) == 1:
        yield from _deficits(result, ends, lead.comeback)
    yield from lead_changes(result)


def lead_changes(result: Replay) -> Iterator[str]:
    if changes := race(result).lead_changes:
        times = {1: "once", 2: "twice"}.get(changes, count(changes, "time"))
        yield f"From one turn to the next, the lead changed hands {times}."


def _behind_at_the_last(result: Replay, last: int) -> Iterator[str]:
    """Catch a winner who trailed within the last turn, which the turns' ends do not show."""
    if not result.known.has_moves or not (found := _last_behind(result)):
        return
    behind, ahead = found
    if ahead.turn == last and is_move(result, ahead):
        names = [result.names[seat] for seat in behind.leaders()]
        were = "was" if len(names) == 1 else "were"
        yield f"But {join(names)} {were} ahead during the last turn, until event {ahead.seq}."


def _last_behind(result: Replay) -> tuple[Moment, Moment] | None:
    """Return the last known moment at which no winner led, and the known one after it."""
    winners = winning_seats(result)
    known = pairwise(moment for moment in by_event(result) if moment.is_known())
    behind = [pair for pair in known if winners.isdisjoint(pair[0].leaders())]
    return behind[-1] if behind else None


def _despite_holes(result: Replay, ends: Sequence[Moment]) -> Iterator[str]:
    """Say what is known of the lead, where a gap or a correction hides the deciding turn."""
    winners, who = winning_seats(result), join(result.winners)
    yield "The log cannot say."
    were = "was" if len(winners) == 1 else "were"
    seen = [end for end in ends if end.is_known()]
    trailing = [end.turn for end in seen if winners.isdisjoint(end.leaders())]
    if (found := _last_behind(result)) and not is_move(result, found[1]):
        behind, ahead = found
        yield (
            f"{who} {were} behind after event {behind.seq} in turn {behind.turn}, and no longer"
            f" once the totals were restated at event {ahead.seq} in turn {ahead.turn}."
        )
    elif trailing:
        yield f"The last turn that {who} {were} seen to end behind is turn {trailing[-1]}."
    if not trailing and len(seen) > 1:
        yield f"{who} {were} not behind at the end of any turn whose totals are known."


def _deficits(result: Replay, ends: Sequence[Moment], comeback: int) -> Iterator[str]:
    """Say how far the winner trailed the leader, and any higher scorer who faced elimination."""
    (seat,) = winning_seats(result)
    who = result.names[seat]
    if comeback:
        yield (
            f"At a turn's end, {who} was at most {comeback:,} behind the leader in projected score."
        )
    end = max(ends, key=lambda end: max(end.score) - end.score[seat])
    if (gap := max(end.score) - end.score[seat]) > comeback:
        rival = result.names[end.score.index(max(end.score))]
        yield (
            f"{rival}'s projected score was {gap:,} higher than {who}'s at the end of turn"
            f" {end.turn}, but {rival} had the least prestige, and so did not lead."
        )
    if out := [end.turn for end in ends if end.places[seat].eliminated]:
        yield f"{who} faced elimination as late as the end of turn {out[-1]}."
