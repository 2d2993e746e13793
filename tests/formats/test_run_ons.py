"""Words that run on into a name, a label or the next game must not be swallowed."""

import pytest

import kula_log
from kula_log import Adjust, Change, Game, Header
from tests.engine.helpers import codes


@pytest.mark.parametrize(
    "line",
    [
        "adjust Ana +1 vp for bid +3 prestige",
        "rot: Ana -3 fish for upkeep Ben -1 fish",
        "Ana delivers to Tonga: +2 vp for delivery; Ben +1 shell",
        "Ben builds kahuna at Tonga for 5",
        "Ana explores Fiji > Samoa; Ben built proa",
        "end of turn.",
        "end round three",
    ],
)
def test_run_on_is_refused(play, line):
    assert codes(play(line)) == ["unreadable"]


@pytest.mark.parametrize("suffix", ["kula", "csv"])
def test_label_that_looks_like_a_change_survives_writing(tmp_path, suffix):
    game = Game(Header(players=("Ana", "Ben")), [Adjust((Change("Ana", vp=1, why="was +3 vp"),))])
    kula_log.write(game, tmp_path / f"a.{suffix}")
    assert kula_log.read(tmp_path / f"a.{suffix}") == game


def test_remark_after_an_island_gets_a_hint(play):
    (hint,) = play("Ana delivers to Tonga (long way)").hints
    assert '"Tonga (long way)" is read as one island\'s name, and not as "Tonga"' in hint.message


def test_misspelt_header_line_breaks_its_own_game():
    games = kula_log.parse("players Ana, Ben\nend\nrules beginner\ntitel Two\nplayers Cy, Di\nend")
    assert [kula_log.replay(game).status for game in games] == ["finished", "broken"]


@pytest.mark.parametrize("titles", [("", ""), ("title One\n", "title Two\n")])
def test_game_without_events_keeps_its_header(titles):
    first = f"{titles[0]}players Ana, Ben\nrules beginner\nAna has 12 prestige\n"
    second = f"{titles[1]}players Ana, Ben\nend\n"
    assert kula_log.parse(first + second) == kula_log.parse(first) + kula_log.parse(second)


@pytest.mark.parametrize(
    "rest",
    [
        '"format":1,"position":{"players":{"Ana":{"vp":3},"ana":{"prestige":2}}}',
        '"tags":{"format":"short"}',
    ],
)
def test_json_header_that_would_be_misread_is_refused(rest):
    (game,) = kula_log.parse(f'{{"type":"game","players":["Ana","Ben"],{rest}}}')
    assert codes(kula_log.replay(game)) == ["unreadable"]


def test_words_above_a_json_log_are_reported_on_their_line():
    text = '# from Friday\n{"type":"game","format":1,"players":["Ana","Ben"]}'
    (game,) = kula_log.parse(text, "a.jsonl")
    assert [(p.code, p.line) for p in kula_log.replay(game).problems] == [("unreadable", 1)]
