"""The sentences on when a game was decided, and on how the lead went."""

from collections.abc import Iterator, Sequence

from engine.replay import Replay
from engine.words import count, join
from kula_log.analysis.measures import race, turn_ends, unclear_turns, winning_seats
from kula_log.analysis.score_history import Moment, by_event, is_move
from kula_log.analysis.turning_points import turning_points


def when_decided(result: Replay) -> Iterator[str]:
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
    for point in turning_points(result):
        if point.kind == "regained":
            ahead = [result.names[seat] for seat in point.before.leaders()]
            were = "was" if len(ahead) == 1 else "were"
            yield f"But {join(ahead)} {were} ahead during the last turn, until event {point.seq}."
    if lead.comeback is not None and len(winners) == 1:
        yield from _deficits(result, ends, lead.comeback)
    yield from lead_changes(result)


def lead_changes(result: Replay) -> Iterator[str]:
    if changes := race(result).lead_changes:
        times = {1: "once", 2: "twice"}.get(changes, count(changes, "time"))
        yield f"From one turn to the next, the lead changed hands {times}."


def _despite_holes(result: Replay, ends: Sequence[Moment]) -> Iterator[str]:
    """Say what is known of the lead, where a gap or a correction hides the deciding turn."""
    winners, who = winning_seats(result), join(result.winners)
    for point in turning_points(result):
        if point.kind == "decided" and point.after.turn > min(unclear_turns(result), default=0):
            yield (
                f"In turn {point.after.turn} of {ends[-1].turn}: {who} was behind or level until"
                f" event {point.seq}, and never ended a turn behind again."
            )
            return
    yield "The log cannot say."
    were = "was" if len(winners) == 1 else "were"
    known = [moment for moment in by_event(result) if moment.is_known()]
    behind = [index for index, moment in enumerate(known) if winners.isdisjoint(moment.leaders())]
    if behind and not is_move(result, ahead := known[behind[-1] + 1]):
        yield (
            f"{who} {were} behind after event {known[behind[-1]].seq} in turn"
            f" {known[behind[-1]].turn}, and no longer once the totals were restated at event"
            f" {ahead.seq} in turn {ahead.turn}."
        )
        return
    seen = [end for end in ends if end.is_known()]
    trailing = [end.turn for end in seen if winners.isdisjoint(end.leaders())]
    if trailing:
        yield f"The last turn that {who} {were} seen to end behind is turn {trailing[-1]}."
    elif len(seen) > 1:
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
