"""Expected values are worked out from the rules, in the comments beside them."""

from hypothesis import given

import kula_log
from kula_log.analysis.flows import between, journeys, sources, trades
from kula_log.analysis.score_history import by_event
from tests.strategies import played_games

EXCHANGE = """
    Ana delivers to Tonga: +2 vp
    Ana gives Ben bought large shell
    Ben returns bought small fish
    Ana enhances fish
    Ana gives Cy large fish
"""


def test_the_history_has_a_moment_for_each_event_that_scores(play):
    moments = by_event(play(EXCHANGE))
    assert [moment.seq for moment in moments] == [0, 1, 2, 3, 5]
    # Ana: gift, large, bought; answered; gift, large. Ben: return, bought.
    assert moments[-1].prestige == (3 + 1 + 2, 2, 0, 0)
    # Half of 3, of 11 and of 7, rounded down.
    assert moments[-1].vp == (2 + 1, 5, 3, 0)


def test_the_projected_score_leaps_with_the_multiplier(play):
    result = play("adjust Ana +7 vp +9 prestige\nadjust Ana +1 prestige")
    assert [moment.score[0] for moment in by_event(result)] == [0, 7, 14]


def test_who_fed_whom(play):
    result = play(EXCHANGE)
    assert between(result, "vp") == {("Ana", "Ben"): 5, ("Ben", "Ana"): 1, ("Ana", "Cy"): 3}
    assert between(result, "prestige") == {("Ben", "Ana"): 4, ("Ana", "Ben"): 2, ("Cy", "Ana"): 2}


def test_the_price_of_prestige_leaves_out_stated_points(play):
    ana, ben, cy, _ = trades(play(EXCHANGE + "    adjust Ana +5 prestige -3 fish"))
    assert (ana.prestige, ana.vp_given, ana.vp_received, ana.spent) == (6, 5 + 3, 1, 17 + 11)
    assert (ana.vp_per_prestige, ben.vp_per_prestige, cy.vp_per_prestige) == (8 / 6, 1 / 2, None)


def test_a_label_is_one_source_across_events_but_its_gains_do_not_hide_its_losses(play):
    result = play("""
        Ana delivers to Tonga: +2 fish for trade
        rot: Ben +3 fish for trade, Ana -1 fish for trade, Cy -4 fish
    """)
    assert [(s.why or s.reason, s.amounts) for s in sources(result, "fish")] == [
        ("trade", {"Ana": 2, "Ben": 3}),
        ("rot", {"Cy": -4}),
        ("trade", {"Ana": -1}),
    ]


def test_an_item_is_followed_from_purchase_through_enhancement_to_rot(play):
    shell, fish = journeys(play(EXCHANGE + "    rot\n    rot"))
    assert [(step.step, step.holder) for step in fish.steps] == [
        *(("bought", "Ben"), ("returned", "Ana"), ("enhanced", "Ana")),
        *(("given", "Cy"), ("staled", "Cy"), ("rotted", "Cy")),
    ]
    assert (fish.handovers, fish.enhanced, fish.rotted) == (2, True, True)
    assert (shell.handovers, shell.enhanced, shell.last.holder) == (1, False, "Ben")


@given(played_games())
def test_the_analysis_agrees_with_the_engine(game):
    result = kula_log.replay(game)
    last = by_event(result)[-1]
    for seat, player in enumerate(result.players):
        assert (last.prestige[seat], last.vp[seat]) == (player.prestige, player.vp)
        assert sum(s.amounts[player.name] for s in sources(result, "vp")) == player.vp
    traded = trades(result)
    assert sum(each.vp_given for each in traded) == sum(each.vp_received for each in traded)
    held = sum(len(player.kula) for player in result.players)
    assert sum(not journey.rotted for journey in journeys(result)) == held
