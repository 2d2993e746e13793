"""Who may give what to whom, and what becomes of each item."""

import pytest

from tests.engine.helpers import codes, earned, hand, problems


def test_item_keeps_its_number_from_purchase_to_discard(play):
    result = play("""
        Di has stale large shell
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        rot
        Cy delivers to Tonga
        Cy gives Ben bought small shell
        Ben enhances fish
        Ben returns large fish
        rot
    """)
    journeys = result.state.journal.journeys()
    assert [
        (s.seq, s.turn, s.step, s.holder, str(s.item)) for s in journeys if s.item.number == 2
    ] == [
        (2, 3, "bought", "Ana", "fresh small fish"),
        (2, 3, "given", "Ben", "fresh small fish"),
        (3, 3, "staled", "Ben", "stale small fish"),
        (6, 4, "enhanced", "Ben", "stale large fish"),
        (7, 4, "returned", "Cy", "stale large fish"),
        (8, 4, "rotted", "Cy", "stale large fish"),
    ]
    assert [(s.seq, s.step, s.holder) for s in journeys if s.item.number == 1] == [
        (0, "start", "Di"),
        (3, "rotted", "Di"),
    ]
    assert [
        (g.seq, g.turn, g.delivery, g.giver, g.recipient, g.island, g.bought, g.enhanced, g.answers)
        for g in result.state.journal.gifts
    ] == [
        (2, 3, 1, "Ana", "Ben", "Tonga", True, False, None),
        (5, 4, 4, "Cy", "Ben", "Tonga", True, False, None),
        (7, 4, 4, "Ben", "Cy", "Tonga", False, True, 5),
    ]


@pytest.mark.parametrize("source", ["", "fresh"])
def test_of_identical_items_the_longest_held_goes(play, source):
    result = play(f"""
        Ana has fresh large fish
        Ana has fresh small shell
        Ana has fresh small fish
        Ana has fresh small fish
        Ana delivers to Tonga
        Ana gives Ben {source} small fish
    """)
    assert [item.number for item in result.state.players["Ben"].kula] == [3]
    assert [item.number for item in result.state.players["Ana"].kula] == [1, 2, 4]


@pytest.mark.parametrize(("given", "kept"), [("fresh", "stale"), ("stale", "fresh")])
def test_freshness_picks_between_two_items(play, given, kept):
    result = play(f"""
        Ana has fresh small fish
        Ana has stale small fish
        Ana delivers to Tonga
        Ana gives Ben {given} small fish
    """)
    assert (hand(result, "Ben"), hand(result, "Ana")) == (
        [f"{given} small fish"],
        [f"{kept} small fish"],
    )


def test_enhanced_item_is_the_one_given_whatever_stands_between(play):
    result = play("""
        Ana has fresh large fish
        Ana has stale small fish
        Ana delivers to Tonga
        Ana enhances fish
        note a pause
        check Ana 0 prestige
        adjust Ben +1 vp
        market red at Fiji
        Ana gives Ben large fish
    """)
    assert codes(result) == []
    assert hand(result, "Ben") == ["stale large fish"]


@pytest.mark.parametrize(
    "line",
    [
        "Ana gives Ben bought large fish",
        "Ana gives Ben fresh large fish",
        "Ana gives Ben large shell, stood",
        "Ana gives Ben small fish, stood",
        "Ben gives Cy large fish",
        "Ana enhances fish",
        "Ana builds proa",
        "end",
    ],
)
def test_anything_else_after_an_enhancement_is_an_error(play, line):
    result = play(f"Ana has stale small fish\nAna delivers to Tonga\nAna enhances fish\n{line}")
    assert problems(result) == [(3, "error", "enhanced-not-given")]
    assert hand(result, "Ana") == ["stale large fish"]


@pytest.mark.parametrize(
    ("between", "found"),
    [
        ("Ben builds proa", []),
        ("Ben explores Samoa > Niue", ["no-delivery"]),
        ("Ben delivers to Tonga", ["no-delivery"]),
        ("rot", ["no-delivery"]),
    ],
)
def test_what_closes_an_exchange(play, between, found):
    result = play(f"Ana delivers to Tonga\n{between}\nAna gives Cy bought small fish")
    assert codes(result) == found


@pytest.mark.parametrize(
    ("rules", "lines", "code"),
    [
        ("", "Cy enhances shell", "no-delivery"),
        ("", "rot\nBen enhances shell", "no-delivery"),
        ("", "rot\nBen returns small shell", "no-gift"),
        ("", "Cy returns small shell", "no-gift"),
        (", returns false", "Ben enhances shell", "rule-off"),
        (", enhance_returns false", "Ben enhances shell", "rule-off"),
        ("", "Ben enhances stale shell", "not-held"),
        ("", "Ben returns stale small shell", "not-held"),
        ("", "Bea returns small shell", "unknown-player"),
    ],
)
def test_answers_that_are_refused(play, rules, lines, code):
    result = play(
        f"rules advanced{rules}\nBen has fresh small shell\nCy has fresh small shell\n"
        f"Ana delivers to Tonga\nAna gives Ben bought small fish\n{lines}"
    )
    assert (result.status, codes(result)) == ("broken", [code])


