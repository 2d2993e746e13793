"""A `.kula` file to games."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from engine.end_words import is_abandoned, named_winners
from engine.limits import MAX_NAME, MAX_PLAYERS
from engine.problems import UnreadableError
from engine.rule_changes import preset_named
from engine.words import nearest, quote
from kula_log.formats.chunks import Chunk, chunks, lines_with
from kula_log.formats.game_builder import MAX_FAULTS, GameBuilder
from kula_log.formats.notation.about import ABOUT, ABOUT_PLAYERS
from kula_log.formats.notation.body import GAME_HEADING, Line, read_body
from kula_log.formats.notation.free_text import hidden_entry
from kula_log.formats.notation.header import (
    FREE_TEXT,
    HeaderLine,
    HeaderReader,
    line_kind,
    player_names,
)
from kula_log.formats.notation.punctuation import (
    is_separator,
    plain_marks,
    split_time,
    without_list_mark,
)
from kula_log.formats.notation.suggestions import players_line
from kula_log.formats.notation.tokens import END, Known, Words
from kula_log.formats.vocabulary import HEADER_WORDS

MAX_HEADER_LINES = 20_000
MAX_HEADER_WORDS = 500_000
LONG_HEADER = (
    f"The header is past the limit of {MAX_HEADER_LINES:,} lines or {MAX_HEADER_WORDS:,} words."
)
_OPENING = re.compile(r"(set-? ?up|opening):?", re.IGNORECASE)  # a heading with nothing to check
_LONGEST_OPENING = len("set- up:")
_LONGEST_SHARED = 500  # characters of a header line that is worth remembering
_BODY = ("event", "turn")
_EITHER = ("has", "resume")  # header lines before the first event, and events after it


def split(blocks: Iterator[bytes], path: str | None) -> Iterator[Chunk]:
    return chunks(blocks, _Boundaries(), _read, path)


class _Boundaries:
    """Finds where each game after the first begins: at the header lines around `players`."""

    def __init__(self) -> None:
        self._players: Known | None = None

    def __call__(self, text: bytes, seen: int) -> Iterator[int]:
        for offset, line in lines_with(text, seen, b"players"):
            if "players" not in line.decode().lstrip()[:20].lower():
                continue
            kind, words = _kind(line, self._players or Known())
            if kind != "players":
                continue
            start = _header_start(text, offset, self._players or Known())
            # Events before the first header are a game that lacks one, and must not spoil the next.
            if self._players is not None or _ends_in_event(text, start):
                yield start
            self._players = _listed(words.text(0, words.stop))


def _header_start(text: bytes, offset: int, players: Known) -> int:
    """Return where the header begins whose `players` line is at `offset`."""
    above: list[tuple[int, str]] = []  # the header lines up to the last event, nearest first
    after_blank, separated, about, heading = None, False, None, None
    for earlier, kind, words in _lines_before(text, offset, players):
        if not words.tokens and after_blank is None:
            if about is not None:  # it heads this header, so it is not the last game's
                above.append((about, ABOUT))
            after_blank = above[-1][0] if above else offset
        is_apart = not words.tokens or kind == "separator"
        if heading is not None and is_apart:  # nothing joins it to the game above
            above.append((heading, "heading"))
        if kind is None and GAME_HEADING.fullmatch(words.text(0, words.stop)):
            above.append((earlier, "heading"))
        elif words.peek() != END or is_apart:
            is_heading = kind is None and words.tokens and _is_heading(words, players)
            heading = earlier if is_heading else None
        about = earlier if kind in ABOUT_PLAYERS else None
        separated = separated or kind == "separator"
        if kind in (None, "separator", *ABOUT_PLAYERS):
            continue  # an unknown line between header lines is a misspelt one
        if kind in _BODY or (separated and kind in _EITHER):
            break
        if kind == "players":  # the game before has no events
            return after_blank or _like_start(text, earlier, above, players) or offset
        above.append((earlier, str(kind)))
    return above[-1][0] if above else offset


def _like_start(text: bytes, at: int, lines: list[tuple[int, str]], players: Known) -> int | None:
    """Return the first of these lines that is like one above the earlier `players`, `at`."""
    began_with = set()
    for _, kind, words in _lines_before(text, at, players):
        if kind in ("players", *_BODY) or not words.tokens:
            break
        began_with.add(kind)
    return next((start for start, kind in reversed(lines) if kind in began_with), None)


def _ends_in_event(text: bytes, offset: int) -> bool:
    lines = _lines_before(text, offset, Known())
    return next((kind for _, kind, words in lines if words.peek() != END), None) in _BODY


def _lines_before(
    text: bytes, offset: int, players: Known
) -> Iterator[tuple[int, str | None, Words]]:
    for _ in range(MAX_HEADER_LINES):
        if offset == 0:
            return
        end, offset = offset, text.rfind(b"\n", 0, offset - 1) + 1
        yield offset, *_kind(text[offset:end], players)


def _kind(raw: bytes, players: Known) -> tuple[str | None, Words]:
    """Return a line's kind, and as many of its words as a list of players could fill."""
    line = without_list_mark(" ".join(raw.decode().split())[: 8 * MAX_PLAYERS * MAX_NAME])
    kind, words = _kind_of(*split_time(line), tuple(players.names))
    return kind, words.copy()


