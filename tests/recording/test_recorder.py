"""The recorder's promises about the file."""

import gzip
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from io import FileIO
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from msgspec import structs

import kula_log as k
from kula_log.recording import locked_file
from kula_log.recording.prompt import Say, Scribe
from kula_log.recording.recorder import LogChangedError, Recorder
from kula_log.render.narration import narrate
from tests.strategies import played_games

HEADER = k.Header(players=("Ana", "Zoë"), position=k.Position(3))
TYPED = "# Friday\nplayers Ana, Zoë\nresume turn 3\nZoë has route Fiji > Tonga\n"
DELIVERY = k.Deliver("Ana", ("Fiji", "Tonga"), "red", (k.Change("Zoë", vp=12),))
both_formats = pytest.mark.parametrize("name", ["game.kula", "game.jsonl"])


def untimed(log):
    *_, game = k.read_games(log)
    assert k.replay(game).status != "broken"
    return [structs.replace(event, time=None) for event in game.events]


@pytest.fixture
def log(tmp_path):
    return tmp_path / "game.kula"


@contextmanager
def disk_full_at(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@both_formats
@settings(max_examples=8)
@given(game=played_games())
def test_a_recorded_game_reads_back_and_is_told_as_in_a_replay(tmp_path_factory, name, game):
    log = tmp_path_factory.mktemp("played") / name
    recorder = Recorder(log, game.header)
    beats = recorder.append(*game.events[:9]) + Recorder(log).append(*game.events[9:])
    assert untimed(log) == game.events
    assert all(event.time for event in k.read(log).events)
    assert beats == narrate(k.replay(k.read(log)))


@both_formats
def test_events_are_written_all_or_none(tmp_path, name):
    recorder = Recorder(log := tmp_path / name, HEADER)
    before = log.read_bytes()
    with pytest.raises(k.IllegalEventError) as refusal:
        recorder.append(DELIVERY, k.Gift("Ana", "Zoë", "fish", "small", "bought"))
    assert refusal.value.code == "no-route"
    assert log.read_bytes() == before
    assert [player.vp for player in recorder.result.players] == [0, 0]


@pytest.mark.parametrize(
    "event",
    [
        k.Build("Ana", "canoe"),
        k.Note("x" * 10_001),
        k.Rot(time="noon"),
        k.Market("red", "A", 2**70),
    ],
)
def test_an_event_that_no_reader_would_take_is_refused(log, event):
    recorder = Recorder(log, HEADER)
    with pytest.raises(k.KulaError):
        recorder.append(event)
    assert untimed(log) == []


def test_a_bad_header_makes_no_file(log):
    with pytest.raises(k.KulaError, match="players"):
        Recorder(log, k.Header(players=("Ana",)))
    assert not log.exists()


def test_names_are_written_as_first_spelt_and_text_stays_on_its_line(log):
    Recorder(log, HEADER).append(DELIVERY, k.Deliver("ANA", ("tonga",)), k.Note("one\nrot"))
    assert untimed(log)[1:] == [k.Deliver("Ana", ("Tonga",)), k.Note("one\nrot")]


def test_each_change_is_synced_after_it_is_made(log, monkeypatch):
    recorder, synced, fsync = Recorder(log, HEADER), [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (fsync(fd), synced.append(untimed(log))))
    recorder.append(DELIVERY)
    recorder.undo()
    assert synced == [[DELIVERY], []]


def test_undo_keeps_comments_and_the_header_and_takes_a_heading_with_its_rot(log):
    log.write_text(
        TYPED + 'Ana explores "A#1" > B  # at last\n# between\nrot\nturn 4 # late\nnote a # b\n',
        "utf-8",
    )
    recorder = Recorder(log)
    assert [recorder.undo().type for _ in range(3)] == ["note", "rot", "explore"]
    assert log.read_text("utf-8") == TYPED + "# at last\n# between\n# late\n"
    with pytest.raises(k.KulaError, match="no event"):
        recorder.undo()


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
def test_a_line_torn_at_any_byte_is_set_aside(tmp_path, name, encoding):
    recorder = Recorder(log := tmp_path / name, HEADER)
    recorder.append(k.Rot())
    log.write_bytes(sound := log.read_text("utf-8").encode(encoding))
    recorder.append(DELIVERY)
    whole = log.read_bytes()
    # A JSON object that lacks only its line end is whole.
    for cut in range(len(sound) + 1, len(whole) - name.endswith("jsonl"), 1 + (name != "a.kula")):
        log.write_bytes(whole[:cut])
        resumed = Recorder(log)
        assert "cut off" in resumed.notices[0]
        assert untimed(log) == [k.Rot()]
    resumed.append(k.Note("on"))
    assert untimed(log) == [k.Rot(), k.Note("on")]
    kept = log.with_name("a.jsonl.torn") if name == "a.jsonl" else log
    assert "Tonga" in kept.read_text(encoding)


@pytest.mark.parametrize("last", ["rot", "[19:42] rot", "[19:42:10] rot  # the end"])
def test_a_typed_last_line_without_its_line_end_is_kept(log, last):
    log.write_text(TYPED + last, "utf-8")
    Recorder(log).append(DELIVERY)
    assert untimed(log) == [k.Rot(), DELIVERY]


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


@both_formats
def test_only_the_last_of_several_games_is_touched(tmp_path, name):
    Recorder(log := tmp_path / name, HEADER).append(DELIVERY, k.End())
    with pytest.raises(k.KulaError, match="already holds a game"):
        Recorder(log, HEADER)
    first = k.read(log)
    Recorder(log, k.Header(players=("Cy", "Di"), title="Second"), another=True)
    recorder = Recorder(log)
    recorder.amend(k.Header(players=("Cy", "Di", "Ed")))
    recorder.append(k.Note("a"), k.Note("b"))
    recorder.undo()
    assert k.read(log, 1) == first
    assert k.read(log, 2).header == k.Header(players=("Cy", "Di", "Ed"))
    assert untimed(log) == [k.Note("a")]


def test_amending_a_header_keeps_its_comments(log):
    log.write_text("# one\nplayers Ana, Ben # two\n# three\n")
    Recorder(log).amend(HEADER)
    assert log.read_text("utf-8").startswith("# one\n# two\n# three\nplayers Ana, Zoë\n")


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


@both_formats
def test_a_full_disk_leaves_the_game_and_the_file_in_agreement(tmp_path, name):
    recorder = Recorder(log := tmp_path / name, HEADER)
    recorder.append(k.Rot(), k.Rot())
    before = log.read_bytes()
    with disk_full_at(len(before) + 30):
        with pytest.raises(k.KulaError, match="Nothing was changed"):
            recorder.append(DELIVERY)
        assert log.read_bytes() == before
        assert recorder.result.game == k.read(log)
        recorder.undo()
    recorder.append(DELIVERY)
    assert untimed(log) == [k.Rot(), DELIVERY]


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


def test_a_fault_in_an_unended_first_line_is_reported_where_it_is(log):
    log.write_text("# Friday\nplayers Ana")
    with pytest.raises(k.KulaError, match=r"game\.kula:2: .*2 to 6 players"):
        Recorder(log)


def test_the_totals_that_are_told_include_the_line_after_an_editor_has_saved(log):
    scribe = Scribe(log, Recorder(log, HEADER), HEADER, another=False, watching=True)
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


@both_formats
def test_a_game_cannot_grow_past_what_the_readers_take(tmp_path, monkeypatch, name):
    monkeypatch.setattr("kula_log.recording.recorder.MAX_GAME", 10_000)
    for _ in range(2):
        recorder = Recorder(tmp_path / name, HEADER, another=True)
        recorder.append(k.Note("x" * 6000))
    with pytest.raises(k.KulaError, match="would pass the limit"):
        recorder.append(k.Note("x" * 6000))
    assert [len(game.events) for game in k.read_games(tmp_path / name)] == [1, 1]
