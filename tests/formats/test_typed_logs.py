"""Logs as people type them: what is certain is read, and what is doubtful gets a hint."""

import json
import re
from pathlib import Path

import pytest

import kula_log as k
from engine.events import islands_of
from kula_log.formats.notation.writer import Writer

LOGS = Path(__file__).with_name("real_logs")
EXPECTED = json.loads((LOGS / "expected.json").read_text())
HEADER = "players Ana, Ben, Cy\nresume turn 3\nBen has route Samoa > Tonga\n"
DELIVERED = "Ana delivers red to Tonga\n"


def read(text):
    (game,) = k.parse(text, "typed.kula")
    return game


@pytest.mark.parametrize("name", EXPECTED)
def test_a_real_file_reads_rightly_or_says_why_not(name):
    expected, result = EXPECTED[name], k.replay(k.read(LOGS / name))
    said = " ".join(each.message for each in (*result.errors, *result.hints))
    if expected.keys() == {"says"}:
        assert re.search(expected["says"], said)
        return
    assert result.errors == []
    if "totals" in expected:
        assert [[p.name, p.prestige, p.vp] for p in result.players] == expected["totals"]
    if "islands" in expected:
        named = {island for event in result.events for island in islands_of(event)}
        assert sorted(named) == expected["islands"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Ana delivers red to Tonga (+4 vp).", "Ana delivers red to Tonga: +4 vp"),
        (
            "Ana delivers red to Niue [+4vp, Ben +1 fish]",
            "Ana delivers red to Niue: +4 vp, Ben +1 fish",
        ),
        ("Ana delivers red to Niue +2 vp", "Ana delivers red to Niue: +2 vp"),
        ("Ana delivers red to Niue; +2 vp", "Ana delivers red to Niue: +2 vp"),
        ("Ana delivered a red to Niue for 2 vp!", "Ana delivers red to Niue: +2 vp"),
        ("Ana delivers red to Niue and gets 2 vp", "Ana delivers red to Niue: +2 vp"),
        ("Ana delivers red to Niue: +3 vp to Ben", "Ana delivers red to Niue: Ben +3 vp"),
        ("Ana delivers red to Niue from Fiji", "Ana delivers red Fiji > Niue"),
        ("Ana delivers red from Fiji to Niue via Tonga", "Ana delivers red Fiji > Tonga > Niue"),
        ("Ana delivers the red market to Niue again.", "Ana delivers red to Niue"),
        ("Ana delivers red to “Bora Bora”.", "Ana delivers red to Bora Bora"),
        ("**Ana explores Fiji➔Niue**", "Ana explores Fiji > Niue"),
        ("12) Ana explores the route from Fiji to Niue", "Ana explores Fiji > Niue"),
        ("Ana explores Fiji – Niue, pays 3 fish", "Ana explores Fiji > Niue: -3 fish"),
        ("Ana buys a proa for 5 fish and 2 shells", "Ana builds proa: -5 fish -2 shells"),
        ("Ana moves her kahuna from Fiji to Niue", "Ana moves kahuna Fiji > Niue"),
        (
            "Ana gives Ben new small fish (paid 7 fish)",
            "Ana gives Ben bought small fish, paying 7 fish",
        ),
        ("Ben returns Ana a small shell (stood)", "Ben returns small shell, stood"),
        ("7:42pm rot", "[19:42] rot"),
        ("[12:05 a.m.] rot.", "[00:05] rot"),
        ("(19:42) - Ben passed", "[19:42] Ben passes"),
        (
            "Ana has 21 prestige, 30 vp and a stale small fish",
            "Ana has 21 prestige 30 vp, stale small fish",
        ),
        ("Ana delivers to Niue: ?vp", "Ana delivers to Niue: +? vp"),
    ],
)
def test_what_is_certain_is_read(typed, meant):
    game = read(HEADER + DELIVERED + typed)
    assert game.source.unreadable == game.source.hints == ()
    assert Writer(game.header).line(game.events[-1]) == meant


