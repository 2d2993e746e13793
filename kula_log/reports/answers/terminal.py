"""An answer laid out for a terminal of a given width."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from textwrap import wrap
from typing import Final

from rich.cells import cell_len, chop_cells, set_cell_size

from engine.words import count
from kula_log.analysis.groups import Group
from kula_log.questions.answers import Answer
from kula_log.questions.census import Census
from kula_log.questions.comparisons import Comparison
from kula_log.questions.group_names import group_names
from kula_log.questions.question_files import Question
from kula_log.questions.sections import Figures, Section, capital
from kula_log.reports.answers.words import (
    cautions,
    filter_words,
    left_out,
    nothing_compared,
    overall_record,
    pooled,
)
from kula_log.support.escaping import printable

Styled = tuple[str, str | None]  # a line, and its Rich style

_LABEL_ROOM: Final = 42
_HEADING_ROOM: Final = 22
_GAP: Final = "  "


def answer_lines(answer: Answer, width: int) -> Iterator[Styled]:
    question, census = answer.question, answer.census
    number = f"{question.number}. " if question.number else ""
    yield from paragraph(f"{number}{question.title}", width, "bold")
    compared = [each.sentence for each in answer.comparisons]
    openings = [*overall_record(answer), *answer.openings()]
    for opening in filter(None, [*openings, *compared, nothing_compared(answer)]):
        yield "", None
        yield from paragraph(opening, width)
    if question.note:
        yield "", None
        yield from paragraph(question.note, width, "dim")
    yield "", None
    headings = _headings(census)
    if chosen := filter_words(answer.filters):
        yield from paragraph(f"Only games with {chosen}.", width)
    yield from _legend(census, headings, width)
    for section in answer.sections:
        yield "", None
        yield from _section(section, census, headings, width)
    for comparison in answer.comparisons:
        yield from _comparison(comparison, width)
    yield "", None
    yield from _footnotes(answer, width)
    for sweep in question.sweeps:
        yield "", None
        yield from paragraph(f"{sweep.purpose}:", width)
        yield f"  {sweep.command}", "cyan"


def catalogue_lines(questions: Sequence[Question], width: int) -> Iterator[Styled]:
    room = max(len(question.name) for question in questions)
    for question in questions:
        start = f"{question.number or '':>2}  {question.name:{room}}  "
        yield from paragraph(question.title, width, None, start)


def paragraph(text: str, width: int, style: str | None = None, start: str = "") -> list[Styled]:
    lines = wrap(printable(text), width, initial_indent=start, subsequent_indent=" " * len(start))
    return [(line, style) for line in lines]


def _headings(census: Census) -> dict[Group, str]:
    """Head each group's column with what sets it apart, or with a letter if that is too long."""
    told = {group: name.difference for group, name in group_names(census.groups).items()}
    if len(set(told.values())) == len(told) and all(len(t) <= _HEADING_ROOM for t in told.values()):
        return told
    return {
        group: chr(ord("A") + index % 26) + str(index // 26 or "")
        for index, group in enumerate(census.groups)
    }


def _legend(census: Census, headings: dict[Group, str], width: int) -> Iterator[Styled]:
    names = group_names(census.groups)
    if len(names) > 1:
        yield f"{len(names)} groups of unlike games, kept apart:", None
    for group, games in census.groups.items():
        lettered = headings[group] != names[group].difference
        start = "" if len(names) == 1 else f"  {headings[group]}  " if lettered else "  "
        yield from paragraph(f"{count(games, 'game')}: {names[group].full}", width, None, start)
    yield from paragraph(left_out(census) or "", width, "yellow")
    yield from paragraph(pooled(census) or "", width, "yellow")


def _comparison(comparison: Comparison, width: int) -> Iterator[Styled]:
    if not comparison.differences:
        return
    yield "", None
    yield from paragraph(comparison.title, width, "bold")
    rows = [("", "before", "after", "difference", "95% interval", "can tell")]
    for title, part in groupby(comparison.differences, lambda each: each.section.part.title):
        rows.append((f"{title}:", "", "", "", "", ""))
        rows += [(capital(each.label), *each.cells(), each.verdict) for each in part]
    labels, *columns = zip(*rows, strict=True)
    yield from _table(list(labels), [_right(*column) for column in columns], width)


def _section(
    section: Section, census: Census, headings: dict[Group, str], width: int
) -> Iterator[Styled]:
    part, figures = section.part, Figures(section)
    yield from paragraph(f"{part.title} ({part.unit})", width, "bold")
    yield from paragraph(part.note, width, "dim")
    groups = [g for g in census.groups if any(g in line.estimates for line in section.lines)]
    chances = [figures.number(section.even_chance(group)) for group in groups]
    labels = ["", *(capital(line.label) for line in section.lines), "An even chance"]
    if len(census.groups) == 1:
        estimates = [line.estimates[groups[0]] for line in section.lines]
        columns = [
            _right("answer", *(figures.number(each.value) for each in estimates), chances[0]),
            _right("95% interval", *(figures.interval(each) for each in estimates), ""),
            _right("games", *(f"{each.n:,}" for each in estimates), ""),
        ]
    else:
        columns = [
            _column(section, group, census.groups[group], headings[group], chance)
            for group, chance in zip(groups, chances, strict=True)
        ]
    yield from _table(labels if chances[0] else labels[:-1], columns, width)


def _column(section: Section, group: Group, games: int, heading: str, chance: str) -> list[str]:
    figures = Figures(section)
    estimates = [line.estimates.get(group) for line in section.lines]
    *values, chance = _right(*(figures.number(e.value) if e else "-" for e in estimates), chance)
    cells = [
        f"{value} {figures.brackets(estimate, games)}".rstrip() if estimate else value
        for value, estimate in zip(values, estimates, strict=True)
    ]
    return [printable(heading), *cells, chance]


def _table(labels: list[str], columns: list[list[str]], width: int) -> Iterator[Styled]:
    """Set columns side by side, and carry those that do not fit over to a table below."""
    labels = [printable(label) for label in labels]
    sizes = [max(map(cell_len, column)) for column in columns]
    widest = max(map(cell_len, labels))
    # Labels wrap if that keeps the columns together, or if they would leave room for too few.
    spare = width - len(_GAP) - sum(size + len(_GAP) for size in sizes)
    room = min(widest, spare if spare >= _LABEL_ROOM // 2 else min(_LABEL_ROOM, width // 2))
    blocks: list[list[int]] = [[]]
    for index in range(len(columns)):
        needed = room + len(_GAP) + sum(sizes[at] + len(_GAP) for at in [*blocks[-1], index])
        if blocks[-1] and needed > width:
            blocks.append([])
        blocks[-1].append(index)
    for block in blocks:
        for row, label in enumerate(labels):
            cells = _GAP.join(set_cell_size(columns[at][row], sizes[at]) for at in block)
            pieces = [piece for line in wrap(label, room) for piece in chop_cells(line, room)]
            for piece, rest in zip_longest(pieces or [""], [cells], fillvalue=""):
                yield (
                    f"{_GAP}{set_cell_size(piece, room)}{_GAP}{rest}".rstrip(),
                    None if row else "dim",
                )


def _footnotes(answer: Answer, width: int) -> Iterator[Styled]:
    notes = cautions(answer.census, answer.sections)
    if len(answer.census.groups) > 1:
        notes.insert(0, "Brackets hold 95% intervals. n counts the games, if not all the group's.")
    for note in notes:
        yield from paragraph(note, width, "dim")


def _right(*cells: str) -> list[str]:
    size = max(map(len, cells))
    return [cell.rjust(size) for cell in cells]
