"""One cell of a score sheet to the numbers in it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean
from typing import Final

from engine.limits import MAX_NUMBER
from engine.words import fold, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.fields import whole_number
from kula_log.formats.notation import phrases
from kula_log.formats.notation.tokens import Words
from kula_log.formats.sheets.cells import is_error, plain_number, restore
from kula_log.formats.sheets.score_entries import Entry
from kula_log.formats.sheets.score_words import PAIR, is_date, is_missing
from kula_log.formats.vocabulary import TRACKS

_TWO_COLUMNS: Final = 'Give each player two columns, headed as in "Ana prestige" and "Ana VP".'


def read_cell(cell: str, place: Entry, *, vp_first: bool) -> Iterator[Entry]:
    """Yield `place` with each number in the cell, or with the reason why it holds none."""
    try:
        for track, text in _by_track(restore(cell), place, vp_first=vp_first).items():
            if not is_missing(text):
                yield _number(text, place._replace(track=track))
    except UnreadableError as error:
        yield place._replace(fault=str(error))


def sums_up(cell: str, row: list[Entry]) -> bool:
    """Whether a cell holds nothing but sums or averages of the other numbers in its row."""
    groups = [
        [entry.amount for entry in row if track in (entry.track, None)] for track in (*TRACKS, None)
    ]
    results = [0, *(result for group in groups if group for result in (sum(group), fmean(group)))]
    if is_missing(cell) or is_error(cell):
        return True
    amounts = [_number(part, Entry(0, 0, "", "")) for part in re.split("[/|]", cell, maxsplit=1)]
    return all(
        (entry.amount or not entry.fault)
        and any(abs(entry.amount - result) <= 0.5 for result in results)
        for entry in amounts
    )


def _by_track(text: str, place: Entry, *, vp_first: bool) -> dict[str, str]:
    if place.track:
        return {place.track: text}
    if is_date(text):
        raise UnreadableError(
            f'{quote(text)} is a date: a spreadsheet turns a pair such as "4/6" into one. Type the'
            ' pairs again as "4|6", or give prestige and VP a column each.'
        )
    if pair := PAIR.fullmatch(text):
        tracks = ("vp", "prestige") if vp_first else ("prestige", "vp")
        return dict(zip(tracks, map(str.strip, pair.groups()), strict=True))
    if any(word in TRACKS for word in re.findall(r"[a-z]+", fold(text))):
        words = Words(" ".join(text.split()))
        amounts = phrases.amounts(words, TRACKS)
        words.finish("12 prestige 9 vp")
        sign = "+" if text.startswith("+") else ""
        return {track: format(amount, sign) for track, amount in amounts.items()}
    raise UnreadableError(
        f"Is {quote(text)} under {quote(place.name)} prestige or VP? {_TWO_COLUMNS} If this is not"
        " a score sheet, move the file."
    )


def _number(text: str, place: Entry) -> Entry:
    try:
        amount = whole_number(plain_number(text), f"{place.name or 'a player'}'s {place.track}")
        return place._replace(amount=amount, signed=text.startswith("+"))
    except UnreadableError as error:
        place = place._replace(fault=str(error))
    with suppress(ValueError):  # a fraction is no total, but may show that this is an average
        if abs(fraction := float(text.replace(",", "."))) < MAX_NUMBER:
            return place._replace(amount=fraction)
    return place
