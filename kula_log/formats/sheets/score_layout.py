"""What a score sheet's headings say.

Each total has a turn, a player and a track. A layout says which of these a column's heading
gives and which the row gives, so long, wide and sideways sheets are all read alike.
"""

import re
import unicodedata
from typing import Final, NamedTuple

from engine.words import fold, quote, suggest
from kula_log.formats.errors import UnreadableError
from kula_log.formats.sheets.cells import Row, column_name, heading_key, restore
from kula_log.formats.sheets.header_facts import FACT_COLUMNS
from kula_log.formats.vocabulary import TRACKS

FINAL: Final = -1  # the turn of a row or column of final totals
KEYS: Final = {
    **dict.fromkeys(("turn", "round", "rnd", "turn no", "round no", "turn number"), "turn"),
    **dict.fromkeys(("round number", "end of turn", "after turn"), "turn"),
    **dict.fromkeys(("player", "name", "player name", "who"), "player"),
    **dict.fromkeys(("track", "type", "measure", "metric"), "track"),
    **dict.fromkeys(("note", "notes", "comment", "comments", "remarks"), "note"),
    "#": "comment",
}
# What a sheet may work out for itself. The engine works it out again.
DERIVED: Final = ("score", "final score", "multiplier", "rank", "place", "winner", "won", "seat")
_VALUES = ("value", "points", "total", "amount", "score")
_NAMED_TURNS = {
    **dict.fromkeys(("start", "opening", "setup"), 0),
    **dict.fromkeys(("final", "total", "totals", "end"), FINAL),
}
_TURN = re.compile(r"(?:turn|round|rnd|t|r)? ?([0-9]{1,6})(?: 0)?")
_GAP = r"[\s_:./,(\[–—-]++"
_EXTRA = r"(?:(?:running|total|cumulative)[\W_]+)*"
_TRACK_WORDS = (
    r"prestige(?:[ _](?:points?|track|pts))?|pp|vps?|victory(?:[ _](?:points?|pts))?",
    r"fish|shells?",  # tried later, since a player may be called Fish
    r"score|multiplier|rank",
)
_TRACK_AT = [
    re.compile(pattern, re.IGNORECASE)
    for words in _TRACK_WORDS
    for pattern in (
        rf"(?P<rest>.*?)(?:['’]s)?(?:^|{_GAP}){_EXTRA}(?P<track>{words})(?: total)?[)\]]?:?",
        rf"{_EXTRA}(?P<track>{words}){_GAP}(?P<rest>.*?)[)\]]?",
    )
]
_PAIR = re.compile(r"\(?\b(prestige|vps?) ?[/,] ?(prestige|vps?)\b\)?", re.IGNORECASE)


class Label(NamedTuple):
    """What a heading or a row says of the totals under or beside it."""

    turn: int | None = None
    player: str | None = None
    track: str | None = None  # or "derived"

    def over(self, other: "Label") -> "Label":
        turn = other.turn if self.turn is None else self.turn
        return Label(turn, self.player or other.player, self.track or other.track)


def turn_in(text: str) -> int | None:
    key = "" if text[0] in "-−–" else unicodedata.normalize("NFKC", heading_key(text))
    found = _TURN.fullmatch(key)
    return int(found[1]) if found else _NAMED_TURNS.get(key)


def label(text: str, *, turns: bool = False) -> Label:
    """Read a heading such as "Ana VP" or "prestige (Ana)", or with `turns` "Turn 3"."""
    text = " ".join(_PAIR.sub("", text[:200]).split())
    track = None
    if found := next(filter(None, (pattern.fullmatch(text) for pattern in _TRACK_AT)), None):
        word = re.split("[ _]", fold(found["track"]))[0]
        track = TRACKS.get(word) or {"pp": "prestige", "victory": "vp"}.get(word, "derived")
        text = "" if fold(found["rest"]) in ("total", "running") else found["rest"]
    if turns and text and (turn := turn_in(text)) is not None:
        return Label(turn, None, track)
    return Label(None, text or None, track)


