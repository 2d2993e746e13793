"""What the charts with a line for each player share: an axis of turns, its holes, the names."""

from collections.abc import Mapping
from itertools import pairwise
from math import ceil
from typing import Final

from engine.replay import Replay
from kula_log.analysis.score_history import Basis, by_event, last_turn
from kula_log.render.charts.style import LIGHT, Row, Spec, by_seat, field, name_labels
from kula_log.render.colours import SEAT_SHAPES

HEIGHT: Final = 220
MOST_MOMENTS: Final = 1500  # several times any real game's; a longer log is thinned to this
_LINE_HEIGHT: Final = 14
_MOST_TICKS: Final = 14


def turn_axis(result: Replay, colour: str) -> tuple[Spec, Spec]:
    """Return the x encoding, and the layer of lines that separate the turns."""
    first, last = result.turn_of(0), last_turn(result)
    turns = range(first, last + 1, ceil((last + 1 - first) / _MOST_TICKS))
    axis = {"values": list(turns), "format": "d", "grid": False, "ticks": False, "labelPadding": 6}
    x = field(
        "at",
        title="Turn" if first else "Turn (0 is the opening)",
        scale={"domain": [first - 0.5, last + 0.5], "nice": False, "zero": False},
        axis=axis | {"labelOverlap": "greedy", "labelSeparation": 4, "labelFlush": False},
    )
    return x, {
        "data": {"values": [{"at": turn - 0.5} for turn in turns]},
        "mark": {"type": "rule", "color": colour, "aria": False},
        "encoding": {"x": x},
    }


def place_of(result: Replay, seq: int) -> float:
    """Return where an event lies on an axis of turns. A turn's events are spread around it."""
    turn = result.turn_of(seq)
    if turn > last_turn(result):  # a note or a check after the last rot
        return last_turn(result) + 0.5
    if seq and not result.known.has_moves:  # the order of its lines within a turn means nothing
        return turn
    before, last = result.end_of_turn(turn - 1), result.end_of_turn(turn)
    return round(turn - 0.5 + (seq - before) / max(last - before, 1), 4)


def edge_of(result: Replay, seq: int | None) -> float:
    """Return where an event lies, or the chart's right edge for None."""
    return last_turn(result) + 0.5 if seq is None else place_of(result, seq)


def holes(result: Replay, basis: Basis, x: Spec) -> list[Spec]:
    """Shade each part of the game in which somebody's total is not known."""
    spans = []
    for before, after in pairwise(by_event(result)):
        if before.is_known(basis) and not after.is_known(basis):
            spans.append({"at": place_of(result, after.seq - 1), "until": edge_of(result, None)})
        elif after.is_known(basis) and not before.is_known(basis):
            spans[-1]["until"] = place_of(result, after.seq)
    if not spans:
        return []
    colours, data = LIGHT, {"values": spans}
    band = {"type": "rect", "color": colours.muted, "opacity": 0.14, "aria": False}
    # The words run down the band, and are left out of one that is too narrow for them.
    words = {"type": "text", "text": "not recorded", "color": colours.muted, "angle": 90}
    room = "scale('x', datum.until) - scale('x', datum.at) > 16"
    words |= {"y": HEIGHT / 2, "dy": -8, "opacity": {"expr": f"{room} ? 1 : 0"}}
    return [
        {"data": data, "mark": band, "encoding": {"x": x, "x2": {"field": "until"}}},
        {"data": data, "mark": words, "encoding": {"x": x}},
    ]


def name_tags(result: Replay, ends: Mapping[int, tuple[float, str]]) -> list[Spec]:
    """Name each line at its end, with the names moved apart where they would overlap.

    `ends` has for each seat how far up the plot its line ends, from 0 to 1, and its last value.
    """
    labels = list(name_labels(result.names).values())
    tags: list[Row] = [
        {"seat": seat, "up": up, "text": f"{labels[seat]} {value}"}
        for seat, (up, value) in sorted(ends.items(), key=lambda end: (end[1][0], -end[0]))
    ]
    marks = {"color": by_seat(), "shape": by_seat(SEAT_SHAPES)}
    gap, floor, ceiling = _LINE_HEIGHT / HEIGHT, 0.0, 1.0
    for tag in tags:
        tag["up"] = max(tag["up"], floor)
        floor = tag["up"] + gap
    for tag in reversed(tags):
        tag["up"] = min(tag["up"], ceiling)
        ceiling = tag["up"] - gap
    data = {"values": tags}
    place = {
        "x": {"value": {"expr": "width + 10"}},
        "y": {"value": {"expr": "(1 - datum.up) * height"}},
    }
    key = {"type": "point", "filled": True, "size": 70, "opacity": 1, "aria": False}
    name = {"type": "text", "align": "left", "dx": 9}
    return [
        {"data": data, "mark": key, "encoding": place | marks},
        {"data": data, "mark": name, "encoding": place | {"text": field("text", "nominal")}},
    ]
