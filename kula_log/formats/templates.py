"""Logs to fill in by hand. Each reads as a game that has not yet begun."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Final, get_args

from engine.events import EVENT_TYPES, KINDS, SIZES, Piece, Source
from engine.game import Game
from engine.header import Header
from engine.problems import UnreadableError, UsageError
from kula_log.formats.detection import format_of
from kula_log.formats.fields import build
from kula_log.formats.files import writing
from kula_log.formats.notation.writer import Writer
from kula_log.formats.sheets import writer as sheets
from kula_log.formats.sheets.cells import Cell, protect

_TURNS: Final = 15
_BRACKETS: Final = (
    '# If you know the brackets, add to "rules", for example: multiplier_steps 8 16 24'
)
_TYPES: Final = (
    *EVENT_TYPES,
    "players",
    "title",
    "date",
    "rules",
    "start",
    "tag",
    "resume",
    "winner",
)


def write_template(path: Path, players: Sequence[str], *, scores: bool = False) -> None:
    """Write an event sheet, a score sheet or a `.kula` file, as the name and `scores` say."""
    kind = format_of(path) or ""
    if kind not in ("csv", "tsv", "xlsx", *(() if scores else ("kula",))):
        endings = ".xlsx, .csv or .tsv" if scores else ".xlsx, .csv, .tsv or .kula"
        raise UsageError(f"There is no such template. End {path} in {endings}.")
    try:
        header = build(Header, {"players": list(players)})
    except UnreadableError as error:
        raise UsageError(str(error)) from None
    with writing(path) as stream:
        if kind == "kula":
            stream.write(_notation(header).encode())
        elif scores:
            _score_sheet(header, kind, stream)
        else:
            _event_sheet(header, kind, stream)


def _notation(header: Header) -> str:
    one, two = (Writer(header).player(name) for name in header.players[:2])
    lines = (
        "# The header: the players in seat order, then anything else that you want to say.",
        *Writer(header).header_lines(),
        "# title Friday playtest",
        "# date 2026-03-13",
        "# start 5 fish 5 shells",
        _BRACKETS,
        "",
        "# Then a line for each event. These are examples; a # begins a comment.",
        f"# {one} explores Fiji > Tonga",
        f"# {two} builds kahuna at Tonga: -6 shells",
        f"# {one} delivers red Fiji > Tonga: +2 vp, {two} +1 shell for production",
        f"# {one} gives {two} bought small fish",
        f"# {two} enhances shell",
        f"# {two} returns large shell",
        f"# check {one} 12 prestige 9 vp",
        f"# {two} passes",
        "# rot",
        "# For example, after missed play, say where it goes on and what the pegs show.",
        "# resume turn 4",
        f"# {one} has 21 prestige 30 vp",
        "# At the end, say who won.",
        f"# winner {one}",
        "# Never write kula points or prices: they are worked out for you.",
    )
    return "\n".join(lines) + "\n\n"


def _event_sheet(header: Header, kind: str, stream: io.BufferedIOBase) -> None:
    one, two = map(protect, header.players[:2])
    pay = protect(f"{Writer(header).player(header.players[0])} +2 vp")
    gift: dict[str, Cell] = {"kind": "fish", "size": "small", "source": "bought"}
    examples: list[dict[str, Cell]] = [
        {"type": "# title", "text": "Friday playtest"},
        {"type": "# date", "text": "13 March 2026"},
        {"type": "# start", "text": "5 fish 5 shells"},
        {"type": _BRACKETS},
        {"type": "# A row whose type begins with # is an example. Write your own below them."},
        {"type": "# explore", "player": one, "path": "Fiji > Tonga"},
        {"type": "# deliver", "player": one, "colour": "red", "path": "Tonga", "changes": pay},
        {"type": "# gift", "player": one, "to": two, **gift},
        {"type": "# enhance", "player": two, "kind": "shell"},
        {"type": "# reciprocate", "player": two, "kind": "shell", "size": "large"},
        {"type": "# build", "player": two, "piece": "kahuna", "at": "Tonga"},
        {"type": "# check", "player": one, "prestige": 12, "vp": 9},
        {"type": "# pass", "player": two},
        {"type": "# rot"},
        {"type": "# For example, after missed play, say where it goes on and what the pegs show."},
        {"type": "# resume", "text": "turn 4"},
        {"type": "# has", "player": one, "text": "21 prestige 30 vp"},
        {"type": "# winner", "text": one},
    ]
    menus = {"type": _TYPES, "kind": KINDS, "size": SIZES, "stood": ("yes",)}
    menus |= {"source": get_args(Source), "piece": get_args(Piece)}
    choices = {list(sheets.COLUMNS).index(column): words for column, words in menus.items()}
    rows = [*sheets.rows([Game(header)]), *map(sheets.row, examples)]
    sheets.write_sheet(rows, kind, stream, choices=choices)


def _score_sheet(header: Header, kind: str, stream: io.BufferedIOBase) -> None:
    totals = [protect(f"{name} {track}") for name in header.players for track in ("prestige", "VP")]
    rows: list[list[Cell]] = [["Running totals"], ["turn", *totals, "notes"]]
    rows += ([turn] for turn in range(1, _TURNS + 1))
    rows.append(['# If you write what each turn added, change the title to "Gains".'])
    rows.append(['# At the top you may add "Winner: NAME" and "Rules: multiplier_steps 8 16 24".'])
    widths = [6, *(len(heading) + 3 for heading in totals), 40]
    sheets.write_sheet(rows, kind, stream, widths, as_text=False, titles=1)
