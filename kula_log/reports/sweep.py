"""A run of simulated games, or a sweep, in words, tables and charts."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Final

from engine.selfplay.markets import COLOUR_RAN_OUT, NO_DELIVERIES
from engine.settings import show_value
from engine.words import count, join
from kula_log.analysis.stats import ENOUGH_GAMES, RISK, Estimate, fewest_pairs, rounded_ends
from kula_log.render import document as d
from kula_log.render.charts import style
from kula_log.render.charts.style import KEYED_LABEL, Spec, field, keyed
from kula_log.simulation.sweep import Sweep, Variant, VariantDifference
from kula_log.simulation.variants import BY_CLAUSE, MEASURES, SEATS, is_rate, label
from kula_log.support.text import not_a_formula

INTERVALS: Final = "In brackets are 95% intervals. A number on which all games agree has none."
CAVEAT: Final = (
    "These figures describe bots on a reconstruction with assumed prices, not people at a table."
)
MEASURE_NAMES: Final = {
    "turns": "turns",
    "ended_by_prestige": "ended on the track",
    "ended_by_colour": "ended by a colour running out",
    "ended_by_no_deliveries": "ended with no deliveries",
    "ended_by_clause": "ended by a clause",
    "unfinished": "unfinished at the cap",
    "top_prestige": "highest final prestige",
    "mean_prestige": "mean final prestige",
    "overshoot": "overshoot",
    "last_turn_share": "last-turn share",
    "margin": "margin",
    "lead_changes": "lead changes",
    "lock_in": "lock-in",
    "runaway": "runaway",
    **{measure: f"wins from seat {seat}" for seat, measure in enumerate(SEATS, 1)},
    "gifts": "gifts",
    "return_rate": "return rate",
    "first_gift_turn": "turn of the first gift",
    "routes_claimed": "routes claimed",
}
_GLOSSARY: Final = {
    "turns": "The length of a game, without the opening.",
    "ended, unfinished": (
        "The share of games with each ending. An unfinished game gives no other measure."
    ),
    "highest and mean final prestige": "The highest and the mean of a game's players, at its end.",
    "overshoot": "How far the highest prestige is past the track's end, if that ended the game.",
    "last-turn share": "The share of all prestige that was gained in the last turn.",
    "margin": "The gap between the best score and the second, as a share of the best.",
    "lead changes": "How often the leader changed, by the score as if each turn were the last.",
    "lock-in": (
        "How far through the game the winner took the lead for good. 100% is the last turn."
    ),
    "runaway": "The share of games won by the player who led halfway through.",
    "wins from a seat": "The share of games won from that seat. A shared win is split.",
    "gifts": "The gifts in a game, without the returns.",
    "return rate": "The share of gifts that were answered with a return.",
    "turn of the first gift": "The turn in which anyone first gave a gift.",
    "routes claimed": "The share of the board's routes that were explored by the end.",
}
_CHARTED: Final = ("turns", "overshoot", "last_turn_share", "lock_in", "lead_changes", "margin")
_ENDINGS: Final = {
    "prestige": "ended on the Prestige Track",
    COLOUR_RAN_OUT: "ran out of a colour",
    NO_DELIVERIES: "ended with nobody able to deliver",
    BY_CLAUSE: "were ended by a clause",
    None: "stopped unfinished at the cap",
}
_FEW_GAMES: Final = 100


def describe_endings(endings: Counter[str | None]) -> str:
    """Return "9 ended on the Prestige Track and 1 ran out of a colour"."""
    return join(
        f"{endings[cause]:,} {words}" for cause, words in _ENDINGS.items() if endings[cause]
    )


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
    return f"{count(len(result.variants), 'variant')} of {games}: {', '.join(parts)}."


def sweep_blocks(result: Sweep) -> Iterator[d.Block]:
    yield d.Bullets(findings(result))
    yield d.Columns(charts(result), across=3)
    yield table(result)
    yield d.Remark(CAVEAT)


def glossary() -> d.Section:
    meanings = [d.Definition(term, meaning) for term, meaning in _GLOSSARY.items()]
    return d.Section("measures", "What the measures mean", meanings, folded=True)


def table(result: Sweep) -> d.Table:
    """Return a row for each measure and a column for each variant."""
    variants = result.variants
    names = [", ".join(map(show_value, each.settings.values())) or each.label for each in variants]
    rows = [
        [
            MEASURE_NAMES[measure],
            *(cell(each.measures[measure], is_rate(measure), result.games) for each in variants),
        ]
        for measure in MEASURES
        if any(each.measures[measure].n for each in variants)
    ]
    headings = [", ".join(result.varied) or "measure", *names]
    caption = f"{INTERVALS} n is given where not every game has the measure."
    return d.Table("sweep", "", headings, rows, caption, csv=lambda: to_csv(result), figures=True)


def charts(result: Sweep) -> list[d.Chart]:
    return [
        d.Chart(MEASURE_NAMES[measure].capitalize(), "", measure_chart(result, measure))
        for measure in _CHARTED
    ]


def to_picture(result: Sweep) -> str:
    """Return all the charts as one SVG."""
    title = {"text": heading(result), "subtitle": f"Bars are 95% intervals. {CAVEAT}"}
    return side_by_side({each.title: each.spec for each in charts(result)}, title)


def findings(result: Sweep) -> list[str]:
    """Say which differences are more than noise, a sentence or two in each item."""
    finished = max(variant.games - variant.unfinished for variant in result.variants)
    if finished < ENOUGH_GAMES:
        return [too_few(finished), *_unfinished(result)]
    real: dict[tuple[str, str], list[VariantDifference]] = defaultdict(list)
    for difference in result.differences:
        if difference.beyond_noise:
            real[difference.before, difference.after].append(difference)
    if result.differences and not real and finished < (needed := fewest_pairs(_tests(result))):
        said = (
            f"Cannot tell even a large difference from noise with {finished} finished games, over"
            f" {count(_tests(result), 'test')}. Play at least {needed} with --games."
        )
        return [said, *_seats(result), *_unfinished(result)]
    lines, quiet = [], 0
    for setting, before, after, is_step in _comparisons(result):
        found = real.get((before.label, after.label), [])
        if found or is_step:
            lines.append(_compared(setting, before, after, found))
        else:
            quiet += 1
    if quiet:
        lines.append("No other pair that differs in one setting differs by more than noise.")
    return [*lines, *_seats(result), *_unfinished(result), *_risk(result)]


def too_few(finished: int) -> str:
    games = count(finished, "finished game")
    return f"Cannot tell any difference from noise with {games}. Play more with --games."


def to_csv(result: Sweep) -> str:
    """Return a row for each variant and measure."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*result.varied, "games", "measure", "value", "low", "high", "n"])
    for variant in result.variants:
        values = [not_a_formula(show_value(value)) for value in variant.settings.values()]
        for measure, found in variant.measures.items():
            figures = [
                None if x is None else round(x, 6) for x in (found.value, found.low, found.high)
            ]
            writer.writerow([*values, variant.games, measure, *figures, found.n])
    return text.getvalue()


