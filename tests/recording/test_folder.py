"""Where the Record page may write, and which logs it offers."""

import pytest

import kula_log as k
from kula_log.recording import log_folder
from kula_log.support.files import samples_folder


@pytest.mark.parametrize("name", ["../a.kula", "sub/a", "", ".hidden", "a\0b", "link.kula"])
def test_a_new_log_stays_in_its_folder(tmp_path, name, symlink):
    (games := tmp_path / "games").mkdir()
    symlink(games / "link.kula", tmp_path / "outside.kula")
    with pytest.raises(k.KulaError):
        log_folder.new_log_in(games, name)


def test_the_samples_are_never_recorded_into():
    with pytest.raises(k.KulaError, match="samples"):
        log_folder.log_in(samples_folder().parent, "sample_logs/first-steps.kula")


def test_only_logs_that_can_be_recorded_into_are_offered(tmp_path):
    for name, events in {"open.kula": "rot\n", "done.kula": "end\n", "torn.kula": "[20"}.items():
        (tmp_path / name).write_text("players Ana, Ben\n" + events)
    k.write(k.read(tmp_path / "open.kula"), tmp_path / "packed.kula.gz")
    games = log_folder.latest_games(tmp_path, deep=True)
    assert {path.name: log_folder.about(result) for path, result in games} == {
        "open.kula": "Ana, Ben · 1 event",
        "done.kula": "Ana, Ben · finished",
        "torn.kula": "Ana, Ben · stops at an error",
    }
