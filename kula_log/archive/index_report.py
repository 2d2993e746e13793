"""What a run of the indexer did, and what it found."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from duckdb import DuckDBPyConnection
from msgspec import Struct

from engine.problems import KulaError, Problem, Severity
from kula_log.archive.changed_files import FileChanges, as_text
from kula_log.archive.connections import reading
from kula_log.formats.files import MISSING

_SHOWN: Final = 10
_HINTS_KEPT: Final = 100
_GAMES: Final = """
    SELECT game_id, indexed.digest, file, number
    FROM bookkeeping.indexed JOIN bookkeeping.copies USING (game_id, mark)
"""
# An edit gives a game without an id of its own a new one, but leaves it in its place.
_CHANGES: Final = f"""
    WITH later AS ({_GAMES}),
        came AS (FROM later ANTI JOIN earlier USING (game_id)),
        went AS (FROM earlier ANTI JOIN later USING (game_id))
    SELECT (SELECT count(*) FROM came), (SELECT count(*) FROM went),
        (SELECT count(*) FROM came SEMI JOIN went USING (file, number)),
        (SELECT count(*) FROM later JOIN earlier USING (game_id)
            WHERE later.digest <> earlier.digest)
"""
_UNDER: Final = """
    (list_contains($files::VARCHAR[], path)
        OR list_bool_or([starts_with(path, folder) FOR folder IN $folders::VARCHAR[]]))
"""
_FOUND: Final = f"""
    WITH here AS (SELECT game_id, digest, broken FROM bookkeeping.copies WHERE {_UNDER}),
        seen AS (FROM problems WHERE game_id IN (SELECT game_id FROM here) OR {_UNDER})
    SELECT (SELECT count(*) FROM games),
        (SELECT count(*) - count(DISTINCT digest) FROM bookkeeping.copies
            WHERE digest IN (SELECT digest FROM here)),
        (SELECT count(DISTINCT digest) FROM here WHERE broken),
        count(*) FILTER (game_id IS NULL),
        count(*) FILTER (severity = 'error'),
        count(*) FILTER (severity = 'warning'),
        min((path, line, seq, code, message), {_SHOWN}) FILTER (severity = 'error')
    FROM seen
"""
_HINTS: Final = f"""
    SELECT count(*), min((path, line, seq, code, message), {_HINTS_KEPT}) FROM hints
"""
_HINTS_FOUND: Final = f"""
    {_HINTS} WHERE game_id IN (SELECT game_id FROM bookkeeping.copies WHERE {_UNDER})
"""


class IndexReport(Struct, frozen=True):
    """The first three count this run's changes. The counts from `duplicated` to `warnings`, and
    the hints, are of all that is under the paths given, whether or not it had to be read.
    """

    added: int
    changed: int
    removed: int
    games: int  # in the whole archive
    duplicated: int  # spare copies, which are not counted as games
    broken: int
    unreadable: int  # files and folders
    errors: int
    warnings: int
    first_errors: tuple[Problem, ...]
    files_read: int
    lost_folders: tuple[str, ...]  # indexed earlier and not there now; their games stay
    rebuilt: bool  # whether the archive was an older release's
    hints: int = 0
    first_hints: tuple[Problem, ...] = ()


class MissingPathError(KulaError):
    """Paths that are not there. `report` is that of the other paths, if there were any."""

    def __init__(
        self, missing: Sequence[tuple[str, bool]], forget: bool, report: IndexReport | None
    ) -> None:
        cause = "Nothing was indexed from here." if forget else MISSING
        kept = " Its games are kept. If it is gone for good, use kula index --forget."
        lines = (f"{path}: {cause}{kept if known else ''}" for path, known in missing)
        super().__init__("\n".join(lines))
        self.report = report


def note_games(db: DuckDBPyConnection) -> None:
    """Remember an archive's games, for `changes`."""
    db.execute(f"CREATE TEMP TABLE earlier AS {_GAMES}")


def changes(db: DuckDBPyConnection) -> tuple[int, int, int]:
    """Return how many games were added, changed and removed since `note_games`."""
    ((came, went, replaced, edited),) = db.execute(_CHANGES).fetchall()
    return came - replaced, edited + replaced, went - replaced


def report(
    db: DuckDBPyConnection, files_seen: FileChanges, changes: tuple[int, int, int], *, rebuilt: bool
) -> IndexReport:
    roots = list(map(as_text, files_seen.roots))
    folders = [root.rstrip(os.sep) + os.sep for root in roots if not os.path.isfile(root)]  # noqa: PTH113
    under = {"files": roots, "folders": folders}
    (found,) = db.execute(_FOUND, under).fetchall()
    games, duplicated, broken, unreadable, errors, warnings, first_errors = found
    ((hints, hint_rows),) = db.execute(_HINTS_FOUND, under).fetchall()
    return IndexReport(
        *changes,
        *(games, duplicated, broken, unreadable, errors, warnings),
        first_errors=_problems("error", first_errors),
        files_read=len(files_seen.to_read),
        lost_folders=tuple(map(as_text, files_seen.lost_folders())),
        rebuilt=rebuilt,
        hints=hints,
        first_hints=_problems("hint", hint_rows),
    )


def first_hints(archive: Path) -> tuple[Problem, ...]:
    """Return the first hints of a whole archive. One from the first release has none."""
    with reading(archive) as db:
        if ("hints",) not in db.execute("SHOW TABLES").fetchall():
            return ()
        ((_, rows),) = db.execute(_HINTS).fetchall()
    return _problems("hint", rows)


def _problems(severity: Severity, rows: Sequence[Any] | None) -> tuple[Problem, ...]:
    return tuple(
        Problem(severity, code, message, seq or 0, line, path)
        for path, line, seq, code, message in rows or ()
    )
