"""Deciding whether a file can be recorded into, and what its unended last line is."""

from collections.abc import Sequence
from pathlib import Path

from engine.events import Event
from engine.game import Game
from engine.problems import KulaError, UsageError
from engine.replay import replay
from kula_log.formats.detection import GZIP, ZIP
from kula_log.formats.files import format_of, parse
from kula_log.formats.notation.writer import Writer
from kula_log.recording.log_text import LogText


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
