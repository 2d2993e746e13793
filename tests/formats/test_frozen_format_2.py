"""Files of format 2, which every release must read alike. Never write them again."""

import pytest

import kula_log
from tests.formats.helpers import FIXTURES

FROZEN = FIXTURES / "v2"


@pytest.mark.parametrize("kind", ["kula", "jsonl", "json", "csv", "xlsx"])
def test_a_frozen_log_keeps_its_result_and_its_id(kind):
    """The comments in games.kula work out the totals."""
    holes, branch = kula_log.read_games(FROZEN / f"games.{kind}")
    result = kula_log.replay(holes)
    totals = [(each.prestige, each.vp, each.score) for each in result.players]
    assert (totals, result.winners) == ([(3, 11, 44), (0, 8, 8), (2, 30, 30)], ["Ana"])
    assert holes.header.player_tags == {"Ana": {"experience": "3", "fun": "4"}}
    assert (branch.header.parent.id, branch.header.parent.seq) == ("friday-3", 2)
    assert (holes.id, branch.id) == ("a135336b6001da5e", "other-way")
    assert branch.digest == "a538655e820f7f29"


def test_a_frozen_rule_file_gives_the_rules_of_its_game():
    game = next(kula_log.read_games(FROZEN / "games.kula"))
    assert kula_log.load_rules(FROZEN / "rules.toml") == game.header.rules
