"""Damage sound files at random, and see that every reader copes. For running by hand:

    python -m tests.formats.fuzz SECONDS [SEED [FORMAT...]]

A reader must not raise or stall, and what it reads without fault must survive being written.
"""

import io
import random
import sys
import tempfile
import time
import traceback
import zipfile
from contextlib import suppress
from pathlib import Path

import kula_log
from kula_log.formats.files import dump
from tests.formats.strategies import AWKWARD

FIXTURES = Path(__file__).parents[1] / "fixtures"
PATIENCE = 2.0  # CPU-seconds for a file of a few kilobytes
RULES = b'base = "beginner"\nprestige_end = 39\nmultiplier_steps = [15, 30]\n[points]\nheld = 2\n'
SPLINTERS = [
    *(word.encode() for word in AWKWARD),
    *(bytes([mark]) for mark in b'\n\r\t ,;:"#>[]{}\\/-+=<&\x00\xff\xe9'),
    *(
        b"9" * 30,
        b"9" * 5000,
        b"1e999",
        b"NaN",
        b"null",
        b"true",
        b"-0",
        b"0",
        b"999999",
        b"[" * 99,
    ),
    *(b"\\ud800", b"\xef\xbb\xbf", b"\xc2\xa0", b"\xe2\x80\x8b", "²٣".encode(), b"\n\n", b"{}"),
    *(b"final", b"total", b"turn 2", b"Ana vp", b"prestige", b"notes", b"unfinished", b"date"),
]


def seeds():
    """Return sound files, by the name of their reader."""
    found = {"toml": [RULES]}
    for path in sorted([*FIXTURES.glob("v1/*"), *FIXTURES.glob("libreoffice/*")]):
        if path.suffix[1:] in ("kula", "jsonl", "json", "csv", "xlsx", "gz"):
            reader = "scores" if path.match("score*.csv") else path.suffix[1:]
            if path.name != "expected.json":
                found.setdefault(reader, []).append(path.read_bytes())
    return found


def damage(data, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        parts = data.split(mark := rng.choice([b"\n", b"\n", b",", b" ", b'"', b">"]))
        one, other = rng.randrange(len(parts)), rng.randrange(len(parts))
        cut = rng.randrange(len(parts[one]) + 1)
        parts[one : one + 1] = rng.choice(
            [
                [],
                [parts[other]],
                [parts[other], parts[one]],
                [rng.choice(SPLINTERS)],
                [parts[one][:cut] + rng.choice(SPLINTERS) + parts[one][cut:]],
                [parts[one][:cut] + parts[one][cut + rng.randrange(1, 9) :]],
                [parts[one].swapcase()],
            ]
        )
        data = mark.join(parts)
    return data[: rng.randrange(len(data) + 1)] if rng.random() < 0.03 else data


def damage_inside(workbook, rng):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(packed, "w") as new:
        likely = [name for name in old.namelist() if "sheet1" in name or "Strings" in name]
        victim = rng.choice(old.namelist() + 3 * likely)
        for name in old.namelist():
            new.writestr(name, damage(old.read(name), rng) if name == victim else old.read(name))
    return packed.getvalue()


def try_one(reader, sound, rng, folder):
    inside = reader == "xlsx" and rng.random() < 0.8
    data = (damage_inside if inside else damage)(rng.choice(sound), rng)
    path = folder / f"last.{'csv' if reader == 'scores' else reader}"
    path.write_bytes(data)
    began = time.process_time()
    if reader == "toml":
        with suppress(kula_log.KulaError):
            kula_log.load_rules(path)
        return
    games = list(kula_log.read_games(path))
    assert games
    for game in games:
        assert kula_log.replay(game).status == "broken" or not game.source.unreadable
        assert game.id
    size = sum(len(game.events) for game in games)
    assert time.process_time() - began < PATIENCE + size / 10_000
    if size < 1000 and not any(game.source.unreadable for game in games):
        dump(iter(games), kind := rng.choice(["kula", "jsonl", "csv"]), written := io.BytesIO())
        assert kula_log.parse(written.getvalue(), f"copy.{kind}") == games, kind


def main(seconds, seed="1", *readers):
    sound, folder = seeds(), Path(tempfile.mkdtemp(prefix="kula-fuzz-"))
    for reader in readers or sound:
        runs, places, stop = 0, set(), time.process_time() + float(seconds)
        while time.process_time() < stop:
            runs += 1
            try:
                try_one(reader, sound[reader], random.Random(f"{seed} {runs}"), folder)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1][:2], str(error)[:5]
                if place not in places:
                    places.add(place)
                    last = max(folder.glob("last.*"), key=lambda path: path.stat().st_mtime_ns)
                    print(last.rename(folder / f"{reader}-{runs}{last.suffix}"), flush=True)
                    traceback.print_exc(limit=-3)
        print(f"{reader}: {runs:,} files, {len(places)} kinds of fault", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
