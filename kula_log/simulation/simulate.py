"""A run of simulated games."""

from collections.abc import Iterator, Mapping

from engine.game import Game
from engine.rules import Rules
from kula_log.formats.files import parse
from kula_log.formats.json.lines import dump
from kula_log.simulation.parallel_play import play_all
from kula_log.simulation.setups import Bots, make_setup, require_run
from kula_log.support.workers import Progress


def simulate(
    games: int,
    *,
    players: int = 4,
    seed: int = 1,
    settings: Mapping[str, object] | None = None,
    rules: Rules | None = None,
    bots: Bots | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Game]:
    """Yield games 1 to `games` of a seed, played by bots on the reconstruction.

    `settings` changes rule and model settings alike, on top of `rules`. `bots` take the seats in
    order, and the last takes all that are left. Bad arguments raise at once, before any game.
    """
    require_run(games, seed)
    setup = make_setup(players, settings, bots, rules)
    fixtures = ((setup, number) for number in range(1, games + 1))
    # Games come back as logs, so that each is as it will be when read from its file.
    logs = play_all(fixtures, games, seed, dump, jobs=jobs, scheduler=scheduler, progress=progress)
    return (parse(log)[0] for log in logs)
