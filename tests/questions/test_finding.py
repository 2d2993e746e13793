from datetime import date

import pytest

from kula_log.questions.filters import Filters
from kula_log.questions.game_search import Search, choices, count_games, find_games
from tests.questions.playtests import RULES


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        (Search(players=("di",)), {"partial"}),
        (Search(players=("Cy", "Di")), set()),
        (Search(filters=Filters(rulesets=("advanced",))), {"partial"}),
        (Search(filters=Filters(tags=(("group", "club"),))), {"friday"}),
        (Search(since=date(2026, 3, 13)), {"friday", "sunday"}),
        (Search(since=date(2026, 3, 14)), {"sunday"}),
        (Search(until=date(2026, 3, 13)), {"friday"}),
        (Search(statuses=("broken", "unfinished")), {"broken", "unfinished"}),
        (Search(words="DAY sun"), {"sunday"}),
        (Search(words="%' --"), set()),
    ],
)
def test_search(club, search, expected):
    assert set(find_games(club, search, 10)["game_id"]) == expected
    assert count_games(club, search) == len(expected)


def test_games_come_a_page_at_a_time_with_the_latest_first(club):
    (second,) = find_games(club, Search(), 1, offset=1).to_dicts()
    shown = second["title"], second["players"], second["winners"], second["tags"]
    assert shown == ("Friday", "Ana, Ben, Cy", "Ben", "group club")


def test_choices(club, archive_of):
    offered = choices(club)
    assert (offered.games, offered.rulesets) == (5, ["advanced", RULES])
    assert offered.players == ["Ana", "Ben", "Cy", "Di"]
    assert offered.tags == [("group", "club"), ("group", "family")]
    assert choices(archive_of()).players == []
