"""What the words on a score sheet mean: its headings, its rows' labels and its titles."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Final, NamedTuple, TypeVar

from engine.events import TRACKS
from engine.words import fold
from kula_log.formats.sheets.cells import heading_key, is_error, plain_number
from kula_log.formats.sheets.header_facts import FACT_COLUMNS

T = TypeVar("T")

FINAL: Final = -1  # the turn of a total that has no turn's number
# The words that settle a sheet, and what a title says that only raises the question.
TOTALS, GAINS, DOUBT = "running totals", "gains", "?"
MARKERS: Final = (*dict.fromkeys(FACT_COLUMNS.values()), "marker")  # columns that tell of a game
SCORED: Final = (*TRACKS, "points")  # "points" are VP if nothing else is
PAIR: Final = re.compile(r"([^/|]+)[/|]([^/|]+)")


def _any_of(**patterns: str) -> re.Pattern[str]:
    """Return a pattern whose `lastgroup` names the one that matched."""
    return re.compile("|".join(f"(?P<{name}>{words})" for name, words in patterns.items()))


_ROUND = "(?:turn|round|rnd|rd|runde|ronde|ronda|tour|manche|turno)"
_KEY = _any_of(
    turn=rf"(end of |after )?{_ROUND}( (no|nr|number))?",
    player="player( name)?|name|who|spieler(in)?|speler|joueur|jugador|giocatore|nom(bre)?",
    track="track|type|measure|metric",
    note="notes?|comments?|remarks",
    comment="#",
    marker=r"(play(test)?|game|match|session|table|group|heat|evening|night|day|week|date|time"
    r"|timestamp|start(ed)? (at|time)|venue|room|location|partie|spiel|tisch|datum|fecha)"
    r"( (id|no|nr|num|number|name|played|time))?",
)
_PRESTIGE = r"prestige(?:[ _]?(?:points?|track|pts|punkte))?|prestigio|pp"
_VP = r"v\.?p\.?s?|victory(?:[ _](?:points?|pts))?|siegpunkte|sp|pv|points de victoire"
_POINTS = "points|pts|punkte|puntos|punten"
_TRACK = _any_of(
    prestige=_PRESTIGE,
    vp=_VP,
    fish="fish",
    shells="shells?",
    points=_POINTS,
    winner="winners?|won( by)?|win|who won|victor|result|(sieger|gewinner)(in)?|gagnant|ganador",
    rank="(final )?(rank(ing)?|place(ment)?|placing)|final position|finish(ed)?|platz|rang",
    score="(final |total |end )?score",
    seat="seat( (no|number|order))?|(turn|play(er)?|seating|start(ing)?) order",
    multiplier="multiplier",
    status="status|outcome|completed?|played out",
)
_GAP = r"[\s_:./,(\[–—-]++"
_GAINED = rf"gain(?:s|ed)?|earned|scored|change|delta|(?:this|per|each) {_ROUND}|round"
_KIND = rf"(?:running|total|cumulative|cum|so far|final|grand|{_GAINED})"
_LED = rf"(?P<before>(?:{_KIND}[\W_]+|[+Δ] ?)*)"
_TRACK_AT = [
    re.compile(pattern, re.IGNORECASE)
    # A player may be called Fish, so those words are tried later.
    for words in (
        f"{_PRESTIGE}|{_VP}",
        f"fish|shells?|{_POINTS}",
        "score|multiplier|rank|place|seat",
    )
    for pattern in (
        # A full stop before a space belongs to the name, as in "B.J. prestige".
        rf"(?P<rest>.*?)(?:['’]s)?(?:^|(?!\. ){_GAP}){_LED}(?P<track>{words})"
        rf"(?P<after>(?:[\W_]+{_KIND}| ?[+Δ])*)[)\]]?:?",
        rf"{_LED}(?P<track>{words})(?P<after>){_GAP}(?P<rest>[^(]*\(.*?\)|.*?)[)\]]?",
    )
]
_GAME = re.compile(
    r"\b(?:(?:game|match|play(?:test)?|session|table|spiel|partie)[ #]*(?:no\.? )?"
    r"(?:[0-9]+|(?<= )(?:[a-d]|one|two|three|four))|(?:first|second|third|\d(?:st|nd|rd|th)) game"
    r"|rematch)\b",
    re.IGNORECASE,
)
_EITHER = rf"\b({_PRESTIGE}|{_VP}|{_POINTS})\b"
_ORDER = re.compile(
    rf"\(?{_EITHER}(?: first)? ?(?:[/,|&:–-]|(?:, ?|and )?then|and|before) ?{_EITHER}\)?"
    rf"|{_EITHER} (?:comes? |is |are )?first|first (?:number |one )?(?:is |= ?)(?:the )?{_EITHER}",
    re.IGNORECASE,
)
_RUNNING = r"running|cumulat\w+|accumulated|kumuliert"
_SAYS = _any_of(
    gains=rf"(\bno[nt]?|n't)[ -]?({_RUNNING}|totals)( totals?)?|(?<!not )\bgains\b"
    rf"|\bgained\b|increment|\bdeltas?\b|(scored|earned|won|made|added|changes?) "
    rf"((in|on|during) )?(each|per|every|that|the) {_ROUND}|\b(this|that) {_ROUND}",
    totals=rf"{_RUNNING}|so far|not gains|(after|end of) (each|every) {_ROUND}",
    doubt=rf"\b(per|each|every|pro|par|por)[ -]{_ROUND}|{_ROUND} (scores|points)"
    r"|earned|add(ed)? up",
)
_TURN = re.compile(rf"(?:(?:after |end of )?{_ROUND}|t|r)? ?([0-9]{{1,6}})(?: 0|st|nd|rd|th)?")
_NAMED_TURNS = {
    **dict.fromkeys(("start", "opening", "setup"), 0),
    **dict.fromkeys(("final", "total", "totals", "end", "final total", "final totals"), FINAL),
}
_MISSING = re.compile(
    r"n[/.]?a\.?|nan|null|none|nil|missing|unknown|tbd|left|quit|absent|[-–—?.…_/| ]+"
)
_SUMMARY = re.compile(
    r"(sub|grand )?tota+l(s|e|es|t|i|en)?|sum[ms]?[ae]?|somm[ae]|averages?|avg|mean|median|combined"
    r"|(ins)?gesamt(summe)?|durchschnitt|mittelwert|schnitt|moyenne|promedio|gemiddelde|medel"
    r"|razem|średnia|celkem|yhteensä|keskiarvo|toplam|összesen|итого?|всего|сумма|среднее"
    r"|合計|合计|总计|總計|平均|합계|평균|σ|difference|diff|spread|margin|gap|lead|minutes|duration"
    r"|length|played|rounds|turns|target|record|range|stdev|check(sum)?|highest|lowest|m(ax|in)imum|vs|versus"
)
_SUMMARY_OR_NAME = re.compile(r"max|min|best|worst|top|high|low|m[eé]dia|soma?|all|both|table")
# What a spreadsheet makes of 4/6: 06-Apr, Sep-20, 2026-04-06, 4/6/2026, or the day's number.
DATE: Final = re.compile(
    r"\d\d?[-. /]+[^\W\d]{3,4}\.?(-\d+)?|[^\W\d]{3,4}[-. ]+\d\d?|\d+([-/.]\d+){2}|[1-6]\d{4}"
)


class Label(NamedTuple):
    """What a heading, a row or a title says of the cells under or beside it."""

    turn: int | None = None
    player: str = ""
    track: str = ""  # one of SCORED, or what else is told of a player, such as "rank"
    kind: str = ""  # TOTALS or GAINS
    game: str = ""

    def over(self, other: "Label") -> "Label":
        turn = other.turn if self.turn is None else self.turn
        player, track = self.player or other.player, self.track or other.track
        return Label(turn, player, track, self.kind or other.kind, self.game or other.game)


def _remembered(read: Callable[[str], T]) -> Callable[[str], T]:
    """Keep the answers, since a sheet repeats its words. Only a cell's start is looked at."""
    cached = lru_cache(maxsize=4096)(read)
    return lambda text: cached(text[:200])


