"""Users' text in HTML and SVG, and the templates that escape all of it."""

from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from kula_log.support.text import printable

if TYPE_CHECKING:
    from jinja2 import Environment


def safe(text: object) -> Markup:
    """Return users' text as it may stand in HTML or SVG."""
    return escape(fit_for_xml(printable(str(text))))


def fit_for_xml(text: str) -> str:
    """Replace the two characters that `printable` lets by and that XML has no way to write."""
    return text.replace("\ufffe", "?").replace("\uffff", "?")


def templates(**names: object) -> "Environment":
    """Return the templates, which may use these names. All but `Markup` is escaped."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("kula_log.render"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else safe(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(names)
    return environment
