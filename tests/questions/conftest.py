from contextlib import ExitStack

import pytest
from msgspec.structs import replace

import kula_log
from engine.header import Simulation
from kula_log.archive import temporary_archive
from tests.questions.playtests import BROKEN, FRIDAY, PARTIAL, SUNDAY, UNFINISHED


def games(*logs):
    return [
        game
        for log in logs
        for game in kula_log.parse(log, "test.csv" if log.startswith("turn,") else "test.kula")
    ]


@pytest.fixture(scope="session")
def club():
    """Two whole table games, and three that must not count."""
    with temporary_archive(games(FRIDAY, SUNDAY, BROKEN, UNFINISHED, PARTIAL)) as archive:
        yield archive


@pytest.fixture(scope="session")
def mixed():
    """Seven games, each unlike the first in one way."""
    (friday,) = games(FRIDAY)

    def unlike(name, **changes):
        return replace(friday, header=replace(friday.header, id=name, **changes))

    def simulated(name, bot, **model):
        return unlike(name, origin="simulated", simulation=Simulation(1, 1, (bot,) * 3, model))

    variants = [
        unlike("invented", origin="invented", tags={"o'clock": "it's\x1b[2J"}),
        unlike("four", players=("Ana", "Ben", "Cy", "Di")),
        unlike("dearer", rules=replace(friday.header.rules, small_price=8)),
        simulated("random", "random"),
        simulated("greedy", "greedy"),
        simulated("colours", "greedy", colours=4, markets=95),
    ]
    with temporary_archive([friday, *variants]) as archive:
        yield archive


@pytest.fixture
def archive_of():
    with ExitStack() as stack:
        yield lambda *logs: stack.enter_context(temporary_archive(games(*logs)))
