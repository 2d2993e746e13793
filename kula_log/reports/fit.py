"""A fit in words, as a picture of the logs among simulated games, and as JSON."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.settings import show_value
from engine.words import count, join
from kula_log.render import document as d
from kula_log.render.charts import style
from kula_log.render.charts.style import field
from kula_log.render.colours import SEAT_COLOURS
from kula_log.reports.measure_words import MEASURE_NAMES, figure
from kula_log.simulation.experiment import is_rate
from kula_log.simulation.fitting import Check, Fit


def fit_document(result: Fit) -> d.Document:
    games, worlds = count(result.games, "game"), count(len(result.worlds), "world")
    title = f"{worlds} fitted to {games}"
    if not result.is_fitted:
        title = f'{games} against the {worlds} of "{result.worlds.name}"'
    return d.Document(title, list(_blocks(result)))


def fit_summary(result: Fit) -> dict[str, object]:
    return {
        "games": result.games,
        "worlds": len(result.worlds),
        "read": result.read,
        "checks": result.checks,
        "left_out": result.left_out,
    }


def _blocks(result: Fit) -> Iterator[d.Block]:
    missed = [each for each in result.checks if not each.agrees]
    if not result.checks:
        yield d.Notice("warning", "No simulated game gave any measure that these logs have.")
    elif not missed:
        yield d.Headline("Games in these worlds look like yours on every measure that they have.")
    elif result.is_fitted:
        yield d.Headline(f"No world that was tried reaches your {_names(missed)}.")
        yield d.Paragraph("These are the nearest. Doubt what they foretell of those measures.")
    else:
        yield d.Headline(f"These worlds did not foretell your {_names(missed)}.")
    rows = [
        (
            MEASURE_NAMES[each.measure],
            each.games,
            figure(each.measure, each.observed),
            f"{figure(each.measure, each.low)} to {figure(each.measure, each.high)}",
            "yes" if each.agrees else "no",
        )
        for each in result.checks
    ]
    headings = "Measure", "Games", "Observed", "Simulated", "Agrees"
    caption = "The simulated range holds the mean of so many games 19 times in 20."
    yield d.Table("checks", "", headings, rows, caption, figures=True)
    yield d.Columns([_chart(result, each.measure) for each in result.checks], across=3)
    if result.read and result.is_fitted:
        read = join(f"{name} {show_value(value)}" for name, value in result.read.items())
        yield d.Paragraph(f"Read from the logs, and the same in every world: {read}.")
    if result.left_out:
        more = len(result.left_out[5:])
        rest = f" So are {count(more, 'other')}." * bool(more)
        yield d.Notice("info", f"Left out: {' '.join(result.left_out[:5])}{rest}")


def _names(checks: list[Check]) -> str:
    return join(MEASURE_NAMES[each.measure] for each in checks)


def _chart(result: Fit, measure: str) -> d.Chart:
    axis = {"format": "~%" if is_rate(measure) else "~f", "tickCount": 5, "grid": False}
    played = [game[measure] for game in result.simulated if measure in game]
    bins: Any = 12
    if measure in ("turns", "first_gift_turn"):  # a bar for each turn, centred on it
        bins, axis["tickMinStep"] = np.arange(min(played) - 0.5, max(played) + 1), 1
    games, edges = (each.tolist() for each in np.histogram(played, bins))
    bars = [{"low": edges[n], "high": edges[n + 1], "games": of} for n, of in enumerate(games)]
    simulated = {
        "data": {"values": bars},
        "mark": {"type": "rect", "color": style.LIGHT.muted, "opacity": 0.35},
        "encoding": {
            "x": field("low", title=None, axis=axis, scale={"zero": False, "padding": 8}),
            "x2": {"field": "high"},
            "y": field("games", axis=None),
            "y2": {"datum": 0},
        },
    }
    observed = {
        "data": {"values": [{"value": own[measure]} for own in result.observed if measure in own]},
        "transform": [{"window": [{"op": "row_number", "as": "nth"}], "groupby": ["value"]}],
        "mark": {"type": "point", "filled": True, "size": 90, "opacity": 0.85},
        "encoding": {
            "x": field("value"),
            "y": {"value": {"expr": "max(height + 4 - 11 * datum.nth, 4)"}},
            "color": {"value": SEAT_COLOURS[1]},
        },
    }
    name = MEASURE_NAMES[measure]
    spec = style.chart(f"{name} of your games among simulated ones", 90, [simulated, observed])
    return d.Chart(
        name[0].upper() + name[1:], "Dots are your games, and bars simulated ones.", spec
    )
