"""What a balance report says of a season: its revisions in order, and its notes."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Final

from msgspec import Struct
from msgspec.structs import replace

import kula_log.questions
from kula_log.analysis.groups import Group
from kula_log.questions.answers import Answer, answer
from kula_log.questions.census import Census
from kula_log.questions.filters import BY_RULES, Filters
from kula_log.questions.group_names import group_names
from kula_log.questions.question_files import find_question

if TYPE_CHECKING:
    from kula_log.archive import Archive

MOST_REVISIONS: Final = 30
MOST_NOTES: Final = 2000
_MAIN_MEASURES: Final = Path(kula_log.questions.__file__).with_name("main_measures.sql")


class NotedGame(Struct, frozen=True):
    heading: str
    notes: list[tuple[int, str]]  # each with its turn


class Notes(Struct, frozen=True):
    by_revision: dict[str, list[NotedGame]]
    more: int  # past `MOST_NOTES`


def revisions(archive: "Archive", filters: Filters, census: Census) -> Answer | None:
    """Compare the main measures as `filters.by` asks, or else by rule set if there are several."""
    if not census.groups or (not filters.by and len({g.ruleset for g in census.groups}) == 1):
        return None
    by = replace(filters, by=filters.by or BY_RULES)
    shown = census.only(census.ranked()[:MOST_REVISIONS])
    return answer(archive, find_question(_MAIN_MEASURES), by, shown)


def season_notes(archive: "Archive", filters: Filters) -> Notes:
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
    by_revision: dict[str, list[NotedGame]] = {}
    for _, of_game in groupby(rows, key=lambda row: row["game_id"]):
        notes = list(of_game)
        game, group = notes[0], Group.of_row(notes[0])
        facts = (game["called"], game["date"], group.origin, group.status)
        heading = ", ".join(str(fact) for fact in facts if fact not in (None, "table", "finished"))
        noted = NotedGame(heading, [(row["turn"], row["detail"]) for row in notes])
        by_revision.setdefault(names[group].side, []).append(noted)
    return Notes(by_revision, rows[0]["notes"] - len(rows) if rows else 0)
