"""The columns of an event sheet, and games as its rows."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from engine import events as e
from engine.game import Game
from kula_log.formats.dates import spell_date
from kula_log.formats.notation.punctuation import SEPARATOR
from kula_log.formats.notation.writer import Writer, looks_like_header, write_resources
from kula_log.formats.sheets.cells import Cell, protect
from kula_log.formats.sheets.csv_rows import write_rows
from kula_log.formats.turn_counter import with_turns

# Each with its width in a workbook. What most rows use comes first.
COLUMNS: Final = {
    "turn": 5,
    "type": 12,
    "player": 11,
    "to": 11,
    "colour": 8,
    "path": 28,
    "kind": 6,
    "size": 6,
    "source": 8,
    "changes": 30,
    "text": 34,
    "piece": 9,
    "at": 11,
    "leaving": 11,
    "change": 8,
    "paid": 15,
    "stood": 6,
    "prestige": 9,
    "vp": 5,
    "fish": 5,
    "shells": 7,
    "time": 20,
    "this_turn": 9,
}
_COLUMN_OF: Final = {"route": "path", "cause": "text"}
# Times that a spreadsheet saves as it found them. Others go in brackets, as in the notation.
_STABLE_TIME = re.compile(r".+T.+|[1-9]?\d:\d\d(:\d\d)?")


def rows(games: Iterable[Game]) -> Iterator[list[Cell]]:
    """Yield the headings, then each game's header facts and events."""
    yield list(COLUMNS)
    for game in games:
        writer = Writer(game.header, game.format)
        yield from map(row, _facts(game, writer))
        if game.events and looks_like_header(game.events[0]):
            yield row({"type": SEPARATOR})
        for turn, event in with_turns(game):
            yield row({"turn": turn, "type": event.type, **_cells(event, writer)})


def write_sheet(
    table: Iterable[list[Cell]],
    kind: str,
    stream: io.BufferedIOBase,
    widths: Sequence[int] = tuple(COLUMNS.values()),
    choices: Mapping[int, Sequence[str]] | None = None,
    *,
    as_text: bool = True,
    titles: int = 0,
) -> None:
    """Write rows as "csv", "tsv" or "xlsx". Only a workbook has widths and menus of choices."""
    if kind == "xlsx":
        from kula_log.formats.sheets.workbook import write_workbook

        write_workbook(table, stream, widths, choices or {}, as_text=as_text, titles=titles)
    else:
        write_rows(table, "\t" if kind == "tsv" else ",", stream)


def row(cells: dict[str, Cell]) -> list[Cell]:
    return [cells.get(column) for column in COLUMNS]


def _facts(game: Game, writer: Writer) -> Iterator[dict[str, Cell]]:
    # The players come first, since their row is what begins a game.
    for line in sorted(writer.fact_lines(), key=lambda line: not line.startswith("players ")):
        word, _, text = line.partition(" ")
        day = game.header.date
        # A spreadsheet saves 2026-03-04 as 3/4/2026, and this as 04-Mar-26.
        if word == "date" and day and 2000 <= day.year < 2100:
            yield {"type": word, "text": spell_date(day)}
        else:
            yield {"type": word, "text": protect(text)}
    for name, what in writer.holdings():
        yield {"type": "has", "player": protect(name), "text": protect(what)}


def _cells(event: e.Event, writer: Writer) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    fields = event.__struct_fields__
    if isinstance(event, e.Has):
        cells["text"], fields = protect(writer.restated(event)), ("player", "time")
    elif isinstance(event, e.Gap):
        fields = ("time",)
        if event.turn:
            cells |= {"type": "resume", "text": f"turn {event.turn}"}
    for field in fields:
        value = getattr(event, field)
        cell: Cell = None
        if isinstance(value, bool):
            cell = "yes" if value else None
        elif isinstance(value, int):
            cell = value
        elif field == "time" and value:
            cell = value if _STABLE_TIME.fullmatch(value) else f"[{value}]"
        elif isinstance(value, e.Resources):
            cell = write_resources(value)
        elif isinstance(value, tuple):
            cell = protect(writer.changes(value) if field == "changes" else writer.path(value))
        elif value is not None and (field, value) != ("source", "held"):
            cell = protect(value)
        cells[_COLUMN_OF.get(field, field)] = cell
    return cells
