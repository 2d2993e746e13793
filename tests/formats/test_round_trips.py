"""Every format gives back the game that it was given."""

import json

import jsonschema
import pytest
from hypothesis import given, strategies as st

import kula_log
from engine.game import Game
from engine.header import Header
from kula_log.formats import json_lines
from kula_log.support.files import samples_folder
from tests.formats import strategies

SUFFIXES = [".kula", ".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".kula.gz", ".csv.gz"]
SCHEMA = jsonschema.Draft202012Validator(kula_log.json_schema())


def round_trip(games, path):
    assert kula_log.write(games, path) == len(games)
    back = list(kula_log.read_games(path))
    assert [game.source.unreadable for game in back] == [()] * len(games)
    assert [(game.header, game.events) for game in back] == [(g.header, g.events) for g in games]
    assert [game.id for game in back] == [game.id for game in games]


@given(st.lists(strategies.games(), min_size=1, max_size=2))
def test_awkward_games_survive_every_format(tmp_path_factory, games):
    folder = tmp_path_factory.getbasetemp()
    for suffix in SUFFIXES[:6]:
        round_trip(games, folder / f"awkward{suffix}")
    for line in json_lines.dump(games[0]).split(b"\n")[:-1]:
        SCHEMA.validate(json.loads(line))


@pytest.mark.parametrize("suffix", [".kula", ".csv", ".xlsx"])
def test_each_awkward_name_can_be_a_player_an_island_a_colour_and_a_text(suffix, tmp_path):
    games = []
    for name in strategies.AWKWARD:
        ana, fiji = ("Cy" if name == "Ana" else "Ana"), "Fiji"
        change = kula_log.Change(name, vp=2, why=name), kula_log.Change(ana, vp=2)
        events = [
            kula_log.Explore(name, (name, fiji), change),
            kula_log.Deliver(ana, (fiji, "Tonga"), name, change[::-1]),
            kula_log.Deliver(name, (name,)),
            kula_log.Gift(ana, name, "fish", "small"),
            kula_log.Gift(name, "Ben", "fish", "small"),
            kula_log.Market("red", "Tonga", -5),
            kula_log.Check(name, vp=2),
            kula_log.Note(name),
            kula_log.End(name),
        ]
        players = tuple(dict.fromkeys([name, ana, "Ben"]))
        tags = {name: name}
        header = Header(
            players=players, id=name, title=name, tags=tags, player_tags={name: tags, ana: tags}
        )
        games.append(Game(header, events))
    round_trip(games, tmp_path / f"names{suffix}")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_samples_survive_in_one_file(suffix, tmp_path):
    games = [kula_log.read(path) for path in sorted(samples_folder().glob("*.kula"))[:4]]
    round_trip(games, tmp_path / f"all{suffix}")


def test_a_stranger_whose_name_begins_with_a_players_survives(tmp_path):
    events = [kula_log.Check("Mary Ann", vp=1), kula_log.Rot((kula_log.Change("Mary Ann", vp=1),))]
    round_trip([Game(Header(players=("Mary", "Ben")), events)], tmp_path / "a.kula")