def _comparisons(result: Sweep) -> Iterator[tuple[str, Variant, Variant, bool]]:
    """Yield the pairs that differ in one setting, and whether they are neighbours in its list."""
    by_values = {tuple(variant.settings.values()): variant for variant in result.variants}
    for setting, values in result.varied.items():
        for before in result.variants:
            for step, value in enumerate(values[values.index(before.settings[setting]) + 1 :]):
                after = by_values[tuple((before.settings | {setting: value}).values())]
                yield setting, before, after, step == 0


def _compared(setting: str, before: Variant, after: Variant, found: list[VariantDifference]) -> str:
    others = label({name: value for name, value in before.settings.items() if name != setting})
    move = f"{show_value(before.settings[setting])} to {show_value(after.settings[setting])}"
    changes = "; ".join(_change(each.measure, before, after) for each in found)
    return f"{setting} {move}{f' (with {others})' if others else ''}: {changes or 'only noise'}."


def _change(measure: str, before: Variant, after: Variant) -> str:
    old, new = (variant.measures[measure].value or 0 for variant in (before, after))
    style = ".0%" if is_rate(measure) else ".1f"
    if f"{old:{style}}" == f"{new:{style}}":
        style = ".1%" if is_rate(measure) else ".2f"
    way = "up" if new > old else "down"
    return f"{MEASURE_NAMES[measure]} {way} from {old:{style}} to {new:{style}}"


def _seats(result: Sweep) -> list[str]:
    lines = [
        f"Seat {each.seat} wins {each.wins.value:.0%} of games ({each.variant}), where"
        f" {each.fair:.0%} is fair."
        for each in result.seat_advantages
        if each.beyond_noise
    ]
    if result.seat_advantages and not lines:
        return ["No seat's share of the wins differs from a fair one by more than noise."]
    return lines


def _unfinished(result: Sweep) -> Iterator[str]:
    if unfinished := sum(variant.unfinished for variant in result.variants):
        yield (
            f"{count(unfinished, 'game')} hit the cap unfinished. The other measures are of the"
            " finished games only, so they flatter a variant with many such."
        )


def _tests(result: Sweep) -> int:
    return len(result.differences) + len(result.seat_advantages)


def _risk(result: Sweep) -> Iterator[str]:
    if tests := _tests(result):
        few = " So few games cannot tell most real differences from noise."
        yield (
            f"Variants are compared game by game on the same deals. Over all {tests:,} tests"
            f" together, the chance that any finding here is noise is at most {RISK:.0%}."
            f"{few if result.games < _FEW_GAMES else ''}"
        )


def cell(found: Estimate, is_share: bool, games: int) -> str:
    """Return "9.1 (8.9-9.3)", with the sample's size if some games could not give the measure."""
    if found.value is None:
        return ""
    scale, digits, unit = (100, 0, "%") if is_share else (1, 1, "")
    text = f"{found.value * scale:.{digits}f}{unit}"
    if ends := rounded_ends(found, digits, scale):
        text += f" ({ends[0]:.{digits}f}-{ends[1]:.{digits}f})"
    return text if found.n == games else f"{text} n={found.n}"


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
                "low": found.low,
                "high": found.high,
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
