"""A sheet with a row for each event, to games."""

import re
from collections.abc import Iterator
from typing import Final

from engine.events import Event, Gap, Rot
from engine.game import Game
from engine.problems import UnreadableError
from engine.words import fold, nearest, quote
from kula_log.formats.dates import plain_time
from kula_log.formats.fields import build, whole_number
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation.about import ABOUT_PLAYERS, take_about
from kula_log.formats.notation.body import wrong_turn
from kula_log.formats.notation.punctuation import is_separator
from kula_log.formats.notation.reader import LONG_HEADER, MAX_HEADER_LINES
from kula_log.formats.notation.resolver import NameResolver
from kula_log.formats.notation.tokens import quoted
from kula_log.formats.sheets.cells import (
    BrokenSheetError,
    Row,
    Rows,
    checkbox,
    column_name,
    heading_key,
    no_heading,
    plain_number,
    restore,
)
from kula_log.formats.sheets.event_rows import NOT_APPLICABLE, event_type, read_event
from kula_log.formats.sheets.header_facts import (
    Budget,
    Fact,
    GameColumns,
    fact,
    read_header,
    words_in,
)
from kula_log.formats.sheets.writer import COLUMNS
from kula_log.formats.turn_counter import AFTERWORDS, TurnCounter
from kula_log.formats.vocabulary import HEADER_WORDS, TRACKS

HEADINGS: Final = {
    **{column: column for column in (*COLUMNS, "from", "item", "why")},
    **TRACKS,
    "this turn": "this_turn",
    "event": "type",
    "action": "type",
    "round": "turn",
    "color": "colour",
    "route": "path",
    "cause": "text",
    "recipient": "to",
    "island": "at",
    "seq": "seq",
    **dict.fromkeys(("#", "comment", "comments", "note", "notes", "remarks"), "comment"),
}
# Columns in which a dash could be a name or a remark.
_NAMING: Final = ("player", "to", "at", "leaving", "from", "colour", "path", "text", "why")
_POINTS: Final = ("points", "pts", "score", "amount", "value", "gain")
_DATED = re.compile(r"(\d\d?[/.-]\d\d?[/.-]\d+),? (.+)")
_LONGEST_RUN: Final = 100  # header rows above a "players" row
_CLOCK = re.compile(r"\d:\d\d")


def is_headings(row: Row) -> bool:
    named = {HEADINGS.get(heading_key(text)) for text in row.cells.values()} - {None, "comment"}
    # A score sheet may call its column of tracks "type".
    return "type" in named and bool(named - {"type", "turn", "player"})


def read_games(above: list[Fact], headings: Row, rows: Rows, path: str | None) -> Iterator[Game]:
    sheet = _Sheet(above, headings, rows, path)
    try:
        for row in rows:
            yield from sheet.take(row)
            if sheet.builder.given_up:
                break
    except BrokenSheetError as error:
        sheet.break_off(error)
    yield sheet.finish()


