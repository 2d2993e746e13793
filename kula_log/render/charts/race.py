"""Charts with a line for each player, event by event: the race, and the chances of winning."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import ceil, sqrt
from typing import Final

from engine.replay import Replay
from kula_log.analysis.score_history import Basis, Moment, by_event, is_move, last_turn
from kula_log.render.board.pieces import is_in_view
from kula_log.render.charts.style import (
    LIGHT,
    Row,
    Spec,
    by_seat,
    chart,
    field,
    name_labels,
    tooltip,
)
from kula_log.render.colours import SEAT_SHAPES
from kula_log.support.text import printable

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


BASIS_NAMES: Final = {"prestige": "Prestige", "vp": "VP", "score": "Projected score"}
_SQUEEZE_ABOVE: Final = 150


def race_chart(result: Replay, basis: Basis) -> Spec:
    """Draw a line for each player. A click selects the `seq` of the nearest point, as `moment`.

    A line stops where the log does not know the total, and breaks where the total is restated.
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
    return chart(f"{title} of each player, by turn", HEIGHT, layers, datasets={"race": points})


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
