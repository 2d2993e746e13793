"""Reading question files. docs/writing-questions.md says how to write one."""

import re
from functools import cache
from pathlib import Path
from typing import Final

from msgspec import Struct

from engine.problems import KulaError, UnreadableError, UsageError
from engine.words import quote, suggest
from kula_log.formats.files import MISSING
from kula_log.formats.text import whole_text

WIN_RATE: Final = "win rate"
EVEN_CHANCE: Final = "even chance"
PERSON: Final = "person"
SLOT: Final = re.compile(r"\{(?P<name>[^{}|]+)(?:\|(?P<unit>[^{}]*))?\}")

MAIN_MEASURES: Final = Path(__file__).with_name("main_measures.sql")

_FOLDER: Final = Path(__file__).with_name("sql")
_PART: Final = re.compile(r"^-- part \((.+?)\): *(\S.*)\n((?:--.*\n)*)", re.MULTILINE)
_SWEEP: Final = re.compile(r"^-- sweep: *((?:.*\n)+?)-- +(kula .*?) *\n", re.MULTILINE)
# Such a line goes on over any indented lines below it.
_KEYED: Final = re.compile(
    r"^-- (headline|answer|else|verdict|no verdict|about(?=: *people *$))"
    r": *(\S.*\n(?:--  +\S.*\n)*)",
    re.MULTILINE,
)
_VERDICT: Final = re.compile(rf"(.+?) *([<>]) *(-?\d*\.?\d+%?|{EVEN_CHANCE}) *: *(.+)")
_SCORED: Final = re.compile(
    r"\b(won|win_share|score|comeback|margin|\w*rank|lead_changes|lock_in\w*|runaway|recipient_out)\b"
)
_FOLLOWED: Final = re.compile(r"\bFROM\s+followed\b", re.IGNORECASE)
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


class Statement(Struct, frozen=True):
    """A piece of the sentence that answers a question, with a `SLOT` for each of its figures."""

    text: str
    otherwise: str | None = None  # said instead if the games lack one of the figures
    figure: str | None = None  # a figure to put after the text, which then has no slots

    @property
    def names(self) -> list[str]:
        return [self.figure] if self.figure else [slot["name"] for slot in SLOT.finditer(self.text)]


class Verdict(Struct, frozen=True):
    """A claim to make if a figure is above, or below, a mark by more than luck would put it."""

    figure: str
    above: bool
    mark: float | None  # None for an even chance
    claim: str


class Question(Struct, frozen=True):
    name: str
    number: int | None
    title: str
    note: str
    headlines: tuple[str, ...]  # the labels of the figures that sum it up
    shared_sql: str  # a WITH clause that all parts may use
    parts: tuple[Part, ...]
    sweeps: tuple[SuggestedSweep, ...]
    statements: tuple[Statement, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    no_verdict: str = ""  # said if the verdicts were tested and none stands
    about_people: bool = False  # and so it pools rule sets, which people outlast

    @property
    def follows_person(self) -> bool:
        return self.about_people and any(_FOLLOWED.search(sql) for sql in self._queries())

    @property
    def needs_winners(self) -> bool:
        """Whether it rests on scores, and so on the multiplier's brackets."""
        return any(map(_SCORED.search, self._queries()))

    def _queries(self) -> list[str]:
        return [self.shared_sql, *(part.sql for part in self.parts)]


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
    without_sweeps = _SWEEP.sub("", comments)
    keyed = [(key, _prose(text)) for key, text in _KEYED.findall(without_sweeps)]
    headlines = ";".join(text for key, text in keyed if key == "headline").split(";")
    title, _, note = _KEYED.sub("", without_sweeps).strip().partition("\n")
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
        tuple(label.strip() for label in headlines if label),
        shared_sql.strip(),
        parts,
        tuple(
            SuggestedSweep(_prose(purpose), command)
            for purpose, command in _SWEEP.findall(comments)
        ),
        _statements(path, keyed),
        tuple(_verdict(path, text) for key, text in keyed if key == "verdict"),
        dict(keyed).get("no verdict", "").rstrip("."),
        "about" in dict(keyed),
    )


def _statements(path: Path, keyed: list[tuple[str, str]]) -> tuple[Statement, ...]:
    statements: list[Statement] = []
    for key, line in keyed:
        text = line.rstrip(".")
        if key == "answer":
            if {"{", "}"} & set(SLOT.sub("", text)):
                raise KulaError(f"{path}: the braces in {quote(text)} do not pair up.")
            statements.append(Statement(text))
        elif key == "else":
            if not statements:
                raise KulaError(f'{path}: "-- else:" must follow an "-- answer:" line.')
            statements[-1] = Statement(statements[-1].text, text)
    if statements and not any(set(each.names) - {EVEN_CHANCE} for each in statements):
        raise KulaError(
            f'{path}: no "-- answer:" line names a figure. Put a label in braces, as in'
            ' "-- answer: a game took {Length} turns".'
        )
    return tuple(statements)


def _verdict(path: Path, text: str) -> Verdict:
    if not (found := _VERDICT.fullmatch(text)):
        raise KulaError(
            f"{path}: cannot read the verdict {quote(text)}. Write it as in"
            ' "-- verdict: Length > 12: games are too long".'
        )
    figure, side, number, claim = found.groups()
    mark = None
    if number != EVEN_CHANCE:
        mark = float(number[:-1]) / 100 if number.endswith("%") else float(number)
    return Verdict(figure, side == ">", mark, claim.rstrip("."))


def _prose(comments: str) -> str:
    return " ".join(re.sub(r"^--", "", comments, flags=re.MULTILINE).split())
