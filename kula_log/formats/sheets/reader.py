"""Reading a sheet or a workbook: which kind each sheet is, and that every cell is accounted for."""

import io
from bisect import bisect_right
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import Final

from msgspec import structs

from engine.events import EVENT_TYPES
from engine.game import Game
from engine.problems import Problem, UnreadableError
from engine.words import count, join, quote
from kula_log.formats.fields import TYPE_WORDS
from kula_log.formats.game_builder import COMMENT, GameBuilder
from kula_log.formats.sheets import csv_rows, event_sheet
from kula_log.formats.sheets.cells import BrokenSheetError, Row, Rows, column_name, heading_key
from kula_log.formats.sheets.header_facts import fact_above
from kula_log.formats.sheets.score_blocks import SAMPLE, cut, text_of
from kula_log.formats.sheets.score_events import LABELLED, game_of
from kula_log.formats.sheets.score_games import drafts
from kula_log.formats.sheets.score_grid import UNREAD, Draft, Grid
from kula_log.formats.sheets.score_words import key_of, track_named
from kula_log.formats.sheets.worksheet import Worksheet
from kula_log.formats.text import MAX_GAME

MAX_ABOVE: Final = 100  # filled rows above the headings
_MAX_ROWS: Final = 100_000  # of score sheets, which are read whole

_NOT_A_LOG = (
    'This sheet is not a log: no row has the headings of an event sheet ("type", "player", ...) or'
    ' of a score sheet ("turn", "player", "prestige", "vp"). See "kula template", or keep the file'
    " away from the logs."
)
_NO_TRACKS = (
    "This sheet is not a log: its table needs both prestige and VP for each player. Head them"
    ' "prestige" and "VP", or keep the file away from the logs.'
)


@dataclass
class Reading:
    """How a file's score sheets were read, for a caller that shows it."""

    chosen: Collection[str] = ()  # words that settle what the sheets leave open
    grids: list[Grid] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)  # the words for the first open question


def is_sheet(head: bytes, *, has_players: bool) -> bool:
    """Whether text that has no file name to go by begins with a table of a game."""
    rows = Rows(csv_rows.read_rows(iter([head]), _is_heading))
    headings = _event_headings(top := list(rows.ahead(MAX_ABOVE)))
    blocks = [] if headings else cut(top)
    if not has_players:  # so it is no notation, and tabs show cells that were copied
        return bool(headings or blocks) or head.count(b"\t") > head.count(b"\n")
    # A line of the notation may have such words between its commas, but not then a row of numbers.
    below = (text for block in blocks for row in block.body[:2] for text in row.cells.values())
    numbers = sum(text.replace("/", "").replace("|", "").isdecimal() for text in below)
    return len(headings.cells) > 2 if headings else numbers > 1


def read_delimited(
    blocks: Iterator[bytes], path: str | None, reading: Reading | None = None
) -> Iterator[Game]:
    sheet = Worksheet("", Rows(csv_rows.read_rows(blocks, _is_heading)))
    try:
        yield from _games([sheet], path, reading or Reading())
    except BrokenSheetError as error:
        yield _broken(error, path)


def read_workbook(
    stream: io.BufferedIOBase, path: str | None, reading: Reading | None = None
) -> Iterator[Game]:
    from kula_log.formats.sheets.workbook import read_worksheets

    try:
        yield from _games(read_worksheets(stream), path, reading or Reading())
    except BrokenSheetError as error:
        yield _broken(error, path)


def _games(sheets: list[Worksheet], path: str | None, reading: Reading) -> Iterator[Game]:
    """Yield the games on the visible worksheets, with a hint for each that is passed over."""
    grids, room = [Grid(sheet.name, sheet.rows, len(sheets) > 1) for sheet in sheets], MAX_GAME
    events: dict[Grid, Row] = {}
    for grid, sheet in zip(grids, sheets, strict=True):
        top = [] if sheet.hidden else list(sheet.rows.ahead(MAX_ABOVE + SAMPLE))
        if headings := _event_headings(top):
            events[grid] = headings
        elif cut(top, grid.name):
            room = _load(grid, room)
            reading.grids.append(grid)
        elif damage := sheet.rows.damage:
            raise BrokenSheetError(grid.placed(str(damage)), damage.line)
        elif top or sheet.hidden:
            grid.skipped = "is hidden" if sheet.hidden else "has no log's headings"
    found = drafts(reading.grids, has_events=bool(events))
    scores = _score_games(found, path, reading)
    unread = [
        (0, "unread-worksheet", _passed_over(grid))
        for grid in grids
        if grid.skipped and (grid.is_one_of_many or sheets[0].hidden)
    ]
    if not found and not events and any(grid.rows for grid in grids):
        raise BrokenSheetError(_NO_TRACKS)
    if not found and not events:
        raise BrokenSheetError(" ".join([_NOT_A_LOG, *(hint[2] for hint in unread[:3])]))
    for grid in grids:
        own = (game for draft, game in zip(found, scores, strict=True) if draft.grid is grid)
        for game in _event_games(grid, events[grid], path) if grid in events else own:
            yield _with_hints(game, unread, path)
            unread = []


def _passed_over(grid: Grid) -> str:
    advice = " If it is another game, give it a file of its own." * grid.may_be_a_game
    return f"Worksheet {quote(grid.name)} {grid.skipped}, and is not read.{advice}"


