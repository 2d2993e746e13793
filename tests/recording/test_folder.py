"""Where the Record page may write, and that a form counts once."""

import pytest

import kula_log as k
from kula_log.recording import log_folder
from kula_log.recording.page_session import Sitting
from kula_log.recording.recorder import Recorder
from kula_log.support.samples import samples_folder


@pytest.mark.parametrize("name", ["../a.kula", "sub/a", "", ".hidden", "a\0b", "link.kula"])
def test_a_new_log_stays_in_its_folder(tmp_path, name, symlink):
    (games := tmp_path / "games").mkdir()
    symlink(games / "link.kula", tmp_path / "outside.kula")
    with pytest.raises(k.KulaError):
        log_folder.new_log_in(games, name)


def test_the_samples_are_never_recorded_into():
    with pytest.raises(k.KulaError, match="samples"):
        log_folder.log_in(samples_folder().parent, "sample_logs/first-steps.kula")


def test_only_logs_that_can_go_on_are_offered(tmp_path):
    for name, events in {"open.kula": "rot\n", "done.kula": "end\n", "torn.kula": "[20"}.items():
        (tmp_path / name).write_text("players Ana, Ben\n" + events)
    k.write(k.read(tmp_path / "open.kula"), tmp_path / "packed.kula.gz")
    assert dict(log_folder.unfinished(tmp_path, deep=True)).keys() == {"open.kula", "torn.kula"}


def test_a_form_that_is_sent_twice_counts_once(tmp_path):
    sitting = Sitting(Recorder(tmp_path / "a.kula", k.Header(players=("Ana", "Ben"))))
    form = sitting.form
    sitting.record(form, [k.Note("once")])
    sitting.record(form, [k.Note("once")])
    sitting.take_back(form)
    assert len(k.read(tmp_path / "a.kula").events) == 1
