"""Checking many logs, so that one bad file never stops the others."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct

from engine.game import Game
from engine.problems import Problem
from engine.replay import replay
from engine.words import quote
from kula_log.formats.files import FileError, StrPath, games_under
from kula_log.formats.hints import hints


class Checked(Struct, frozen=True):
    """What was found in one game, or in a file that gave none."""

    problems: Sequence[Problem]
    hints: Sequence[str] = ()  # doubts that are not problems
    is_game: bool = True


def check_logs(paths: Iterable[StrPath]) -> Iterator[Checked]:
    first_with_id: dict[str, tuple[str, str]] = {}
    for found in chain.from_iterable(map(games_under, paths)):
        if isinstance(found, FileError):
            yield Checked([found.problem], is_game=False)
        else:
            problems = [*_id_clash(found, first_with_id), *replay(found).problems]
            yield Checked(problems, list(hints(found)))


def _id_clash(game: Game, first_with_id: dict[str, tuple[str, str]]) -> Iterator[Problem]:
    """Remember each id's first digest and place, and report another game that has it."""
    if game.header.id is None:
        return
    source, own = game.source, game.digest
    digest, place = first_with_id.setdefault(game.id, (own, f"{source.path}:{source.line}"))
    if digest != own:
        message = f"A different game, at {place}, has the id {quote(game.id)} too. Change one."
        yield Problem("error", "duplicate-id", message, 0, source.line, source.path)
