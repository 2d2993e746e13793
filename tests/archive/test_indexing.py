"""The archive matches the logs, whatever happens to them."""

import gzip
import os
import random
import shutil
import sys

import pytest

import kula_log
from kula_log.archive import Archive, MissingPathError, temporary_archive
from tests.archive.helpers import counts, log, rows, scores, tables


def test_new_edited_and_deleted_files_are_followed(archive, logs):
    for name, text in {"a": log(1, "a"), "b": log(2), "c": log(3), "d": log(4)}.items():
        (logs / f"{name}.kula").write_text(text)
    assert counts(archive.index(logs)) == (4, 0, 0, 0, 0)

    (logs / "a.kula").write_text(log(10, "a"))
    (logs / "b.kula").write_text(log(20))  # with no id, its place shows that it is an edit
    (logs / "c.kula").unlink()
    (logs / "e.kula").write_text(log(5) + "Cy gives Ana small fish\n")
    report = archive.index(logs)
    assert (counts(report), report.files_read) == ((1, 2, 1, 0, 1), 3)
    assert scores(archive) == [4, 5, 10, 20]

    written = archive.path.stat()
    report = archive.index(logs)
    assert (counts(report), report.files_read) == ((0, 0, 0, 0, 1), 0)
    assert archive.path.stat().st_mtime_ns == written.st_mtime_ns


def test_an_edit_that_keeps_size_and_time_is_seen(archive, logs):
    file = logs / "a.kula"
    file.write_text(log(1))
    archive.index(logs)
    before = file.stat()
    file.write_text(log(2))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    archive.index(logs)
    assert scores(archive) == [2]


def test_an_edit_during_indexing_is_seen_by_the_next_run(archive, logs):
    (logs / "a.kula").write_text(log(1))
    archive.index(logs, progress=lambda done, total: (logs / "a.kula").write_text(log(2)))
    assert scores(archive) == [1]
    archive.index(logs)
    assert scores(archive) == [2]


def test_a_game_added_to_a_file_is_the_only_one_replayed(archive, logs, monkeypatch):
    (logs / "all.kula").write_text(log(1, "a") + log(2, "b"))
    archive.index(logs)
    (logs / "all.kula").write_text(log(1, "a") + log(2, "b") + log(3, "c"))
    replayed = []
    monkeypatch.setattr(
        "kula_log.archive.loading.replay", lambda g: replayed.append(g) or kula_log.replay(g)
    )
    assert counts(archive.index(logs, jobs=1)) == (1, 0, 0, 0, 0)
    assert (len(replayed), scores(archive)) == (1, [1, 2, 3])


def test_copies_count_once_and_the_last_keeps_its_own_lines(archive, logs, tmp_path):
    other = tmp_path.resolve() / "other"
    other.mkdir()
    (other / "z.kula").write_text(log(7, above="\n" * 10) + "check Ana 8 vp\n")
    game = kula_log.read(other / "z.kula")
    kula_log.write(game, logs / "a.jsonl")
    kula_log.write([game, game], logs / "b.json.gz")
    assert counts(archive.index([logs, other])) == (1, 0, 0, 3, 0)
    assert rows(archive, "SELECT path, line FROM problems") == [(str(logs / "a.jsonl"), 3)]

    for file in logs.iterdir():
        file.unlink()
    other.rename(tmp_path / "unplugged")  # the remaining copy need not be at hand
    report = archive.index(logs)
    assert (counts(report), report.lost_folders) == ((0, 0, 0, 0, 0), (str(other),))
    assert scores(archive) == [7]
    assert rows(archive, "SELECT path FROM games") == [(str(other / "z.kula"),)]
    assert rows(archive, "SELECT line FROM events ORDER BY seq") == [(13,), (14,)]
    assert rows(archive, "SELECT path, line FROM problems") == [(str(other / "z.kula"), 14)]
    assert archive.game(game.id) == game
    assert archive.game(game.id).line_of(2) == 14


def test_two_games_with_one_id_are_a_problem_until_mended(archive, logs):
    (logs / "a.kula").write_text(log(1, "friday"))
    (logs / "b.kula").write_text(log(2, "friday"))
    report = archive.index(logs)
    (problem,) = report.first_errors
    assert (problem.code, problem.path) == ("duplicate-id", str(logs / "b.kula"))
    assert "a.kula" in problem.message
    assert (report.duplicated, scores(archive)) == (0, [1])

    (logs / "a.kula").write_text(log(1, "thursday"))
    assert archive.index(logs).errors == 0
    assert scores(archive) == [1, 2]


