"""A log's text as its owner saved it: its encoding, its comments, and any unended last line."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from engine.events import End, Event, Note
from engine.game import Game
from engine.problems import KulaError, UsageError
from engine.replay import replay
from kula_log.formats.detection import GZIP, ZIP, format_of
from kula_log.formats.files import parse
from kula_log.formats.notation.punctuation import split_time
from kula_log.formats.notation.tokens import Words
from kula_log.formats.notation.writer import Writer
from kula_log.support.text import BOM, codec_of, is_unicode, readable

_LINE: Final = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)")
_NO_COMMENTS: Final = ("title", "tag", "simulation", "note", "end")  # lines in which # is text


class NeedsUnicodeError(Exception):
    """A line has a character that the file's Windows-1252 cannot hold."""


class LogText:
    """The whole lines of a file, and the `tail` of bytes after the last line end."""

    def __init__(self, data: bytes) -> None:
        self._codec = codec_of(data)
        # Either handler gives back the very bytes that it read, whatever they are.
        self._errors = "surrogateescape" if self._codec == "utf-8" else "surrogatepass"
        unit = len("\n".encode(self._codec))
        try:
            text = data[: len(data) - len(data) % unit].decode(self._codec, self._errors)
        except UnicodeDecodeError:  # not text at all, which the reader will report
            text = ""
        self.mark = self._as_read(BOM) if text.startswith(BOM) else b""
        whole = text[: max(text.rfind("\n"), text.rfind("\r")) + 1].removeprefix(BOM)
        self.lines: list[str] = _LINE.findall(whole)
        self.tail = data[len(self.mark) + len(self._as_read(whole)) :]
        first = self.lines[0] if self.lines else "\n"
        self._newline = first[len(first.rstrip("\r\n")) :]
        self._is_windows_1252 = self._codec == "utf-8" and not is_unicode(whole)

    @property
    def tail_text(self) -> str:
        return self.tail.decode(self._codec, "backslashreplace")

    @property
    def opening(self) -> str:
        """The first line that is neither blank nor a comment, or "" if there is none."""
        return _first_said(self.lines) or _first_said([self.tail_text])

    @property
    def opens_before_tail(self) -> bool:
        return bool(_first_said(self.lines))

    def encode(self, *lines: str) -> bytes:
        """Return new lines as this file would have them."""
        return b"".join(self._encode(line + self._newline) for line in lines)

    def within_encoding(self, text: str) -> str:
        return text.encode("ascii", "backslashreplace").decode() if self._is_windows_1252 else text

    def offset(self, number: int) -> int:
        """Return where a line begins. Lines count from 1."""
        return len(self.mark) + len(self._as_read("".join(self.lines[: number - 1])))

    def line(self, number: int) -> bytes:
        return self._as_read(self.lines[number - 1])

    def said(self, number: int) -> str:
        """Return a line as the readers take it."""
        return readable(self.lines[number - 1])

    def comment_on(self, number: int, event: Event | None = None) -> bytes:
        """Return a line's comment as a line of its own. Give its event, if it has one."""
        return self._as_read(_comment(self.lines[number - 1], event).lstrip())

    def instead_of(self, number: int, lines: list[str], event: Event | None = None) -> bytes:
        """Return new lines for an old one's place. The last takes its comment, if it can."""
        comment = _comment(self.lines[number - 1], event)
        if not (comment and lines and _comment(lines[-1] + comment, None) == comment):
            return self.encode(*lines) + self.comment_on(number, event)
        return self.encode(*lines[:-1]) + self._encode(lines[-1]) + self._as_read(comment)

    def comments_from(self, number: int) -> bytes:
        """Return only the comments of the lines from here on, none of which is an event."""
        return b"".join(map(self.comment_on, range(number, len(self.lines) + 1)))

    def _as_read(self, text: str) -> bytes:
        return text.encode(self._codec, self._errors)

    def as_utf8(self) -> bytes:
        """Return a file in Windows-1252 as UTF-8, with a BOM so that Windows knows it for that."""
        lines = (*self.lines, self.tail.decode(self._codec, self._errors))
        return "".join([BOM, *map(readable, lines)]).encode()

    def _encode(self, line: str) -> bytes:
        if not self._is_windows_1252:
            return line.encode(self._codec)
        narrow = line.encode("cp1252", "replace")
        if readable(narrow.decode("utf-8", self._errors)) != line:
            raise NeedsUnicodeError
        return narrow


def _first_said(lines: list[str]) -> str:
    return next((line for line in map(str.strip, lines) if line and line[0] != "#"), "")


def _comment(line: str, event: Event | None) -> str:
    """Return a line from the spaces before its comment onward, or "" if it has no comment."""
    words = Words(split_time(" ".join(line.split()))[1])
    is_text = isinstance(event, Note | End) if event else words.peek() in _NO_COMMENTS
    if is_text or not words.has_comment:
        return ""
    after = line.split("#", words.text(0, words.stop).count("#") + 1)[-1]
    return line[len(line[: -len(after) - 1].rstrip()) :]


def require_recordable(path: Path) -> None:
    """Refuse a name whose format cannot grow a line at a time."""
    if format_of(path) not in ("kula", "jsonl") or path.suffix.lower() == ".gz":
        raise _not_by_lines(path)


def is_json(path: Path, data: bytes, text: LogText) -> bool:
    """Whether the log is JSON Lines. As for the readers, its text counts before its name."""
    opening = text.opening
    named_json = format_of(path) == "jsonl"
    if data.startswith((GZIP, ZIP)) or opening == "{" or (named_json and opening.startswith("[")):
        raise _not_by_lines(path)
    return named_json or opening.startswith("{")


def last_game(path: Path, data: bytes) -> Game:
    return parse(data, str(path))[-1]


def require_sound(game: Game) -> None:
    errors = [str(problem) for problem in replay(game).problems if problem.severity == "error"]
    if errors:
        advice = "Nothing can be recorded after an error. Fix the log in an editor, and try again."
        raise KulaError("\n".join([*errors[:10], advice]))


def is_torn(whole: Game, text: LogText, interrupted: Sequence[Event]) -> bool:
    """Whether the tail is a write that was cut off, and not just a line without its line end."""
    # Without a first line there is no game, so that line's own fault is the news.
    if not text.tail or not text.opens_before_tail:
        return False
    number = len(text.lines) + 1
    if whole.source.unreadable:
        return any((fault.line or number) >= number for fault in whole.source.unreadable)
    # "to Tonga: +12 vp" may have been cut to "to Ton", which reads well enough.
    tail, meant = text.tail_text, map(Writer(whole.header).line, interrupted)
    return any(line.startswith(tail) and line != tail for line in meant)


def _not_by_lines(path: Path) -> UsageError:
    better = f"{path.name.partition('.')[0] or 'friday'}.kula"
    how = (
        f'Run "kula convert {path} {path.with_name(better)}", and record into that.'
        if path.is_file()
        else f"Record into {better}, and use kula convert afterwards."
    )
    return UsageError(f"{path}: only .kula and .jsonl logs can grow a line at a time. {how}")
