"""A Sankey of two columns. A player who is on both sides is drawn twice, so there are no cycles."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final

from msgspec import Struct

from engine.events import Track
from kula_log.render.charts.style import (
    LIGHT,
    Row,
    Spec,
    by_seat,
    chart,
    field,
    label,
    name_labels,
    tooltip,
)
from kula_log.render.wording import TRACK_NAMES
from kula_log.support.text import printable

_FLOW_HEIGHT: Final = 190  # of all ribbons together
_LINE_HEIGHT: Final = 13
_GAP: Final = 7
_NODE_WIDTH: Final = 7
_HEADING_HEIGHT: Final = 22


class Node(Struct, frozen=True):
    """A player, with their seat from 0, or a clause."""

    name: str
    seat: int | None = None


def sankey_chart(
    flows: Mapping[tuple[Node, Node], int],
    track: Track,
    *,
    headings: tuple[str, str],
) -> Spec:
    """Draw flows, all above zero. A ribbon has the colour of the first player whom it touches."""
    scale = _FLOW_HEIGHT / sum(flows.values())
    sides = [_side(flows, side) for side in (0, 1)]
    players = {node.seat: node.name for side in sides for node in side if node.seat is not None}
    labels = name_labels([players.get(seat, "") for seat in range(max(players, default=0) + 1)])
    columns = [_stack(totals, scale, labels) for totals in sides]
    height = max(column[-1]["bottom"] for column in columns)
    for column in columns:
        shift = _HEADING_HEIGHT + (height - column[-1]["bottom"]) / 2
        for row in column:
            row.update({key: row[key] + shift for key in ("y", "y2", "text_y")})

    x = field("x", scale={"domain": [0, 1]}, axis=None)
    span = {"y": field("y", scale=None), "y2": {"field": "y2"}}
    ribbons = {
        "data": {"name": "ribbons"},
        "mark": {"type": "area", "interpolate": "basis", "opacity": 0.45, "aria": False},
        "encoding": {
            "x": x,
            **span,
            "color": by_seat(),
            "detail": field("ribbon", "nominal"),
            "tooltip": tooltip(source=headings[0], target=headings[1], amount=TRACK_NAMES[track]),
        },
    }
    layers = [ribbons]
    for side, heading in enumerate(headings):
        layers += _column_layers(side, heading, span, LIGHT.muted)
    datasets = {"ribbons": _ribbons(flows, sides, columns, scale)}
    datasets |= {f"nodes{side}": column for side, column in enumerate(columns)}
    description = f"{TRACK_NAMES[track]}: {headings[0]} to {headings[1]}"
    return chart(description, round(height) + _HEADING_HEIGHT, layers, datasets=datasets)


def _side(flows: Mapping[tuple[Node, Node], int], side: int) -> dict[Node, int]:
    """Return a column's totals, with players in seat order and clauses in the order given."""
    totals: Counter[Node] = Counter()
    for ends, amount in flows.items():
        totals[ends[side]] += amount
    return dict(sorted(totals.items(), key=lambda entry: entry[0].seat or 0))


def _stack(totals: Mapping[Node, int], scale: float, labels: Mapping[str, str]) -> list[Row]:
    """Give each node room for its bar or its label, whichever is taller."""
    rows, top = [], 0.0
    for node, amount in totals.items():
        name = label(node.name, 24, lines=2) if node.seat is None else labels[node.name]
        lines = name.count("\n") + 1
        room = max(amount * scale, lines * _LINE_HEIGHT)
        middle = top + room / 2
        rows.append(
            {
                "seat": -1 if node.seat is None else node.seat,
                "text": f"{name} · {amount:,}",
                "text_y": middle - (lines - 1) * _LINE_HEIGHT / 2,
                "y": middle - amount * scale / 2,
                "y2": middle + amount * scale / 2,
                "bottom": top + room,
            }
        )
        top += room + _GAP
    return rows


def _ribbons(
    flows: Mapping[tuple[Node, Node], int],
    sides: Sequence[Mapping[Node, int]],
    columns: Sequence[Sequence[Row]],
    scale: float,
) -> list[Row]:
    left, right = (
        {node: row["y"] for node, row in zip(side, column, strict=True)}
        for side, column in zip(sides, columns, strict=True)
    )
    rows: list[Row] = []
    in_order = sorted(flows, key=lambda ends: (left[ends[0]], right[ends[1]]))
    for number, (source, target) in enumerate(in_order):
        amount = flows[source, target]
        ribbon = {"ribbon": number, "seat": target.seat if source.seat is None else source.seat}
        tips = {"source": printable(source.name), "target": printable(target.name)}
        bend = ((0, left[source]), (0.3, left[source]), (0.7, right[target]), (1, right[target]))
        rows += [
            {**ribbon, **tips, "amount": amount, "x": x, "y": y, "y2": y + amount * scale}
            for x, y in bend
        ]
        left[source] += amount * scale
        right[target] += amount * scale
    return rows


def _column_layers(side: int, heading: str, span: Spec, muted: str) -> list[Spec]:
    data, outward = {"name": f"nodes{side}"}, 1 if side else -1
    edge = {"x": {"value": "width" if side else 0}}
    bar = {"type": "rule", "strokeWidth": _NODE_WIDTH, "xOffset": outward * _NODE_WIDTH / 2}
    colour = {"condition": {"test": "datum.seat < 0", "value": muted}, **by_seat()}
    words = {"type": "text", "align": "left" if side else "right"}
    names = words | {"dx": outward * (_NODE_WIDTH + 4), "lineBreak": "\n"}
    return [
        {"data": data, "mark": bar | {"aria": False}, "encoding": edge | span | {"color": colour}},
        {
            "data": data,
            "mark": names | {"lineHeight": _LINE_HEIGHT},
            "encoding": edge | {"y": field("text_y", scale=None), "text": field("text", "nominal")},
        },
        {
            "data": {"values": [{}]},
            "mark": words | {"text": heading, "color": muted},
            "encoding": edge | {"y": {"value": 6}},
        },
    ]
