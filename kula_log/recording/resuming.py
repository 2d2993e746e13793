"""Deciding whether a file can be recorded into, and what its unended last line is."""

import re
from pathlib import Path
from typing import Final

from engine.events import Event
from engine.game import Game
from engine.problems import KulaError, UsageError
from engine.replay import replay
from kula_log.formats.detection import GZIP, ZIP
from kula_log.formats.files import format_of, parse
from kula_log.recording.log_text import LogText

# Only a recorder writes the date into a line's time, and it confirms no line before its end.
_RECORDERS_TIME: Final = re.compile(r"\[\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\]")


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


def is_torn(whole: Game, text: LogText, confirmed: list[Event]) -> bool:
    """Whether the tail is a write that was cut off, and not just a line without its line end."""
    if not text.opens_before_tail:  # without it there is no game, so its own fault is the news
        return False
    number = len(text.lines) + 1
    if whole.source.unreadable:
        return any((fault.line or number) >= number for fault in whole.source.unreadable)
    if not _RECORDERS_TIME.match(text.tail_text):
        return False
    # "to Tonga: +12 vp" may have been cut to "to Ton", which reads well enough. But if this very
    # event was seen whole, then an editor has only dropped the line end.
    return not whole.events or whole.events[-1] not in confirmed


def _not_by_lines(path: Path) -> UsageError:
    better = f"{path.name.partition('.')[0] or 'friday'}.kula"
    how = (
        f'Run "kula convert {path} {path.with_name(better)}", and record into that.'
        if path.is_file()
        else f"Record into {better}, and use kula convert afterwards."
    )
    return UsageError(f"{path}: only .kula and .jsonl logs can grow a line at a time. {how}")
