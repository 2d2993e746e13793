"""Finding the table in a sheet, and telling which kind it is."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec import structs

from engine.events import EVENT_TYPES
from engine.game import Game
from engine.problems import Problem
from engine.words import quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.fields import TYPE_WORDS
from kula_log.formats.game_builder import COMMENT, GameBuilder
from kula_log.formats.sheets import csv_rows, event_sheet, score_headings, score_sheet
from kula_log.formats.sheets.cells import BrokenSheetError, Row, heading_key
from kula_log.formats.sheets.header_facts import fact_above
from kula_log.formats.sheets.rows import Rows
from kula_log.formats.sheets.score_words import KEYS, label, lone_track
from kula_log.formats.sheets.stated_result import RESULT_WORDS

if TYPE_CHECKING:
    from kula_log.formats.sheets.worksheet import Worksheet

MAX_ABOVE: Final = 100  # filled rows above the headings

_LABELLED = re.compile(r"[^\W\d]+( [^\W\d]+)?: .")  # as "Rule set: beginner"
_NOT_A_LOG = (
    'This sheet is not a log: no row has the headings of an event sheet ("type", "player", ...) or'
    ' of a score sheet ("turn", "player", "prestige", "vp"). See "kula template", or keep the file'
    " away from the logs."
)


class _Table(NamedTuple):
    above: list[Row]
    headings: Row

    @property
    def has_turns(self) -> bool:
        return event_sheet.is_headings(self.headings) or score_headings.is_headings(self.headings)


def is_sheet(head: bytes, *, has_players: bool) -> bool:
    """Whether text that has no file name to go by begins with a table of a game."""
    rows = Rows(csv_rows.read_rows(iter([head]), _is_heading))
    table = _find_table(rows)
    if not has_players:  # so it is no notation, and tabs show cells that were copied
        return table is not None or head.count(b"\t") > head.count(b"\n")
    if table is None:
        return False
    # A line of the notation may have such words between its commas, but not then a row of numbers.
    below = list(rows.ahead(len(table.above) + 3))[len(table.above) + 1 :]
    return any(
        sum(text.replace("/", "").isdecimal() for text in row.cells.values()) > 1 for row in below
    ) or (event_sheet.is_headings(table.headings) and len(table.headings.cells) > 2)


def read_delimited(blocks: Iterator[bytes], path: str | None) -> Iterator[Game]:
    rows = Rows(csv_rows.read_rows(blocks, _is_heading))
    try:
        if table := _find_table(rows):
            yield from _games(table, rows, path)
        else:
            raise _no_table(rows)
    except BrokenSheetError as error:
        yield _broken(error, path)


def read_workbook(stream: io.BufferedIOBase, path: str | None) -> Iterator[Game]:
    """Yield the games on the visible worksheets, with a hint for each that is passed over."""
    from kula_log.formats.sheets.workbook import read_worksheets

    try:
        sheets = _with_tracks_joined(read_worksheets(stream))
        tables = [None if sheet.hidden else _find_table(sheet.rows) for sheet in sheets]
        # Beside whole games, a table of final totals only repeats their results.
        by_turn = any(table and table.has_turns for table in tables)
        logs, unread = [], []
        for sheet, table in zip(sheets, tables, strict=True):
            if table and table.has_turns == by_turn:
                logs.append((sheet, table))
            elif sheet.hidden or any(sheet.rows.ahead(1)) or sheet.rows.damage:
                unread.append(_why_unread(sheet, table))
        if not logs:
            raise (
                _no_table(sheets[0].rows)
                if len(sheets) == 1 and not sheets[0].hidden
                else BrokenSheetError(" ".join([_NOT_A_LOG, *unread[:3]]))
            )
        for message in unread:
            logs[0][0].rows.hint(0, "unread-worksheet", message)
        for sheet, table in logs:
            for game in _games(table, sheet.rows, path):
                yield _on_worksheet(game, sheet.name) if len(sheets) > 1 else game
    except BrokenSheetError as error:
        yield _broken(error, path)


def _why_unread(sheet: "Worksheet", table: _Table | None) -> str:
    if sheet.hidden:
        why = "is hidden"
    elif sheet.rows.damage:
        raise BrokenSheetError(
            f"On worksheet {quote(sheet.name)}: {sheet.rows.damage}", sheet.rows.damage.line
        )
    else:
        why = "has only final totals" if table else "has no log's headings"
    return f"Worksheet {quote(sheet.name)} {why}, and is not read."


def _with_tracks_joined(sheets: list["Worksheet"]) -> list["Worksheet"]:
    """Put a worksheet of prestige and one of VP together, as two titled tables on one."""
    joined: list[Worksheet] = []
    waiting: dict[str | None, tuple[int, str]] = {}  # by what else the name says, as "Game 2"
    for sheet in sheets:
        said = label(sheet.name)
        if not said.track and not sheet.hidden:
            said = label(next(filter(None, map(lone_track, sheet.rows.ahead(3))), ""))
        first = waiting.get(said.player)
        if sheet.hidden or said.track not in ("prestige", "vp"):
            joined.append(sheet)
        elif first is None or first[1] == said.track:
            waiting[said.player] = len(joined), said.track
            joined.append(sheet)
        else:
            at, track = waiting.pop(said.player)
            one = joined[at]
            rows = chain([Row(0, {0: track})], one.rows, [Row(0, {0: said.track})], sheet.rows)
            both = Rows(rows, one.rows.day_zero)
            both.hints += one.rows.hints + sheet.rows.hints
            one.rows.hints = sheet.rows.hints = both.hints
            joined[at] = one._replace(name=f"{one.name} or {sheet.name}", rows=both)
    return joined


def _find_table(rows: Rows) -> _Table | None:
    """Return the first table with turns, or else the first of final totals."""
    top = list(rows.ahead(MAX_ABOVE + score_headings.SAMPLE))
    finals, titled = None, False
    for at, row in enumerate(top[: MAX_ABOVE + 1]):
        table = _Table(top[:at], row)
        if table.has_turns:
            return table
        titled = titled or lone_track(row) is not None
        if headings := score_headings.inferred_headings(row, top[at + 1 :], titled=titled):
            if (table := _Table(top[:at], headings)).has_turns:
                return table
            finals = finals or table
    return finals


def _no_table(rows: Rows) -> BrokenSheetError:
    return rows.damage or BrokenSheetError(_NOT_A_LOG, next((row.line for row in rows), 1))


def _games(table: _Table, rows: Rows, path: str | None) -> Iterator[Game]:
    above, headings = table
    facts, titles = [], []
    for row in islice(rows, len(above) + 1):
        if row.line == headings.line:
            _hint_at_inferred_turns(row, headings, rows)
            break
        try:
            _require_no_entry(row, headings)
            stated = fact_above(row)
        except UnreadableError as error:
            raise BrokenSheetError(str(error), row.line) from None
        if stated:
            facts.append(stated)
        elif row.line:
            titles.append(row)
            text = " ".join(row.cells.values())
            if RESULT_WORDS.get(heading_key(text.partition(":")[0])) == "winner":
                if event_sheet.is_headings(headings):
                    message = f'{quote(text)} is not read. Write a row whose type is "winner".'
                    rows.hint(row.line, "unread-row", message)
            elif _LABELLED.match(text):
                message = f'{quote(text)} is not read. Facts begin as in "Date:" or "Rules:".'
                rows.hint(row.line, "unread-row", message)
    if event_sheet.is_headings(headings):
        games = event_sheet.read_games(facts, headings, rows, path)
    else:
        games = score_sheet.read_games(facts, above, headings, rows, path)
    game = next(games)
    if titles:
        game.source.mentions[COMMENT] = titles[0].line
    for following in games:
        yield _with_hints(game, rows.take_hints(before=following.source.line), path)
        game = following
    yield _with_hints(game, rows.take_hints(), path)


def _hint_at_inferred_turns(written: Row, headings: Row, rows: Rows) -> None:
    for column, text in written.cells.items():
        if headings.cells[column] == "turn" != text:
            message = (
                f'The column {quote(text)} is read as the turns. Head it "turn" if that is right,'
                ' or "game" if it numbers the games.'
            )
            rows.hint(written.line, "turn-column", message)


def _with_hints(game: Game, hints: list[tuple[int, str, str]], path: str | None) -> Game:
    problems = [Problem("hint", code, text, 0, line or None, path) for line, code, text in hints]
    source = structs.replace(game.source, hints=(*problems, *game.source.hints))
    return structs.replace(game, source=source)


def _require_no_entry(row: Row, headings: Row) -> None:
    """Refuse a row of the table that sorting has put above its headings."""
    for column, text in row.cells.items():
        heading = heading_key(headings.cells.get(column, ""))
        event = event_sheet.HEADINGS.get(heading) == "type" and (
            TYPE_WORDS.get(heading_key(text)) in EVENT_TYPES
        )
        totals = KEYS.get(heading) == "turn" and text.isdecimal() and len(row.cells) > 2
        if event or totals:
            raise UnreadableError(
                f"This row with {quote(text)} stands above the headings. Move it below them."
            )


def _is_heading(text: str) -> bool:
    key = heading_key(text)
    return key != "#" and (key in event_sheet.HEADINGS or key in KEYS)


def _on_worksheet(game: Game, name: str) -> Game:
    """Say which worksheet a line's number belongs to."""

    def placed(problems: tuple[Problem, ...]) -> tuple[Problem, ...]:
        return tuple(
            structs.replace(each, message=f"On worksheet {quote(name)}: {each.message}")
            if each.line
            else each
            for each in problems
        )

    unreadable, hints = placed(game.source.unreadable), placed(game.source.hints)
    return structs.replace(
        game, source=structs.replace(game.source, unreadable=unreadable, hints=hints)
    )


def _broken(error: BrokenSheetError, path: str | None) -> Game:
    builder = GameBuilder(path, error.line)
    builder.give_up(error.line, str(error))
    return builder.finish()
