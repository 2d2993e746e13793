"""Where simulated games go on disk: a file for each, so that Ctrl-C leaves only whole ones."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.game import Game
from engine.replay import replay
from kula_log.formats.files import write
from kula_log.support.atomic_write import require_room


def game_path(folder: Path, seed: int, number: int) -> Path:
    return folder / f"seed-{seed}-game-{number:05}.jsonl"


def keep_run(
    games: Iterable[Game], folder: Path, seed: int, total: int, *, force: bool
) -> Iterator[str | None]:
    """Write each game of a run as it comes, and once it is on disk yield what ended it."""
    require_room((game_path(folder, seed, n) for n in range(1, total + 1)), force=force)
    for number, game in enumerate(games, 1):
        ending = replay(game).end_cause
        write(game, game_path(folder, seed, number))
        yield ending