def test_folders_are_told_apart_however_they_are_named(
    archive, logs, tmp_path, monkeypatch, symlink
):
    (tmp_path / "logs2").mkdir()
    (tmp_path / "logs2" / "a.kula").write_text(log(2))
    (logs / "a.kula").write_text(log(1))
    symlink(tmp_path / "link", logs)
    symlink(logs / "loop", logs)
    monkeypatch.chdir(tmp_path)
    report = archive.index(["logs", "logs2", "link", "logs2/../logs/a.kula"])
    assert counts(report) == (2, 0, 0, 0, 0)
    (logs / "a.kula").unlink()
    assert counts(archive.index("link")) == (0, 0, 1, 0, 0)
    assert scores(archive) == [2]


def test_a_missing_path_deletes_nothing_and_stops_nothing(archive, logs, tmp_path):
    with pytest.raises(MissingPathError, match="typo"):
        archive.index(tmp_path / "typo")
    assert not archive.path.exists()

    (logs / "a.kula").write_text(log(1))
    (tmp_path / "b.txt").write_text(log(2))
    archive.index(logs)
    shutil.rmtree(logs)
    with pytest.raises(MissingPathError, match="--forget"):
        archive.index([logs, tmp_path / "b.txt"])
    assert scores(archive) == [1, 2]

    assert archive.forget(logs).removed == 1
    assert archive.index(tmp_path).removed == 0  # b.txt is in no listing, but is still there
    (tmp_path / "b.txt").unlink()
    assert archive.index(tmp_path / "b.txt").removed == 1


def test_what_cannot_be_read_now_keeps_its_games(archive, logs, monkeypatch, symlink):
    (logs / "shut").mkdir()
    (logs / "shut" / "a.kula").write_text(log(1))
    (logs / "b.kula").write_text(log(2))
    archive.index(logs)

    def refusing(path, scandir=os.scandir):  # permissions would not stop a test run by root
        if str(path).endswith("shut"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    (logs / "b.kula").unlink()
    symlink(logs / "b.kula", "b.kula")
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        assert archive.index(logs).unreadable == 2
    assert scores(archive) == [1, 2]
    assert rows(archive, "SELECT path, code FROM problems ORDER BY path") == [
        (str(logs / "b.kula"), "unreadable"),
        (str(logs / "shut"), "unreadable"),
    ]

    (logs / "b.kula").unlink()
    assert archive.index(logs).errors == 0
    assert scores(archive) == [1]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_files_are_problems_and_stop_nothing(archive, logs):
    (logs / os.fsdecode(b"caf\xe9 'o'.kula")).write_text(log(1) + "nonsense\n")
    (logs / "empty.jsonl").touch()
    (logs / "noise.kula").write_bytes(random.Random(1).randbytes(2000))
    (logs / "cut.kula.gz").write_bytes(gzip.compress(log(2).encode())[:-6])
    (logs / "fake.xlsx").write_text("not a workbook")
    os.mkfifo(logs / "pipe.kula")
    archive.index(logs)
    named = {path.rpartition("/")[2] for (path,) in rows(archive, "SELECT path FROM problems")}
    assert named == {
        *("caf\\xe9 'o'.kula", "empty.jsonl", "noise.kula"),
        *("cut.kula.gz", "fake.xlsx", "pipe.kula"),
    }
    for (game_id,) in rows(archive, "SELECT game_id FROM games"):
        game = archive.game(game_id)
        assert (game.id, kula_log.replay(game).status) == (game_id, "broken")
    assert archive.index(logs).files_read == 0


def test_any_history_gives_the_tables_of_a_fresh_index(archive, logs, tmp_path):
    chance, sizes = random.Random(4), []
    for _ in range(7):
        for name in chance.sample("abcde", 3):
            games = [
                log(chance.randint(1, 3), chance.choice([None, "x", "y"]))
                + chance.choice(["", "", "check Ben 1 vp\n", "Cy builds proa\n"])
                for _ in range(chance.randint(0, 3))
            ]
            (logs / f"{name}.kula").write_text("".join(games))
            if not games:
                (logs / f"{name}.kula").unlink()
        archive.index(logs)
        sizes.append(archive.path.stat().st_size)
    fresh = Archive(tmp_path / "fresh.duckdb")
    fresh.index(logs)
    assert tables(archive) == tables(fresh)
    assert max(sizes) < 3 * fresh.path.stat().st_size


def test_a_temporary_archive_takes_games_and_paths_and_is_deleted(logs):
    (logs / "a.kula").write_text(log(1))
    first, second = kula_log.parse(log(2) + log(3))
    with temporary_archive([logs, first, kula_log.replay(second), first]) as archive:
        assert scores(archive) == [1, 2, 3]
        assert archive.game(first.id) == first
    assert not archive.path.parent.exists()
