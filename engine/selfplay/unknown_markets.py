"""The markets of a log: those that it tracks, and the hidden or untracked ones, which are drawn."""

from collections import Counter
from random import Random

from engine.events import Deliver, Event, Explore, Market
from engine.header import COLOURS
from engine.replay import Replay
from engine.selfplay.maps import Map
from engine.selfplay.markets import Stacks, colour_count, deal
from engine.selfplay.model import Model
from engine.state import State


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

    def draw(self, state: State, chart: Map, random: Random) -> tuple[Stacks, list[Event]]:
        """Return the hidden stacks, and the markets that are due to come or go at once.

        Untracked markets are put on the board in `state`.
        """
        stacks = deal(self._model, chart, self._colours, random)
        due = self._follow(state, stacks, random) if self.are_known else []
        if not self.are_known:
            self._make_up(state, stacks, random)
        for island, stack in stacks.hidden.items():
            if len(state.routes.get(island, ())) >= len(chart.neighbours[island]) and stack:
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
