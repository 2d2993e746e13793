"""What can be wrong with a log. Mistakes in a user's data are values, with a place."""

from typing import Literal, Self

from msgspec import Struct

Severity = Literal["error", "warning", "hint"]
# These doubt a heading, a time or a date, which score nothing.
HARMLESS_HINTS = ("passed-over", "doubtful-time", "doubtful-date", "time", "date")


class KulaError(Exception):
    """Input that cannot be used. The message is written for the person who gave it."""

    def with_flag_advice(self, advice: str) -> Self:
        """Add what a command's user can do. It is no part of the message, so no page shows it."""
        self.add_note(advice)
        return self


class UsageError(KulaError):
    """A request that is wrong or incomplete, where the data is not at fault."""


class IllegalEventError(KulaError):
    """An event that cannot be applied. The state is as it was before the event."""

    def __init__(self, code: str, message: str, about: str | None = None, cause: str = "") -> None:
        super().__init__(code, message, about, cause)
        self.cause = cause or message  # the message without its advice to the scribe
        self.code = code
        self.message = message
        self.about = about  # the word at fault, to find its line in a header of many lines

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    @property
    def may_stand(self) -> bool:
        """Whether marking the event `stood` would turn this error into a warning."""
        return self.code in MAY_STAND

    def problem(self, seq: int) -> "Problem":
        return Problem("error", self.code, self.message, seq, cause=self.cause)


def illegal(code: str, cause: str, advice: str, about: str | None = None) -> IllegalEventError:
    return IllegalEventError(code, f"{cause} {advice}".strip(), about, cause)


MAY_STAND = frozenset(
    {
        "no-match",
        "no-route",
        "already-gifted",
        "not-held",
        "same-kind",
        "wrong-price",
        "cannot-afford",
        "forbidden",
    }
)
# Those of them that a missed event would explain. After a gap they stand by themselves.
GAP_EXPLAINS = frozenset({"no-match", "no-route", "not-held", "cannot-afford"})


class Breach(Struct, frozen=True, gc=False):
    """A rule that an event breaks, but that the table may let stand."""

    code: str
    cause: str
    advice: str
    gap_explains: bool = False  # whatever its code


class Problem(Struct, frozen=True, gc=False):
    """An error, a warning or a hint. `seq` counts events from 1, and is 0 for the header.

    A hint is a doubt about a line that was still read. It is kept apart from a game's problems.
    """

    severity: Severity
    code: str
    message: str
    seq: int = 0
    line: int | None = None
    path: str | None = None
    cause: str = ""  # the message without its advice to the scribe, where the two are apart
    follows: int | None = None  # the line of an earlier error that may be all that is wrong

    @property
    def place(self) -> str:
        """Where it is in its log: "line 12", or else "event 7"."""
        return f"line {self.line}" if self.line else f"event {self.seq}"

    def __str__(self) -> str:
        place = f"{self.path or 'log'}:{self.line}" if self.line else self.path
        return f"{place or f'event {self.seq}'}: {self.severity} {self.code}: {self.message}"


class UnreadableError(KulaError):
    """Text that cannot be read with certainty. The reader that catches it knows the line."""
