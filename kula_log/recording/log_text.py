"""A log's text as its owner saved it, so that a change keeps its encoding and line ends."""

import re
from typing import Final

from engine.events import End, Event, Note
from kula_log.formats.notation.events import split_time
from kula_log.formats.notation.tokens import Words

_WIDE: Final = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_MARK: Final = "\ufeff"
_LINE: Final = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)")
_NOT_UTF8: Final = re.compile("[\udc80-\udcff]")
_FREE_TEXT: Final = ("title", "tag", "simulation")  # header lines in which # is no comment


class LogText:
    """The whole lines of a file, and the `tail` of bytes after the last line end."""

    def __init__(self, data: bytes) -> None:
        self._codec = next((codec for codec in _WIDE if _begins_as(data, codec)), "utf-8")
        # Either handler gives back the very bytes that it read, whatever they are.
        self._errors = "surrogateescape" if self._codec == "utf-8" else "surrogatepass"
        unit = len("\n".encode(self._codec))
        try:
            text = data[: len(data) - len(data) % unit].decode(self._codec, self._errors)
        except UnicodeDecodeError:  # not text at all, which the reader will report
            text = ""
        self._mark = self._as_read(_MARK) if text.startswith(_MARK) else b""
        whole = text[: max(text.rfind("\n"), text.rfind("\r")) + 1].removeprefix(_MARK)
        self.lines: list[str] = _LINE.findall(whole)
        self.tail = data[len(self._mark) + len(self._as_read(whole)) :]
        first = self.lines[0] if self.lines else "\n"
        self._newline = first[len(first.rstrip("\r\n")) :]
        self._is_windows_1252 = _NOT_UTF8.search(whole) is not None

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

    def offset(self, number: int) -> int:
        """Return where a line begins. Lines count from 1."""
        return len(self._mark) + len(self._as_read("".join(self.lines[: number - 1])))

    def lines_from(self, number: int) -> bytes:
        return self._as_read("".join(self.lines[number - 1 :]))

    def comment_on(self, number: int, event: Event | None = None) -> bytes:
        """Return a line's comment as a line of its own. Give its event, if it has one."""
        line = self.lines[number - 1]
        words = split_time(" ".join(line.split()))[1]
        free = isinstance(event, Note | End) if event else words.peek() in _FREE_TEXT
        return b"" if free else self._as_read(_comment(line, words))

    def comments_from(self, number: int) -> bytes:
        """Return only the comments of the lines from here on, none of which is an event."""
        return b"".join(map(self.comment_on, range(number, len(self.lines) + 1)))

    def _as_read(self, text: str) -> bytes:
        return text.encode(self._codec, self._errors)

    def _encode(self, line: str) -> bytes:
        if self._is_windows_1252:
            # The reader tries UTF-8 first on each line, so that can carry what this cannot.
            narrow = line.encode("cp1252", "replace")
            if narrow.decode("cp1252") == line and _NOT_UTF8.search(
                narrow.decode("utf-8", self._errors)
            ):
                return narrow
        return line.encode(self._codec)


def _first_said(lines: list[str]) -> str:
    return next((line for line in map(str.strip, lines) if line and line[0] != "#"), "")


def _begins_as(data: bytes, codec: str) -> bool:
    start = data[: len("ab".encode(codec))].decode(codec, "replace")
    plain = len(start) == 2 and start.isascii() and "\0" not in start
    return plain or start.startswith(_MARK)


def _comment(line: str, words: Words) -> str:
    if words.stop == len(words.tokens):
        return ""
    quoted = words.text(0, words.stop).count("#")
    return "#" + line.split("#", quoted + 1)[-1]
