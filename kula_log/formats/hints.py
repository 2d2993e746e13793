"""Doubts about a whole game that was read without fault, in whatever format."""

from collections.abc import Iterator
from typing import Final

from msgspec import structs

from engine.end_words import is_abandoned, named_winners, speaks_of_the_result
from engine.events import Adjust, Deliver, End, Gap, Pass, Rot
from engine.game import Game
from engine.problems import Problem
from engine.words import quote
from kula_log.formats.island_hints import doubtful_islands

_EPILOGUE: Final = 30  # events; only notes and checks may follow an end


def hints(game: Game) -> Iterator[Problem]:
    if game.header.score_sheet:
        yield from _falling_prestige(game)
    elif not game.header.islands:
        for seq, message in doubtful_islands(game):
            yield _hint(game, seq, "doubtful-island", message)
    if not game.header.winners:
        yield from _unread_result(game)
    if Gap in map(type, game.events):
        yield from _short_resumed_turns(game)


def with_encoding_hint(game: Game) -> Game:
    message = (
        "This file is not Unicode, and was read as Windows-1252. Names with accents or in other"
        " alphabets may be wrong unless you save it as UTF-8."
    )
    found = (_hint(game, 0, "encoding", message), *game.source.hints)
    return structs.replace(game, source=structs.replace(game.source, hints=found))


def _hint(game: Game, seq: int, code: str, message: str) -> Problem:
    return Problem("hint", code, message, seq, game.line_of(seq), game.source.path)


def _unread_result(game: Game) -> Iterator[Problem]:
    """Doubt an `end` whose words seem to tell the result, but name no winner plainly."""
    last = range(max(len(game.events) - _EPILOGUE, 0), len(game.events))
    for index in last:
        if isinstance(event := game.events[index], End) and (said := event.cause):
            is_read = is_abandoned(said) or named_winners(said, game.header.players)
            if speaks_of_the_result(said) and not is_read:
                message = (
                    f"{quote(said)} is not read as the result, which comes from the totals. To"
                    f' state it, add a line such as "winner {game.header.players[0]}".'
                )
                yield _hint(game, index + 1, "unread-result", message)


def _falling_prestige(game: Game) -> Iterator[Problem]:
    for seq, event in enumerate(game.events, 1):
        if isinstance(event, Adjust) and event.changes[0].prestige < 0:
            message = f"{event.changes[0].player}'s prestige falls here. Check the totals."
            yield _hint(game, seq, "falling-total", message)
            return


def _short_resumed_turns(game: Game) -> Iterator[Problem]:
    """Doubt a resumed turn that has fewer moves than any turn that was recorded whole."""
    whole: list[int] = []
    resumed: list[tuple[int, int, int]] = []  # the seq of each resume, its turn and its moves
    gap_at, turn, moves = 0, None, 0
    for seq, event in enumerate(game.events, 1):
        if isinstance(event, Gap):
            gap_at, turn, moves = seq, event.turn, 0
        elif isinstance(event, Rot):
            if turn:
                resumed.append((gap_at, turn, moves))
            elif not gap_at:
                whole.append(moves)
            gap_at, turn, moves = 0, None, 0
        moves += isinstance(event, Deliver | Pass)
    allowed = game.header.rules.deliveries_per_turn * len(game.header.players)
    for seq, turn, moves in resumed:
        if moves < min([*whole, allowed]):
            message = (
                f"Turn {turn} is read as recorded from its start, but it has few deliveries. If you"
                ' came back part-way through it, add the line "gap" straight below this one.'
            )
            yield _hint(game, seq, "short-turn", message)
