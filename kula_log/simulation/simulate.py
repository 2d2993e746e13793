"""A run of simulated games. Each has a file of its own, so Ctrl-C leaves only whole ones."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from engine.game import Game
from engine.problems import KulaError
from engine.replay import replay
from engine.rules import Rules
from kula_log.formats.files import parse, write
from kula_log.formats.json_lines import dump
from kula_log.simulation.experiment import Experiment, Workers, ending_of, in_worlds
from kula_log.simulation.setups import Bots, make_setups, require_run
from kula_log.simulation.worlds import AnyWorlds, load_worlds
from kula_log.support.workers import Progress


def game_path(folder: Path, seed: int, number: int) -> Path:
    return folder / f"seed-{seed}-game-{number:05}.jsonl"


def require_unused(folders: Iterable[Path], seed: int, games: int, *, force: bool) -> None:
    for folder in () if force else folders:
        if any(game_path(folder, seed, number).exists() for number in range(1, games + 1)):
            raise KulaError(
                f"{folder} already has games of seed {seed}, which may be a baseline. Name another"
                " folder, or give another seed to add games to these."
            )


def keep_run(
    games: Iterable[Game], folder: Path, seed: int, total: int, *, force: bool
) -> Iterator[str | None]:
    """Write each game of a run as it comes, and once it is on disk yield what ended it."""
    require_unused([folder], seed, total, force=force)
    for number, game in enumerate(games, 1):
        ending = ending_of(replay(game))
        write(game, game_path(folder, seed, number))
        yield ending


def simulate(
    games: int,
    *,
    players: int = 4,
    seed: int = 1,
    settings: Mapping[str, object] | None = None,
    rules: Rules | None = None,
    bots: Bots | None = None,
    worlds: AnyWorlds = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Game]:
    """Yield games 1 to `games` of a seed, played by bots on the reconstruction.

    `settings` changes rule and model settings alike, on top of `rules`. `bots` take the seats in
    order, and the last takes all that are left. Bad arguments raise at once, before any game.
    """
    require_run(games, seed)
    setups = make_setups(players, settings, bots, rules, load_worlds(worlds))
    fixtures = in_worlds(setups, range(1, games + 1))
    # Games come back as logs, so that each is as it will be when read from its file.
    logs = Experiment(seed, games, Workers(jobs, scheduler, progress)).play(fixtures, dump)
    return (parse(log)[0] for log in logs)
