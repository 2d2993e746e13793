"""The reconstruction, checked against the logs alone: none of the world's own books are used."""

from collections import Counter
from functools import cache
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, strategies as st

import kula_log as k
from engine.selfplay.bots import BOTS
from engine.selfplay.choices import CashIn, Claim, Delivery, Purchase
from engine.selfplay.maps import POLYNESIA
from engine.selfplay.model import Model
from engine.selfplay.play import new_world, play_game
from engine.settings import settings_of, values_of
from kula_log.formats import json_lines
from kula_log.simulation.setups import make_setup
from tests.strategies import odd_rules

NEIGHBOURS, ROUTES, YIELDS = POLYNESIA.neighbours, POLYNESIA.routes, POLYNESIA.yields


def played(bots="random", players=4, number=1, **changes):
    return k.replay(play_game(make_setup(players, changes, bots), 1, number))


@cache
def ordinary():
    return [played("default", number=number) for number in (1, 2)]


def steps(results, kind):
    return [pair for result in results for pair in result.steps() if isinstance(pair[0], kind)]


def paid(event, *whys):
    totals = Counter()
    for change in event.changes:
        for track in ("prestige", "vp", "fish", "shells") if change.why in whys else ():
            totals[change.player, track] += getattr(change, track)
    return {key: amount for key, amount in totals.items() if amount}


def test_every_setting_is_marked_diary_or_assumed():
    assert set(settings_of(Model)) == set(Model.__struct_fields__)
    assert all(s.source.startswith(("diary", "assumed")) for s in settings_of(Model).values())
    assert not set(settings_of(Model)) & set(settings_of(k.Rules))


@pytest.mark.parametrize(("players", "colours"), [(3, 5), (4, 6), (5, 6)])
def test_the_deal_has_95_markets_and_one_on_each_island(players, colours):
    world = new_world(make_setup(players, None, None), 1, 1)
    assert sorted(event.at for event in world.events) == sorted(NEIGHBOURS)
    assert sum(map(world.stack_beside, NEIGHBOURS)) == 95 - 30
    assert len({event.colour for event in world.events}) == colours


def test_a_fixed_deal_is_the_same_in_every_game():
    def deals(**changes):
        setup = make_setup(4, changes, None)
        return {tuple(new_world(setup, seed, n).events) for seed in (1, 2) for n in (1, 2)}

    assert len(deals()) == 4
    assert len(deals(deal=7)) == 1
    assert deals(deal=7) != deals(deal=8)


def test_a_delivery_stops_at_its_colour_and_pays_for_the_stack():
    stacks_of_five = 0
    for event, before in steps(ordinary(), k.Deliver):
        *passed, waiting = [before.waiting(at, event.colour) for at in event.path[1:]]
        assert not any(passed)
        assert paid(event, "delivery") == {(event.player, "vp"): waiting + 1}
        expected = {(event.player, "prestige"): 1} if waiting >= 4 else {}
        assert paid(event, "stack of five") == expected
        stacks_of_five += waiting >= 4
    gone = [event for event, _ in steps(ordinary(), k.Market) if event.change <= -5]
    assert len(gone) == stacks_of_five > 0


@pytest.mark.parametrize("collects", [False, True])
@pytest.mark.parametrize("unexplored", [False, True])
def test_each_island_yields_to_the_owner_of_the_route_just_travelled(collects, unexplored):
    result = played(mover_collects=collects, unexplored_yield=unexplored, kahuna_price=1)
    doubled = 0
    for event, before in steps([result], k.Deliver):
        expected = Counter()
        for origin, island in pairwise(event.path):
            (owner,) = before.owners(origin, island)
            has_kahuna = island in before.players[owner].kahuna
            doubled += has_kahuna
            for leg in ((island, other) for other in NEIGHBOURS[island]):
                if unexplored or before.owners(*leg):
                    expected[owner, YIELDS[leg]] += 2 if has_kahuna else 1
                    expected[event.player, YIELDS[leg]] += collects and owner != event.player
        assert paid(event, "production", "kahuna production") == dict(+expected)
    assert doubled


def test_visiting_a_kahuna_over_its_owners_route_pays_prestige():
    visits = 0
    for event, before in steps(ordinary(), k.Deliver):
        (owner,) = before.owners(*event.path[-2:])
        is_visit = owner != event.player and event.path[-1] in before.players[owner].kahuna
        assert paid(event, "kahuna visit") == ({(event.player, "prestige"): 1} if is_visit else {})
        visits += is_visit
    assert visits


