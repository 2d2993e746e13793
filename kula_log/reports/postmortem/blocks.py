"""The parts that a post-mortem is made of. All text is plain: whoever shows it must keep it so."""

from collections.abc import Sequence
from typing import Final, Literal

from msgspec import Struct

from kula_log.render.charts.style import Spec
from kula_log.render.wording import turn_name

Cell = str | int | float | None
EVENT: Final = "Event"  # the heading of a column of seqs, which link into the replay
GAME_ID: Final = "Id"  # the heading of a column of other games' ids, which link to their replays


class Headline(Struct, frozen=True):
    text: str


class Remark(Struct, frozen=True):
    text: str


class Notice(Struct, frozen=True):
    tone: Literal["success", "info", "warning", "error"]
    text: str


class Findings(Struct, frozen=True):
    """The designer's questions in a few words each, with their answers."""

    answers: dict[str, str]


class Highlight(Struct, frozen=True):
    """An event worth opening in the replay."""

    seq: int
    turn: int
    title: str
    text: str
    basis: str  # what the claim rests on

    @property
    def place(self) -> str:
        return f"{turn_name(self.turn)}, event {self.seq}"


class Figure(Struct, frozen=True):
    """A chart. With `key`, a click on it selects a `moment`, and the key is unique on the page."""

    title: str
    caption: str
    spec: Spec
    key: str | None = None


class Pair(Struct, frozen=True):
    """One or two figures of half the page's width."""

    figures: Sequence[Figure]


class Story(Struct, frozen=True):
    """A chart, and beside it the moments that are numbered on it."""

    figure: Figure
    moments: Sequence[Highlight]


class PlayerNote(Struct, frozen=True):
    """How one player played, with their costliest decisions."""

    name: str
    text: str
    mistakes: Sequence[Highlight]


class Table(Struct, frozen=True):
    """`name` is unique on the page, and names the CSV file. A folded table opens on a click."""

    name: str
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    folded: bool = False


Block = Headline | Remark | Notice | Findings | Story | PlayerNote | Figure | Pair | Table


class Section(Struct, frozen=True):
    anchor: str
    title: str
    blocks: Sequence[Block]
    folded: bool = False
