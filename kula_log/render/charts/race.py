"""Charts with a line for each player, event by event: the race, and the chances of winning."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from math import ceil, sqrt
from typing import Final

from engine.replay import Replay
from kula_log.analysis.review.result import Review
from kula_log.analysis.score_history import Basis, Moment, by_event, is_move, last_turn
from kula_log.render.board.pieces import is_in_view
from kula_log.render.charts.style import (
    CLICKS_ONLY,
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
