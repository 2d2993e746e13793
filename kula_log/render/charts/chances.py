"""Everyone's chance of winning, event by event."""

from collections.abc import Callable, Sequence
from itertools import groupby
from math import ceil
from typing import Final

from engine.replay import Replay
from kula_log.analysis.review.result import Review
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
# The numbers stand inside the plot, above 100%, since a click outside it selects nothing.
_FLAG, _TOP = 1.14, 1.2
_FLAG_WIDTH: Final = 21  # pixels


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
    numbered, top = _numbered(result, flags), _TOP if flags else 1
    axis = {"format": ".0%", "values": [0, 0.25, 0.5, 0.75, 1], "domain": False, "ticks": False}
    y = field(
        "chance",
        title=None,
        scale={"domain": [0, top], "nice": False},
        axis=axis | {"labelPadding": 6},
    )
    line = {"x": x, "y": y, "color": by_seat()}
    latest = next(filter(None, reversed(review.chances)), {})
    ends = {
        seat: (n / top, percent(n) if review.chances[last] else "?")
        for seat, n in enumerate(latest.values())
    }
    select = {"type": "point", "fields": ["seq"], "nearest": True, "toggle": False}
    tips = tooltip(player="Player", words="Win chance", seq="Event")
    layers = [
        *holes(result, "score", x),
        turn_lines,
        *(_flags(numbered, x, y) if flags else ()),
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
            "data": {"name": "clicks"},
            "params": [{"name": "moment", "select": select}],
            "mark": {"type": "point", "opacity": 0, "aria": False},
            "encoding": {"x": _beside_neighbours(len(flags)), "y": y, "tooltip": tips},
        },
    ]
    description = "Each player's chance of winning, by turn"
    datasets = {"chances": points, "clicks": [*numbered, *points]}
    return chart(description, HEIGHT, layers, datasets=datasets)


def _numbered(result: Replay, flags: Sequence[int]) -> list[Row]:
    in_order = sorted(enumerate(flags, 1), key=lambda flag: flag[1])
    places = [place_of(result, seq) for _, seq in in_order]
    return [
        {"number": number, "seq": seq, "at": places[before], "chance": _FLAG}
        | {"before": before, "player": "", "words": ""}
        # A field for each, since Streamlit's tables turn a list into what Vega cannot index.
        | {f"later{n}": at for n, at in enumerate(places[before + 1 :], 1)}
        for before, (number, seq) in enumerate(in_order)
    ]


def _beside_neighbours(flags: int) -> Spec:
    """Return the x of a point, or of a flag: over its event, or as near as other flags allow."""
    own = "scale('x', datum.at)"
    limits = (
        f"datum.later{n} ? scale('x', datum.later{n}) - {n * _FLAG_WIDTH} : width"
        for n in range(1, flags + 1)
    )
    flag = f"max(datum.before * {_FLAG_WIDTH}, min({', '.join([own, *limits])}))"
    return {"value": {"expr": f"datum.number ? {flag} : {own}"}}


def _flags(rows: list[Row], x: Spec, y: Spec) -> list[Spec]:
    data, place = {"values": rows}, {"x": _beside_neighbours(len(rows)), "y": y}
    stem = {"type": "rule", "strokeDash": [2, 3], "aria": False}
    disc = {"type": "circle", "size": 290, "color": LIGHT.ink, "opacity": 1, "aria": False}
    digit = {"type": "text", "color": LIGHT.paper, "fontWeight": "bold", "dy": 0.5}
    leader = place | {"x2": {"value": {"expr": "scale('x', datum.at)"}}, "y2": {"datum": 1}}
    upright = {"x": x, "y": {"datum": 1}, "y2": {"datum": 0}}
    return [
        {"data": data, "mark": stem, "encoding": upright},
        {"data": data, "mark": stem, "encoding": leader},
        {"data": data, "mark": disc, "encoding": place},
        {"data": data, "mark": digit, "encoding": place | {"text": field("number")}},
    ]
