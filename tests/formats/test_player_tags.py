"""The `about` line, wherever and however a scribe types it."""

import pytest

import kula_log
from kula_log.recording import corrections
from kula_log.recording.prompt import PromptSession
from tests.formats.helpers import read, refused

PLAYERS = "players Ana, Mary Ann, Kauʻi\n"
BOTH = {"Ana": {"experience": "3", "fun": "4"}}


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        ("about Ana: experience 3, fun 4", BOTH),
        ("- About ANA - experience: 3; fun=4.  # she said", BOTH),
        ("about Ana experience 3 and fun 4", BOTH),
        ("about Ana experience 3 fun 4", BOTH),
        ("about Ana: experience 3\nrot\nend\nabout ana: fun 4", BOTH),
        ("about Mary Ann fun 4,5, teacher", {"Mary Ann": {"fun": "4,5", "teacher": ""}}),
        ("about KAU'I: games played: 3 of 5", {"Kauʻi": {"games played": "3 of 5"}}),
        ('about Ana: said "slow, but has charm"', {"Ana": {"said": "slow, but has charm"}}),
    ],
)
def test_typed_lines(typed, tags):
    game = read(PLAYERS + typed, "a.kula")
    assert (game.header.player_tags, game.format) == (tags, 2)


def test_mistakes_are_named_at_their_line():
    (game,) = kula_log.parse(f"{PLAYERS}note hello\nabout Anna: fun 4\n", "a.kula")
    (problem,) = kula_log.replay(game).problems
    assert (problem.line, problem.code) == (3, "unknown-player")
    assert 'Did you mean "Ana"?' in problem.message
    assert refused(f"{PLAYERS}about Anna fun 4", "a.kula", 2, 'Did you mean "Ana"?')
    assert refused(f"{PLAYERS}about Ana: 4", "a.kula", 2, "Say what 4 stands for")
    assert refused(f"{PLAYERS}about Ana: fun 4\nrot\nabout Ana: fun 5", "a.kula", 4, "Keep one")


def test_a_line_belongs_to_the_players_above_it():
    text = f"{PLAYERS}end\nabout Ana: fun 4\ntitle Two\n{PLAYERS}end\n\nabout Ana: fun 1\n{PLAYERS}"
    games = kula_log.parse(text, "a.kula")
    assert [game.header.player_tags for game in games] == [{"Ana": {"fun": "4"}}, {}, {}]
    assert [(hint.line, hint.code) for hint in games[2].source.hints] == [(8, "passed-over")]


def test_other_uses_of_the_word_keep_their_meaning():
    game = read("About last night\nplayers About, Ben\nAbout: explores Fiji > Tonga", "a.kula")
    assert (game.events, game.format) == ([kula_log.Explore("About", ("Fiji", "Tonga"))], 1)
    game = read("About us: a club\nturn,Ana,Ben,note\n1,1/2,3/4\n,,,About Ana: she left", "a.csv")
    assert (game.header.player_tags, game.source.hints[0].code) == ({}, "unread-row")
    assert kula_log.Note("About Ana: she left") in game.events


@pytest.mark.parametrize(
    "sheet",
    [
        "type,player,text\nplayers,,Ana Ben\nabout,ana,experience 3\nend\nabout,,Ana: fun 4",
        "about Ana: experience 3, fun 4\nturn,Ana,Ben\n1,1/2,3/4",
        "about,Ana,experience 3\nturn,Ana,Ben\n1,1/2,3/4\n\nabout Ana,fun 4",
        "turn,Ana,Ben\n1,1/2,3/4\nabout Ana: experience 3, fun 4",
    ],
)
def test_sheets(sheet):
    assert read(sheet, "a.csv").header.player_tags == BOTH


@pytest.mark.parametrize("name", ["a.kula", "a.jsonl"])
def test_the_recorder_adds_replaces_and_keeps_them(name, tmp_path):
    log, text = tmp_path / name, f"{PLAYERS}resume turn 1\nrot\nrot\nabout Ana: Fun 2\n"
    log.write_text(text)
    if name == "a.jsonl":
        kula_log.write(kula_log.parse(text), log)
    recorder = kula_log.Recorder(log)
    scribe = PromptSession(log, recorder, recorder.table.header, another=False, watching=False)
    for line in ("undo", "end", "about ana: experience 3, fun 4"):
        scribe.take(line)
    assert (scribe.refused, kula_log.read(log).header.player_tags) == (0, BOTH)
    recorder.revise(corrections.renamed(recorder.result, "Ana", "Di").game)
    game = kula_log.read(log)
    assert game.header.player_tags == {"Di": BOTH["Ana"]}
    assert [event.type for event in game.events] == ["rot", "end"]
    rescored = kula_log.branch(recorder.result, 1, settings={"prestige_end": 9})
    assert rescored.header.player_tags == game.header.player_tags
