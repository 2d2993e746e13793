"""What the readers remember never changes what they read."""

import json
from itertools import product
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings

import kula_log as k
from engine.header import COLOURS
from kula_log.formats import json_lines
from kula_log.formats.notation import body, header, memory, reader, writer
from tests.formats.strategies import games


def readings(text):
    return [(game, game.source) for game in k.parse(text, "a.kula")]


def assert_read_as_by_the_grammar_alone(text):
    with (
        patch.object(memory.Memory, "event", return_value=None),
        patch.object(header, "_plain_map", return_value=None),
        patch.object(reader, "_cut_once", reader._cut),
    ):
        expected = readings(text)
    assert readings(text) == readings(text) == expected


PLAYERS = ("Ana", "Ana", "Ben", "Cy", "ana", "Zed")
ISLANDS = (*["Fiji", "Tonga", "Hiva", "Nuku Hiva"] * 4, "tonga", "taro Fiji", "Ben", '"to"')


def any_line(random):
    def say(*parts):
        return " ".join(filter(None, map(random.choice, parts)))

    def change():
        return say(
            [*[""] * 9, "Ben", "Ben", "Zed", "for", "pays", "stood", "and"],
            [*["+2 vp", "-3 fish +1 shell"] * 4, "14 vp", "+2 vp 1 fish", "+? vp", "- 2 vp"],
            [*["", "for toll"] * 4, "for Ben", "to Cy", "for x and gives Ben fish", "and Cy +1 vp"],
        )

    path = [" > ".join(random.choices(ISLANDS, k=random.choice([1, 2, 2, 3])))]
    head = say(
        *random.choice(
            [
                *[(PLAYERS, ["delivers"], ["", "red", "taro", "to", "from"], path)] * 4,
                (PLAYERS, ["explores", "moves kahuna", "has route", "builds kahuna at"], path),
                (PLAYERS, ["returns small fish to", "gives small fish to"], PLAYERS),
                (PLAYERS, ["builds proa", "discards small fish, stood", "passes", "builds"]),
                (["market red at"], ISLANDS, ["", "-5", "2"]),
                (["rot", "gap", "turn 2", "note +2 vp", "adjust Ana +2 vp", "[25:00] rot"],),
            ]
        )
    )
    changes = ", ".join(change() for _ in range(random.choice([0, 0, 1, 2])))
    return f"{head}: {changes}" if changes else head


@pytest.mark.parametrize("seed", range(4))
def test_the_same_lines_in_other_games_and_orders(seed, monkeypatch):
    monkeypatch.setattr(body, "_MOST_EXPLAINED", 0)  # which would take most of the time
    random = Random(seed)
    lines = [any_line(random) for _ in range(150)]
    headers = product(
        ["players Ana, Ben, Cy", "players Ana, Ben, Fiji"],
        ["", "colours taro"],
        ["", "islands Fiji, Tonga, Nuku Hiva, Hiva", "islands tonga, Tonga, taro Fiji, Fiji"],
        ["", "board route Tonga > Fiji\nboard island Tonga at 1 2\nboard island Fiji at 3 4"],
    )
    logs = ([*filter(None, each), *random.sample(lines, 50)] for each in headers)
    assert_read_as_by_the_grammar_alone("\n\n".join(map("\n".join, logs)))


@settings(max_examples=25)
@given(games())
def test_games_with_awkward_names(game):
    assert_read_as_by_the_grammar_alone(writer.dump(game))


def test_the_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(memory, "MAX_REMEMBERED", 5)
    lines = [f"rot: Flo +{points} vp" for points in range(1, 30)]
    (game,) = k.parse("\n".join(["players Flo, Gus", *lines]), "a.kula")
    assert [event.changes[0].vp for event in game.events] == list(range(1, 30))
    assert 0 < len(memory.remembered(("Flo", "Gus"), COLOURS)) <= 5


def json_game(players, *events):
    header = {"type": "game", "format": 1, "players": players, "islands": ["Fiji", "Tonga"]}
    (game,) = k.parse("\n".join(map(json.dumps, [header, *events])), "a.jsonl")
    return game


def test_a_json_line_is_spelt_as_each_game_spells_its_names():
    line = {"type": "explore", "player": "Ana", "route": ["Fiji", "Tonga"]}
    for name in "Ana", "ANA", "Ana", "ANA":
        assert json_game([name, "Ben"], line).events == [k.Explore(name, ("Fiji", "Tonga"))]
    assert k.replay(json_game(["Cy", "Ben"], line)).errors[0].code == "unknown-player"


def test_few_json_lines_are_remembered(monkeypatch):
    monkeypatch.setattr(json_lines, "_MOST_KNOWN", 5)
    for number in range(30):
        game = json_game(["Flo", "Gus"], {"type": "note", "text": f"remark {number}"})
        assert game.events == [k.Note(f"remark {number}")]
    header = game.header
    assert len(json_lines._known_lines(header.players, header.islands, header.colours)) == 5
