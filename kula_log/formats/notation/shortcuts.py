"""Reading the commonest lines, spelt as the writer spells them, without cutting them into words.

This adds nothing to the notation. Any line of which it is not sure is left to `events`, and a
test holds the two to the same answers.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from engine.events import Adjust, Change, Deliver, Event, Explore, Market, Rot
from engine.header import COLOURS
from engine.limits import MAX_LIST, MAX_NAME
from kula_log.formats.errors import UnreadableError
from kula_log.formats.notation import phrases
from kula_log.formats.notation.events import parse_event
from kula_log.formats.notation.phrases import Cast
from kula_log.formats.notation.quoting import is_plain
from kula_log.formats.notation.tokens import END, Words

_LONGEST = MAX_LIST  # characters, so that no list in a line can be past its limit
_COLOUR = "|".join(COLOURS)
_LINE = re.compile(
    rf"""market\ (?P<market>{_COLOUR})\ at\ (?P<at>[^+:\#]+?)(?:\ (?P<change>[+-][0-9]{{1,3}}))?
    | (?P<keyword>rot:|adjust)\ (?P<groups>[^"\#]+)
    | (?P<player>[^\ :\#]++(?:\ [^\ :\#]++)*?)\ (?:
        (?P<verb>explores|delivers)\ (?:(?P<colour>{_COLOUR})\ )?(?P<to>to\ )?(?P<path>[^:\#]+)
        (?::\ (?P<changes>[^"\#]+))?
        | (?:gives|returns|enhances|builds\ (?:proa|explorer))[^\#]*
    )""",
    re.VERBOSE,
)
_BOARD = re.compile(
    r"board (?:island (.+) at ([0-9]{1,6}) ([0-9]{1,6})"
    r"|route (.+) > (.+?)(?: yields (fish|shells))?)"
)


class BoardPart(NamedTuple):
    """An island with its place, or a route with what it yields."""

    islands: tuple[str, ...]
    place: tuple[int, int] | None = None
    pays: str | None = None


def board_part(line: str) -> BoardPart | None:
    """Read a `board` line, of which a simulated game has about a hundred."""
    if len(line) > 3 * MAX_NAME or not (found := _BOARD.fullmatch(line)):
        return None
    island, x, y, one, other, pays = found.groups()
    part = BoardPart((island,), (int(x), int(y))) if island else BoardPart((one, other), None, pays)
    return part if all(map(is_plain, part.islands)) else None


class Shortcuts:
    """Reads lines of one game, and keeps its cast as `events` would."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._players = tuple(cast.players.names)
        self._islands: set[str] = set()
        # An odd name, such as "Ben small", can change what the words around it mean.
        listed = (colour for colour in cast.colours.names if colour not in COLOURS)
        self._usable = all(map(is_plain, (*self._players, *listed)))
        self._any_listed = len(cast.colours.names) > len(COLOURS)

    def read(self, line: str) -> Event | None:
        if len(self._islands) != len(self._cast.islands.names):
            self._meet_new_islands()
        found = self._usable and len(line) < _LONGEST and _LINE.fullmatch(line)
        if not found:
            return None
        market, at, change, keyword, groups, player, verb, colour, to, path, changes = (
            found.groups()
        )
        if market:
            return Market(market, at, int(change or 1)) if self._are_islands([at]) else None
        if keyword:
            stated = self._changes(None, groups)
            return (Adjust if keyword == "adjust" else Rot)(stated) if stated else None
        if player not in self._players:
            return None
        if not verb:
            return _without_islands(self._players, line)
        islands = path.split(" > ")
        if verb == "explores":
            fits = len(islands) == 2 and not (colour or to)
        else:
            fits = (len(islands) == 1) == bool(to) and bool(colour or not self._any_listed)
        stated = self._changes(player, changes) if changes else ()
        if not fits or stated is None or not self._are_islands(islands):
            return None
        if verb == "explores":
            return Explore(player, (islands[0], islands[1]), stated)
        return Deliver(player, tuple(islands), colour, stated)

    def _meet_new_islands(self) -> None:
        for name in reversed(self._cast.islands.names):
            if name in self._islands:
                break
            self._islands.add(name)
            self._usable = self._usable and is_plain(name)

    def _are_islands(self, names: list[str]) -> bool:
        if self._islands.issuperset(names):
            return True
        if not all(map(is_plain, names)):
            return False
        for name in names:
            self._cast.islands.add(name)
        self._islands.update(names)
        return True

    def _changes(self, actor: str | None, text: str) -> tuple[Change, ...] | None:
        changes = []
        for group in text.split(", "):
            if (change := _change(self._players, actor, group)) is None:
                return None
            changes.append(change)
        return tuple(changes)


@lru_cache(maxsize=8192)
def _without_islands(players: tuple[str, ...], line: str) -> Event | None:
    try:
        return parse_event(line, _cast_of(players))
    except UnreadableError:
        return None


@lru_cache(maxsize=8192)
def _change(players: tuple[str, ...], actor: str | None, group: str) -> Change | None:
    words = Words(group)
    try:
        changes = phrases.changes(words, _cast_of(players), actor)
    except UnreadableError:
        return None
    return changes[0] if len(changes) == 1 and words.peek() == END else None


@lru_cache(maxsize=16)
def _cast_of(players: tuple[str, ...]) -> Cast:
    return Cast(players)
