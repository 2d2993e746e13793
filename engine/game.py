"""A game: a header and its events, where they were read from, and their one encoding.

Logs are written in that encoding and ids are made from it, so it must never change.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Final

import msgspec
from msgspec import Struct, structs

from engine.events import Event, oldest_format
from engine.header import Header
from engine.problems import Problem
from engine.rules import SINCE_FORMAT_2, Rules

_ENCODER = msgspec.json.Encoder()


def header_fields(header: Header) -> dict[str, Any]:
    """Return what differs from the defaults, as JSON would hold it."""
    fields: dict[str, Any] = msgspec.to_builtins(_with_own_default(header, "origin", "table"))
    if "rules" in fields:
        fields["rules"] = rule_fields(header.rules)
    return fields


def rule_fields(rules: Rules) -> dict[str, Any]:
    """Return every setting, but of those that format 1 lacks only the ones in use."""
    fields: dict[str, Any] = msgspec.to_builtins(rules)
    fields["clauses"] = {name: clause.fields() for name, clause in rules.clauses.items()}
    return {key: value for key, value in fields.items() if value or key not in SINCE_FORMAT_2}


def event_lines(events: Iterable[Event]) -> bytes:
    """Return the events as JSON Lines, the same for equal events."""
    return _ENCODER.encode_lines([_with_own_default(event, "source", "held") for event in events])


def _with_own_default(value: Any, field: str, default: str) -> Any:
    # msgspec leaves a default string out only if it is the very object, which pickling undoes.
    if getattr(value, field, None) == default:
        return structs.replace(value, **{field: default})
    return value


WINNER: Final = "winner"  # in `mentions`, with the line that states the winners


class Provenance(Struct, frozen=True):
    """Where a game stands in its file, and what of it could not be read."""

    path: str | None = None
    line: int | None = None  # of the header
    lines: Sequence[int] = ()  # of each event
    mentions: dict[str, int] = {}  # the header line on which a word first stands
    unreadable: tuple[Problem, ...] = ()
    unread: bytes = b""  # a digest of the text, which tells two unreadable games apart
    hints: tuple[Problem, ...] = ()  # the reader's doubts
    beyond: tuple[tuple[int, Event], ...] = ()  # the events after an unreadable line, with theirs
    reading: str = ""  # how a score sheet was read
    added_clauses: frozenset[str] = frozenset()  # those of a what-if that the table did not play


class Game(Struct, frozen=True, eq=False):
    """One game. If a line was unreadable, `events` holds the events before it."""

    header: Header
    events: Sequence[Event] = ()
    source: Provenance = Provenance()

    def __eq__(self, other: object) -> bool:
        """Games are equal if they say the same, wherever they were read from."""
        return (
            isinstance(other, Game)
            and self.header == other.header
            and list(self.events) == list(other.events)
            and self.source.unread == other.source.unread
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<Game {self.title!r}, {len(self.events)} events>"

    @property
    def id(self) -> str:
        """The header's id, or else the digest."""
        if self.header.id:
            return self.header.id
        if self.header.score_sheet:  # which keeps the id that it had before these were read
            return Game(
                structs.replace(self.header, winners=(), blanks={}), self.events, self.source
            ).digest
        return self.digest

    @property
    def digest(self) -> str:
        """A hash of the content that is the same in every format and every release."""
        return self.digest_with(self.event_lines())

    def event_lines(self) -> bytes:
        """Return the events as JSON Lines, the same for equal events."""
        return event_lines(self.events)

    def digest_with(self, lines: bytes) -> str:
        """Return the digest, for a caller that has the `event_lines` already."""
        from hashlib import blake2b  # slow to import, and checking a log does not need it

        # The label stands in for the rules, so a setting added later changes no digest.
        header = header_fields(self.header) | {"rules": self.header.rules.label}
        head = msgspec.json.encode(header, order="sorted")
        body = b"[%b]" % lines[:-1].replace(b"\n", b",")
        return blake2b(head + body + self.source.unread, digest_size=8).hexdigest()

    @property
    def format(self) -> int:
        """The oldest format of log that can hold this game."""
        return max(self.header.oldest_format, 1, *map(oldest_format, self.events))

    @property
    def title(self) -> str:
        """The header's title, or else the players' names."""
        return self.header.title or ", ".join(self.header.players) or "Unreadable game"

    def line_of(self, seq: int) -> int | None:
        """Return the line of event `seq`, or of the header for 0."""
        if seq == 0:
            return self.source.line
        return self.source.lines[seq - 1] if seq <= len(self.source.lines) else None


def cut_short(game: Game, seq: int, *instead: Event) -> Game:
    """Return a game's first events, to go on from. Its stated winners would finish it at once."""
    header = game.header if seq == len(game.events) else structs.replace(game.header, winners=())
    return Game(header, [*game.events[:seq], *instead])
