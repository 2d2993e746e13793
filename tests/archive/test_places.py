"""Folders with several names, odd names, other owners, and files that are in use."""

import os
from pathlib import Path

import pytest

from kula_log import KulaError
from kula_log.archive import Archive, staging
from tests.archive.helpers import log, scores


@pytest.fixture
def moved(archive, logs, symlink):
    """Index a folder, move it, leave a link in its place, and edit its game."""
    (logs / "a.kula").write_text(log(1))
    archive.index(logs)
    moved = logs.rename(logs.with_name("moved"))
    symlink(logs, moved)
    (moved / "a.kula").write_text(log(2))
    return moved


@pytest.mark.parametrize("name", ["logs", "moved", "moved/a.kula", "logs/a.kula", "."])
def test_a_moved_folder_is_indexed_once_by_any_of_its_names(name, moved, archive):
    archive.index(moved.parent / name)
    assert scores(archive) == [2]
    assert archive.index(moved.parent / name).files_read == 0


def test_forgetting_an_old_place_spares_the_new_one(moved, archive, logs):
    (moved / "b.kula").write_text(log(3))
    archive.index(moved / "b.kula")
    archive.forget(logs)
    assert scores(archive) == [3]


def test_another_letter_case_is_the_same_folder(archive, logs, symlink, monkeypatch):
    if not (upper := logs.with_name("LOGS")).exists():  # imitate macOS, which keeps the case typed
        symlink(upper, logs)
        monkeypatch.setattr(os.path, "realpath", lambda path, **_: os.path.abspath(path))  # noqa: PTH100
    for vp, name in enumerate([logs, upper], 1):
        (logs / "a.kula").write_text(log(vp))
        archive.index(name)
    assert scores(archive) == [2]
    assert archive.forget(logs).games == 0


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no ? in a name")
def test_an_archive_may_have_a_question_mark_in_its_path(logs, tmp_path):
    archive = Archive(tmp_path / "who won?" / "why?.duckdb")
    for vp in (1, 2):
        (logs / "a.kula").write_text(log(vp))
        archive.index(logs)
    assert scores(archive) == [2]


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give files away")
def test_indexing_as_root_keeps_the_owner(archive, logs):
    archive.index(logs)
    os.chown(archive.path, 1234, 5678)
    (logs / "a.kula").write_text(log(1))
    archive.index(logs)
    files = archive.path.parent.glob("kula.duckdb*")
    assert {(file.stat().st_uid, file.stat().st_gid) for file in files} == {(1234, 5678)}


def test_an_archive_that_is_open_as_on_windows_is_waited_for_aloud(archive, logs, monkeypatch):
    def in_use(draft, target):
        raise PermissionError(13, "Access is denied")

    (logs / "a.kula").write_text(log(1))
    archive.index(logs)
    (logs / "a.kula").write_text(log(2))
    monkeypatch.setattr(staging, "PATIENCE", 0.2)
    monkeypatch.setattr(Path, "replace", in_use)
    waits = []
    with pytest.raises(KulaError, match="Another program may have it open"):
        archive.index(logs, waiting=lambda: waits.append("said"))
    assert (waits, scores(archive)) == (["said"], [1])
