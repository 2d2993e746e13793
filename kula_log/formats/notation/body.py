"""The lines of a game after its header: events, turn headings and comments."""

import re
from collections.abc import Iterable
from typing import Final

from engine.events import Event, Gap
from engine.limits import MAX_TEXT
from engine.words import count, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation.about import ABOUT_PLAYERS, take_about
from kula_log.formats.notation.cast import Cast
from kula_log.formats.notation.events import read_event, words_of
from kula_log.formats.notation.header import line_kind
from kula_log.formats.notation.phrases import STRAY_CHANGE
from kula_log.formats.notation.punctuation import is_separator
from kula_log.formats.notation.tokens import END, Words
from kula_log.formats.turn_counter import TurnCounter

Line = tuple[int, str | None, str]  # its number, its time and the rest

_EVENTS: Final = (None, "event", "has", "resume")
_HEADING_IN_COMMENT = re.compile(r"[#\W_]+(turn|round) ([0-9]{1,6})[\W_]*", re.IGNORECASE)


def read_body(lines: Iterable[Line], cast: Cast, builder: GameBuilder) -> None:
    body = _Body(cast, builder)
    for number, time, line in lines:
        if builder.given_up:
            return
        try:
            body.read(number, time, line)
        except UnreadableError as error:
            # Such lines are slow to cut up, and show that this is no log.
            refuse = builder.give_up if len(line) > 2 * MAX_TEXT else builder.refuse
            refuse(number, str(error))
        while cast.doubts:
            builder.hint(number, *cast.doubts.pop(0))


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
    def __init__(self, cast: Cast, builder: GameBuilder) -> None:
        self._cast, self._builder = cast, builder
        self._counter = TurnCounter(builder.header)
        self._commented_ahead = 0  # how far the headings in comments have run ahead of the rots
        self._last: Event | None = None

    def read(self, number: int, time: str | None, line: str) -> None:
        if is_separator(line):
            return
        words = words_of(line, self._cast)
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
        kind = line_kind(words, self._cast.players)
        if kind == "turn":
            self._heading(words)
        elif kind in ABOUT_PLAYERS:
            take_about(number, words, self._cast, self._builder)
        elif kind in _EVENTS:
            self._add(number, read_event(time, words, self._cast), words.comment())
        else:
            raise UnreadableError(
                f'A "{kind}" line belongs to the header. Move it above the first event, or add'
                ' a "players" line here to begin a new game.'
            )

    def _add(self, number: int, event: Event, comment: str) -> None:
        self._builder.add(number, event)
        self._last = event
        self._counter.count(event)
        if type(event) is Gap:
            self._cast.mover = None
        if getattr(event, "changes", None) == () and (change := STRAY_CHANGE.search(comment)):
            message = (
                f"{quote(change[0])} is in a comment, and scores nothing. Put it after a colon."
            )
            self._builder.hint(number, "points-in-remark", message)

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
