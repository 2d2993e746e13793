"""Logs with gaps and restated totals. Expected values are worked out from the lines."""

import pytest

import kula_log
from kula_log.analysis.flows import journeys
from kula_log.analysis.measures import Race, pace, race
from kula_log.render.charts.race import race_chart
from kula_log.render.document import Notice
from kula_log.reports.postmortem import page as verdict, story
from kula_log.reports.postmortem.details import clause_lines
from kula_log.support.files import samples_folder

HEADER = "players Ana, Ben\nrules advanced, opening_passes 0\n"
# Ana leads when the log breaks off in turn 2, and Ben when it resumes in turn 4.
MISSED = HEADER + "adjust Ana +5 vp\nrot\nadjust Ben +1 vp\nresume turn 4\n"
RESTATED = MISSED + "Ana has 0 prestige 9 vp\nBen has 0 prestige 40 vp\nadjust Ana +2 vp\nrot\nend"


def column(result, table, name):
    return kula_log.frames([result.game])[table][name].to_list()


def notices(result):
    return [block for block in verdict.verdict(result) if isinstance(block, Notice)]


def test_a_restated_total_is_no_lead_change(play):
    result = play(RESTATED)
    assert race(result) == Race(lead_changes=None, margin=(40 - 11) / 40)
    assert (pace(result).gifts, pace(result).top_prestige) == (None, 0)
    answers = story.answers(result)
    assert "does not record how a gain of 39 VP came about" in answers["The winner's VP"]
    assert answers["When the lead settled"] == (
        "The log cannot say. Ben was behind after event 3 in turn 2, and no longer once the totals"
        " were restated at event 6 in turn 4."
    )
    assert ("not recorded", {"Ana": 4, "Ben": 39}) in clause_lines(result, "vp")


def test_a_lead_that_is_taken_after_the_gap_is_told(play):
    result = play(RESTATED.replace("rot\nend", "rot\nadjust Ana +30 vp\nrot\nrot\nend"))
    assert race(result).lock_in_turn == 5


def test_missed_turns_have_no_standings(play):
    assert column(play(RESTATED), "standings", "vp") == [5, 0, None, None, None, None, 11, 40]


def test_a_gap_after_a_rot_leaves_the_turn_before_it_whole(play):
    assert play(HEADER + "rot\nresume turn 4").known.missed_turns == {2, 3}
    assert play(HEADER + "rot\ngap").known.missed_turns == {2}


def test_the_chart_has_a_hole(play):
    points = race_chart(play(RESTATED), "vp")["datasets"]["race"]
    ben = [point for point in points if point["player"] == "Ben"]
    assert len({point["stretch"] for point in ben}) == 2
    assert not any(2.5 < point["at"] < 3.5 for point in points)


def test_totals_that_were_never_restated_explain_nothing(play):
    result = play(MISSED + "Ana has 0 prestige 9 vp\nrot\nend")
    assert race(result) == Race(lead_changes=None)
    assert story.how_it_was_won(result).startswith("The log cannot say who won")
    (trust,) = notices(result)
    assert trust.tone == "warning"
    assert "play was missed in turns 2 to 3. The totals of Ben were not restated" in trust.text


def test_a_total_restated_after_the_end_counts_in_the_last_turn(play):
    result = play(HEADER + "adjust Ana +5 vp\nrot\nrot\nend\nBen has 6 vp")
    assert column(result, "standings", "rank") == [1, 2, 2, 1]
    assert (race(result).lead_changes, race(result).lock_in_turn) == (None, None)


def test_points_booked_after_the_last_rot_make_no_extra_turn(play):
    result = play(HEADER + "adjust Ana +5 vp\nrot\nrot\nadjust Ben +6 vp\nend")
    assert column(result, "standings", "turn") == [1, 1, 2, 2]
    assert column(result, "ledger", "turn") == [1, 2]
    assert column(result, "turn_totals", "adjustments") == [1, 1]
    assert race(result).lock_in == 1


@pytest.mark.parametrize("hole", ["resume turn 6", "gap\nrot\nrot"])
def test_an_item_that_was_held_at_a_gap_was_not_left_to_rot(play, hole):
    result = play(f"Ana delivers to Tonga\nAna gives Ben bought small fish\n{hole}")
    assert [(journey.lost, journey.rotted) for journey in journeys(result)] == [(True, False)]
    assert column(result, "kula", "discarded_seq") == [None]


def test_a_hint_stands_beside_the_result_and_its_check_vouches_for_nothing(play):
    trust, hint = notices(play(MISSED + "check Ana 8 vp"))
    assert "agree" not in trust.text
    assert hint.text.startswith("Hint at line 7: The table had Ana on 8 vp")


def test_a_blank_turn_of_a_score_sheet_is_not_a_turn_without_points(tmp_path):
    sheet = tmp_path / "scores.csv"
    sheet.write_text("turn,player,prestige,vp\n1,Ana,1,5\n1,Ben,1,2\n3,Ana,2,6\n3,Ben,2,9\n")
    result = kula_log.replay(kula_log.read(sheet))
    assert column(result, "standings", "vp") == [5, 2, None, None, 6, 9]
    assert (race(result).lock_in_turn, pace(result).last_turn_share) == (None, None)


def test_the_sample_with_a_hole_has_nothing_to_correct():
    result = kula_log.replay(kula_log.read(samples_folder() / "missed-turns.kula"))
    assert (result.status, result.problems, result.hints) == ("finished", [], [])
    assert result.known.missed_turns == {2, 3}
