"""An answer's figures with their 95% intervals, for the dashboard and the balance report."""

from typing import Final

from engine.words import count, join
from kula_log.analysis.groups import Group
from kula_log.questions.groups import GameGroups, group_names
from kula_log.questions.sentences import AnswerSection, Figures, capital
from kula_log.render.charts.style import (
    LIGHT,
    Row,
    Spec,
    chart,
    field,
    label,
    tooltip,
)
from kula_log.render.colours import SEAT_SHAPES
from kula_log.support.text import printable

# Not the seats' colours, which mean players. Each group has a shape too.
GROUP_COLOURS: Final = ("#7C66D9", "#2AA6A0", "#D6604D", "#A59A2E", "#8A94A3", "#C257B0")
MOST_LINES: Final = 16  # a log may have any number of labels

_LABEL_HEIGHT, _BAR_HEIGHT, _LINE_GAP = 16, 15, 7  # pixels
_LETTER_WIDTH: Final = 6
_COLOUR, _SHAPE = (
    field(
        "index",
        "nominal",
        scale={"domain": list(range(len(marks))), "range": list(marks)},
        legend=None,
    )
    for marks in (GROUP_COLOURS, SEAT_SHAPES)
)
_TOOLTIP: Final = tooltip(
    name="Games", label="Figure", shown="Answer", interval="95% interval", games="Sample size"
)


def answer_chart(section: AnswerSection, census: GameGroups) -> Spec:
    """Draw a section for a census of at most `len(GROUP_COLOURS)` groups. It needs `key_chart`."""
    rows = _rows(section, census)
    height, layers = _by_turn(section, rows) if section.by_turn else _by_label(section, rows)
    return _chart(printable(section.part.title), height, layers, rows)


def key_chart(census: GameGroups, *, letters: int = 54) -> Spec:
    """Draw the key that all the charts of a census share."""
    names, rows, y = group_names(census.groups), [], 0
    for index, (group, games) in enumerate(census.groups.items()):
        lines = label(f"{count(games, 'game')}: {names[group].full}", letters, 5).split("\n")
        for number, line in enumerate(lines):
            rows.append({"index": index, "first": not number, "text": line, "y": y + 8})
            y += _LABEL_HEIGHT
    y_is = {"y": field("y", scale=None)}
    layers: list[Spec] = [
        {
            "mark": {"type": "point", "filled": True, "opacity": 1, "size": 70, "x": 6},
            "encoding": y_is | {"color": _COLOUR, "shape": _SHAPE},
            "transform": [{"filter": "datum.first"}],
        },
        {
            "mark": {"type": "text", "align": "left", "x": 18},
            "encoding": y_is | {"text": field("text", "nominal")},
        },
    ]
    return _chart("The groups of games", y, layers, rows)


def chart_note(section: AnswerSection) -> str:
    """Return what a reader needs beside the chart."""
    notes = [section.part.note]
    if section.by_turn:
        first, last = (sum(e.n for e in section.lines[at].estimates.values()) for at in (0, -1))
        if last < first:
            notes.append(f"The first turn has {count(first, 'game')}, and the last has {last:,}.")
    elif len(section.lines) > MOST_LINES:
        notes.append(f"The table has {len(section.lines) - MOST_LINES:,} more.")
    if any(section.even_chance(group) for line in section.lines for group in line.estimates):
        notes.append("The upright mark is an even chance.")
    return " ".join(filter(None, notes))


def _chart(description: str, height: int, layers: list[Spec], rows: list[Row]) -> Spec:
    spec = chart(description, height, layers, data={"values": rows})
    spec["config"]["aria"] = False  # a table of the same figures serves a screen reader better
    return spec


def _rows(section: AnswerSection, census: GameGroups) -> list[Row]:
    figures, names = Figures(section), group_names(census.groups)
    indexes: dict[Group, int] = {group: index for index, group in enumerate(census.groups)}
    rows, y = [], 0
    for line in section.lines if section.by_turn else section.lines[:MOST_LINES]:
        heading = {"heading": label(capital(line.label), 56), "heading_y": y + _LABEL_HEIGHT / 2}
        y += _LABEL_HEIGHT
        for group in sorted(line.estimates, key=indexes.__getitem__):
            estimate, games = line.estimates[group], census.groups[group]
            shown = figures.number(estimate.value)
            rows.append(
                {
                    **heading,
                    "index": indexes[group],
                    "origin": group.origin,
                    "name": printable(names[group].full),
                    "label": printable(capital(line.label)),
                    "turn": line.turn,
                    "value": estimate.value,
                    "low": estimate.low,
                    "high": estimate.high,
                    "chance": section.even_chance(group),
                    "games": count(estimate.n, "game"),
                    "shown": shown,
                    "interval": figures.interval(estimate) or "none: one game, or all alike",
                    "text": f"{shown} {figures.brackets(estimate, games)}",
                    "y": y + _BAR_HEIGHT / 2,
                }
            )
            heading = {}
            y += _BAR_HEIGHT
        y += _LINE_GAP
    return rows


