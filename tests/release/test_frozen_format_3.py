"""Files of release 0.3, which every later one must read alike. Never write them again."""

import gzip
from pathlib import Path

import pytest

import kula_log
from kula_log.simulation.worlds import load_worlds

FROZEN = Path(__file__).parents[1] / "fixtures" / "v3"
GAME_ID = "506662eca3d568d9"
SCORES = [42 * 4, 39 * 4, 52 * 3]  # the comments in games.kula work these out


@pytest.mark.parametrize("kind", ["kula", "jsonl", "json", "csv", "xlsx"])
def test_a_frozen_log_keeps_its_rules_its_result_and_its_id(kind):
    game = kula_log.read(FROZEN / f"games.{kind}")
    result = kula_log.replay(game)
    assert (game.id, game.header.rules) == (GAME_ID, kula_log.load_rules(FROZEN / "rules.toml"))
    assert [each.score for each in result.players] == SCORES
    assert (result.winners, result.winner_basis, result.end_cause) == (["Ana"], "stated", "at_once")
    assert [each.code for each in result.problems] == ["forbidden"]


def test_the_frozen_archive_opens_before_and_after_indexing(tmp_path):
    archive = kula_log.Archive(tmp_path / "frozen.duckdb")
    archive.path.write_bytes(gzip.decompress((FROZEN / "archive.db.gz").read_bytes()))
    scores = "SELECT score FROM players ORDER BY seat"
    assert archive.sql(scores)["score"].to_list() == SCORES
    archive.index([])
    assert archive.sql(scores)["score"].to_list() == SCORES
    assert archive.game(GAME_ID).header.winners == ("Ana",)


def test_frozen_worlds_share_what_stands_at_the_top():
    shared = {"multiplier_steps": (8, 16, 24, 32, 40), "proa_price": 5}
    assert load_worlds(FROZEN / "worlds.toml").members == [
        shared | {"least_bid": 4, "habit_giving": 1.5},
        shared | {"must_match": True, "spent_colours": 0, "habit_error": 4},
    ]
