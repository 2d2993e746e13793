"""Hindsight, with every total worked out from the rules. Below 10 prestige, score is VP."""

from kula_log import branch, review
from kula_log.reports.review import moments as words

PLAIN = "rules advanced, eliminate_lowest_prestige false\n"


def without(result, seq):
    return next(move for move in review(result).hindsight if move.seq == seq)


def totals(move):
    return {each.name: (each.prestige, each.vp) for each in move.players}


def test_a_losers_gift_that_changes_the_winner_is_kingmaking(play):
    result = play(f"""{PLAIN}
Ben has 10 vp
Cy has 12 vp
Ana delivers to Tonga
Ana gives Ben bought large shell
end
""")
    move = without(result, 2)
    assert (result.winners, move.winners) == (["Ben"], ("Cy",))  # half of 11 took Ben to 15
    assert move.decisive
    assert move.kingmaking
    moment = words.moments(review(result))[0]
    assert (moment.kind, moment.basis) == ("kingmaking", "hindsight")
    assert moment.text.startswith(
        "By the final count, it handed 5 VP to Ben, who won."
        " Without Ana's gift at event 2, Cy wins with 12 to Ben's 10. Ana loses either way"
    )


def test_a_gift_takes_its_return_and_every_later_use_of_those_items(play):
    result = play(f"""{PLAIN}
Ana delivers to Tonga
Ana gives Ben bought small fish
Ben returns bought small shell
Ana gives Cy small shell
Ben delivers to Tonga
Ben enhances fish
Ben gives Cy large fish
Cy delivers to Tonga
Cy discards small shell
Cy gives Ana bought small shell
end
""")
    move = without(result, 2)
    assert move.dropped == (3, 4, 7, 9)
    assert totals(move) == {"Ana": (0, 2), "Ben": (0, 0), "Cy": (2, 0), "Di": (0, 0)}


def test_a_gift_that_stood_still_stands_and_a_return_with_no_gift_does_not(play):
    result = play(f"""{PLAIN}
Ana delivers to Tonga
Ana gives Ben bought small shell
Ben returns bought small fish, stood
Ben delivers to Tonga
Ben gives Cy small shell, stood
end
""")
    move = without(result, 2)
    assert move.dropped == (3,)
    assert totals(move) == {"Ana": (0, 0), "Ben": (1, 0), "Cy": (0, 2), "Di": (0, 0)}


def test_an_enhancement_goes_with_its_return_and_leaves_the_small_item(play):
    result = play(f"""{PLAIN}
start 11 fish 0 shells
Ben has stale small shell
Ana delivers to Tonga
Ana gives Ben bought small fish
Ben enhances shell
adjust Ben +1 vp
Ben returns large shell
end
""")
    assert totals(without(result, 5))["Ben"] == (0, 3)  # half of 3, one held, and the adjustment
    assert totals(without(result, 2))["Ben"] == (0, 1)


def test_an_enhancement_is_undone_when_its_return_turns_out_illegal(play):
    # Without the fish, Ben's shell would answer a shell.
    result = play(f"""{PLAIN}
Ana delivers to Tonga
Ana gives Ben bought small shell
Ana gives Ben bought small fish, stood
Ben enhances shell
adjust Cy +1 vp
Ben returns large shell
end
""")
    assert without(result, 3).dropped == (6,)
    kept = branch(result, 3, keep=True).events
    assert [event.type for event in kept] == ["deliver", "gift", "adjust", "end"]
    assert totals(without(result, 3))["Cy"] == (0, 1)


def test_an_item_is_as_stale_as_the_one_that_was_used(play):
    # Ana now holds a fresh fish too, which would make her last line ambiguous.
    result = play(f"""{PLAIN}
Ana has stale small fish
Ana has fresh small fish
Ana delivers to Tonga
Ana gives Ben fresh small fish
Ana gives Cy small fish
end
""")
    assert without(result, 2).dropped == ()


def test_has_books_the_same_difference_and_checks_are_ignored(play):
    result = play(f"""{PLAIN}
Ana delivers to Tonga
Ana gives Ben bought large shell
check Ben 5 vp
Ben has 8 vp
end
Ben has 10 vp
""")
    assert totals(without(result, 2))["Ben"] == (0, 5)  # 3 and then 2, not the stated 10


def test_a_game_that_no_longer_reaches_the_end_has_no_winner(play):
    result = play("""
Ana has 35 prestige 9 vp
Ana delivers to Tonga
Ana gives Ben bought small fish
rot
end the track
""")
    move = without(result, 2)
    assert (move.status, move.winners, move.decisive) == ("unfinished", (), False)


def test_the_replay_stops_at_a_rot_that_now_ends_the_game(play):
    result = play("""
clause tax: on gift, to giver, prestige -5
Ana has 37 prestige 9 vp
Ana delivers to Tonga
Ana gives Ben bought small fish
rot
Ben delivers to Tonga: +40 prestige +50 vp
rot
""")
    assert result.winners == ["Ben"]
    move = without(result, 2)
    assert (move.winners, totals(move)["Ben"], move.kingmaking) == (("Ana",), (0, 0), False)


def test_no_move_is_called_decisive_on_totals_that_a_gap_left_unknown(play):
    result = play(f"""{PLAIN}
Cy has 3 vp
Ana delivers to Tonga
Ana gives Ben bought large shell
rot
gap
end
""")
    reviewed = review(result)
    assert (reviewed.hindsight, reviewed.chances[-1]) == ((), {})
    assert words.closeness(reviewed) is None
    assert all(moment.basis != "hindsight" for moment in words.moments(reviewed))
