"""The map of a log: its board if it has one, and otherwise what it names, with the rest drawn."""

from random import Random
from typing import Final

from engine.events import Route, islands_of
from engine.header import Board
from engine.replay import Replay
from engine.selfplay.maps import Map, reachable
from engine.selfplay.polynesia import POLYNESIA
from engine.words import fold

_ROUTES_AN_ISLAND: Final = len(POLYNESIA.routes) / len(POLYNESIA.neighbours)


class MapOfLog:
    def __init__(self, result: Replay) -> None:
        self._result, header, state = result, result.header, result.state
        board = header.board or Board({})
        named = [
            *(island for route in board.routes for island in route[:2]),
            *(island for event in result.events for island in islands_of(event)),
            *(island for player in state.players.values() for island in player.kahuna),
        ]
        self._islands = list(
            header.islands or dict.fromkeys([*board.islands, *state.routes, *named])
        )
        listed = {frozenset(route[:2]): route for route in board.routes}
        claimed = {frozenset(route): (*route, None) for route in state.claimed()}
        self._routes = [
            route
            for ends, route in (listed | claimed | listed).items()
            if len(ends) == 2 and ends.issubset(self._islands)
        ]
        self.assumed: list[str] = []
        self._is_whole = bool(board.routes)
        if self._is_whole:
            reached = {island for route in self._routes for island in route[:2]}
            self._islands = [
                island for island in self._islands if island in reached or island in named
            ]
        else:
            taken = set(map(fold, self._islands))
            spare = [name for name in POLYNESIA.neighbours if fold(name) not in taken]
            more = 0 if header.islands else max(len(POLYNESIA.neighbours) - len(self._islands), 0)
            self._islands += spare[:more]
            what = "islands and routes" if more else "routes"
            self.assumed.append(f"The log has no board, so the unexplored {what} are drawn.")
        # A log that begins late or has gaps may lack routes that were explored.
        due = result.rules.opening_passes + (state.turn - 1) // 2 if result.partial else 0
        has_gaps = bool(result.known.missed_turns)
        self._lacking = {
            name: due - player.routes
            for name, player in state.players.items()
            if player.routes < (due if has_gaps else min(due, result.rules.opening_passes))
        }
        if self._lacking:
            self.assumed.append("Players with too few routes for this turn are given drawn ones.")

    def draw(self, random: Random) -> tuple[Map, dict[str, tuple[Route, ...]]]:
        """Return a map, and the routes that each player is taken to have explored unrecorded."""
        routes = self._routes.copy()
        if not self._is_whole:
            routes += [(*route, None) for route in self._draw_routes(random)]
        chart = Map(Board(dict.fromkeys(self._islands, (0, 0)), tuple(routes)), "of this log")
        if not chart.routes or not self._is_whole:
            chart.require_playable()
        free = [route for route in chart.routes if not self._result.state.owners(*route)]
        random.shuffle(free)
        owned = {
            name: tuple(free.pop() for _ in range(min(lacking, len(free) // 2)))
            for name, lacking in self._lacking.items()
        }
        return chart, {name: routes for name, routes in owned.items() if routes}

    def _draw_routes(self, random: Random) -> list[Route]:
        """Join up all the islands, then add routes where there are fewest, as on the usual map."""
        neighbours: dict[str, list[str]] = {island: [] for island in self._islands}
        drawn: list[Route] = []

        def join(one: str, other: str) -> None:
            neighbours[one].append(other)
            neighbours[other].append(one)

        def barest(islands: list[str]) -> str:
            return min(islands, key=lambda island: len(neighbours[island]) + random.random())

        for one, other, _ in self._routes:
            join(one, other)
        wanted = max(_ROUTES_AN_ISLAND * len(neighbours), 4 / 3 * len(self._routes))
        while True:
            one = barest(self._islands)
            reached = reachable(neighbours, one)
            others = [island for island in self._islands if island not in reached]
            if not others and len(self._routes) + len(drawn) < wanted:
                others = [at for at in self._islands if at != one and at not in neighbours[one]]
            if not others:
                return drawn
            drawn.append((one, barest(others)))
            join(*drawn[-1])
