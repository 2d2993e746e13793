"""What the Games page reads and lists."""

from datetime import date

import pytest

from engine.problems import UsageError
from kula_log.archive import temporary_archive
from kula_log.questions.game_search import Search, days_of, find_games
from tests.dashboard.odd_logs import write_sheet_with_a_hint


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2026", date(2026, 1, 1), date(2026, 12, 31)),
        ("2028-02-", date(2028, 2, 1), date(2028, 2, 29)),
        ("2026/3/6", date(2026, 3, 6), date(2026, 3, 6)),
    ],
)
def test_a_year_or_month_stands_for_all_its_days(typed, first, last):
    assert days_of(typed) == (first, last)


@pytest.mark.parametrize("typed", ["202", "0000", "2026-13", "2026-02-30", "3/4/2026", "Friday"])
def test_anything_else_is_refused(typed):
    with pytest.raises(UsageError, match="not a date"):
        days_of(typed)


def test_a_games_hints_are_counted(tmp_path):
    write_sheet_with_a_hint(tmp_path / "sheet.xlsx")
    with temporary_archive(tmp_path, jobs=1) as archive:
        assert find_games(archive, Search())["hints"].to_list() == [1]
