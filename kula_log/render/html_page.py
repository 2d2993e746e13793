"""A document as one HTML file with nothing to fetch, and users' text made safe for any markup."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Final

from jinja2 import Environment
from markupsafe import Markup
from msgspec.structs import asdict

from kula_log.render import document as d
from kula_log.render.charts.style import DARK, LIGHT, NARROW, WIDE, Spec, to_svg
from kula_log.render.colours import SEAT_COLOURS, seat_marks
from kula_log.render.markup import safe, templates

MOST_ROWS: Final = 500  # of a table: several times what a real game has
_SIGNATURE: Final = '<meta name="generator" content="kula-log report">'


def html_page(document: d.Document) -> str:
    every = list(_within(document.blocks))
    return (
        _templates()
        .get_template("document.html")
        .render(
            document=document,
            seats=seat_marks(document.players),
            linked={block.seq for block in every if isinstance(block, d.EventLine)},
            board=next((block for block in every if isinstance(block, d.EmbeddedBoard)), None),
        )
    )


def bars_and_style(bars: d.Bars) -> tuple[str, str]:
    """Return the HTML and the CSS of these bars, for another page. Each event is a link."""
    macros: Any = _templates().get_template("bars.html").module
    seqs = {bar.seq for _, cells in bars.rows for cell in cells for bar in cell} - {None}
    return macros.bars(bars, seqs), _templates().get_template("bars.css").render()


def is_report(path: Path) -> bool:
    """Whether this file is a page that we wrote, which a newer one may replace."""
    try:
        with path.open("rb") as file:
            head = file.read(256)
    except OSError:
        return False
    return head.startswith(b"<!doctype html>") and _SIGNATURE.encode() in head


def _within(blocks: Iterable[d.Block]) -> Iterator[d.Block]:
    for block in blocks:
        yield from _within(block.blocks) if isinstance(block, d.Section | d.Columns) else [block]


def _drawn(spec: Spec, width: int = WIDE) -> Markup:
    """Draw a chart for each width that it may get, since scaling one down would shrink its text."""
    sizes = {"only": NARROW} if width == NARROW else {"wide": width, "narrow": NARROW}
    drawings = (
        Markup('<div class="{}" role="img" aria-label="{}">{}</div>').format(
            size, safe(spec.get("description", "Chart")), Markup(to_svg(spec, pixels))
        )
        for size, pixels in sizes.items()
    )
    return Markup('<div class="chart">{}</div>').format(Markup().join(drawings))


@cache
def _templates() -> Environment:
    themes = {"light": asdict(LIGHT), "dark": asdict(DARK)}
    names = {"d": d, "drawn": _drawn, "narrow": NARROW, "wide": WIDE, "most_rows": MOST_ROWS}
    return templates(signature=Markup(_SIGNATURE), colours=SEAT_COLOURS, **themes, **names)
