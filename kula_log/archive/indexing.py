"""Bringing an archive up to date. The result never depends on what was indexed in which order."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, starmap
from pathlib import Path
from typing import Final

from duckdb import DuckDBPyConnection

from engine.game import Game
from kula_log.archive import index_report, schema
from kula_log.archive.changed_files import FileChanges, IndexedFile, as_text
from kula_log.archive.connections import reading
from kula_log.archive.index_report import IndexReport, MissingPathError
from kula_log.archive.sql_literals import literal
from kula_log.archive.staging import changing, only_indexer
from kula_log.archive.stored_logs import Copy, copies_in, copy_of
from kula_log.formats.files import FileError, StrPath
from kula_log.formats.people_files import parse_aliases, places, read_texts
from kula_log.support.files import FileStamp, file_stamp
from kula_log.support.workers import Progress, cores
from kula_log.tables.people import IGNORED, LIKE, persons

_FEW: Final = 100  # files, or games in them
_LITTLE_TEXT: Final = 1_000_000  # bytes
# Of the copies that share an id, the tables show the first that is whole.
_CHOSEN: Final = """
    SELECT arg_min(mark, (broken, file, number)) AS mark FROM bookkeeping.copies GROUP BY game_id
"""
_PROBLEMS: Final = """
    DELETE FROM problems WHERE game_id IS NULL OR code = 'duplicate-id';
    INSERT INTO problems BY NAME
    SELECT path, 'error' AS severity, 'unreadable' AS code, problem AS message
    FROM bookkeeping.files WHERE problem IS NOT NULL ORDER BY file;
    INSERT INTO problems BY NAME
    SELECT game_id, copy.path, copy.line, 0 AS seq, 'error' AS severity, 'duplicate-id' AS code,
        format('A different game, at {}, has the id "{}" too, so this one is left out.'
            || ' Give one another id, or delete the one that is out of date.',
            concat_ws(':', coalesce(games.path, 'another place'), games.line), game_id) AS message
    FROM bookkeeping.copies copy JOIN bookkeeping.indexed USING (game_id) JOIN games USING (game_id)
    WHERE copy.digest <> indexed.digest ORDER BY file, number
"""


def index(
    archive: Path,
    paths: Sequence[StrPath],
    *,
    games: Sequence[Game] = (),
    forget: bool = False,
    only: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    waiting: Callable[[], None] | None = None,
) -> IndexReport:
    """Index these paths, or forget them. `games` have no file, so only a new archive takes them.

    With `only`, whatever these paths do not give now is dropped.
    """
    if forget or os.path.exists(archive):  # noqa: PTH110 - Path.exists raises if access is denied
        with reading(archive):  # refuse a file that is not ours before putting a lock beside it
            pass
    elif paths and not any(map(os.path.lexists, paths)):  # a slip leaves no lock file either
        raise MissingPathError([(os.fspath(path), False) for path in paths], forget, None)
    archive = Path(os.path.realpath(archive))
    with only_indexer(archive, waiting):
        exists = archive.exists()
        known, outdated, texts = _recall(archive) if exists else ({}, False, {})
        files_seen = FileChanges(known, only=only)
        (files_seen.forget if forget else files_seen.look)(paths)
        if paths and len(files_seen.missing) == len(paths) and not outdated:
            raise MissingPathError(files_seen.missing, forget, None)
        changes = 0, 0, 0
        aliases = AliasFiles(texts, files_seen)
        if files_seen.entries or aliases.changed or outdated or not exists:
            # Loading is a fifth of the work, and costs more in all when it is shared out.
            threads = min(4, max(1, (jobs or cores()) // 2))
            may_be_quick = not outdated and scheduler is None
            with changing(
                archive, threads, waiting, lambda: may_be_quick and _is_small(archive, files_seen)
            ) as db:
                index_report.note_games(db)
                if outdated:
                    schema.upgrade(db)
                _Update(db, files_seen, jobs, scheduler, progress).run(games)
                aliases.settle(db)
                changes = index_report.changes(db)
        with reading(archive) as db:
            report = index_report.report(db, files_seen, changes, rebuilt=outdated)
    if files_seen.missing:
        raise MissingPathError(files_seen.missing, forget, report)
    return report


def is_current(archive: Path, paths: Sequence[StrPath], *, only: bool = False) -> bool:
    """Whether `index` would change nothing. Asking again costs only a look at each file."""
    if (stamp := file_stamp(archive)) is None:
        return False
    known, outdated, texts = _recall_once(archive, stamp)
    files_seen = FileChanges(known, only=only)
    files_seen.look(paths)
    return not (files_seen.entries or outdated or AliasFiles(texts, files_seen).changed)


def files_with_games(archive: Path) -> list[Path]:
    """Return the logs that an archive was filled from, leaving out files that gave no players."""
    with reading(archive) as db:
        found = db.execute(
            "SELECT DISTINCT file FROM bookkeeping.copies SEMI JOIN players USING (game_id)"
        )
        return [Path(os.fsdecode(file)) for (file,) in found.fetchall()]


def _recall(archive: Path) -> tuple[dict[str, IndexedFile], bool, dict[Path, str]]:
    """Return an archive's files, whether another release filled it, and its alias files."""
    with reading(archive) as db:
        outdated, texts = schema.is_outdated(db), alias_texts(db)
        rows = db.execute("SELECT file, stamp, problem FROM bookkeeping.files").fetchall()
    known = {
        os.fsdecode(f): IndexedFile(None if outdated else stamp, why) for f, stamp, why in rows
    }
    return known, outdated, texts


