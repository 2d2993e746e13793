"""What the recorder writes, refuses and takes back."""

import os
from contextlib import contextmanager

import pytest
from hypothesis import given, settings

import kula_log as k
from kula_log.recording.recorder import Recorder
from kula_log.render.narration import narrate
from tests.recording.helpers import DELIVERY, HEADER, TYPED, untimed
from tests.strategies import played_games

both_formats = pytest.mark.parametrize("name", ["game.kula", "game.jsonl"])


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


@both_formats
def test_a_game_cannot_grow_past_what_the_readers_take(tmp_path, monkeypatch, name):
    monkeypatch.setattr("kula_log.recording.recorder.MAX_GAME", 10_000)
    for _ in range(2):
        recorder = Recorder(tmp_path / name, HEADER, another=True)
        recorder.append(k.Note("x" * 6000))
    with pytest.raises(k.KulaError, match="would pass the limit"):
        recorder.append(k.Note("x" * 6000))
    assert [len(game.events) for game in k.read_games(tmp_path / name)] == [1, 1]
