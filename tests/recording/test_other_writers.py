"""A recorder whose log is also changed by editors and other recorders."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import FileIO
from types import SimpleNamespace

import pytest

import kula_log as k
from kula_log.recording import locked_file
from kula_log.recording.prompt import PromptSession, Say
from kula_log.recording.recorder import LogChangedError, Recorder
from tests.recording.helpers import DELIVERY, HEADER, TYPED, untimed


def test_an_editor_may_add_comments_and_drop_the_last_line_end(log):
    recorder = Recorder(log, HEADER)
    recorder.append(DELIVERY)
    saved = log.with_name("saved")
    saved.write_text("# a remark\n" + log.read_text("utf-8").rstrip(), "utf-8")
    saved.replace(log)
    recorder.append(k.Rot())
    assert untimed(log) == [DELIVERY, k.Rot()]
    assert log.read_text("utf-8").startswith("# a remark\n")


def test_recording_waits_while_an_edit_has_broken_the_log(log):
    recorder = Recorder(log, HEADER)
    sound = log.read_bytes()
    log.write_bytes(sound + b"Ana dances\n")
    for _ in range(2):
        with pytest.raises(k.KulaError, match=r"game\.kula:5: error unreadable"):
            recorder.append(k.Rot())
    log.write_bytes(sound)
    recorder.append(k.Rot())
    assert untimed(log) == [k.Rot()]


def test_a_recorder_neither_adds_to_nor_undoes_what_it_has_not_seen(log, symlink):
    one = Recorder(log, HEADER)
    symlink(link := log.with_name("link.kula"), log)
    other = Recorder(link)
    one.append(k.Rot())
    with pytest.raises(LogChangedError):
        other.append(k.Rot())
    other.append(DELIVERY)
    with pytest.raises(LogChangedError):
        one.undo()
    assert untimed(log) == [k.Rot(), DELIVERY]
    assert link.is_symlink()


def test_recorders_that_race_lose_nothing(log):
    Recorder(log, HEADER)

    def scribble(name):
        recorder, written = Recorder(log), 0
        while written < 15:
            with suppress(LogChangedError):
                recorder.append(k.Note(f"{name}{written}"))
                written += 1

    with ThreadPoolExecutor() as pool:
        list(pool.map(scribble, "abc"))
    texts = sorted(note.text for note in untimed(log))
    assert texts == sorted(f"{name}{number}" for name in "abc" for number in range(15))


def test_a_lock_ends_with_its_process(log, monkeypatch):
    recorder = Recorder(log, HEADER)
    hold = (
        "import pathlib, sys; from kula_log.recording.locked_file import locked\n"
        "with locked(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, log], **pipes) as holder:
        holder.stdout.readline()
        with monkeypatch.context() as patch:
            patch.setattr("kula_log.recording.locked_file.PATIENCE", 0.05)
            with pytest.raises(k.KulaError, match="locked by another"):
                recorder.append(k.Rot())
        holder.kill()
    recorder.append(k.Rot())
    assert untimed(log) == [k.Rot()]
    assert [path.name for path in log.parent.iterdir()] == ["game.kula"]


def test_the_totals_that_are_told_include_the_line_after_an_editor_has_saved(log):
    scribe = PromptSession(log, Recorder(log, HEADER), HEADER, another=False, watching=True)
    log.write_bytes(b"# a remark\n" + log.read_bytes())
    assert Say("plain", "  Now: Ana 0 prestige, 2 VP") in scribe.take("adjust Ana +2 vp")


@pytest.fixture
def long_log(log):
    """A recorder whose log is several times the end that it compares."""
    recorder = Recorder(log, HEADER)
    recorder.append(k.Note("first"), *[k.Note("x" * 8000)] * 50, k.Note("last"))
    return recorder


def test_an_append_reads_only_the_end_of_a_long_log(log, long_log, monkeypatch):
    read = []

    class Counting(FileIO):
        def readall(self):
            read.append(len(data := super().readall()))
            return data

    monkeypatch.setattr("kula_log.recording.locked_file.FileIO", Counting)
    long_log.append(k.Rot())
    long_log.append(k.Rot())
    assert 0 < max(read) < log.stat().st_size / 4


@pytest.mark.parametrize(("word", "seconds_later"), [(b"first", 5), (b"last", 0)])
def test_an_edit_of_the_same_length_is_noticed_in_a_long_log(
    log, long_log, monkeypatch, word, seconds_later
):
    if not seconds_later:  # a clock too coarse to show the change
        monkeypatch.setattr("kula_log.recording.locked_file.stamp", lambda stream: ())
        long_log.append(k.Rot())
    later = log.stat().st_mtime + seconds_later
    log.write_bytes(log.read_bytes().replace(word, word.upper()))
    os.utime(log, (later, later))
    with pytest.raises(LogChangedError):
        long_log.append(k.Rot())


def test_the_lock_on_windows_covers_no_byte_that_a_reader_wants(log, monkeypatch):
    calls = []

    def locking(descriptor, mode, length):
        calls.append((mode, os.lseek(descriptor, 0, os.SEEK_CUR), length))

    windows = SimpleNamespace(LK_NBLCK="lock", LK_UNLCK="unlock", locking=locking)
    log.write_text(TYPED, "utf-8")
    monkeypatch.setitem(sys.modules, "msvcrt", windows)
    monkeypatch.setattr(locked_file, "sys", SimpleNamespace(platform="win32"))
    with locked_file.locked(log) as stream:
        assert stream.readall() == log.read_bytes()
    start = calls[0][1]
    assert start > 1 << 30
    assert calls == [("lock", start, 1), ("unlock", start, 1)]
