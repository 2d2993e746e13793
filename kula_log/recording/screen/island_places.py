"""Where islands lie on a map that is still growing. One that has a place keeps it."""

from collections.abc import Mapping
from itertools import product
from math import dist
from typing import Final

from engine.replay import replay
from engine.words import fold
from kula_log.recording.live_game import LiveGame
from kula_log.render.board import map_layout
from kula_log.render.board.map_layout import SPACING, Point

_SEA: Final = (350, 230)  # how far islands lie from the middle while there is room
_MARGIN: Final = (85, 65)  # for names and markets
_STEP: Final = 45
_LEAST_APART: Final = 0.85 * SPACING
_MOST_ADDED: Final = 2  # more new islands than this, and the whole map is laid out afresh


def with_all_islands(
    table: LiveGame, known: Mapping[str, Point], tapped: Mapping[str, Point] | None = None
) -> dict[str, Point]:
    """Return a place for each of the game's islands. A new one goes where it was `tapped`."""
    names = dict(table.islands)
    if board := table.header.board:
        names |= dict.fromkeys([*board.islands, *(end for r in board.routes for end in r[:2])])
    wanted = {fold(name): place for name, place in (tapped or {}).items()}
    places = {name: known[name] for name in names if name in known}
    if sum(name not in places and fold(name) not in wanted for name in names) > _MOST_ADDED:
        places = _centred(map_layout.places(replay(table.game)))
    for name in names:
        if name not in places:
            places[name] = _free_place(table, places, name, wanted.get(fold(name)))
    return places


def view_box(places: Mapping[str, Point]) -> str:
    """Frame the whole sea, so that the map does not shift as islands are added."""
    xs, ys = zip((-_SEA[0], -_SEA[1]), _SEA, *places.values(), strict=True)
    left, top = min(xs) - _MARGIN[0], min(ys) - _MARGIN[1]
    return f"{left:g} {top:g} {max(xs) + _MARGIN[0] - left:g} {max(ys) + _MARGIN[1] - top:g}"


def _centred(places: dict[str, Point]) -> dict[str, Point]:
    xs, ys = zip(*places.values() or [(0, 0)], strict=True)
    middle_x, middle_y = (min(xs) + max(xs)) // 2, (min(ys) + max(ys)) // 2
    return {name: (x - middle_x, y - middle_y) for name, (x, y) in places.items()}


def _free_place(
    table: LiveGame, places: dict[str, Point], name: str, tapped: Point | None
) -> Point:
    """Return the open water nearest to the tap, or else to the islands that it has routes to."""
    near = [places[other] for other in table.state.routes.get(name, ()) if other in places]
    routes = [(places[a], places[b]) for a, b in table.state.claimed() if {a, b} <= places.keys()]
    x, y = tapped or (near[0] if near else (0, 0))

    def drawback(spot: Point) -> float:
        if tapped:
            return dist(spot, tapped)
        outside = max(abs(spot[0]) - _SEA[0], 0) + max(abs(spot[1]) - _SEA[1], 0)
        crossed = sum(_on_route(spot, a, b) for a, b in routes)
        crossed += sum(_on_route(p, spot, b) for b in near for p in places.values() if p != b)
        length = abs(dist(spot, (x, y)) - 1.3 * SPACING)
        return length + dist(spot, (0, 0)) / 4 + 10 * outside + 300 * crossed

    reach = 8
    while True:
        steps = range(-reach * _STEP, reach * _STEP + 1, _STEP)
        spots = ((x + across, y + down) for across, down in product(steps, steps))
        free = [s for s in spots if all(dist(s, p) >= _LEAST_APART for p in places.values())]
        if free:
            return min(free, key=drawback)
        reach *= 2


def _on_route(point: Point, one: Point, other: Point) -> bool:
    return dist(one, point) + dist(point, other) < dist(one, other) + 15
