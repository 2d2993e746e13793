"""Where the islands lie. The places depend on the whole game, so none moves during a replay."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, sqrt
from typing import Final

import numpy as np
from numpy.typing import NDArray

from engine.events import Deliver, Explore, Has, islands_of
from engine.replay import Replay
from engine.words import fold

Point = tuple[float, float]
Floats = NDArray[np.float64]
Edges = NDArray[np.intp]

SPACING: Final = 130  # room for an island with its name and its markets
_SHAPE: Final = np.array([1.4, 0.95])  # of the sea, in spacings for each island along a side
_MOST_ARRANGED: Final = 120  # more islands than this are put in rows
_STARTS: Final = 8


def places(result: Replay) -> dict[str, Point]:
    """Return each island's place: on the header's board if it has one, or else by its routes."""
    paths = list(_paths(result))
    names = sorted({name for path in paths for name in path})
    board = result.header.board
    if board and board.islands:
        return _on_board(board.islands, names)
    if len(names) > _MOST_ARRANGED:
        return _in_rows(names, ceil(sqrt(1.5 * len(names))), top=0)
    index = {name: number for number, name in enumerate(names)}
    legs = {
        (index[a], index[b]) for path in paths for a, b in map(sorted, pairwise(path)) if a != b
    }
    points = _arrange(len(names), np.array(sorted(legs), dtype=np.intp).reshape(-1, 2))
    return {name: (round(points[n, 0]), round(points[n, 1])) for name, n in index.items()}


def _paths(result: Replay) -> Iterator[Sequence[str]]:
    """Yield every run of islands that the game names."""
    header = result.header
    yield from ([name] for name in header.islands)
    yield from (route[:2] for route in (header.board.routes if header.board else ()))
    for holdings in header.position.players.values() if header.position else ():
        yield from holdings.routes
        yield from ([name] for name in holdings.kahuna)
    for event in result.events:
        match event:
            case Explore(route=path) | Deliver(path=path):
                yield path
            case Has(routes=routes):
                yield from routes
        yield from ([island] for island in islands_of(event))


def _on_board(islands: dict[str, tuple[int, int]], names: list[str]) -> dict[str, Point]:
    """Scale the board to our units. Islands that it lacks go in rows beneath it."""
    points = np.array(list(islands.values()), dtype=float)
    points -= points.min(axis=0)
    sea = _SHAPE * SPACING * sqrt(len(points))
    points *= 1 / (max(points.max(axis=0) / sea) or 1)
    spelt = {fold(name): name for name in names}
    placed: dict[str, Point] = {
        spelt.get(fold(name), name): (round(x), round(y))
        for name, (x, y) in zip(islands, points, strict=True)
    }
    width, height = points.max(axis=0)
    missing = [name for name in names if name not in placed]
    across = max(1 + int(width // SPACING), ceil(sqrt(len(missing))))
    return placed | _in_rows(missing, across, top=round(height) + SPACING)


def _in_rows(names: list[str], across: int, top: int) -> dict[str, Point]:
    # Every other island is set lower, so that a route along a row misses the one between.
    return {
        name: (n % across * SPACING, top + n // across * SPACING + n % across % 2 * SPACING // 3)
        for n, name in enumerate(names)
    }


def _arrange(count: int, edges: Edges) -> Floats:
    """Try a few seeded starts, and keep the one in which the fewest routes cross."""
    if count < 2:
        return np.zeros((count, 2))
    hops = _hops(count, edges)
    starts = (np.random.RandomState(seed).rand(count, 2) for seed in range(_STARTS))
    tries = (_by_hops(start, hops) for start in starts)
    best = min(tries, key=lambda points: _crossings(points, edges))
    return _spread(best, edges, _SHAPE * SPACING * (sqrt(count) - 0.2))


def _hops(count: int, edges: Edges) -> Floats:
    """Return the routes between each two islands. The unconnected count as fairly far apart."""
    hops = np.full((count, count), np.inf)
    hops[edges[:, 0], edges[:, 1]] = hops[edges[:, 1], edges[:, 0]] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        hops = np.minimum(hops, hops[:, [via]] + hops[[via], :])
    apart = max(2.0, 0.7 * hops[np.isfinite(hops)].max())
    return np.where(np.isfinite(hops), hops, apart)


def _by_hops(points: Floats, hops: Floats) -> Floats:
    """Make distances follow the hops, by stress majorization."""
    weights = (hops + np.eye(len(hops))) ** -2 - np.eye(len(hops))
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(120):
        gaps = points[:, None] - points
        pulls = weights * hops / np.maximum(np.hypot(gaps[..., 0], gaps[..., 1]), 1e-9)
        points = solve @ np.einsum("ij,ijk->ik", pulls, gaps)
    # Turn the longer side to lie across the page.
    x, y = points.T
    angle = np.arctan2(2 * x @ y, x @ x - y @ y) / 2
    turned: Floats = points @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return turned


def _crossings(points: Floats, edges: Edges) -> int:
    start, end = points[edges[:, 0]], points[edges[:, 1]]

    def side(of: Floats) -> Floats:
        along, to = (end - start)[:, None], of - start[:, None]
        return along[..., 0] * to[..., 1] - along[..., 1] * to[..., 0]

    straddles = side(start) * side(end) < -1e-9
    return int((straddles & straddles.T).sum())


def _spread(points: Floats, edges: Edges, sea: Floats) -> Floats:
    """Fill the sea, then push islands off each other and off routes that are not theirs."""
    points -= points.min(axis=0)
    points *= sea / np.maximum(points.max(axis=0), points.max() / 2.5)
    points += (sea - points.max(axis=0)) / 2 + np.random.RandomState(0).rand(*points.shape)
    for _ in range(150):
        push = _repel(points[:, None] - points, SPACING).sum(axis=1)
        start, along = points[edges[:, 0]], points[edges[:, 1]] - points[edges[:, 0]]
        to = points[:, None] - start
        part = (to * along).sum(axis=2) / np.maximum((along**2).sum(axis=1), 1)
        beside = ((part > 0.05) & (part < 0.95))[..., None]
        push += (beside * _repel(to - part[..., None] * along, SPACING / 2)).sum(axis=1)
        points = np.clip(points + np.clip(push / 4, -12, 12), 0, sea)
    return points


def _repel(gaps: Floats, room: float) -> Floats:
    """Return the moves that would widen these gaps to `room`."""
    lengths = np.linalg.norm(gaps, axis=-1, keepdims=True)
    moves: Floats = gaps * np.maximum(room - lengths, 0) / np.maximum(lengths, 1e-9)
    return moves
