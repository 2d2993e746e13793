"""A matrix with a column for each player, and a number and a bar in each cell."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final

from engine.events import Track
from engine.replay import Replay
from kula_log.analysis.flows import sources
from kula_log.render.charts.style import (
    KEYED_LABEL,
    PADDING,
    Spec,
    blank,
    by_seat,
    chart,
    field,
    keyed,
    label,
    name_labels,
    tooltip,
)
from kula_log.render.wording import TRACK_NAMES, clause
from kula_log.support.text import printable

# A row's name, and its amount for each player who has one.
Line = tuple[str, Mapping[str, int]]

_ROW_HEIGHT: Final = 29
_LETTER_WIDTH: Final = 8
_LEAST_WIDTH: Final = 180  # of all columns together, on a phone


def matrix_chart(
    lines: Sequence[Line],
    players: Sequence[str],
    track: Track,
    *,
    rows_are: str,
    columns_are: str,
) -> Spec:
    """Draw the lines and their total. A loss is drawn hollow."""
    largest = max(abs(amount) for _, amounts in lines for amount in amounts.values())
    totals = {name: sum(amounts.get(name, 0) for _, amounts in lines) for name in players}
    labels = name_labels(players)
    cells = [
        {
            "row": keyed(index, _row_label(words)),
            "column": keyed(seat, labels[name]),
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
    across, overhang = _headings(list(labels.values()))
    # Vega hangs a label of two lines from its first.
    down = bare | {"labelOffset": {"expr": "indexof(datum.value, '\\n') < 0 ? 0 : -6"}}
    encoding = {
        "x": field("column", "ordinal", title=columns_are, axis=bare | across, bandPosition=0),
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
        "mark": {
            "type": "text",
            "align": "left",
            "dy": {"expr": "datum.total ? 0 : -2"},
            "fontWeight": weight,
        },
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
        datasets={"cells": cells},
        padding=PADDING | {"right": PADDING["right"] + overhang},
    )


def _row_label(words: str) -> str:
    """Wrap a row's name as narrowly as leaves it whole, since on a phone the numbers need room."""
    fitted = [label(words, letters, lines=2) for letters in (11, 15, 19, 24)]
    return next((text for text in fitted if text.split() == words.split()), fitted[-1])


def _headings(labels: Sequence[str]) -> tuple[Spec, float]:
    """Return the axis of names, and how far it may hang over the right edge.

    Names that do not fit their columns lean, since cutting them could make two alike. Vega sets
    the margins before it knows the columns' width, so the room for that is kept in advance.
    """
    length = max(map(len, labels)) * _LETTER_WIDTH
    axis: Spec = {"orient": "top", "labelAlign": "left", "labelBaseline": "bottom"}
    axis |= {"labelFontWeight": "bold", "labelAngle": 0}
    if length * len(labels) <= _LEAST_WIDTH:
        return axis | {"labelOffset": {"expr": "-bandwidth('x') / 2"}}, 0
    cramped = f"bandwidth('x') < {length}"
    return axis | {
        "labelAngle": {"expr": f"{cramped} ? -45 : 0"},
        "labelOffset": {"expr": f"({cramped} ? 10 : 0) - bandwidth('x') / 2"},
        "minExtent": 12 + 0.7 * length,
    }, max(0.7 * length - 25, 0)


_MOST_LINES: Final = 14  # of gains, and of losses: a log may have any number of labels


def sources_chart(result: Replay, track: Track) -> Spec:
    """Draw a track's gains and losses, with a row for each clause and a column for each player."""
    name = TRACK_NAMES[track]
    lines = clause_lines(result, track)
    if not lines:
        return blank(f"No {name} so far")
    return matrix_chart(
        lines,
        result.names,
        track,
        rows_are="Source" if track in ("prestige", "vp") else "Source or use",
        columns_are=f"{name[0].upper()}{name[1:]} of each player",
    )


def clause_lines(result: Replay, track: Track) -> list[Line]:
    """Name a track's sources in plain words, with the smallest of very many taken together."""
    found = sources(result, track)
    lines: list[Line] = []
    for others, sign in (("other gains", 1), ("other losses", -1)):
        side = [source for source in found if source.total * sign > 0]
        named = side if len(side) <= _MOST_LINES else side[: _MOST_LINES - 1]
        lines += [
            (clause(result.rules, source.reason, source.why), source.amounts) for source in named
        ]
        rest: Counter[str] = Counter()
        for source in side[len(named) :]:
            rest.update(source.amounts)
        if rest:
            lines.append((others, rest))
    return lines
