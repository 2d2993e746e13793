"""A hint is shown wherever a result is, and changes no exit code."""

import gzip
import json

import pytest

import kula_log
from tests.cli.test_losing_nothing import run
from tests.release.surface import FROZEN

# After the gap, Ben has no known route at Tonga to receive a gift on.
GAME = {"type": "game", "format": 2, "players": ["Ana", "Ben"], "position": {"turn": 3}}
EVENTS = [
    {"type": "gap"},
    {"type": "deliver", "player": "Ana", "path": ["Tonga"]},
    {"type": "gift", "player": "Ana", "to": "Ben", "kind": "fish", "size": "small"},
]


@pytest.fixture(autouse=True)
def _a_log_with_a_hint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs" / "a.jsonl").write_text("\n".join(map(json.dumps, [GAME, *EVENTS])))


@pytest.mark.parametrize(
    "command",
    [
        "index logs --strict",
        "convert logs/a.jsonl a.json",
        "report logs/a.jsonl -o a.html",
        "report logs -o all.html",
        "whatif logs --set prestige_end=33",
    ],
)
def test_a_command_shows_hints_beside_its_result(command, capsys):
    assert run(*command.split()) == 0
    printed = capsys.readouterr()
    assert "a.jsonl:4: hint no-route:" in printed.err
    assert "hint no-route" not in printed.out


def test_a_released_archive_gains_the_hints_and_keeps_its_games():
    archive = kula_log.Archive()
    archive.path.write_bytes(gzip.decompress((FROZEN / "archive/archive.db.gz").read_bytes()))
    assert run("report", str(archive.path), "-o", "before.html") == 0
    report = archive.index("logs")
    assert (report.rebuilt, report.games) == (True, 3)
    assert "no-route" in archive.sql("SELECT code FROM hints")["code"]
    assert archive.sql("SELECT sum(hints) FROM games").item() == report.hints
