"""What a clause pays at the game's end did not bring that end, and does count in the score."""

import pytest

import kula_log as k
from kula_log.analysis.loops import find_loops
from kula_log.analysis.measures import pace
from kula_log.render.wording import outcome
from kula_log.reports.clause_words import clause_in_words
from kula_log.reports.postmortem.story import how_it_was_won

BEGUN = """players Ana, Ben, Cy
rules advanced, opening_passes 0, prestige_end 10
clause tax: on end, when rank == 1, prestige -6
clause mercy: on end, when rank == 3, prestige 20
adjust Ana +12 prestige +9 vp, Ben +7 prestige +5 vp, Cy +1 prestige +4 vp
"""


def test_the_end_is_reached_before_its_clauses_pay(play):
    result = play(f"{BEGUN}rot")
    assert "when Ana reached the Prestige Track's end at 10" in outcome(result)
    assert (pace(result).overshoot, pace(result).top_prestige) == (2, 21)


def test_an_unfinished_game_is_projected_with_them(play):
    assert how_it_was_won(play(BEGUN)).startswith(
        "If the game ended here, Cy would win, with 4 VP, multiplied by 3 for 21 prestige"
    )


def test_a_score_sheet_takes_the_lines_of_a_rule_set():
    rows = '"clause mercy: on end, when rank == 2, vp 50"\nturn,Ana,Ben\n1,4|6,3|9\n2,38|16,20|19'
    (game,) = k.parse(rows, "a.csv")
    assert list(game.header.rules.clauses) == ["mercy"]
    assert k.replay(game).players[1].vp == 19  # the pegs already show what it paid
    assert "taken to include" in game.source.hints[0].message
    assert k.whatif(game, {"clauses.mercy.vp": 5}).rescored.winners == []
    tide = k.whatif(game, {"clauses": {"tide": {"on": "rot", "vp": 1}}})
    assert tide.rescored.players[1].vp == 19 + 2


def test_a_table_that_stops_at_the_end_without_a_rot_ended_on_the_track(play):
    result = play(f"{BEGUN}Ana delivers to Tonga\ngame over")
    assert (result.end_cause, [each.code for each in result.warnings]) == (
        "prestige",
        ["no-last-rot"],
    )
    assert play(f"{BEGUN}end the pub shut").end_cause == "the pub shut"


@pytest.mark.parametrize(
    "test",
    [
        "giver_prestige >= 20",
        "recipient_rank == 1",
        "giver_vp > recipient_vp",
        "held > 1",
        "players == 5",
    ],
)
def test_a_loop_is_found_though_it_needs_a_position(test):
    refund = k.Clause(on="gift", to="giver", when=f"bought and not large and {test}", shells=9)
    (loop, *_) = find_loops(k.Rules(clauses={"refund": refund}))
    assert loop.gains["resources"] == 9 - 7


def test_a_denial_of_two_things_is_put_plainly():
    clause = k.Clause(on="gift", to="giver", when="not (large or stale)", vp=1)
    assert clause_in_words(clause).endswith("if the item is small and the item is fresh.")


def test_a_branch_says_what_it_leaves_out(kula, tmp_path):
    moves = "Ben has route Fiji > Tonga\nAna delivers to Tonga\nAna gives Ben bought small fish\n"
    (tmp_path / "a.kula").write_text(f"{BEGUN}{moves}rot, stood\nBen passes\nrot")
    done = kula("branch", "a.kula", "--at", 3, "--instead", "Ana passes", "--keep", "-o", "b.kula")
    assert "Left out 1 later gift or return" in done.stderr
    late = kula("branch", "a.kula", "--at", 7, "--set", "prestige_end=5", "-o", "c.kula")
    assert "the game ends at event 5" in late.stderr
