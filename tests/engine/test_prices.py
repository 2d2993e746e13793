"""Paying, and stated changes to fish and shells."""

import pytest

from engine.legality import price_of
from kula_log import Enhance, Gift, Reciprocate, Rules
from tests.engine.helpers import codes, purse


@pytest.mark.parametrize(
    ("has", "line", "left", "found"),
    [
        ("9 fish 9 shells", "small fish", (2, 9), []),
        ("7 fish 9 shells", "small fish", (0, 9), []),
        ("6 fish 1 shells", "small fish", (0, 0), []),
        ("9 fish 9 shells", "large shell", (1, 0), []),
        ("0 fish 7 shells", "small fish", (0, 0), []),
        ("-3 fish 7 shells", "small fish", (-3, 0), []),
        ("7 fish -3 shells", "small shell", (0, -3), []),
        ("6 fish 0 shells", "small fish", (6, 0), ["cannot-afford"]),
        ("0 fish 6 shells", "small shell", (0, 6), ["cannot-afford"]),
        ("2 fish 1 shells", "small shell, stood", (0, -4), ["cannot-afford"]),
        ("-3 fish 2 shells", "small fish, stood", (-8, 0), ["cannot-afford"]),
        ("9 fish 9 shells", "small fish, paying 7 shells", (9, 2), []),
        ("9 fish 1 shells", "small fish, paying 5 fish 2 shells", (9, 1), ["cannot-afford"]),
        (
            "9 fish 1 shells",
            "small fish, paying 5 fish 2 shells, stood",
            (4, -1),
            ["cannot-afford"],
        ),
        ("9 fish 9 shells", "small fish, paying 8 fish", (9, 9), ["wrong-price"]),
        ("9 fish 9 shells", "small fish, paying 8 fish, stood", (1, 9), ["wrong-price"]),
    ],
)
def test_paying_for_a_gift(play, has, line, left, found):
    result = play(
        f"start 0 fish\nAna has {has}\nAna delivers to Tonga\nAna gives Ben bought {line}"
    )
    assert (purse(result, "Ana"), codes(result)) == (left, found)


def test_untracked_balances_are_unknown_and_the_own_resource_pays(play):
    result = play("""
        Ana has 50 fish
        Ana delivers to Tonga: -90 shells
        Ana gives Ben bought large shell
        check Ana 1 fish 1 shells
    """)
    assert (purse(result, "Ana"), codes(result)) == ((None, None), [])
    assert [(r.track, r.amount) for r in result.ledger if r.reason == "buy"] == [("shells", -17)]


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ("Ana -5 fish", []),
        ("Ana -5 shells", []),
        ("Ana -6 shells", ["overdrawn"]),
        ("Ana -6 fish, Ana +1 fish", []),
        ("Ana -6 fish -6 shells, Cy -9 fish", ["overdrawn"]),
        ("Ben +1 fish", []),
        ("Ben -1 shells", []),
        ("Ben +1 fish, Ben -1 fish", ["overdrawn"]),
        ("Ana -9 vp -9 prestige", []),
    ],
)
def test_overdrawn_is_judged_after_the_line_on_what_it_drew(play, changes, found):
    assert codes(play(f"start 5 fish 5 shells\nBen has -8 fish\nadjust {changes}")) == found


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Ben explores Samoa > Niue:", "explore"),
        ("Ben delivers to Tonga:", "deliver"),
        ("Ben builds proa:", "build"),
        ("rot:", "rot"),
        ("adjust", "adjust"),
    ],
)
def test_stated_changes_are_booked_under_the_event(play, line, reason):
    result = play(f"{line} Ana +1 prestige +2 vp +3 fish +4 shells for luck")
    assert [
        (r.seq, r.turn, r.player, r.track, r.amount, r.reason, r.why) for r in result.ledger
    ] == [
        (1, 3, "Ana", track, amount, reason, "luck")
        for track, amount in [("prestige", 1), ("vp", 2), ("fish", 3), ("shells", 4)]
    ]
    stranger = play(f"{line} Ana +1 vp, Bea +1 vp")
    assert (codes(stranger), stranger.ledger, stranger.turns) == (["unknown-player"], [], 0)


@pytest.mark.parametrize("pegged", ["1 prestige", "1 vp", "4 fish", "0 shells"])
def test_check_compares_each_track(play, pegged):
    result = play(
        f"start 5 fish 5 shells\ncheck Ana 0 prestige 0 vp 5 fish 5 shells\ncheck Ana {pegged}"
    )
    assert [(problem.seq, problem.code) for problem in result.problems] == [(2, "check-failed")]


def test_enhancement_must_be_affordable(play):
    result = play("start 10 fish\nAna has small fish\nAna delivers to Tonga\nAna enhances fish")
    assert codes(result) == ["cannot-afford"]


def test_overdrawn_names_only_what_the_line_drew_on(play):
    result = play("start 5 fish 5 shells\nBen has -8 fish\nadjust Ben -6 shells")
    assert result.problems[0].cause == "This leaves Ben with -1 shells."


@pytest.mark.parametrize("kind", ["fish", "shell"])
def test_a_price_of_one_is_paid_from_a_balance_of_one(play, kind):
    lines = "rules advanced, small_price 1\nstart 1 fish\nAna delivers to Tonga\n"
    result = play(f"{lines}Ana gives Ben bought small {kind}")
    assert (purse(result, "Ana"), codes(result)) == ((0, 0), [])


@pytest.mark.parametrize(
    ("has", "line", "left", "found"),
    [
        ("5 fish 9 shells", "gives Ben bought small fish", (0, 7), []),
        ("9 fish 5 shells", "gives Ben bought small shell", (7, 0), []),
        ("9 fish -1 shells", "gives Ben bought small fish", (2, -1), []),
        ("20 fish 20 shells", "enhances fish, paying 1 fish 10 shells", (19, 10), []),
        ("20 fish 20 shells", "enhances fish, paying 1 fish", (20, 20), ["wrong-price"]),
    ],
)
def test_the_other_resource_pays_only_what_is_lacking_or_stated(play, has, line, left, found):
    header = f"start 0 fish\nAna has {has}\nAna has small fish"
    result = play(f"{header}\nAna delivers to Tonga\nAna {line}")
    assert (purse(result, "Ana"), codes(result)) == (left, found)


def test_changes_before_a_strangers_are_taken_back(play):
    result = play("""
        start 5 fish 5 shells
        adjust Ana +3 vp
        adjust Ana +1 prestige +2 vp -3 fish, Ben +4 shells, Bea +1 vp
    """)
    totals = [(p.prestige, p.vp, p.fish, p.shells) for p in result.players[:2]]
    assert (codes(result), totals) == (["unknown-player"], [(0, 3, 5, 5), (0, 0, 5, 5)])
    assert [row.amount for row in result.ledger if row.seq] == [3]


def test_without_a_position_everyone_begins_with_the_start_alone(play):
    result = play("players Ana, Ben\nstart 5 fish")
    assert [(r.player, r.track, r.amount) for r in result.ledger] == [
        ("Ana", "fish", 5),
        ("Ben", "fish", 5),
    ]


@pytest.mark.parametrize(
    ("event", "price"),
    [
        (Gift("Ana", "Ben", "fish", "small", "bought"), 7),
        (Reciprocate("Ben", "shell", "large", "bought"), 17),
        (Gift("Ana", "Ben", "fish", "large"), 0),
        (Enhance("Ana", "fish"), 11),
    ],
)
def test_price_of_an_event(event, price):
    assert price_of(Rules(), event) == price