def _by_label(section: AnswerSection, rows: list[Row]) -> tuple[int, list[Spec]]:
    room = round(_LETTER_WIDTH * max(len(row["text"]) for row in rows)) + 14
    end = f"max(width - {room}, 60)"
    value = _value(section, rows, {"range": [0, {"expr": end}]})
    y = field("y", scale=None)
    layers = [
        {
            "mark": {"type": "rule", "strokeWidth": _BAR_HEIGHT - 3, "opacity": 0.25},
            "encoding": {"x": value, "x2": {"datum": 0}, "y": y, "color": _COLOUR},
        },
        {
            "mark": {"type": "rule", "strokeWidth": 2},
            "encoding": {"x": field("low"), "x2": {"field": "high"}, "y": y, "color": _COLOUR},
        },
        {
            "mark": {
                "type": "tick",
                "color": LIGHT.ink,
                "size": _BAR_HEIGHT,
                "thickness": 1.5,
                "orient": "vertical",
            },
            "encoding": {"x": field("chance"), "y": y},
        },
        _points({"x": value, "y": y}),
        {
            "mark": {"type": "text", "align": "left", "x": {"expr": f"{end} + 10"}, "fontSize": 11},
            "encoding": {"text": field("text", "nominal"), "y": y},
        },
        {
            "mark": {"type": "text", "align": "left", "x": 0},
            "encoding": {"text": field("heading", "nominal"), "y": field("heading_y", scale=None)},
            "transform": [{"filter": "isValid(datum.heading)"}],
        },
    ]
    return round(rows[-1]["y"]) + _BAR_HEIGHT, layers


def _by_turn(section: AnswerSection, rows: list[Row]) -> tuple[int, list[Spec]]:
    value = _value(section, rows, {})
    first, last = rows[0]["turn"], rows[-1]["turn"]
    indexes = sorted({row["index"] for row in rows})
    for row in rows:  # side by side, so that no group's interval hides another's
        row["x"] = row["turn"] + (indexes.index(row["index"]) - (len(indexes) - 1) / 2) / 8
    turn = field(
        "x",
        title=_labelled("Turn", rows),
        scale={"domain": [first - 0.5, last + 0.5], "nice": False},
        axis={
            "values": list(range(first, last + 1, (last - first) // 15 + 1)),
            "format": "d",
            "grid": False,
        },
    )
    band = {"x": turn, "y": field("low"), "y2": {"field": "high"}, "color": _COLOUR}
    layers = [
        {
            "mark": {"type": "line", "strokeWidth": 1.5},
            "encoding": {"x": turn, "y": value, "color": _COLOUR},
        },
        {"mark": {"type": "rule", "strokeWidth": 2.5, "opacity": 0.6}, "encoding": band},
        _points({"x": turn, "y": value}),
    ]
    return 170, layers


def _labelled(title: str, rows: list[Row]) -> list[str]:
    """Put in an axis's title what the games are, so that a chart copied alone still says so."""
    origins = list(dict.fromkeys(row["origin"] for row in rows))
    return [title] if origins == ["table"] else [title, f"{capital(join(sorted(origins)))} games"]


def _points(encoding: Spec) -> Spec:
    mark = {"type": "point", "filled": True, "opacity": 1, "size": 50}
    return {
        "mark": mark,
        "encoding": encoding | {"color": _COLOUR, "shape": _SHAPE, "tooltip": _TOOLTIP},
    }


def _value(section: AnswerSection, rows: list[Row], scale: Spec) -> Spec:
    """Encode the figure. An interval from very few games is cut off, or it would hide the rest."""
    values = [0.0, *(row[name] for row in rows for name in ("value", "chance") if row[name])]
    ends = [*values, *(row[name] for row in rows for name in ("low", "high") if row[name])]
    reach = 1.0 if section.part.is_share else max(values) - min(values)
    domain = [max(min(ends), min(values) - reach), min(max(ends), max(values) + reach) or 1]
    unit = label(capital(section.part.unit), 40)
    return field(
        "value",
        title=unit if section.by_turn else _labelled(unit, rows),
        scale={"domain": domain, "nice": 4, "clamp": True, **scale},
        axis={
            "format": "~%" if section.part.is_share else ",~r",
            "tickCount": 4,
            "grid": section.by_turn,
        },
    )
