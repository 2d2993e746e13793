"""Building a new game's header, a line at a time."""

from collections.abc import Sequence
from typing import Final, cast

import msgspec
from msgspec import structs

from engine.game import WINNER
from engine.header import Header
from engine.positions import begin
from engine.problems import KulaError
from engine.replay import replay
from engine.rule_changes import change_rules
from engine.words import fold, quote
from kula_log.formats.fields import from_fields
from kula_log.formats.files import parse
from kula_log.formats.json_lines import spelt_out
from kula_log.formats.notation.about import ABOUT, read_winners
from kula_log.formats.notation.header import line_kind
from kula_log.formats.notation.punctuation import plain_marks, split_time, without_list_mark
from kula_log.formats.notation.resolver import NameResolver
from kula_log.formats.notation.rules import read_settings
from kula_log.formats.notation.tokens import Known, Words
from kula_log.formats.notation.writer import Writer

NOBODY: Final = ("First player", "Second player")  # they hold the seats while a header is built
_SAID_ONCE: Final = (
    "players",
    "title",
    "date",
    "id",
    "origin",
    "rules",
    "start",
    "resume",
    "format",
)
_SWITCHES: Final = ("track", "score")


def checked_header(header: Header) -> Header:
    """Hold a header to the log's types and limits, which its constructor does not."""
    fields = msgspec.to_builtins(spelt_out(header))
    header = cast(Header, from_fields(fields))
    begin(header)
    return header


def kind_of(line: str, players: Sequence[str] = ()) -> str | None:
    """Return a line's header word, or else "event", "turn" or None."""
    return line_kind(_words(line), Known(players))


def heading_number(line: str) -> int:
    """Return the number in a turn's heading."""
    return _after_first_word(line).number("a turn's number")


def with_line(header: Header, line: str) -> Header:
    """Return the header with one more line, which replaces an earlier one of its kind.

    A `rules` line that names no preset changes the rules that the header has.
    """
    if line.strip()[:1] in ("", "#"):
        return header
    kind = kind_of(line, header.players)
    if kind in (None, "event", "turn"):
        raise KulaError(f'{quote(line)} is not a header line, such as "start 5 fish 5 shells".')
    if kind == "rules" and "base" not in (settings := read_settings(_after_first_word(line))):
        return structs.replace(header, rules=change_rules(header.rules, settings))
    if kind == ABOUT:
        return _with_tags(header, line)
    if kind == WINNER:
        return structs.replace(
            header, winners=read_winners(_words(line), NameResolver(header.players))
        )
    lines = list(Writer(header).header_lines())
    if kind in (*_SAID_ONCE, *_SWITCHES):
        lines = [old for old in lines if kind_of(old, header.players) != kind]
    elif " ".join(line.split()) in lines and kind != "has":
        return header
    return read_header([*lines, line])


def read_header(lines: Sequence[str]) -> Header:
    (game, *_) = parse("\n".join(lines), "header.kula")
    for problem in replay(game).problems:
        raise KulaError(problem.message)
    return game.header


def _with_tags(header: Header, line: str) -> Header:
    """Add an `about` line's tags. Each replaces that player's tag of the same name."""
    seated = Writer(Header(players=header.players)).header_lines()
    ((name, new),) = read_header([*seated, line]).player_tags.items()
    old = header.player_tags.get(name, {})
    kept = {tag: value for tag, value in old.items() if fold(tag) not in map(fold, new)}
    return structs.replace(header, player_tags=header.player_tags | {name: kept | new})


def _words(line: str) -> Words:
    return Words(plain_marks(split_time(without_list_mark(" ".join(line.split())))[1]))


def _after_first_word(line: str) -> Words:
    words = _words(line)
    words.index = 1
    words.skip(":")
    return words
