"""Older archives are rebuilt, and all other files are left alone."""

import gzip
import shutil
from pathlib import Path

import duckdb
import pytest

from kula_log import KulaError
from kula_log.tables import TABLES
from tests.archive.helpers import BOARD, alter, counts, log, rows, scores, tables
from tests.formats.helpers import FIXTURES


def test_an_older_archive_is_rebuilt_without_losing_a_game(archive, logs, tmp_path):
    (tmp_path / "gone").mkdir()
    (tmp_path / "gone" / "a.kula").write_text(log(1) + "nonsense\n")
    (logs / "b.kula").write_text(log(2))
    archive.index([logs, tmp_path / "gone"])
    before = tables(archive)
    shutil.rmtree(tmp_path / "gone")
    alter(
        archive,
        "UPDATE bookkeeping.about SET schema_version = 0; DROP VIEW legs; DROP VIEW ledger;"
        "CREATE TABLE ledger (game_id VARCHAR); COMMENT ON TABLE ledger IS 'An earlier ledger.';"
        "CREATE TABLE mine AS SELECT 5; DROP VIEW hands; CREATE TABLE hands AS SELECT 6",
    )
    with pytest.raises(KulaError, match='"kula index" brings it up to date'):
        archive.sql("SELECT why FROM ledger")

    report = archive.index(logs)
    assert (report.rebuilt, counts(report)) == (True, (0, 0, 0, 0, 0))
    assert tables(archive) == before
    assert rows(archive, "FROM mine, my_hands") == [(5, 6)]
    assert (
        rows(archive, "FROM duckdb_columns() WHERE table_name = 'legs' AND comment IS NULL") == []
    )
    assert not archive.index(logs).rebuilt


def test_the_frozen_version_1_archive_opens_and_upgrades(archive, logs):
    """The totals are read off archive.kula, beside it."""
    archive.path.write_bytes(gzip.decompress((FIXTURES / "v1/archive/archive.db.gz").read_bytes()))
    totals = "SELECT game_id, status, sum(vp) FROM games JOIN players USING (game_id) GROUP BY ALL"
    expected = {("whole", "finished", 12), ("mistyped", "broken", 3)}
    assert set(rows(archive, totals)) == expected
    with pytest.raises(KulaError, match='"kula index" brings it up to date'):
        archive.sql("FROM state")

    assert archive.index([]).rebuilt  # its logs are long gone
    assert set(rows(archive, totals)) == expected
    last_vp = "SELECT game_id, status, sum(vp) FROM state JOIN games USING (game_id)"
    assert set(rows(archive, f"{last_vp} WHERE seq = events GROUP BY ALL")) == expected
    assert archive.game("whole").header.players == ("Ana", "Zoë")
    assert [fault.line for fault in archive.game("mistyped").source.unreadable] == [18]


def test_the_frozen_version_2_archive_opens_and_is_rebuilt_whole(archive):
    """The totals are read off games.kula, beside it. An alias gave Kauʻi her full name."""
    archive.path.write_bytes(gzip.decompress((FIXTURES / "v2/archive.db.gz").read_bytes()))
    last = """
        SELECT person, state.prestige, state.vp, items
        FROM state JOIN games USING (game_id) JOIN players USING (game_id, player)
        WHERE game_id = 'a135336b6001da5e' AND seq = events ORDER BY seat
    """
    expected = [("Ana", 3, 11, 0), ("Kauʻi Kealoha", 0, 8, 1), ("Cy", 2, 30, 0)]
    assert rows(archive, last) == expected

    alter(archive, "UPDATE bookkeeping.about SET edition = 'an earlier release'")
    assert archive.index([]).rebuilt  # its logs are long gone
    assert rows(archive, last) == expected
    assert archive.game("other-way").digest == "a538655e820f7f29"


def test_a_newer_archive_is_refused(archive, logs):
    archive.index(logs)
    alter(archive, "UPDATE bookkeeping.about SET schema_version = 999")
    before = archive.path.read_bytes()
    for use in (lambda: archive.index(logs), lambda: archive.sql("FROM games")):
        with pytest.raises(KulaError, match="newer kula-log"):
            use()
    assert archive.path.read_bytes() == before


@pytest.mark.parametrize("kind", ["text", "empty", "database", "damaged"])
def test_a_file_that_is_not_our_archive_is_left_alone(kind, archive, logs, samples):
    if kind == "database":
        alter(archive, "CREATE TABLE games (game_id VARCHAR)")
    else:
        texts = {"text": b"players Ana, Ben\n", "empty": b""}
        archive.path.write_bytes(texts.get(kind, samples.path.read_bytes()[:9000]))
    before = archive.path.read_bytes()
    with pytest.raises(KulaError, match=r"not a kula-log archive|damaged"):
        archive.index(logs)
    assert archive.path.read_bytes() == before
    assert {file.name for file in logs.parent.iterdir()} == {"logs", "kula.duckdb"}


def test_another_clients_unfinished_write_is_carried_over(archive, logs):
    archive.index(logs)
    alter(archive, "PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE mine AS SELECT 5")
    assert Path(f"{archive.path}.wal").exists()
    (logs / "a.kula").write_text(log(1))
    archive.index(logs)
    assert (scores(archive), rows(archive, "FROM mine")) == ([1], [(5,)])


def test_a_stock_client_sees_the_oldest_storage_and_every_comment(samples):
    # Storage version 64 is what DuckDB 1.0 wrote, and all that it reads.
    assert int.from_bytes(samples.path.read_bytes()[12:20], "little") == 64
    with duckdb.connect(samples.path, read_only=True) as db:
        assert {name for (name,) in db.execute("SHOW TABLES").fetchall()} == {*TABLES, *BOARD}
        for listing in ("duckdb_tables()", "duckdb_views()", "duckdb_columns()"):
            public = f"FROM {listing} WHERE NOT internal AND schema_name = 'main'"
            bare = f"{public} AND coalesce(comment, '') = ''"
            assert db.execute(bare).fetchall() == []
