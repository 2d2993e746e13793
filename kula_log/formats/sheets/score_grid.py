"""What the steps of reading a score sheet hand on: a grid, its entries, and a game's draft."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from engine.words import fold, quote
from kula_log.formats.sheets.cells import Row, Rows
from kula_log.formats.sheets.header_facts import Fact
from kula_log.formats.sheets.score_words import FINAL, SCORED

UNREAD: Final = "not read"
HOW_TO_SEPARATE: Final = 'If this is another game, give it a number of its own in a column "game".'

Place = tuple[str, str]  # a player's key and a track


@dataclass(eq=False)
class Grid:
    """A worksheet, and the role that each of its cells has been given."""

    name: str
    source: Rows
    is_one_of_many: bool
    rows: list[Row] = field(default_factory=list)
    roles: dict[tuple[int, int], str] = field(default_factory=dict)  # by line and column
    unread_columns: set[int] = field(default_factory=set)
    skipped: str = ""  # why it is not read
    may_be_a_game: bool = False  # though it is skipped

    def mark(self, row: Row, role: str) -> None:
        self.roles.update(((row.line, column), role) for column in row.cells)

    def placed(self, message: str) -> str:
        """Say which worksheet a line's number belongs to."""
        return f"On worksheet {quote(self.name)}: {message}" if self.is_one_of_many else message


class ScoreCell(NamedTuple):
    """One number on the sheet, an empty place for one, or words that belong to a game."""

    grid: Grid
    row: Row
    column: int
    track: str  # as in a label, or "note", "remark" or "title"
    text: str
    turn: int = FINAL
    name: str = ""
    kind: str = ""  # TOTALS or GAINS, if its heading says which
    game: str = ""  # if its heading names one
    word: str = ""  # what stands in place of a turn's number
    says: dict[str, str] = {}  # what its table's titles say of how to read it
    amount: float | None = None
    is_paired: bool = False
    fault: str = ""  # why it is no total; this matters only if the entry is kept

    @property
    def line(self) -> int:
        return self.row.line

    @property
    def place(self) -> Place:
        return fold(self.name), self.track

    @property
    def is_hidden(self) -> bool:
        return self.column in self.row.hidden


@dataclass(eq=False)
class Draft:
    """One game's entries, and what has been found of them."""

    entries: list[ScoreCell]
    grid: Grid
    line: int
    facts: list[list[Fact]]  # those of its columns, its titles, and the top of its worksheet
    chosen: Collection[str] = ()  # words that settle what the sheet leaves open
    choices: list[str] = field(default_factory=list)  # those that would settle it
    names: dict[str, ScoreCell] = field(default_factory=dict)  # each one's first, in seat order
    reading: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)  # the first on each line
    hints: list[tuple[int, str, str]] = field(default_factory=list)

    @property
    def numbers(self) -> list[ScoreCell]:
        return [each for each in self.entries if each.track in SCORED and each.amount is not None]

    @property
    def last_turn(self) -> int:
        return max((each.turn for each in self.numbers), default=FINAL)

    def refuse(self, at: ScoreCell, message: str) -> None:
        self.faults.setdefault(at.line, at.grid.placed(message))

    def hint(self, at: ScoreCell, code: str, message: str) -> None:
        self.hints.append((at.line, code, at.grid.placed(message)))

    def drop(self, entries: Iterable[ScoreCell], role: str = "left out") -> None:
        gone = {id(each): each for each in entries}
        self.entries = [each for each in self.entries if id(each) not in gone]
        for each in gone.values():
            each.grid.roles[each.line, each.column] = role

    def ask(self, at: ScoreCell, question: str, readings: dict[str, str]) -> str:
        """Return the chosen one of some readings, each keyed by its words, or refuse the game."""
        for words in readings.keys() & set(self.chosen):
            return words
        if not self.faults:
            told = " ".join(f'With "{words}", {result}.' for words, result in readings.items())
            self.choices = list(readings)
            self.refuse(at, f"{question} Say which in a row above the headings. {told}")
        return next(iter(readings))
