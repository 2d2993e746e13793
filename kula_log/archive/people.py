"""Settling `players.person`, which depends on all of an archive's games and on its alias files."""

import os
from pathlib import Path
from typing import Final

from duckdb import DuckDBPyConnection

from kula_log.archive.changed_files import FileChanges
from kula_log.archive.sql_literals import literal
from kula_log.formats.people_files import parse_aliases, places, read_texts
from kula_log.tables.people import IGNORED, LIKE, persons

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

    def __init__(self, remembered: dict[Path, str], survey: FileChanges) -> None:
        wanted = places((survey.known.keys() | survey.to_read.keys()) - survey.gone)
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
