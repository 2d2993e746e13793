"""Filling the templates of reports: single HTML files with nothing to fetch."""

from functools import cache
from pathlib import Path
from typing import Final

from jinja2 import Environment
from markupsafe import Markup
from msgspec.structs import asdict

from kula_log.render.charts.style import DARK, LIGHT, NARROW, WIDE, Spec, to_svg
from kula_log.render.markup import safe, templates

_SIGNATURE: Final = '<meta name="generator" content="kula-log report">'


def render(template: str, **context: object) -> str:
    """Fill a template that extends `base.html`. Every value is escaped."""
    return _environment().get_template(template).render(context)


def is_report(path: Path) -> bool:
    """Whether this file is a report that we wrote, which a newer one may replace."""
    try:
        with path.open("rb") as file:
            head = file.read(256)
    except OSError:
        return False
    return head.startswith(b"<!doctype html>") and _SIGNATURE.encode() in head


def _drawn(spec: Spec, half: bool = False, wide: int = WIDE) -> Markup:
    """Draw a chart for each width that it may get, since scaling one down would shrink its text."""
    sizes = {"only": NARROW} if half else {"wide": wide, "narrow": NARROW}
    drawings = (
        Markup('<div class="{}" role="img" aria-label="{}">{}</div>').format(
            size, safe(spec.get("description", "Chart")), Markup(to_svg(spec, width))
        )
        for size, width in sizes.items()
    )
    return Markup('<div class="chart">{}</div>').format(Markup().join(drawings))


@cache
def _environment() -> Environment:
    environment = templates(
        "kula_log.reports", signature=Markup(_SIGNATURE), light=asdict(LIGHT), dark=asdict(DARK)
    )
    environment.filters["chart"] = _drawn
    return environment
