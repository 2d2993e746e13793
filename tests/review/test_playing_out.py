import pytest
from msgspec import structs

import kula_log
from kula_log import KulaError, play_on, replay, review
from kula_log.analysis.review.decisions import choices, weigh
from kula_log.analysis.review.trials import Effort, confirmed
from kula_log.reports.review.document import missing
from kula_log.simulation import reviewing as deep_review
from kula_log.simulation.playing_on import models_for


@pytest.fixture(scope="module")
def simulated():
    (game,) = kula_log.simulate(1, players=3, settings={"prestige_end": 12}, jobs=1)
    return replay(game)


@pytest.fixture
def few_games(monkeypatch):
    monkeypatch.setattr(deep_review, "CHANCE_GAMES", range(3))
    monkeypatch.setattr(deep_review, "TURNS_FOR_CHANCES", 10)
    monkeypatch.setattr(deep_review, "DEEP", Effort(2.5, 2, 4, 10_000))


def test_playing_on_gives_chances_that_add_up_and_repeat(simulated):
    cut = simulated.at(simulated.end_of_turn(simulated.turns - 1))
    played = play_on(cut, 12, jobs=1)
    assert sum(chance.value for chance in played.chances.values()) == pytest.approx(1)
    assert all(c.low <= c.value <= c.high and c.n == 12 for c in played.chances.values())
    assert played.last_turn.value >= simulated.turns
    assert played == play_on(cut, 12, jobs=1)


LAST_TURN = """
    players Ana, Ben, Cy
    rules advanced, small_price 90000, large_price 90000{}
    resume turn 9
    Ana has 40 prestige 9000 vp
    Ben has 20 prestige {} vp
    Ana has route Fiji > Tonga
    Ana explores Tonga > Samoa: -7 fish
"""


def test_the_log_overrules_a_world_and_a_setting_overrules_both(play, simulated):
    result = play(LAST_TURN.format("", 5))
    models = models_for(result, None, {"proa_price": 3})
    assert {(each.least_bid, each.proa_price) for each in models} == {(7, 3)}
    assert (len(models), len({each.kahuna_price for each in models}) > 5) == (20, True)
    assert models_for(result, "usual", {"least_bid": 2})[0].least_bid == 2
    assert len(models_for(simulated, None, None)) == 1


@pytest.mark.parametrize(
    ("rules", "vp", "verdict"),
    [
        ("", 5, ("holds", None)),
        # Ana's x5 beats Ben's x3 narrowly. At a step of 15 they have x3 and x2, and he leads.
        ("", 14000, ("turns", "multiplier_steps")),
        (", multiplier_steps 10 20 30 40 55", 14000, ("holds", None)),
    ],
)
def test_the_favourite_is_said_to_rest_on_the_brackets_only_if_it_does(play, rules, vp, verdict):
    played = play_on(play(LAST_TURN.format(rules, vp)), 40, jobs=1)
    assert (played.verdict, played.turns_on, played.worlds) == (*verdict, 20)


def test_a_loss_that_does_not_repeat_when_played_out_is_no_mistake(play):
    # Nothing that Ben does in his last delivery can make up 900 VP.
    result = play("""
        players Ana, Ben, Cy
        rules advanced, deliveries_per_turn 1
        resume turn 9
        Ana has 38 prestige 900 vp
        Ben has 30 prestige 5 vp
        Ana has route Fiji > Tonga
        Ben delivers to Tonga
        Ben gives Ana bought small fish
        rot
    """)
    suspect = structs.replace(weigh(list(choices(result)))[0], loss=0.5)
    assert suspect.is_mistake
    assert not confirmed(result, [suspect])[0].is_mistake


def test_a_score_sheet_cannot_be_played_out():
    (game,) = kula_log.parse("turn,Ana vp,Ben vp\n1,5,5\n2,30,9\n", "sheet.csv")
    with pytest.raises(KulaError, match="score sheet"):
        play_on(replay(game))
    assert "Nothing was played out" in missing(review(replay(game), deep=True))[-1]


@pytest.mark.usefixtures("few_games")
def test_a_deep_review_repeats_and_its_deliveries_can_be_branched(simulated):
    deep = review(simulated, deep=True, jobs=1)
    assert deep == review(simulated, deep=True, jobs=1)
    assert deep.played_out
    assert any(each.basis == "played out" for each in deep.decisions)
    delivery = [each for each in deep.decisions if each.kind == "delivery"][-1]
    other = kula_log.branch(simulated, delivery.seq, delivery.alternatives[0].lines, keep=True)
    assert not replay(other).errors
