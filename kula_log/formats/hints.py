"""Likely slips in a log that reads without fault. They are hints, and never problems."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Final

from engine.events import Adjust
from engine.game import Game
from engine.words import count, fold, quote
from kula_log.formats.spelling import islands_of, letters_of

MAX_COMPARED: Final = 200  # islands; a real map has about 30
MAX_PAIRS: Final = 20
_SHORTEST: Final = 4  # letters; shorter names are alike by chance, as Hao and Mao
_RARE: Final = 2  # uses, beyond which a spelling is taken as meant
_REMARK: Final = re.compile(r" ?[(\[]| x ?\d")  # run on to a name, as in "Tonga (long way)"
# Real islands that are one letter apart.
_REAL: Final = {
    *("tonga", "tongoa", "toga", "niue", "niua", "niau", "manua", "manuae", "manui", "manra"),
    *("mana", "uvea", "ouvea", "hawaii", "hawaiki", "havaii", "maui", "mauke"),
}


def hints(game: Game) -> Iterator[str]:
    if game.header.score_sheet:
        yield from _falling_prestige(game)
    elif not game.header.islands:
        yield from _misspelt_islands(game)


def _hint(game: Game, seq: int, message: str) -> str:
    return f"{game.source.path or 'log'}:{game.line_of(seq)}: hint: {message}"


def _falling_prestige(game: Game) -> Iterator[str]:
    for seq, event in enumerate(game.events, 1):
        if isinstance(event, Adjust) and event.changes[0].prestige < 0:
            message = (
                f"{event.changes[0].player}'s prestige falls here. A score sheet takes running"
                " totals, not each turn's gains."
            )
            yield _hint(game, seq, message)
            return


def _misspelt_islands(game: Game) -> Iterator[str]:
    uses: dict[str, list[int]] = {}  # the seq of each
    lines = set()
    for seq, islands in _mentions(game):
        lines.add(islands)
        for island in islands:
            uses.setdefault(island, []).append(seq)
    if len(uses) > MAX_COMPARED:
        return
    for pair in _alike(frozenset(uses))[:MAX_PAIRS]:
        rare, usual = sorted(pair, key=lambda name: (len(uses[name]), -uses[name][0]))
        meant = len(uses[rare]) > _RARE and _letters(rare) != _letters(usual)
        if meant or any(rare in islands and usual in islands for islands in lines):
            continue
        message = (
            f"Is {quote(rare)} ({count(len(uses[rare]), 'use')}) a slip for {quote(usual)}"
            f' ({len(uses[usual])})? They count as two islands. An "islands" line in the header'
            " would settle it."
        )
        yield _hint(game, uses[rare][0], message)


def _mentions(game: Game) -> Iterator[tuple[int, tuple[str, ...]]]:
    for held in game.header.position.players.values() if game.header.position else ():
        yield from ((0, route) for route in held.routes)
        yield from ((0, (island,)) for island in held.kahuna)
    for seq, event in enumerate(game.events, 1):
        if islands := islands_of(event):
            yield seq, islands


@lru_cache(maxsize=64)
def _alike(islands: frozenset[str]) -> list[tuple[str, str]]:
    letters = {island: _letters(island) for island in islands}
    return [
        (one, other)
        for one, other in combinations(sorted(islands), 2)
        if letters[one] == letters[other]
        or (other.startswith(one) and _REMARK.match(other, len(one)))
        or (_one_slip(letters[one], letters[other]) and not _told_apart(one, other))
    ]


def _letters(name: str) -> str:
    return letters_of(name) or name  # or all names made of symbols would be alike


def _one_slip(one: str, other: str) -> bool:
    """Whether a letter was added, dropped or changed, or two neighbours were swapped."""
    if abs(len(one) - len(other)) > 1 or max(len(one), len(other)) < _SHORTEST:
        return False
    while one and one[0] == other[:1]:
        one, other = one[1:], other[1:]
    swapped = one[:2] == other[1::-1] and one[2:] == other[2:]
    return swapped or one[1:] in (other, other[1:]) or one == other[1:]


def _told_apart(one: str, other: str) -> bool:
    """Whether both are real, or they are numbered or lettered as Reef 1 and Reef 2 are."""
    stems = {re.sub(r"\d+| \w$| [ivx]+$", "", fold(name)).strip() for name in (one, other)}
    return len(stems) == 1 or {_letters(one), _letters(other)} <= _REAL
