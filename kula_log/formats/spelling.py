"""One spelling for each name: the first. The engine then compares names exactly."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec import structs

from engine.events import Deliver, Event, Explore, Gift, Market, Reciprocate
from engine.header import COLOURS, Board, Header, Holdings, Position
from engine.words import fold


class Names(dict[str, str]):
    """Maps any spelling of a name to the first one met."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self.by_key: dict[str, str] = {}
        for name in known:
            self[name] = self.by_key.setdefault(*_key_and_tidy(name))

    def __missing__(self, name: str) -> str:
        self[name] = self.by_key.setdefault(*_key_and_tidy(name))
        return self[name]

    def all(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple([self[name] for name in names])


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
        self.header = structs.replace(
            header,
            players=self.players.all(header.players),
            islands=self.islands.all(header.islands),
            colours=tuple(_key_and_tidy(colour)[1] for colour in header.colours),
            board=header.board and self._board(header.board),
            position=header.position and self._position(header.position),
        )

    def events(self, events: list[Event]) -> list[Event]:
        """Respell a game's events. Most logs need nothing, and finding that out is cheap."""
        if self._all_as_first_spelt(events):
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
            elif field in ("route", "path"):
                respelt[field] = self.islands.all(value)
            elif field == "colour":
                respelt[field] = self.colours[value]
            elif field == "changes":
                respelt[field] = tuple(
                    structs.replace(change, player=self.players[change.player]) for change in value
                )
        return structs.replace(event, **respelt)

    def _all_as_first_spelt(self, events: list[Event]) -> bool:
        players: list[str] = []
        islands: list[str] = []
        colours: list[str] = []
        for event in events:
            if type(event) is Market:
                islands.append(event.at)
                colours.append(event.colour)
            elif type(event) is Deliver:
                players.append(event.player)
                islands += event.path
                if event.colour:
                    colours.append(event.colour)
                for change in event.changes:
                    players.append(change.player)
            elif type(event) is Explore:
                players.append(event.player)
                islands += event.route
                for change in event.changes:
                    players.append(change.player)
            elif type(event) is Gift:
                players += event.player, event.to
            elif type(event) is Reciprocate:
                players.append(event.player)
            else:  # the rarer events are not worth a branch each
                if player := getattr(event, "player", None):
                    players.append(player)
                if at := getattr(event, "at", None):
                    islands += at, getattr(event, "leaving", None) or at
                for change in getattr(event, "changes", ()):
                    players.append(change.player)
        met = ((self.players, players), (self.islands, islands), (self.colours, colours))
        return all(names[name] == name for names, seen in met for name in dict.fromkeys(seen))

    def _board(self, board: Board) -> Board:
        islands = self.islands
        return Board(
            {islands[name]: place for name, place in board.islands.items()},
            tuple([(islands[one], islands[other], pays) for one, other, pays in board.routes]),
        )

    def _position(self, position: Position) -> Position:
        players = {
            self.players[name]: structs.replace(
                held,
                routes=tuple((self.islands[one], self.islands[two]) for one, two in held.routes),
                kahuna=self.islands.all(held.kahuna),
            )
            for name, held in position.players.items()
            if held != Holdings()
        }
        return Position(position.turn, players)
