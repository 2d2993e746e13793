from pathlib import Path

import pytest
from msgspec import structs

import kula_log
from kula_log import review
from kula_log.analysis.review.model import win_chances
from kula_log.analysis.review.positions import FIELDS, positions
from kula_log.analysis.review.result import chances, judged_at, skill
from kula_log.reports.review.document import doubtful

SAMPLES = Path(__file__).parents[2] / "sample_logs"


@pytest.fixture(scope="module")
def whole():
    return kula_log.replay(kula_log.read(SAMPLES / "advanced-game.kula"))


def test_chances_start_even_add_up_and_end_as_the_result(whole):
    every = chances(whole)
    assert len(every) == len(whole.events) + 1
    assert list(every[0].values()) == pytest.approx([0.25] * 4)
    assert [sum(each.values()) for each in every] == pytest.approx([1] * len(every))
    assert every[-1] == {name: float(name in whole.winners) for name in whole.names}


def test_chances_see_nothing_after_their_exchange(whole):
    for seq in judged_at(whole)[::9]:
        assert chances(whole.at(seq))[seq] == pytest.approx(chances(whole)[seq])


def test_chances_hold_still_within_an_exchange_and_while_players_build(whole):
    every = chances(whole)
    for seq, event in enumerate(whole.events, 1):
        if event.type in ("enhance", "gift", "reciprocate", "explore", "build"):
            assert every[seq] == every[seq - 1]


def test_a_move_has_the_same_chance_in_the_list_as_on_the_bar(whole):
    reviewed = review(whole)
    for each in reviewed.decisions:
        if not each.passed:
            assert each.made.chances == pytest.approx(reviewed.chances[each.seq])


@pytest.mark.parametrize("more", [1, 40])
def test_more_vp_never_lowers_a_chance(whole, more):
    open_positions = [each for each in positions(whole) if not each.shares]
    before = win_chances(whole.rules, open_positions)
    for seat in range(4):
        at = seat * len(FIELDS) + FIELDS.index("vp")
        richer = [
            structs.replace(
                each, numbers=[n + more * (i == at) for i, n in enumerate(each.numbers)]
            )
            for each in open_positions
        ]
        assert (win_chances(whole.rules, richer)[:, seat] >= before[:, seat] - 1e-9).all()


def test_the_placing_is_exact_once_the_last_turn_cannot_change_it(play):
    result = play("""
        players Ana, Ben, Cy
        rules advanced, deliveries_per_turn 1
        resume turn 9
        Ana has 37 prestige 50 vp
        Ben has 30 prestige 51 vp
        Cy has 29 prestige 90 vp
        Ana delivers to Fiji
        Ben delivers to Fiji
        Cy delivers to Fiji
    """)
    *_, before, after = chances(result)
    assert 0 < before["Ana"] < 1
    assert after == {"Ana": 0, "Ben": 1, "Cy": 0}


def test_a_shared_win_is_split(play):
    assert chances(play("players Ana, Ben\nend"))[-1] == {"Ana": 0.5, "Ben": 0.5}


def test_a_score_sheet_moves_only_at_the_end_of_a_row():
    (game,) = kula_log.parse("turn,Ana vp,Ben vp\n1,5,5\n2,30,9\n3,40,41\n", "sheet.csv")
    reviewed = review(kula_log.replay(game))
    first_row = reviewed.result.end_of_turn(1)
    assert [each["Ana"] for each in reviewed.chances[: first_row + 1]] == pytest.approx(
        [0.5] * (first_row + 1)
    )
    assert "score sheet" in reviewed.lacks


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("prestige_end 200", "prestige_end is 200"),
        ("prestige_end none", "the track has no end"),
        ("large_shell_value 40", "large_shell_value is 40"),
        ("multiplier_steps 100", "multiplier"),
    ],
)
def test_unlike_rules_make_the_chances_doubtful(play, rules, named):
    assert named in doubtful(review(play(f"rules advanced, {rules}")))


@pytest.mark.parametrize("rules", ["advanced", "beginner", "advanced, prestige_end 42"])
def test_usual_rules_do_not(play, rules):
    assert doubtful(review(play(f"rules {rules}"))) is None


def test_skill_is_0_for_an_even_chance_and_1_for_knowing_the_winner(whole):
    even = [dict.fromkeys(whole.names, 0.25)] * len(whole.events)
    knowing = [chances(whole)[-1]] * len(whole.events)
    assert skill([(whole, even)], "last turn").value == pytest.approx(0)
    assert skill([(whole, knowing)], "whole game").value == 1
