"""A designer's own clauses, switched-off ones, discards and pieces for one turn."""

import pickle
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import kula_log as k
from engine.clauses import FACTS
from engine.rule_changes import change_rules
from tests.conftest import TABLE
from tests.engine.helpers import codes, earned, hand
from tests.strategies import own_clauses, played_games

POSITION = """
Ana has 5 prestige 7 vp 3 proas
Ana has kahuna at Fiji
Ben has 2 prestige 9 vp 4 explorers
Ben has kahuna at Tonga
Ben has stale large shell
Ben has small fish
Ben has small fish
"""
EXCHANGE = """
Ana delivers Fiji > Samoa > Tonga: +4 vp, Ben +1 vp
Ana gives Cy bought small fish
Ana gives Ben bought large fish
Ben returns large shell
"""


def paid(result, reason):
    return [(r.seq, r.player, r.track, r.amount) for r in result.ledger if r.reason == reason]


# Each fact as it stands just before Ana's gift to Ben, and before his return.
@pytest.mark.parametrize(
    ("fact", "at_gift", "at_return"),
    [
        *(("value", 7, 11), ("large", 1, 1), ("shell", 0, 1), ("stale", 0, 1), ("bought", 1, 0)),
        *(("enhanced", 0, 0), ("to_kahuna", 1, 0), ("from_kahuna", 0, 1), ("held", 3, 0)),
        *(("gifts", 2, 2), ("answered_value", 0, 7), ("turn", 3, 3), ("players", 4, 4)),
        *(("giver_prestige", 7, 2), ("giver_vp", 11, 20)),
        *(("recipient_prestige", 2, 11), ("recipient_vp", 10, 11)),
    ],
)
def test_the_facts_of_a_gift_and_a_return(play, fact, at_gift, at_return):
    clauses = "".join(
        f"clause at {on}: on {on}, to giver, fish {fact} + 100\n" for on in ("gift", "return")
    )
    result = play(clauses + POSITION + EXCHANGE)
    assert paid(result, "at gift")[-1] == (3, "Ana", "fish", 100 + at_gift)
    assert paid(result, "at return") == [(4, "Ben", "fish", 100 + at_return)]


@pytest.mark.parametrize(
    ("fact", "ana", "ben", "di"),
    [
        *(("mover", 1, 0, 0), ("legs", 2, 2, 2), ("own_legs", 0, 1, 1), ("last_leg", 0, 1, 0)),
        *(("routes_there", 1, 1, 0), ("kahuna_there", 0, 1, 0), ("kahuna_passed", 0, 1, 0)),
        *(("stated_vp", 4, 4, 4), ("prestige", 5, 2, 0), ("vp", 7, 9, 0), ("routes", 1, 1, 1)),
        *(("fresh_items", 0, 2, 0), ("stale_items", 0, 1, 0), ("kahuna", 1, 1, 0)),
        *(("proas", 3, 2, 2), ("explorers", 2, 4, 2), ("hosts", 1, 0, 1)),
    ],
)
def test_the_facts_of_a_delivery_for_each_player(play, fact, ana, ben, di):
    result = play(f"clause x: on deliver, shells {fact} + 100\n{POSITION}{EXCHANGE}")
    by_player = {player: amount - 100 for _, player, _, amount in paid(result, "x")}
    assert [by_player[name] for name in ("Ana", "Ben", "Di")] == [ana, ben, di]


def test_a_clause_names_its_counterparty_and_may_take_points_away(play):
    result = play(
        f"clause tax: on gift, to recipient, when gifts == 2, vp -20\n{POSITION}{EXCHANGE}"
    )
    (row,) = (row for row in result.ledger if row.reason == "tax")
    assert (row.player, row.amount, row.counterparty, result.problems) == ("Ben", -20, "Ana", [])


def test_a_rot_clause_counts_items_before_they_rot_and_can_end_the_game(play):
    result = play(f"clause hoard: on rot, prestige 35 * stale_items\n{POSITION}rot")
    assert (paid(result, "hoard"), result.status) == ([(1, "Ben", "prestige", 35)], "finished")


@pytest.mark.parametrize("amount", ["1 // held", "1000000 * gifts + 1"])
def test_a_clause_that_fails_is_an_error_at_its_event(play, amount):
    result = play(f"clause x: on gift, to giver, vp {amount}\n{EXCHANGE}")
    assert (codes(result)[-1], len(result.events), result.gifts) == ("clause-failed", 1, [])


def test_a_clause_of_the_note_can_be_switched_off(play):
    result = play(f"rules off held gift_value\n{POSITION}{EXCHANGE}")
    assert earned(result, "Ben", 3) == {"gift_value_kahuna": 4}


