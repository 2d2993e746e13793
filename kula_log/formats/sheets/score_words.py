"""What the words on a score sheet mean.

Each total has a turn, a player and a track. A label holds those that a heading or a row gives.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Final, NamedTuple

from engine.words import fold
from kula_log.formats.sheets.cells import Row, heading_key, is_error, plain_number
from kula_log.formats.vocabulary import TRACKS

FINAL: Final = -1  # the turn of a row or column of final totals
KEYS: Final = {
    **dict.fromkeys(("turn", "round", "rnd", "turn no", "round no", "turn number"), "turn"),
    **dict.fromkeys(("round number", "rd", "end of turn", "after turn"), "turn"),
    **dict.fromkeys(("player", "name", "player name", "who"), "player"),
    **dict.fromkeys(("track", "type", "measure", "metric"), "track"),
    **dict.fromkeys(("note", "notes", "comment", "comments", "remarks"), "note"),
    "#": "comment",
}
# What a sheet may work out for itself. The engine works it out again.
DERIVED: Final = ("score", "final score", "multiplier", "rank", "place", "winner", "won", "seat")
DASHES: Final = ("-", "–", "—")
PAIR: Final = re.compile(r"([^/|]+)[/|]([^/|]+)")
PAIR_ORDER: Final = re.compile(r"\(?\b(prestige|vps?) ?[/,|] ?(prestige|vps?)\b\)?", re.IGNORECASE)

_MISSING = re.compile(r"n[/.]?a\.?|nan|null|none|nil|missing|unknown|tbd|[-–—?.…_/ ]+")
_SUMMARY = re.compile(
    r"(sub|grand )?tota+l(s|e|es|t|i|en)?|sum[ms]?[ae]?|somm[ae]|averages?|avg|mean|median|combined"
    r"|(ins)?gesamt(summe)?|durchschnitt|mittelwert|schnitt|moyenne|promedio|gemiddelde|medel"
    r"|razem|średnia|celkem|yhteensä|keskiarvo|toplam|összesen|итого?|всего|сумма|среднее"
    r"|合計|合计|总计|總計|平均|합계|평균|σ|difference|diff|spread|margin|gap|lead|minutes|duration"
)
_SUMMARY_OR_NAME = re.compile(
    r"max(imum)?|min(imum)?|best|worst|high(est)?|low(est)?|m[eé]dia|som[a]?|all"
)
_EMPTY_SEAT = re.compile(r"(.* |p|player|seat)?[0-9]|player( .)?|name|empty|unused|spare|nobody|")
# What a spreadsheet makes of 4/6: 06-Apr, Sep-20, 2026-04-06, 4/6/2026, or the day's number.
_DATE = re.compile(
    r"\d\d?[-. /]+[^\W\d]{3,4}\.?(-\d+)?|[^\W\d]{3,4}[-. ]+\d\d?|\d+([-/.]\d+){2}|[1-6]\d{4}"
)
_NAMED_TURNS = {
    **dict.fromkeys(("start", "opening", "setup"), 0),
    **dict.fromkeys(("final", "total", "totals", "end"), FINAL),
}
_TURN = re.compile(r"(?:turn|round|rnd|t|r)? ?([0-9]{1,6})(?: 0|st|nd|rd|th)?")
_GAP = r"[\s_:./,(\[–—-]++"
_EXTRA = r"(?:(?:running|total|cumulative|final)[\W_]+)*"
_TRACK_WORDS = (
    r"prestige(?:[ _](?:points?|track|pts))?|pp|vps?|victory(?:[ _](?:points?|pts))?",
    r"fish|shells?",  # tried later, since a player may be called Fish
    r"score|multiplier|rank",
)
_TRACK_AT = [
    re.compile(pattern, re.IGNORECASE)
    for words in _TRACK_WORDS
    for pattern in (
        # A full stop before a space belongs to the name, as in "B.J. prestige".
        rf"(?P<rest>.*?)(?:['’]s)?(?:^|(?!\. ){_GAP}){_EXTRA}(?P<track>{words})(?: total)?[)\]]?:?",
        rf"{_EXTRA}(?P<track>{words}){_GAP}(?P<rest>[^(]*\(.*?\)|.*?)[)\]]?",
    )
]


class Label(NamedTuple):
    """What a heading or a row says of the totals under or beside it."""

    turn: int | None = None
    player: str | None = None
    track: str | None = None  # or "derived"

    def over(self, other: "Label") -> "Label":
        turn = other.turn if self.turn is None else self.turn
        return Label(turn, self.player or other.player, self.track or other.track)


def turn_in(text: str) -> int | None:
    if text[0] in "-−–":
        return None
    key = unicodedata.normalize("NFKC", heading_key(plain_number(text)))
    found = _TURN.fullmatch(key)
    return int(found[1]) if found else _NAMED_TURNS.get(key)


def label(text: str, *, turns: bool = False) -> Label:
    """Read a heading such as "Ana VP" or "prestige (Ana)", or with `turns` "Turn 3"."""
    name, track = _name_and_track(text[:200])
    if turns and name and (turn := turn_in(name)) is not None:
        return Label(turn, None, track)
    return Label(None, name or None, track)


@lru_cache(maxsize=1024)
def _name_and_track(text: str) -> tuple[str, str | None]:
    text = " ".join(PAIR_ORDER.sub("", text).split())
    for pattern in _TRACK_AT:
        if found := pattern.fullmatch(text):
            word = re.split("[ _]", fold(found["track"]))[0]
            track = TRACKS.get(word) or {"pp": "prestige", "victory": "vp"}.get(word, "derived")
            nameless = fold(found["rest"]) in ("total", "running", "final")
            return "" if nameless else found["rest"], track
    return text, None


def lone_track(row: Row) -> str | None:
    """Return the track that a row names by itself, as the title of a table."""
    said = label(next(iter(row.cells.values()))) if len(row.cells) == 1 else Label()
    return None if said.player or said.track == "derived" else said.track


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no value, as "n/a" does."""
    return bool(_MISSING.fullmatch(cell.lower()))


def is_score(cell: str) -> bool:
    """Whether a cell looks like a total, even a faulty one, and not like a word."""
    return (
        bool(re.match(r"\W?\d|(?i:prestige|vp)\W*\d", cell)) or is_missing(cell) or is_error(cell)
    )


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_summary(text: str) -> bool:
    """Whether a name is that of a sum, an average or the like, as "Total" and "Table avg" are."""
    return text in ("∑", "Ø", "⌀") or any(map(_SUMMARY.fullmatch, heading_key(text).split()))


def may_be_summary(name: str) -> bool:
    """Whether a name may be a person's or a statistic's, as "Max" may."""
    return bool(_SUMMARY_OR_NAME.fullmatch(heading_key(name)))


def names_no_one(name: str) -> bool:
    """Whether a name is what a blank form calls a seat, as "Player 4" is."""
    return is_missing(name) or bool(_EMPTY_SEAT.fullmatch(heading_key(name)))