def test_mover_may_enhance_when_returns_may_not(play):
    result = play("""
        rules advanced, returns false, enhance_returns false
        Ana has fresh small fish
        Ana delivers to Tonga
        Ana enhances fish
    """)
    assert (result.status, hand(result, "Ana")) == ("unfinished", ["fresh large fish"])


def test_of_two_gifts_that_stood_one_return_answers_the_later(play):
    result = play("""
        Ana delivers to Tonga
        Ana gives Cy bought small fish
        Ana gives Ben bought small fish
        Ana gives Ben bought large fish, stood
        Ben returns bought small shell
        Cy returns bought small shell
        Ben returns bought small shell
    """)
    assert problems(result) == [
        (4, "warning", "already-gifted"),
        (6, "warning", "late-return"),
        (7, "error", "no-gift"),
    ]
    assert "return_higher" not in earned(result, "Ben", 5)


def test_every_breach_of_an_event_that_stood_is_a_warning(play):
    result = play("""
        start 0 fish 0 shells
        track markets
        Ana delivers red to Tonga
        Ana gives Di small fish, paying 1 shell, stood
    """)
    assert set(codes(result)) == {
        "no-match",
        "no-route",
        "not-held",
        "wrong-price",
        "cannot-afford",
    }
    assert hand(result, "Di") == ["fresh small fish"]
    assert result.state.journal.journeys()[0].step == "supplied"


def test_enhancement_of_nothing_that_stood_still_costs(play):
    result = play(
        "Ana delivers to Tonga\nAna enhances stale shell, stood\nAna gives Ben large shell"
    )
    assert codes(result) == ["not-held"]
    assert [(r.track, r.amount, r.reason) for r in result.rows_of(2)] == [
        ("shells", -11, "enhance")
    ]
    assert hand(result, "Ben") == ["stale large shell"]


def test_not_held_says_where_the_item_went_and_what_to_write(play):
    result = play("Ana has stale small fish\nrot\nAna delivers to Tonga\nAna gives Ben small fish")
    message = result.problems[0].message
    for part in ("holds no small fish", "rot of turn 3", '"bought small fish"', '", stood"'):
        assert part in message


def test_enhanced_fresh_item_may_be_called_fresh(play):
    lines = "Ana has small fish\nAna delivers to Tonga\nAna enhances fish\nAna gives Ben "
    assert codes(play(lines + "fresh large fish")) == []
    assert codes(play(lines + "stale large fish")) == ["enhanced-not-given"]


@pytest.mark.parametrize(("first", "second"), [("Ben", "Cy"), ("Cy", "Ben")])
def test_each_gift_is_answered_once_in_any_order(play, first, second):
    result = play(f"""
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        Ana gives Cy bought small fish
        {first} returns bought small shell
        {second} returns bought small shell
        Ana gives Ben bought small fish, stood
        Cy returns bought small shell
    """)
    assert sorted(codes(result)) == ["already-gifted", "late-return", "no-gift"]
    assert len(result.events) == 6


def test_one_return_among_three_gifts_leaves_the_others_open(play):
    result = play("""
        Di has route Niue > Tonga
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        Ana gives Cy bought small fish
        Ana gives Di bought small fish
        Di returns bought small shell
    """)
    assert [gift.recipient for gift in result.state.exchange.unanswered] == ["Ben", "Cy"]


def test_nobody_has_a_route_at_an_island_that_nobody_explored(play):
    assert codes(play("Ana delivers to Rapa\nAna gives Ben bought small fish")) == ["no-route"]


def test_item_that_the_supply_gives_to_be_enhanced_begins_small(play):
    journeys = play("Ana delivers to Tonga\nAna enhances fish, stood").state.journal.journeys()
    assert [(s.step, s.item.size) for s in journeys] == [
        ("supplied", "small"),
        ("enhanced", "large"),
    ]


def test_a_late_return_answers_its_gift_once(play):
    result = play("""
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        Ana gives Cy bought small fish
        Ben returns bought small shell
        Ben returns bought small shell
    """)
    assert codes(result) == ["late-return", "no-gift"]


def test_items_are_numbered_as_they_come_into_play_however_they_come(play):
    result = play("""
        Ana has stale small shell
        Ben has kahuna at Tonga
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        Ana gives Di bought small fish, stood
        Ana enhances fish, stood
        Ana gives Cy large fish
        Ana enhances shell
        Ana gives Ben stale large shell, stood
    """)
    journal = result.state.journal
    made = [(s.item.number, s.step) for s in journal.journeys() if s.step != "given"]
    assert made == [
        *((1, "start"), (2, "bought"), (3, "bought")),
        *((4, "supplied"), (4, "enhanced"), (1, "enhanced")),
    ]
    assert [gift.to_kahuna for gift in journal.gifts] == [True, False, False, True]