def test_bids_set_the_order_which_then_reverses():
    result = ordinary()[0]
    order = list(result.game.header.players)
    for turn in range(1, result.turns + 1):
        events = [e for e, t in zip(result.events, result.event_turns, strict=True) if t == turn]
        bids = Counter()
        for event in (event for event in events if isinstance(event, k.Explore)):
            bids[event.player] -= sum(paid(event, "bid").values())
        assert list(bids) == [name for name in order if name in bids]
        order = sorted(order, key=bids.__getitem__, reverse=True)
        assert [event.player for event in events if isinstance(event, k.Deliver)] == order * 2
        order.reverse()


def test_fish_spoil_and_shells_keep():
    for event, before in steps([played(spoil_percent=50)], k.Rot):
        halves = {(p.name, "fish"): -(p.fish // 2) for p in before.players.values() if p.fish > 1}
        assert paid(event, "spoilage") == halves


def test_a_player_who_can_reach_a_match_may_not_end_short():
    for changes, ends_short in ({}, False), ({"match_first": False}, True):
        first = steps([played(turn_cap=1, **changes)], k.Deliver)
        assert any(not before.waiting(e.path[-1], e.colour) for e, before in first) == ends_short


def test_fractional_yields_and_rates_are_rounded_down():
    result = played(kahuna_yield=1.5, cash_in_rate=2.5, kahuna_price=1, turn_cap=6)
    halves = 0
    for event, _ in steps([result], k.Deliver):
        if len(event.path) == 2 and (more := paid(event, "kahuna production")):
            assert more == {key: n // 2 for key, n in paid(event, "production").items() if n > 1}
            halves += 1
    cashed = [event.changes[0] for event, _ in steps([result], k.Adjust)]
    assert halves
    assert {(change.vp, change.fish) for change in cashed} == {(-1, 2)}


def test_a_free_proa_comes_each_turn_up_to_the_turns_number():
    result = played(free_proas=True, proa_price=9999, turn_cap=5, prestige_end="none")
    for event, before in steps([result], k.Deliver):
        assert before.players[event.player].proas == max(before.turn, 2)


def test_prestige_buys_a_piece_for_one_turn():
    result = played(extra_piece_prestige=2, start_shells=900, start_explorers=0, turn_cap=9)
    hired = [event for event, _ in steps([result], k.Build) if event.this_turn]
    assert ({event.piece for event in hired}, result.problems) == ({"proa", "explorer"}, [])
    assert {event.changes[0].prestige for event in hired} == {-2}


def test_a_stack_is_discarded_when_its_island_has_no_free_route():
    world = new_world(make_setup(4, {"markets": 300}, None), 1, 1)
    world.play(Claim(("Aotearoa", "Tongatapu"), 0))
    assert world.stack_beside("Aotearoa") == 10 - 1 - 1
    world.play(Claim(("Aotearoa", "Rangitahua"), 0))
    assert world.stack_beside("Aotearoa") == 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"prestige_end": 5}, "prestige"),
        # Four markets of each colour cannot make a stack of five.
        ({"markets": 24, "prestige_end": 999}, "colour ran out"),
        ({"start_proas": 0, "proa_price": 999}, "no deliveries"),
        ({"turn_cap": 2}, None),
        ({"deliveries_per_turn": 10**6, "stack_size": 999, "match_first": False}, None),
    ],
)
def test_every_ending(changes, cause):
    result = played(**changes)
    assert (result.end_cause, result.problems) == (cause, [])
    assert result.status == ("finished" if cause else "unfinished")


def test_every_listed_option_can_be_played_on_a_copy_without_touching_the_game():
    random, setup = (
        Random(1),
        make_setup(3, {"start_fish": 90, "turn_cap": 2, "colours_with_three": 1}, None),
    )
    world, stages = new_world(setup, 1, 1), set()
    while not world.over:
        options, before = world.options(), (world.state.copy(), len(world.events))
        for option in random.sample(options, min(len(options), 12)):
            trial = world.imagine(random)
            trial.play(option)
            assert not trial.state.journal.warnings
        assert (world.state.copy(), len(world.events)) == before
        stages.add(world.stage)
        world.play(random.choice(options))
    assert stages == {"explore", "build", "deliver", "give", "answer"}


