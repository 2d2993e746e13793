"""Checking many logs, so that one bad file never stops the others."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from engine.problems import Problem
from engine.replay import replay
from kula_log.formats.doubts import hints
from kula_log.formats.files import FileError, StrPath, find_logs, read_games


class Checked(Struct, frozen=True):
    """What was found in one game, or in a file that gave none."""

    problems: Sequence[Problem]
    hints: Sequence[str] = ()  # doubts that are not problems
    is_game: bool = True


def check_logs(paths: Iterable[StrPath]) -> Iterator[Checked]:
    for given in paths:
        closed: list[OSError] = []
        logs = list(find_logs([given], on_error=closed.append))
        for refusal in closed:
            message = f"This folder cannot be read: {refusal.strerror}."
            yield Checked([FileError(refusal.filename, message).problem], is_game=False)
        if not logs and not closed:
            yield Checked([FileError(given, "This folder has no logs.").problem], is_game=False)
        for path in logs:
            try:
                for game in read_games(path):
                    yield Checked(replay(game).problems, list(hints(game)))
            except FileError as error:
                yield Checked([error.problem], is_game=False)