def test_multipliers_and_a_track_without_an_end(play):
    rules = "rules multiplier_steps 5, multipliers 2 7, prestige_end none\n"
    result = play(f"{rules}{POSITION}adjust Cy +99 prestige\nrot\nend")
    assert (result.end_cause, [p.score for p in result.players]) == ("stated", [49, 18, 0, 0])


def test_a_discard_takes_the_item_pays_and_leaves_the_exchange_open(play):
    result = play(f"""clause cash: on discard, vp value // 2{POSITION}
Ana delivers to Tonga
Ben discards stale large shell: +1 fish
Ana gives Ben bought small shell""")
    assert (paid(result, "cash"), result.problems) == ([(2, "Ben", "vp", 5)], [])
    assert hand(result, "Ben") == ["fresh small fish", "fresh small fish", "fresh small shell"]


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("Ana discards small fish", "not-held"),
        ("Ben has stale small fish\nBen discards small fish", "ambiguous-item"),
        ("Ben delivers to Tonga\nBen enhances fish\nBen discards small fish", "enhanced-not-given"),
    ],
)
def test_a_discard_is_checked_like_a_gift(play, lines, code):
    assert [error.code for error in play(POSITION + lines).errors] == [code]


def test_a_piece_for_one_turn_is_gone_at_the_rot(play):
    far = "Ana delivers Niue > Tonga > Samoa > Fiji\n"
    assert codes(play(f"Ana builds proa this turn: -1 prestige\n{far}")) == []
    assert codes(play(f"Ana builds proa this turn\nrot\n{far}")) == ["out-of-range"]


@pytest.mark.parametrize(
    ("when", "said"),
    [
        ("gfits > 1", 'Did you mean "gifts"'),
        ("mover", "not a fact here"),
        ("gifts = 2", '"=="'),
        ("value / 2", '"//"'),
        ("2 ** 99", "not allowed"),
        ("1.5", "may not have"),
        ("1e9", "not allowed"),
        ("value.real", "may not have"),
        ("__import__('os')", "may not have"),
        ("print(1, 2)", "only functions"),
        ("min(1)", "only functions"),
        ("min", "not a fact"),
        ("1 << value", "not allowed"),
        ("+".join("1" * 101), "limit of 200"),
    ],
)
def test_an_expression_does_arithmetic_and_nothing_else(when, said):
    with pytest.raises(k.KulaError, match='clause "pair"') as refused:
        k.Rules(clauses={"pair": k.Clause(on="gift", to="giver", when=when, vp=1)})
    assert said in str(refused.value)


@pytest.mark.parametrize("name", ["held", "gift", "Deliver", "has", "a.b", ""])
def test_a_clause_cannot_take_a_name_that_the_ledger_has(name):
    with pytest.raises(k.KulaError, match="clause"):
        k.Rules(clauses={name: k.Clause(on="rot", vp=1)})


def test_rule_sets_are_alike_by_what_they_pay_and_by_name():
    def label(**changes):
        given = {"on": "rot", "when": "turn > 2", "vp": 1}
        return change_rules(k.Rules(clauses={"x": given}), changes).label

    assert label() == label(**{"clauses.x.about": "words", "clauses.x.when": "turn>2"})
    assert len({label(), label(name="May"), label(**{"clauses.x.vp": "2"}), "advanced"}) == 4
    assert label(**{"clauses.x": "none"}) == label(off="x") == "advanced"


def test_whatif_adds_a_clause_to_a_game_played_without_it():
    (game,) = k.parse(TABLE + EXCHANGE.replace("Ben returns large shell", ""))
    pair = {"on": "gift", "to": "giver", "when": "gifts % 2 == 0", "prestige": 1}
    (moved,) = k.whatif(game, {"clauses": {"pair": pair}}).moved
    assert (moved.player, moved.reason, moved.recorded, moved.rescored) == ("Ana", "pair", 0, 1)


@settings(max_examples=25)
@given(played_games(st.builds(k.Rules, clauses=own_clauses())))
def test_ledger_sums_are_the_totals_under_any_clauses(game):
    result, sums = k.replay(pickle.loads(pickle.dumps(game))), Counter()
    for row in result.ledger:
        sums[row.player, row.track] += row.amount
    assert result.errors == []
    for player in result.players:
        assert (player.prestige, player.vp) == (
            sums[player.name, "prestige"],
            sums[player.name, "vp"],
        )
        assert player.fish in (None, sums[player.name, "fish"])


def test_every_fact_is_tested():
    tested = test_the_facts_of_a_gift_and_a_return, test_the_facts_of_a_delivery_for_each_player
    named = {case[0] for test in tested for case in test.pytestmark[0].args[1]}
    later = Path(__file__).with_name("test_limits_and_endings.py").read_text("utf-8")
    named.update(re.findall(r"\w+", later))
    assert named >= {fact for facts in FACTS.values() for fact in facts}
