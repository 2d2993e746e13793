"""Dates and times as people write them."""

import re
from datetime import date

from engine.limits import MAX_NAME
from engine.words import quote
from kula_log.formats.errors import UnreadableError

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_CLOCK = re.compile(r"(t|,? (at )?)\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|z|utc|[+-]\d\d:?\d\d)?$")
_LOCAL_TIME = re.compile(r"(.+ )?([0-9]{1,2})(:[0-9:.]+)(?: ?([AP])\.?M\.?)?")
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")


def date_readings(text: str) -> dict[str, date]:
    """Return each day that the text may be, by the order of its parts: "dmy", "mdy" or "ymd"."""
    tidied = " ".join(text.lower().split()) if len(text) <= MAX_NAME else ""
    plain = _FILLER.sub(" ", _CLOCK.sub("", tidied))
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", plain):
        plain = " ".join(compact.groups())
    parts = re.findall(r"[0-9]+|[^\W\d]+", plain)
    if len(parts) != 3:
        return {}
    orders = ["dmy", "mdy"]
    if len(parts[0]) == 4 and parts[0].isdigit():
        orders = ["ymd"]
    elif "-" in plain and all(len(part) == 2 and part.isdigit() for part in parts):
        orders.append("ymd")
    days = {order: _day(*(parts[order.index(part)] for part in "ymd")) for order in orders}
    return {order: day for order, day in days.items() if day}


def parse_date(text: str) -> date:
    """Read a date in any usual spelling, and refuse one that could be two days."""
    days = sorted(set(date_readings(text).values()))
    if len(days) == 1:
        return days[0]
    if days:
        readings = " or ".join(map(spell_date, days))
        spelt = " or ".join(map(str, days))
        raise UnreadableError(f"The date {quote(text)} could be {readings}. Write {spelt}.")
    raise UnreadableError(f"{quote(text)} is not a date. Write year-month-day, as in 2026-03-13.")


def spell_date(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1].title()} {day.year:04}"


def plain_time(text: str) -> str:
    """Undo what a spreadsheet does to a time: a local date before it, or a twelve-hour clock."""
    found = _LOCAL_TIME.fullmatch(text.upper()) if len(text) <= MAX_NAME else None
    if found is None:
        return text
    day, hour, rest, half = found.groups()
    if half == "A" and int(hour) > 12:
        return text
    if half and int(hour) <= 12:
        hour = f"{int(hour) % 12 + 12 * (half == 'P'):02}"
    if day and not re.fullmatch(r"\d{4}-\d\d-\d\d ", day):
        day = f"{parse_date(day.strip(' ,'))}T"
    return f"{day or ''}{hour}{rest}"


def _day(year: str, month: str, day: str) -> date | None:
    named = [n for n, name in enumerate(_MONTHS, 1) if len(month) > 2 and name.startswith(month)]
    century = {2: "20", 4: ""}.get(len(year))
    if century is None:
        return None
    try:
        return date(int(century + year), named[0] if named else int(month), int(day))
    except (ValueError, OverflowError):
        return None
