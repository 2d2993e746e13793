"""Intervals and tests, against published tables and figures worked out by hand."""

from random import Random

import pytest

from kula_log.analysis.stats import (
    FRACTION,
    NOT_NEGATIVE,
    Estimate,
    beyond_noise,
    mean,
    mean_of_moments,
    paired_p,
    rounded_ends,
    share,
    share_p,
)


def test_wilson_interval_for_81_of_263():
    estimate = share(81, 263)
    assert (estimate.low, estimate.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_mean_of_three():
    estimate = mean([1, 2, 3])
    assert (estimate.value, estimate.high) == pytest.approx((2, 2 + 4.3027 / 3**0.5), abs=1e-4)
    assert (mean([1]).high, mean([]).value, share(0, 0).value) == (None, None, None)


@pytest.mark.parametrize(("freedom", "t"), [(5, 2.571), (6, 2.447), (10, 2.228), (100, 1.984)])
def test_students_t(freedom, t):
    n = freedom + 1
    assert mean_of_moments(0, n**0.5, n).high == pytest.approx(t, abs=0.001)


def test_an_interval_stops_at_what_is_possible():
    assert mean([1, 9], NOT_NEGATIVE).low == 0
    assert mean([0.1, 0.9], FRACTION) == Estimate(0.5, 0, 1, 2)
    assert mean([-1, -9], NOT_NEGATIVE).low < -5


def test_games_that_agree_give_no_interval_of_no_width():
    assert mean([9, 9, 9]) == Estimate(9, None, None, 3)
    assert mean_of_moments(1 / 3, 4e-9, 3).low is None  # what rounding leaves of no spread
    assert mean([0.5] * 3, FRACTION) == share(1.5, 3)


def test_an_interval_is_not_rounded_to_no_width():
    assert rounded_ends(Estimate(9, 8.99, 9.02, 200), 1) == (8.9, 9.1)
    assert rounded_ends(Estimate(0, 0, 0.002, 2000), 0, 100) == (0, 1)
    assert rounded_ends(Estimate(9, 8.76, 9.24, 20), 1) == (8.8, 9.2)


def test_the_paired_test_agrees_with_students_own_example():
    extra_sleep = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]
    # Nine like signs come up once in 256 tries, which is more often than his 0.0028.
    assert paired_p(extra_sleep) == 1 / 256
    assert paired_p([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]) == pytest.approx(
        0.2176, abs=1e-4
    )


@pytest.mark.parametrize(("n", "t"), [(11, 2.228), (22, 2.080), (121, 1.980), (2501, 1.961)])
def test_the_tabled_points_of_t_have_a_chance_of_5_percent(n, t):
    spread = [index - (n - 1) / 2 for index in range(n)]
    error = ((n + 1) / 12) ** 0.5
    assert paired_p([value + t * error for value in spread]) == pytest.approx(0.05, abs=2e-4)


def test_a_few_like_results_prove_nothing():
    assert paired_p([1, 1, 1]) == 0.25
    assert paired_p([0] * 50) == 1
    assert share_p(3, 3, 0.25) == pytest.approx(2 / 64)
    assert share_p(0, 4, 0.5) == pytest.approx(2 / 16)


def test_holm_raises_the_bar_with_the_number_of_tests():
    assert beyond_noise([0.04]) == [True]
    assert beyond_noise([0.04, 0.01, 0.03, 0.016]) == [False, True, False, True]


@pytest.mark.parametrize("games", [5, 10])
def test_the_interval_of_a_skewed_figure_misses_at_most_one_time_in_twenty(games):
    random = Random(1)

    def comeback():  # mostly small, a tenth none at all, with a mean of 18
        return random.expovariate(1 / 20) if random.random() < 0.9 else 0

    samples = [[comeback() for _ in range(games)] for _ in range(2000)]
    found = (mean(sample, NOT_NEGATIVE, skewed=True) for sample in samples)
    assert sum(not each.low <= 18 <= each.high for each in found if each.high) <= 100
