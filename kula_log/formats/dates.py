"""Dates and times as people write them."""

import re
from datetime import date

from engine.events import TIME_PATTERN
from engine.limits import MAX_NAME
from engine.problems import UnreadableError
from engine.words import quote

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
CLOCK = r"([0-9]{1,2})[:.]([0-5][0-9](?::[0-5][0-9](?:\.[0-9]{1,9})?)?)(?: ?([ap])\.?m\b\.?)?"
# After a date only a colon marks a time, since dates have full stops too.
_CLOCK_AFTER_DATE = re.compile(
    rf"(?i)(?:t|,? (?:at )?)(?=[0-9]+:)(?P<clock>{CLOCK})"
    r"(?: ?[a-z]{1,5})?(?: ?[+-][0-9:]{1,5})?$"
)
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")


def date_readings(text: str) -> dict[str, date]:
    """Return each day that the text may be, by the order of its parts: "dmy", "mdy" or "ymd"."""
    tidied = " ".join(text.lower().split()) if len(text) <= MAX_NAME else ""
    plain = _FILLER.sub(" ", split_clock(tidied)[0])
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


def has_date(text: str) -> bool:
    """Whether a title holds a date among its other words."""
    words = text[:MAX_NAME].split()
    runs = (words[start : start + length] for start in range(len(words)) for length in (1, 3, 4))
    return any(date_readings(" ".join(run)) for run in runs)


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


def split_clock(text: str) -> tuple[str, str | None]:
    """Part a date from any time after it, which is left as the clock showed it in whatever zone."""
    found = _CLOCK_AFTER_DATE.search(text)
    return (text[: found.start()], found["clock"]) if found else (text, None)


def read_time(typed: str) -> str | None:
    """Return a time as a log holds it, or None. One that is already so keeps its spelling."""
    return typed.upper() if re.match(TIME_PATTERN, typed.upper()) else on_24_hours(typed)


def plain_time(text: str) -> str:
    """Undo what a spreadsheet does to a time: a local date before it, or a twelve-hour clock."""
    if time := read_time(text):
        return time
    day, clock = split_clock(text) if len(text) <= MAX_NAME else (text, None)
    if not clock:
        return text
    mark = " " if re.fullmatch(r"\d{4}-\d\d-\d\d", day) else "T"  # a game's id depends on which
    return f"{parse_date(day)}{mark}{read_time(clock) or clock}"


def on_24_hours(text: str) -> str | None:
    if (clock := re.fullmatch(CLOCK, text, re.IGNORECASE)) is None:
        return None
    hour, half = int(clock[1]), (clock[3] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    return f"{hour:02}:{clock[2]}" if hour < (12 if half == "a" else 24) else None


def _day(year: str, month: str, day: str) -> date | None:
    named = [n for n, name in enumerate(_MONTHS, 1) if len(month) > 2 and name.startswith(month)]
    century = {2: "20", 4: ""}.get(len(year))
    if century is None:
        return None
    try:
        return date(int(century + year), named[0] if named else int(month), int(day))
    except (ValueError, OverflowError):
        return None
