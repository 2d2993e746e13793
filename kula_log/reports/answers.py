"""The answer to a question, as blocks and as JSON."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Final

import polars as pl

from engine.words import count, join, quote
from kula_log.analysis.groups import Group, rule_set_names
from kula_log.archive.exports import csv_text
from kula_log.questions.answers import Answer, name_and_tag
from kula_log.questions.comparisons import Comparison
from kula_log.questions.filters import ORIGINS, Filters
from kula_log.questions.groups import SAME_ID, GameGroups, group_names
from kula_log.questions.question_files import WIN_RATE
from kula_log.questions.sentences import AnswerSection, Figures, Line, capital
from kula_log.render import document as d
from kula_log.reports.answer_chart import GROUP_COLOURS, answer_chart, chart_note, key_chart

_HEADING_ROOM: Final = 22


def answer_document(answer: Answer) -> d.Document:
    question, census = answer.question, answer.census
    facts = [f"Only games with {chosen}." for chosen in [filter_words(answer.filters)] if chosen]
    blocks = [
        *map(d.Paragraph, overall_record(answer)),
        *answer_blocks(answer, question.name, counted(census)),
        *map(d.Remark, cautions(census, answer.sections)),
    ]
    return d.Document(f"{question.number or ''}. {question.title}".lstrip(". "), blocks, facts)


def answer_blocks(answer: Answer, name: str, games: Iterable[d.Block] = ()) -> Iterator[d.Block]:
    """Yield the sentences, then what `games` says, then the figures. `name` is unique."""
    yield from map(d.Paragraph, answer.openings())
    yield from (d.Paragraph(each.sentence) for each in answer.comparisons)
    if nothing := nothing_compared(answer):
        yield d.Notice("warning", nothing)
    if answer.question.note:
        yield d.Remark(answer.question.note)
    yield from games
    if answer.sections:
        yield from _figures(answer, name)
    for number, each in enumerate(answer.comparisons):
        yield from differences(each, f"{name}-differences-{number + 1}")
    yield from (d.Command(sweep.purpose, sweep.command) for sweep in answer.question.sweeps)
    if answer.question.sweeps and any(each.ruleset != "advanced" for each in answer.census.groups):
        yield d.Remark("A sweep starts from the Advanced Game, unless you give it your rules.")


def counted(census: GameGroups) -> Iterator[d.Block]:
    """Say which games count."""
    games = count(sum(census.groups.values()), "game")
    if len(census.groups) > 1:
        games += f", in {len(census.groups):,} groups that are never pooled"
    elif census.groups:
        games += f": {next(iter(group_names(census.groups).values())).full}"
    yield d.Remark(f"{games}. {left_out(census) or ''}".strip())
    yield from pooled(census)


def differences(comparison: Comparison, name: str) -> Iterator[d.Table]:
    headings = "Figure", "Before", "After", "Difference", "95% interval", "Can tell from luck"

    def numbers() -> str:
        every = [each.row() for each in comparison.differences]
        return "".join(csv_text([pl.DataFrame(every, infer_schema_length=None)]))

    if rows := [(each.name, *each.cells(), each.verdict) for each in comparison.differences]:
        yield d.Table(name, comparison.title, headings, rows, csv=numbers, figures=True)


def _figures(answer: Answer, name: str) -> Iterator[d.Block]:
    """Yield a chart and a table for each part. Only the tables have room for every group."""
    census, headings = answer.census, _headings(answer.census)
    drawn = answer.only(census.ranked()[: len(GROUP_COLOURS)])
    charted = {section.part: section for section in drawn.sections}
    names = group_names(census.groups)
    rows = [(headings[group], games, names[group].full) for group, games in census.groups.items()]
    note = "Brackets hold 95% intervals. n counts the games, if not all the group's."
    key = d.Table(f"{name}-groups", "", ("Group", "Games", "Which"), rows, note)
    yield d.Columns(
        [
            d.Chart(
                "",
                "A line through a point is its 95% interval.",
                key_chart(drawn.census),
                table=key if rows[1:] else None,
            )
        ],
        1,
    )
    parts: list[d.Block] = []
    for number, section in enumerate(answer.sections, 1):
        table = _table(section, census, headings, f"{name}-{number}")
        if shown := charted.get(section.part):
            spec = answer_chart(shown, drawn.census)
            parts.append(d.Chart(section.part.title, chart_note(shown), spec, table=table))
        else:
            parts.append(table)
    yield d.Columns(parts, across=3 if parts[2:] else 2)


def _headings(census: GameGroups) -> dict[Group, str]:
    """Head each group's column with what sets it apart, or with a letter if that is too long."""
    told = {group: name.difference for group, name in group_names(census.groups).items()}
    if len(set(told.values())) == len(told) and all(len(t) <= _HEADING_ROOM for t in told.values()):
        return told
    return {
        group: chr(ord("A") + index % 26) + str(index // 26 or "")
        for index, group in enumerate(census.groups)
    }


def _table(
    section: AnswerSection, census: GameGroups, headings: dict[Group, str], name: str
) -> d.Table:
    part, figures = section.part, Figures(section)
    groups = [g for g in census.groups if any(g in line.estimates for line in section.lines)]
    is_alone = len(census.groups) == 1

    def cells(line: Line, group: Group) -> list[str]:
        if (each := line.estimates.get(group)) is None:
            return ["-"]
        value = figures.number(each.value)
        if is_alone:
            return [value, figures.interval(each), f"{each.n:,}"]
        return [f"{value} {figures.brackets(each, census.groups[group])}".rstrip()]

    columns = ["answer", "95% interval", "games"] if is_alone else [headings[g] for g in groups]
    rows = [
        [capital(line.label), *(c for g in groups for c in cells(line, g))]
        for line in section.lines
    ]
    if any(chances := [figures.number(section.even_chance(group)) for group in groups]):
        rows.append(["An even chance", *chances, *[""] * (len(columns) - len(chances))])
    return d.Table(
        name, f"{part.title} ({part.unit})", ["", *columns], rows, part.note, figures=True
    )


BY_BOTS: Final = (
    "Simulated games are played by bots on a reconstruction with assumed numbers. They show what"
    " the rules allow, not what people do."
)
INVENTED: Final = "Invented games were played by nobody, and are no evidence about the game."
NO_INTERVAL: Final = "A mean has no interval if it comes from one game, or if all its games agree."
_MOST_TAGS: Final = 3


def filter_words(filters: Filters) -> str:
    """Return "4 players; tag group club", or nothing if any game will do."""
    rule_sets = [*rule_set_names(filters.rulesets).values(), *filters.rules_names]
    wanted = (
        join((f"rules {name}" for name in rule_sets), "or"),
        join((count(players, "player") for players in filters.player_counts), "or"),
        join((f"origin {origin}" for origin in filters.origins), "or"),
        *(f"tag {tag} {value or ''}".strip() for tag, value in filters.tags),
        *(f"{person} playing" for person in filters.people),
    )
    return "; ".join(filter(None, wanted))


def overall_record(answer: Answer) -> list[str]:
    """Add up the followed person's wins over the groups of each origin that has several."""
    if not answer.question.follows_person:
        return []
    sections = (each for each in answer.sections if each.part.unit == WIN_RATE)
    wins = next((section.lines[0].estimates for section in sections), {})
    said = []
    for origin in ORIGINS:
        rates = [(group, rate) for group, rate in wins.items() if group.origin == origin]
        if len(rates) > 1:
            won = round(sum((rate.value or 0) * rate.n for _, rate in rates), 1)
            even = sum(rate.n / group.player_count for group, rate in rates)
            games = count(sum(rate.n for _, rate in rates), f"{origin} game")
            said.append(
                f"In all, {answer.filters.people[0]} won {won:,g} of {games}, where even chances"
                f" come to {even:,.1f}. That is a count, and no verdict."
            )
    return said


def left_out(census: GameGroups) -> str | None:
    """Say how many of the matching games do not count."""
    kinds = [f"{games:,} {kind}" for kind, games in census.left_out.items() if games]
    noun = "game" if sum(census.left_out.values()) == 1 else "games"
    said = f"Left out: {join(kinds)} {noun}."
    if SAME_ID in census.left_out:
        said += ' Two games have one "id" line, and "kula check" names them.'
    return said if kinds else None


def nothing_counts(census: GameGroups) -> str:
    """Say why an answer is empty, and what to do."""
    if census.left_out["unfinished"] or census.left_out["partial"]:
        return "No whole, finished game matches. Try --include unfinished or --include partial."
    if census.left_out["broken"]:
        return 'Every game that matches is broken. "kula check" says what to fix.'
    return (
        "No game matches. To see what there is:"
        ' kula sql "SELECT origin, ruleset, player_count, count(*) FROM games GROUP BY ALL"'
    )


def answer_summary(answer: Answer) -> dict[str, object]:
    """Return what `kula ask --json` prints."""
    question, census = answer.question, answer.census
    return {
        "name": question.name,
        "number": question.number,
        "question": question.title,
        "answer": answer.sentence,
        "note": question.note,
        "groups": [
            _described(group) | {"games": games, "answer": answer.sentences[group]}
            for group, games in census.groups.items()
        ],
        "left_out": census.left_out,
        "figures": answer.rows(),
        "sweeps": question.sweeps,
        "by": answer.filters.by or None,
        "pooled_tags": census.pooled_tags,
        "comparisons": [
            {
                "before": _described(each.before),
                "after": _described(each.after),
                "answer": each.sentence,
                "differences": [difference.row() for difference in each.differences],
            }
            for each in answer.comparisons
        ],
    }


def _described(group: Group) -> dict[str, object]:
    return group.columns() | name_and_tag(group)


def pooled(census: GameGroups) -> Iterator[d.Block]:
    """Warn that games with different values of a tag, such as a revision, are in one group."""
    if tags := census.pooled_tags[:_MOST_TAGS]:
        different = join(map(quote, tags), "or")
        yield d.Notice("warning", f"Games tagged with a different {different} are pooled here.")
        yield d.Command("To keep them apart and compare them, add", f"--by {shlex.quote(tags[0])}")


def nothing_compared(answer: Answer) -> str | None:
    """Say why `by` gave no comparison."""
    if answer.comparisons or not answer.filters.by or not answer.census.groups:
        return None
    tag = answer.filters.by_tag
    return (
        f"There is nothing to compare: no two groups differ in {quote(tag) if tag else 'rule set'}"
        " and have the same origin, player count and bots."
    )


def cautions(census: GameGroups, sections: Iterable[AnswerSection]) -> list[str]:
    estimates = (each for s in sections for line in s.lines for each in line.estimates.values())
    origins = {group.origin for group in census.groups}
    wanted = {
        BY_BOTS: "simulated" in origins,
        INVENTED: "invented" in origins,
        NO_INTERVAL: any(estimate.low is None for estimate in estimates),
    }
    return [caution for caution, applies in wanted.items() if applies]
