"""The marks that people and their phones put in a line, made into the notation's own."""

import re
from typing import Final

from kula_log.formats.dates import CLOCK
from kula_log.formats.vocabulary import HEADER_WORDS, MINUS_SIGNS, SOURCES, TRACKS

SEPARATOR: Final = "---"  # keeps "has" and "resume" events apart from a header
NUMBER_WORDS: Final = (
    *("one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)

_LIST_MARK = re.compile(rf"(?:[•◦▪‣·●] ?|(?:[{MINUS_SIGNS}*+]|[0-9]{{1,4}}[.)]) (?=\S))")
_EMPHASIS = re.compile(r"(\*\*|__)(.+)\1")
_BOLD_HEADER_WORD = re.compile(rf"(\*\*|__)((?:{'|'.join(HEADER_WORDS)}):?)\1", re.IGNORECASE)
_RULE = re.compile(rf"[{MINUS_SIGNS}_=*]{{3,}}|—+")
_STAMP = re.compile(r"\[ ?([0-9][^\]]*?) ?\] ?")
_BARE_TIME = re.compile(rf"\(?({CLOCK})\)?(?: ?[{MINUS_SIGNS}:,])?(?: |$)", re.IGNORECASE)
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_AMOUNT = rf"[0-9?]{{1,20}}[ ]?(?:{'|'.join(TRACKS)})\b"
_ITEM_ASIDE = "|".join(["stood", *SOURCES])
_MARKS = re.compile(
    rf"""(?P<kept>{_QUOTED}|\#.*)
    | [“„«](?P<name>[^“”«»"\\]{{1,200}})[”“»]
    | (?P<arrow>\ ?(?:<?[{MINUS_SIGNS}=]{{1,3}}>|[↔⟷⇄⟶➔➜➝➞➡⇒⇨]\ufe0f?)\ ?)
    | \ ?[(\[](?P<aside>(?:[^()\[\]]{{0,200}}?{_AMOUNT}[^()\[\]]{{0,200}}|{_ITEM_ASIDE}))[)\]]
    | (?P<wide>[：，;])""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNED = re.compile(rf"[{MINUS_SIGNS}+] ?{_AMOUNT}", re.IGNORECASE)
_IN_A_LABEL = re.compile(r"\bfor [^,]*$", re.IGNORECASE)
_MAY_HAVE_MARKS = re.compile(r"[^\w >:,+'.]")


def without_list_mark(line: str) -> str:
    """Drop a bullet, a number in a list, or the stars around a line or a header word."""
    if line[:1].isalpha():
        return line
    if mark := _LIST_MARK.match(line):
        line = line[mark.end() :]
    bold = _BOLD_HEADER_WORD.match(line) or _EMPHASIS.fullmatch(line)
    return bold[2] + line[bold.end() :] if bold else line


def is_separator(line: str) -> bool:
    return _RULE.fullmatch(line) is not None


def split_time(line: str) -> tuple[str | None, str]:
    """Return the time that a line begins with, as it was typed, and the rest of the line."""
    if not line[:1].isalpha() and (found := _STAMP.match(line) or _BARE_TIME.match(line)):
        return found[1], line[found.end() :]
    return None, line


def plain_marks(line: str, *, keep_brackets: bool = False) -> str:
    """Straighten quotes and arrows, and take amounts out of brackets. Not for free text."""
    if not _MAY_HAVE_MARKS.search(line):
        return line
    return _MARKS.sub(lambda m: m[0] if keep_brackets and m["aside"] else _plain_mark(m), line)


def _plain_mark(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 300, 0) : found.start()]
    starts_a_change = found["aside"] and _SIGNED.search(found["aside"])
    if found["kept"] or (_IN_A_LABEL.search(before) and not starts_a_change):
        return found[0]
    if found["name"]:
        return f'"{found["name"]}"'
    if found["arrow"]:
        return " > "
    if found["aside"]:
        return f", {found['aside'].strip()}"
    return ":" if found["wide"] == "：" else ","
