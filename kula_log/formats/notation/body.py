"""The lines of a game after its header: events, turn headings and comments."""

import re
from collections.abc import Iterable
from typing import Final

from engine.events import Event, Gap, Rot
from engine.limits import MAX_TEXT
from engine.problems import UnreadableError
from engine.words import count, fold, quote
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation.about import ABOUT_PLAYERS, take_about
from kula_log.formats.notation.events import read_event, timed, words_of
from kula_log.formats.notation.free_text import STRAY_CHANGE
from kula_log.formats.notation.header import line_kind
from kula_log.formats.notation.memory import Memory
from kula_log.formats.notation.punctuation import NUMBER_WORDS, is_separator
from kula_log.formats.notation.resolver import NameResolver
from kula_log.formats.notation.suggestions import Suggestion, is_move, suggestion
from kula_log.formats.notation.tokens import END, Words, bare_or_quoted
from kula_log.formats.turn_counter import TurnCounter

Line = tuple[int, str | None, str]  # its number, its time and the rest

_EVENTS: Final = (None, "event", "has", "resume")
_MOST_EXPLAINED: Final = 50  # lines of a game; the search is slow, and a file may be no log
GAME_HEADING: Final = re.compile(
    rf"[\W_]*(game ?#?([0-9]{{1,3}}|{'|'.join(NUMBER_WORDS)})|rematch"
    r"|(second|third|fourth|2nd|3rd|[4-9]th|new|next) game)([\W_]*|( ?[:,(]| [-–—]) ?.{1,80})",
    re.IGNORECASE,
)
_HEADING_IN_COMMENT = re.compile(r"[#\W_]+(turn|round) ([0-9]{1,6})[\W_]*", re.IGNORECASE)


def read_body(lines: Iterable[Line], resolver: NameResolver, builder: GameBuilder) -> None:
    body, remembered = _Body(resolver, builder), Memory(resolver).event
    for number, time, line in lines:
        if builder.given_up:
            return
        if line == body.heading:
            continue
        if event := remembered(line):
            body.add(number, timed((event,), time, resolver)[0] if time else event)
        else:
            body.read(number, time, line)
        for doubt in resolver.take_doubts() if resolver.doubts else ():
            builder.hint(number, *doubt)


def wrong_turn(stated: int, counted: int, unit: str, *, begun: bool = True) -> UnreadableError:
    """Explain a turn's number that disagrees with the rots. `begun` is whether events precede."""
    if not begun and stated > counted:
        return UnreadableError(
            f"The log begins in turn {stated}. If the earlier turns were not recorded, write"
            f' "resume turn {stated}" here.'
        )
    said = f"This {unit} says turn {stated}, but the rot {unit}s above make it turn {counted}."
    if stated > counted:
        missing = count(stated - counted, f"rot {unit}")
        return UnreadableError(
            f"{said} A rot is probably missing: add {missing}. If play was missed, write"
            f' "resume turn {stated}" here.'
        )
    return UnreadableError(f"{said} Is its number too low, or a rot written twice?")


