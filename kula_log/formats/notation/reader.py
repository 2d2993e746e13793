"""A `.kula` file to games."""

from collections.abc import Iterator
from itertools import chain

from msgspec import structs

from engine.events import Rot
from engine.limits import MAX_NAME, MAX_PLAYERS, MAX_TEXT
from engine.start import first_turn
from engine.words import count
from kula_log.formats.chunks import Chunk, chunks, lines_with
from kula_log.formats.errors import UnreadableError
from kula_log.formats.game_builder import MAX_FAULTS, GameBuilder
from kula_log.formats.notation.events import read_event, split_time, without_time
from kula_log.formats.notation.header import HeaderReader, line_kind, player_names
from kula_log.formats.notation.phrases import Cast
from kula_log.formats.notation.shortcuts import BoardPart, Shortcuts, board_part
from kula_log.formats.notation.tokens import END, Known, Words

MAX_HEADER_LINES = 20_000
MAX_HEADER_WORDS = 500_000
LONG_HEADER = (
    f"The header is past the limit of {MAX_HEADER_LINES:,} lines or {MAX_HEADER_WORDS:,} words."
)
_BODY = ("event", "turn")

Line = tuple[int, str | None, str]  # its number, its time and the rest
HeaderLine = tuple[int, str, Words | BoardPart]  # its number, its kind and its words


def split(blocks: Iterator[bytes], path: str | None) -> Iterator[Chunk]:
    return chunks(blocks, _Boundaries(), _read, path)


class _Boundaries:
    """Finds where each game after the first begins: at the header lines around `players`."""

    def __init__(self) -> None:
        self._players: Known | None = None

    def __call__(self, text: bytes, seen: int) -> Iterator[int]:
        for offset, line in lines_with(text, seen, b"players"):
            if "players" not in line.decode().lstrip()[:10].lower():
                continue
            words = _words(line)
            if line_kind(words, self._players or Known()) != "players":
                continue
            start = _header_start(text, offset, self._players or Known())
            # Events before the first header are a game that lacks one, and must not spoil the next.
            if self._players is not None or _ends_in_event(text, start):
                yield start
            try:
                self._players = Known(player_names(words))
            except UnreadableError:
                self._players = Known()


def _header_start(text: bytes, offset: int, players: Known) -> int:
    """Return where the header begins whose `players` line is at `offset`."""
    above: list[tuple[int, str]] = []  # the header lines up to the last event, nearest first
    after_blank = None
    for earlier, words in _lines_before(text, offset):
        if not words.tokens and after_blank is None:
            after_blank = above[-1][0] if above else offset
        if words.peek() == END or (kind := line_kind(words, players)) is None:
            continue  # an unknown line between header lines is a misspelt one
        if kind in _BODY:
            break
        if kind == "players":  # the game before has no events
            return after_blank or _like_start(text, earlier, above, players) or offset
        above.append((earlier, kind))
    return above[-1][0] if above else offset


def _like_start(text: bytes, at: int, lines: list[tuple[int, str]], players: Known) -> int | None:
    """Return the first of these lines that is like one above the earlier `players`, `at`."""
    began_with = set()
    for _, words in _lines_before(text, at):
        if (kind := line_kind(words, players)) in ("players", *_BODY) or not words.tokens:
            break
        began_with.add(kind)
    return next((start for start, kind in reversed(lines) if kind in began_with), None)


def _ends_in_event(text: bytes, offset: int) -> bool:
    lines = (words for _, words in _lines_before(text, offset) if words.peek() != END)
    last = next(lines, None)
    return last is not None and line_kind(last, Known()) in _BODY


def _lines_before(text: bytes, offset: int) -> Iterator[tuple[int, Words]]:
    for _ in range(MAX_HEADER_LINES):
        if offset == 0:
            return
        end, offset = offset, text.rfind(b"\n", 0, offset - 1) + 1
        yield offset, _words(text[offset:end])


def _words(line: bytes) -> Words:
    """Return as much of a line as shows its kind, or as a list of players could fill."""
    return split_time(" ".join(line.decode().split())[: 8 * MAX_PLAYERS * MAX_NAME])[1]