def lone_track(row: Row) -> str | None:
    """Return the track that a row names by itself, as the title of a block."""
    said = label(next(iter(row.cells.values()))) if len(row.cells) == 1 else Label()
    return None if said.player or said.track == "derived" else said.track


def is_headings(row: Row) -> bool:
    keys = [KEYS.get(heading_key(text)) for text in row.cells.values()]
    return len(keys) > 1 and ("turn" in keys or ("player" in keys and _sideways(row.cells)))


def continues_headings(headings: Row, row: Row) -> bool:
    """Whether a row is the lower half of the headings, as "prestige, VP" under each name."""
    keyed = {at for at, text in headings.cells.items() if heading_key(text) in KEYS}
    same = all(row.cells.get(at, headings.cells[at]) == headings.cells[at] for at in keyed)
    rest = [text for at, text in row.cells.items() if at not in keyed]
    return same and len(rest) > 1 and not any(re.match(r"\W?\d", text) for text in rest)


def joined(upper: Row, lower: Row) -> Row:
    """Make one row of two rows of headings. An upper one spans the blanks to its right."""
    cells, spanning = {}, ""
    for column in sorted(upper.cells.keys() | lower.cells.keys()):
        above, below = upper.cells.get(column, ""), lower.cells.get(column, "")
        own = [text for text in (below, above) if heading_key(text) in KEYS | FACT_COLUMNS]
        titled = lone_track(Row(upper.line, {column: above}))  # one of two tables side by side
        spanning = "" if own and not titled else above or spanning
        cells[column] = own[0] if own else f"{spanning} {below}".strip()
    return Row(lower.line, cells)


def needs_upper(headings: Row) -> bool:
    keys = [heading_key(text) for text in headings.cells.values()]
    return len(set(keys)) < len(keys) - max(keys.count("#") - 1, 0)


class Layout:
    """The columns of one block of a score sheet."""

    def __init__(self, headings: Row, title: str) -> None:
        self.sideways = _sideways(headings.cells)
        self.values: dict[int, Label] = {}
        order = _PAIR.search(" ".join([*headings.cells.values(), title]))
        self.vp_first = bool(order and fold(order[1]) != "prestige")
        named = {column: heading_key(text) for column, text in headings.cells.items()}
        self.keys = {column: KEYS[key] for column, key in named.items() if key in KEYS}
        long = "player" in self.keys.values() and not self.sideways
        tidy = long and "track" in self.keys.values()
        for column, key in named.items():
            if column in self.keys or key in FACT_COLUMNS:
                continue
            text = headings.cells[column]
            if tidy and key in _VALUES:
                self.values[column] = Label()
            elif key in DERIVED:
                self.values[column] = Label(track="derived")
            else:
                self.values[column] = label(restore(text), turns=self.sideways)
            if self.values[column].player and (long or self.sideways):
                raise UnreadableError(
                    f"Column {column_name(column)}'s heading {quote(text)} is unknown."
                    f" {suggest(text, ('turn', 'player', 'prestige', 'vp', 'notes', 'game'))}"
                    ' To leave the column out, put "#" before its heading.'
                )
        counted = (value for value in self.values.values() if value.track != "derived")
        self.players = list(dict.fromkeys(value.player for value in counted if value.player))

    def may_restart_at(self, row: Row) -> bool:
        """Whether these could be a new block's headings, and not a player who is called Turn."""
        turns = (row.cells.get(column) for column, key in self.keys.items() if key == "turn")
        return self.sideways or not any(text and turn_in(text) is not None for text in turns)


def _sideways(headings: dict[int, str]) -> bool:
    """Whether the turns run across the sheet."""
    return any(label(text, turns=True).turn not in (None, 0, FINAL) for text in headings.values())
