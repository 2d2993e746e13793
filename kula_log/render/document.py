"""What a feature has to say, as blocks that a terminal, an HTML file or the dashboard can show.

A feature knows no renderer or theme. All text is plain: whoever shows it must keep it so.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, Literal

from markupsafe import Markup
from msgspec import Struct

from engine.problems import Problem
from engine.replay import Replay
from engine.words import count
from kula_log.render.charts.style import Spec
from kula_log.render.wording import origin_label

Cell = str | int | float | None
# Columns with these headings have players' colours, or link to an event or to another game.
PLAYER, EVENT, GAME_ID = "Player", "Event", "Id"
MOST_EVENTS: Final = 3000  # in one page: several times what a real game has


class Headline(Struct, frozen=True):
    text: str


class Paragraph(Struct, frozen=True):
    text: str


class Remark(Struct, frozen=True):
    """Small print."""

    text: str


class Notice(Struct, frozen=True):
    tone: Literal["success", "info", "warning", "error"]
    text: str


class Command(Struct, frozen=True):
    """A line to type, and what it is for. No other block names a flag, and no page shows this."""

    purpose: str
    line: str


class Bullets(Struct, frozen=True):
    items: Sequence[str]


class Highlight(Struct, frozen=True):
    """An event worth opening in the replay."""

    seq: int
    place: str
    title: str
    text: str


class Highlights(Struct, frozen=True):
    """Events that are numbered from 1, as a chart beside them may show."""

    title: str
    items: Sequence[Highlight]


class Definition(Struct, frozen=True):
    """A question or a name, and what is said of it. `link` is the anchor of a section."""

    term: str
    text: str
    highlights: Sequence[Highlight] = ()
    link: str = ""


class EventLine(Struct, frozen=True):
    """A line of a play-by-play, to which the document's links to its event lead."""

    seq: int
    text: str
    changes: Sequence[str]
    problems: Sequence[Problem]


class Table(Struct, frozen=True):
    """`name` is unique in the document, and names the CSV file, which `csv` may fill otherwise."""

    name: str
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    folded: bool = False
    csv: Callable[[], str] | None = None
    figures: bool = False  # whether every column but the first has numbers, though as text

    def to_the_right(self) -> list[bool]:
        """Say of each column whether it holds numbers."""
        return [
            (self.figures and at > 0) or any(isinstance(row[at], int | float) for row in self.rows)
            for at in range(len(self.headings))
        ]


class Chart(Struct, frozen=True):
    """With a `key`, which is unique in the document, a click selects an event as `moment`.

    `seqs` maps those to the game's own, if they differ. A terminal shows only the `table`.
    """

    title: str
    caption: str
    spec: Spec
    key: str | None = None
    seqs: Sequence[int] = ()
    table: Table | None = None


class Bar(Struct, frozen=True):
    """Text on a bar of a seat's colour, which takes `length` of its room. It may lead to `seq`."""

    text: str
    seat: int
    tip: str = ""
    length: float = 1
    look: Literal["solid", "faint", "hollow"] = "solid"
    seq: int | None = None


class Bars(Struct, frozen=True):
    """A table of named rows, in whose cells bars share the room. A terminal leaves it out."""

    title: str
    headings: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Sequence[Bar]]]]
    has_totals: bool = False  # in its last row


class Columns(Struct, frozen=True):
    """Blocks side by side, at most so many `across`, where there is room."""

    blocks: Sequence["Block"]
    across: int = 2


class EmbeddedBoard(Struct, frozen=True):
    """The replay board with its script, for a page that has no server."""

    markup: Markup
    script_hash: str  # as a Content-Security-Policy names it


class Section(Struct, frozen=True):
    """A folded section opens on a click, so a terminal leaves it out. `anchor` is unique."""

    anchor: str
    title: str
    blocks: Sequence["Block"]
    folded: bool = False


Block = (
    (Headline | Paragraph | Remark | Notice | Command | Bullets | Highlights | Definition)
    | (EventLine | Table | Chart | Bars | Columns | EmbeddedBoard | Section)
)  # fmt: skip


class Document(Struct, frozen=True):
    """`origin` says if its games were not played at a table."""

    title: str
    blocks: Sequence[Block]
    facts: Sequence[str] = ()
    origin: str | None = None
    players: Sequence[str] = ()
    is_handout: bool = False  # to be printed on one side of paper

    @classmethod
    def of_game(cls, result: Replay, blocks: Sequence[Block]) -> "Document":
        header, facts = result.header, [str(result.header.date or "")]
        if header.players:
            facts += count(len(header.players), "player"), f"rules: {header.rules.label}"
            facts.append("partial log" if result.partial else "")
        if header.simulation:
            facts.append(f"bots: {', '.join(dict.fromkeys(header.simulation.bots))}")
        facts = list(filter(None, facts))
        return cls(result.game.title, blocks, facts, origin_label(header), header.players)

    @classmethod
    def of_many(cls, title: str, documents: Iterable["Document"]) -> "Document":
        """Make each document a section of one."""
        sections = [
            Section(f"game-{number}", each.title, [Remark(each.byline), *each.blocks])
            for number, each in enumerate(documents, 1)
        ]
        return cls(title, sections)

    @property
    def byline(self) -> str:
        return " | ".join(filter(None, [self.origin, *self.facts]))


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.2f}"
    return "" if cell is None else str(cell)
