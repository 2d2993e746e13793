"""Playing many games on many cores. A game depends only on its setup, its seed and its number."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Final, TypeVar

from engine.game import Game
from engine.selfplay.play import Setup, play_game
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
