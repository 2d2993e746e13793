"""A map to play on: its islands, its routes, and what each route yields."""

from typing import Final

from engine.events import Route
from engine.header import Board
from engine.settings import SettingError
from engine.words import join

MAX_ISLANDS: Final = 200
MAX_ROUTES: Final = 600


class Map:
    """A board, indexed for play. Routes that name no yield give fish and shells in turn."""

    def __init__(self, board: Board, name: str) -> None:
        self.board, self.name = board, name
        self.routes: list[Route] = [(one, other) for one, other, _ in board.routes]
        self.yields: dict[Route, str] = {}  # under both directions
        self.neighbours: dict[str, list[str]] = {island: [] for island in board.islands}
        for number, (one, other, pays) in enumerate(board.routes):
            for leg in (one, other), (other, one):
                self.yields[leg] = pays or ("shells" if number % 2 else "fish")
                self.neighbours.setdefault(leg[0], []).append(leg[1])
        self.bits = {island: 1 << place for place, island in enumerate(self.neighbours)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Map) and (self.board, self.name) == (other.board, other.name)

    def __hash__(self) -> int:
        return hash(self.name)

    def require_playable(self) -> None:
        if fault := self._fault():
            raise SettingError(f"The map {self.name} cannot be played: {fault}.", "map")

    def _fault(self) -> str | None:
        if not self.routes:
            return "it has no routes"
        if len(self.neighbours) > MAX_ISLANDS or len(self.routes) > MAX_ROUTES:
            return f"it is past the limit of {MAX_ISLANDS} islands or {MAX_ROUTES} routes"
        for island, neighbours in self.neighbours.items():
            if island not in self.board.islands:
                return f"a route ends at {island}, which is not among its islands"
            if not neighbours:
                return f"no route reaches {island}"
            if island in neighbours:
                return f"a route joins {island} to itself"
            if twice := [other for other in neighbours if neighbours.count(other) > 1]:
                return f"the route {island} > {twice[0]} is listed twice"
        first = self.routes[0][0]
        reached = reachable(self.neighbours, first)
        if cut_off := [island for island in self.neighbours if island not in reached]:
            return f"no way leads from {first} to {join(cut_off[:5], 'or')}"
        return None


def reachable(neighbours: dict[str, list[str]], start: str) -> set[str]:
    reached, waiting = {start}, [start]
    while waiting:
        ahead = set(neighbours[waiting.pop()]) - reached
        reached |= ahead
        waiting += ahead
    return reached
