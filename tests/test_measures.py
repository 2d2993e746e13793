"""The measures of a game against figures worked out by hand."""

from kula_log.analysis.measures import Race, pace, race

# Cy is always eliminated, and nobody reaches a multiplier. Ana against Ben, by turn:
# 5:2, 5:5 (a tie), 5:9, 12:9, 16:12.
GAME = """
    players Ana, Ben, Cy
    rules advanced, opening_passes 0, prestige_end 3
    rot: Ana +1 prestige +5 vp, Ben +1 prestige +2 vp, Cy +50 vp
    rot: Ben +3 vp
    rot: Ben +4 vp
    rot: Ana +7 vp
    rot: Ana +3 prestige +4 vp, Ben +3 vp
"""


def test_race_on_the_projected_score(play):
    assert race(play(GAME)) == Race(
        lead_changes=2, comeback=4, lock_in_turn=4, lock_in=0.8, margin=0.25
    )


def test_race_on_vp_has_a_winner_who_never_led(play):
    assert race(play(GAME), "vp") == Race(0, 45, None, None, 0.68, "Cy", 0.0)


def test_unfinished_game_has_only_lead_changes(play):
    assert race(play(GAME).at(3)) == Race(lead_changes=1)


def test_pace(play):
    measured = pace(play(GAME))
    assert (measured.top_prestige, measured.overshoot, measured.last_turn_share) == (4, 1, 0.6)
