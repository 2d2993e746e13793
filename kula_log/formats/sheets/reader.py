"""Finding the table in a sheet, and telling which kind it is."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import Final

from msgspec import structs

from engine.events import EVENT_TYPES
from engine.game import Game
from engine.problems import Problem
from engine.words import quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.fields import TYPE_WORDS
from kula_log.formats.game_builder import COMMENT, GameBuilder
from kula_log.formats.sheets import csv_rows, event_sheet, score_layout, score_sheet
from kula_log.formats.sheets.cells import BrokenSheetError, Row, heading_key
from kula_log.formats.sheets.header_facts import fact_above
from kula_log.formats.sheets.rows import Rows

MAX_ABOVE: Final = 100  # filled rows above the headings

_NOT_A_LOG = (
    'This sheet is not a log: no row has the headings of an event sheet ("type", "player", ...) or'
    ' of a score sheet ("turn", "player", "prestige", "vp"). See "kula template", or keep the file'
    " away from the logs."
)


class _NoTableError(BrokenSheetError):
    """Rows without the headings of either kind of sheet."""


def read_delimited(blocks: Iterator[bytes], path: str | None) -> Iterator[Game]:
    try:
        yield from _games(Rows(csv_rows.read_rows(blocks, _is_heading)), path)
    except BrokenSheetError as error:
        yield _broken(error, path)


def read_workbook(stream: io.BufferedIOBase, path: str | None) -> Iterator[Game]:
    """Yield the games on every worksheet. One without a log's headings is passed over."""
    from kula_log.formats.sheets.workbook import read_worksheets

    found = False
    try:
        for name, rows, _ in read_worksheets(stream):
            try:
                for game in _games(rows, path):
                    yield _on_worksheet(game, name) if found else game
            except _NoTableError:
                continue
            found = True
        if not found:
            raise _NoTableError(_NOT_A_LOG)
    except BrokenSheetError as error:
        yield _broken(error, path)


def _games(rows: Rows, path: str | None) -> Iterator[Game]:
    above: list[Row] = []
    for row in islice(rows, MAX_ABOVE + 1):
        if event_sheet.is_headings(row) or score_layout.is_headings(row):
            break
        above.append(row)
    else:
        raise _NoTableError(_NOT_A_LOG, above[0].line if above else 1)
    facts, titles = [], []
    for each in above:
        try:
            _require_no_entry(each, row)
            stated = fact_above(each)
        except UnreadableError as error:
            raise BrokenSheetError(str(error), each.line) from None
        if stated:
            facts.append(stated)
        else:
            titles.append(each)
    if event_sheet.is_headings(row):
        games = event_sheet.read_games(facts, row, rows, path)
    else:
        games = score_sheet.read_games(facts, above, row, rows, path)
    first = next(games)
    if titles:
        first.source.mentions[COMMENT] = titles[0].line
    hints = (Problem("hint", code, text, 0, line, path) for line, code, text in rows.hints)
    yield structs.replace(first, source=structs.replace(first.source, hints=tuple(hints)))
    yield from games


def _require_no_entry(row: Row, headings: Row) -> None:
    """Refuse a row of the table that sorting has put above its headings."""
    for column, text in row.cells.items():
        heading = heading_key(headings.cells.get(column, ""))
        event = event_sheet.HEADINGS.get(heading) == "type" and (
            TYPE_WORDS.get(heading_key(text)) in EVENT_TYPES
        )
        totals = (
            score_layout.KEYS.get(heading) == "turn" and text.isdecimal() and len(row.cells) > 2
        )
        if event or totals:
            raise UnreadableError(
                f"This row with {quote(text)} stands above the headings. Move it below them."
            )


def _is_heading(text: str) -> bool:
    key = heading_key(text)
    return key != "#" and (key in event_sheet.HEADINGS or key in score_layout.KEYS)


def _on_worksheet(game: Game, name: str) -> Game:
    """Say which worksheet a line's number belongs to."""
    faults = tuple(
        structs.replace(fault, message=f"On worksheet {quote(name)}: {fault.message}")
        for fault in game.source.unreadable
    )
    return structs.replace(game, source=structs.replace(game.source, unreadable=faults))


def _broken(error: BrokenSheetError, path: str | None) -> Game:
    builder = GameBuilder(path, error.line)
    builder.give_up(error.line, str(error))
    return builder.finish()
