"""Sentences that must say no more than the log shows."""

import kula_log as k
from kula_log.reports.postmortem.page import game_report
from kula_log.reports.review.moments import closeness

# Ana needs both of her gifts to reach the end at 4.
NEEDED = """
    rules advanced, prestige_end 4
    Ana delivers to Tonga: +30 vp
    Ana gives Ben bought small shell
    Ana gives Cy bought small shell
    rot
"""
CLAUSES = """players Ana, Ben
rules advanced, opening_passes 0
clause rich: on rot, when vp >= 2, ends turn, about getting rich
clause shy: on gift, when large, forbid true, about a large gift
clause tide: on rot, when turn > 5, prestige 1, about the late tide
Ana delivers to Tonga: +2 vp
rot
"""


def test_hindsight_names_no_winner_for_a_game_that_would_have_gone_on(play):
    said = closeness(k.review(play(NEEDED)))
    assert "needed every one to end when it did, so the log cannot tell who would have won" in said
    assert "none would" not in said


def test_a_clause_that_pays_nothing_is_not_called_dead():
    with k.temporary_archive(k.parse(CLAUSES, "a.kula")) as archive:
        labels = set(k.ask(archive, "clauses").frame()["label"])
    assert labels & {"getting rich", "a large gift", "the late tide"} == {"the late tide"}


def test_a_heading_casts_no_doubt_on_the_result():
    def report(text):
        return game_report(k.replay(k.parse(text, "a.kula")[0]), "")

    assert "may bear on" not in report(f"Tuesday at home\n{CLAUSES}")
    assert "1 hint that may bear on" in report(f"{CLAUSES}note Ben gets +3 vp")


def test_a_date_within_a_sheets_title_is_not_dropped_unsaid():
    def hints(title):
        (game,) = k.parse(f"{title}\nturn,Ana,Ben\n1,4|6,3|9\n2,20|16,38|19", "a.csv")
        return [hint.message for hint in k.replay(game).hints]

    assert "Date: " in hints("Playtest 10 March 2026")[0]
    assert hints("Playtest 10") == []
