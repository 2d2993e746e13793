"""What a review adds to the board, already in words. `reports.commentary` writes it."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct


class Share(Struct, frozen=True):
    """One player's win chance, as a number and as it is shown."""

    chance: float
    words: str


class Mark(Struct, frozen=True):
    """A label on a line of the play-by-play, and what is said when that line is the current one."""

    kind: Literal["mistake", "kingmaking"]
    label: str
    text: str


class Choice(Struct, frozen=True):
    """The options of one decision. The first is the one that was played."""

    number: int  # its place among the review's decisions
    heading: str
    options: Sequence[tuple[str, str, str]]  # the move, its player's chance, and perhaps a rival's
    open: bool  # or else the list is folded


class Commentary(Struct, frozen=True):
    """All is looked up by an event's seq. With no arguments, it adds nothing to the board."""

    chances: Sequence[Sequence[Share]] = ()
    marks: Mapping[int, Sequence[Mark]] = {}
    choices: Mapping[int, Sequence[Choice]] = {}
    tally: str = ""  # of the marks
    caveat: str = ""
    doubtful: bool = False
    limits: Sequence[str] = ()
    can_branch: bool = False  # whether the page can show an option that is chosen