def _read(text: list[bytes], first: int, builder: GameBuilder) -> None:
    lines = _lines(text, first, builder)
    header, unknown = _part(lines, _players(text), builder)
    if not header and not unknown:
        return
    builder.line = min(part[0][0] for part in (header, unknown) if part)
    if not any(kind == "players" for _, kind, _ in header):
        builder.give_up(builder.line, 'The players are missing. Begin with "players Ana, Ben, Cy".')
        return
    reader = HeaderReader(builder)
    reader.read(header)
    for number, _, words in header:
        if isinstance(words, Words) and words.has_comment:
            builder.comment(number)
    if unknown and unknown[0][0] <= header[-1][0]:  # it may be a faulty header line
        builder.header = None
    if reader.cast.players.names:
        _read_body(chain(unknown, lines), reader.cast, builder)


def _lines(text: list[bytes], first: int, builder: GameBuilder) -> Iterator[Line]:
    for number, raw in enumerate(text, first):
        if raw and (line := " ".join(raw.decode().split())):
            if line[0] == "#":
                builder.comment(number)
            else:
                yield number, *without_time(line)


def _part(
    lines: Iterator[Line], players: Known, builder: GameBuilder
) -> tuple[list[HeaderLine], list[Line]]:
    """Read as far as the first event. Return the header's lines, and all the others."""
    header: list[HeaderLine] = []
    others: list[Line] = []
    size = 0
    for number, time, line in lines:
        if len(header) > MAX_HEADER_LINES or size > MAX_HEADER_WORDS:
            builder.give_up(number, LONG_HEADER)
            return [], []
        if not time and (part := board_part(line)):
            header.append((number, "board", part))
            continue
        words = Words(line)
        size += len(words.keys)
        kind = line_kind(words, players)
        if kind is not None and kind not in _BODY:
            header.append((number, kind, words))
            if not time:  # with one, it is among the others too, where it is refused
                continue
        others.append((number, time, line))
        if kind in _BODY or len(others) > MAX_FAULTS:
            break
    return header, others


def _players(text: list[bytes]) -> Known:
    for line in text:
        if b"players" in line.lower() and (words := _words(line)).peek() == "players":
            try:
                return Known(player_names(words))
            except UnreadableError:
                break
    return Known()


def _read_body(lines: Iterator[Line], cast: Cast, builder: GameBuilder) -> None:
    opens_at = first_turn(builder.header) if builder.header else None
    turn = opens_at or 1
    shortcut = Shortcuts(cast).read
    for number, time, line in lines:
        if builder.given_up:
            return
        if event := shortcut(line):
            turn += type(event) is Rot
            builder.add(number, structs.replace(event, time=time) if time else event)
            continue
        words = Words(line)
        try:
            kind = line_kind(words, cast.players)
            if kind == "turn":
                stated, counted = _heading(words), turn
                opening = stated == 0 == opens_at and counted == 1
                if opens_at is not None and stated != counted and not opening:
                    turn = stated  # so that one missing rot is reported once
                    raise wrong_turn(stated, counted, "line")
            elif kind is None or kind == "event":
                event = read_event(time, words, cast)
                turn += type(event) is Rot
                builder.add(number, event)
            elif time:
                raise UnreadableError(
                    f'A "{kind}" line belongs to the header, which has no times. Remove "[{time}]".'
                )
            else:
                raise UnreadableError(
                    f'A "{kind}" line belongs to the header. Move it above the first event, or add'
                    ' a "players" line here to begin a new game.'
                )
        except UnreadableError as error:
            # Such lines are slow to cut up, and show that this is no log.
            (builder.give_up if len(line) > 2 * MAX_TEXT else builder.refuse)(number, str(error))
        if words.has_comment:
            builder.comment(number)


def _heading(words: Words) -> int:
    words.index = 1
    words.skip(":")
    turn = words.number("a turn's number", least=0)
    words.skip(":")
    words.finish("turn 3")
    return turn


def wrong_turn(stated: int, counted: int, unit: str) -> UnreadableError:
    said = f"This {unit} says turn {stated}, but the rot {unit}s above make it turn {counted}."
    if stated > counted:
        missing = count(stated - counted, f"rot {unit}")
        return UnreadableError(f"{said} A rot is probably missing: add {missing}.")
    return UnreadableError(f"{said} Is its number too low, or a rot written twice?")
