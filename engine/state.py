"""What is on the table, and in the players' hands."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Literal, NoReturn

from msgspec import Struct, structs

from engine.events import TRACKS, Kind, Route, Size, Track
from engine.header import Header
from engine.journal import Handover, Item, ItemStep, Journal, Step
from engine.problems import IllegalEventError, Problem
from engine.result import Placing, placings
from engine.rules import Rules
from engine.words import quote, suggest

Look = tuple[Kind, Size, bool]  # all that tells items apart at the table: kind, size and staleness


class Hand:
    """Items in piles of like ones, so that a gift takes no longer from a large hand."""

    __slots__ = ("_piles", "_received", "size")

    def __init__(self) -> None:
        self.size = 0
        self._received = 0
        self._piles: dict[Look, list[tuple[int, Item]]] = {}  # each with its place in the order

    def __iter__(self) -> Iterator[Item]:
        """Yield the items, longest held first."""
        return map(itemgetter(1), sorted(chain.from_iterable(self._piles.values())))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Hand({list(self)})"

    def copy(self) -> "Hand":
        twin = Hand()
        twin.size, twin._received = self.size, self._received
        twin._piles = {look: pile.copy() for look, pile in self._piles.items()}
        return twin

    def add(self, item: Item) -> None:
        look = item.kind, item.size, item.stale
        self._piles.setdefault(look, []).append((self._received, item))
        self._received += 1
        self.size += 1

    def remove(self, item: Item) -> None:
        """Take out an item. It is nearly always the longest held of its like, or the newest."""
        look = item.kind, item.size, item.stale
        pile = self._piles[look]
        if pile[0][1] is item:
            del pile[0]
        else:
            del pile[-next(n for n, held in enumerate(reversed(pile), 1) if held[1] is item)]
        if not pile:
            del self._piles[look]
        self.size -= 1

    def longest_held(self, kind: Kind, size: Size, stale: bool) -> Item | None:
        pile = self._piles.get((kind, size, stale))
        return pile[0][1] if pile else None

    def one_of_each(self) -> list[Item]:
        """Return the longest held of each pile, in the order in which they came."""
        return [item for _, item in sorted(pile[0] for pile in self._piles.values())]

    def count_stale(self) -> int:
        return sum(len(pile) for (_, _, stale), pile in self._piles.items() if stale)


# Player and State are dataclasses, since Python writes to those twice as fast as to structs.
@dataclass(slots=True)
class Player:
    """One seat. Without tracked resources, `fish` and `shells` are net flows, not balances."""

    name: str
    proas: int
    explorers: int
    prestige: int = 0
    vp: int = 0
    fish: int = 0
    shells: int = 0
    hand: Hand = field(default_factory=Hand)
    kahuna: tuple[str, ...] = ()
    routes: int = 0
    explores: int = 0  # in this turn
    deliveries: int = 0  # in this turn
    passing_pieces: tuple[int, int] = (0, 0)  # the proas and explorers that go at the next rot
    rotted: frozenset[tuple[Kind, Size]] = frozenset()  # what they lost at the last rot
    unsure: frozenset[Track] = frozenset()  # totals that are not known
    began_with: tuple[int, int] = (0, 0)  # their prestige as the last turn began, and this one

    @property
    def purse(self) -> int:
        """The fish and shells that they can spend. A debt counts as nothing."""
        return (self.fish if self.fish > 0 else 0) + (self.shells if self.shells > 0 else 0)

    @property
    def points_unsure(self) -> bool:
        return not self.unsure.isdisjoint(("prestige", "vp"))

    @property
    def kula(self) -> tuple[Item, ...]:
        """The items in hand, longest held first."""
        return tuple(self.hand) if self.hand.size else ()

    def counts(self) -> dict[str, int]:
        """Return how many they have of each thing on the board and in hand."""
        pieces = {"proas": self.proas, "explorers": self.explorers, "kahuna": len(self.kahuna)}
        return pieces | {"routes": self.routes, "items": self.hand.size}

    def copy(self) -> "Player":
        twin = Player(*_player_fields(self))
        twin.hand = self.hand.copy()
        return twin


class Stack(Struct, frozen=True, order=True):
    """The markets of one colour on one island."""

    island: str
    colour: str
    markets: int


class Exchange(Struct, gc=False):
    """The gift-giving that a delivery opens at its destination."""

    seq: int
    mover: str
    island: str
    colour: str | None
    matched: bool
    gifts: int = 0
    last_gift: Handover | None = None
    gifted: tuple[str, ...] = ()  # who has had a gift
    unanswered: tuple[Handover, ...] = ()  # at most one for each recipient

    def gift_to_answer(self, name: str) -> Handover | None:
        for gift in self.unanswered:
            if gift.recipient == name:
                return gift
        return None

    def close(self, name: str) -> None:
        """Leave this player no gift to answer."""
        self.unanswered = tuple(gift for gift in self.unanswered if gift.recipient != name)


@dataclass(slots=True)
class State:
    """The one mutable state of a game. Change it only through `referee.apply`."""

    header: Header
    rules: Rules
    players: dict[str, Player]  # in seat order
    islands: frozenset[str]  # empty if any name is allowed
    seq: int = 0  # the event being applied, or else the last one
    turn: int = 0  # 0 is the opening
    turns_played: int = 0  # the turn of the last explore, deliver, build or rot
    opening_explores: int = 0
    # The dicts are nested, since a pair of names as a key takes three times as long to find.
    # Owners, by one end and then the other, both ways round.
    routes: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    # Who has a route touching each island.
    shores: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # By colour and then island, if tracked.
    markets: dict[str, dict[str, int]] = field(default_factory=dict)
    exchange: Exchange | None = None
    enhanced: tuple[str, Item] | None = None  # whose item must be given next
    items_made: int = 0
    finished_by: Literal["prestige", "clause", "stated"] | None = None
    finished_at: int = 0  # the seq of the event that finished it
    ending: str | None = None  # the clause that has made this turn the last
    stated_end: str | None = None  # the cause on the `end` line, once there is one
    named_at_end: tuple[str, ...] = ()  # the winners, if that cause says who they are
    abandoned: bool = False  # whether it says that the game was given up
    last_gap: int | None = None  # its seq; from the first on, the map and the hands are uncertain
    turn_unsure: bool = False  # whether a rot may have been missed since the last one
    resumed_in: int = 0  # the turn that the latest gap skipped to
    turns_skipped: int = 0
    counted_clauses: frozenset[str] = frozenset()  # whose pay a score sheet's totals already hold
    journal: Journal = field(default_factory=Journal)

    def copy(self) -> "State":
        """Return an independent state with an empty journal, to try events on."""
        twin = State(*_state_fields(self))
        twin.players = {name: player.copy() for name, player in self.players.items()}
        twin.routes = {island: ends.copy() for island, ends in self.routes.items()}
        twin.shores = self.shores.copy()
        twin.markets = {colour: stacks.copy() for colour, stacks in self.markets.items()}
        twin.exchange = self.exchange and structs.replace(self.exchange)
        twin.journal = Journal()
        return twin

    @property
    def ended_by_rules(self) -> bool:
        """Whether the track or a clause finished the game, and not the table's word."""
        return self.finished_by in ("prestige", "clause")

    @property
    def is_last_turn(self) -> bool:
        """Whether the game ends at the next rot, as things stand."""
        top = max([player.prestige for player in self.players.values()])
        return self.ending is not None or self.rules.ends_at(top)

    @property
    def tracks_resources(self) -> bool:
        return self.header.start is not None

    @property
    def known_tracks(self) -> tuple[Track, ...]:
        """The tracks that have totals. Fish and shells have none without a `start`."""
        return TRACKS if self.tracks_resources else ("prestige", "vp")

    def placings(self) -> list[Placing]:
        """Return the result, in seat order, if the game ended here."""
        return placings(self.rules, [(each.prestige, each.vp) for each in self.players.values()])

    def owners(self, one: str, other: str) -> tuple[str, ...]:
        """Return who has the route between two islands, first explorer first."""
        return self.routes[one].get(other, ()) if one in self.routes else ()

    def claimed(self) -> dict[Route, tuple[str, ...]]:
        """Return each explored route once, with its owners."""
        return {
            (one, other): owners
            for one, ends in self.routes.items()
            for other, owners in ends.items()
            if one < other
        }

    def waiting(self, island: str, colour: str) -> int:
        """Return how many markets of a colour are on an island."""
        return self.markets[colour].get(island, 0) if colour in self.markets else 0

    def stacks(self) -> list[Stack]:
        """Return the markets on the board, by island and colour. Untracked, there are none."""
        return sorted(
            Stack(island, colour, size)
            for colour, sizes in self.markets.items()
            for island, size in sizes.items()
            if size
        )

    def refuse_player(self, name: str) -> NoReturn:
        """For `state.players.get(name) or state.refuse_player(name)`, the quickest look-up."""
        message = f"{quote(name)} is not a player. {suggest(name, self.players)}"
        raise IllegalEventError("unknown-player", message, about=name)

    def require_islands(self, names: tuple[str, ...]) -> None:
        if self.islands and not self.islands.issuperset(names):
            name = next(name for name in names if name not in self.islands)
            hint = suggest(name, self.header.islands)
            message = f"{quote(name)} is not among the header's islands. {hint}"
            raise IllegalEventError("unknown-island", message, about=name)

    def trace(self, step: Step, holder: Player, item: Item) -> None:
        """Write down a step of an item's journey."""
        self.journal.steps.append(ItemStep(self.seq, self.turn, step, holder.name, item))

    def count_pieces(self, of: Player) -> None:
        """Write down what a player has on the board, after a change to it."""
        counts = self.seq, of.name, of.proas, of.explorers, len(of.kahuna), of.routes
        self.journal.pieces.append(counts)

    def warn(self, code: str, cause: str, advice: str) -> None:
        warning = Problem("warning", code, f"{cause} {advice}", self.seq, cause=cause)
        self.journal.warnings.append(warning)

    def doubt(self, code: str, cause: str, advice: str, *, explained: bool = True) -> None:
        """Warn of something that a missed event would explain. After a gap it is only a hint."""
        if explained and self.last_gap is not None:
            self.journal.hints.append(Problem("hint", code, cause, self.seq, cause=cause))
        else:
            self.warn(code, cause, advice)

    def set_unsure(self, player: Player, tracks: Iterable[Track]) -> None:
        """Say which of a player's totals are not known from here on."""
        if (unsure := frozenset(tracks)) != player.unsure:
            player.unsure, changes = unsure, self.journal.unsure
            if changes and changes[-1][0] == self.seq:
                changes.pop()
            seats = enumerate(self.players.values())
            changes.append((self.seq, frozenset((n, t) for n, each in seats for t in each.unsure)))

    def note_gap(self) -> None:
        if self.last_gap != self.seq:
            self.last_gap = self.seq
            self.journal.gaps.append(self.seq)


_player_fields = attrgetter(*(each.name for each in fields(Player)))
_state_fields = attrgetter(*(each.name for each in fields(State)))
