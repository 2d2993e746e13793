"""The small pieces, as SVG: a player's mark, a kula item and a market."""

from collections.abc import Sequence
from functools import cache
from typing import Final

from markupsafe import Markup

from engine.events import Kind, Size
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
