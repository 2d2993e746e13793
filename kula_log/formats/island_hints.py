"""Names that may not be the islands that the scribe meant: slips, and words that ran on."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import combinations, islice
from typing import Final

from engine.events import islands_of
from engine.game import Game
from engine.header import COLOURS
from engine.words import count, fold, quote
from kula_log.formats.spelling import letters_of
from kula_log.formats.vocabulary import TRACKS, VERBS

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
