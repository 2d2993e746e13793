"""The race in prestige, VP or projected score, event by event."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, sqrt
from typing import Final

from engine.replay import Replay
from kula_log.analysis.score_history import Basis, Moment, by_event, is_move, last_turn
from kula_log.render.board.prestige_track import is_in_view
from kula_log.render.charts.style import (
    LIGHT,
    Row,
    Spec,
    by_seat,
    chart,
    field,
    tooltip,
)
from kula_log.render.charts.turn_axis import (
    HEIGHT,
    MOST_MOMENTS,
    edge_of,
    holes,
    name_tags,
    place_of,
    turn_axis,
)
from kula_log.render.colours import SEAT_SHAPES
from kula_log.support.escaping import printable

BASIS_NAMES: Final = {"prestige": "Prestige", "vp": "VP", "score": "Projected score"}
_SQUEEZE_ABOVE: Final = 150


def race_chart(
    result: Replay,
    basis: Basis,
    *,
    cursor: int | None = None,
) -> Spec:
    """Draw a line for each player. A click selects the `seq` of the nearest point, as `moment`.

    A line stops where the log does not know the total, and breaks where the total is restated.
    `cursor` marks an event, and changes only a dataset, so a browser need not draw the chart anew.
    """
    colours, title = LIGHT, BASIS_NAMES[basis]
    points = _points(result, basis)
    values = [0, *(point["value"] for point in points)]
    end = result.rules.track_end or 0
    shows_end = basis == "prestige" and end > 0 and is_in_view(end, max(values))
    low, high = min(values), max(*values, end if shows_end else 1)
    high += (high - low) / 20
    # A score is VP times a rising multiplier, so on an even scale only the last turns would show.
    squeezed = basis == "score" and low == 0 and high > _SQUEEZE_ABOVE
    x, turn_lines = turn_axis(result, colours.faint)
    y = _value_axis(title, low, high, squeezed)
    marks = {"color": by_seat(), "shape": by_seat(SEAT_SHAPES)}
    select = {"type": "point", "fields": ["seq"], "nearest": True, "toggle": False}
    tips = tooltip(player="Player", value=title, change="Change", turn="Turn", seq="Event")
    last = by_event(result)[-1]
    ends = {
        seat: (
            _height_of(value, low, high, squeezed),
            f"{value:,}" if last.is_known(basis, seat) else "?",
        )
        for seat, value in {point["seat"]: point["value"] for point in points}.items()
    }

    layers = [
        *holes(result, basis, x),
        turn_lines,
        *(_end_line(end, y, colours.muted) if shows_end else ()),
        {
            "data": {"name": "race"},
            "mark": {"type": "line", "interpolate": "step-after", "strokeWidth": 2, "aria": False},
            "encoding": {"x": x, "y": y, "color": by_seat(), "order": field("at")}
            | {"detail": field("stretch", "nominal")},
        },
        *name_tags(result, ends),
        {
            "data": {"name": "race"},
            "transform": [{"filter": "datum.moved"}],
            "params": [{"name": "moment", "select": select}],
            "mark": {"type": "point", "filled": True, "size": 26, "opacity": 1, "aria": False},
            "encoding": {"x": x, "y": y, **marks, "tooltip": tips},
        },
    ]
    datasets = {"race": points}
    if cursor is not None:
        datasets["cursor"] = [{"at": place_of(result, cursor)}]
        rule = {"type": "rule", "color": colours.ink, "strokeWidth": 1.5, "aria": False}
        layers.insert(-1, {"data": {"name": "cursor"}, "mark": rule, "encoding": {"x": x}})
    return chart(f"{title} of each player, by turn", HEIGHT, layers, datasets=datasets)


@lru_cache(maxsize=12)
def _points(result: Replay, basis: Basis) -> list[Row]:
    """Return the first value of each stretch of a line, every change to it, and its last."""
    stride = ceil(len(by_event(result)) / MOST_MOMENTS)
    rows = []
    for seat, name in enumerate(result.names):
        for moments, until in _stretches(result, basis, seat):
            first, *later = moments
            value = first.values(basis)[seat]
            marks = [(first.seq, value, 0)]
            for moment in later[::-stride][::-1]:
                if change := moment.values(basis)[seat] - value:
                    value += change
                    marks.append((moment.seq, value, change))
            places = [*(place_of(result, seq) for seq, _, _ in marks), edge_of(result, until)]
            marks.append((len(result.events) if until is None else until, value, 0))
            line = {"seat": seat, "player": printable(name), "stretch": first.seq}
            own = [
                line
                | {"seq": seq, "turn": min(result.turn_of(seq), last_turn(result)), "at": at}
                | {"value": value, "change": f"{change:+,}", "moved": change != 0}
                for at, (seq, value, change) in zip(places, marks, strict=True)
            ]
            if first.seq:
                own[0] |= {"change": "not recorded", "moved": True}
            rows += own
    return rows


def _stretches(
    result: Replay, basis: Basis, seat: int
) -> Iterator[tuple[list[Moment], int | None]]:
    """Yield each unbroken run of a seat's known totals, with its last event if it stops early."""
    run: list[Moment] = []
    for moment in by_event(result):
        is_known = moment.is_known(basis, seat)
        if run:
            differs = moment.values(basis)[seat] != run[-1].values(basis)[seat]
            if not is_known or (differs and not is_move(result, moment)):
                yield run, moment.seq - 1
                run = []
        if is_known:
            run.append(moment)
    if run:
        yield run, None


def _value_axis(title: str, low: float, high: float, squeezed: bool) -> Spec:
    axis: Spec = {"format": ",d", "domain": False, "ticks": False, "labelPadding": 6}
    scale = {"domain": [low, high], "nice": False, "type": "sqrt" if squeezed else "linear"}
    if not squeezed:
        return field(
            "value", title=title, scale=scale, axis=axis | {"tickCount": min(6, int(high - low))}
        )
    round_numbers = (
        digit * 10**power for power in range(len(f"{high:.0f}")) for digit in (1, 2, 5)
    )
    ticks = [0, *(tick for tick in round_numbers if high / 40 <= tick <= high)]
    return field(
        "value", title=f"{title} (square-root scale)", scale=scale, axis=axis | {"values": ticks}
    )


def _height_of(value: int, low: float, high: float, squeezed: bool) -> float:
    """Return how far up the plot a value lies, from 0 to 1."""
    share = (value - low) / (high - low)
    return sqrt(share) if squeezed else share


def _end_line(end: int, y: Spec, colour: str) -> list[Spec]:
    line = {"data": {"values": [{"value": end}]}, "encoding": {"y": y}}
    words = {"type": "text", "text": f"The track ends at {end}", "color": colour}
    return [
        line | {"mark": {"type": "rule", "strokeDash": [5, 4], "aria": False}},
        line | {"mark": words | {"x": 4, "dy": 10, "align": "left"}},
    ]