@_remembered
def key_of(heading: str) -> str | None:
    """Return what a column holds, if not totals. A "marker" may tell games apart."""
    found = _KEY.fullmatch(heading_key(heading))
    return FACT_COLUMNS.get(heading_key(heading)) or (found.lastgroup if found else None)


@_remembered
def track_named(text: str) -> str:
    found = _TRACK.fullmatch(fold(text).replace("_", " ").strip(":?"))
    return found.lastgroup or "" if found else ""


@_remembered
def turn_in(text: str) -> int | None:
    key = unicodedata.normalize("NFKC", heading_key(plain_number(text)))
    found = _TURN.fullmatch(key) if text[:1] not in "-−–" else None
    return int(found[1]) if found else _NAMED_TURNS.get(key)


def game_in(text: str) -> str:
    return heading_key(" ".join(_GAME.findall(text[:200])))


@lru_cache(maxsize=4096)
def label(text: str, *, turns: bool = False) -> Label:
    """Read a heading such as "Ana VP" or "prestige (Ana)", or with `turns` "Turn 3 VP"."""
    name = " ".join(_ORDER.sub("", text[:200]).split())
    if game := game_in(name):
        name = _GAME.sub("", name).strip(" :,-–—")
    track, kind = track_named(name), ""
    if track:
        name = ""
    elif found := next(filter(None, (pattern.fullmatch(name) for pattern in _TRACK_AT)), None):
        name, track = found["rest"], track_named(found["track"])
        if words := fold(found["before"] + found["after"]):
            kind = TOTALS if re.search("total|running|cum|so far|final", words) else GAINS
    turn = turn_in(name) if turns else None
    return Label(turn, name if turn is None else "", track, kind, game)


