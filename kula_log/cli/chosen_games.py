"""The games that a command's PATH and --game choose."""

from collections.abc import Iterator
from pathlib import Path

from engine.game import Game
from engine.problems import Problem
from kula_log.formats.files import FileError, games_under, read


def chosen_games(path: Path, game: str | None, errors: list[Problem]) -> Iterator[Game]:
    """Yield the one game named, or else all. A file that gives no text is added to `errors`."""
    for found in games_under(path) if game is None else [read(path, game)]:
        if isinstance(found, FileError):
            errors.append(found.problem)
        else:
            yield found
