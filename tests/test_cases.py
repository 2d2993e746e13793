"""The reference cases: 52 small games in both formats, with their expected results."""

import json
from pathlib import Path

import pytest

import kula_log
from kula_log.reports.replay import summary

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def sorted_hands(players):
    return [
        {**p, "kula": sorted(p["kula"], key=lambda item: sorted(item.items()))} for p in players
    ]


@pytest.mark.parametrize("suffix", [".jsonl", ".kula"])
@pytest.mark.parametrize("name", EXPECTED)
def test_case_gives_its_expected_result(name, suffix):
    expected = EXPECTED[name]
    result = kula_log.replay(kula_log.read(CASES / f"{name}{suffix}"))
    got = summary(result)

    for key in ("status", "turns", "events", "winners"):
        assert got[key] == expected[key]
    assert sorted_hands(got["players"]) == sorted_hands(expected["players"])
    assert [(p.seq, p.severity, p.code) for p in result.problems] == [
        (p["event"], p["severity"], p["code"]) for p in expected["problems"]
    ]
    ledger = [[r.seq, r.turn, r.player, r.track, r.amount, r.reason] for r in result.ledger]
    assert sorted(ledger) == sorted(expected["ledger"])


@pytest.mark.parametrize("name", EXPECTED)
def test_both_formats_hold_the_same_game(name, tmp_path):
    typed, canonical = (kula_log.read(CASES / f"{name}{suffix}") for suffix in (".kula", ".jsonl"))
    assert typed == canonical
    assert typed.id == canonical.id
    for suffix in (".kula", ".jsonl.gz", ".json"):
        kula_log.write(typed, tmp_path / f"copy{suffix}")
        assert kula_log.read(tmp_path / f"copy{suffix}") == canonical


def test_every_case_is_here():
    assert len(EXPECTED) == 52
