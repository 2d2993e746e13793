"""A sheet's header facts. Each is read as the header line of the notation that it spells."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Final

from engine.words import fold, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation.header import HeaderReader
from kula_log.formats.notation.phrases import Cast
from kula_log.formats.notation.reader import LONG_HEADER, MAX_HEADER_WORDS
from kula_log.formats.notation.tokens import Words, quoted
from kula_log.formats.sheets.cells import Row, heading_key, restore
from kula_log.formats.text import MAX_GAME, too_large
from kula_log.formats.vocabulary import HEADER_WORDS

Fact = tuple[int, str, str]  # its line, its kind, and the line of notation

FACT_COLUMNS: Final = {word: word for word in ("game", "id", "title", "date", "rules", "players")}
FACT_COLUMNS.update({"game id": "id", "ruleset": "rules"})
_DAY_ZERO: Final = date(1899, 12, 30)
# Without a colon or a cell of its own, a header word may only be how a title begins.
_PLAINLY_A_FACT = re.compile(
    r"(rules|title|tag|id|resume|islands|colou?rs) .*|(date|start) .*\d.*|track markets"
    r"|players (?!and |of |in ).*"
)


def fact(line: int, word: str, cells: Sequence[str]) -> Fact | None:
    """Return the fact that a header word and the cells after it state, if it is such a word."""
    first, _, rest = word.replace(":", " ", 1).partition(" ")
    kind = HEADER_WORDS.get(fold(first))
    if kind is None:
        return None
    values = [restore(cell) for cell in (rest.strip(), *cells) if cell]
    if kind == "tag" and len(values) > 1:
        name = values[0] if rest else quoted(values[0])
        values[:2] = [f"{name} {values[1]}"]
    return _stated(line, kind, ", ".join(values))


def _stated(line: int, kind: str, text: str) -> Fact:
    if kind == "date" and re.fullmatch(r"[3-6][0-9]{4}(\.[0-9]+)?", text):
        text = str(_DAY_ZERO + timedelta(int(text[:5])))  # a date that has lost its format
    return line, kind, f"{kind} {text}"


def fact_above(row: Row) -> Fact | None:
    """Return the fact that a row above the headings states, or None for a title."""
    word, *rest = row.cells.values()
    key = fold(word[:200])
    named, colon, _ = key.partition(":")
    marked = bool(colon or rest) and named.strip() in HEADER_WORDS.keys() - {"score", "format"}
    return fact(row.line, word, rest) if marked or _PLAINLY_A_FACT.fullmatch(key) else None


class GameColumns:
    """Columns that say which game a row belongs to, or something of that game."""

    def __init__(self, headings: dict[int, str]) -> None:
        keys = ((column, heading_key(text)) for column, text in headings.items())
        self.columns = {column: FACT_COLUMNS[key] for column, key in keys if key in FACT_COLUMNS}
        self._values: dict[str, tuple[int, str]] = {}
        self._past: set[tuple[str, str]] = set()

    def begins_game(self, row: Row) -> bool:
        """Whether the row names another game than the rows before it. A blank names the same."""
        return any(
            kind in ("game", "id")
            and column in row.cells
            and kind in self._values
            and _key(kind, self._values[kind][1]) != _key(kind, row.cells[column])
            for column, kind in self.columns.items()
        )

    def take(self, row: Row) -> Row:
        """Note the row's facts, and return its other cells."""
        for column, kind in self.columns.items():
            if (text := row.cells.get(column)) is None:
                continue
            restore(text)  # an error cell is refused here, where the line is known
            line, first = self._values.setdefault(kind, (row.line, text))
            if line == row.line and (kind, _key(kind, text)) in self._past:
                raise UnreadableError(
                    f"The rows of game {quote(text)} are not together. Sort the sheet by game."
                )
            if fold(first) != fold(text):
                raise UnreadableError(
                    f"This game's {kind} is {quote(first)} on line {line}, and {quote(text)} here."
                    ' If it is another game, add a column "game".'
                )
        return Row(row.line, {at: text for at, text in row.cells.items() if at not in self.columns})

    def facts(self) -> list[Fact]:
        found = []
        for kind, (line, cell) in self._values.items():
            text = restore(cell)
            if kind != "game":
                found.append(_stated(line, kind, text))
            elif "title" not in self._values:
                found.append((line, "title", f"title {'Game ' * text.isdecimal()}{text}"))
        return found

    def next_game(self) -> None:
        naming = "id" if "id" in self._values else "game"
        if naming in self._values:
            self._past.add((naming, _key(naming, self._values[naming][1])))
        self._values = {}


def _key(kind: str, text: str) -> str:
    """Return what tells two games apart. A name may be in any case, but an id is exact."""
    return text if kind == "id" else fold(text)


class Budget:
    """Holds one game of a sheet to the size that a game of text may have."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, row: Row, builder: GameBuilder) -> None:
        self._spent += sum(map(len, row.cells.values())) + 16 * len(row.cells) + 100
        if self._spent > MAX_GAME:
            builder.give_up(row.line, str(too_large("This game")))


def read_header(builder: GameBuilder, *layers: Iterable[Fact]) -> Cast | None:
    """Read facts into the builder. A kind that one layer states is left out of later ones."""
    facts: list[Fact] = []
    for layer in layers:
        stated = {kind for _, kind, _ in facts} - {"tag", "has"}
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
    reader = HeaderReader(builder)
    reader.read([(line, kind, Words(" ".join(text.split()))) for line, kind, text in facts])
    return reader.cast if reader.cast.players.names else None
