"""What holds in any game, under any settings."""

import pickle
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given

import kula_log
from engine.events import TRACKS
from engine.journal import Journal
from engine.moves import legal_gifts, legal_returns
from engine.referee import apply, preview
from tests.strategies import played_games


def table(state):
    return replace(state, journal=Journal())


@given(played_games())
def test_totals_are_the_sums_of_the_ledger(game):
    result, sums = kula_log.replay(game), Counter()
    for row in result.ledger:
        assert row.amount != 0
        assert row.turn == result.turn_of(row.seq)
        sums[row.player, row.track] += row.amount
    for name, player in result.state.players.items():
        assert [getattr(player, track) for track in TRACKS] == [sums[name, t] for t in TRACKS]


@given(played_games())
def test_items_are_conserved(game):
    state = kula_log.replay(game).state
    steps = state.journal.journeys()
    made = [step.item.number for step in steps if step.step in ("start", "bought", "supplied")]
    rotted = [step.item.number for step in steps if step.step == "rotted"]
    held = [item.number for player in state.players.values() for item in player.kula]
    assert sorted(held + rotted) == made == list(range(1, len(made) + 1))
    assert len({(step.item.number, step.item.kind) for step in steps}) == len(made)


@given(played_games())
def test_state_at_an_event_is_its_own_object(game):
    result = kula_log.replay(game)
    befores = [state for _, state in result.steps()]
    for seq in range(0, len(befores), 17):
        assert befores[seq] == table(result.at(seq).state)


@given(played_games())
def test_refused_event_changes_nothing(game):
    state = kula_log.replay(game).state
    before, journal = state.copy(), repr(state.journal)
    stranger = (kula_log.Change(game.header.players[0], vp=1), kula_log.Change("Nobody", vp=1))
    for event in (
        kula_log.Deliver(game.header.players[0], ("Fiji", "Rapa"), "red", stranger),
        kula_log.Rot(stranger),
        kula_log.Build(game.header.players[0], "kahuna", "Fiji", "Rapa"),
        kula_log.Gift(*game.header.players[:2], "fish", "large", paid=kula_log.Resources(999)),
    ):
        with pytest.raises(kula_log.IllegalEventError):
            apply(state, event)
    assert (table(state), repr(state.journal)) == (before, journal)


@given(played_games())
def test_every_offered_move_is_accepted(game):
    for _, state in list(kula_log.replay(game).steps())[::7]:
        for name in state.players:
            for move in legal_gifts(state, name) + legal_returns(state, name):
                warnings = preview(state, *move).journal.warnings
                assert {warning.code for warning in warnings} <= {"late-return"}


@given(played_games())
def test_game_is_the_same_in_another_process(game):
    sent = pickle.loads(pickle.dumps(game))
    assert (sent == game, sent != game, sent.id) == (True, False, game.id)
