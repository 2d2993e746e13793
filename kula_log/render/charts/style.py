"""What all charts share: the themes, the players' marks, safe labels, and drawing to SVG."""

import json
import re
import textwrap
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import astuple

from kula_log.render.colours import SEAT_COLOURS
from kula_log.render.markup import fit_for_xml
from kula_log.support.text import printable

Spec = dict[str, Any]
Row = dict[str, Any]


class Palette(Struct, frozen=True):
    """The colours that belong to no player."""

    ink: str
    muted: str
    faint: str
    paper: str


LIGHT: Final = Palette(ink="#1f2530", muted="#5c6573", faint="#e2e6eb", paper="#fffffe")
DARK: Final = Palette(ink="#eef1f5", muted="#a6afbc", faint="#2f3642", paper="#0e1117")
FONT: Final = '"Source Sans", Helvetica, Arial, sans-serif'
FONT_SIZE: Final = 12
PADDING: Final = {"left": 4, "top": 4, "right": 4, "bottom": 4}  # Streamlit fails on a bare number
NAME_LETTERS: Final = 14
WIDE, NARROW = 800, 360  # pixels: a laptop's page, and a phone's or half of a laptop's
CLICKS_ONLY: Final = "clicks"  # the name of an invisible layer, which a picture does not need

_KEY_DIGITS: Final = 6
# The expression that shows what `keyed` made, as an axis's or a legend's `labelExpr`.
KEYED_LABEL: Final = f"split(slice(datum.value, {_KEY_DIGITS}), '\\n')"


def themed(spec: Spec, *, dark: bool) -> Spec:
    """Charts are made in the light theme's colours. Return one in those of the page."""
    swaps = dict(zip(astuple(LIGHT), astuple(DARK), strict=True))

    def recoloured(part: Any) -> Any:
        if isinstance(part, dict):  # data may be users' text, and is never a colour of ours
            return {k: v if k in ("data", "datasets") else recoloured(v) for k, v in part.items()}
        if isinstance(part, list):
            return list(map(recoloured, part))
        return swaps.get(part, part) if isinstance(part, str) else part

    return dict(recoloured(spec)) if dark else spec


def config() -> Spec:
    """Return the Vega-Lite `config` that all charts have."""
    guide = {
        "labelColor": LIGHT.ink,
        "labelFontSize": FONT_SIZE,
        "titleColor": LIGHT.muted,
        "titleFontSize": FONT_SIZE,
        "titleFontWeight": "normal",
    }
    lines = {"domainColor": LIGHT.muted, "tickColor": LIGHT.muted, "gridColor": LIGHT.faint}
    return {
        "font": FONT,
        "background": "transparent",
        "view": {"stroke": None},
        "axis": guide | lines | {"titlePadding": 8},
        "legend": guide | {"orient": "top"},
        "header": guide,
        "title": {"color": LIGHT.ink, "subtitleColor": LIGHT.muted, "anchor": "start"},
        "text": {"color": LIGHT.ink, "fontSize": FONT_SIZE},
        "rule": {"color": LIGHT.muted},
        "range": {"category": list(SEAT_COLOURS)},
    }


def chart(description: str, height: int, layers: Sequence[Spec], **more: Any) -> Spec:
    """Return a whole chart, which takes the width that it is given. `height` is the plot's."""
    return {
        "description": description,
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "padding": PADDING,
        "config": config(),
        "layer": list(layers),
        **more,
    }


def label(text: str, width: int = 14, lines: int = 1) -> str:
    """Fit users' text into so many lines of so many letters."""
    wrapped = textwrap.wrap(printable(text), width if lines > 1 else len(text) * 6 + 1) or [""]
    *first, last = wrapped[:lines]
    if len(wrapped) > lines or len(last) > width:
        last = f"{last[: width - 1]}…"
    return "\n".join([*first, last])


def name_labels(names: Sequence[str], letters: int = NAME_LETTERS) -> dict[str, str]:
    """Return a label for each player. A long name loses its middle, and no two look alike."""
    labels = [printable(name) for name in names]
    half = letters // 2
    labels = [
        text if len(text) <= letters else f"{text[:half]}…{text[1 - half :]}" for text in labels
    ]
    return {
        name: text if labels.count(text) == 1 else f"{text[:-4]} ({seat})"
        for seat, (name, text) in enumerate(zip(names, labels, strict=True), 1)
    }


def keyed(index: int, text: str) -> str:
    """Make text a category that sorts by `index`. Show it with `KEYED_LABEL`.

    Vega fails on a bare category such as "constructor", and merges labels that were cut alike.
    """
    return f"{index:0{_KEY_DIGITS}}{text}"


def field(name: str, kind: str = "quantitative", **more: Any) -> Spec:
    """Return the encoding of one of our own fields."""
    return {"field": name, "type": kind, **more}


def tooltip(**titles: str) -> list[Spec]:
    """Return a tooltip of fields, each under its title."""
    return [field(name, "nominal", title=title) for name, title in titles.items()]


def by_seat(values: Sequence[str] = SEAT_COLOURS) -> Spec:
    """Return the encoding that gives each `seat`, from 0, its colour or its shape."""
    scale = {"domain": list(range(len(values))), "range": list(values)}
    return field("seat", "nominal", scale=scale, legend=None)


def to_svg(spec: Spec, width: int = WIDE) -> str:
    """Draw a chart as an `<svg>` element that can stand in a page beside others."""
    import vl_convert

    sized = dict(spec)
    if "layer" in spec:
        sized["layer"] = [layer for layer in spec["layer"] if layer.get("name") != CLICKS_ONLY]
    if "mark" in spec or "layer" in spec:
        sized = {"autosize": {"type": "fit-x", "contains": "padding"}, **sized, "width": width}
    # The converter measures text as XML, and aborts the whole process if that does not parse.
    source = fit_for_xml(json.dumps(sized, ensure_ascii=False))
    svg = vl_convert.vegalite_to_svg(source, allowed_base_urls=[])
    # Vega numbers its clips and gradients afresh in each drawing, but a page has one set of ids.
    prefix = f"c{blake2b(svg.encode(), digest_size=4).hexdigest()}-"
    own_id = re.compile(r'( id="|="url\(#)(?=clip|gradient)')
    return re.sub(r"<[^>]+>", lambda tag: own_id.sub(rf"\1{prefix}", tag[0]), svg)
