"""A folder's archive is kept between commands, and never changes an answer."""

import gzip
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from dashboard.library import Library
from kula_log.archive import archive_or_logs, folder_cache, indexing, temporary_archive
from kula_log.formats.files import FileError

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")


def write(log, title):
    log.parent.mkdir(exist_ok=True)
    log.write_text(f"title {title}\nplayers Ana, Ben\nnote Played\n")


def titles(*paths):
    with archive_or_logs(paths, jobs=1) as archive:
        return "".join(archive.sql("SELECT title FROM games ORDER BY 1")["title"])


@pytest.fixture
def logs(tmp_path):
    write(tmp_path / "logs/a.kula", "A")
    write(tmp_path / "logs/more/b.kula", "B")
    return tmp_path / "logs"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KULA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache/archives"


@pytest.fixture
def read(monkeypatch):
    """The names of the logs that the indexer has read."""
    names, copies_in = set(), indexing.copies_in
    monkeypatch.setattr(
        indexing, "copies_in", lambda file: names.add(os.path.split(file)[1]) or copies_in(file)
    )
    return names


def test_commands_and_the_dashboard_share_the_work_but_not_uploads(
    kula, logs, cache, read, tmp_path
):
    (scratch := tmp_path / "scratch").mkdir()
    library = Library(logs, None, scratch)
    library.uploads.paste("title Secret\nplayers Cy, Di\n")
    assert library.archive().result().sql("FROM games").height == 3
    (kept,) = cache.iterdir()
    assert b"Secret" not in gzip.decompress(kept.read_bytes())

    read.clear()
    assert kula("sql", "SELECT count(*) FROM games", "logs").stdout.split()[-1] == "2"
    assert kula("ask", "length", "logs").returncode == 0
    assert kula("report", "logs", "-o", "report.html").returncode == 0
    assert not read


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(folder_cache, "MOST_IN_ORDER", 0)


def test_a_small_folders_rows_stay_in_the_order_of_its_logs(logs):
    titles(logs)
    write(logs / "a.kula", "C")
    with archive_or_logs([logs], jobs=1) as archive:
        assert archive.sql("SELECT title FROM games")["title"].to_list() == ["C", "B"]


@pytest.mark.usefixtures("large")
def test_it_answers_only_from_the_logs_asked_for_as_they_are_now(logs, read, tmp_path, symlink):
    assert titles(logs) == "AB"
    before = (logs / "a.kula").stat()
    write(logs / "a.kula", "C")
    os.utime(logs / "a.kula", ns=(before.st_atime_ns, before.st_mtime_ns))
    read.clear()
    assert (titles(logs), read) == ("BC", {"a.kula"})
    assert titles(logs / "more") == "B"

    (logs / "more").rename(tmp_path / "moved")
    symlink(logs / "more", tmp_path / "moved")  # which a listing does not follow
    assert titles(logs) == "C"
    (logs / "a.kula").unlink()
    assert titles(logs) == ""


@pytest.mark.usefixtures("large")
def test_a_log_that_can_no_longer_be_read_gives_no_games(logs, monkeypatch):
    def refuse(file):
        raise FileError(file, "Permission denied.")

    assert titles(logs) == "AB"
    write(logs / "a.kula", "C")
    monkeypatch.setattr(indexing, "copies_in", refuse)  # root can read any file
    assert titles(logs) == "B"


def test_damage_costs_only_time(logs, cache, read):
    titles(logs)
    (kept,) = cache.iterdir()
    sound = kept.read_bytes()
    for damaged in (b"", sound[:-5000], sound[:-5000] + b"damage" + sound[-4994:]):
        kept.write_bytes(damaged)
        read.clear()
        assert (titles(logs), read) == ("AB", {"a.kula", "b.kula"})
    read.clear()
    assert (titles(logs), read) == ("AB", set())


def test_it_does_without_a_cache_that_cannot_be_made(logs, cache):
    cache.parent.write_text("a file in the way")
    assert titles(logs) == "AB"


def test_two_at_once(logs, cache):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(titles, [logs, logs])) == ["AB", "AB"]
    assert len(list(cache.iterdir())) == 1


@posix_only
def test_it_is_private(logs, cache):
    cache.mkdir(0o755, parents=True)
    titles(logs)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (cache, *cache.iterdir())] == [
        0o700,
        0o600,
    ]


def test_old_ones_are_cleared(logs, cache):
    cache.mkdir(parents=True)
    for name in (".killed.kula-cache.part", "old.kula-cache", "not-ours"):
        (cache / name).touch()
        os.utime(cache / name, (1, 1))
    titles(logs)
    assert len(list(cache.iterdir())) == 2
    for number in range(folder_cache.MOST_KEPT):
        (cache / f"{number}.kula-cache").touch()
    titles(logs)
    assert len(list(cache.glob("*.kula-cache"))) == folder_cache.MOST_KEPT
    assert (cache / "not-ours").exists()


def test_single_logs_and_temporary_archives_are_not_kept(logs, cache):
    assert titles(logs / "a.kula") == "A"
    with temporary_archive(logs, jobs=1):
        assert not cache.exists()
