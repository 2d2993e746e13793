"""Going on with a file as an editor or a crash left it."""

import gzip
import subprocess
import sys
from subprocess import PIPE

import pytest
from msgspec import structs

import kula_log as k
from kula_log.recording.recorder import Recorder
from tests.recording.helpers import DELIVERY, HEADER, TYPED, untimed


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_resumed_file_keeps_its_encoding_and_line_ends(log, encoding, newline):
    typed = (TYPED + "rot").replace("\n", newline)
    log.write_bytes(typed.encode(encoding))
    recorder = Recorder(log)
    recorder.append(structs.replace(DELIVERY, time="19:42"))
    line = "[19:42] Ana delivers red Fiji > Tonga: Zoë +12 vp"
    assert log.read_bytes().decode(encoding) == newline.join([typed, line, ""])
    recorder.undo()
    assert log.read_bytes() == (typed + newline).encode(encoding)


def test_a_windows_1252_file_takes_a_name_that_it_cannot_spell(log):
    log.write_bytes(TYPED.encode("cp1252"))
    Recorder(log).append(event := k.Explore("Zoë", ("Fiji", "Mānoa")))
    assert untimed(log) == [event]


@pytest.mark.parametrize(
    ("name", "encoding"), [("a.kula", "utf-8"), ("a.kula", "utf-16"), ("a.jsonl", "utf-8")]
)
def test_a_line_torn_at_any_byte_is_set_aside_by_the_next_entry(tmp_path, name, encoding):
    recorder = Recorder(log := tmp_path / name, HEADER)
    recorder.append(k.Rot())
    log.write_bytes(sound := log.read_text("utf-8").encode(encoding))
    (beat,) = recorder.append(DELIVERY)
    whole = log.read_bytes()
    # A line that lacks only its end is whole.
    for cut in range(len(sound) + 1, len(whole) - 2, 1 + (name != "a.kula")):
        log.write_bytes(whole[:cut])
        resumed = Recorder(log, interrupted=[beat.event])
        assert "cut off" in resumed.notices[0]
        assert len(resumed.result.events) == 1
        assert log.read_bytes() == whole[:cut]
    resumed.append(k.Note("on"))
    assert untimed(log) == [k.Rot(), k.Note("on")]
    kept = log.with_name("a.jsonl.torn") if name == "a.jsonl" else log
    assert "Tonga" in kept.read_text(encoding)


@pytest.mark.parametrize("last", ["rot", "[2026-03-13T19:42:10] rot", "[19:42] rot  # the end"])
def test_a_sound_last_line_without_its_line_end_is_kept(log, last):
    log.write_text(TYPED + last, "utf-8")
    Recorder(log).append(DELIVERY)
    assert untimed(log) == [k.Rot(), DELIVERY]


def test_what_a_kill_left_beside_the_log_is_removed_and_a_live_writers_file_is_not(log):
    log.write_text(TYPED, "utf-8")
    hold = (
        "import pathlib, sys; from kula_log.support.files import atomic_write\nwith"
        " atomic_write(pathlib.Path(sys.argv[1])) as new: new.touch(); print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", hold, log], stdin=PIPE, stdout=PIPE) as writer:
        writer.stdout.readline()
        Recorder(log)
        assert len(list(log.parent.iterdir())) == 2
        writer.kill()
    Recorder(log)
    assert list(log.parent.iterdir()) == [log]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.kula", b"Dear diary,\nno game today"),
        ("a.kula", bytes(range(256))),
        ("a.kula", b"players Ana, Ben\nAna gives Ben small fish\nAna deli"),
        ("a.jsonl", b'[{"type":"game","format":1,"players":["A","B"]}]'),
        ("a.jsonl", b'{\n"type":"game","format":1,"players":["A","B"]\n}'),
        ("a.kula", gzip.compress(b"players Ana, Ben\n", mtime=0)),
    ],
)
def test_a_file_that_cannot_be_resumed_is_left_as_it_is(tmp_path, name, data):
    (log := tmp_path / name).write_bytes(data)
    with pytest.raises(k.KulaError):
        Recorder(log)
    assert log.read_bytes() == data


def test_a_fault_in_an_unended_first_line_is_reported_where_it_is(log):
    log.write_text("# Friday\nplayers Ana")
    with pytest.raises(k.KulaError, match=r"game\.kula:2: .*2 to 6 players"):
        Recorder(log)