class _Sheet:
    def __init__(self, above: list[Fact], headings: Row, rows: Rows, path: str | None) -> None:
        self._rows = rows
        self._above, self._headings, self._path = above, headings, path
        self._games = GameColumns(headings.cells, rows)
        self._columns = {
            column: HEADINGS.get(heading_key(text)) for column, text in headings.cells.items()
        }
        self._facts: list[Fact] = []  # met since the last event
        self._begin(headings.line)

    def take(self, row: Row) -> Iterator[Game]:
        """Read a row, and yield the game before it if it begins another."""
        repeated = row.cells == self._headings.cells  # as above each printed page
        if not repeated and self._games.begins_game(row):
            yield self.finish()
            self._begin(row.line)
        self._budget.spend(row, self.builder)
        if repeated:
            return
        try:
            cells = self._cells(row)
            if cells.keys() == {"type"} and is_separator(cells["type"]):
                if self._has_players():
                    self._open()
                return
            stated = None if self._restates(row, cells) else self._fact(row.line, cells)
            if stated and stated[1] == "players" and self._has_players():
                waiting, self._facts = (self._facts, []) if self._opened else ([], self._facts)
                yield self.finish()
                self._begin(waiting[0][0] if waiting else row.line)
                self._facts = waiting
            self._games.take(row, self.builder)
            if stated and stated[1] in ABOUT_PLAYERS and self._resolver and not self._facts:
                take_about(row.line, words_in(stated[2]), self._resolver, self.builder)
            elif stated:
                self._keep(stated)
            elif cells.keys() - {"turn"}:
                self._event(row.line, cells)
        except UnreadableError as error:
            self.builder.refuse(row.line, str(error))

    def break_off(self, error: BrokenSheetError) -> None:
        if self._has_players():
            self._open()
        self.builder.give_up(error.line, str(error))

    def finish(self) -> Game:
        self._open()
        self._games.next_game()
        return self.builder.finish()

    def _begin(self, line: int) -> None:
        self.builder, self._budget = GameBuilder(self._path, line), Budget()
        self._resolver: NameResolver | None = None
        self._opened = False  # whether the header has been read
        self._counter = TurnCounter(None)
        self._last: Event | None = None

    def _has_players(self) -> bool:
        return self._opened or any(kind == "players" for _, kind, _ in self._facts)

    def _keep(self, stated: Fact) -> None:
        self._facts.append(stated)
        if len(self._facts) > MAX_HEADER_LINES:
            self.builder.give_up(stated[0], LONG_HEADER)

    def _open(self) -> None:
        """Read the facts that have been met, as the header if they are the game's first."""
        facts, self._facts = self._facts, []
        if not self._opened:
            self._opened = True
            self._resolver = read_header(
                self.builder, self._rows, facts, self._games.facts(), self._above
            )
            self._counter = TurnCounter(self.builder.header)
            return
        for line, kind, _ in facts:
            self.builder.refuse(
                line,
                f'A "{kind}" row belongs to the header. Move it above the first event, or add a'
                ' "players" row here to begin a new game.',
            )

    def _cells(self, row: Row) -> dict[str, str]:
        """Return the row's cells by heading, without its comments."""
        typed = [text for at, text in row.cells.items() if self._columns.get(at) == "type"]
        first = typed[0] if typed else next(iter(row.cells.values()))
        if first.startswith("#") and restore(first):
            self.builder.comment(row.line)
            return {}
        # A fact's words may spill over the row, as "players, Ana, Ben" does in CSV.
        spills = bool(typed) and fact(row.line, first, ()) is not None
        if fold(first) == "resume" and "text" in map(self._columns.get, row.cells):
            spills = False  # it may be an event, which keeps its time
        cells: dict[str, str] = {}
        for column, text in row.cells.items():
            heading = self._columns.get(column)
            if column in self._games.columns or heading == "seq":
                continue
            if heading == "stood" and checkbox(text) is not None:
                if spills or not checkbox(text):
                    continue
                text = "yes"
            if spills and heading == "time" and _CLOCK.search(text):
                continue
            if spills and heading not in ("type", "turn", "comment") and not self._is_extra(column):
                heading = f"value {column}"
            elif heading is None:
                self._pass_over(column, text)
                continue
            elif heading not in _NAMING and text in NOT_APPLICABLE:
                continue
            if heading in cells:
                if heading == "comment":
                    continue
                raise UnreadableError(f'Two columns mean "{heading}" in this row. Fill only one.')
            cells[heading] = text
        if "comment" in cells and fold(first) == "note" and "text" not in cells:
            cells["text"] = cells.pop("comment")
        elif cells.pop("comment", None):
            self.builder.comment(row.line)
        return {} if fold(first) == "game" and len(cells) == 1 else cells

    def _is_extra(self, column: int) -> bool:
        """Whether a column is an index left of the table, or has a heading that we do not know."""
        if column in self._headings.cells:
            return self._columns[column] in (None, "seq")
        return column < min(self._headings.cells)

    def _pass_over(self, column: int, text: str) -> None:
        """Hint at an extra column, or refuse it if it may hold a part of the event."""
        if not self._is_extra(column):
            raise no_heading(column, text)
        heading = self._headings.cells.get(column, "")
        self._columns[column] = "seq"  # said once, not for every row
        lacking = COLUMNS.keys() - self._columns.values()
        if meant := nearest(heading, lacking, cutoff=0.75):
            raise UnreadableError(
                f"Column {column_name(column)}'s heading {quote(heading)} is unknown. Did you mean"
                f' "{meant}"? To leave the column out, put "#" before its heading.'
            )
        if heading_key(heading) in _POINTS:
            raise UnreadableError(
                f"Does column {column_name(column)}, {quote(heading)}, hold prestige or VP? Head it"
                ' "prestige", "vp" or "changes", or put "#" before its heading to leave it out.'
            )
        self._rows.pass_over_column(self._headings, column)

    def _restates(self, row: Row, cells: dict[str, str]) -> bool:
        """Whether this is a "has" or "resume" row that is an event, and no part of a header."""
        if fold(cells.get("type", "")) not in ("has", "resume"):
            return False
        if not self._opened:
            return "time" in cells
        if cells.keys() & {"turn", "time"} or not self._heads_next_game():
            return True
        message = (
            'This row is read as part of the next game. If it is not, put a row "---" below it.'
        )
        self._rows.hint(row.line, "doubtful-game", message)
        return False

    def _heads_next_game(self) -> bool:
        """Whether only header rows stand between here and the next "players" row."""
        for row in self._rows.ahead(_LONGEST_RUN):
            typed = (text for at, text in row.cells.items() if self._columns.get(at) == "type")
            word = next(iter(heading_key(next(typed, "")).split()), "")
            if self._games.begins_game(row) or word not in (*HEADER_WORDS, "has"):
                return False
            if word == "players":
                return True
        return False

    def _fact(self, line: int, cells: dict[str, str]) -> Fact | None:
        word = cells.get("type", "")
        if fold(word) == "has" and cells.keys() - {"turn"} == {"type", "player", "text"}:
            return line, "has", f"{quoted(restore(cells['player']))} has {restore(cells['text'])}"
        if fold(word) == "resume" and "text" in cells:
            return fact(line, word, [cells["text"]])
        if fold(word) == "has":
            raise UnreadableError('A "has" row takes a player, and a text such as "9 vp".')
        return fact(line, word, [text for at, text in cells.items() if at.startswith("value ")])

    def _time(self, line: int, cell: str) -> dict[str, str]:
        """Return the row's time. It scores nothing, so a doubtful one is only left out."""
        try:
            time = restore(cell).strip("[]")
            if dated := _DATED.fullmatch(time):
                time = f"{self._rows.read_date(dated[1])}T{plain_time(dated[2])}"
            build(Rot, {"time": time})
        except UnreadableError as error:
            self.builder.hint(line, "time", f"{error} The row is read without a time.")
            return {}
        return {"time": time}

    def _event(self, line: int, cells: dict[str, str]) -> None:
        event_type(cells.get("type"))  # first, since a misspelt fact does not end the header
        self._open()
        if self._resolver is None:
            return
        stated = cells.pop("turn", None)
        if time := cells.pop("time", None):
            cells |= self._time(line, time)
        event = read_event(
            {column: restore(text) for column, text in cells.items()}, self._resolver
        )
        for doubt in self._resolver.take_doubts():
            self.builder.hint(line, *doubt)
        counter, last = self._counter, self._last
        counted = turn = counter.turn
        self._last = event
        resumes = isinstance(event, Gap) and event.turn is not None
        try:
            if stated is not None and self.builder.header and not resumes:
                number = "0" if fold(stated) == "opening" else plain_number(stated)
                turn = whole_number(number, '"turn"', 0)
            lags = isinstance(event, AFTERWORDS) and turn == counted - 1
            if not counter.agrees(turn) and not lags:
                counter.turn = turn  # so that one missing rot is reported once
                if turn > counted and isinstance(event, Gap):
                    event = self._last = Gap(turn, time=event.time)
                elif turn > counted and isinstance(last, Gap) and last.turn is None:
                    self.builder.replace_last(Gap(turn, time=last.time))
                else:
                    raise wrong_turn(turn, counted, "row", begun=last is not None)
        finally:
            counter.count(event)  # a rot counts even if its row is refused
        self.builder.add(line, event)
