"""The header's lists of names: players, islands and colours."""

import re
from collections.abc import Callable
from typing import Final

from engine.header import COLOURS
from engine.limits import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from engine.problems import UnreadableError
from engine.words import quote
from kula_log.formats.notation.free_text import any_of
from kula_log.formats.notation.resolver import COMMA, NameResolver, require_short
from kula_log.formats.notation.tokens import END, Words
from kula_log.formats.vocabulary import MINUS_SIGNS, VERBS, VERSUS

_HOW: Final = 'Write as in "players Ana, Mary Ann, Cy".'
_JOINS: Final = frozenset({"and", "&", "/", "+"})
_WEAK_JOINS: Final = frozenset({"then", "with", ">", "->", "|", *MINUS_SIGNS})  # if no commas
_LEAD_IN: Final = re.compile(
    r"(?:(?:are|were|=|\([2-6]\)|[2-6](?= ?:)|\(?in (?:\w+ )?order\)?)(?:: ?| ))+(?=[^,])"
)
_SEAT: Final = re.compile(r"(?:^|(?<= ))[1-6][.)] (?=[^\W\d])")
_REMARK: Final = re.compile(
    rf"(.+?)(?: ?[(\[](.+)[)\]]|(?: [{MINUS_SIGNS}] | ?[:=] ?)(.+)| ({'|'.join(COLOURS)}))"
)
_NO_NAME: Final = re.compile(r"[(\[].*[)\]]|etc\.?|.* (?:starts|started|goes first|wins|won)")


def read_names(
    words: Words, resolver: NameResolver, is_one_name: Callable[[str], bool] | None = None
) -> list[str]:
    """Read names separated by commas, or by spaces if there is no comma.

    With `is_one_name`, "and" and its signs separate names too, except those that it vouches for.
    """
    names: list[str] = []
    by_commas = words.find(COMMA) < words.stop
    while words.peek() != END:
        stop = words.find(COMMA) if by_commas else words.index + 1
        while not by_commas and stop < words.stop and _runs_on(words.tokens[stop]):
            stop += 1
        joint = words.find(_JOINS, stop)
        if joint == words.index and names and words.peek(1) not in (END, ","):
            words.index += 1
            continue
        if words.index < joint < stop - 1:
            if is_one_name is None and words.keys[joint] == "and" and stop == words.stop:
                raise UnreadableError(
                    'Is "and" part of a name? Use commas between names, or quotes.'
                )
            if is_one_name and not is_one_name(words.text(words.index, stop)):
                stop = joint
        names.append(resolver.name(words, stop, "a name"))
        require_short(len(names), "names")
        words.skip(",")
    return names


def _runs_on(token: str) -> bool:
    return token[0] != " " or token[1] in "(["


def read_players(words: Words, log: str = "") -> list[tuple[str, str]]:
    """Return each name of a `players` line, with any remark beside it, as in "Ana (red)".

    What is a name is settled by how the `log` uses it: "Ben & Cy" may be one player.
    """

    def is_used(name: str) -> bool:
        return log.lower().count(name.lower()) > 1

    listed = _with_commas(words, log)
    names = read_names(listed, NameResolver(()), is_used)
    words.index = words.stop
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise UnreadableError(
            f"A game has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(names)}. {_HOW}"
        )
    typed = [name for _, name in listed.free]  # a name in quotes is always what it says
    if word := next((each for each in typed if _NO_NAME.fullmatch(each) and not is_used(each)), ""):
        raise UnreadableError(
            f"{quote(word)} is not a name. {_HOW} Put a remark after #, and an odd name in quotes."
        )
    remarked = {name: found for name in typed if (found := _REMARK.fullmatch(name))}
    if any(map(is_used, remarked)) or not any(_acts(each[1], log) for each in remarked.values()):
        remarked = {}
    return [
        (found[1], found[found.lastindex or 0]) if (found := remarked.get(name)) else (name, "")
        for name in names
    ]


def _with_commas(words: Words, log: str) -> Words:
    """Return the list alone, with a comma for each word that stands between names as "vs" does."""
    words.index = 1
    words.skip(":", *MINUS_SIGNS)
    text = words.text(words.index, words.stop)[: 8 * MAX_PLAYERS * MAX_NAME]
    if lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    if '"' not in text and _SEAT.match(text) and not _acts(text.partition(",")[0], log):
        text = ", ".join(filter(None, (name.strip(" ,") for name in _SEAT.split(text))))
    if re.fullmatch(r"[^\s,\"]+", text):
        text = re.sub("[/+&|]", ", ", text)
    listed = Words(text)
    if listed.has_comment:  # the line's own comment is gone, so this mark is part of a name
        listed.stop = len(listed.keys)
    for found in re.finditer(r"\([^()\"]*,[^()\"]*\)", text):  # a remark's commas part no names
        start, stop = (len(Words(text[:end]).keys) for end in found.span())
        listed.keys[start:stop] = [key.replace(",", ";") for key in listed.keys[start:stop]]
    joins = VERSUS if "," in listed.keys else VERSUS | _WEAK_JOINS
    for at in range(1, listed.stop - 1):
        is_between = "," not in (listed.keys[at - 1], listed.keys[at + 1])
        is_join = listed.keys[at] in joins and listed.tokens[at] not in (" V", " V.")  # an initial
        if is_join and is_between and not _acts(listed.text(at - 1, at + 2), log):
            listed.keys[at] = ","
    return listed


def _acts(name: str, log: str) -> bool:
    """Whether some line of the log is about this name."""
    who = any_of([name.lower()])
    return bool(
        re.search(rf"{who}:? {any_of(VERBS)}|(adjust|check|winner|about):? {who}", log.lower())
    )