@lru_cache(maxsize=1)
def _recall_once(
    archive: Path, _: FileStamp
) -> tuple[dict[str, IndexedFile], bool, dict[Path, str]]:
    return _recall(archive)


def _is_small(archive: Path, files_seen: FileChanges) -> bool:
    """Whether a run has so little to read and to delete that readers can wait for it."""
    files = files_seen.gone | files_seen.to_read.keys()
    if len(files) > _FEW or sum(starmap(_unpacked_size, files_seen.to_read.items())) > _LITTLE_TEXT:
        return False
    with reading(archive) as db:
        held = "SELECT count(*) <= ? FROM bookkeeping.copies WHERE file IN ?::BLOB[]"
        return db.execute(held, [_FEW, list(map(os.fsencode, files))]).fetchone() == (True,)


class _Update:
    """One run's changes to an archive."""

    def __init__(
        self,
        db: DuckDBPyConnection,
        files_seen: FileChanges,
        jobs: int | None,
        scheduler: str | None,
        progress: Progress | None,
    ) -> None:
        self._db, self._survey = db, files_seen
        self._jobs, self._scheduler = jobs, scheduler
        self._progress = progress or (lambda done, total: None)

    def run(self, games: Sequence[Game]) -> None:
        kept = self._drop_stale_copies()
        self._drop_games_unless_from("SELECT mark FROM bookkeeping.copies")
        given = (copy_of(game, "", number) for number, game in enumerate(games, 1))
        self._load(chain((copy for copy in self._read() if copy.mark not in kept), given))
        self._drop_games_unless_from(_CHOSEN)
        self._load(self._chosen_but_not_filled())
        self._remember_files()
        self._db.execute(_PROBLEMS)
        schema.keep_order_if_small(self._db)

    def _drop_stale_copies(self) -> set[str]:
        """Delete the copies that their files no longer hold. Return the marks of the others.

        Cutting a file into games costs little beside replaying them, so a game added to a huge
        file is cheap.
        """
        files_seen, present = self._survey, set[str]()
        for file in files_seen.to_read.keys() & files_seen.known.keys():
            present.update(copy.mark for copy in self._copies_in(file))
        files = files_seen.gone | (files_seen.to_read.keys() & files_seen.known.keys())
        self._offer("touched", file=list(map(os.fsencode, files)))
        earlier = self._db.execute(
            "SELECT mark FROM bookkeeping.copies SEMI JOIN touched USING (file)"
        )
        marks = {mark for (mark,) in earlier.fetchall()}
        if marks - present:
            self._offer("stale", mark=list(marks - present))
            self._db.execute("DELETE FROM bookkeeping.copies WHERE mark IN (FROM stale)")
            self._count_waste(len(marks - present))
        return marks & present

    def _drop_games_unless_from(self, marks: str) -> None:
        ((dropped,),) = self._db.execute(
            "CREATE OR REPLACE TEMP TABLE dropped AS SELECT game_id, game FROM bookkeeping.indexed"
            f" ANTI JOIN ({marks}) USING (mark)"
        ).fetchall()
        if dropped:
            keys = {each.rows: "game" if each.numbered else "game_id" for each in schema.STORED}
            for table, key in (*keys.items(), ("bookkeeping.indexed", "game")):
                self._db.execute(f"DELETE FROM {table} WHERE {key} IN (SELECT {key} FROM dropped)")
            self._count_waste(dropped)

    def _read(self) -> Iterator[Copy]:
        # In the order in which copies are chosen, so that the first to be loaded mostly stays.
        files = sorted(self._survey.to_read, key=os.fsencode)
        sizes = [_unpacked_size(file, self._survey.to_read[file]) for file in files]
        done, total = 0, sum(sizes)
        for file, size in zip(files, sizes, strict=True):
            within = 0
            for copy in self._copies_in(file):
                yield copy
                within = min(within + copy.size, size)
                self._progress(done + within, total)
            done += size
        self._progress(total, total)

    def _copies_in(self, file: str) -> Iterator[Copy]:
        try:
            yield from copies_in(file)
        except FileError as error:
            self._survey.cannot_read(file, error.problem.message)

    def _chosen_but_not_filled(self) -> Iterator[Copy]:
        with self._db.cursor() as cursor:  # of its own, since the loader writes in between
            cursor.execute("USE archive")
            ((total,),) = cursor.execute(
                f"CREATE TEMP TABLE due AS FROM ({_CHOSEN})"
                " ANTI JOIN bookkeeping.indexed USING (mark)"
            ).fetchall()
            if not total:
                return
            cursor.execute("SELECT mark, log FROM bookkeeping.copies SEMI JOIN due USING (mark)")
            for done, (mark, log) in enumerate(iter(cursor.fetchone, None), 1):
                yield Copy(mark, "", 0, log, stored=True)
                self._progress(done, total)

    def _load(self, copies: Iterator[Copy]) -> None:
        from kula_log.archive.loading import load  # Polars, which a run with no changes avoids

        if first := next(copies, None):
            load(self._db, chain([first], copies), self._jobs, self._scheduler)

    def _remember_files(self) -> None:
        entries = {file: entry or IndexedFile() for file, entry in self._survey.entries.items()}
        self._offer(
            "entries",
            file=list(map(os.fsencode, entries)),
            path=list(map(as_text, entries)),
            stamp=[entry.stamp for entry in entries.values()],
            problem=[entry.problem for entry in entries.values()],
        )
        self._db.execute(
            "DELETE FROM bookkeeping.files WHERE file IN (SELECT file FROM entries);"
            "INSERT INTO bookkeeping.files FROM entries WHERE coalesce(stamp, problem) IS NOT NULL"
        )

    def _count_waste(self, deleted: int) -> None:
        self._db.execute("UPDATE bookkeeping.about SET waste = waste + ?", [deleted])

    def _offer(self, table: str, **columns: Iterable[str | bytes | None]) -> None:
        """Make a temporary table, since long lists are slow as parameters."""
        import polars as pl

        types = {name: pl.Binary if name == "file" else pl.String for name in columns}
        self._db.register("offered", pl.DataFrame(columns, types).__arrow_c_stream__())
        self._db.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS FROM offered")


