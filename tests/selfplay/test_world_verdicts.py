"""Verdicts across worlds, on changes drawn with a known truth."""

from random import Random

import pytest

from engine.selfplay.model import Model
from engine.settings import with_settings
from kula_log.analysis.stats import RISK
from kula_log.simulation.effects import holds_everywhere, paired, turning_point
from kula_log.simulation.worlds import load_worlds

MODELS = [with_settings(Model(), world) for world in load_worlds("diary").members]
TRIALS = 60


def drawn(effect):
    """Yield ten changes in each world, with noise as large as an effect of 1."""
    for seed in range(TRIALS):
        random = Random(seed)
        yield [[random.gauss(effect(model), 1) for _ in range(10)] for model in MODELS]


@pytest.mark.parametrize("size", [0, 0.3, 1])
def test_an_effect_that_is_alike_everywhere_seldom_turns_on_anything(size):
    turned = [turning_point(each, MODELS, RISK) for each in drawn(lambda model: size)]
    assert sum(map(bool, turned)) <= 2 * RISK * TRIALS


def test_an_effect_with_dear_bids_only_turns_on_the_least_bid():
    found = [turning_point(each, MODELS, RISK) for each in drawn(lambda m: 2 * (m.least_bid > 12))]
    named = [each[0] for each in found if each]
    assert set(named) == {"least_bid"}
    assert len(named) >= TRIALS / 2  # for the rest, the games are said not to tell


def test_an_effect_holds_unless_some_worlds_have_the_opposite():
    def holding(effect):
        return sum(holds_everywhere(paired(each)[0]) for each in drawn(effect))

    assert holding(lambda model: 1) >= 0.9 * TRIALS
    assert holding(lambda model: -1 if model in MODELS[:3] else 1) <= RISK * TRIALS
