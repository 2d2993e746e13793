"""Every version of a log's last game, and the entry that made it, in a hidden file beside the log.

An entry's step is written before the log is changed, and its outcome afterwards. What another
program did to the log becomes a step too, when it is first seen. A step's id names the version.
"""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import blake2b
from io import FileIO
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from engine.events import Event
from engine.header import Header
from engine.problems import KulaError
from kula_log.formats.json_lines import spelt_out
from kula_log.recording import locked_file
from kula_log.recording.screen.snapshots import Loss, Snapshot, StepOutcome, loss_in, shared_start
from kula_log.render.board.map_layout import Point
from kula_log.support.files import FileStamp, cause_of, file_stamp, take_after


class Step(Struct, frozen=True, omit_defaults=True):
    id: str
    device: str = ""  # none for another program
    do: str = ""  # the kind of change
    of: str = ""  # the step that it takes back
    words: str = ""


class _Patch(Struct, frozen=True, omit_defaults=True):
    """How to make the next version from `base`: `events` go between those that are kept."""

    base: str
    number: int
    kept: tuple[int, int]  # at the start and at the end
    events: tuple[Event, ...] = ()
    header: dict[str, Any] | None = None  # if it changes


class _Line(Struct, frozen=True, omit_defaults=True):
    """A step with its patch, or else the outcome of the step above."""

    step: Step | None = None
    patch: _Patch | None = None
    store: str = ""
    done: bool = False
    places: dict[str, Point] = {}  # of islands that are new on the map, or moved


