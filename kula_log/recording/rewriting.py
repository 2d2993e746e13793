"""Making a log say something else about its last game, while touching as few lines as possible."""

from collections import defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from engine.events import Event, Gap, Rot
from engine.game import Game
from engine.header import Header
from engine.problems import KulaError
from kula_log.formats import json_lines
from kula_log.formats.notation.about import ABOUT_PLAYERS
from kula_log.formats.notation.punctuation import SEPARATOR
from kula_log.formats.notation.writer import Writer, looks_like_header
from kula_log.formats.turn_counter import AFTERWORDS, TurnCounter
from kula_log.recording.header_editing import heading_number, kind_of
from kula_log.recording.log_text import LogText, last_game


def rewritten(
    path: Path, text: LogText, old: Game, new: Game, *, is_json: bool
) -> tuple[bytes, Game]:
    """Return the log with `new` in the place of its last game, `old`, and the game as read back."""
    # A typed line may lean on one that has changed, as on the first spelling of a name. If the
    # result does not read as `new`, every event is written out in full.
    for in_full in (False, True):
        data = _Rewrite(text, old, new, is_json).run(in_full=in_full)
        if (read := last_game(path, data)) == new:
            return data, read
    raise KulaError(f"{path} would not read back as meant, so it was not changed. Use an editor.")


class _Rewrite:
    def __init__(self, text: LogText, old: Game, new: Game, is_json: bool) -> None:
        self._text, self._old, self._new, self._is_json = text, old, new, is_json
        self._end = len(text.lines) + 1
        self._first = old.source.line or 1
        self._body = old.source.lines[0] if old.events else self._end
        # By line number: what goes above a line, and what takes its place.
        self._above: dict[int, bytes] = defaultdict(bytes)
        self._instead: dict[int, bytes] = {}
        self._events_by_line: dict[int, list[Event]] = defaultdict(list)

    def run(self, *, in_full: bool) -> bytes:
        if self._old.header != self._new.header:
            self._change_header()
        self._change_events(in_full)
        if not self._is_json:
            self._correct_headings()
        lines = (
            self._above[number] + self._instead.get(number, self._text.line(number))
            for number in range(1, self._end)
        )
        return b"".join([self._text.mark, *lines, self._above[self._end]])

    def _change_header(self) -> None:
        if self._is_json:
            self._replace(self._first, [json_lines.line_of(self._new.header)])
            return
        old, new = _lines_by_kind(self._old.header), _lines_by_kind(self._new.header)
        numbers = defaultdict(list)
        for number in range(self._first, self._end):
            if (kind := self._kind(number)) in ABOUT_PLAYERS or number < self._body:
                numbers[kind].append(number)
        for kind in old | new:
            if old[kind] == new[kind]:
                continue
            for number in numbers[kind]:
                self._replace(number, new[kind] if number == numbers[kind][0] else [])
            if not numbers[kind]:
                self._above[numbers["players"][0] + 1] += self._text.encode(*new[kind])

    def _change_events(self, in_full: bool) -> None:
        old, new = list(self._old.events), list(self._new.events)
        numbers, spell = [*self._old.source.lines, self._end], self._speller()
        spelt = [spell(event) for event in new]
        if in_full and not self._is_json and any(map(looks_like_header, new[:1])):
            self._above[self._body] += self._text.encode(SEPARATOR)
        for verdict, a, a_end, b, b_end in SequenceMatcher(None, old, new, False).get_opcodes():
            for was, now in zip_longest(range(a, a_end), range(b, b_end)):
                number = numbers[a_end if was is None else was]
                lines = [] if now is None else [spelt[now]]
                if now is not None:
                    self._events_by_line[number].append(new[now])
                if was is None:
                    self._above[number] += self._text.encode(*lines)
                elif verdict != "equal" or in_full:
                    self._replace(number, lines, old[was])

    def _correct_headings(self) -> None:
        """Renumber a turn's heading that no longer fits, or drop it if no turn begins there."""
        counter, turn_begins = TurnCounter(self._new.header), True
        event_lines = set(self._old.source.lines)
        for number in range(self._first, self._end):
            for event in self._events_by_line[number]:
                counter.count(event)
                if not isinstance(event, AFTERWORDS):
                    turn_begins = isinstance(event, Rot | Gap)
            is_heading = number not in event_lines and self._kind(number) == "turn"
            if is_heading and not counter.agrees(heading_number(self._text.said(number))):
                self._replace(number, [f"turn {counter.turn}"] if turn_begins else [])

    def _speller(self) -> Callable[[Event], str]:
        if self._is_json:
            return json_lines.line_of
        writer = Writer(self._new.header)
        list(writer.header_lines())  # the writer learns the header's islands from this
        return writer.line

    def _kind(self, number: int) -> str | None:
        return kind_of(self._text.said(number), self._old.header.players)

    def _replace(self, number: int, lines: list[str], event: Event | None = None) -> None:
        text = self._text
        self._instead[number] = (
            text.encode(*lines) if self._is_json else text.instead_of(number, lines, event)
        )


def _lines_by_kind(header: Header) -> dict[str | None, list[str]]:
    lines = defaultdict(list)
    for line in Writer(header).header_lines():
        lines[kind_of(line, header.players)].append(line)
    return lines
