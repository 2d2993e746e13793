"""Files of format 1, which every release must read alike. Never write them again."""

import json

import pytest

import kula_log
from tests.formats.helpers import FIXTURES

EXPECTED = json.loads((FIXTURES / "v1" / "expected.json").read_text(encoding="utf-8"))
GARBLED = FIXTURES / "libreoffice" / "games-from-csv-as-latin-1.xlsx"
SAVED_FROM = {"games": "games", "scores": "scores-wide"}


def results(path):
    return [
        {
            "id": game.id,
            "digest": game.digest,
            "status": (result := kula_log.replay(game)).status,
            "totals": {player.name: [player.prestige, player.vp] for player in result.players},
            "winners": result.winners,
        }
        for game in kula_log.read_games(path)
    ]


@pytest.mark.parametrize(
    "name",
    [
        *(f"games.{kind}" for kind in ("kula", "jsonl", "jsonl.gz", "json", "csv", "tsv", "xlsx")),
        *(f"scores-{layout}.csv" for layout in ("long", "wide", "sideways")),
    ],
)
def test_a_frozen_log_keeps_its_result_and_its_id(name):
    assert results(FIXTURES / "v1" / name) == EXPECTED[name.partition(".")[0]]


@pytest.mark.parametrize(
    "path", sorted(set(FIXTURES.glob("libreoffice/*")) - {GARBLED}), ids=lambda path: path.name
)
def test_a_sheet_that_libreoffice_saved_is_the_same_game(path):
    assert results(path) == EXPECTED[SAVED_FROM[path.name.partition("-")[0]]]


def test_a_sheet_that_was_opened_in_the_wrong_encoding_says_so():
    game = next(kula_log.read_games(GARBLED))
    assert [hint.code for hint in game.source.hints] == ["encoding"]
    assert game.header.players == ("Ana", "Mary Ann", "ZoÃ«")
