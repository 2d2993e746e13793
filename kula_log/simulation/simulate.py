"""Playing many games on many cores, and saving each in a file of its own.

A game depends only on its setup, its seed and its number, and Ctrl-C leaves only whole files.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Final, TypeVar

from engine.game import Game
from engine.replay import replay
from engine.rules import Rules
from engine.selfplay.play import Setup, play_game
from kula_log.formats.files import parse, write
from kula_log.formats.json.lines import dump
from kula_log.simulation.setups import Bots, make_setup, require_run
from kula_log.simulation.variants import ending_of
from kula_log.support.atomic_write import require_room
from kula_log.support.workers import Progress, run_tasks

Result = TypeVar("Result")
Fixture = tuple[Setup, int]  # and the game's number

_BATCH: Final = 8  # games in a task: enough to outweigh sending it, few enough to share out evenly


def play_all(
    fixtures: Iterable[Fixture],
    total: int,
    seed: int,
    report: Callable[[Game], Result],
    *,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> Iterator[Result]:
    """Yield `report(game)` for each fixture in order. The worker runs `report`, to send less."""
    waiting, done = iter(fixtures), 0
    batches = iter(lambda: list(islice(waiting, _BATCH)), [])
    work = partial(_play_batch, report, seed)
    if progress:
        progress(0, total)
    with closing(run_tasks(work, batches, jobs=jobs, scheduler=scheduler)) as reports:
        for batch in reports:
            yield from batch
            done += len(batch)
            if progress:
                progress(done, total)


def _play_batch(report: Callable[[Game], Result], seed: int, batch: list[Fixture]) -> list[Result]:
    return [report(play_game(setup, seed, number)) for setup, number in batch]


def game_path(folder: Path, seed: int, number: int) -> Path:
    return folder / f"seed-{seed}-game-{number:05}.jsonl"


def keep_run(
    games: Iterable[Game], folder: Path, seed: int, total: int, *, force: bool
) -> Iterator[str | None]:
    """Write each game of a run as it comes, and once it is on disk yield what ended it."""
    require_room((game_path(folder, seed, n) for n in range(1, total + 1)), force=force)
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
