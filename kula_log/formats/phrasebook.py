"""Decoding one game after another. Short lines recur, and an event never changes once made.

So such a line is decoded, and its names are checked, only when it is first met.
"""

from functools import lru_cache
from typing import Final

import msgspec

from engine.events import Event
from engine.header import Board, Header
from kula_log.formats.spelling import Spelling

decode_event: Final = msgspec.json.Decoder(Event).decode

_LONGEST: Final = 130  # bytes; a longer line seldom comes again
_MOST: Final = 20_000  # lines and names in a phrasebook


class _Phrasebook:
    """The lines met in games that declare the same names. No two of its names are one name."""

    def __init__(self, header: Header) -> None:
        self.spelling = Spelling(header)
        self.is_tidy = self.spelling.header == header
        self.events: dict[bytes, Event] = {}
        self.board: Board | None = None  # the last one met

    def agrees_with(self, header: Header, events: list[Event]) -> bool:
        """Meet these names, and say whether they are all as this phrasebook spells them."""
        if not self.is_tidy or header.position:
            return False
        if header.board and header.board != self.board:
            if self.spelling.board(header.board) != header.board:
                return False
            self.board = header.board
        return self.spelling.agrees_with(events)


def decode_events(header: Header, lines: list[bytes]) -> tuple[list[Event], bool]:
    """Return a game's events, and True if the game is sure to need no respelling."""
    book = _phrasebook(header.players, header.islands, header.colours)
    recall, new, short = book.events.get, [], {}

    def learn(line: bytes) -> Event:
        new.append(event := decode_event(line))
        if len(line) <= _LONGEST:
            short[line] = event
        return event

    events = [recall(line) or learn(line) for line in lines]
    if as_spelt := book.agrees_with(header, new):
        book.events |= short
    if len(book.events) + len(book.spelling) > _MOST:
        forget()
    return events, as_spelt


def forget() -> None:
    _phrasebook.cache_clear()


@lru_cache(maxsize=4)
def _phrasebook(
    players: tuple[str, ...], islands: tuple[str, ...], colours: tuple[str, ...]
) -> _Phrasebook:
    return _Phrasebook(Header(players=players, islands=islands, colours=colours))
