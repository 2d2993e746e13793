"""What a fit, an audit and a tuning found: in words and pictures, and as JSON."""

import shlex
from collections.abc import Iterator, Sequence
from functools import partial
from math import inf
from typing import Any, Final

import numpy as np

from engine.rule_changes import model_of, rule_values
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.settings import show_value, values_of
from engine.words import count, join, quote
from kula_log.analysis.stats import Estimate
from kula_log.render import document as d
from kula_log.render.charts import style
from kula_log.render.charts.style import field
from kula_log.render.colours import SEAT_COLOURS
from kula_log.reports.measure_words import (
    MEASURE_NAMES,
    OPTION_NAMES,
    cell,
    change,
    figure,
    intervals,
    loop_blocks,
    measures_csv,
)
from kula_log.simulation.auditing import Audit, AuditedOption
from kula_log.simulation.experiment import is_rate
from kula_log.simulation.fitting import COMPARED, Fit, FitCheck
from kula_log.simulation.tuning import Candidate, Goal, Tuning


def fit_document(result: Fit) -> d.Document:
    games, worlds = count(result.games, "game"), count(len(result.worlds), "world")
    title = f"{worlds} fitted to {games}"
    if not result.is_fitted:
        title = f'{games} against the {worlds} of "{result.worlds.name}"'
    return d.Document(title, list(_fitted(result)))


def fit_summary(result: Fit) -> dict[str, object]:
    return {
        "games": result.games,
        "worlds": len(result.worlds),
        "read": result.read,
        "checks": result.checks,
        "left_out": result.left_out,
    }


def _fitted(result: Fit) -> Iterator[d.Block]:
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
    lacking = [name for name in COMPARED if not any(name in game for game in result.observed)]
    if lacking and result.is_fitted:
        names = join((MEASURE_NAMES[name] for name in lacking), "or")
        yield d.Paragraph(f"No log gives the {names}, so that much is still our guess.")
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


def _names(checks: list[FitCheck]) -> str:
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


# Where a clause could forbid each option that is no gift or return.
_OCCASIONS: Final = {
    **dict.fromkeys(("kahuna", "proa", "explorer"), ("build",)),
    "high_bid": ("explore",),
    "discard": ("discard",),
}
# The setting that might revive each option, and whether it would have to rise.
_REVIVED_BY: Final = {
    "enhance": ("enhance_price", False),
    "large": ("large_price", False),
    "fish": ("small_fish_value", False),
    "shell": ("small_shell_value", False),
    "return": ("points.return", True),
    "pass_on": ("points.gift_bought", False),
    "kahuna": ("kahuna_price", False),
    "proa": ("proa_price", False),
    "explorer": ("explorer_price", False),
    "high_bid": ("least_bid", False),
}


def audit_document(
    result: Audit, rules: Rules, flags: Sequence[tuple[str, str]] = ()
) -> d.Document:
    """The `flags`, each with its value, are what a command needs to play the same games."""
    blocks = [*loop_blocks(result.loops), *_audited(result, rules, flags)]
    return d.Document(f"An audit of {result.ruleset}, by self-play", blocks)


def _audited(result: Audit, rules: Rules, flags: Sequence[tuple[str, str]]) -> Iterator[d.Block]:
    said = [line for each in result.options for line in _finding(each, result.fair, rules)]
    if not result.loops:
        said.append("No short cycle of moves was found that gains without a cost.")
    yield d.Bullets(said)
    rows = [
        (
            OPTION_NAMES[each.option],
            f"{each.uses:.1f}",
            cell(Estimate(each.wins_without, each.low, each.high, each.games), True, each.games),
            each.games,
            each.verdict,
        )
        for each in result.options
    ]
    headings = "Option", "Uses a game", "Wins without it", "Games", "Verdict"
    caption = (
        f"One seat does without the option, and a fair share of the wins is {result.fair:.0%}. In"
        " brackets are 95% intervals. With so many options tried, one that only just misses a fair"
        " share is still unclear."
    )
    yield d.Table("options", "", headings, rows, caption, figures=True)
    for each in result.options:
        if (
            vary := each.verdict == "dead"
            and flags
            and not _limits_on(each, rules)
            and revival(each.option, rules)
        ):
            varied = vary.partition("=")[0] + "="  # which cannot be set as well
            kept = shlex.join(part for f in flags if not f[1].startswith(varied) for part in f)
            line = f"kula tune {kept} --vary {vary} --goal uses_{each.option}=2.."
            yield d.Command(f"To revive {OPTION_NAMES[each.option]}", line)


def revival(option: str, rules: Rules) -> str | None:
    """Return the setting and the range of values that might bring a dead option to life."""
    if option not in _REVIVED_BY:
        return None
    name, must_rise = _REVIVED_BY[option]
    now: Any = (values_of(Model()) | model_of(rules) | rule_values(rules))[name]
    return f"{name}={now}..{now + 5}" if must_rise else f"{name}=0..{now}" if now else None


def _limits_on(option: AuditedOption, rules: Rules) -> list[str]:
    """Return the clauses that may be why nobody ever took an option."""
    on = _OCCASIONS.get(option.option, ("gift", "return"))
    limits = (name for name, each in rules.clauses.items() if each.forbid and each.on in on)
    return [] if option.uses else list(limits)


