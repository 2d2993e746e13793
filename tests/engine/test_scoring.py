"""Kula points, clause by clause."""

from itertools import product

import pytest

from engine.journal import NOTE_CLAUSES
from engine.payouts import clauses_paying
from tests.engine.helpers import earned, hand

# Every clause pays a different amount, so that no row can take another's setting unnoticed.
DISTINCT = (
    "rules advanced, points.gift 2, points.gift_large 3, points.gift_bought 4,"
    " points.gift_kahuna 5, points.return 6, points.return_higher 7, points.return_bought 8,"
    " points.return_kahuna 9, points.answered 10, points.answered_large 11, points.held 12"
)


def test_each_clause_pays_its_own_setting(play):
    result = play(f"""
        {DISTINCT}
        Ana has kahuna at Tonga
        Ben has kahuna at Tonga
        Ben has stale small fish
        Ben has fresh small fish
        Ana delivers to Tonga
        Ana gives Ben bought large fish
        Ben returns bought large shell
    """)
    assert earned(result, "Ana", 2) == {
        "gift": 2,
        "gift_large": 3,
        "gift_bought": 4,
        "gift_kahuna": 5,
    }
    assert earned(result, "Ben", 2) == {"gift_value": 3, "gift_value_kahuna": 4, "held": 24}
    assert earned(result, "Ben", 3) == {
        "return": 6,
        "return_higher": 7,
        "return_bought": 8,
        "return_kahuna": 9,
    }
    assert earned(result, "Ana", 3) == {
        "answered": 10,
        "answered_large": 11,
        "return_value": 5,
        "return_value_kahuna": 6,
    }


@pytest.mark.parametrize(
    ("item", "half", "whole"),
    [("small fish", 1, 3), ("large fish", 3, 7), ("small shell", 2, 5), ("large shell", 5, 11)],
)
def test_recipient_gets_half_rounded_down_or_all_with_a_kahuna(play, item, half, whole):
    result = play(f"""
        Cy has kahuna at Tonga
        Ana delivers to Tonga
        Ana gives Ben bought {item}
        Ana gives Cy bought {item}
    """)
    assert [player.vp for player in result.players] == [0, half, whole, 0]


def test_return_of_equal_value_is_not_higher(play):
    result = play("""
        rules advanced, small_shell_value 3
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        Ben returns bought small shell
    """)
    assert earned(result, "Ben") == {"return": 1, "return_bought": 1}


@pytest.mark.parametrize(("setting", "held"), [("true", 3), ("false", 1)])
def test_stale_items_count_as_held_by_setting(play, setting, held):
    result = play(f"""
        rules advanced, stale_counts_as_held {setting}
        Ben has stale small fish
        Ben has stale large fish
        Ben has fresh small shell
        Ana delivers to Tonga
        Ana gives Ben bought small fish
    """)
    assert earned(result, "Ben")["held"] == held


def test_held_bonus_on_return_counts_what_the_mover_still_holds(play):
    result = play("""
        rules advanced, held_bonus_on_return true
        Ana has fresh small fish
        Ana has fresh large fish
        Ana delivers to Tonga
        Ana gives Ben small fish
        Ben returns bought small shell
    """)
    assert earned(result, "Ana") == {"answered": 1, "return_value": 2, "held": 1}


@pytest.mark.parametrize(("setting", "bought"), [("true", 1), ("false", None)])
def test_enhanced_item_earns_the_bought_point_by_setting(play, setting, bought):
    result = play(f"""
        rules advanced, enhanced_is_bought {setting}
        Ana has fresh small fish
        Ana has fresh small shell
        Ben has stale small shell
        Ana delivers to Tonga
        Ana enhances fish
        Ana gives Ben large fish
        Ben enhances shell
        Ben returns large shell
        Ana gives Cy small shell
    """)
    assert earned(result, "Ana", 3).get("gift_bought") == bought
    assert earned(result, "Ben", 5).get("return_bought") == bought
    assert earned(result, "Ana", 6) == {"gift": 1}


def test_points_name_the_other_player_and_payments_nobody(play):
    result = play("""
        Ana delivers to Tonga: +2 vp for delivery
        Ana gives Ben bought small fish
        Ben returns bought small shell
    """)
    assert {(row.player, row.track, row.counterparty, row.why) for row in result.ledger} == {
        ("Ana", "vp", None, "delivery"),
        ("Ana", "fish", None, None),
        ("Ben", "shells", None, None),
        ("Ana", "prestige", "Ben", None),
        ("Ana", "vp", "Ben", None),
        ("Ben", "prestige", "Ana", None),
        ("Ben", "vp", "Ana", None),
    }


def test_rows_of_zero_are_left_out(play):
    result = play("""
        rules advanced, points.gift 0, small_price 0, small_fish_value 1
        Ana delivers to Tonga: +0 vp
        Ana gives Ben bought small fish
    """)
    assert [(row.reason, row.amount) for row in result.ledger] == [("gift_bought", 1)]
    assert hand(result, "Ben") == ["fresh small fish"]


def test_higher_goes_by_value_and_not_by_size(play):
    result = play("""
        rules advanced, large_fish_value 4
        Ana delivers to Tonga
        Ana gives Ben bought small shell
        Ben returns bought large fish
    """)
    assert "return_higher" not in earned(result, "Ben")


def test_a_return_pays_for_each_item_held_if_the_rules_say_so(play):
    result = play("""
        rules advanced, held_bonus_on_return true, points.held 3
        Ana has small fish
        Ana has large fish
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        Ben returns bought small shell
    """)
    assert [(row.player, row.amount) for row in result.ledger if row.reason == "held"] == [
        ("Ana", 6)
    ]


def test_each_of_the_notes_clauses_has_one_payee():
    giver = clauses_paying("gift", "giver")
    assert list(giver) == ["gift", "gift_large", "gift_bought", "gift_kahuna"]
    assert clauses_paying("gift", "recipient")["held"] == "vp"
    payees = product(("gift", "return"), ("giver", "recipient"))
    assert sorted(name for each in payees for name in clauses_paying(*each)) == sorted(NOTE_CLAUSES)
