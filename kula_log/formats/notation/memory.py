"""Remembering what the grammar made of a line's parts, since a season's logs repeat them.

Nothing is parsed here. A part is remembered only if it means the same wherever it stands: its
marks are plain, its names are ordinary and known, and the grammar read it without a doubt.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from engine.events import Change, Deliver, Event, Explore, islands_of
from engine.problems import UnreadableError
from kula_log.formats.notation import phrases
from kula_log.formats.notation.events import read_event
from kula_log.formats.notation.free_text import account_for
from kula_log.formats.notation.header import line_kind
from kula_log.formats.notation.resolver import NameResolver
from kula_log.formats.notation.tokens import Words, is_plain, keys_of

T = TypeVar("T")

MAX_REMEMBERED: Final = 10_000  # parts for each table of players
_LONGEST: Final = 1_000  # characters of a line
_ANYONE: Final = "?"  # stands for whichever player a line is about; no ordinary name is this
_PLAIN_HEAD: Final = re.compile(r"(?:[\w '’,+-]|(?<= )>(?= ))+")
_SIGNED_CHANGE: Final = re.compile(r"(?:[^\W\d][\w '’]* )?[+-][0-9][\w '’+-]*")


@lru_cache(maxsize=16)
def remembered(players: tuple[str, ...], colours: tuple[str, ...]) -> dict[Any, Any]:
    """Return the parts that have been read in games with these names."""
    return {}


class Memory:
    """Gives the event that the grammar would for a game's next line, where it can."""

    def __init__(self, resolver: NameResolver) -> None:
        self._resolver, self._islands = resolver, resolver.islands.names
        names = tuple(resolver.players.names), tuple(resolver.colours.names)
        self._parts = remembered(*names)
        self._taken = {word for group in names for name in group for word in keys_of(name)}
        self._is_ordinary = all(map(is_plain, names[0]))
        self._island_keys: set[tuple[str, ...]] = set()

    def event(self, line: str) -> Event | None:
        if len(self._island_keys) != len(self._islands) and self._is_ordinary:
            self._meet_islands()
        if not self._is_ordinary or len(line) > _LONGEST:
            return None
        event: Any
        head, colon, tail = line.partition(": ")
        event, islands = self._parts.get(head) or self._head(head)
        for island in islands:
            if island not in self._islands:
                return None
        if colon:
            actor = getattr(event, "player", None)
            changes = self._parts.get((actor, tail)) or self._changes(actor, tail)
            if not changes or getattr(event, "changes", None) != ():
                return None
            event = replace(event, changes=changes)
        if type(event) is Deliver:
            self._resolver.mover = event.player
        return event  # type: ignore[no-any-return]

    def _meet_islands(self) -> None:
        """Give up at an island that could be read as anything else, or as another island."""
        for island in islice(self._islands, len(self._island_keys), None):
            keys = keys_of(island)
            is_own = keys not in self._island_keys and self._taken.isdisjoint(keys)
            self._is_ordinary = self._is_ordinary and is_own and is_plain(island)
            self._island_keys.add(keys)

    def _head(self, head: str) -> tuple[Any, tuple[str, ...]]:
        """Return the event before a colon, and its islands. One path stands for all as long."""
        opening, path = self._path(head)
        if like := path and self._parts.get((opening, len(path))):
            moved = replace(like, route=path) if type(like) is Explore else replace(like, path=path)
            return moved, path
        event = self._tried(self._read_head, head) if _PLAIN_HEAD.fullmatch(head) else None
        if event is None:
            return None, ()
        if type(event) in (Explore, Deliver) and islands_of(event) == path:
            self._keep((opening, len(path)), event)
        return self._keep(head, (event, islands_of(event)))

    def _path(self, head: str) -> tuple[str, tuple[str, ...]]:
        """Cut "Ana explores Fiji > Tonga" before its islands, if the first is known."""
        path = head.split(" > ")
        first, space = path[0], len(path[0]) if len(path) > 1 else 0
        while (space := first.rfind(" ", 0, space)) > 0:
            path[0] = first[space + 1 :]
            if path[0] in self._islands:
                return first[:space], tuple(path)
        return head, ()

    def _read_head(self, words: Words) -> Event | None:
        if line_kind(words, self._resolver.players) != "event":
            return None
        return read_event(None, words, self._resolver)

    def _changes(self, actor: str | None, tail: str) -> tuple[Change, ...]:
        """Return the changes after a colon. What is between two commas is read once for all."""
        changes = []
        for said in tail.split(", "):
            change = self._parts.get((said,)) or self._change(said)
            if change and change.player == _ANYONE:
                change = actor and replace(change, player=actor)
            if not change:
                return ()
            changes.append(change)
        return self._keep((actor, tail), tuple(changes))

    def _change(self, said: str) -> Change | None:
        def read(words: Words) -> Change | None:
            change, *more = phrases.changes(words, self._resolver, _ANYONE)
            account_for(words, self._resolver)
            is_known = change.player in (_ANYONE, *self._resolver.players.names)
            return change if is_known and not more and words.index == words.stop else None

        change = self._tried(read, said) if _SIGNED_CHANGE.fullmatch(said) else None
        return change and self._keep((said,), change)

    def _tried(self, read: Callable[[Words], T], text: str) -> T | None:
        """Return what the grammar reads, unless it refuses, doubts or meets an island."""
        resolver, known, mover = self._resolver, len(self._islands), self._resolver.mover
        resolver.mover = _ANYONE  # which makes the grammar refuse a return that names a player
        try:
            found = read(Words(text))
        except UnreadableError:
            found = None
        is_sure = not resolver.take_doubts() and len(self._islands) == known
        resolver.islands.keep_first(known)
        resolver.mover = mover
        return found if is_sure else None

    def _keep(self, key: object, part: T) -> T:
        if len(self._parts) >= MAX_REMEMBERED:
            self._parts.clear()
        self._parts[key] = part
        return part
