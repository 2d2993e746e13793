"""The recorder: checked events onto the end of a log, each on disk before the call returns."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import wraps
from io import FileIO
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from msgspec import structs

from engine.events import Event, Rot
from engine.game import Game
from engine.header import Header
from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.words import quote
from kula_log.formats import json_lines
from kula_log.formats.files import StrPath, parse
from kula_log.formats.notation.about import ABOUT_PLAYERS
from kula_log.formats.notation.punctuation import SEPARATOR
from kula_log.formats.notation.writer import Writer, looks_like_header
from kula_log.formats.text import MAX_GAME, MAX_LINE, MAX_LINES
from kula_log.recording import locked_file, log_text
from kula_log.recording.header_editing import checked_header, kind_of
from kula_log.recording.live_game import LiveGame
from kula_log.recording.log_text import LogText, NeedsUnicodeError
from kula_log.recording.messages import may_play_on
from kula_log.recording.rewriting import rewritten
from kula_log.render.narration import NarratedEvent
from kula_log.support.files import FileStamp, remove_abandoned
from kula_log.support.text import printable

P = ParamSpec("P")
T = TypeVar("T")


class LogChangedError(KulaError):
    """Someone else changed the game, so nothing was written. The recorder has caught up."""


class NoGameError(KulaError):
    """The log holds no game to resume."""


def _in_unicode_if_need_be(
    change: Callable[Concatenate["Recorder", P], T],
) -> Callable[Concatenate["Recorder", P], T]:
    """Make a change again in UTF-8 if the log's own encoding cannot hold it."""

    @wraps(change)
    def attempt(recorder: "Recorder", /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return change(recorder, *args, **kwargs)
        except NeedsUnicodeError:
            recorder._save_as_utf8()
            return change(recorder, *args, **kwargs)

    return attempt


class Recorder:
    """Records into the last game of a `.kula` or `.jsonl` log.

    `Recorder(path)` resumes it. `Recorder(path, header)` begins a log, or with `another=True` a
    further game in one. A call that raises has changed neither the file nor the game. Nothing is
    held open between calls, so there is nothing to close.

    Resuming and `refresh` only read. `notices` gathers what is made of an unended last line, for
    the caller to show. `interrupted` names events whose writing may have been cut off.
    """

    table: LiveGame  # what the prompt and the screen work from; programs should use `result`
    game_number: int  # counted from the log's first
    _data: bytearray  # the file as last read or written
    _stamp: FileStamp | None  # of the file, when it was last known to be `_data`
    _text: LogText
    _is_json: bool
    _is_torn = False
    _tail_notice = ""
    _line_count: int

    def __init__(
        self,
        path: StrPath,
        header: Header | None = None,
        *,
        another: bool = False,
        interrupted: Sequence[Event] = (),
    ) -> None:
        self.path = Path(path)
        self.notices: list[str] = []
        self._interrupted = interrupted
        self._file = self.path.absolute()  # the program may change its folder
        log_text.require_recordable(self.path)
        header = header and checked_header(header)
        if header is None and not os.path.lexists(self._file):
            raise self._no_game()
        self._open(header, another)
        remove_abandoned(self._file.resolve().parent)

    @_in_unicode_if_need_be
    def _open(self, header: Header | None, another: bool) -> None:
        with locked_file.locked(self._file, create=header is not None) as stream:
            game = self._read(stream, needs_game=header is None)
            if header is not None:
                if game is not None and not another:
                    raise KulaError(
                        f"{self.path} already holds a game. Resume it, or name a new log."
                    )
                lines = self._header_lines(header)
                if game and not self._is_json:
                    lines.insert(
                        0, SEPARATOR if any(map(looks_like_header, game.events[-1:])) else ""
                    )
                self._end_last_line(stream)
                self._replace(stream, len(self._data), self._text.encode(*lines))
                self.game_number += 1
            elif game is not None:
                self.table = LiveGame(game)

    def __repr__(self) -> str:
        return f"<Recorder of {self.path}, {len(self.table.events)} events>"

    @property
    def result(self) -> Replay:
        """The game so far. Later events do not change the object that this returns."""
        return replay(self.table.game)

    @_in_unicode_if_need_be
    def append(self, *events: Event) -> list[NarratedEvent]:
        """Write all of these events or none, and return what each did.

        An event without a time gets the present one. An illegal one raises `IllegalEventError`.
        """
        now = datetime.now().isoformat(timespec="seconds")
        with self._changing() as stream:
            kept = len(self.table.events)
            try:
                narration = [
                    self.table.play(_timed(event, now), line)
                    for line, event in enumerate(events, self._line_count + 1)
                ]
                added = self._encode([narrated.event for narrated in narration])
                self._require_room(len(added), len(narration))
                locked_file.replace_end(stream, len(self._data), b"", added, self._text.encode(""))
            except BaseException:
                del self.table.events[kept:], self.table.lines[kept:]
                self.table = LiveGame(self.table.game)
                raise
            self._line_count += len(events)
            self._data += added
            self._stamp = None
            with suppress(OSError):  # the events are written, so this call must not fail now
                self._stamp = locked_file.stamp(stream)
        return narration

    def undo(self) -> Event:
        """Take the last event out of the log, and return it. Comments and the header stay."""
        with self._changing() as stream:
            if not self.table.events:
                raise KulaError("There is no event to take back.")
            event = self.table.events[-1]
            self._replace_last(stream)
        return event

    @_in_unicode_if_need_be
    def play_on(self) -> None:
        """Mark the rot that has just finished the game as `stood`, so that the game goes on."""
        with self._changing() as stream:
            rot = self.table.events[-1] if may_play_on(self.table) else None
            if not isinstance(rot, Rot):
                raise KulaError("The last event is not a rot that finished the game.")
            self._replace_last(stream, structs.replace(rot, stood=True))

    @_in_unicode_if_need_be
    def amend(self, header: Header) -> None:
        """Change the header of a game that has no events yet. Comments stay."""
        header = checked_header(header)
        with self._changing() as stream:
            if self.table.events:
                raise KulaError("The header is settled by the first event. Use an editor on it.")
            text, first = LogText(bytes(self._data)), self.table.game.source.line or 1
            comments = b"" if self._is_json else text.comments_from(first)
            lines = text.encode(*self._header_lines(header))
            self._replace(stream, text.offset(first), comments + lines)

    @_in_unicode_if_need_be
    def revise(self, game: Game) -> None:
        """Make the log hold this game in the place of its last one. Comments stay."""
        with self._changing() as stream:
            text = LogText(bytes(self._data))
            data, game = rewritten(self.path, text, self.table.game, game, is_json=self._is_json)
            log_text.require_sound(game)
            locked_file.replace_whole(stream, self._file, data)
            self._note(data)
            self.table = LiveGame(game)

    def refresh(self) -> bool:
        """Catch up with an editor or another recorder. Return whether the game has changed."""
        with locked_file.locked(self._file) as stream:
            return self._catch_up(stream)

    @contextmanager
    def _changing(self) -> Iterator[FileIO]:
        with locked_file.locked(self._file) as stream:
            if self._catch_up(stream):
                raise LogChangedError(
                    f"{self.path} was changed by someone else, so this was not written."
                    " Look at its last events, and try again."
                )
            self._end_last_line(stream)
            yield stream

    def _save_as_utf8(self) -> None:
        with locked_file.locked(self._file) as stream:
            locked_file.replace_whole(stream, self._file, LogText(stream.readall()).as_utf8())
        self.notices.append(f"{self.path} is now saved as UTF-8, which can hold any name.")

    def _catch_up(self, stream: FileIO) -> bool:
        stamp = locked_file.stamp(stream)
        if locked_file.holds(stream, self._data, same_stamp=stamp == self._stamp):
            self._stamp = stamp
            return False
        before = self.game_number, self.table.game
        if game := self._read(stream, needs_game=True):
            self.table = LiveGame(game)
        return before != (self.game_number, game)

    def _read(self, stream: FileIO, *, needs_game: bool) -> Game | None:
        """Return the file's last game. If this raises, the next call finds the file changed too."""
        stream.seek(0)
        text = LogText(data := stream.readall())
        log_text.is_json(self.path, data, text)  # which refuses what cannot grow by lines
        games = parse(data, str(self.path)) if text.opening else []
        if is_torn := bool(games and log_text.is_torn(games[-1], text, self._interrupted)):
            games = parse(data[: -len(text.tail)], str(self.path))
        if games:
            log_text.require_sound(games[-1])
        elif needs_game:
            raise self._no_game()
        self._note(data)
        self._is_torn, self.game_number = is_torn, len(games)
        self._remark_on_tail(games[-1].source.lines if games else ())
        return games[-1] if games else None

    def _remark_on_tail(self, event_lines: Sequence[int]) -> None:
        self.notices[:] = (notice for notice in self.notices if notice != self._tail_notice)
        line = quote(self._text.tail_text.rstrip("\0"))
        if self._is_torn:
            where = f"in {self.path.name}.torn" if self._is_json else "as a comment"
            self._tail_notice = (
                f"The last line, {line}, is cut off or unreadable, and does not count. If it"
                f" happened, enter it again. The next entry sets it aside {where}."
            )
        elif event_lines and event_lines[-1] > self._line_count:
            self._tail_notice = (
                f"The last line, {line}, has no line end. It counts; undo it if it was cut short."
            )
        else:
            return
        self.notices.append(self._tail_notice)

    def _end_last_line(self, stream: FileIO) -> None:
        """Make way for a change: give an unended line its end, or set it aside if it is torn."""
        if not (text := self._text).tail:
            return
        start, torn = len(self._data) - len(text.tail), printable(text.tail_text.rstrip("\0"))
        if not self._is_torn:
            self._write(stream, len(self._data), text.encode(""))
        elif self._is_json:  # JSON has no comments
            scraps = self._file.with_name(f"{self.path.name}.torn")
            locked_file.keep_aside(scraps, f"{torn}\n".encode())
            self._write(stream, start, b"")
        else:
            self._write(stream, start, text.encode(f"# torn: {text.within_encoding(torn)}"))

    def _replace_last(self, stream: FileIO, *instead: Event) -> None:
        text, number = LogText(bytes(self._data)), self.table.lines[-1]
        if self._is_json:
            end = self._encode(instead)
        else:
            lines = [self.table.notation(event) for event in instead]
            end = text.instead_of(number, lines, self.table.events[-1])
            # Only comments, players' tags and turn headings follow. A heading goes with its rot.
            is_rot, players = isinstance(self.table.events[-1], Rot), self.table.header.players
            for later in range(number + 1, len(text.lines) + 1):
                stays = not is_rot or kind_of(text.said(later), players) in ABOUT_PLAYERS
                end += text.line(later) if stays else text.comment_on(later)
        self._replace(stream, text.offset(number), end)

    def _replace(self, stream: FileIO, offset: int, end: bytes) -> None:
        """Give the log a new end, if the readers find a sound game there."""
        game = log_text.last_game(self.path, bytes(self._data[:offset]) + end)
        log_text.require_sound(game)
        self._write(stream, offset, end)
        self.table = LiveGame(game)

    def _write(self, stream: FileIO, offset: int, end: bytes) -> None:
        data = bytes(self._data)
        locked_file.replace_end(stream, offset, data[offset:], end, self._text.encode(""))
        self._note(data[:offset] + end)

    def _note(self, data: bytes) -> None:
        self._data, self._stamp = bytearray(data), None
        self._text = LogText(data)
        self._is_json = log_text.is_json(self.path, data, self._text)
        self._line_count = len(self._text.lines)

    def _encode(self, events: Sequence[Event]) -> bytes:
        lines = [
            json_lines.line_of(event) if self._is_json else self.table.notation(event)
            for event in events
        ]
        if any(len(line.encode()) >= MAX_LINE for line in lines):
            raise KulaError(f"This event is past the limit of {MAX_LINE >> 20} MB for a line.")
        return self._text.encode(*lines)

    def _require_room(self, size: int, lines: int) -> None:
        """Refuse to grow the game past what the readers take."""
        size, lines = len(self._data) + size, self._line_count + lines
        if size <= MAX_GAME and lines <= MAX_LINES:
            return
        first = self.table.game.source.line or 1  # earlier games in the log do not count
        if size - self._text.offset(first) > MAX_GAME or lines - first >= MAX_LINES:
            raise KulaError(
                f"This game would pass the limit of {MAX_GAME >> 20} MB or {MAX_LINES:,} lines."
                " Begin another game."
            )

    def _header_lines(self, header: Header) -> list[str]:
        if self._is_json:
            return [json_lines.line_of(header)]
        return [*Writer(header).header_lines(), ""]

    def _no_game(self) -> NoGameError:
        return NoGameError(f"{self.path} holds no game yet. Give a header to begin one.")


def _timed(event: Event, now: str) -> Event:
    return structs.replace(event, time=now) if getattr(event, "time", now) is None else event
