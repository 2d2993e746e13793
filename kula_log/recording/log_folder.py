"""The folder that the Record page may write in, and the logs there that can be resumed."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import Final

from engine.problems import KulaError
from engine.replay import replay
from engine.words import count as counted, quote
from kula_log.formats.files import find_logs, format_of, parse_piece, split_games
from kula_log.recording.resuming import require_recordable
from kula_log.support.file_stamp import FileStamp
from kula_log.support.samples import samples_folder

_LOOKED_AT: Final = 200  # of the most recently changed files
_LARGEST: Final = 4 << 20  # a file past this size is a collection, not a game in progress
_NOT_IN_A_NAME: Final = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[.~]')


def is_samples(path: Path) -> bool:
    return path.resolve().is_relative_to(samples_folder().resolve())


def log_in(folder: Path, name: str) -> Path:
    """Return the log that a name stands for, unless it leads out of the folder."""
    path = folder / name
    try:
        inside = path.resolve().is_relative_to(folder.resolve())
    except (OSError, RuntimeError, ValueError):  # a loop of links, or a NUL in the name
        inside = False
    if not inside:
        raise KulaError(f"{quote(name)} is not in {folder}, and this page records only there.")
    if is_samples(path):
        raise KulaError("The bundled samples are never changed. Record into a folder of your own.")
    return path


def new_log_in(folder: Path, name: str) -> Path:
    """Return where a new log of this name goes. It is a `.kula` unless the name says otherwise."""
    name = name.strip()
    if not name or len(name) > 120 or _NOT_IN_A_NAME.search(name):
        raise KulaError(f"{quote(name)} cannot name a file. Write as in friday.kula.")
    return log_in(folder, name if format_of(name) else f"{name}.kula")


def free_name(folder: Path, day: date) -> str:
    names = (f"{day}{f'-{number}' if number > 1 else ''}.kula" for number in count(1))
    return next(name for name in names if not (folder / name).exists())


def unfinished(folder: Path, *, deep: bool) -> Iterator[tuple[str, str]]:
    """Yield the name and a description of each log that is not finished, the latest first."""
    found = []
    for path in find_logs([folder]) if deep else folder.glob("[!.]*"):
        with suppress(KulaError, OSError):
            name = path.relative_to(folder).as_posix()
            require_recordable(log_in(folder, name))
            if path.is_file() and (stamp := FileStamp.of(path.stat())).size <= _LARGEST:
                found.append((stamp.modified, name, stamp))
    for _, name, stamp in islice(sorted(found, reverse=True), _LOOKED_AT):
        with suppress(KulaError):
            if about := _describe(folder / name, stamp):
                yield name, about


@lru_cache(maxsize=2 * _LOOKED_AT)
def _describe(path: Path, _stamp: FileStamp) -> str | None:
    result = replay(parse_piece(deque(split_games(path), maxlen=1)[0]))
    if result.status == "finished" or not result.header.players:
        return None
    # A torn line breaks a log until it is resumed, so a broken one is offered too.
    state = (
        "stops at an error" if result.status == "broken" else counted(len(result.events), "event")
    )
    return f"{result.game.title}, {state}"
