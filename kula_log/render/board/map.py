"""The map, as plain SVG. It has the light theme's colours, and classes for a page to recolour."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import atan2, cos, degrees, hypot, sin, tau
from random import Random
from typing import Final
from unicodedata import east_asian_width

from engine.events import Build, Deliver, Explore, Market
from engine.replay import Replay
from engine.state import State
from engine.words import join
from kula_log.render.board.map_layout import Point, places
from kula_log.render.board.pieces import market_paints, market_tile, market_width, seat_mark
from kula_log.render.colours import KULA_COLOURS, SEAT_COLOURS
from kula_log.render.markup import safe
from kula_log.support.text import printable

SEA, LAND, SHORE = "#e4f2f7", "#f3e3b5", "#c4ac6e"
INK, FAINT, GLOW = "#22313c", "#9db9c6", "#ffd43b"
_RADIUS: Final = 22
_MARGIN_X, _MARGIN_TOP, _MARGIN_BOTTOM = 80, 76, 58
_LEAST_SIZE: Final = (640, 440)  # so that two islands are not drawn as large as plates
_NAME_LETTERS: Final = 14
_TILES_IN_A_ROW: Final = 3


class MapDrawing:
    """One game's map. Each method draws a layer, and `layers` gives them from the bottom up."""

    def __init__(self, result: Replay, placed: dict[str, Point] | None = None) -> None:
        self._events = result.events
        self._board = result.header.board
        self._seats = {name: seat for seat, name in enumerate(result.names)}
        self.places = places(result) if placed is None else placed
        colours = (event.colour for event in self._events if isinstance(event, Deliver | Market))
        self._paints = market_paints(list(dict.fromkeys(filter(None, colours))))
        self._yields = {
            leg: gives
            for a, b, gives in (self._board.routes if self._board else ())
            for leg in ((a, b), (b, a))
        }
        self._charted = [*self._sea_lanes()]
        self._islands = [self._island(name) for name in self.places]
        self._names = [self._name(name) for name in self.places]

    @property
    def view_box(self) -> str:
        xs, ys = zip(*self.places.values() or [(0, 0)], strict=True)
        left, top = min(xs) - _MARGIN_X, min(ys) - _MARGIN_TOP
        width, height = max(xs) + _MARGIN_X - left, max(ys) + _MARGIN_BOTTOM - top
        wider, taller = max(_LEAST_SIZE[0] - width, 0), max(_LEAST_SIZE[1] - height, 0)
        return f"{left - wider / 2:g} {top - taller / 2:g} {width + wider:g} {height + taller:g}"

    def layers(self, state: State) -> dict[str, list[str]]:
        """Draw the table after event `state.seq`, as pieces that mostly outlast the event."""
        return {
            "lanes": self._charted,
            "glow": [*self._glow(state)],
            "routes": [*self._routes(state)],
            "islands": self._islands,
            "names": self._names,
            "pieces": [*self._markets(state), *self._kahuna(state)],
            "voyage": [*self._voyage(state)],
        }

    def frame(self, inside: str) -> str:
        """Put drawn layers in their `<svg>`."""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="map" viewBox="{self.view_box}"'
            f' role="img" aria-label="The map" text-anchor="middle" font-family="sans-serif"'
            f' stroke-linecap="round" stroke-linejoin="round">{inside}</svg>'
        )

    def _sea_lanes(self) -> Iterator[str]:
        for a, b, gives in self._board.routes if self._board else ():
            x, y = self._middle(a, b)
            colour = KULA_COLOURS["fish" if gives == "fish" else "shell"]
            dot = f'<circle cx="{x:g}" cy="{y:g}" r="4" fill="{colour}" opacity=".6"/>'
            yield (
                f"<g><title>{self._route_name(a, b)}</title>"
                f'<path class="lane" d="{self._line(a, b)}" stroke="{FAINT}" stroke-width="2"'
                f' stroke-dasharray="2 7"/>{dot if gives else ""}</g>'
            )

    def _routes(self, state: State) -> Iterator[str]:
        for (a, b), owners in state.claimed().items():
            (x1, y1), (x2, y2) = self.places[a], self.places[b]
            length = hypot(x2 - x1, y2 - y1) or 1
            for number, owner in enumerate(owners):
                # A route that was explored twice shows its owners side by side.
                aside = (number - (len(owners) - 1) / 2) * 9 / length
                seat = self._seats[owner]
                yield (
                    f'<g class="route" transform="translate({aside * (y1 - y2):.0f}'
                    f' {aside * (x2 - x1):.0f})"><title>{safe(owner)}: {self._route_name(a, b)}'
                    f'</title><path d="{self._line(a, b)}" stroke="{SEAT_COLOURS[seat]}"'
                    f' stroke-width="6"/>{seat_mark(seat, *self._middle(a, b), 8.5)}</g>'
                )

    def _glow(self, state: State) -> Iterator[str]:
        """Light the open delivery's path, or else the place of the event."""
        lit: tuple[str, ...] = ()
        match self._events[state.seq - 1] if state.seq else None:
            case Explore(route=route):
                lit = route
            case Market(at=island) | Build(at=str(island)):
                lit = (island,)
            case _ if delivery := self._delivery(state):
                lit = delivery.path
        if lit:
            discs = "".join(
                f'<circle cx="{x:g}" cy="{y:g}" r="{_RADIUS + (16 if name == lit[-1] else 8)}"/>'
                for name in dict.fromkeys(lit)
                for x, y in [self.places[name]]
            )
            yield (
                f'<g class="glow" fill="{GLOW}" opacity=".75">'
                f"<title>{safe(' > '.join(lit))}</title>"
                f'<path d="{self._line(*lit)}" fill="none" stroke="{GLOW}" stroke-width="26"/>'
                f'<path class="wake" d="{self._line(*lit)}" fill="none" stroke="{SEA}"'
                f' stroke-width="11"/>{discs}</g>'
            )

    def _voyage(self, state: State) -> Iterator[str]:
        """Show which way the open delivery went. Where markets are not tracked, show its cargo."""
        if (delivery := self._delivery(state)) is None:
            return
        for a, b in pairwise(delivery.path):
            (x1, y1), (x2, y2) = self.places[a], self.places[b]
            (x, y), heading = self._middle(a, b), atan2(y2 - y1, x2 - x1)
            yield (
                f'<path class="arrow" d="M15 0L-11-14L-6 0L-11 14z" fill="{INK}"'
                f' transform="translate({x:.0f} {y:.0f}) rotate({degrees(heading):.0f})"/>'
            )
        if delivery.colour and not state.header.track_markets:
            yield self._tiles(delivery.path[-1], [(delivery.colour, 1)])

    def _delivery(self, state: State) -> Deliver | None:
        opened = state.exchange and self._events[state.exchange.seq - 1]
        return opened if isinstance(opened, Deliver) else None

    def _island(self, name: str) -> str:
        """Draw a coast that is the island's own, and the same in every game."""
        x, y = self.places[name]
        shape, corners = Random(name.encode(errors="replace")), 7
        reach = [_RADIUS * (0.9 + 0.5 * shape.random()) for _ in range(corners)]
        coast = [
            (x + r * cos(tau * n / corners), y + 0.9 * r * sin(tau * n / corners))
            for n, r in enumerate(reach)
        ]
        bends = [
            (f"{x1:.0f} {y1:.0f}", f"{(x1 + x2) / 2:.0f} {(y1 + y2) / 2:.0f}")
            for (x1, y1), (x2, y2) in pairwise([*coast, coast[0]])
        ]
        outline = f"M{bends[-1][1]}" + "".join(f"Q{corner} {middle}" for corner, middle in bends)
        return (
            f'<path class="land" d="{outline}z" fill="{LAND}" stroke="{SHORE}" stroke-width="2">'
            f"<title>{safe(name)}</title></path>"
        )

    def _name(self, name: str) -> str:
        x, y = self.places[name]
        shown = printable(name)
        if len(shown) > _NAME_LETTERS:  # long names often differ only at their ends
            shown = f"{shown[: _NAME_LETTERS - 5]}…{shown[-4:]}"
        broad = sum(letter in "MW" or east_asian_width(letter) == "W" for letter in shown)
        squeeze = f' textLength="{2 * _MARGIN_X - 10}" lengthAdjust="spacingAndGlyphs"'
        return (
            f'<text class="name" x="{x:g}" y="{y + _RADIUS + 19:g}" font-size="20" fill="{INK}"'
            f' stroke="{SEA}" stroke-width="5" paint-order="stroke"'
            f"{squeeze if len(shown) + broad > _NAME_LETTERS + 2 else ''}>{safe(shown)}</text>"
        )

    def _markets(self, state: State) -> Iterator[str]:
        stacks = defaultdict(list)
        for colour, numbers in state.markets.items():
            for island, number in numbers.items():
                if number:
                    stacks[island].append((colour, number))
        for island, here in stacks.items():
            yield self._tiles(island, sorted(here))

    def _tiles(self, island: str, stacks: list[tuple[str, int]]) -> str:
        """Lay markets in rows above an island."""
        middle, y = self.places[island]
        tiles, y = [], y - _RADIUS - 21
        for first in range(0, len(stacks), _TILES_IN_A_ROW):
            row = stacks[first : first + _TILES_IN_A_ROW]
            x = middle - sum(market_width(number) + 1 for _, number in row) / 2
            for colour, number in row:
                tiles.append(market_tile(colour, number, self._paints[colour], x, y))
                x += market_width(number) + 1
            y -= 23
        return "".join(tiles)

    def _kahuna(self, state: State) -> Iterator[str]:
        standing = defaultdict(list)
        for player in state.players.values():
            for island in player.kahuna:
                standing[island].append(player.name)
        for island, owners in standing.items():
            x, y = self.places[island]
            figures = "".join(
                f'<path d="M-10 15Q-9-1-4-4A7 7 0 1 1 4-4Q9-1 10 15z" stroke="{INK}"'
                f' stroke-width="1.8" fill="{SEAT_COLOURS[self._seats[owner]]}"'
                f' transform="translate({x + 16 * number - 8 * (len(owners) - 1):g} {y:g})"/>'
                for number, owner in enumerate(owners)
            )
            title = safe(f"Kahuna of {join(owners)} at {island}")
            yield f'<g class="kahuna"><title>{title}</title>{figures}</g>'

    def _route_name(self, a: str, b: str) -> str:
        gives = self._yields.get((a, b))
        return safe(f"{a} – {b}" + (f", which yields {gives}" if gives else ""))

    def _line(self, *path: str) -> str:
        return "M" + "L".join(f"{x:g} {y:g}" for x, y in map(self.places.__getitem__, path))

    def _middle(self, a: str, b: str) -> tuple[float, float]:
        (x1, y1), (x2, y2) = self.places[a], self.places[b]
        return (x1 + x2) / 2, (y1 + y2) / 2
