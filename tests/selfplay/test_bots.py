from collections import Counter
from functools import cache
from random import Random
from statistics import fmean

import pytest

import kula_log as k
from engine.selfplay.bots import BOTS
from engine.selfplay.bots.sailing import richest_deliveries
from engine.selfplay.islands import ROUTES
from engine.selfplay.play import new_world
from kula_log.simulation.setups import make_setup
from kula_log.simulation.simulate import simulate
from kula_log.simulation.tournament import tournament


@cache
def season(bots="default", games=3, **changes):
    return [k.replay(game) for game in simulate(games, bots=bots, settings=changes, jobs=1)]


def tally(results):
    """Count events by type, and pieces by name."""
    return Counter(getattr(e, "piece", e.type) for result in results for e in result.events)


def test_default_games_are_as_the_designer_aimed():
    for result in season(games=8):
        assert 8 <= result.turns <= 12
        assert tally([result])["explore"] <= 0.75 * len(ROUTES)
    assert {"explore", "deliver", "gift", "reciprocate", "enhance", "rot"} <= set(tally(season()))


def test_the_default_builds_first_and_gives_later():
    for result in season():
        turns = list(zip(result.events, result.event_turns, strict=True))
        built, gave = (
            fmean(turn for event, turn in turns if event.type == kind) for kind in ("build", "gift")
        )
        assert built < gave


def test_the_default_beats_three_random_bots():
    best = tournament(["default", "random"], games=20, jobs=1).entrants[0]
    assert (best.bot, best.stronger_than) == ("default", ["random"])
    assert best.wins.value >= 0.8


def test_the_searcher_outscores_three_defaults():
    # Too few games to judge wins by. A short track keeps them to the turns of kula.
    result = tournament(["searcher", "default"], games=24, settings={"prestige_end": 20}, jobs=1)
    scores = {entrant.bot: entrant.score.value for entrant in result.entrants}
    assert scores["searcher"] > scores["default"]


def test_the_styles_differ_as_their_names_say():
    def first_gift(results):
        return fmean(result.state.journal.gifts[0].turn for result in results)

    assert tally(season("taker"))["reciprocate"] == 0 < tally(season("taker"))["gift"]
    assert first_gift(season("generous")) < first_gift(season()) < first_gift(season("merchant"))


@pytest.mark.parametrize(
    ("thing", "changes"),
    [
        ("kahuna", {"kahuna_price": 90}),
        ("proa", {"proa_price": 60}),
        ("explore", {"least_bid": 20}),
        ("enhance", {"enhance_price": 40}),
    ],
)
def test_the_default_buys_less_of_what_costs_more(thing, changes):
    assert tally(season(**changes))[thing] < 0.8 * tally(season())[thing]


def test_the_default_gives_large_items_when_they_pay_more():
    def large(results):
        return fmean(g.item.size == "large" for r in results for g in r.state.journal.gifts)

    assert large(season(**{"points.gift_large": 6})) > 1.5 * large(season())


@pytest.mark.parametrize("changes", [{}, {"must_match": True, "mover_collects": True}])
def test_the_quick_search_misses_no_delivery_that_matters(changes):
    world, bot = (
        new_world(make_setup(4, changes | {"start_proas": 4}, None), 1, 1),
        BOTS["random"](),
    )
    bot.random = Random(1)

    def best_by_arrival(pairs):
        best = {}
        for income, delivery in pairs:
            matched = world.state.waiting(delivery.path[-1], delivery.colour)
            key = (delivery.path[-2:], (matched and delivery.colour) or None)
            best[key] = max(best.get(key, income), income)
        return best

    while world.state.turn < 4 and not world.over:
        if world.stage == "deliver":
            every = [(each.income - each.rivals_income / 2, each) for each in world.deliveries()]
            assert best_by_arrival(richest_deliveries(world, 0.5)) == best_by_arrival(every)
        world.play(bot.choose(world))
