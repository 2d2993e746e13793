"""What is known before a game's first event."""

import datetime
from bisect import bisect_right
from collections.abc import Iterator
from typing import Annotated, Final, Literal

from msgspec import Meta, structs

from engine.events import TRACKS, Kula, Resources, Route, Short, Track, Value
from engine.limits import MAX_PLAYERS, MIN_PLAYERS, Amount, Count, Name, Positive, Text
from engine.rules import Rules
from engine.words import fold, quote

NEWEST_FORMAT: Final = 3
COLOURS: Final = (
    *("red", "orange", "yellow", "green", "blue", "purple"),
    *("pink", "brown", "black", "white", "grey", "gray"),
)

Origin = Literal["table", "simulated", "invented"]
Names = Annotated[tuple[Name, ...], Short]
Tags = Annotated[dict[Name, Text], Short]
Seed = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class Holdings(Value, frozen=True):
    """One player's part of a position. What it leaves out is as at the start of a game."""

    prestige: Amount = 0
    vp: Amount = 0
    fish: Amount = 0
    shells: Amount = 0
    proas: Count | None = None
    explorers: Count | None = None
    kula: Annotated[tuple[Kula, ...], Short] = ()
    routes: Annotated[tuple[Route, ...], Short] = ()
    kahuna: Names = ()


class Position(Value, frozen=True):
    """Where a log begins if the scribe arrived late."""

    turn: Positive = 1
    players: Annotated[dict[Name, Holdings], Short] = {}

    def __post_init__(self) -> None:
        if len({fold(name) for name in self.players}) < len(self.players):
            raise ValueError("A player stands twice in the position: join the two entries")


class Board(Value, frozen=True):
    """A map to draw. It has no say in what is legal.

    Islands are at (x, y), with x to the right and y downward. A route may name what it yields.
    """

    islands: Annotated[dict[Name, tuple[Amount, Amount]], Short]
    routes: Annotated[tuple[tuple[Name, Name, Literal["fish", "shells"] | None], ...], Short] = ()


class Simulation(Value, frozen=True):
    """How to play a simulated game again: game `number` of the run with this `seed`."""

    seed: Seed
    number: Seed
    bots: Names
    model: Annotated[dict[Name, bool | Seed | float | Text | tuple[Seed, ...]], Short]


class Parent(Value, frozen=True):
    """The game that a branch leaves. The two share the events before `seq`."""

    id: Name
    seq: Positive


class Header(Value, frozen=True, kw_only=True, tag_field="type", tag="game"):
    """The players in seat order, the rules, and whatever else the log says of the game."""

    format: Literal[1, 2, 3] = 1
    players: Annotated[tuple[Name, ...], Meta(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)]
    id: Name | None = None
    title: Text = ""
    date: datetime.date | None = None
    origin: Origin = "table"
    tags: Tags = {}
    rules: Rules = Rules()
    start: Resources | None = None
    track_markets: bool = False
    score_sheet: bool = False
    islands: Names = ()
    colours: Names = ()
    position: Position | None = None
    simulation: Simulation | None = None
    board: Board | None = None
    parent: Parent | None = None
    player_tags: Annotated[dict[Name, Tags], Short] = {}  # such as experience, by player
    winners: Names = ()  # who won, by the table's word
    # The turns for which a score sheet gives no total, by player and track.
    blanks: Annotated[dict[Name, dict[Track, tuple[Positive, ...]]], Short] = {}

    def __post_init__(self) -> None:
        # A file's number only says who can read it. `Game.format` works out the one to write.
        structs.force_setattr(self, "format", 1)
        structs.force_setattr(self, "rules", self.rules.logged())
        keys = [fold(name) for name in self.players]
        for name, key in zip(self.players, keys, strict=True):
            if not key:
                raise ValueError("A player's name is blank: give each player a name")
            if keys.count(key) > 1:
                raise ValueError(f"Two players are called {quote(name)}: tell them apart")
        if len(set(map(fold, self.player_tags))) < len(self.player_tags):
            raise ValueError("A player stands twice in player_tags: join the two entries")
        if self.blanks:
            if not self.score_sheet:
                raise ValueError('Only a score sheet has blank totals. In a log, write "+? vp"')
            blanks = {
                name: {t: tuple(sorted(set(turns[t]))) for t in TRACKS if turns.get(t)}
                for name, turns in self.blanks.items()
            }
            structs.force_setattr(self, "blanks", {n: each for n, each in blanks.items() if each})

    def blank_tracks(self, name: str, turn: int) -> Iterator[Track]:
        for track, turns in self.blanks.get(name, {}).items():
            if turns[bisect_right(turns, turn) - 1] == turn:
                yield track

    @property
    def oldest_format(self) -> int:
        """The oldest format of log that can hold this header."""
        if self.winners or self.blanks:
            return 3
        return max(self.rules.oldest_format, 2 if self.parent or self.player_tags else 1)

    @property
    def partial(self) -> bool:
        """Whether the log lacks part of the game: it begins late, or has only scores."""
        return self.position is not None or self.score_sheet