def _unpacked_size(file: str, size: int) -> int:
    """Return about how much text a file holds. A gzip file says so in its last four bytes."""
    with suppress(OSError):
        if file.lower().endswith(".gz"):
            with Path(file).open("rb") as packed:
                packed.seek(-4, os.SEEK_END)
                return max(size, int.from_bytes(packed.read(), "little"))
    return size


# The macros use only what DuckDB 1.0 has. An argument is pasted into a macro's query, so the
# columns there have names that no table of the user's is likely to share.
_DECLARE: Final = f"""
    CREATE OR REPLACE TABLE bookkeeping.alias_files (file BLOB, text VARCHAR);
    COMMENT ON TABLE bookkeeping.alias_files IS 'A row for each people.toml that was read.';
    COMMENT ON COLUMN bookkeeping.alias_files.file IS 'Its full path.';
    COMMENT ON COLUMN bookkeeping.alias_files.text IS 'What it said.';
    CREATE OR REPLACE TABLE bookkeeping.spellings (known_as VARCHAR, known_person VARCHAR);
    COMMENT ON TABLE bookkeeping.spellings IS 'A row for each name that person_of knows.';
    COMMENT ON COLUMN bookkeeping.spellings.known_as IS 'A player, an alias or a person.';
    COMMENT ON COLUMN bookkeeping.spellings.known_person IS 'The person whom it usually means.';
    CREATE OR REPLACE MACRO bookkeeping.folded(name) AS trim(regexp_replace(
        translate(replace(lower(nfc_normalize(name::VARCHAR)), 'ß', 'ss'),
            '‘’ʻʼ`´', repeat('''', 6)),
        '[\\s\\pZ]+', ' ', 'g'));
    CREATE OR REPLACE MACRO bookkeeping.bare(name) AS bookkeeping.folded(translate(
        strip_accents(bookkeeping.folded(name)), {literal(LIKE[0] + IGNORED)}, {literal(LIKE[1])}));
    CREATE OR REPLACE MACRO person_of(name) AS coalesce(
        (SELECT min(known_person) FROM bookkeeping.spellings
            WHERE bookkeeping.folded(known_as) = bookkeeping.folded(name)),
        (SELECT CASE WHEN min(known_person) = max(known_person) THEN min(known_person) END
            FROM bookkeeping.spellings WHERE bookkeeping.bare(known_as) = bookkeeping.bare(name)));
"""


