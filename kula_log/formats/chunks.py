"""Cutting a file into the text of its games, so that they can be parsed apart or in parallel."""

from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import islice

from msgspec import Struct

from engine.game import Game
from engine.problems import UnreadableError
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.hints import with_encoding_hint
from kula_log.formats.text import MAX_GAME, MAX_LINES, TOO_MANY_LINES, too_large

# Given text that begins with a game and an offset from which it is new, yields the offsets at
# which further games begin.
Boundaries = Callable[[bytes, int], Iterator[int]]


class Chunk(Struct, frozen=True):
    """The text of one game, not yet parsed. It can be sent to another process."""

    reader: Callable[[list[bytes], int, GameBuilder], None]
    text: bytes
    line: int
    path: str | None
    cut_short: str | None = None  # why the file could not be read past this text
    is_unicode: bool = True  # or else the file was taken for Windows-1252

    def parse(self) -> Game:
        stream = BytesIO(self.text)  # which finds line ends twice as fast as `split`
        lines, beyond = list(islice(stream, MAX_LINES)), stream.read(1)
        builder = GameBuilder(self.path, self.line, self.text)
        self.reader(lines, self.line, builder)
        if stopped := (TOO_MANY_LINES if beyond else self.cut_short):
            builder.refuse(self.line + len(lines), stopped)
        game = builder.finish()
        return game if self.is_unicode or self.text.isascii() else with_encoding_hint(game)


def chunks(
    blocks: Iterator[bytes],
    boundaries: Boundaries,
    reader: Callable[[list[bytes], int, GameBuilder], None],
    path: str | None,
) -> Iterator[Chunk]:
    """Yield at least one chunk, holding no more than one game and one block in memory."""
    text, line, held = b"", 1, 0
    try:
        for block in blocks:
            seen, start = len(text), 0
            text += block
            for boundary in boundaries(text, seen):
                yield Chunk(reader, text[start:boundary], line, path)
                line += text.count(b"\n", start, boundary)
                start = boundary
            text = text[start:]
            held = 0 if start else held + block.count(b"\n")  # lines since a game last began
            if held > MAX_LINES:
                raise UnreadableError(TOO_MANY_LINES)
            if len(text) > MAX_GAME:
                text = b""
                raise too_large("The game that begins here")
    except UnreadableError as error:
        yield Chunk(reader, text, line, path, cut_short=str(error))
    else:
        yield Chunk(reader, text, line, path)


def lines_with(text: bytes, start: int, *needles: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the offset and text of each line from `start` on that has a needle, in any case."""
    lowered, offsets = text[start:].lower(), set()
    for needle in needles:
        found = lowered.find(needle)
        while found >= 0:
            offsets.add(start + lowered.rfind(b"\n", 0, found) + 1)
            found = lowered.find(needle, lowered.index(b"\n", found))
    for offset in sorted(offsets):
        yield offset, text[offset : text.index(b"\n", offset)]