def _finding(option: AuditedOption, fair: float, rules: Rules) -> Iterator[str]:
    name, liked = OPTION_NAMES[option.option].capitalize(), option.wins_preferring
    wins = f"wins {option.wins_without or 0:.0%} of its games, where {fair:.0%} is fair"
    if option.verdict == "dead":
        uses = f"chose it {option.uses:.2f} times a game" if option.uses else "never chose it"
        limits = join(map(quote, _limits_on(option, rules)), "or")
        yield f"{name}: dead. Bots {uses}{limits and f', perhaps because of the clause {limits}'}."
    elif option.verdict == "needed":
        yield f"{name}: needed. A seat that does without {wins}."
    elif option.verdict == "harmful":
        yield (
            f"{name}: harmful. A seat that does without {wins}. Either the rules make it a trap,"
            " or our bots use it badly."
        )
    elif liked and liked.value is not None:
        yield f"{name}: our bots neglect it, but a seat that prefers it wins {liked.value:.0%}."


def tuning_document(result: Tuning) -> d.Document:
    goals = join(f"{MEASURE_NAMES[goal.measure]} {_range(goal)}" for goal in result.goals)
    return d.Document(f"Tuning by self-play for {goals}", list(_tuned(result)))


def tuning_summary(result: Tuning) -> dict[str, object]:
    return {
        key: getattr(result, key) for key in ("met", "candidates", "influences", "games", "worlds")
    }


def _tuned(result: Tuning) -> Iterator[d.Block]:
    best = result.candidates[0]
    if result.met:
        how = f"with {_changes(best)}" if best.changed else "by the rules as they are"
        yield d.Headline(f"{'The goals are' if result.goals[1:] else 'The goal is'} met {how}.")
        if doubtful := list(_doubtful_goals(result)):
            yield d.Paragraph(f"That is on average. Your table may miss on {join(doubtful)}.")
    else:
        yield d.Headline(
            f"No rules that were tried meet {'all the goals' if result.goals[1:] else 'the goal'}."
        )
        misses = " ".join(_misses(best))
        yield d.Paragraph(f"Of the nearest, the simplest have {_changes(best)}. {misses}")
    yield d.Bullets(list(_influences(result)))
    measures = dict.fromkeys([*(goal.measure for goal in result.goals), "turns"])
    rows = [
        (
            _changes(each),
            *(cell(each.measures[name], is_rate(name), result.games) for name in measures),
            "no" if each.misses else "yes",
        )
        for each in result.candidates
    ]
    headings = "Candidate", *(MEASURE_NAMES[name] for name in measures), "Meets"
    caption = f"Each was confirmed on {result.games:,} fresh deals. {intervals(result.worlds)}"
    named = (([_changes(each)], each.measures) for each in result.candidates)
    numbers = partial(measures_csv, ["candidate"], list(named))
    yield d.Table("candidates", "", headings, rows, caption, csv=numbers, figures=True)


def _doubtful_goals(result: Tuning) -> Iterator[str]:
    """Name each goal that the best candidate's interval reaches outside, with that interval."""
    for goal in result.goals:
        measured = result.candidates[0].measures[goal.measure]
        ends = [end for end in (measured.low, measured.high) if end is not None]
        if any(map(goal.miss, ends)):
            span = " to ".join(figure(goal.measure, end) for end in ends)
            yield f"{MEASURE_NAMES[goal.measure]} ({span})"


def _changes(candidate: Candidate) -> str:
    return (
        join(f"{n} {show_value(candidate.settings[n])}" for n in candidate.changed) or "no change"
    )


def _range(goal: Goal) -> str:
    low, high = (figure(goal.measure, end).removesuffix(".0") for end in (goal.low, goal.high))
    if goal.low == -inf or goal.high == inf:
        return f"at most {high}" if goal.low == -inf else f"at least {low}"
    return f"from {low} to {high}"


def _misses(candidate: Candidate) -> Iterator[str]:
    giving_way = []
    for name, miss in candidate.misses.items():
        if miss is None:
            yield f"No game of theirs gives {MEASURE_NAMES[name]}."
        else:
            by, way = change(name, abs(miss)).lstrip("+"), "high" if miss > 0 else "low"
            giving_way.append(f"{MEASURE_NAMES[name]}, which is {by} too {way}")
    if giving_way:
        yield f"What gives way is {', and '.join(giving_way)}."


def _influences(result: Tuning) -> Iterator[str]:
    best = result.candidates[0]
    for goal in result.goals:
        name = MEASURE_NAMES[goal.measure]
        moves = [
            f"{'rises' if each.rises else 'falls'} {_way(result, each.setting)}"
            for each in result.influences
            if each.measure == goal.measure
        ]
        yield (
            f"{name[0].upper()}{name[1:]}: {join(moves)}."
            if moves
            else f"No setting that you varied was seen to move {name}."
        )
    if idle := [
        name
        for name in best.settings
        if name not in best.changed and all(each.setting != name for each in result.influences)
    ]:
        yield f"No goal was seen to depend on {join(idle, 'or')}."


def _way(result: Tuning, setting: str) -> str:
    first, last = result.ends[setting]
    return f"as {setting} goes from {show_value(first)} to {show_value(last)}"