class AliasFiles:
    """The alias files of all the logs that an archive is about to have. A faulty one raises."""

    def __init__(self, remembered: dict[Path, str], files_seen: FileChanges) -> None:
        wanted = places((files_seen.known.keys() | files_seen.to_read.keys()) - files_seen.gone)
        # As with its games, a folder that is not there may be on a disk that is not plugged in.
        kept = (file for file in wanted if file in remembered and not os.path.lexists(file.parent))
        self._texts = {file: remembered[file] for file in kept} | read_texts(wanted)
        self._aliases = parse_aliases(self._texts)
        self.changed = self._texts != remembered

    def settle(self, db: DuckDBPyConnection) -> None:
        """Bring an archive's people up to date, and change only the players who differ."""
        import polars as pl

        seats = pl.DataFrame(db.sql("SELECT game_id, player, person FROM players"))
        person, usual = persons(seats, self._aliases)
        moved = seats.with_columns(person).filter(person != seats["person"])
        if moved.height:
            db.register("moved", moved.__arrow_c_stream__())
            db.execute(
                "UPDATE players SET person = moved.person FROM moved"
                " WHERE players.game_id = moved.game_id AND players.player = moved.player"
            )
        db.execute(_DECLARE)
        known = {name: name for name in person.unique()} | usual | dict(self._aliases)
        spellings = pl.DataFrame(sorted(known.items()), {"a": str, "b": str}, orient="row")
        db.register("spelt", spellings.__arrow_c_stream__())
        db.execute("INSERT INTO bookkeeping.spellings FROM spelt")
        for file, text in self._texts.items():
            db.execute("INSERT INTO bookkeeping.alias_files VALUES (?, ?)", [bytes(file), text])


def alias_texts(db: DuckDBPyConnection) -> dict[Path, str]:
    """Return what each alias file said when the archive was last indexed."""
    if not db.execute("FROM duckdb_tables() WHERE table_name = 'alias_files'").fetchall():
        return {}  # an archive of the first release
    rows = db.execute("FROM bookkeeping.alias_files").fetchall()
    return {Path(os.fsdecode(file)): text for file, text in rows}