@pytest.mark.parametrize(
    ("stage", "choice"),
    [
        ("explore", None),
        ("explore", Claim(("Aotearoa", "Hawai'i"), 0)),
        ("explore", Claim(ROUTES[0], -1)),
        ("explore", Claim(ROUTES[0], 500)),
        ("explore", Purchase("proa")),
        ("build", Purchase("proa")),
        ("build", Purchase("kahuna", "Atlantis")),
        ("build", CashIn(1)),
        ("deliver", None),
        ("deliver", Delivery(("Tahiti",), "red")),
        ("deliver", Delivery(("Aotearoa", "Hawai'i"), "red")),
        ("give", (k.Gift("Aroha", "Hemi", "fish", "large", stood=True),)),
        ("give", "a fish"),
    ],
)
def test_an_illegal_choice_is_refused_and_changes_nothing(stage, choice):
    world, bot = new_world(make_setup(4, None, None), 1, 1), BOTS["random"]()
    bot.random = Random(1)
    while world.stage != stage:
        world.play(bot.choose(world))
    before = (world.state.copy(), len(world.events))
    with pytest.raises(k.KulaError):
        world.play(choice)
    assert (world.state.copy(), len(world.events)) == before


def test_an_enhancement_is_not_left_standing_when_its_gift_is_refused():
    world, bot = (
        new_world(
            make_setup(4, {"start_shells": 500, "small_price": 1, "enhance_price": 30}, None), 1, 1
        ),
        BOTS["default"](),
    )
    bot.random = Random(1)
    while not (world.stage == "give" and (pairs := [m for m in world.gifts() if len(m) == 2])):
        world.play(bot.choose(world))
    (enhance, gift), before = pairs[0], (world.state.copy(), len(world.events))
    with pytest.raises(k.KulaError):
        world.play((enhance, k.Gift(gift.player, gift.player, gift.kind, "large")))
    assert (world.state.copy(), len(world.events)) == before


@st.composite
def odd_settings(draw):
    changes = values_of(draw(odd_rules())) | {"turn_cap": draw(st.integers(1, 6))}
    for name in draw(
        st.sets(st.sampled_from(sorted(set(settings_of(Model)) - {"turn_cap", "map"})))
    ):
        setting, usual = settings_of(Model)[name], getattr(Model(), name)
        values = (
            [not usual] if isinstance(usual, bool) else [0, 0.3, 1, 1.5, 2, 9, 100, 10_000, 10**6]
        )
        changes[name] = draw(st.sampled_from([v for v in values if _takes(setting, v)]))
    if changes.get("max_proas", 7) > 5:  # the longest paths are legal too, but slow to search
        changes["max_proas"] = 5
    return changes


def _takes(setting, value):
    try:
        setting.parse(value)
    except k.KulaError:
        return False
    return True


def assert_clean(game):
    (read,) = k.parse(json_lines.dump(game))
    assert read == game
    assert k.replay(read).problems == []


@given(
    odd_settings(), st.integers(3, 5), st.lists(st.sampled_from(list(BOTS)), min_size=1, max_size=2)
)
def test_odd_settings_still_give_logs_with_no_problem(changes, players, bots):
    assert_clean(play_game(make_setup(players, changes, [*bots, "random"]), 1, 1))


FREE = ("least_bid", "proa_price", "explorer_price", "kahuna_price", "kahuna_move_price")


@pytest.mark.parametrize(
    "changes",
    [
        dict.fromkeys([*FREE, "small_price", "large_price", "enhance_price"], 0),
        {"opening_passes": 0, "start_fish": 0, "start_shells": 0},
        {"opening_passes": 15},
        {"start_proas": 1, "max_proas": 1, "must_match": True},
        {"start_proas": 10**6, "start_explorers": 10**6, "kahuna_limit": 10**6},
        {"base": "beginner", "returns": False, "prestige_end": 10**6},
        {"start_fish": 10**6, "production": 100, "kahuna_yield": 10, "spoil_percent": 100},
        {"small_price": 10**6, "cash_in_rate": 100, "delivery_vp": 100, "points.gift": 10**6},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_extreme_settings_still_give_logs_with_no_problem(changes):
    setup = make_setup(4, changes | {"turn_cap": 3}, ["default", "generous", "random"])
    assert_clean(play_game(setup, 1, 1))
