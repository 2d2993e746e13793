"""Telling which row of a sheet holds the headings of a table of scores."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import Final

from kula_log.formats.sheets.cells import Row, heading_key
from kula_log.formats.sheets.header_facts import FACT_COLUMNS
from kula_log.formats.sheets.score_words import (
    FINAL,
    KEYS,
    PAIR,
    is_score,
    is_summary,
    label,
    lone_track,
    turn_in,
)

SAMPLE: Final = 12  # rows below the headings that show what the columns hold
_WIDEST: Final = 200  # columns of a table whose headings are inferred
_BOTH: Final = {"prestige", "vp"}


def is_headings(row: Row) -> bool:
    """Whether a row says by itself that it heads totals by turn."""
    keys = _keys(row)
    return len(row.cells) > 1 and ("turn" in keys or ("player" in keys and is_sideways(row)))


def is_sideways(row: Row) -> bool:
    """Whether the turns run across the sheet."""
    return any(label(text, turns=True).turn not in (None, 0, FINAL) for text in row.cells.values())


def inferred_headings(row: Row, below: Iterable[Row], *, titled: bool) -> Row | None:
    """Return the row as headings if the rows below show that it is, naming the columns that it
    leaves blank or calls something else. `titled` says that a title gives the track.
    """
    numbered = [turn_in(text) for text in row.cells.values() if is_score(text)]
    if not 1 < len(row.cells) <= _WIDEST or numbered != list(range(1, len(numbered) + 1)):
        return None
    sample = list(islice(below, SAMPLE))
    if not sample or sum(map(is_score, sample[0].cells.values())) < 2:
        return None
    headings = with_keys(row, sample)
    keys = _keys(headings)
    if numbered and "player" not in keys:
        return None
    labels = [label(text) for text in row.cells.values()]
    labels += (
        label(each.cells[at])
        for each in sample
        for at in _key_columns(headings) & each.cells.keys()
    )
    has_pairs = sum(_is_pair(text) for text in sample[0].cells.values()) > 1
    if is_headings(headings):
        sound = titled or has_pairs or {each.track for each in labels} >= _BOTH
    else:  # final totals only
        owners = (
            [None]
            if keys & {"player", "track"}
            else [each.player for each in labels if each.player]
        )
        sound = has_pairs or any(
            {each.track for each in labels if each.player == owner} >= _BOTH for owner in owners
        )
    return headings if sound else None


def continues_headings(headings: Row, row: Row) -> bool:
    """Whether a row is the lower half of the headings, as "prestige, VP" under each name."""
    keyed = {at for at, text in headings.cells.items() if heading_key(text) in KEYS}
    same = all(row.cells.get(at, headings.cells[at]) == headings.cells[at] for at in keyed)
    rest = [text for at, text in row.cells.items() if at not in keyed]
    return same and len(rest) > 1 and not any(map(is_score, rest))


def needs_upper(headings: Row) -> bool:
    """Whether some headings are alike, so that the row above must tell them apart."""
    keys = [heading_key(text) for text in headings.cells.values()]
    return len(set(keys)) < len(keys) - max(keys.count("#") - 1, 0)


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


def _keys(row: Row) -> set[str | None]:
    return {KEYS.get(heading_key(text)) for text in row.cells.values()}


def _key_columns(row: Row) -> set[int]:
    return {
        at for at, text in row.cells.items() if KEYS.get(heading_key(text)) in ("player", "track")
    }


def _is_name(text: str) -> bool:
    return not is_score(text) and not turn_in(text)


def _is_pair(text: str) -> bool:
    pair = PAIR.fullmatch(text)
    return pair is not None and all(part.strip().isdecimal() for part in pair.groups())


def with_keys(row: Row, sample: Sequence[Row]) -> Row:
    """Head the first columns as those of tracks, players or turns, if that is what they hold."""
    headings, unknown = Row(row.line, dict(row.cells)), {}
    for column in list(sample[0].cells)[:4] if sample else ():
        text = row.cells.get(column, "")
        if label(text).track or (text and turn_in(text)):
            break
        if text == "#" or heading_key(text) not in KEYS | FACT_COLUMNS:
            unknown[column] = [each.cells[column] for each in sample if column in each.cells]
    tracked = [said for said in map(label, row.cells.values()) if said.track]
    bare_tracks = bool(tracked) and not any(said.player for said in tracked)
    lacks_names = is_sideways(row) or (bare_tracks and not needs_upper(row))
    for column, cells in unknown.items():
        if "track" not in _keys(headings) and lone_track(Row(0, {0: cells[0]})):
            headings.cells[column] = "track"
        elif "player" not in _keys(headings) and lacks_names and _is_name(cells[0]):
            headings.cells[column] = "player"
    # Where rows are players or tracks, a count that never repeats is an index or a ranking.
    repeats = bool(_key_columns(headings))
    for column, cells in unknown.items():
        if (
            not is_sideways(row)
            and not is_headings(row)
            and _counts_turns(cells, sample, repeats=repeats)
        ):
            headings.cells[column] = "turn"
            break
    return Row(row.line, dict(sorted(headings.cells.items())))


def _counts_turns(cells: list[str], sample: Sequence[Row], *, repeats: bool) -> bool:
    turns = [turn for text in cells if not is_summary(text) and (turn := turn_in(text)) is not None]
    if not turns or turn_in(cells[0]) not in (0, 1):
        return False
    steady = all(later <= max(turn + 1, 1) for turn, later in pairwise(turns))
    merged = len(cells) <= len(sample) // 2  # one number beside each turn's rows
    return steady and (not repeats or merged or turns[1:2] == turns[:1])
