import gzip
import json
import random
import sys
from itertools import islice

import pytest

import kula_log
from kula_log.formats import files
from tests.formats import bombs, fuzz


@pytest.mark.skipif(sys.platform == "win32", reason="the caps are set with setrlimit")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    for name, (make, _) in bombs.QUICK.items():
        (tmp_path / name).write_bytes(make())
    done = bombs.check_capped(tmp_path)
    said = {
        name: " ".join(line for line in done.stdout.split("\n") if f"/{name}:" in line)
        for name in bombs.QUICK
    }
    unmet = {
        name: said[name] for name, (_, words) in bombs.QUICK.items() if words not in said[name]
    }
    assert (unmet, done.returncode) == ({}, 1), done.stderr


@pytest.mark.parametrize(
    ("name", "head", "game"),
    [
        ("a.kula.gz", b"", bombs.KULA),
        ("a.jsonl.gz", b"", bombs.JSONL),
        ("a.json.gz", b"[", bombs.JSONL),
        ("a.csv.gz", bombs.CSV, b"players,,Ana Ben\n"),
    ],
    ids=["kula", "jsonl", "json", "csv"],
)
def test_a_file_of_very_many_games_streams(tmp_path, name, head, game):
    (tmp_path / name).write_bytes(bombs.endless(head, game))
    games = islice(kula_log.read_games(tmp_path / name), 3)
    assert [each.header.players for each in games] == [("Ana", "Ben")] * 3
    with pytest.raises(kula_log.KulaError, match="over 1,000 games"):
        kula_log.read(tmp_path / name)


def test_a_pretty_object_may_lie_across_two_reads():
    note = b'{\n"type": "note",\n"text":\n"' + b"a" * 5000 + b'"\n},\n'
    (game,) = kula_log.parse(b"[" + bombs.JSONL + note * 300 + b"]", "a.json")
    assert (len(game.events), game.line_of(300)) == (300, 2 + 5 * 299)


def test_reading_at_once_has_a_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_PARSED_GAMES", 10)
    with pytest.raises(kula_log.KulaError, match="Open it by its path"):
        kula_log.parse(bombs.endless(b"", bombs.KULA))


def test_a_gzip_file_that_was_cut_off_keeps_what_came_before():
    whole, cut = kula_log.parse(gzip.compress((bombs.KULA + b"rot\n") * 2)[:-4])
    assert (whole.events, whole.source.unreadable) == ([kula_log.Rot()], ())
    assert "cut off" in cut.source.unreadable[0].message


@pytest.mark.parametrize("reader", fuzz.seeds())
def test_a_little_fuzzing(reader, tmp_path, monkeypatch):
    monkeypatch.setattr(fuzz, "PATIENCE", float("inf"))
    sound = fuzz.seeds()[reader]
    for seed in range(25):
        fuzz.try_one(reader, sound, random.Random(seed), tmp_path)


TOO_LARGE = {
    "name": kula_log.Game(kula_log.Header(players=("Ana", "B" * 101))),
    "header": kula_log.Game(
        kula_log.Header(players=("Ana", "Ben"), tags={f"t{n}": "x" * 9000 for n in range(120)})
    ),
    "cell": kula_log.Game(
        kula_log.Header(players=("Ana", "Ben")),
        [
            kula_log.Deliver(
                "Ana", ("Fiji",), changes=(kula_log.Change("Ana", vp=1, why="x" * 9000),) * 20
            )
        ],
    ),
}


@pytest.mark.parametrize("extension", ["kula", "jsonl", "json", "csv", "xlsx"])
@pytest.mark.parametrize("part", TOO_LARGE)
def test_what_is_written_can_be_read_and_what_is_refused_loses_nothing(tmp_path, part, extension):
    (path := tmp_path / f"a.{extension}").write_text("earlier")
    try:
        kula_log.write(TOO_LARGE[part], path)
    except kula_log.KulaError:
        assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
    else:
        assert kula_log.read(path) == TOO_LARGE[part]


def test_a_json_array_may_be_all_on_one_line():
    text = "é, \u00a0}, " * 500
    objects = [json.loads(bombs.JSONL), *[{"type": "note", "text": text}] * 30] * 20
    line = json.dumps(objects, ensure_ascii=False)
    assert len(line) > 2 * bombs.MB
    games = kula_log.parse(line, "a.json")
    assert [game.events for game in games] == [[kula_log.Note(text)] * 30] * 20

    (fault,) = kula_log.parse(line[:-1] + ",oops]", "a.json")[-1].source.unreadable
    assert (fault.line, f"column {len(line) + 1}." in fault.message) == (1, True)