@pytest.mark.parametrize(
    "island",
    [
        "Wallis and Futuna",
        "St. Paul",
        "Norfolk Is.",
        "Isle of Pines",
        "Ua Pou",
        "Rapa Iti",
        "Reef 2",
    ],
)
def test_a_real_island_keeps_its_name_and_raises_no_doubt(island):
    game = read(f"{HEADER}Ana explores Rapa > {island}\nAna delivers red to {island}: +2 vp")
    assert (game.events[0].route[1], game.events[1].path) == (island, (island,))
    assert game.source.hints == ()


def test_a_full_stop_that_stands_within_a_line_too_is_the_names_own():
    game = read(f"{HEADER}Ana explores Fiji > Tuam.\nAna delivers red Tuam. > Fiji")
    assert game.events[0].route[1] == game.events[1].path[0] == "Tuam."


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("Ana delivers red to Tonga today", "doubtful-island"),
        ("Ana delivers red to Niue (long way)", "doubtful-island"),
        ("Ana delivers red to Tonga and Samoa", "doubtful-island"),
        ("Ana delivers red to Niue with Ben", "doubtful-island"),
        ("Ana delivers teal Fiji > Niue", "doubtful-island"),
        ("Ana delivers red to Ben", "doubtful-island"),
        ("Ana delivers red to Niue?", "doubtful-island"),
        ("Ana delivers red to Tonga: +3 vp for Ben", "doubtful-label"),
        ("Ana delivers red to Tonga: +3 vp for Ben and Cy", "doubtful-label"),
        ("Ana delivers red to Tonga: +1 fish for production Ben 3 vp", "doubtful-label"),
        ("Ana delivers red to Tonga # +2 vp", "points-in-remark"),
        ("note Ben +3 vp", "points-in-remark"),
        ("rot\n### Turn 5 ###", "doubtful-turn"),
        ("end of first round", "doubtful-end"),
        ("[25:61] rot", "doubtful-time"),
        ("date 3/4/2026", "doubtful-date"),
    ],
)
def test_what_is_doubtful_is_read_with_a_hint(typed, code):
    result = k.replay(read(HEADER + typed))
    assert result.errors == []
    assert [(hint.code, hint.line) for hint in result.hints] == [(code, 4 + typed.count("\n"))]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Ben returns small shell to Cy", "Ana, not Cy"),
        ("end of my turn", '"rot"'),
        ("Ana ends her turn", '"rot"'),
        ("Ana gets 2 vp", "adjust Ana"),
        ("Ana gives Ben new small fish (+2 prestige)", "computed"),
        ("Ana discards small fish - 5 vp", "minus"),
        ("gap until turn 6", "resume turn 6"),
        ("turn 6", "resume turn 6"),
    ],
)
def test_what_is_not_certain_is_refused_with_advice(typed, advice):
    (fault,) = read(HEADER + DELIVERED + typed).source.unreadable
    assert advice in fault.message


@pytest.mark.parametrize(
    "listed", ["Ana, Ben & Cy", "Ana Ben and Cy", "Ana / Ben / Cy", "Ana; Ben; Cy"]
)
def test_players_may_be_joined_by_and(listed):
    assert read(f"players {listed}").header.players == ("Ana", "Ben", "Cy")


def test_a_pair_who_move_together_are_one_player():
    game = read("players Ana, Ben & Cy\nBen & Cy explores Fiji > Tonga")
    assert game.header.players == ("Ana", "Ben & Cy")


def test_a_heading_above_the_players_is_passed_over_but_a_misspelt_setting_is_not():
    game = read("Friday at the club\nplayers Ana, Ben")
    assert (game.source.unreadable, game.source.hints[0].code) == ((), "passed-over")
    assert read("ruels beginner\nplayers Ana, Ben").source.unreadable


def test_hints_are_shown_with_the_result_and_change_no_exit_code(kula, tmp_path):
    (tmp_path / "a.kula").write_text(f"{HEADER}Ana delivers red to Tonga today\nend")
    for command in "replay", "check":
        done = kula(command, "a.kula")
        assert (done.returncode, "a.kula:4: hint doubtful-island" in done.stderr) == (0, True)
    (hint,) = json.loads(kula("replay", "a.kula", "--json").stdout)["hints"]
    assert (hint["severity"], hint["line"]) == ("hint", 4)
