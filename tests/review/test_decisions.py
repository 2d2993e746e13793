import pytest

import kula_log
from kula_log import review
from kula_log.reports.review import moments as words

# Ana's is the game's last delivery. She has 39 prestige, and 40 would make her 50 VP worth 250.
LAST_DELIVERY = """
players Ana, Ben, Cy
rules advanced, deliveries_per_turn 1
{start}
resume turn 9
Ana has 39 prestige 50 vp
Ben has 31 prestige 58 vp
Cy has 20 prestige 10 vp
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
Cy has route Niue > Tonga
{held}
Ben delivers to Samoa
Cy delivers to Niue
Ana delivers to Tonga
{then}
"""


@pytest.fixture
def ending(play):
    def ending(then, start="start 0 fish 0 shells", held="Ana has large shell"):
        return review(play(LAST_DELIVERY.format(start=start, held=held, then=then)))

    return ending


def test_a_gift_to_the_wrong_rival_loses_the_whole_game(ending):
    # Half of 11 takes Ben to 63 VP, which times 4 is 252.
    reviewed = ending("Ana gives Ben large shell\nrot")
    (mistake,) = reviewed.mistakes
    assert (mistake.seq, mistake.player, mistake.loss) == (4, "Ana", 1)
    assert mistake.best.lines == ("Ana gives Cy fresh large shell",)
    better = kula_log.branch(reviewed.result, 4, mistake.best.lines, keep=True)
    assert kula_log.replay(better).winners == ["Ana"]


def test_the_right_gift_loses_nothing(ending):
    assert [each.loss for each in ending("Ana gives Cy large shell\nrot").decisions] == [0]


def test_a_gift_that_was_passed_up_is_judged_at_the_event_that_ends_the_chance(ending):
    reviewed = ending("rot")
    (mistake,) = reviewed.mistakes
    assert (mistake.seq, mistake.passed, mistake.loss) == (4, True, 1)
    assert words.of_mistake(reviewed, mistake).headline == "Ana makes no gift at Tonga."
    better = kula_log.branch(reviewed.result, 4, mistake.best.lines, insert=True)
    assert kula_log.replay(better).winners == ["Ana"]


def test_an_exchange_that_is_still_open_has_missed_nothing(ending):
    assert ending("").decisions == ()


def test_the_likely_answer_counts(ending):
    # A small fish wins by 250 to 240, unless Ben answers, and so reaches 40 prestige himself.
    held = "Ana has small fish\nBen has small shell\nnote the pegs\nBen has 39 prestige"
    (gift, *_) = ending("Ana gives Cy small fish\nrot", held=held).decisions
    to_ben = next(each for each in gift.alternatives if "Ben" in "".join(each.lines))
    assert (gift.made.chances["Ana"], to_ben.chances["Ana"]) == (1, pytest.approx(0))


def test_a_mistake_says_what_the_better_move_would_have_done(ending):
    reviewed = ending("rot")
    said = words.of_mistake(reviewed, reviewed.mistakes[0]).text
    assert "would have moved Ana from 39 prestige to 41 (from ×4 to ×5)." in said


def test_a_gift_is_not_blamed_for_coming_before_the_one_that_wins(ending):
    held = "Ana has small fish\nAna has small shell\nnote the pegs\nAna has 38 prestige"
    reviewed = ending("Ana gives Ben small fish\nAna gives Cy small shell\nrot", held=held)
    assert reviewed.result.winners == ["Ana"]
    assert [each.loss for each in reviewed.decisions] == [0, 0]


def test_with_no_purses_an_alternative_costs_no_more_than_was_paid(ending):
    assert ending("rot", start="", held="").decisions == ()
    gift = ending("Ana gives Cy bought small fish\nrot", start="", held="").decisions[0]
    lines = [line for option in gift.alternatives for line in option.lines]
    assert len(lines) == 3
    assert all("bought small" in line for line in lines)


def test_nothing_is_judged_in_a_turn_that_a_gap_broke_into(ending):
    reviewed = ending("Ana gives Ben large shell\ngap\nrot")
    assert reviewed.decisions == ()
    assert "gaps" in reviewed.lacks