def title_of(worksheet: str, titles: list[str], *, is_alone: bool) -> Label:
    """Return what a worksheet's name and a table's titles say of its cells. The nearest decides."""
    said = Label()
    for text in (worksheet, *titles):
        turn = re.search(rf"(?i)\b(?:{_ROUND}|r) ?([0-9]{{1,3}})\b", text[:200])
        tracks = [track for track in tracks_in(text) if track != "points" or not said.track]
        track = tracks[0] if len(tracks) == 1 else label(text).track * (not tracks_in(text))
        name = "" if reading_words([text]) or turn else label(text).player
        own = Label(
            int(turn[1]) if turn else None, name, track * (track in SCORED), "", game_in(text)
        )
        said = own.over(said)
    # Where each player has a worksheet, its titles are no one's name.
    is_named = is_alone and not re.fullmatch(
        r"(?i)(sheet|tabelle|feuil|hoja|scores?|log)? ?\d*", worksheet
    )
    return said._replace(player=label(worksheet).player) if is_named else said


def reading_words(texts: Iterable[str]) -> dict[str, str]:
    """Return what titles say of the "order" of a pair, and of each track. The last one decides."""
    says: dict[str, str] = {}
    for text in (fold(text[:500]) for text in texts):
        if order := _ORDER.search(text):
            first = track_named(next(filter(None, order.groups())))
            says["order"] = "prestige/VP" if first == "prestige" else "VP/prestige"
        elif tracks_in(text)[:2] == ["vp", "prestige"]:
            says.setdefault("order", DOUBT)
        # Clauses may differ, as in "prestige running totals, VP gains".
        clauses = re.split(r"[,;.]| but | and ", text)
        if sum(bool(_SAYS.search(each) and tracks_in(each)) for each in clauses) < 2:
            clauses = [text]
        for clause in clauses:
            found = {each.lastgroup for each in _SAYS.finditer(clause)}
            sure = [kind for kind in (GAINS, TOTALS) if kind.split()[-1] in found]
            for track in (tracks_in(clause) if clauses[1:] else TRACKS) if found else ():
                says[track] = sure[0] if len(sure) == 1 else says.get(track, DOUBT)
    return says


def tracks_in(text: str) -> list[str]:
    return list(dict.fromkeys(map(track_named, re.findall(_EITHER, fold(text[:500])))))


def mentions(text: str, names: Iterable[str]) -> bool:
    words = f" {heading_key(text)} "
    return any(f" {heading_key(name)} " in words for name in names if name)


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no value, as "n/a" does."""
    return bool(_MISSING.fullmatch(cell.lower()))


@_remembered
def is_score(cell: str) -> bool:
    """Whether a cell looks like a total, even a faulty one, and not like a word."""
    return (
        bool(re.match(r"\W?\d|(?i:prestige|vp)\W*\d", cell)) or is_missing(cell) or is_error(cell)
    )


def is_pair(cell: str) -> bool:
    return bool(re.fullmatch(r"[+-]?\d+ ?[/|] ?[+-]?\d+", cell))


@_remembered
def is_summary(text: str) -> bool:
    """Whether a name is no person's, as "Total", "Table avg" and "vs" are not."""
    return text in ("∑", "Ø", "⌀") or any(map(_SUMMARY.fullmatch, heading_key(text).split()))


def may_be_summary(name: str) -> bool:
    """Whether a name may be a person's or a statistic's, as "Max" may."""
    return bool(_SUMMARY_OR_NAME.fullmatch(heading_key(name)))
