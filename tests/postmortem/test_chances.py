"""Small kula cost 7, large 17, and an enhancement 11. Ana, Ben and Cy have routes at Tonga."""

import pytest

from kula_log.analysis.missed_chances import chances


@pytest.fixture
def missed(play):
    def missed(lines, *, fish, header=""):
        found = chances(play(f"start {fish} fish 0 shells\n{header}\n" + "\n".join(lines)))
        return [
            (c.seq, c.player, c.recipients, c.is_return, c.best.prestige, c.best.vp, c.best.cost)
            for c in found
        ]

    return missed


DELIVERY, GIFT = "Ana delivers to Tonga", "Ana gives Ben bought small fish"


def test_without_tracked_resources_nothing_can_be_said(play):
    assert chances(play(f"{DELIVERY}\nrot")) is None


def test_what_nobody_could_afford_was_not_missed(missed):
    assert missed([DELIVERY, "rot"], fish=6) == []


def test_a_delivery_is_one_chance_however_many_could_have_had_the_gift(missed):
    # A bought small fish: 2 prestige, for half of 3 VP.
    assert missed([DELIVERY, "rot"], fish=7) == [(1, "Ana", ("Ben", "Cy"), False, 2, 1, 7)]


def test_the_best_option_earns_the_most_prestige(missed):
    # A bought large fish to Cy's kahuna: all four clauses, and its whole value.
    found = missed([DELIVERY, "rot"], fish=17, header="Cy has kahuna at Tonga")
    assert found == [(1, "Ana", ("Ben", "Cy"), False, 4, 7, 17)]


def test_fish_spent_on_one_gift_were_not_there_for_another(missed):
    # Ben could answer with a bought small shell: return, more valuable, bought. Half of 5 VP.
    assert missed([DELIVERY, GIFT, "rot"], fish=7) == [(2, "Ben", ("Ana",), True, 3, 2, 7)]


def test_an_item_just_returned_could_have_been_passed_on_for_nothing(missed):
    lines = DELIVERY, GIFT, "Ben returns bought small shell", "rot"
    assert missed(lines, fish=7) == [(3, "Ana", ("Cy",), False, 1, 2, 0)]


def test_a_late_return_was_made_and_not_missed(missed):
    lines = DELIVERY, GIFT, "Ana gives Cy bought small fish", "Ben returns bought small shell"
    assert [chance[1] for chance in missed([*lines, "rot"], fish=14)] == ["Cy"]


def test_a_held_item_could_have_been_enhanced(missed):
    # A bought small fish also earns 2, and costs less, so the enhancement needs dearer small kula.
    header = "rules advanced, small_price 12\nAna has stale small fish"
    assert missed([DELIVERY, "rot"], fish=11, header=header)[0][4:] == (2, 3, 11)


def test_pay_on_a_line_of_its_own_counts_towards_what_was_affordable(missed):
    assert [c[0] for c in missed([DELIVERY, "adjust Ana +7 shells", "rot"], fish=0)] == [2]


@pytest.mark.parametrize(
    ("header", "lines"),
    [
        ("", [DELIVERY]),
        ("", ["Ana delivers to Rapa Nui", "rot"]),
        ("track markets", ["Ana delivers red to Tonga", "rot"]),
        ("rules advanced, returns false", [DELIVERY, GIFT, "rot"]),
    ],
    ids=["the exchange is still open", "nobody has a route", "no matching market", "no returns"],
)
def test_nothing_is_missed_when(missed, header, lines):
    assert missed(lines, fish=7, header=header) == []
