"""A sheet's header facts. Each is read as the header line of the notation that it spells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Final

from engine.problems import UnreadableError
from engine.words import fold, quote, suggest
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation.about import ABOUT, ABOUT_PLAYERS, read_about, take_about
from kula_log.formats.notation.header import BLANK, HeaderReader
from kula_log.formats.notation.reader import LONG_HEADER, MAX_HEADER_WORDS
from kula_log.formats.notation.resolver import NameResolver
from kula_log.formats.notation.tokens import Words, quoted
from kula_log.formats.sheets.cells import Row, Rows, checkbox, heading_key, restore
from kula_log.formats.text import MAX_GAME, too_large
from kula_log.formats.vocabulary import HEADER_WORDS

Fact = tuple[int, str, str]  # its line, its kind, and the line of notation

FACT_COLUMNS: Final = {word: word for word in ("game", "id", "title", "date", "rules", "players")}
FACT_COLUMNS.update({"game id": "id", "ruleset": "rules"})
FACT_COLUMNS.update(dict.fromkeys(("game no", "game nr", "game number", "match"), "game"))
_KINDS: Final = HEADER_WORDS | ABOUT_PLAYERS | {BLANK: BLANK}
# The kind of a row outside a table that begins with "about", which may be only a remark.
MAYBE_ABOUT: Final = "maybe about"
# Without a colon or a cell of its own, a header word may only be how a title begins.
_PLAINLY_A_FACT = re.compile(
    r"(rules|title|tag|id|resume|islands|colou?rs) .*|(date|start) .*\d.*|track markets"
    r"|players (?!and |of |in ).*|clause [^:]+: ?on .*"
)


def fact(line: int, word: str, cells: Sequence[str]) -> Fact | None:
    """Return the fact that a header word and the cells after it state, if it is such a word."""
    is_clause = fold(word[:7]) == "clause" and ":" not in word[:7]  # whose colon follows its name
    first, _, rest = (word if is_clause else word.replace(":", " ", 1)).partition(" ")
    kind = _KINDS.get(fold(first))
    if kind is None:
        return None
    if kind == "players":
        cells = [cell for cell in cells if checkbox(cell) is None]
    values = [restore(cell) for cell in (rest.strip(), *cells) if cell]
    if kind == "tag" and len(values) > 1:
        name = values[0] if rest else quoted(values[0])
        values[:2] = [f"{name} {values[1]}"]
    return line, kind, f"{kind} {', '.join(values)}"


def fact_above(row: Row) -> Fact | None:
    """Return the fact that a row above the headings states, or None for a title."""
    word, *rest = row.cells.values()
    key = fold(word[:200])
    named, colon, _ = key.partition(":")
    if named.partition(" ")[0] == ABOUT:
        with suppress(UnreadableError):
            return row.line, MAYBE_ABOUT, ", ".join(map(restore, row.cells.values()))
    marked = bool(colon or rest) and named.strip() in HEADER_WORDS.keys() - {"score", "format"}
    return fact(row.line, word, rest) if marked or _PLAINLY_A_FACT.fullmatch(key) else None


def column_facts(cells: dict[str, tuple[int, str]]) -> list[Fact]:
    """Return the facts in a game's columns, given each kind's line and cell."""
    found = []
    for kind, (line, cell) in cells.items():
        text = restore(cell)
        if kind == "game" and "title" not in cells:
            found.append((line, "title", f"title {'Game ' * text.isdecimal()}{text}"))
        elif kind != "game" and kind in FACT_COLUMNS:
            found.append((line, kind, f"{kind} {text}"))
    return found


class GameColumns:
    """An event sheet's columns that say which game a row belongs to, or something of that game."""

    def __init__(self, headings: dict[int, str], rows: Rows) -> None:
        keys = ((column, heading_key(text)) for column, text in headings.items())
        self.columns = {column: FACT_COLUMNS[key] for column, key in keys if key in FACT_COLUMNS}
        self._rows = rows
        self._values: dict[str, tuple[int, str]] = {}
        self._past: set[tuple[str, ...]] = set()

    def begins_game(self, row: Row) -> bool:
        """Whether the row names another game than the rows before it. A blank names the same."""
        return any(
            kind in ("game", "id") and kind in self._values and self._differs(kind, text)
            for kind, text in self._stated(row).items()
        )

    def take(self, row: Row, builder: GameBuilder) -> Row:
        """Note the row's facts, and return its other cells."""
        stated = self._stated(row)
        for kind, text in stated.items():
            restore(text)  # an error cell is refused here, where the line is known
            line, first = self._values.setdefault(kind, (row.line, text))
            if not self._differs(kind, text):
                continue
            said = f"This game's {kind} is {quote(first)} on line {line}, and {quote(text)} here."
            if kind != "date":
                raise UnreadableError(f"{said} {self.how_to_separate}")
            builder.hint(row.line, "date", f"{said} The first is kept.")
        if self._identity() in self._past:
            self._past.remove(self._identity())  # said once, and not for every row
            raise UnreadableError(
                f"The rows of game {quote(self._identity()[0])} are not together. Sort the sheet by"
                " game."
            )
        return Row(row.line, {at: text for at, text in row.cells.items() if at not in self.columns})

    @property
    def how_to_separate(self) -> str:
        if {"game", "id"}.isdisjoint(self.columns.values()):
            return 'If this is another game, add a column "game".'
        return "If this is another game, give it a number of its own."

    def facts(self) -> list[Fact]:
        return column_facts(self._values)

    def next_game(self) -> None:
        if identity := self._identity():
            self._past.add(identity)
        self._values = {}

    def _stated(self, row: Row) -> dict[str, str]:
        stated = {kind: row.cells[at] for at, kind in self.columns.items() if at in row.cells}
        if stated.get("players", "").isdecimal():  # how many, which the names show anyway
            del stated["players"]
        return stated

    def _differs(self, kind: str, text: str) -> bool:
        first = self._values[kind][1]
        return first != text and self._key(kind, first) != self._key(kind, text)

    def _key(self, kind: str, text: str) -> str:
        """Return what tells two values apart. A name may be in any case, but an id is exact."""
        if kind == "date":
            with suppress(UnreadableError):
                return str(self._rows.read_date(text))
        return text if kind == "id" else fold(text)

    def _identity(self) -> tuple[str, ...]:
        """Return the game's id, or else its name and date, since numbers may restart each day."""
        if "id" in self._values:
            return (self._values["id"][1],)
        kinds = ("game", "date") if "game" in self._values else ()
        return tuple(
            self._key(kind, self._values[kind][1]) for kind in kinds if kind in self._values
        )


