"""The pieces as SVG: a player's mark, a kula item, a market and the Prestige Track."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Final

from markupsafe import Markup

from engine.events import Kind, Size
from engine.replay import Replay
from engine.result import multiplier
from engine.state import State
from engine.words import count, fold
from kula_log.render.colours import KULA_COLOURS, SEAT_COLOURS
from kula_log.render.markup import safe

# Of `colours.SEAT_SHAPES`, in the same order.
_SEAT_OUTLINES: Final = (
    "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
    "M-.9-.9h1.8v1.8h-1.8z",
    "M0-1.15L1.15.9h-2.3z",
    "M0-1.2L1.2 0L0 1.2L-1.2 0z",
    "M-.42-1.1h.84v.68h.68v.84h-.68v.68h-.84v-.68h-.68v-.84h.68z",
    "M0 1.15L1.15-.9h-2.3z",
)
_KULA_SHAPES: Final = {
    "fish": "M-7 0C-4-5 1-5 4-1L7-4V4L4 1C1 5-4 5-7 0z",
    "shell": "M-2.5 6L-2 4L-6.5-1Q-6.5-4-4-4.5Q-2.5-7 0-6.3Q2.5-7 4-4.5Q6.5-4 6.5-1L2 4L2.5 6z",
}
_LIGHT, _DARK = "#ffffff", "#15202b"
_MARKET_COLOURS: Final = {  # each with the ink that reads on it
    "red": ("#d02f2f", _LIGHT),
    "orange": ("#f7923a", _DARK),
    "yellow": ("#f7dc4a", _DARK),
    "green": ("#23823f", _LIGHT),
    "blue": ("#2458d3", _LIGHT),
    "purple": ("#8340bd", _LIGHT),
    "pink": ("#f7a8cb", _DARK),
    "brown": ("#7d5230", _LIGHT),
    "black": ("#1b1b1b", _LIGHT),
    "white": ("#ffffff", _DARK),
    "grey": ("#a3a9b0", _DARK),
    "gray": ("#a3a9b0", _DARK),
}


def seat_mark(seat: int, x: float, y: float, radius: float) -> str:
    """Draw the mark of a seat, counted from 0."""
    return (
        f'<path class="mark" d="{_SEAT_OUTLINES[seat]}" fill="{SEAT_COLOURS[seat]}" stroke="#fff"'
        f' stroke-width=".22" transform="translate({x:g} {y:g}) scale({radius:g})"/>'
    )


@cache
def seat_icon(seat: int) -> Markup:
    """Return a seat's mark as an image to stand in a line of text."""
    mark = seat_mark(seat, 0, 0, 1)
    return Markup(f'<svg class="seat" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden="true">{mark}</svg>')


@cache
def kula_token(kind: Kind, size: Size, stale: bool) -> Markup:
    """Draw a kula item: fish are blue and shells red, and a stale one lies face down, hollow."""
    colour, across = KULA_COLOURS[kind], 28 if size == "large" else 20
    words = f"stale {size} {kind}, face down" if stale else f"fresh {size} {kind}, face up"
    disc = 'fill="#fff" stroke-dasharray="3.3 2.2"' if stale else f'fill="{colour}"'
    face = f'fill="none" stroke="{colour}"' if stale else 'fill="#fff"'
    return Markup(
        f'<svg class="kula" width="{across}" height="{across}" viewBox="-12 -12 24 24" role="img">'
        f'<title>{words}</title><circle r="10.5" stroke="{colour}" stroke-width="1.8" {disc}/>'
        f'<path d="{_KULA_SHAPES[kind]}" {face}/></svg>'
    )


def market_paints(colours: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Give each market colour a fill and an ink. A name such as "taro" gets a fill not in use."""
    named = {name: _MARKET_COLOURS.get(fold(name)) for name in colours}
    paints = list(dict.fromkeys(_MARKET_COLOURS.values()))
    spare = [paint for paint in paints if paint not in named.values()] or paints
    others = [name for name, paint in named.items() if paint is None]
    given = {name: spare[number % len(spare)] for number, name in enumerate(others)}
    return {name: paint or given[name] for name, paint in named.items()}


def market_width(number: int) -> int:
    return 22 + (10 * len(str(number)) if number > 1 else 0)


def market_tile(colour: str, number: int, paint: tuple[str, str], x: float, y: float) -> str:
    """Draw a stack of markets from its top left corner, with its colour's initial and its size."""
    width = market_width(number)
    label = safe(f"{colour[0].upper()}{number if number > 1 else ''}")
    return (
        f'<g class="market"><title>{safe(count(number, f"{colour} market"))}</title>'
        f'<rect x="{x:g}" y="{y:g}" width="{width}" height="22" rx="5" fill="{paint[0]}"'
        f' stroke="#fff" stroke-width="1.5"/><text x="{x + width / 2:g}" y="{y + 16.5:g}"'
        f' fill="{paint[1]}" font-size="16" font-weight="700">{label}</text></g>'
    )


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
        strides = (digit * 10**power for power in range(len(str(span))) for digit in (1, 2, 5))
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
