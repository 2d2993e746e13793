"""Doubts about a whole game that was read without fault, in whatever format."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import combinations, islice
from typing import Final

from msgspec import structs

from engine.end_words import is_abandoned, named_winners, speaks_of_the_result
from engine.events import Adjust, Deliver, End, Gap, Pass, Rot, islands_of
from engine.game import Game
from engine.header import COLOURS
from engine.problems import Problem
from engine.words import count, fold, quote
from kula_log.formats.spelling import letters_of
from kula_log.formats.vocabulary import TRACKS, VERBS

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


MAX_COMPARED: Final = 200  # islands; a real map has about 30
MAX_HINTS: Final = 40
_SHORTEST: Final = 4  # letters; shorter names are alike by chance, as Hao and Mao
_RARE: Final = 2  # uses, beyond which a spelling is taken as meant
_SETTLE: Final = 'An "islands" line in the header would settle it.'
_ODD_MARKS: Final = re.compile(r"[()\[\]{}?!*=+<>/|@%“”\"]|\.\.|…|\d ?x\b|\bx ?\d")
_OF_THE_GAME: Final = frozenset({*VERBS, *TRACKS, *COLOURS})
# Small words that real names have, as Wallis and Futuna or Isle of Pines do.
_IN_REAL_NAMES: Final = frozenset(
    {"and", "&", "of", "the", "de", "des", "du", "la", "le", "et", "y", "o", "a", "i", "te", "e"}
    | {"island", "islands", "isle", "isles", "atoll", "reef", "bay", "rock", "iti", "nui"}
)
# Real islands that are one letter apart.
_REAL: Final = {
    *("tonga", "tongoa", "toga", "niue", "niua", "niau", "manua", "manuae", "manui", "manra"),
    *("mana", "uvea", "ouvea", "hawaii", "hawaiki", "havaii", "maui", "mauke"),
}


def doubtful_islands(game: Game) -> Iterator[tuple[int, str]]:
    """Yield the seq of each doubtful name's first use, and what is doubtful about it."""
    uses: dict[str, list[int]] = {}
    lines = set()
    for seq, islands in _mentions(game):
        lines.add(islands)
        for island in islands:
            uses.setdefault(island, []).append(seq)
    drawn = game.header.board.islands if game.header.board else {}
    if len(uses) > MAX_COMPARED or uses.keys() <= drawn.keys():
        return
    doubts = {name: why for name in uses if (why := oddity(name, uses, game.header.players))}
    for pair in _alike(frozenset(uses)):
        rare, usual = sorted(pair, key=lambda name: (len(uses[name]), -uses[name][0]))
        meant = len(uses[rare]) > _RARE and _letters(rare) != _letters(usual)
        if not meant and not any(rare in islands and usual in islands for islands in lines):
            doubts[rare] = (
                f"Is {quote(rare)} ({count(len(uses[rare]), 'use')}) a slip for {quote(usual)}"
                f" ({len(uses[usual])})? They count as two islands."
            )
    for name, why in islice(doubts.items(), MAX_HINTS):
        if name not in drawn:
            yield uses[name][0], f"{why} {_SETTLE}"


def _mentions(game: Game) -> Iterator[tuple[int, tuple[str, ...]]]:
    for held in game.header.position.players.values() if game.header.position else ():
        yield from ((0, route) for route in held.routes)
        yield from ((0, (island,)) for island in held.kahuna)
    for seq, event in enumerate(game.events, 1):
        if islands := islands_of(event):
            yield seq, islands


def oddity(name: str, islands: Collection[str], players: Collection[str]) -> str | None:
    """Say why a name does not look like an island's, if it does not."""
    words, key = name.split(), f" {fold(name)} ".replace("-", " - ").replace("'s ", " ")
    extra = [word for word in words if word.islower() and word not in _IN_REAL_NAMES]
    within = [other for other in islands if other != name and f" {fold(other)} " in key]
    read_as = f"{quote(name)} is read as one island's name"
    if len(within) > 1 or (within and (extra or words[0] == "the" or _ODD_MARKS.search(name))):
        return f"{read_as}, and not as {quote(within[0])}. Put any remark after a #."
    named = [player for player in players if f" {fold(player)} " in key]
    if named and name != named[0]:
        return f"{read_as}, though {named[0]} is a player. Put a colon before changes."
    if named or fold(name) in COLOURS:
        return f"{read_as}, though it is a {'player' if named else 'colour'}."
    of_the_game = len(words) > 1 and not _OF_THE_GAME.isdisjoint(words)
    mixed_case = extra and not name.islower()
    if _ODD_MARKS.search(name) or of_the_game or mixed_case or len(words) > 4:
        return f"{read_as}. Put a colon before changes, and any remark after a #."
    return None


@lru_cache(maxsize=64)
def _alike(islands: frozenset[str]) -> list[tuple[str, str]]:
    from rapidfuzz.distance import OSA

    def one_slip(one: str, other: str) -> bool:
        long_enough = max(len(one), len(other)) >= _SHORTEST
        return long_enough and OSA.distance(one, other, score_cutoff=1) == 1

    return [
        (one, other)
        for one, other in combinations(sorted(islands), 2)
        if _letters(one) == _letters(other)
        or (one_slip(_letters(one), _letters(other)) and not _told_apart(one, other))
    ]


def _letters(name: str) -> str:
    return letters_of(name) or name  # or all names made of symbols would be alike


def _told_apart(one: str, other: str) -> bool:
    """Whether both are real, or they are numbered or lettered as Reef 1 and Reef 2 are."""
    stems = {re.sub(r"\d+| \w$| [ivx]+$", "", fold(name)).strip() for name in (one, other)}
    return len(stems) == 1 or {_letters(one), _letters(other)} <= _REAL
