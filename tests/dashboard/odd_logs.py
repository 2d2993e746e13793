"""Invented logs at the edges of what the pages must show."""

import json

from openpyxl import Workbook
from openpyxl.styles import Font

MARKUP_NAMES = [
    "<img src=/fetched.png>",
    "![x](/fetched.png)",
    "**b** :red[x] $y$ :smile: -> a@b.test",
    "\x1b[31mRed",
    "</svg><script>x()</script>",
    "W" * 100,
]


def jsonl(header, *events):
    lines = [{"type": "game", "format": 1, "origin": "invented", **header}, *events]
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def markup_game():
    """Six players, whose names are also the islands', the title's and the notes'."""
    names = MARKUP_NAMES
    header = {
        "id": "markup",
        "players": names,
        "title": " ".join(names[:3]),
        "rules": {"prestige_end": 1000, "opening_passes": 1},
        "start": {"fish": 90, "shells": 90},
        "track_markets": True,
    }
    gift = {"type": "gift", "player": names[0], "kind": "shell", "size": "large"}
    return jsonl(
        header,
        *({"type": "explore", "player": name, "route": [name, "Tonga"]} for name in names),
        {"type": "market", "colour": names[0], "at": "Tonga", "change": 2},
        {"type": "market", "colour": names[0], "at": names[4]},
        {"type": "build", "player": names[4], "piece": "kahuna", "at": "Tonga"},
        {"type": "note", "text": " ".join(names)},
        {
            "type": "deliver",
            "player": names[0],
            "colour": names[0],
            "path": [names[4], "Tonga"],
            "changes": [{"player": names[0], "vp": 2, "why": names[1]}],
        },
        *(gift | {"to": name, "source": "bought"} for name in names[1:]),
        {"type": "check", "player": names[1], "vp": 99},
        {"type": "end", "cause": names[0]},
    )


SCORE_SHEET = jsonl(
    {"id": "sheet", "players": ["Ana", "Ben"], "score_sheet": True, "position": {"turn": 1}},
    {"type": "adjust", "changes": [{"player": "Ana", "prestige": 12, "vp": 9}]},
    {"type": "rot"},
    {"type": "adjust", "changes": [{"player": "Ben", "prestige": -3, "vp": 20}]},
    {"type": "rot"},
)

BROKEN = """id broken
players Ana, Ben
resume turn 2
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
Ana delivers Fiji > Tonga
Ana gives Ben bought large shell
Ben returns small fish
rot
"""

ODD_LOGS = {
    "markup.jsonl": markup_game(),
    "sheet.jsonl": SCORE_SHEET,
    "broken.kula": BROKEN,
    "three-lines.kula": "id three-lines\nplayers Ana, Ben, Cy\nAna explores Fiji > Tonga\n",
    "no-events.kula": "id no-events\nplayers Ana, Ben\n",
    "no-players.kula": "This is a shopping list\n",
}


def write_sheet_with_a_hint(path):
    """Write a score sheet whose last row is struck out."""
    book = Workbook()
    book.active.append(["turn", "player", "prestige", "vp"])
    for row in ([1, "Ana", 3, 5], [1, "Ben", 2, 7], [2, "Ana", 99, 99]):
        book.active.append(row)
    for cell in book.active[4]:
        cell.font = Font(strike=True)
    book.save(path)
