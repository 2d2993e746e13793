"""A matrix with a column for each player, and a number and a bar in each cell."""

from collections.abc import Mapping, Sequence
from typing import Final

from engine.events import Track
from kula_log.present.charts.style import (
    KEYED_LABEL,
    Spec,
    by_seat,
    chart,
    field,
    keyed,
    label,
    tooltip,
)
from kula_log.present.text import printable
from kula_log.present.wording import TRACK_NAMES

# A row's name, and its amount for each player who has one.
Line = tuple[str, Mapping[str, int]]

_ROW_HEIGHT: Final = 29


def matrix_chart(
    lines: Sequence[Line],
    players: Sequence[str],
    track: Track,
    *,
    rows_are: str,
    columns_are: str,
    dark: bool,
) -> Spec:
    """Draw the lines and their total. A loss is drawn hollow."""
    largest = max(abs(amount) for _, amounts in lines for amount in amounts.values())
    totals = {name: sum(amounts.get(name, 0) for _, amounts in lines) for name in players}
    cells = [
        {
            "row": keyed(index, label(words, 24, lines=2)),
            "column": keyed(seat, label(name, 20)),
            "words": printable(words),
            "player": printable(name),
            "seat": seat,
            "amount": amounts.get(name, 0),
            "text": f"{amounts[name]:,}" if name in amounts else "·",
            "share": abs(amounts.get(name, 0)) / largest,
            "total": amounts is totals,
        }
        for index, (words, amounts) in enumerate([*lines, ("Total", totals)])
        for seat, name in enumerate(players)
    ]
    bare = {"labelExpr": KEYED_LABEL, "domain": False, "ticks": False, "labelPadding": 8}
    across = bare | {"orient": "top", "labelAngle": 0, "labelAlign": "left"}
    across |= {"labelOffset": {"expr": "-bandwidth('x') / 2"}}
    across |= {"labelLimit": {"expr": "max(bandwidth('x') - 2, 20)"}, "labelFontWeight": "bold"}
    # Vega hangs a label of two lines from its first.
    down = bare | {"labelOffset": {"expr": "indexof(datum.value, '\\n') < 0 ? 0 : -6"}}
    encoding = {
        "x": field("column", "ordinal", title=columns_are, axis=across, bandPosition=0),
        "y": field("row", "ordinal", title=rows_are, axis=down | {"labelLineHeight": 12}),
        "tooltip": tooltip(words=rows_are, player="Player", amount=TRACK_NAMES[track]),
    }
    end = "scale('x', datum.column) + max(datum.share * (bandwidth('x') - 6), 1)"
    bar = {
        "transform": [{"filter": "!datum.total && datum.amount != 0"}],
        "mark": {"type": "bar", "height": 5, "yOffset": 8, "aria": False},
        "encoding": {
            "x2": {"value": {"expr": end}},
            "fill": by_seat(),
            "stroke": by_seat(),
            "fillOpacity": {"condition": {"test": "datum.amount < 0", "value": 0}, "value": 1},
            "strokeOpacity": {"condition": {"test": "datum.amount < 0", "value": 1}, "value": 0},
        },
    }
    weight = {"expr": "datum.total ? 'bold' : 'normal'"}
    number = {
        "mark": {"type": "text", "align": "left", "dy": -2, "fontWeight": weight},
        "encoding": {"text": field("text", "nominal")},
    }
    rule = {
        "data": {"values": [{}]},
        "mark": {"type": "rule", "aria": False},
        "encoding": {"y": {"value": len(lines) * _ROW_HEIGHT}},
    }
    return chart(
        f"{TRACK_NAMES[track]} of each player, by {rows_are.lower()}",
        (len(lines) + 1) * _ROW_HEIGHT,
        [
            {"data": {"name": "cells"}, "encoding": encoding, "layer": [bar, number]},
            rule,
        ],
        dark=dark,
        datasets={"cells": cells},
    )