class VersionHistory:
    """Use it while it is `locked`, since another server may be adding to it too."""

    def __init__(self, log: Path) -> None:
        self._log = log.resolve()
        self._file = self._log.with_name(f".{self._log.name}.entries")
        self._stream: FileIO | None = None
        self._forget()

    def _forget(self) -> None:
        self._data = b""
        self._stamp: FileStamp | None = None
        # Under this name browsers keep their unsent entries. It stays if the folder is moved.
        self.store = blake2b(bytes(self._log), digest_size=8).hexdigest()
        self.places: dict[str, Point] = {}
        self.steps, self.games = [Step("")], [Snapshot()]  # and the game after each
        self.index = {"": 0}  # by id
        self.losses: list[Loss] = []  # those that nobody has dealt with
        self.interrupted: Sequence[Event] = ()  # of the latest entry, if it was not saved
        self._pending: tuple[Step, Snapshot] | None = None
        self._dropped: set[str] = set()  # entries that stayed lost, or were withdrawn unsent
        self._effects: list[StepOutcome] = []
        self._done: list[int] = []
        self._undone: list[int] = []

    @property
    def version(self) -> str:
        return self.steps[-1].id

    @property
    def now(self) -> Snapshot:
        return self.games[-1]

    def read_places(self) -> dict[str, Point]:
        """Return where the islands lie. This needs no lock."""
        with suppress(OSError):
            self._take(self._file.read_bytes())
        return self.places

    @contextmanager
    def locked(self, *, create: bool) -> Iterator[bool]:
        """Catch up with the file, and yield whether there is one."""
        if not self._file.exists() and not self._log.exists():
            self._forget()
            if not create:
                yield False
                return
        if self._file.is_symlink():
            raise KulaError(f"{self._file} is a link, where a file is needed. Delete it.")
        with self._writing():
            if not self._file.exists():
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.touch(0o600)
            # It holds the log's text, so it is for the same readers.
            if self._log.is_file() and self._file.stat().st_mode != self._log.stat().st_mode:
                take_after(self._file, self._log)
        with locked_file.locked(self._file) as self._stream:
            if file_stamp(self._file) != self._stamp:
                self._catch_up(self._stream)
            yield True

    def observe(self, found: Snapshot) -> None:
        """Account for the game that the log now holds."""
        if self._pending:  # its server was stopped
            self.finish(done=_took_place(self.now, self._pending[1], found))
        if found != self.now:
            self.begin(Step(secrets.token_hex(8)), found)
            self.finish(done=True)

    def begin(self, step: Step, after: Snapshot) -> None:
        old, new = self.now.events, after.events
        start = shared_start(old, new)
        end = shared_start(old[start:][::-1], new[start:][::-1])
        changed = after.header if after.header != self.now.header else None
        header = None if changed is None else msgspec.to_builtins(spelt_out(changed))
        patch = _Patch(
            self.version, after.number, (start, end), new[start : len(new) - end], header
        )
        self._add(_Line(step, patch, "" if self.version else self.store))

    def finish(self, *, done: bool, places: dict[str, Point] | None = None) -> None:
        moved = {name: at for name, at in (places or {}).items() if self.places.get(name) != at}
        self._add(_Line(done=done, places=moved))

    def way_back(self, *, redo: bool) -> tuple[Step, Snapshot] | None:
        """Return the step that can be taken back, if the game is still as it left it."""
        for at in (self._undone if redo else self._done)[-1:]:
            if self.games[at] == self.now:
                return self.steps[at], self.games[at - 1]
        return None

    def is_dropped(self, entry: str) -> bool:
        return entry in self._dropped or any(entry in loss.ids for loss in self.losses)

    def restored(self) -> Snapshot:
        """Return the game with all that was lost put back."""
        game = self.now
        for loss in reversed(self.losses):
            game = loss.restored(game)
        return game

    def seen_by(self, device: str, base: str) -> tuple[Snapshot, tuple[Event, ...]]:
        """Return a version with a device's later changes, and apart, what it added after news."""
        seen, own = self.games[self.index[base]], list[Event]()
        for at in range(self.index[base] + 1, len(self.steps)):
            if self.steps[at].device == device:
                if not own and seen == self.games[at - 1]:
                    seen = self.games[at]
                else:
                    own += self.games[at].beyond(self.games[at - 1])
        return seen, tuple(own)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise KulaError(f"{self._file}: cannot be written: {cause_of(error)}.") from None

    def _catch_up(self, stream: FileIO) -> None:
        data = stream.readall()
        if self._data.startswith(data):  # it may have gone back along with the log
            locked_file.replace_end(stream, len(data), b"", self._data[len(data) :], b"\n")
        else:
            if not data.startswith(self._data):
                self._forget()
            self._take(data[len(self._data) :])
        self._stamp = file_stamp(self._file)

    def _add(self, line: _Line) -> None:
        assert self._stream
        added = b"\n%b\n" % msgspec.json.encode(line)  # the first line end closes any half line
        with self._writing():
            locked_file.replace_end(self._stream, len(self._data), b"", added, b"\n")
        self._take(added)
        self._stamp = file_stamp(self._file)

    def _take(self, data: bytes) -> None:
        self._data += data
        for text in data.splitlines():
            with suppress(ValueError):  # a kill can leave half a line
                self._take_line(msgspec.json.decode(text, type=_Line))

    def _take_line(self, line: _Line) -> None:
        pending, self._pending = self._pending, None
        self.store = line.store or self.store
        self.places |= line.places
        if line.step and line.patch and line.patch.base == self.version:
            self._pending = line.step, _patched(self.now, line.patch)
            if line.step.device and line.patch.events:
                self.interrupted = line.patch.events
        elif pending and line.done:
            self._advance(*pending)

    def _advance(self, step: Step, after: Snapshot) -> None:
        effect = StepOutcome.of(step.id if step.device else "", self.now, after)
        at = len(self.steps)
        self.steps.append(step)
        self.games.append(after)
        self.index[step.id] = at
        if not step.device:
            losses = [*self.losses, loss_in(effect, self._effects)]
            self.losses = [loss for loss in losses if loss and loss.restored(after) != after]
        elif step.do == "withdraw" and step.of not in self.index:
            self._dropped.add(step.of)
        elif step.do in ("begin", "dismiss", "restore"):
            if step.do != "restore":
                self._dropped.update(entry for loss in self.losses for entry in loss.ids)
            self.losses = []
        self._effects.append(effect)
        if step.device and effect.before != after:
            self.interrupted = ()
            if effect.before.number == after.number:
                self._add_to_history(step, at)

    def _add_to_history(self, step: Step, at: int) -> None:
        if step.do in ("undo", "withdraw"):
            if self._done[-1:] == [self.index.get(step.of)]:
                self._done.pop()
            self._undone.append(at)
        else:
            self._undone = self._undone[:-1] if step.do == "redo" else []
            self._done.append(at)


def _patched(game: Snapshot, patch: _Patch) -> Snapshot:
    start, end = patch.kept
    header = game.header if patch.header is None else msgspec.convert(patch.header, Header)
    events = game.events[:start] + patch.events + game.events[len(game.events) - end :]
    return Snapshot(patch.number, header, events) if patch.number else Snapshot()


def _took_place(before: Snapshot, meant: Snapshot, found: Snapshot) -> bool:
    """Whether a change is in the log, in which others may have written since."""
    return (
        found.number == meant.number
        and meant.header in (before.header, found.header)
        and Counter(meant.beyond(before)) <= Counter(found.beyond(before))
        and Counter(before.beyond(meant)) <= Counter(before.beyond(found))
    )
