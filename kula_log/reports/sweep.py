"""A sweep or a tournament, in words, tables and charts."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Final

from engine.settings import show_value
from engine.words import count, join
from kula_log.analysis.stats import ENOUGH_GAMES, fewest_pairs
from kula_log.render import document as d
from kula_log.render.charts import style
from kula_log.render.charts.style import KEYED_LABEL, Spec, field, keyed
from kula_log.reports.measure_words import (
    MEASURE_NAMES,
    cell,
    change,
    figure,
    intervals,
    loop_blocks,
    measures_csv,
    too_few,
    values_of,
)
from kula_log.simulation.effects import Effect
from kula_log.simulation.experiment import MEASURES, SEATS, bounds_of, is_rate
from kula_log.simulation.sweep import Sweep
from kula_log.simulation.tournament import Tournament
from kula_log.simulation.variants import label

_CHARTED: Final = ("turns", "overshoot", "last_turn_share", "lock_in", "lead_changes", "margin")
_MOST_COLUMNS: Final = 6  # variants; more are shown as rows, with the main measures only
_MOST_REAL_GAMES: Final = 100


def heading(result: Sweep) -> str:
    """Say what was played."""
    first = result.variants[0]
    shared = {"players": first.players, "bots": first.bots, **result.fixed, "seed": result.seed}
    shared = {name: value for name, value in shared.items() if name not in result.varied}
    # What all the variants' rule sets have in common, so that a file given as --rules shows.
    rules, *others = (variant.ruleset.split(", ") for variant in result.variants)
    common = [part for part in rules if all(part in other for other in others)]
    if "rules" in result.varied:
        common = []
    elif first.rules_name and "name" not in result.varied:
        common = [first.rules_name]
    parts = dict.fromkeys([*common, *label(shared).split(", ")])
    games = count(result.games, "simulated game")
    worlds = f', in the {result.worlds} worlds of "{result.worlds_name}"' * (result.worlds > 1)
    return f"{count(len(result.variants), 'variant')} of {games}{worlds}: {', '.join(parts)}."


def sweep_blocks(result: Sweep) -> Iterator[d.Block]:
    if looped := next((each for each in result.variants if each.loops), None):
        yield from loop_blocks(looped.loops, f'The variant "{looped.label}" has')
    yield d.Bullets(findings(result))
    yield d.Columns(charts(result), across=3)
    yield table(result)


def table(result: Sweep) -> d.Table:
    variants = result.variants
    is_large = len(variants) > _MOST_COLUMNS
    names = [", ".join(map(show_value, each.settings.values())) or each.label for each in variants]
    rows = [
        [
            MEASURE_NAMES[measure],
            *(cell(each.measures[measure], is_rate(measure), result.games) for each in variants),
        ]
        for measure in (_CHARTED if is_large else MEASURES)
        if not measure.startswith("uses_") and (result.worlds == 1 or measure not in SEATS)
        if any(each.measures[measure].value or measure == "turns" for each in variants)
    ]
    cells = [[", ".join(result.varied) or "measure", *names], *rows]
    headings, *shown = zip(*cells, strict=True) if is_large else cells
    caption = f"{intervals(result.worlds)} n is given where not every game has the measure."
    return d.Table("sweep", "", headings, shown, caption, csv=lambda: to_csv(result), figures=True)


def charts(result: Sweep) -> list[d.Chart]:
    moved = (each.measure for each in result.effects if each.real_games or each.turns_on)
    return [
        d.Chart(MEASURE_NAMES[measure].capitalize(), "", measure_chart(result, measure))
        for measure in [*dict.fromkeys([*moved, *_CHARTED])][: len(_CHARTED)]
    ]


def to_picture(result: Sweep) -> str:
    """Return all the charts as one SVG."""
    title = {
        "text": heading(result),
        "subtitle": intervals(result.worlds).replace("In brackets", "The bars"),
    }
    return side_by_side({each.title: each.spec for each in charts(result)}, title)


def findings(result: Sweep) -> list[str]:
    """Say what each setting does, with a line for each measure that it moves."""
    finished = max(variant.games - variant.unfinished for variant in result.variants)
    if finished < ENOUGH_GAMES:
        return [too_few(finished), *_unfinished(result)]
    lines = []
    for setting, of_setting in groupby(result.effects, lambda each: each.setting):
        untold = []
        for measure, own in groupby(of_setting, lambda each: each.measure):
            effects = list(own)
            if told := [each for each in effects if each.real_games or each.turns_on]:
                lines.append(_told(told, result.worlds))
            elif any(each.change.value for each in effects):
                untold.append(MEASURE_NAMES[measure])
        if untold:
            lines.append(f"{setting}: these games cannot tell if it moves {join(untold, 'or')}.")
        elif not any(line.startswith(f"{setting} ") for line in lines):
            lines.append(f"{setting} made no difference to any measure.")
    tests = len(result.effects) or 1
    if any(each.change.value for each in result.effects) and finished < fewest_pairs(tests):
        lines.append(
            f"It takes {fewest_pairs(tests)} games of each to show even a large difference."
        )
    return [*lines, *_seats(result), *_unfinished(result)]


def _told(effects: Sequence[Effect], worlds: int) -> str:
    """Tell the largest rise and the largest fall of one measure."""
    by_size = sorted(effects, key=lambda each: each.change.value or 0)
    ends = by_size[0], by_size[-1]
    if (ends[0].change.value or 0) * (ends[1].change.value or 0) > 0:
        ends = (max(ends, key=lambda each: abs(each.change.value or 0)),) * 2
    told = [each for each in effects if each in ends]
    first, measure = told[0], told[0].measure
    moves = (f"{_change(each)} at {show_value(each.value)}" for each in told)
    said = (
        f"{first.setting} moves {MEASURE_NAMES[measure]}, from {figure(measure, first.before)} at"
        f" {show_value(first.baseline)}: {join(moves)}."
    )
    if turning := next((each for each in told if each.turns_on), None):
        sides = (f"{change(measure, side.change)} with {values_of(side)}" for side in turning.sides)
        at = f" at {show_value(turning.value)}" * (len(told) > 1)
        return f"{said} That turns on {turning.turns_on}{at}: {join(sides)}."
    if any(each.verdict != "holds" for each in told):
        said += " These games cannot tell if it does so in every world."
    elif worlds > 1:
        reaches_zero = any((each.change.low or 0) * (each.change.high or 0) < 0 for each in told)
        said += f" It holds across worlds{', though some show next to none' * reaches_zero}."
    games = min(each.real_games or 0 for each in told)
    real = f"about {games}" if games <= _MOST_REAL_GAMES else f"over {_MOST_REAL_GAMES}"
    return f"{said} A change of that size would take {real} real games each way to show."


def _change(effect: Effect) -> str:
    found, measure = effect.change, effect.measure
    said = change(measure, found.value or 0)
    if found.low is None or found.high is None:
        return said
    most = bounds_of(measure)[1]
    ends = max(found.low, -most), min(found.high, most)
    low, high = (figure(measure, end, signed=True) for end in ends)
    return f"{said} ({low} to {high})"


def to_csv(result: Sweep) -> str:
    """Return a row for each variant and measure."""
    rows = (
        ([*map(show_value, each.settings.values()), each.games], each.measures)
        for each in result.variants
    )
    return measures_csv([*result.varied, "games"], rows)


def _seats(result: Sweep) -> list[str]:
    return [
        f"Seat {each.seat} wins {each.wins.value:.0%} of games ({each.variant}), where"
        f" {each.fair:.0%} is fair."
        for each in result.seat_advantages
        if each.beyond_noise
    ]


def _unfinished(result: Sweep) -> Iterator[str]:
    if unfinished := sum(variant.unfinished for variant in result.variants):
        yield (
            f"{count(unfinished, 'game')} hit the cap unfinished. The other measures are of the"
            " finished games only, so they flatter a variant with many such."
        )


def side_by_side(charts: dict[str, Spec], title: Spec) -> str:
    """Draw charts under their titles as one SVG, three across."""
    panels = [
        {key: spec[key] for key in ("height", "data", "encoding", "layer")}
        | {"title": {"text": name, "fontSize": 13, "frame": "group"}}
        | {"width": max(215, 50 * len({row["place"] for row in spec["data"]["values"]}))}
        for name, spec in charts.items()
    ]
    config = style.config() | {"background": style.LIGHT.paper}
    layout = {"padding": 12, "columns": 3, "spacing": 28}
    return style.to_svg({"title": title, "config": config, "concat": panels, **layout})


def measure_chart(result: Sweep, measure: str) -> Spec:
    """The first varied setting runs along the chart, and the others make its series."""
    along = next(iter(result.varied), "")
    places: dict[str, int] = {}
    series: dict[str, int] = {}
    rows = []
    for variant in result.variants:
        others, found = dict(variant.settings), variant.measures[measure]
        place, name = show_value(others.pop(along, variant.label)), label(others)
        rows.append(
            {
                "place": keyed(places.setdefault(place, len(places)), style.label(place, 10, 3)),
                "series": keyed(series.setdefault(name, len(series)), style.label(name, 60)),
                "value": found.value,
                "low": found.low if found.n >= ENOUGH_GAMES else None,
                "high": found.high if found.n >= ENOUGH_GAMES else None,
            }
        )
    legend = {"labelExpr": KEYED_LABEL, "title": None, "labelLimit": 400, "symbolOpacity": 1}
    by_series = field("series", "nominal", legend=legend if len(series) > 1 else None)
    axis = {"format": "~%" if is_rate(measure) else "~f", "tickCount": 5}
    upward: Spec = {"title": None, "scale": {"zero": False}, "axis": axis}
    line = {"type": "line", "strokeWidth": 1.5, "opacity": 0.5}
    point = {"type": "point", "filled": True, "size": 60, "opacity": 1}
    layers: list[Spec] = [
        {"mark": line, "encoding": {"y": field("value", **upward)}},
        {"mark": "rule", "encoding": {"y": field("low", **upward), "y2": {"field": "high"}}},
        {"mark": point, "encoding": {"y": field("value", **upward)}},
    ]
    encoding = {
        "x": field(
            "place", "ordinal", title=along, axis={"labelExpr": KEYED_LABEL, "labelAngle": 0}
        ),
        "xOffset": field("series", "nominal", scale={"paddingOuter": 2}),
        "color": by_series,
    }
    description = f"{measure} of each variant, with 95% intervals"
    return style.chart(description, 160, layers, data={"values": rows}, encoding=encoding)


def tournament_document(result: Tournament) -> d.Document:
    played = count(result.games, "simulated game")
    played += f" in {result.worlds} worlds" * (result.worlds > 1)
    title = f"{played}, {result.players} players, rules {result.ruleset}, seed {result.seed}."
    headings = ["bot", "games", "seats", "wins for each seat", "score", "prestige", "VP"]
    rows: list[tuple[d.Cell, ...]] = [
        (
            *(each.bot, each.wins.n, each.seats, cell(each.wins, True, each.wins.n)),
            *(cell(total, False, total.n) for total in (each.score, each.prestige, each.vp)),
        )
        for each in result.entrants
    ]
    caption = (
        f"In brackets are 95% intervals. A fair share of the wins is {1 / result.players:.0%}."
    )
    table = d.Table("bots", "", headings, rows, caption, figures=True)
    return d.Document(title, [d.Bullets(rankings(result)), table])


def rankings(result: Tournament) -> list[str]:
    lines = [
        f"{each.bot} is stronger than {join(each.stronger_than)}."
        for each in result.entrants
        if each.stronger_than
    ]
    if (finished := result.games - result.unfinished) < ENOUGH_GAMES:
        lines.append(too_few(finished))
    elif lines:
        lines.append("No other gap is more than noise in this many games.")
    else:
        lines.append("This many games cannot tell which is stronger: no gap is more than noise.")
    if result.unfinished:
        lines.append(f"Unfinished at the cap, and counted for nobody: {result.unfinished:,}.")
    return lines
