"""A copy is one game at one place in one file. The archive keeps each, compressed.

So a game can be opened, handed to another copy, or refilled by a later release without its file.
"""

import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import accumulate
from operator import sub
from typing import Final

import msgspec
import zstandard
from duckdb import DuckDBPyConnection
from msgspec import Struct, structs

from engine.game import Game, Provenance
from engine.header import Header
from kula_log.archive.changed_files import as_text
from kula_log.archive.schema import edition
from kula_log.formats import json_lines
from kula_log.formats.files import parse, parse_piece, split_games

_LEVEL: Final = 5  # a fifth smaller than level 1; the next takes twice as long for little more


class Copy(Struct, frozen=True):
    """A copy on its way to a worker: a pickled piece of its file, or else its stored log."""

    mark: str
    file: str
    number: int
    data: bytes
    stored: bool = False

    @property
    def size(self) -> int:
        """About how long its text is."""
        return len(self.data) * (8 if self.stored else 1)

    def game(self) -> Game:
        if self.stored:
            return unpack(self.data)
        game = parse_piece(pickle.loads(self.data))
        if game.source.path is None or (path := as_text(game.source.path)) == game.source.path:
            return game
        faults = tuple(structs.replace(fault, path=path) for fault in game.source.unreadable)
        return structs.replace(
            game, source=structs.replace(game.source, path=path, unreadable=faults)
        )


def copies_in(file: str) -> Iterator[Copy]:
    """Yield a file's games unparsed. Raises `FileError` if it gives no text."""
    for number, piece in enumerate(split_games(file), 1):
        yield copy_of(piece, file, number)


def copy_of(piece: object, file: str, number: int) -> Copy:
    data = pickle.dumps(piece)
    # With the edition, so that a new release reads the text afresh.
    mark = sha256(ascii((edition(), file, number)).encode() + data).hexdigest()[:24]
    return Copy(mark, file, number, data)


def pack(game: Game, event_lines: bytes) -> bytes:
    """Return a game's stored log. Every later release must be able to unpack it."""
    place = structs.replace(game.source, lines=_steps(game.source.lines))
    text = json_lines.dump_header(game.header) + event_lines if game.header.players else b""
    return zstandard.compress(msgspec.json.encode(place) + b"\n" + text, _LEVEL)


def stored_logs(db: DuckDBPyConnection, game_ids: Iterable[str]) -> dict[str, bytes]:
    """Return the stored log of each of these games that the archive has."""
    found = db.execute(
        "SELECT indexed.game_id, log FROM bookkeeping.indexed JOIN bookkeeping.copies USING (mark)"
        " WHERE indexed.game_id IN (SELECT unnest(?::VARCHAR[]))",
        [list(game_ids)],
    )
    return dict(found.fetchall())


def unpack(log: bytes) -> Game:
    # Schema 1 used zlib, and its logs stay as they are once their files have gone.
    unpacked = (
        zstandard.decompress(log) if log[:4] == zstandard.FRAME_HEADER else zlib.decompress(log)
    )
    head, _, text = unpacked.partition(b"\n")
    place = msgspec.json.decode(head, type=Provenance)
    source = structs.replace(place, lines=list(accumulate(place.lines)))
    if not text:
        return Game(Header(players=()), [], source)
    game = parse(text, "stored.jsonl")[0]
    if faults := game.source.unreadable:  # as when a program built a game that no log can hold
        source = structs.replace(source, unreadable=faults)
    return Game(game.header, game.events, source)


def _steps(lines: Sequence[int]) -> list[int]:
    """Return each line as its distance from the last, which compresses to almost nothing."""
    return list(map(sub, lines, [0, *lines]))
