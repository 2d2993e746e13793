"""The Prestige Track, as SVG that stretches to any width: its brackets, its end and the pegs."""

from collections.abc import Iterator
from itertools import accumulate, count, pairwise
from typing import Final

from engine.replay import Replay
from engine.result import multiplier
from engine.state import State
from kula_log.render.board.pieces import seat_mark
from kula_log.render.colours import SEAT_COLOURS
from kula_log.render.markup import safe

_HEAD, _LANE, _FOOT = 17, 9, 17  # pixels: for the multipliers, for each player, for the numbers
_LABEL_ROOM: Final = 0.04  # of the width


def is_in_view(end: int, furthest: int) -> bool:
    """Whether to draw the track's end. One far beyond everyone would crowd them into a corner."""
    return end <= 100 + 2 * furthest


class PrestigeTrack:
    """One game's track. Its scale holds every peg of the whole game, so it never shifts."""

    def __init__(self, result: Replay) -> None:
        self._rules = result.rules
        moves: dict[str, list[int]] = {name: [0] for name in result.names}
        for row in result.ledger:
            if row.track == "prestige":
                moves[row.player].append(row.amount)
        reached = [0, *(total for each in moves.values() for total in accumulate(each))]
        end = self._rules.track_end
        self._shows_end = end is not None and is_in_view(end, max(reached))
        furthest = max(*reached, end if end and self._shows_end else 10)
        self._low = min(reached)
        self._high = furthest + max(1, (furthest - self._low) // 12)
        self._floor = _HEAD + _LANE * len(moves) + 3

    def frame(self, pegs: str) -> str:
        """Draw the track around these pegs."""
        return (
            f'<svg class="track" width="100%" height="{self._floor + _FOOT}" role="img"'
            ' aria-label="The Prestige Track" overflow="visible" font-size="12"'
            ' fill="currentColor">'
            f"{''.join([*self._brackets(), *self._numbers()])}{self._end()}{pegs}</svg>"
        )

    def pegs(self, state: State) -> Iterator[str]:
        for seat, player in enumerate(state.players.values()):
            x, y = self._at(player.prestige), _HEAD + _LANE * (seat + 0.5)
            yield (
                f'<g class="peg"><title>{safe(player.name)}: {player.prestige} prestige</title>'
                f'<line x1="{self._at(0)}" x2="{x}" y1="{y}" y2="{y}" stroke-width="3"'
                f' stroke="{SEAT_COLOURS[seat]}" opacity=".55"/>'
                f'<svg x="{x}" y="{y}" overflow="visible">{seat_mark(seat, 0, 0, 5.5)}</svg></g>'
            )

    def _brackets(self) -> Iterator[str]:
        steps = {step for step in self._rules.multiplier_steps if self._low < step < self._high}
        for number, (start, stop) in enumerate(pairwise([self._low, *sorted(steps), self._high])):
            part = (stop - start) / (self._high - self._low)
            yield (
                f'<rect x="{self._at(start)}" width="{part:.2%}" height="{self._floor}"'
                f' opacity="{0.11 if number % 2 else 0.05}"/>'
            )
            if part >= _LABEL_ROOM:
                times = f"{'VP ' * (part > 2.5 * _LABEL_ROOM)}×{multiplier(self._rules, start)}"
                yield f'<text x="{self._at(start)}" dx="5" y="13" opacity=".75">{times}</text>'

    def _numbers(self) -> Iterator[str]:
        span, end = self._high - self._low, self._rules.track_end or self._high
        strides = (digit * 10**power for power in count() for digit in (1, 2, 5))
        stride = next(stride for stride in strides if span / stride <= 12)
        for value in range(-(-self._low // stride) * stride, self._high + 1, stride):
            if abs(value - min(end, self._high)) / span > (0.09 if self._shows_end else 0.16):
                yield (
                    f'<text x="{self._at(value)}" y="{self._floor + 14}" text-anchor="middle"'
                    f' opacity=".75">{value:,}</text>'
                )

    def _end(self) -> str:
        end, words = self._rules.track_end, f'y="{self._floor + 14}" font-weight="700"'
        if end is None:
            return f'<text x="100%" {words} text-anchor="end">No end →</text>'
        if not self._shows_end:
            return f'<text x="100%" {words} text-anchor="end">End {end:,} →</text>'
        x = self._at(end)
        return (
            f'<line x1="{x}" x2="{x}" y2="{self._floor + 2}" stroke="currentColor"'
            f' stroke-width="2" stroke-dasharray="5 3"/>'
            f'<text x="{x}" {words} text-anchor="middle">End {end:,}</text>'
        )

    def _at(self, prestige: int) -> str:
        return f"{(prestige - self._low) / (self._high - self._low):.2%}"
