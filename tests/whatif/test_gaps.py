"""A what-if names no winner whom a gap hides."""

import pytest

import kula_log
from kula_log.reports.whatif_season import findings
from kula_log.reports.whatif_verdict import verdict

# Ana has 4 prestige when the log breaks off, and 9 when it goes on.
BEGUN = """
    players Ana, Ben
    rules advanced, opening_passes 0, prestige_end 12
    Ana delivers to Tonga: +4 prestige +1 vp
    rot
    resume turn 4
"""
RESTATED = """
    Ana has 9 prestige 1 vp
    Ben has 2 prestige 5 vp
"""
ENDED = """
    Ana delivers to Tonga: +8 prestige
    rot
"""


@pytest.mark.parametrize(
    ("log", "end", "said"),
    [
        (BEGUN + RESTATED + ENDED, 9, "may have been reached in the play that was missed"),
        (BEGUN + ENDED, 11, "cannot tell who wins, since the totals of"),
    ],
)
def test_a_gap_can_hide_the_end(play, log, end, said):
    what = kula_log.whatif(play(log).game, {"prestige_end": end})
    assert what.winner_changes is None
    assert said in verdict(what)[0]
    assert not any("Ana wins" in line or "still wins" in line for line in verdict(what))
    assert findings(what) == {"games": 1, "unknown": 1}


@pytest.mark.parametrize(
    ("log", "end", "said"),
    [
        (BEGUN + RESTATED + ENDED, 10, ["The game still ends in turn 4.", "Ana still wins."]),
        (BEGUN + ENDED, 4, ["The game ends in turn 1, not turn 4.", "Ana wins."]),
    ],
)
def test_an_end_before_or_well_after_the_gap_is_told(play, log, end, said):
    assert verdict(kula_log.whatif(play(log).game, {"prestige_end": end}))[:2] == said


def test_a_gap_does_not_hide_a_clause_that_fails(play):
    failing = {"clauses.odd.on": "rot", "clauses.odd.vp": "1 // (turn - 4)"}
    what = kula_log.whatif(play(BEGUN + ENDED).game, failing)
    assert verdict(what)[0].startswith("These rules cannot score the game")


def test_a_turn_resumed_with_few_deliveries_gets_a_hint_until_it_is_marked(play):
    turn = "Ana delivers to Tonga\nBen delivers to Tonga\nrot\n"
    head = f"players Ana, Ben\nrules advanced, opening_passes 0\n{turn}resume turn 4\n"
    short = "Ben delivers to Tonga\nrot\n"
    assert [(hint.code, hint.line) for hint in play(head + short).hints] == [("short-turn", 6)]
    assert play(head + turn).hints == []
    marked = play(f"{head}gap\n{short}")
    assert (marked.hints, marked.known.missed_turns) == ([], {2, 3, 4})