class _Body:
    def __init__(self, resolver: NameResolver, builder: GameBuilder) -> None:
        self._resolver, self._builder = resolver, builder
        self._counter = TurnCounter(builder.header)
        self._commented_ahead = 0  # how far the headings in comments have run ahead of the rots
        self._last: Event | None = None
        self._next_game: tuple[int, str] | None = None  # a comment that heads one, and its line
        self._explained = 0
        self.heading = f"turn {self._counter.turn}"  # the line that would say nothing new

    def read(self, number: int, time: str | None, line: str) -> None:
        resolver, builder = self._resolver, self._builder
        islands, turn = len(resolver.islands.names), self._counter.turn
        try:
            self._line(number, time, line)
        except UnreadableError as error:
            resolver.islands.keep_first(islands)
            resolver.doubts.clear()
            # Such lines are slow to cut up, and show that this is no log.
            refuse = builder.give_up if len(line) > 2 * MAX_TEXT else builder.refuse
            refuse(number, self._explain(error, time, line, turn))
        self.heading = f"turn {self._counter.turn}"

    def _explain(self, error: UnreadableError, time: str | None, line: str, turn: int) -> str:
        """Return the message for a refused line, with the way to write it if there is one."""
        if GAME_HEADING.fullmatch(line):
            return self._game_heading(line)
        self._explained += 1
        if self._explained > _MOST_EXPLAINED or self._counter.turn != turn:
            return str(error)
        mended = suggestion(line, self._resolver, turn, time)
        if mended and len(mended.ways) == 1:  # so that the headings below are not doubted too
            self._counter.turn += mended.ways[0].count("rot")
        return mended.message(error) if mended else str(error)

    def _game_heading(self, line: str) -> str:
        if self._last is None:
            ways = ((f"# {line}",),)
            return Suggestion("This heading is below its game's players.", ways).message()
        title, *listed = re.split("(?i)players:? ", line, maxsplit=1)
        names = "".join(listed) or ", ".join(map(bare_or_quoted, self._resolver.players.names))
        cause = 'Each game begins with its own "players" line, in its own seat order.'
        return Suggestion(cause, ((f"title {title.strip('#:, ')}", f"players {names}"),)).message()

    def _line(self, number: int, time: str | None, line: str) -> None:
        if is_separator(line):
            return
        words = words_of(line, self._resolver)
        if words.peek() == END:
            self._builder.comment(number)
            self._comment(number, line)
            return
        try:
            self._statement(number, time, words)
        finally:
            if words.has_comment:
                self._builder.comment(number)

    def _statement(self, number: int, time: str | None, words: Words) -> None:
        kind = line_kind(words, self._resolver.players)
        if kind == "turn":
            self._heading(words)
        elif kind in ABOUT_PLAYERS:
            take_about(number, words, self._resolver, self._builder)
        elif kind in _EVENTS:
            self.add(number, event := read_event(time, words, self._resolver))
            if comment := words.comment():
                self._doubt_comment(comment.lstrip("# "), event)
        else:
            raise UnreadableError(
                f'A "{kind}" line belongs to the header. Move it above the first event, or add'
                ' a "players" line here to begin a new game.'
            )

    def add(self, number: int, event: Event) -> None:
        if self._next_game:
            self._builder.refuse(self._next_game[0], self._game_heading(self._next_game[1]))
            self._next_game = None
        self._builder.add(number, event)
        self._last = event
        if type(event) is Gap:
            self._resolver.mover = None
        if type(event) is Gap or type(event) is Rot:
            self._counter.count(event)
            self.heading = f"turn {self._counter.turn}"

    def _doubt_comment(self, said: str, event: Event) -> None:
        """Doubt an entry in the comment after an event. An amount may only explain the event's."""
        changes = getattr(event, "changes", None)
        unpaid = self._resolver.players.names.keys() - {change.player for change in changes or ()}
        is_lost = changes == () or (changes and any(fold(name) in fold(said) for name in unpaid))
        if is_lost and (change := STRAY_CHANGE.search(said)):
            message = "is in a comment, and scores nothing. Put it after a colon."
            self._resolver.doubts.append(("points-in-remark", f"{quote(change[0])} {message}"))
        elif is_move(said, getattr(event, "player", ""), self._resolver):
            message = "is in a comment, and is not played. If it happened, give it its own line."
            self._resolver.doubts.append(("points-in-remark", f"{quote(said)} {message}"))

    def _heading(self, words: Words) -> None:
        words.index = 1
        words.skip(":")
        stated, counted = words.number("a turn's number", least=0), self._counter.turn
        words.skip(":")
        words.finish("turn 3")
        if self._counter.agrees(stated):
            return
        self._counter.turn = stated  # so that one missing rot is reported once
        if isinstance(self._last, Gap) and self._last.turn is None and stated > counted:
            self._last = Gap(stated, time=self._last.time)
            self._builder.replace_last(self._last)
        else:
            raise wrong_turn(stated, counted, "line", begun=self._last is not None)

    def _comment(self, number: int, line: str) -> None:
        if self._last and GAME_HEADING.fullmatch(line):
            self._next_game = number, line
        heading = _HEADING_IN_COMMENT.fullmatch(line)
        stated = int(heading[2]) if heading else 0
        # A turn has two rounds of deliveries, so only a later round must be a turn.
        if not heading or (heading[1].lower() == "round" and stated <= 2):
            return
        if not self._counter.agrees(stated) and stated - self._counter.turn > self._commented_ahead:
            self._commented_ahead = stated - self._counter.turn
            error = wrong_turn(stated, self._counter.turn, "line", begun=self._last is not None)
            message = f'A line that begins with "#" is a comment, and ends no turn. {error}'
            self._builder.hint(number, "doubtful-turn", message)
