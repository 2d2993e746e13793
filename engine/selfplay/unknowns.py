"""The map and the markets of a log: what it states, and a draw for what it does not."""

from collections import Counter
from random import Random
from typing import Final

from engine.events import Deliver, Event, Explore, Market, Route, islands_of
from engine.header import COLOURS, Board
from engine.replay import Replay
from engine.selfplay.maps import POLYNESIA, Map, reachable
from engine.selfplay.markets import Stacks, colour_count, deal
from engine.selfplay.model import Model
from engine.state import State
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
        game_map = Map(Board(dict.fromkeys(self._islands, (0, 0)), tuple(routes)), "of this log")
        if not game_map.routes or not self._is_whole:
            game_map.require_playable()
        free = [route for route in game_map.routes if not self._result.state.owners(*route)]
        random.shuffle(free)
        owned = {
            name: tuple(free.pop() for _ in range(min(lacking, len(free) // 2)))
            for name, lacking in self._lacking.items()
        }
        return game_map, {name: routes for name, routes in owned.items() if routes}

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


class MarketsOfLog:
    def __init__(self, result: Replay, model: Model) -> None:
        self._result, self._model, header = result, model, result.header
        named = (event.colour for event in result.events if isinstance(event, Deliver | Market))
        seen = list(dict.fromkeys(colour for colour in named if colour))
        wanted = colour_count(model, len(result.names))
        spare = [colour for colour in (*header.colours, *COLOURS) if colour not in seen]
        usual = {colour: place for place, colour in enumerate(COLOURS)}
        colours = seen + list(dict.fromkeys(spare))[: max(wanted - len(seen), 0)]
        self._colours = sorted(colours, key=lambda colour: usual.get(colour, len(usual)))
        self.are_known = header.track_markets
        self.assumed = [
            "The markets that have not come out are shuffled."
            if self.are_known
            else "Markets are not tracked, so they are dealt, and moved as the deliveries show."
        ]

    def draw(self, state: State, game_map: Map, random: Random) -> tuple[Stacks, list[Event]]:
        """Return the hidden stacks, and the markets that are due to come or go at once.

        Untracked markets are put on the board in `state`.
        """
        stacks = deal(self._model, game_map, self._colours, random)
        due = self._follow(state, stacks, random) if self.are_known else []
        if not self.are_known:
            self._make_up(state, stacks, random)
        for island, stack in stacks.hidden.items():
            if len(state.routes.get(island, ())) >= len(game_map.neighbours[island]) and stack:
                stacks.hidden[island] = ()
        left = Counter(colour for stack in stacks.hidden.values() for colour in stack)
        for colour, piles in state.markets.items():
            left[colour] += sum(piles.values())
        for market in due:
            left[market.colour] += market.change
        stacks.in_game = {
            colour: left[colour] for colour in (*stacks.in_game, *left, *self._colours)
        }
        return stacks, list(due)

    def _follow(self, state: State, stacks: Stacks, random: Random) -> list[Market]:
        """Take out of the deal what the log shows, and return what its last event still brings."""
        events, model = self._result.events, self._model
        came = [event for event in events if isinstance(event, Market) and event.change > 0]
        pile, out = Counter(stacks.in_game), Counter[str]()
        for market in came:
            pile[market.colour] -= market.change
            out[market.at] += market.change
        unseen = list(pile.elements())
        random.shuffle(unseen)
        for island, stack in stacks.hidden.items():
            size = min(max(len(stack) - out[island], 0), len(unseen))
            stacks.hidden[island] = tuple(unseen.pop() for _ in range(size))

        index = next((n for n in reversed(range(len(events))) if type(events[n]) is not Market), -1)
        last = events[index] if index >= 0 else None
        since = Counter(event.at for event in events[index + 1 :] if isinstance(event, Market))
        if isinstance(last, Deliver) and last.colour:
            size = state.waiting(last.path[-1], last.colour)
            return [Market(last.colour, last.path[-1], -size)] if size >= model.stack_size else []
        if isinstance(last, Explore):
            owed = dict.fromkeys(last.route, model.claim_markets)
        else:
            owed = {} if came and last else dict.fromkeys(stacks.hidden, model.start_markets)
        brought = (stacks.bring_out(at, max(number - since[at], 0)) for at, number in owed.items())
        return [market for markets in brought for market in markets]

    def _make_up(self, state: State, stacks: Stacks, random: Random) -> None:
        result, model = self._result, self._model
        state.markets = {colour: Counter[str]() for colour in self._colours}
        for island in stacks.hidden:
            number = model.start_markets + model.claim_markets * len(state.routes.get(island, ()))
            for market in stacks.bring_out(island, number):
                state.markets[market.colour][island] += 1
        a_turn = len(result.names) * min(result.rules.deliveries_per_turn, 10)
        unrecorded = len(result.known.missed_turns - {0}) + max(result.turn_of(0) - 1, 0)
        for _ in range(min(unrecorded * a_turn, model.markets)):
            self._deliver(state, stacks, None, random)
        for event in result.events:
            if isinstance(event, Deliver):
                self._deliver(state, stacks, event, random)
        state.markets = {colour: dict(piles) for colour, piles in state.markets.items()}

    def _deliver(self, state: State, stacks: Stacks, made: Deliver | None, random: Random) -> None:
        """Move a market as a delivery did. One that was not recorded joins the largest pile."""
        colour = made.colour if made and made.colour else random.choice(self._colours)
        piles = state.markets[colour]
        islands = [island for island, size in piles.items() if size]
        if len(islands) < 2:
            return
        to = made.path[-1] if made else max(islands, key=piles.__getitem__)
        others = [island for island in islands if island != to]
        origin = min(others, key=lambda island: piles[island] + random.random())
        if made and made.path[0] in others:
            origin = made.path[0]
        piles[origin] -= 1
        piles[to] += 1
        # Only so many stacks can have left, or the table's game would have ended.
        if piles[to] >= self._model.stack_size:
            if sum(piles.values()) - piles[to] >= self._model.stack_size:
                piles[to] = 0
            else:
                piles[origin] += 1
                piles[to] -= 1