def _kind_of(time: str | None, line: str, names: tuple[str, ...]) -> tuple[str | None, Words]:
    """Return a line's kind, and words that are shared with every header that has this line."""
    kind, words = (_cut_once if len(line) < _LONGEST_SHARED else _cut)(line, names)
    return "event" if time and kind in _EITHER else kind, words


def _cut(line: str, names: tuple[str, ...]) -> tuple[str | None, Words]:
    words, players = Words(line), _known(names)
    kind = "separator" if is_separator(line) else line_kind(words, players)
    plain = line if kind in FREE_TEXT else plain_marks(line, keep_brackets=kind == "players")
    if plain != line:
        words = Words(plain)
        kind = line_kind(words, players)
    return kind, words


_cut_once = lru_cache(maxsize=2048)(_cut)
_known = lru_cache(maxsize=16)(Known)


def _read(text: list[bytes], first: int, builder: GameBuilder) -> None:
    log = b"".join(text).decode()
    lines = _lines(log, first, builder)
    header, others = _header_lines(lines, _players(text), builder)
    said = [line for line in others if not line[2].startswith("#")]
    if not header and not said:
        return
    builder.line = min(part[0][0] for part in (header, said) if part)
    if not any(kind == "players" for _, kind, _ in header):
        missing = 'The players are missing. Begin with "players Ana, Ben, Cy".'
        ways = ((at, way) for at, _, line in said[:10] if (way := players_line(line)))
        at, way = next(ways, (builder.line, None))
        builder.give_up(at, way.message("The players are missing.") if way else missing)
        return
    reader = HeaderReader(builder, log)
    reader.read(header)
    if header[0][1] in _EITHER and first > 1:
        message = (
            'This line is read as part of the next game, whose "players" follows it. If it ends'
            ' the game above, put a line of "---" below it.'
        )
        builder.hint(header[0][0], "doubtful-game", message)
    if said and said[0][0] <= header[-1][0]:  # it may be a faulty header line
        builder.header = None
    if reader.resolver.players.names:
        read_body(chain(others, lines), reader.resolver, builder)


def _lines(log: str, first: int, builder: GameBuilder) -> Iterator[Line]:
    for number, line in enumerate(map(" ".join, map(str.split, log.split("\n"))), first):
        time = None
        if line and not line[0].isalpha():
            time, line = split_time(without_list_mark(line))
        if len(line) > _LONGEST_OPENING or (line and not _OPENING.fullmatch(line)):
            yield number, time, line
        if time and line[:1] in ("", "#"):
            message = f'This time has no event, and is left out. Write as in "[{time}] rot".'
            builder.hint(number, "doubtful-time", message)


def _header_lines(
    lines: Iterator[Line], players: Known, builder: GameBuilder
) -> tuple[list[HeaderLine], list[Line]]:
    """Read as far as the first event. Return the header's lines, and all the others."""
    header: list[HeaderLine] = []
    others: list[Line] = []
    size, unknown, seated, separated = 0, 0, False, False
    names = tuple(sorted(players.names))  # so that games in other seat orders share their lines
    for number, time, line in lines:
        if len(header) > MAX_HEADER_LINES or size > MAX_HEADER_WORDS:
            builder.give_up(number, LONG_HEADER)
            return [], []
        if line.startswith("#"):
            builder.comment(number)
            others[unknown:] = [(number, time, line)]  # only the last can head the first event
            continue
        kind, words = _kind_of(time, line, names)
        size += len(words.keys)
        if kind == "separator":
            separated = seated
        elif kind in _BODY or (separated and kind in _EITHER) or unknown > MAX_FAULTS:
            others.append((number, time, line))
            break
        elif (
            kind in (None, *ABOUT_PLAYERS)
            and not seated
            and names
            and _is_remark(words.copy(), players)
        ):
            remedy = 'To keep it, begin the line with "title".'
            if kind:
                does = "tags a player" if kind == ABOUT else "says who won"
                remedy = f'If it {does}, move it below the "players" line of its game.'
            builder.hint(number, "passed-over", f"{quote(line)} is passed over. {remedy}")
            builder.comment(number)
        else:
            seated = seated or kind == "players"
            if kind is not None:
                header.append((number, kind, words))
            else:  # which the body refuses
                others[unknown:] = [(number, time, line)]
                unknown += 1
    return header, others


def _is_heading(words: Words, players: Known) -> bool:
    """Whether an unknown line between two games says nothing of the first one's play or result."""
    said, names = words.text(0, words.stop), tuple(players.names)
    of_the_game = hidden_entry(said, names) or named_winners(said, names) or is_abandoned(said)
    return not of_the_game and _is_remark(words, players)


def _is_remark(words: Words, players: Known) -> bool:
    """Whether an unknown line above `players` is a heading of the scribe's, and not a slip."""
    if words.peek() in ABOUT_PLAYERS:
        return True
    is_slip = nearest(words.peek(), HEADER_WORDS, cutoff=0.7) or players.take(words)
    return not is_slip and not any(preset_named(key) or "_" in key for key in words.keys[:50])


def _players(text: list[bytes]) -> Known:
    for line in text:
        kind, words = _kind(line, Known()) if b"players" in line.lower() else (None, None)
        if words and kind == "players":
            return _listed(words.text(0, words.stop))
    return Known()


@lru_cache(maxsize=64)
def _listed(line: str) -> Known:
    try:
        return Known(player_names(Words(line)))
    except UnreadableError:
        return Known()
