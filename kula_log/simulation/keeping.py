"""Where simulated games go on disk: a file for each, so that Ctrl-C leaves only whole ones."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.game import Game
from engine.problems import KulaError
from engine.replay import replay
from kula_log.formats.files import write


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


def require_room(paths: Iterable[Path], *, force: bool) -> None:
    """Refuse, before any game is played, a file that would be lost or could not be written."""
    folders: set[Path] = set()
    for path in paths:
        if path.parent not in folders:
            folders.add(path.parent)
            nearest = next((folder for folder in path.parents if folder.exists()), None)
            if nearest is not None and not nearest.is_dir():
                raise KulaError(f"{nearest} is a file, where a folder is needed. Name another.")
        if path.is_dir():
            raise KulaError(f"{path} is a folder, where a file is needed. Name another.")
        if not force and path.exists():
            raise KulaError(f"{path} already exists. Add --force to overwrite it.")
