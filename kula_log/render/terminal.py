"""A document as lines of text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap
from typing import Final, assert_never

from rich.cells import cell_len, chop_cells

from kula_log.render import document as d
from kula_log.support.text import printable

Styled = tuple[str, str | None]  # a line, and its Rich style

_GAP: Final = "  "
_NARROWEST: Final = 20  # that a column of words is wrapped to
_TONES: Final = {"success": "green", "info": None, "warning": "yellow", "error": "red"}


def lines(document: d.Document, width: int | None) -> Iterator[Styled]:
    """Yield lines that fit `width`. Without one, nothing is wrapped, as suits a pipe."""
    yield from wrapped(document.title, width, "bold") if document.title else ()
    yield from wrapped(document.byline, width, "dim") if document.byline else ()
    yield from _blocks(document.blocks, width, follows=bool(document.title))


def wrapped(
    text: str, width: int | None, style: str | None = None, start: str = ""
) -> list[Styled]:
    """Break text between words. Its later lines hang under the first, which `start` begins."""
    text = printable(text)
    if width is None or len(start + text) <= width:
        return [(start + text, style)]
    indents = {"initial_indent": start, "subsequent_indent": " " * len(start)}
    broken = wrap(text, width, **indents, break_on_hyphens=False, break_long_words=False)  # type: ignore[arg-type]
    return [(line, style) for line in broken]


def table_row(cells: Iterable[str], widths: Iterable[int], right: Iterable[bool]) -> str:
    padded = (
        (cell.rjust if is_right else cell.ljust)(width + len(cell) - cell_len(cell))
        for cell, width, is_right in zip(cells, widths, right, strict=True)
    )
    return _GAP.join(padded).rstrip()


def _blocks(blocks: Iterable[d.Block], width: int | None, *, follows: bool) -> Iterator[Styled]:
    last: type | None = object if follows else None
    for block in blocks:
        if shown := list(_block(block, width)):
            runs_on = type(block) is last and last in (d.Remark, d.EventLine, d.Notice)
            yield from [("", None), *shown] if last and not runs_on else shown
            last = type(block)


def _block(block: d.Block, width: int | None) -> Iterator[Styled]:
    match block:
        case d.Headline():
            yield from wrapped(block.text, width, "bold")
        case d.Paragraph():
            yield from wrapped(block.text, width)
        case d.Remark():
            yield from wrapped(block.text, width, "dim")
        case d.Notice():
            yield from wrapped(block.text, width, _TONES[block.tone])
        case d.Command():
            yield from wrapped(f"{block.purpose}:", width)
            yield from (
                line
                for each in block.line.split("\n")
                for line in wrapped(each, None, "cyan", _GAP)
            )
        case d.Bullets():
            yield from (line for item in block.items for line in wrapped(item, width, None, "- "))
        case d.Highlights():
            yield block.title, "bold"
            for number, each in enumerate(block.items, 1):
                yield from _highlight(each, width, f"{number}. ")
        case d.Definition():
            yield from wrapped(block.term, width, "bold")
            yield from wrapped(block.text, width, None, _GAP)
            yield from (line for each in block.highlights for line in _highlight(each, width, _GAP))
        case d.EventLine():
            yield from wrapped(block.text, width, None, f"{block.seq:>5}  ")
            for change in block.changes:
                yield from wrapped(change, width, "cyan", " " * 9)
            for problem in block.problems:
                yield from wrapped(str(problem), width, _TONES.get(problem.severity), " " * 9)
        case d.Table():
            yield from wrapped(block.title, width, "bold") if block.title else ()
            yield from wrapped(block.caption, width, "dim") if block.caption else ()
            yield from _table(block, width)
        case d.Chart():
            yield from _block(block.table, width) if block.table else ()
        case d.Columns():
            yield from _blocks(block.blocks, width, follows=False)
        case d.Section():
            if not block.folded and (inner := list(_blocks(block.blocks, width, follows=False))):
                yield from [*(wrapped(block.title, width, "bold") if block.title else ()), *inner]
        case d.Bars() | d.EmbeddedBoard():
            pass
        case _:
            assert_never(block)


def _highlight(moment: d.Highlight, width: int | None, start: str) -> Iterator[Styled]:
    yield from wrapped(f"{moment.place}: {moment.title}", width, None, start)
    yield from wrapped(moment.text, width, None, " " * len(start) + _GAP)


def _table(table: d.Table, width: int | None) -> Iterator[Styled]:
    """Wrap the columns of words to fit. Any that still do not fit go to a table below."""
    rows = [[printable(d.cell_text(cell)) for cell in row] for row in (table.headings, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    right = table.to_the_right()

    def excess(columns: Sequence[int]) -> int:
        return sum(widths[at] + len(_GAP) for at in columns) - len(_GAP) - width if width else 0

    every = range(len(widths))
    for at in sorted((at for at in every if not right[at]), key=lambda at: -widths[at]):
        widths[at] -= max(min(excess(every), widths[at] - _NARROWEST), 0)
    parts = [[0]]
    for at in every[1:]:
        parts += [[0]] if parts[-1][1:] and excess([*parts[-1], at]) > 0 else []
        parts[-1].append(at)
    for part in parts:
        layout = [widths[at] for at in part], [right[at] for at in part]
        yield from [("", None)] if part is not parts[0] else []
        for number, row in enumerate([rows[0], ["-" * each for each in widths], *rows[1:]]):
            cells = (_pieces(row[at], widths[at]) for at in part)
            for pieces in zip_longest(*cells, fillvalue=""):
                yield table_row(pieces, *layout), "dim" if number < 2 else None


def _pieces(cell: str, width: int) -> list[str]:
    if cell_len(cell) <= width:
        return [cell]
    return [piece for line in wrap(cell, width) for piece in chop_cells(line, width)]