class Budget:
    """Holds one game of a sheet to the size that a game of text may have."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, row: Row, builder: GameBuilder) -> None:
        self._spent += row.size
        if self._spent > MAX_GAME:
            builder.give_up(row.line, str(too_large("This game")))


def read_header(builder: GameBuilder, rows: Rows, *layers: Iterable[Fact]) -> NameResolver | None:
    """Read facts into the builder. A kind that one layer states is left out of later ones."""
    facts: list[Fact] = []
    for layer in layers:
        stated = {kind for _, kind, _ in facts} - {"tag", "has", BLANK, ABOUT, MAYBE_ABOUT}
        facts += (each for each in layer if each[1] not in stated)
    if sum(len(text) for _, _, text in facts) > 2 * MAX_HEADER_WORDS:
        builder.give_up(builder.line, LONG_HEADER)
    if builder.given_up:
        return None
    if not any(kind == "players" for _, kind, _ in facts):
        builder.give_up(
            builder.line,
            'The players are missing. Begin with a row whose type is "players" and whose text is'
            ' their names in seat order, as in "Ana, Ben, Cy".',
        )
        return None
    facts = list(_with_plain_dates(facts, builder, rows))
    reader = HeaderReader(builder)
    reader.read([(line, kind, words_in(text)) for line, kind, text in facts if kind != MAYBE_ABOUT])
    if not reader.resolver.players.names:
        return None
    for line, kind, text in facts:
        if kind == MAYBE_ABOUT:
            _about_or_remark(line, text, reader.resolver, builder)
    return reader.resolver


def words_in(text: str) -> Words:
    return Words(" ".join(text.split()))


def _about_or_remark(line: int, text: str, resolver: NameResolver, builder: GameBuilder) -> None:
    try:
        name, _ = read_about(words_in(text), resolver)
        if fold(name) not in map(fold, resolver.players.names):
            advice = suggest(name, resolver.players.names)
            raise UnreadableError(f"{quote(name)} is not a player of this game. {advice}")
        take_about(line, words_in(text), resolver, builder)
    except UnreadableError as error:
        builder.hint(line, "unread-row", f"The row {quote(text)} is not read. {error}")
        builder.comment(line)


def _with_plain_dates(facts: list[Fact], builder: GameBuilder, rows: Rows) -> Iterator[Fact]:
    """Spell each date as ISO does. A date scores nothing, so a doubtful one is only left out."""
    for line, kind, text in facts:
        try:
            if kind == "date":
                words = Words(text)
                words.index = 1
                text = f"date {rows.read_date(words.phrase(words.stop, 'a date'))}"
            yield line, kind, text
        except UnreadableError as error:
            builder.hint(line, "date", f"{error} The game is read without a date.")
