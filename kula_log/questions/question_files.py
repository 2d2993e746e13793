"""Reading question files. docs/questions.md says how to write one."""

import re
from functools import cache
from pathlib import Path
from typing import Final

from msgspec import Struct

from engine.problems import KulaError, UsageError
from engine.words import quote, suggest
from kula_log.formats.errors import UnreadableError
from kula_log.formats.files import MISSING
from kula_log.formats.text import whole_text

WIN_RATE: Final = "win rate"

_FOLDER: Final = Path(__file__).with_name("sql")
_PART: Final = re.compile(r"^-- part \((.+?)\): *(\S.*)\n((?:--.*\n)*)", re.MULTILINE)
_SWEEP: Final = re.compile(r"^-- sweep: *((?:.*\n)+?)-- +(kula .*?) *\n", re.MULTILINE)
_HEADLINE: Final = re.compile(r"^-- headline: *(\S.*?) *\n", re.MULTILINE)
_SCORED: Final = re.compile(
    r"\b(won|win_share|score|\w*rank|lead_changes|lock_in\w*|runaway|recipient_out)\b"
)
_LAST_SEMICOLON: Final = re.compile(r";((?:--.*\n|\s)*)\Z")
_COMMENTS: Final = re.compile(r"(?:--.*\n|\s*\n)*")


class Part(Struct, frozen=True):
    """One table or chart of an answer. All its figures have one unit."""

    title: str
    unit: str
    note: str
    sql: str

    @property
    def is_share(self) -> bool:
        return self.unit == WIN_RATE or self.unit.startswith("share")


class SuggestedSweep(Struct, frozen=True):
    """A command that settles what logs cannot."""

    purpose: str
    command: str


class Question(Struct, frozen=True):
    name: str
    number: int | None
    title: str
    note: str
    headlines: tuple[str, ...]  # the labels of the figures that sum it up
    shared_sql: str  # a WITH clause that all parts may use
    parts: tuple[Part, ...]
    sweeps: tuple[SuggestedSweep, ...]

    @property
    def needs_winners(self) -> bool:
        """Whether it rests on scores, and so on the multiplier's brackets."""
        return any(map(_SCORED.search, (self.shared_sql, *(part.sql for part in self.parts))))


@cache
def questions() -> tuple[Question, ...]:
    """Return the ready-made questions, in order."""
    return tuple(_read(path) for path in sorted(_FOLDER.glob("*.sql")))


def find_question(name: str | int | Path) -> Question:
    """Return a question by its name, its number, or the path of a question file."""
    key = str(name).strip().lower().replace("_", "-")
    if key.endswith(".sql"):
        return _read(Path(str(name)))
    for question in questions():
        if key.lstrip("0") == str(question.number) or key == question.name:
            return question
    hint = suggest(key, (question.name for question in questions()))
    raise UsageError(f'There is no question {quote(name)}. {hint} "kula ask" lists them.')


def read_sql(path: Path) -> str:
    """Return a file of SQL, however an editor saved it."""
    try:
        with path.open("rb") as stream:
            return whole_text(stream)
    except (FileNotFoundError, NotADirectoryError):
        raise KulaError(f"{path}: {MISSING}") from None
    except OSError as error:
        raise KulaError(f"{path}: cannot be read: {error.strerror}.") from None
    except UnreadableError as error:
        raise KulaError(f"{path}: cannot be read: {error}") from None


def _read(path: Path) -> Question:
    head, *pieces = _PART.split(read_sql(path) + "\n")
    shared_sql = _COMMENTS.sub("", head, count=1)
    comments = head.removesuffix(shared_sql)
    title, _, note = _SWEEP.sub("", _HEADLINE.sub("", comments)).strip().partition("\n")
    parts = tuple(
        Part(heading.strip(), unit, _prose(remark), _LAST_SEMICOLON.sub(r"\1", sql).strip())
        for unit, heading, remark, sql in zip(*(pieces[at::4] for at in range(4)), strict=True)
    )
    if not _prose(title) or not parts:
        raise KulaError(
            f'{path}: a question file begins with "-- The question?", and has a line such as'
            ' "-- part (turns): Length" before each query.'
        )
    if len({part.title for part in parts}) < len(parts):
        raise KulaError(f"{path}: two parts have the same title. Tell them apart.")
    number, _, name = path.stem.partition("-")
    numbered = number.isdecimal() and name
    return Question(
        name if numbered else path.stem,
        int(number) if numbered else None,
        _prose(title),
        _prose(note),
        tuple(label.strip() for line in _HEADLINE.findall(comments) for label in line.split(";")),
        shared_sql.strip(),
        parts,
        tuple(
            SuggestedSweep(_prose(purpose), command)
            for purpose, command in _SWEEP.findall(comments)
        ),
    )


def _prose(comments: str) -> str:
    return " ".join(re.sub(r"^--", "", comments, flags=re.MULTILINE).split())
