"""Whom a score sheet calls the winners: by name or mark, else by rank, else by final score."""

import re
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from engine.end_words import named_winners
from engine.result import placings
from engine.rules import Rules
from engine.words import fold
from kula_log.formats.sheets.cells import checkbox

RESULT_WORDS: Final = {
    **dict.fromkeys(("winner", "winners", "won", "win", "won by", "result"), "winner"),
    **dict.fromkeys(("rank", "place", "final rank", "final place", "placing"), "rank"),
    **dict.fromkeys(("score", "final score", "total score"), "score"),
}
_MARK = re.compile(r"y(es)?|x|1|w(on|in|inner)?|ja|oui|s[ií]|[*✓✔☑✅★🏆]\ufe0f?")
_FIRST = re.compile(r"[=t#]?(1(st|\.|\.0)?|first)=?")


class Statement(NamedTuple):
    """A cell that speaks of the result."""

    line: int
    kind: str  # a value of RESULT_WORDS
    name: str  # the player in whose row or column it stands, or ""
    text: str


def stated_winners(
    statements: Sequence[Statement], totals: Mapping[str, tuple[int, int]], rules: Rules
) -> tuple[int, tuple[str, ...]]:
    """Return the line and the winners, if any. `totals` are the last prestige and VP, by name."""
    names = {fold(name): name for name in totals}
    last = {(each.kind, names.get(fold(each.name))): each for each in statements}
    named = [
        (each.line, name)
        for each in statements
        if each.kind == "winner"
        for name in named_winners(f"winner {each.text}", list(totals))
        or named_winners(each.text, list(totals))
        or [names.get(fold(each.name), "")] * _is_mark(each.text)
        if name
    ]
    first = [
        (each.line, name)
        for (kind, name), each in last.items()
        if kind == "rank" and name and _FIRST.fullmatch(fold(each.text))
    ]
    scores = {name: each for (kind, name), each in last.items() if kind == "score" and name}
    found = named or first or _best_scores(scores, totals, rules)
    winners = {name for _, name in found}
    return (found[0][0] if found else 0), tuple(name for name in totals if name in winners)


def _is_mark(text: str) -> bool:
    return bool(checkbox(text) or _MARK.fullmatch(fold(text)))


def _best_scores(
    cells: Mapping[str, Statement], totals: Mapping[str, tuple[int, int]], rules: Rules
) -> list[tuple[int, str]]:
    scores = {
        name: float(cell.text.replace(",", "."))
        for name, cell in cells.items()
        if re.fullmatch(r"-?[0-9]{1,9}([.,][0-9]{1,2})?", cell.text)
    }
    places = zip(totals, placings(rules, list(totals.values())), strict=True)
    running = [name for name, place in places if not place.eliminated]
    if not scores.keys() >= set(running) or all(scores[name] == totals[name][1] for name in scores):
        return []
    best = max((scores[name], totals[name][0]) for name in running)
    return [(cells[name].line, name) for name in running if (scores[name], totals[name][0]) == best]
