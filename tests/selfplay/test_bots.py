from collections import Counter
from functools import cache
from itertools import pairwise
from random import Random
from statistics import fmean

import pytest

import kula_log as k
from engine.selfplay.bots import BOTS
from engine.selfplay.bots.delivering import PathFinder
from engine.selfplay.maps import POLYNESIA
from engine.selfplay.model import Model
from engine.selfplay.play import new_world
from engine.settings import values_of
from kula_log.analysis.measures import pace
from kula_log.simulation.setups import make_setup
from kula_log.simulation.simulate import simulate
from kula_log.simulation.tournament import tournament


@cache
def season(bots="default", games=3, **changes):
    return [k.replay(game) for game in simulate(games, bots=bots, settings=changes, jobs=1)]


def tally(results):
    """Count events by type, and pieces by name."""
    return Counter(getattr(e, "piece", e.type) for result in results for e in result.events)


def large_share(results):
    return fmean(gift.item.size == "large" for result in results for gift in result.gifts)


def test_default_games_are_as_the_designer_described():
    results = season(games=10)
    assert 8 <= fmean(result.turns for result in results) <= 12
    assert tally(results)["explore"] <= 0.75 * len(POLYNESIA.routes) * 10
    assert fmean(pace(result).last_turn_share for result in results) < 0.5
    whys = Counter(row.why for result in results for row in result.ledger)
    assert whys["stack of five"] >= 2.75 * 4 * 10
    explores = (e for result in results for e in result.events if e.type == "explore")
    bids = {-e.changes[0].fish - e.changes[0].shells for e in explores if e.changes}
    assert len(bids) > 2


def test_a_game_with_no_end_on_its_track_ends_by_itself():
    for result in season(games=5, prestige_end="none", returns=False):
        assert (result.status, result.turns <= 14) == ("finished", True)


def test_vp_are_cashed_only_for_the_next_purchase():
    cashed = [
        pair for r in season(games=10) for pair in pairwise(r.events) if pair[0].type == "adjust"
    ]
    assert cashed
    assert all(
        (then.type, then.player) == ("build", cash.changes[0].player) for cash, then in cashed
    )


def test_items_are_enhanced_when_that_pays_and_not_otherwise():
    assert tally(season(enhance_price=1))["enhance"] > 5 > tally(season())["enhance"]


def test_the_default_builds_first_and_gives_later():
    for result in season():
        turns = list(zip(result.events, result.event_turns, strict=True))
        built, gave = (
            fmean(turn for event, turn in turns if event.type == kind) for kind in ("build", "gift")
        )
        assert built < gave


def test_the_default_beats_three_random_bots():
    best = tournament(["default", "random"], games=16, jobs=1).entrants[0]
    assert (best.bot, best.stronger_than) == ("default", ["random"])
    assert best.wins.value >= 0.8


def test_the_searcher_outscores_three_defaults():
    # Too few games to judge wins by.
    result = tournament(["searcher", "default"], games=16, jobs=1)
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
    ],
)
def test_the_default_buys_less_of_what_costs_more(thing, changes):
    assert tally(season(**changes))[thing] < 0.8 * tally(season())[thing]


def test_the_default_gives_large_items_when_they_pay_more():
    assert large_share(season(**{"points.gift_large": 6})) > 0.2 + large_share(season())


def test_a_clause_that_pays_for_large_gifts_or_for_discards_is_played_to():
    large = {"on": "gift", "to": "giver", "when": "large", "prestige": 6}
    paid = season(**{f"clauses.big.{key}": value for key, value in large.items()})
    assert large_share(paid) > 0.2 + large_share(season())
    cashing = season(**{"clauses.cash.on": "discard", "clauses.cash.vp": "value"})
    assert tally(cashing)["discard"] > 5 > tally(season())["discard"]


@pytest.mark.parametrize("changes", [{}, {"match_first": False, "mover_collects": True}])
def test_the_quick_search_finds_a_legal_way_for_every_colour_to_every_island(changes):
    world = new_world(make_setup(4, changes | {"start_proas": 4}, None), 1, 1)
    bot = BOTS["random"]()
    bot.random = Random(1)
    while world.state.turn < 3 and not world.over:
        if world.stage == "deliver":
            every = {(d.path, d.colour): d.income - d.rivals_income / 2 for d in world.deliveries()}
            pilot, colours = PathFinder(world, 0.5), world.index.colours
            wanted = {
                at: colours[at] if world.index.must_match(world.player) else -1 for at in colours
            }
            found = [pair for at in world.index.legs for pair in pilot.richest_to(at, wanted[at])]
            assert all(every[each.path, each.colour] == income for income, each in found)
            assert {(d.path[-1], d.colour) for _, d in found} == {(p[-1], c) for p, c in every}
        world.play(bot.choose(world))


PRICES = {"small_price": 7, "large_price": 17, "enhance_price": 11} | {
    name: getattr(Model(), name)
    for name in values_of(Model())
    if name.endswith("price") or name.startswith("start_f")
}
PRICES |= {"least_bid": 12, "start_shells": 7, "production": 1, "cash_in_rate": 1}
POINTS = {f"points.{name}": 1 for name in values_of(k.Points()) if name != "held"}
POINTS |= {"prestige_end": 37, "stack_prestige": 1, "visit_prestige": 1}
SECOND_GIFT = {"clauses.c.on": "gift", "clauses.c.when": "gifts > 1"}


def doubled(settings):
    return {name: 2 * value for name, value in settings.items()}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, doubled(PRICES)),
        ({}, doubled(POINTS) | {"multiplier_steps": "20 40 60 80 100 120"}),
        (
            SECOND_GIFT | {"clauses.c.forbid": True},
            SECOND_GIFT | {"clauses.c.to": "giver", "clauses.c.prestige": -10},
        ),
    ],
    ids=["prices and incomes", "prestige", "a penalty that nobody pays"],
)
def test_rules_that_come_to_the_same_are_played_alike(one, other):
    for measure, noise in (lambda r: r.turns, 0.7), (lambda r: pace(r).first_gift_turn, 0.6):
        first, second = (fmean(map(measure, season(games=10, **each))) for each in (one, other))
        assert abs(first - second) <= noise
