"""Everyone's chance of winning, event by event."""

from collections.abc import Callable, Sequence
from itertools import groupby
from math import ceil
from typing import Final

from engine.replay import Replay
from kula_log.analysis.review.result import Review
from kula_log.analysis.score_history import last_turn
from kula_log.render.charts.race import (
    HEIGHT,
    MOST_MOMENTS,
    holes,
    name_tags,
    place_of,
    turn_axis,
)
from kula_log.render.charts.style import (
    CLICKS_ONLY,
    LIGHT,
    Row,
    Spec,
    by_seat,
    chart,
    field,
    tooltip,
)
from kula_log.support.text import printable

_WIDENING: Final = 1.6  # chances hardly move at first, and swing most in the last turns


def chances_chart(review: Review, flags: Sequence[int], percent: Callable[[float], str]) -> Spec:
    """Draw a line for each player, and number the events in `flags` from 1 along the top.

    The lines break off while totals are unknown, or go on faintly if they never are known again.
    A click selects the `seq` of the nearest point, as `moment`.
    """
    result, last = review.result, len(review.chances) - 1
    seqs = sorted({*range(0, last, ceil((last + 1) / MOST_MOMENTS)), *flags, last})
    unsure = {seq for seq in seqs if not result.known.has_points_after(seq)}
    last_known = max(set(seqs).difference(unsure), default=0)
    points = [
        {"seat": seat, "player": printable(name), "chance": round(chance, 3)}
        | {"words": percent(chance), "seq": seq, "at": place_of(result, seq)}
        | {"stretch": stretch, "opacity": 0.3 if is_unsure else 1}
        for stretch, (is_unsure, run) in enumerate(groupby(seqs, unsure.__contains__))
        for seq in run
        if not is_unsure or seq > last_known
        for seat, (name, chance) in enumerate(review.chances[seq].items())
    ]
    x, turn_lines = turn_axis(result, LIGHT.faint)
    x["title"] = "Turn (later turns are drawn wider)"
    x["scale"] |= {"type": "pow", "exponent": _WIDENING}
    axis = {"format": ".0%", "values": [0, 0.25, 0.5, 0.75, 1], "domain": False, "ticks": False}
    y = field("chance", title=None, scale={"domain": [0, 1]}, axis=axis | {"labelPadding": 6})
    line = {"x": x, "y": y, "color": by_seat()}
    latest = next(filter(None, reversed(review.chances)), {})
    ends = {
        seat: (n, percent(n) if review.chances[last] else "?")
        for seat, n in enumerate(latest.values())
    }
    select = {"type": "point", "fields": ["seq"], "nearest": True, "toggle": False}
    tips = tooltip(player="Player", words="Win chance", seq="Event")
    layers = [
        *holes(result, "score", x),
        turn_lines,
        *(_flags(result, flags, x) if flags else ()),
        {
            "data": {"name": "chances"},
            "mark": {"type": "line", "strokeWidth": 2, "strokeJoin": "round", "aria": False},
            "encoding": line
            | {
                "order": field("seq"),
                "detail": field("stretch", "nominal"),
                "opacity": field("opacity", scale=None),
            },
        },
        *name_tags(result, ends),
        {
            "name": CLICKS_ONLY,
            "data": {"name": "chances"},
            "params": [{"name": "moment", "select": select}],
            "mark": {"type": "point", "opacity": 0, "aria": False},
            "encoding": line | {"tooltip": tips},
        },
    ]
    description = "Each player's chance of winning, by turn"
    return chart(description, HEIGHT, layers, datasets={"chances": points})


def _flags(result: Replay, flags: Sequence[int], x: Spec) -> list[Spec]:
    """Number the flagged events. One that is close to another stands a step higher."""

    def across(at: float) -> float:
        return float(max(at, 0) ** _WIDENING)

    room = (across(last_turn(result) + 0.5) - across(result.turn_of(0) - 0.5)) / 13
    rows: list[Row] = []
    for number, seq in enumerate(flags, 1):
        at = place_of(result, seq)
        near = {row["top"] for row in rows if abs(across(at) - across(row["at"])) < room}
        top = next(top for top in range(-10, -20 * len(flags) - 1, -19) if top not in near)
        rows.append({"number": number, "at": at, "top": top})
    colours, data = LIGHT, {"values": rows}
    place = {"x": x, "y": {"value": {"expr": "datum.top"}}}
    stem = {"type": "rule", "strokeDash": [2, 3], "aria": False}
    disc = {"type": "circle", "size": 290, "color": colours.ink, "opacity": 1, "aria": False}
    digit = {"type": "text", "color": colours.paper, "fontWeight": "bold", "dy": 0.5}
    return [
        {"data": data, "mark": stem, "encoding": place | {"y2": {"value": "height"}}},
        {"data": data, "mark": disc, "encoding": place},
        {"data": data, "mark": digit, "encoding": place | {"text": field("number")}},
    ]
