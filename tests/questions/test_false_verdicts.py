"""How often a verdict is wrong, on outcomes drawn at random. `pytest -s` prints the rates.

In each case the truth lies exactly on the verdict's mark, where a false claim is likeliest.
"""

import numpy as np
import pytest
from msgspec.structs import replace

from kula_log.analysis.groups import Group
from kula_log.analysis.stats import beyond_noise, paired_p
from kula_log.questions.answers import sections_of
from kula_log.questions.comparisons import comparisons
from kula_log.questions.groups import GameGroups
from kula_log.questions.question_files import find_question, questions
from kula_log.questions.sentences import verdicts
from kula_log.simulation.experiment import SEATS
from kula_log.simulation.sweep import compare
from kula_log.simulation.variants import make_grid

TRIALS = 1000
GAMES = (1, 3, 10, 200)
MOST_WRONG = 0.064  # 5%, and two standard errors of this many trials
GROUP = Group("table", "advanced", 5, "", "", "finished", False)


def row(part, label, amounts, out_of=None):
    """Return what a question's query would for these games."""
    weights = np.ones(len(amounts)) if out_of is None else out_of
    games, value = len(amounts), amounts.sum() / weights.sum()
    spread = (amounts - value * weights).std(ddof=1) / weights.mean() if games > 1 else None
    return {name: getattr(GROUP, name) for name in GROUP.__struct_fields__} | {
        "part": part, "label": label, "turn": None, "place": None, "games": games, "value": value,
        "deviation": spread, "is_ratio": out_of is not None, "smallest": 0, "is_among": False,
        "is_skewed": False,
    }  # fmt: skip


def length(random, games):
    return [row("Length", "Any number of colours", 5.0 + random.poisson(3, games))]


def prestige_cost(random, games):
    spent = random.integers(50, 300, games)
    part = "The loop from resources to kula to VP and back"
    return [row(part, "Round trip", spent * random.gamma(16, 1 / 16, games), spent)]


def routes(random, games):
    legs = random.integers(10, 150, games)
    rivals = random.binomial(legs, random.beta(2, 2, games))
    return [row("Whose routes deliveries travel", "A rival's", rivals, legs)]


def seats(random, games, chances=None):
    winners = random.choice(5, games, p=chances)
    return [row("Wins by seat", f"Seat {seat + 1}", 1.0 * (winners == seat)) for seat in range(5)]


def runaway(random, games):
    won = 1.0 * (random.random(games) < 1 / 5)
    return [row("The halfway leader wins", "Leader on projected score", won)]


def experience(random, games):
    """Five equal players. In half of the games, one is a newcomer and the other four tie."""
    winners, tied = random.choice(5, games), random.random(games) < 0.5
    most = np.where(tied, (winners != 4) / 4, winners == 0)
    return [
        row("Wins by experience", "The most experienced", most),
        row("Wins by experience", "The least experienced", 1.0 * (winners == 4)),
    ]


def person(random, games):
    return [row("Results", "Wins", 1.0 * (random.random(games) < 1 / 5))]


DRAWS = {
    "length": length,
    "prestige-cost": prestige_cost,
    "routes": routes,
    "seats": seats,
    "runaway": runaway,
    "experience": experience,
    "person": person,
}


def claims(name, rows):
    question = find_question(name)
    return verdicts(question, sections_of(question, rows)).get(GROUP)


def require_seldom(name, is_wrong, trials=TRIALS):
    random = np.random.default_rng(1)
    rates = [np.mean([bool(is_wrong(random, n)) for _ in range(trials)]) for n in GAMES]
    print(f"\n{name}:", *(f"{rate:.1%}" for rate in rates))
    assert max(rates) <= MOST_WRONG


def test_every_verdict_is_tried_here():
    assert {question.name for question in questions()[:18] if question.verdicts} == set(DRAWS)


@pytest.mark.parametrize("name", DRAWS)
def test_a_questions_verdict_is_seldom_wrong(name):
    assert claims(name, DRAWS[name](np.random.default_rng(0), 200)) is not None  # it is tested
    require_seldom(name, lambda random, games: claims(name, DRAWS[name](random, games)))


def test_a_real_advantage_is_found():
    random, chances = np.random.default_rng(1), [0.36, 0.16, 0.16, 0.16, 0.16]
    found = [claims("seats", seats(random, 200, chances)) for _ in range(100)]
    assert sum("Seat 1 wins more than its share" in each for each in found) >= 90


@pytest.mark.parametrize("earlier", [None, 40])
def test_like_revisions_are_seldom_told_apart(earlier):
    """A length, a round trip, a rare thing and five seats, against as many games or against 40."""
    parts = [find_question(name).parts for name in ("length", "prestige-cost", "seats")]
    question = replace(find_question("length"), parts=sum(parts, ()))

    def finds(random, games):
        sizes = {GROUP: earlier or games, replace(GROUP, ruleset="beginner"): games}
        rows = [
            each | {"ruleset": group.ruleset}
            for group, n in sizes.items()
            for each in (
                *length(random, n),
                *prestige_cost(random, n),
                *seats(random, n),
                row("What happens in a game", "Rare", 1.0 * random.poisson(0.2, n)),
            )
        ]
        (found,) = comparisons(question, sections_of(question, rows), GameGroups(sizes, {}))
        return any(each.beyond_noise for each in found.differences)

    require_seldom(f"revisions against {earlier}", finds, trials=300)


def test_a_sweep_of_like_variants_seldom_finds_anything():
    grid = make_grid({"prestige_end": [33, 37]}, 4, None, None)

    def played(random, games):
        drawn = zip(
            random.poisson(9, games).tolist(), random.choice(4, games).tolist(), strict=True
        )
        return [
            {"unfinished": 0, "turns": turns}
            | {SEATS[seat]: int(seat == winner) for seat in range(4)}
            for turns, winner in drawn
        ]

    def finds(random, games):
        result = compare(grid, [played(random, games), played(random, games)], 1)
        return any(each.beyond_noise for each in (*result.differences, *result.seat_advantages))

    require_seldom("sweep", finds, trials=300)


def test_a_tournament_of_equals_seldom_ranks_them():
    def ranks(random, games):
        wins = np.eye(4, dtype=int)[random.choice(4, games)]
        gaps = [wins[:, one] - wins[:, other] for one in range(4) for other in range(one)]
        return any(beyond_noise([paired_p(gap.tolist()) for gap in gaps]))

    require_seldom("tournament", ranks)
