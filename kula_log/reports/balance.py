"""The report on many games: every ready-made question about the rules, its revisions and notes."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from engine.words import count
from kula_log.analysis.groups import Group, name_and_settings
from kula_log.questions.answers import answer
from kula_log.questions.filters import BY_RULES, INCLUDABLE, Filters, make_filters
from kula_log.questions.groups import GameGroups, census, group_names
from kula_log.questions.question_files import MAIN_MEASURES, find_question, questions
from kula_log.questions.sentences import Figures, capital
from kula_log.render import document as d
from kula_log.render.html_page import html_page
from kula_log.render.wording import turn_name
from kula_log.reports.answer_chart import GROUP_COLOURS
from kula_log.reports.answers import answer_blocks, cautions, counted, differences, nothing_compared

if TYPE_CHECKING:
    from kula_log.archive import Archive

MOST_REVISIONS: Final = 30
MOST_NOTES: Final = 2000
_MEASURES: Final = (
    "Means, in order of each revision's first game. Those with no date come last, by name. Lock-in"
    " is the part of the game that had passed when the winner took the lead for good. Margin is the"
    " best score less the second, over the best. Last-turn share is the last turn's part of all"
    " prestige."
)


def balance_report(
    archive: "Archive", title: str = "Playtests", *, by: str | None = None, notes: bool = False
) -> str:
    """Return the page. Unfinished and partial games are left out, unless they are all there is."""
    everything = census(archive, filters := make_filters(by=by))
    if not everything.groups:
        everything = census(archive, filters := replace(filters, include=INCLUDABLE))
    blocks = list(counted(everything))
    if everything.groups:
        blocks += _findings(archive, filters, everything)
    else:
        blocks.append(d.Headline('There is no game to report on. "kula check" says what to fix.'))
    if notes:
        blocks.append(d.Section("notes", "The season's notes", list(_notes(archive, filters))))
    return html_page(d.Document(f"Balance report: {title}", blocks))


def _findings(archive: "Archive", filters: Filters, everything: GameGroups) -> Iterator[d.Block]:
    shown, names = everything.foremost(len(GROUP_COLOURS)), group_names(everything.groups)
    answers = [answer(archive, q, filters, shown) for q in questions() if not q.about_people]
    rows = []
    for group, games in everything.groups.items():
        name, settings = name_and_settings(group.ruleset)
        which = capital(names[group].full.partition(", ")[2])
        which += f" ({', '.join(settings)})" if name else ""
        rows.append(
            (capital(group.origin), which + " (not charted)" * (group not in shown.groups), games)
        )
    yield d.Table("groups", "", ("Origin", "Group of like games", "Games"), rows)
    if len(shown.groups) < len(everything.groups):
        charted = (
            f"The charts show {len(shown.groups)} of these groups: table games first, then the"
            " largest."
        )
        yield d.Notice("info", f'{charted} "kula ask" answers for all of them.')
    if said := cautions(shown, (section for each in answers for section in each.sections)):
        yield d.Notice("info", " ".join(said))
    if filters.by or len({group.ruleset for group in everything.groups}) > 1:
        steps = list(_revisions(archive, filters, everything))
        yield d.Section("revisions", "From one revision to the next", steps)

    main = next(iter(shown.foremost(1).groups))
    others = " The sections below have the other groups too." if len(shown.groups) > 1 else ""
    glance: list[d.Block] = [
        d.Remark(f"For {count(shown.groups[main], 'game')}: {names[main].full}.{others}")
    ]
    sections = []
    for each in answers:
        name, title = each.question.name, f"{each.question.number}. {each.question.title}"
        glance.append(d.Definition(title, each.sentences[main], link=name))
        sections.append(d.Section(name, title, list(answer_blocks(each, name))))
    yield from (d.Section("glance", "At a glance", glance), *sections)


def _revisions(archive: "Archive", filters: Filters, everything: GameGroups) -> Iterator[d.Block]:
    """Compare the main measures as `filters.by` asks, or else by rule set."""
    shown = everything.only(everything.ranked()[:MOST_REVISIONS])
    names = group_names(everything.groups)
    by = replace(filters, by=filters.by or BY_RULES)
    found = answer(archive, find_question(MAIN_MEASURES), by, shown)
    rows: list[tuple[d.Cell, ...]] = []
    for group in shown.by_date():
        dates = " to ".join(dict.fromkeys(map(str, shown.dates.get(group, ["no date"]))))
        means = ((Figures(each), each.lines[0].estimates.get(group)) for each in found.sections)
        cells = (figures.number(mean.value) if mean else "-" for figures, mean in means)
        rows.append(
            (", ".join([names[group].side, *names[group].rest, dates]), shown.groups[group], *cells)
        )
    headings = "Revision", "Games", *(each.part.title for each in found.sections)
    few = f" The table has the {len(rows)} main groups." if len(rows) < len(names) else ""
    yield d.Table("revisions", "", headings, rows, _MEASURES + few, figures=True)
    for number, each in enumerate(found.comparisons, 1):
        yield d.Paragraph(each.sentence)
        for table in differences(each, f"revisions-{number}"):
            yield replace(table, folded=len(found.comparisons) > 3)
    if nothing := nothing_compared(found):
        yield d.Notice("info", nothing)


def _notes(archive: "Archive", filters: Filters) -> Iterator[d.Block]:
    """Gather the notes of every game in order of date, whether or not the game counts."""
    rows = archive.sql(f"""
        SELECT {filters.group_columns()}, game_id, date, turn, detail, count(*) OVER () AS notes,
            coalesce(title, parse_filename(path), game_id) AS called
        FROM {filters.games()} AS found JOIN events USING (game_id)
        WHERE type = 'note' AND parent_id IS NULL
        ORDER BY origin = 'simulated', date NULLS LAST, path, found.line, game_id, seq
        LIMIT {MOST_NOTES}
    """).to_dicts()
    names = group_names(dict.fromkeys(map(Group.of_row, rows)))
    by_revision: dict[str, list[d.Block]] = defaultdict(list)
    for _, of_game in groupby(rows, key=lambda row: row["game_id"]):
        notes = list(of_game)
        game, group = notes[0], Group.of_row(notes[0])
        facts = (game["called"], game["date"], group.origin, group.status)
        heading = ", ".join(str(fact) for fact in facts if fact not in (None, "table", "finished"))
        told = d.Bullets([f"{turn_name(row['turn'])}: {row['detail']}" for row in notes])
        by_revision[names[group].side] += d.Remark(heading), told
    for number, (revision, blocks) in enumerate(by_revision.items(), 1):
        yield d.Section(f"notes-{number}", revision, blocks)
    if not rows:
        yield d.Paragraph("No log has a note.")
    elif more := rows[0]["notes"] - len(rows):
        yield d.Notice(
            "info",
            f"This leaves out the last {count(more, 'note')}. The table events has them all.",
        )
