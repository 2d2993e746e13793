"""A world can start at any event of any log."""

from collections import Counter
from functools import cache
from random import Random
from statistics import fmean, stdev

import pytest

import kula_log as k
from engine.selfplay.play import new_world, play_out
from engine.selfplay.resuming import CannotResumeError, Start
from kula_log.formats import json_lines
from kula_log.simulation.setups import make_setup
from kula_log.support.files import samples_folder

BOTS = [k.DefaultBot()]
REVISED = {"free_proas": True, "extra_piece_prestige": 1, "prestige_end": 15}
REVISED |= {"clauses.cash.on": "discard", "clauses.cash.vp": "value"}


def continued(start, number=1):
    world = start.world(Random(number))
    play_out(world, BOTS, 7, number)
    whole = k.Game(start.result.header, [*start.result.events, *world.events])
    return k.replay(k.parse(json_lines.dump(whole))[0])


@cache
def watched(revised=False):
    """Return a game, and what its world knew at each decision, by the number of events so far."""
    world, bot, seen = new_world(make_setup(4, REVISED if revised else {}, None), 1, 1), BOTS[0], {}
    bot.random = Random(1)
    while not world.over:
        seen.setdefault(len(world.events), knowledge(world))
        world.play(bot.choose(world))
    return k.replay(k.Game(world.state.header, world.events)), seen


def knowledge(world):
    hidden = {island: world.stack_beside(island) for island in world.map.neighbours}
    return world.stage, world.player.name, list(world.order), hidden, world.markets_left()


@pytest.mark.parametrize("revised", [False, True])
def test_a_resumed_world_is_at_the_decision_that_the_game_was_at(revised):
    result, seen = watched(revised)
    for seq in Random(1).sample(sorted(seen), 40):
        assert knowledge(Start.of(result.at(seq)).world(Random(1))) == seen[seq], seq


def test_a_game_stopped_at_any_event_goes_on_with_no_problem():
    result = watched()[0]
    late = range(len(result.events) - 60, len(result.events) + 1, 7)
    for seq in [0, 17, 61, 62, *Random(2).sample(range(100, len(result.events)), 6), *late]:
        whole = continued(Start.of(result.at(seq)), seq)
        assert (whole.problems, whole.status) == ([], "finished"), seq
        came = Counter(e.colour for e in whole.events if e.type == "market" and e.change > 0)
        assert max(came.values()) <= 16  # of 95 in six colours


def test_continuations_are_distributed_like_the_game_that_was_never_stopped():
    setup, stop = make_setup(4, {"prestige_end": 20}, None), 170
    world, bot = new_world(setup, 3, 1), BOTS[0]
    bot.random = Random(1)
    while len(world.events) < stop:
        world.play(bot.choose(world))
    start = Start.of(k.replay(k.Game(world.state.header, world.events)))

    def figures(other, number):
        play_out(other, BOTS, 5, number)
        players = other.state.players.values()
        return other.state.turn, sum(p.vp for p in players), sum(p.prestige for p in players)

    unstopped = [figures(world.imagine(Random(n)), n) for n in range(12)]
    resumed = [figures(start.world(Random(n)), 100 + n) for n in range(12)]
    for one, other in zip(zip(*unstopped, strict=True), zip(*resumed, strict=True), strict=True):
        assert abs(fmean(one) - fmean(other)) <= 3 * stdev(one + other) / 6**0.5


@pytest.mark.parametrize("log", sorted(samples_folder().glob("*.kula")), ids=lambda log: log.stem)
def test_a_typed_log_with_no_board_can_be_played_on(log):
    result = k.replay(k.read(log))
    for seq in len(result.events) // 2, len(result.events) - 4:
        stopped = result.at(seq)
        start = Start.of(stopped)
        whole = continued(start)
        assert "no board" in " ".join(start.assumed)
        assert (whole.status, whole.problems) == (
            "finished",
            whole.problems[: len(stopped.problems)],
        )


def test_the_mover_may_still_give_and_the_recipient_answers_first(play):
    world = Start.of(play("Ana delivers red to Tonga\nAna gives Ben bought small fish")).world(
        Random(1)
    )
    assert (world.stage, world.player.name) == ("answer", "Ben")
    world.play(None)
    assert (world.stage, world.player.name, world.recipients()) == ("give", "Ana", ["Cy"])


def test_a_score_sheet_is_refused_with_the_reason():
    (sheet,) = k.parse("turn,Ana,Ben\n1,4/1,3/1", "a.csv")
    with pytest.raises(CannotResumeError, match="score sheet"):
        Start.of(k.replay(sheet))
