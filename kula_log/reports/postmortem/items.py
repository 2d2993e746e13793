"""What became of each kula item."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Final

from engine.replay import Replay
from engine.words import count
from kula_log.analysis.item_journeys import Journey, journeys
from kula_log.render.charts.item_journeys import ENHANCED, ROTTED, journeys_chart
from kula_log.reports.postmortem.blocks import Block, Figure, Pair, Remark

_MOST_DRAWN: Final = 100  # items; two columns of half as many fit a printed page
_ONE_COLUMN: Final = 8


def items(result: Replay, dark: bool) -> Iterator[Block]:
    every = journeys(result)
    if not every:
        return
    passed_on = sum(journey.handovers > 1 for journey in every)
    told = (
        f"The log has {count(len(every), 'item')}: {passed_on:,} passed on,"
        f" {sum(journey.enhanced for journey in every):,} enhanced and"
        f" {sum(journey.rotted for journey in every):,} left to rot. A row begins with the item's"
        f" buyer or first holder. {ENHANCED} marks who enhanced it, and {ROTTED} its rot."
    )
    if discarded := sum(journey.ended and not journey.rotted for journey in every):
        told += f" {count(discarded, 'item was', 'items were')} discarded."
    if lost := sum(journey.lost for journey in every):
        told += f" A gap hides what became of {count(lost, 'item')}."
    drawn = every
    if len(every) > _MOST_DRAWN:
        most_travelled = sorted(every, key=lambda journey: -journey.handovers)[:_MOST_DRAWN]
        drawn = sorted(most_travelled, key=lambda journey: journey.first.item.number)
        told += f" The {_MOST_DRAWN} most travelled are drawn."
    yield Remark(told)
    half = len(drawn) if len(drawn) <= _ONE_COLUMN else ceil(len(drawn) / 2)
    players = result.names
    yield Pair(
        [
            Figure(_span(part), "", journeys_chart(part, players, dark=dark), f"items-{index}")
            for index, part in enumerate((drawn[:half], drawn[half:]))
            if part
        ]
    )


def _span(part: Sequence[Journey]) -> str:
    first, last = part[0].first.turn, part[-1].first.turn
    return f"Items from turn {first}" if first == last else f"Items from turns {first} to {last}"
