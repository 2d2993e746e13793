"""Checking many logs, so that one bad file never stops the others."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct, structs

from engine.events import Event
from engine.game import Game
from engine.problems import IllegalEventError, Problem
from engine.referee import apply
from engine.replay import Replay, replay
from engine.state import State
from engine.words import quote
from kula_log.formats.files import FileError, StrPath, games_under
from kula_log.formats.game_builder import MAX_FAULTS

# Errors that a line has by itself, whatever went before it.
_OWN_FAULTS = frozenset(
    {"unknown-player", "unknown-island", "self-gift", "rule-off", "wrong-price"}
)


class Checked(Struct, frozen=True):
    """What was found in one game, or in a file that gave none."""

    problems: Sequence[Problem]
    hints: Sequence[Problem] = ()
    is_game: bool = True


def check_logs(paths: Iterable[StrPath]) -> Iterator[Checked]:
    first_with_id: dict[str, tuple[str, str]] = {}
    for found in chain.from_iterable(map(games_under, paths)):
        if isinstance(found, FileError):
            yield Checked([found.problem], is_game=False)
        else:
            result = replay(found)
            problems = [*result.problems, *_later_errors(result)]
            problems.sort(key=lambda problem: problem.line or 0)
            yield Checked([*_id_clash(found, first_with_id), *problems], result.hints)


def _later_errors(result: Replay) -> Iterator[Problem]:
    """Go on past the first error, letting each faulty line stand or else passing over it."""
    source, applied = result.game.source, len(result.events)
    if not result.errors or not result.errors[0].seq:  # nothing is known after a faulty header
        return
    reported = result.errors[0].line
    unreadable = [fault.line or 0 for fault in source.unreadable]
    lines = [*zip(source.lines[applied:], result.game.events[applied:], strict=False)]
    state, faulty, found = result.state.copy(), None, 0
    for line, event in (*lines, *source.beyond):
        try:
            apply(state, event)
        except IllegalEventError as error:
            earlier = [*unreadable[: bisect_left(unreadable, line)][-1:], faulty or 0]
            follows = max(earlier) or None
            if line != reported:
                yield _later_error(error, state.seq + 1, line, source.path, follows)
                found += 1
            if found == MAX_FAULTS or error.code == "game-over":
                return
            if not (error.may_stand and _let_stand(state, event)):
                state.enhanced = None  # or every later line would be refused for it
            faulty = line


def _later_error(
    error: IllegalEventError, seq: int, line: int, path: str | None, follows: int | None
) -> Problem:
    problem = structs.replace(error.problem(seq), line=line, path=path)
    if follows is None or error.code in _OWN_FAULTS:
        return problem
    message = f"{error.message} This may only follow from the error at line {follows}."
    return structs.replace(problem, message=message, follows=follows)


def _let_stand(state: State, event: Event) -> bool:
    try:
        apply(state, structs.replace(event, stood=True))
    except IllegalEventError:
        return False
    return True


def _id_clash(game: Game, first_with_id: dict[str, tuple[str, str]]) -> Iterator[Problem]:
    """Remember each id's first digest and place, and report another game that has it."""
    if game.header.id is None:
        return
    source, own = game.source, game.digest
    digest, place = first_with_id.setdefault(game.id, (own, f"{source.path}:{source.line}"))
    if digest != own:
        message = f"A different game, at {place}, has the id {quote(game.id)} too. Change one."
        yield Problem("error", "duplicate-id", message, 0, source.line, source.path)
