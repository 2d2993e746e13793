"""The gifts and returns that are offered to a player."""

from engine.moves import legal_gifts, legal_returns
from engine.referee import preview
from kula_log import Enhance, Gift, Reciprocate


def test_legal_moves_are_those_held_or_affordable(play):
    state = play("""
        start 6 fish 5 shells
        Ana has stale small fish
        Ana delivers to Tonga
    """).state
    assert set(legal_gifts(state, "Ben")) == {
        (Gift("Ana", "Ben", "fish", "small", "stale"),),
        (Enhance("Ana", "fish", "stale"), Gift("Ana", "Ben", "fish", "large")),
        (Gift("Ana", "Ben", "fish", "small", "bought"),),
        (Gift("Ana", "Ben", "shell", "small", "bought"),),
    }
    assert (
        legal_gifts(state, "Di") == legal_gifts(state, "Ana") == legal_returns(state, "Ben") == []
    )


def test_legal_returns_are_of_the_other_kind(play):
    state = play("start 7 fish\nAna delivers to Tonga\nAna gives Ben bought small fish").state
    assert legal_returns(state, "Ben") == [(Reciprocate("Ben", "shell", "small", "bought"),)]
    assert legal_gifts(state, "Ben") == []


def test_after_an_enhancement_only_that_item_is_offered(play):
    state = play("Ana has fresh small fish\nAna delivers to Tonga\nAna enhances fish").state
    assert legal_gifts(state, "Cy") == [(Gift("Ana", "Cy", "fish", "large"),)]


def test_no_moves_without_a_delivery_a_match_or_a_route(play):
    unmatched = "track markets\nAna delivers red to Tonga"
    for state in (play(lines).state for lines in ("", unmatched, "Ana delivers to Rapa")):
        assert legal_gifts(state, "Ben") == legal_returns(state, "Ben") == []


def test_held_items_are_offered_as_they_are_and_only_small_ones_enhanced(play):
    state = play("""
        rules advanced, small_price 99, large_price 99
        start 11 fish
        Ana has fresh small fish
        Ana has stale large shell
        Ben has fresh small shell
        Ben has -1 fish
        Ana delivers to Tonga
    """).state
    assert legal_gifts(state, "Ben") == [
        (Gift("Ana", "Ben", "fish", "small", "fresh"),),
        (Enhance("Ana", "fish", "fresh"), Gift("Ana", "Ben", "fish", "large")),
        (Gift("Ana", "Ben", "shell", "large", "stale"),),
    ]
    after = preview(state, Gift("Ana", "Ben", "fish", "small"))
    assert legal_returns(after, "Ben") == [(Reciprocate("Ben", "shell", "small", "fresh"),)]


def test_return_that_the_rules_lack_is_not_offered(play):
    lines = "rules advanced, returns false\nAna delivers to Tonga\nAna gives Ben bought small fish"
    assert legal_returns(play(lines).state, "Ben") == []


def test_enhanced_item_is_offered_only_where_it_may_go(play):
    state = play("""
        Ben has fresh small fish
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        Ben enhances fish
    """).state
    assert legal_returns(state, "Ben") == legal_gifts(state, "Cy") == []
