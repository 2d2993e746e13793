"""One spelling for each name: the first. The engine then compares names exactly."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec import structs

from engine.events import (
    Change,
    Deliver,
    Event,
    Explore,
    Gift,
    Market,
    Reciprocate,
    islands_of,
)
from engine.header import COLOURS, Board, Header, Holdings, Position
from engine.words import fold


class Names(dict[str, str]):
    """Maps any spelling of a name to the first one met."""

    def __init__(self, known: tuple[str, ...] = ()) -> None:
        spellings, by_key = _first_spellings(known)
        super().__init__(spellings)
        self.by_key = by_key.copy()

    def __missing__(self, name: str) -> str:
        self[name] = self.by_key.setdefault(*_key_and_tidy(name))
        return self[name]

    def all(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.__getitem__, names))

    def agrees_with(self, names: Iterable[str]) -> bool:
        """Meet these names in order, and say whether each is its own first spelling."""
        distinct = tuple(dict.fromkeys(names))
        return self.all(distinct) == distinct


@lru_cache(maxsize=64)  # the games of an archive mostly declare the same names
def _first_spellings(names: tuple[str, ...]) -> tuple[dict[str, str], dict[str, str]]:
    by_key: dict[str, str] = {}
    return {name: by_key.setdefault(*_key_and_tidy(name)) for name in names}, by_key


@lru_cache(maxsize=4096)
def _key_and_tidy(name: str) -> tuple[str, str]:
    return fold(name), " ".join(unicodedata.normalize("NFC", name).split()) or name


class Spelling:
    """The players, islands and colours of one game."""

    def __init__(self, header: Header) -> None:
        self.players = Names(header.players)
        self.islands = Names(header.islands)
        self.colours = Names((*header.colours, *COLOURS))
        self.colours.by_key["gray"] = self.colours["gray"] = self.colours["grey"]
        self.header = self.respelt(header)

    def respelt(self, header: Header) -> Header:
        seated = self.players.all(header.players)
        return structs.replace(
            header,
            players=seated,
            islands=self.islands.all(header.islands),
            colours=tuple(_key_and_tidy(colour)[1] for colour in header.colours),
            board=header.board and self.board(header.board),
            position=header.position and self._position(header.position, seated),
            player_tags={
                self.players[name]: tags for name, tags in header.player_tags.items() if tags
            },
            winners=tuple(dict.fromkeys(self.players.all(header.winners))),
            blanks={self.players[name]: turns for name, turns in header.blanks.items()},
        )

    def events(self, events: list[Event]) -> list[Event]:
        """Respell a game's events. Most logs need nothing, and finding that out is cheap."""
        if self.agrees_with(events):
            return events
        return [self.event(event) for event in events]

    def event(self, event: Event) -> Event:
        respelt: dict[str, Any] = {}
        for field in event.__struct_fields__:
            if not (value := getattr(event, field)):
                continue
            if field in ("player", "to"):
                respelt[field] = self.players[value]
            elif field in ("at", "leaving"):
                respelt[field] = self.islands[value]
            elif field == "routes":
                respelt[field] = tuple(map(self.islands.all, value))
            elif field in ("route", "path", "kahuna"):
                respelt[field] = self.islands.all(value)
            elif field == "colour":
                respelt[field] = self.colours[value]
            elif field == "changes":
                respelt[field] = tuple(
                    structs.replace(change, player=self.players[change.player]) for change in value
                )
        return structs.replace(event, **respelt)

    def agrees_with(self, events: Iterable[Event]) -> bool:
        """Meet these events' names, and say whether each is its own first spelling."""
        spellings = self.players, self.islands, self.colours
        return all(map(Names.agrees_with, spellings, _names_in(events)))

    def board(self, board: Board) -> Board:
        islands = self.islands
        ends = [island for route in board.routes for island in route[:2]]
        if islands.agrees_with([*board.islands, *ends]):
            return board
        return Board(
            {islands[name]: place for name, place in board.islands.items()},
            tuple([(islands[one], islands[other], pays) for one, other, pays in board.routes]),
        )

    def _position(self, position: Position, seated: tuple[str, ...]) -> Position:
        """Drop a player's entry that says nothing. A stranger's stays, for the engine to refuse."""
        players = {
            self.players[name]: structs.replace(
                held,
                routes=tuple((self.islands[one], self.islands[two]) for one, two in held.routes),
                kahuna=self.islands.all(held.kahuna),
            )
            for name, held in position.players.items()
            if held != Holdings() or self.players[name] not in seated
        }
        return Position(position.turn, players)


def declares(header: Header, events: Iterable[Event]) -> bool:
    """Whether the header has every name of these events, in its first spelling."""
    listed = header.players, header.islands, (*header.colours, *COLOURS)
    return all(map(frozenset.issuperset, map(_own_spellings, listed), _names_in(events)))


@lru_cache(maxsize=64)
def _own_spellings(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(_first_spellings(names)[1].values()) - {"gray"}


def _names_in(events: Iterable[Event]) -> tuple[list[str], list[str], list[str]]:
    """Return the players, islands and colours that events name, in order."""
    players: list[str] = []
    islands: list[str] = []
    colours: list[str] = []
    changes: list[Change] = []
    for event in events:
        if type(event) is Market:
            islands.append(event.at)
            colours.append(event.colour)
        elif type(event) is Deliver:
            players.append(event.player)
            islands += event.path
            changes += event.changes
            if event.colour:
                colours.append(event.colour)
        elif type(event) is Explore:
            players.append(event.player)
            islands += event.route
            changes += event.changes
        elif type(event) is Gift:
            players.append(event.player)
            players.append(event.to)
        elif type(event) is Reciprocate:
            players.append(event.player)
        else:  # the rarer events are not worth a branch each
            if player := getattr(event, "player", None):
                players.append(player)
            islands += islands_of(event)
            changes += getattr(event, "changes", ())
    players += [change.player for change in changes]
    return players, islands, colours


@lru_cache(maxsize=4096)
def letters_of(name: str) -> str:
    """Return a name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", fold(name))))
