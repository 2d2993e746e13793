"""What is on the table."""

from typing import Literal

from msgspec import Struct, field, structs

from engine.events import Track
from engine.header import Header
from engine.journal import Handover, Item, ItemStep, Journal, LedgerRow, Step
from engine.problems import IllegalEventError, Problem
from engine.rules import Rules
from engine.words import quote, suggest


class Player(Struct, gc=False):
    """One seat. Without tracked resources, `fish` and `shells` are net flows, not balances."""

    name: str
    proas: int
    explorers: int
    prestige: int = 0
    vp: int = 0
    fish: int = 0
    shells: int = 0
    kula: tuple[Item, ...] = ()  # longest held first
    kahuna: tuple[str, ...] = ()
    explores: int = 0  # in this turn
    deliveries: int = 0  # in this turn


class Exchange(Struct, gc=False):
    """The gift-giving that a delivery opens at its destination."""

    seq: int
    mover: str
    island: str
    colour: str | None
    matched: bool
    gifts: tuple[Handover, ...] = ()
    unanswered: tuple[Handover, ...] = ()  # at most one for each recipient

    def gift_to_answer(self, name: str) -> Handover | None:
        for gift in self.unanswered:
            if gift.recipient == name:
                return gift
        return None


class State(Struct):
    """The one mutable state of a game. Change it only through `referee.apply`."""

    header: Header
    rules: Rules
    players: dict[str, Player]  # in seat order
    islands: frozenset[str]  # empty if any name is allowed
    seq: int = 0  # the event being applied, or else the last one
    turn: int = 0  # 0 is the opening
    turns_played: int = 0  # the turn of the last explore, deliver, build or rot
    opening_explores: int = 0
    routes: dict[tuple[str, str], tuple[str, ...]] = {}  # owners, under both directions
    shores: dict[str, tuple[str, ...]] = {}  # who has a route touching each island
    markets: dict[tuple[str, str], int] = {}  # by island and colour, if tracked
    exchange: Exchange | None = None
    enhanced: tuple[str, Item] | None = None  # whose item must be given next
    items_made: int = 0
    finished_by: Literal["prestige", "stated"] | None = None
    stated_end: str | None = None  # the cause on the `end` line, once there is one
    journal: Journal = field(default_factory=Journal)

    def copy(self) -> "State":
        """Return an independent state with an empty journal, to try events on."""
        return structs.replace(
            self,
            players={name: structs.replace(player) for name, player in self.players.items()},
            routes=self.routes.copy(),
            shores=self.shores.copy(),
            markets=self.markets.copy(),
            exchange=self.exchange and structs.replace(self.exchange),
            journal=Journal(),
        )

    @property
    def tracks_resources(self) -> bool:
        return self.header.start is not None

    def player(self, name: str) -> Player:
        try:
            return self.players[name]
        except KeyError:
            message = f"{quote(name)} is not a player. {suggest(name, self.players)}"
            raise IllegalEventError("unknown-player", message, about=name) from None

    def require_islands(self, names: tuple[str, ...]) -> None:
        if self.islands and not self.islands.issuperset(names):
            name = next(name for name in names if name not in self.islands)
            hint = suggest(name, self.header.islands)
            message = f"{quote(name)} is not among the header's islands. {hint}"
            raise IllegalEventError("unknown-island", message, about=name)

    def book(
        self, player: Player, track: Track, amount: int, reason: str, other: str | None = None
    ) -> None:
        """Move a track and write its ledger row."""
        if amount:
            setattr(player, track, getattr(player, track) + amount)
            row = LedgerRow(self.seq, self.turn, player.name, track, amount, reason, None, other)
            self.journal.ledger.append(row)

    def trace(self, step: Step, holder: Player, item: Item) -> None:
        """Write down a step of an item's journey."""
        self.journal.journeys.append(ItemStep(self.seq, self.turn, step, holder.name, item))

    def warn(self, code: str, cause: str, advice: str) -> None:
        warning = Problem("warning", code, f"{cause} {advice}", self.seq, cause=cause)
        self.journal.warnings.append(warning)