def _load(grid: Grid, room: int) -> int:
    """Take all the rows up to any damage, and return how much memory is left."""
    with suppress(BrokenSheetError):  # which `source.damage` keeps
        for row in grid.source:
            if (room := room - max(row.size, MAX_GAME // _MAX_ROWS)) < 0:
                message = f"This sheet is past the limit of {_MAX_ROWS:,} rows or 64 MB. Split it."
                grid.source.damage = BrokenSheetError(message, row.line)
                break
            grid.rows.append(row)
    return room


def _score_games(found: list[Draft], path: str | None, reading: Reading) -> list[Game]:
    """Finish the games, and give each the hints on its part of the sheet."""
    on: dict[Grid, list[Draft]] = {grid: [] for grid in reading.grids}
    for draft in found:
        draft.chosen = reading.chosen
        for grid in {draft.grid, *(each.grid for each in draft.entries)}:
            on[grid].append(draft)
    for grid, own in on.items():
        if (damage := grid.source.damage) and not own:
            raise BrokenSheetError(grid.placed(str(damage)), damage.line)
        if damage:
            own[-1].faults[damage.line] = grid.placed(str(damage))
    games = {draft: game_of(draft, path) for draft in found}
    reading.choices = next((draft.choices for draft in found if draft.choices), [])
    for grid, own in on.items():
        _account_for_cells(grid)
        grid.skipped = grid.skipped or "has no log's headings" * (not own)
        for line, code, message in () if grid.skipped else reversed(grid.source.take_hints()):
            draft = own[max(bisect_right(own, line, key=lambda each: each.line) - 1, 0)]
            games[draft] = _with_hints(games[draft], [(line, code, grid.placed(message))], path)
    return [_with_reading(game, draft, found) for draft, game in games.items()]


def _account_for_cells(grid: Grid) -> None:
    """Tell of each cell that nothing has given a role."""
    damage = grid.source.damage
    for row in takewhile(lambda row: not damage or row.line < damage.line, grid.rows):
        if left := {at: text for at, text in row.cells.items() if (row.line, at) not in grid.roles}:
            grid.mark(rest := Row(row.line, left), UNREAD)
            grid.source.hint(row.line, "unread-row", _not_read(rest))


def _not_read(row: Row) -> str:
    text, place = text_of(row), f"{column_name(min(row.cells))}{row.line}"
    advice = ' Facts stand above the headings, and begin as in "Date:" or "Rules:".'
    return f"{quote(text)} at {place} is not read.{advice if LABELLED.match(text) else ''}"


def _with_reading(game: Game, draft: Draft, found: list[Draft]) -> Game:
    """Add "Read as 2 games of running totals, prestige then VP; column F is not read"."""
    is_alike = all(other.reading == draft.reading for other in found[:100])
    told = f"Read as {count(len(found), 'game')}{' of' if is_alike else ', and this one as'}"
    told += f" {', '.join(draft.reading)}"
    if columns := [column_name(at) for at in sorted(draft.grid.unread_columns)[:10]]:
        which = f"columns {join(columns)} are" if columns[1:] else f"column {columns[0]} is"
        told += f"; {which} not read"
    source = structs.replace(game.source, reading="" if game.source.unreadable else f"{told}.")
    return structs.replace(game, source=source)


def _event_headings(top: list[Row]) -> Row | None:
    for row in top[: MAX_ABOVE + 1]:
        if event_sheet.is_headings(row):
            return row
        if len(row.cells) > 1 and "turn" in map(key_of, row.cells.values()):
            break
    return None


def _event_games(grid: Grid, headings: Row, path: str | None) -> Iterator[Game]:
    rows, facts, titles = grid.source, [], []
    types = [
        at
        for at, text in headings.cells.items()
        if event_sheet.HEADINGS.get(heading_key(text)) == "type"
    ]
    for row in islice(rows, MAX_ABOVE + 1):
        if row.line == headings.line:
            break
        try:
            if TYPE_WORDS.get(heading_key(word := row.cells.get(types[0], ""))) in EVENT_TYPES:
                raise UnreadableError(
                    f"This row with {quote(word)} stands above the headings. Move it below them."
                )
            if stated := fact_above(row):
                facts.append(stated)
                continue
        except UnreadableError as error:
            raise BrokenSheetError(str(error), row.line) from None
        titles.append(row.line)
        if track_named(text_of(row).partition(":")[0]) == "winner":  # it would change the id
            message = f'{quote(text_of(row))} is not read. Write a row whose type is "winner".'
            rows.hint(row.line, "unread-row", message)
        elif LABELLED.match(text_of(row)):
            rows.hint(row.line, "unread-row", _not_read(row))
    games = event_sheet.read_games(facts, headings, rows, path)
    game = next(games)
    if titles:
        game.source.mentions[COMMENT] = titles[0]
    for following in games:
        yield _placed(_with_hints(game, rows.take_hints(before=following.source.line), path), grid)
        game = following
    yield _placed(_with_hints(game, rows.take_hints(), path), grid)


def _with_hints(game: Game, hints: list[tuple[int, str, str]], path: str | None) -> Game:
    problems = [Problem("hint", code, text, 0, line or None, path) for line, code, text in hints]
    source = structs.replace(game.source, hints=(*problems, *game.source.hints))
    return structs.replace(game, source=source)


def _placed(game: Game, grid: Grid) -> Game:
    unreadable, hints = (
        tuple(structs.replace(each, message=grid.placed(each.message)) for each in problems)
        for problems in (game.source.unreadable, game.source.hints)
    )
    source = structs.replace(game.source, unreadable=unreadable, hints=hints)
    return structs.replace(game, source=source)


def _is_heading(text: str) -> bool:
    key = heading_key(text)
    return key != "#" and (
        key in event_sheet.HEADINGS or key_of(text) in ("turn", "player", "track", "note")
    )


def _broken(error: BrokenSheetError, path: str | None) -> Game:
    builder = GameBuilder(path, error.line)
    builder.give_up(error.line, str(error))
    return builder.finish()
