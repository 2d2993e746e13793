"""The folder that the Record page may write in, and the logs there that can be recorded into."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import Final

from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.words import count as counted, quote
from kula_log.formats.detection import format_of
from kula_log.formats.files import find_logs, parse_piece, split_games
from kula_log.recording.log_text import require_recordable
from kula_log.support.files import samples_folder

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


def latest_games(folder: Path, *, deep: bool) -> Iterator[tuple[Path, Replay]]:
    """Yield each log that can be recorded into, with its last game, the latest first."""
    found = []
    for path in find_logs([folder]) if deep else folder.glob("[!.]*"):
        with suppress(KulaError, OSError):
            require_recordable(log_in(folder, path.relative_to(folder).as_posix()))
            if path.is_file() and (status := path.stat()).st_size <= _LARGEST:
                found.append((status.st_mtime_ns, path))
    for _, path in sorted(found, reverse=True)[:_LOOKED_AT]:
        with suppress(KulaError):
            for piece in deque(split_games(path), maxlen=1):
                if (result := replay(parse_piece(piece))).names:
                    yield path, result


def about(result: Replay) -> str:
    # A torn line breaks a log until it is resumed, so a broken one is offered too.
    states = {"broken": "stops at an error", "finished": "finished"}
    state = states.get(result.status) or counted(len(result.events), "event")
    return f"{result.game.title} · {state}"
