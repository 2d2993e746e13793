"""The parts that a post-mortem is made of. All text is plain: whoever shows it must keep it so."""

from collections.abc import Sequence
from typing import Final, Literal

from msgspec import Struct

from kula_log.render.charts.style import Spec
from kula_log.render.wording import turn_name

Cell = str | int | float | None
EVENT: Final = "Event"  # the heading of a column of seqs, which link into the replay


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

    @property
    def place(self) -> str:
        return f"{turn_name(self.turn)}, event {self.seq}"


class Highlights(Struct, frozen=True):
    title: str
    events: Sequence[Highlight]


class Figure(Struct, frozen=True):
    """A chart. With `key`, a click on it selects a `moment`, and the key is unique on the page."""

    title: str
    caption: str
    spec: Spec
    key: str | None = None


class Pair(Struct, frozen=True):
    """One or two figures of half the page's width."""

    figures: Sequence[Figure]


class Table(Struct, frozen=True):
    """`name` is unique on the page, and names the CSV file. A folded table opens on a click."""

    name: str
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    folded: bool = False


Block = Headline | Remark | Notice | Findings | Highlights | Figure | Pair | Table


class Section(Struct, frozen=True):
    anchor: str
    title: str
    blocks: Sequence[Block]
