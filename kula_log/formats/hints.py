"""Doubts about a whole game that was read without fault, in whatever format."""

from collections.abc import Iterator

from msgspec import structs

from engine.events import Adjust
from engine.game import Game
from engine.problems import Problem
from kula_log.formats.island_hints import doubtful_islands


def hints(game: Game) -> Iterator[Problem]:
    if game.header.score_sheet:
        yield from _falling_prestige(game)
    elif not game.header.islands:
        for seq, message in doubtful_islands(game):
            yield _hint(game, seq, "doubtful-island", message)


def with_encoding_hint(game: Game) -> Game:
    message = (
        "This file is not Unicode, and was read as Windows-1252. Names with accents or in other"
        " alphabets may be wrong unless you save it as UTF-8."
    )
    found = (_hint(game, 0, "encoding", message), *game.source.hints)
    return structs.replace(game, source=structs.replace(game.source, hints=found))


def _hint(game: Game, seq: int, code: str, message: str) -> Problem:
    return Problem("hint", code, message, seq, game.line_of(seq), game.source.path)


def _falling_prestige(game: Game) -> Iterator[Problem]:
    for seq, event in enumerate(game.events, 1):
        if isinstance(event, Adjust) and event.changes[0].prestige < 0:
            message = (
                f"{event.changes[0].player}'s prestige falls here. A score sheet takes running"
                " totals, not each turn's gains."
            )
            yield _hint(game, seq, "falling-total", message)
            return
