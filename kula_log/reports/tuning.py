"""What tuning found, in words and as JSON."""

from collections.abc import Iterator
from functools import partial
from math import inf

from engine.settings import show_value
from engine.words import join
from kula_log.render import document as d
from kula_log.reports.measure_words import (
    MEASURE_NAMES,
    cell,
    change,
    figure,
    intervals,
    measures_csv,
)
from kula_log.simulation.experiment import is_rate
from kula_log.simulation.tuning import Candidate, Goal, Tuning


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
    else:
        yield d.Headline(
            f"No rules that were tried meet {'all the goals' if result.goals[1:] else 'the goal'}."
        )
        yield d.Paragraph(f"The nearest have {_changes(best)}. {' '.join(_misses(best))}")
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
    settings = result.candidates[0].settings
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
        name for name in settings if all(each.setting != name for each in result.influences)
    ]:
        yield f"No goal was seen to depend on {join(idle, 'or')}."


def _way(result: Tuning, setting: str) -> str:
    first, last = result.ends[setting]
    return f"as {setting} goes from {show_value(first)} to {show_value(last)}"
