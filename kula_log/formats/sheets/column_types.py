"""Telling from all the cells of a column whether it holds numbers, dates or text."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import date, datetime, time
from typing import Any, Final, NamedTuple

from engine.words import quote
from kula_log.formats.dates import date_readings, on_24_hours, split_clock
from kula_log.formats.sheets.cells import checkbox, is_error
from kula_log.formats.vocabulary import MINUS_SIGNS

_NO_ANSWER: Final = frozenset({"n/a", "na", "nan", "null", "-", "–", "—", "?"})
_MINUS: Final = str.maketrans(dict.fromkeys(MINUS_SIGNS, "-"))
# Neither 007 nor 123e45 is a number, since an id may look so. A spreadsheet signs its exponents.
_NUMBER: Final = (
    r"(?P<digits>[+-]?(?:0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}}){{1,4}}))"
    r"(?:[{mark}](?P<decimals>[0-9]{{1,30}}))?(?P<power>[eE][+-][0-9]{{1,2}})?(?P<percent> ?%)?"
)
_NUMBERS: Final = {
    ".": re.compile(_NUMBER.format(mark=".", group=",")),
    ",": re.compile(_NUMBER.format(mark=",", group=".")),
}
_TICKS: Final = re.compile(r"[0-9]{1,2},[0-9]{1,2}")
_LONGEST: Final = 60  # characters of a number or a date

# A cell's values by the convention that gives each: a decimal mark, or an order of a date's parts.
Readings = Mapping[str, Any]


class Typed(NamedTuple):
    """The value of each distinct cell, or None if they stay text, and what a user should know."""

    values: dict[str, Any] | None
    remark: str | None = None


def conventions(columns: Iterable[Collection[str]]) -> set[str]:
    """Return the decimal marks and orders of dates that some whole column can only be in."""
    proved = set()
    for cells in columns:
        for read in (_number, _moment):
            if len(fitting := _fitting(map(read, filter(_is_answer, cells)))) == 1:
                proved |= fitting
    return proved


def may_be_ticks(cells: Collection[str], *, beside_points: bool) -> str | None:
    """Return a cell such as "1,3" that could be two ticked options as well as one number.

    Unless other columns have decimal points, that takes rising options, and more than halves.
    """
    lists = [cell for cell in cells if "," in cell]
    if not lists or not all(map(_TICKS.fullmatch, lists)):
        return None
    pairs = [tuple(map(int, cell.split(","))) for cell in lists]
    is_like = all(0 < one < two for one, two in pairs) and any(two != 5 for _, two in pairs)
    return lists[0] if beside_points or is_like else None


def typed(lines: Mapping[str, int], usual: Collection[str]) -> Typed:
    """Type a column, given the first line of each distinct cell and the sheet's conventions."""
    answers = list(filter(_is_answer, lines))
    kinds: dict[str, Callable[[str], Readings]] = {"a number": _number, "a date": _moment}
    for kind, read in (kinds | {"true or false": _truth}).items():
        readings = {cell: read(cell) for cell in answers}
        if fitting := _fitting(readings.values()):
            return _agreed(readings, fitting.intersection(usual) or fitting, lines)
        odd = [cell for cell in answers if not readings[cell]]
        if answers and not odd:
            return Typed(None, f"is text, since it mixes ways of writing {kind}.")
        if odd and 2 * len(odd) <= len(answers):
            return Typed(None, f"is text, since {_at(odd[0], lines)} is not {kind}.")
    return Typed(None)


def _agreed(readings: dict[str, Readings], ways: set[str], lines: Mapping[str, int]) -> Typed:
    values = {}
    for cell, by_way in readings.items():
        values[cell], *others = sorted({by_way[way] for way in ways})
        if others:
            either = " or ".join(map(str, (values[cell], *others)))
            advice = "Save the sheet as .xlsx, which leaves no doubt."
            return Typed(None, f"is text, since {_at(cell, lines)} could be {either}. {advice}")
    blank = next((cell for cell in lines if cell not in values), None)
    return Typed(values, blank and f"has null for {_at(blank, lines)}, and for any like it.")


def _at(cell: str, lines: Mapping[str, int]) -> str:
    return f"{quote(cell)} on line {lines[cell]}"


def is_value(cell: str) -> bool:
    return bool(_number(cell) or _moment(cell))


def _is_answer(cell: str) -> bool:
    return cell.lower() not in _NO_ANSWER and not is_error(cell)


def _fitting(readings: Iterable[Readings]) -> set[str]:
    """Return the conventions in which every cell can be read."""
    each: Iterator[Readings] = iter(readings)
    shared = set(next(each, ()))
    while shared and (reading := next(each, None)) is not None:
        shared.intersection_update(reading)
    return shared


def _truth(cell: str) -> Readings:
    return {} if (ticked := checkbox(cell)) is None else {"": ticked}


def _number(cell: str) -> Readings:
    readings: dict[str, int | float] = {}
    for mark, pattern in _NUMBERS.items():
        if len(cell) <= _LONGEST and (found := pattern.fullmatch(cell.translate(_MINUS))):
            digits = re.sub("[^-0-9]", "", found["digits"])
            if found["decimals"] or found["power"] or found["percent"]:
                power = int((found["power"] or "e0")[1:]) - (2 if found["percent"] else 0)
                readings[mark] = float(f"{digits}.{found['decimals'] or 0}e{power}")
            else:
                readings[mark] = int(digits)
    return readings


def _moment(cell: str) -> Readings:
    """Read a date, with its time of day as the clock showed it, in whatever zone."""
    if len(cell) > _LONGEST:
        return {}
    day, clock = split_clock(cell)
    days: dict[str, date] = {} if ":" in day or day.isdecimal() else date_readings(day)
    if clock is None:
        return days
    if (at := on_24_hours(clock)) is None:
        return {}
    return {order: datetime.combine(each, time.fromisoformat(at)) for order, each in days.items()}
