"""A designer's own clause in a player's words, or else as a small table of worked values."""

import ast
import re
from collections.abc import Iterator
from itertools import islice, pairwise, product
from typing import Final

from engine.clauses import Clause
from engine.events import KINDS, SIZES, TRACKS, Track
from engine.own_clauses import worked_out
from engine.problems import IllegalEventError
from engine.rules import Rules
from engine.words import count, join
from kula_log.render import document as d
from kula_log.render.wording import TRACK_NAMES, amount_of

# For a fact that is a yes or a no: each in words. "You" are whoever the clause is judged for.
_EITHER: Final = {
    "large": ("the item is large", "the item is small"),
    "shell": ("the item is a shell", "the item is a fish"),
    "stale": ("the item is stale", "the item is fresh"),
    "bought": ("the item is newly bought", "the item is not newly bought"),
    "enhanced": ("the item was just enhanced", "the item was not just enhanced"),
    "to_kahuna": ("the recipient has a kahuna there", "the recipient has no kahuna there"),
    "from_kahuna": ("the giver has a kahuna there", "the giver has no kahuna there"),
    "mover": ("you make the delivery", "someone else makes the delivery"),
    "last_leg": ("the last route is yours", "the last route is not yours"),
    "hosts": ("it reaches a rival's kahuna by their route", "it reaches no such kahuna"),
    "is_proa": ("it is a proa", "it is not a proa"),
    "is_explorer": ("it is an explorer", "it is not an explorer"),
    "is_kahuna": ("it is a kahuna", "it is not a kahuna"),
    "is_move": ("a kahuna is moved", "the piece is new"),
}
# For a fact that counts things: one of them.
_COUNTS: Final = {
    "players": "player",
    "fresh_items": "fresh item in your hand",
    "stale_items": "stale item in your hand",
    "routes": "route of yours",
    "kahuna": "kahuna of yours",
    "proas": "proa of yours",
    "explorers": "explorer of yours",
    "held": "item that the recipient holds",
    "gifts": "gift of this delivery, this one included",
    "legs": "route in the path",
    "own_legs": "route of yours in the path",
    "routes_there": "route of yours at the destination",
    "kahuna_there": "kahuna of yours at the destination",
    "kahuna_passed": "kahuna of yours that the path reaches",
}
_OWN: Final = {
    "prestige": "prestige",
    "vp": "VP total",
    "rank": "place in prestige",
    "turn_prestige": "prestige from this turn",
}
_NUMBERS: Final = {
    "turn": "the turn",
    "value": "the item's value",
    "answered_value": "the value of the gift that is answered",
    "stated_vp": "the delivery's VP",
    "paid": "the price paid",
    "top_prestige": "the highest prestige",
    "least_prestige": "the lowest prestige",
    "top_vp": "the highest VP total",
    "least_vp": "the lowest VP total",
    "lead": "the best score's lead over the second",
    **{fact: f"your {words}" for fact, words in _OWN.items()},
    **{
        f"{side}_{f}": f"the {side}'s {w}"
        for f, w in _OWN.items()
        for side in ("giver", "recipient")
    },
    **{
        fact: f"the number of {first if first == 'kahuna' else f'{first}s'} {rest}".strip()
        for fact, one in _COUNTS.items()
        for first, _, rest in [one.partition(" ")]
    },
    "fresh_items": "the number of fresh items in your hand",
    "stale_items": "the number of stale items in your hand",
    "gifts": "the number of gifts in this delivery, counting this one,",
}
_COMPARED: Final[dict[type, str]] = {
    ast.Eq: "is {}",
    ast.NotEq: "is not {}",
    ast.Lt: "is under {}",
    ast.LtE: "is at most {}",
    ast.Gt: "is over {}",
    ast.GtE: "is at least {}",
}
_OCCASIONS: Final = {
    "gift": ("At a gift", "After a gift", "give a gift"),
    "return": ("At a return", "After a return", "return a gift"),
    "discard": ("When you discard", "After you discard", "discard"),
    "explore": ("When you explore", "After you explore", "explore"),
    "build": ("When you build", "After you build", "build"),
    "deliver": ("At any delivery", "After any delivery", ""),
    "rot": ("At a turn's end", "At a turn's end", ""),
    "end": ("At the game's end, before scoring", "", ""),
}
_SIGNS: Final = {
    "*": "×",
    "//": "÷",
    "%": "modulo",
    "min": "the least of ",
    "max": "the most of ",
    "==": "is",
    "!=": "is not",
    "<": "is under",
    ">": "is over",
    "<=": "is at most",
    ">=": "is at least",
    "else": "and otherwise",
}
_MOST_WORKED: Final = 6  # rows of a table


class _NotPlainError(Exception):
    """An expression that has no plain wording."""


def clause_in_words(clause: Clause, *, for_players: bool = False) -> str:
    """Say what a clause does. What has no plain words is quoted, or for players spelt out."""
    match clause.forbid and clause.on == "gift" and _tree(clause.when):
        case ast.Compare(ast.Name("gifts"), [ast.Gt()], [ast.Constant(int(most))]) if most > 0:
            return f"You may give at most {count(most, 'gift')} in a delivery."
    try:
        condition = "" if clause.when == 1 else f" if {_condition(_tree(clause.when))}"
    except _NotPlainError:
        condition = f" if {_formula(clause.when, for_players)}"
    paid = ((track, getattr(clause, track)) for track in TRACKS)
    amounts = join(_amount(amount, track, for_players) for track, amount in paid if amount)
    before, after, action = _OCCASIONS[clause.on]
    if clause.forbid:
        return f"You may not {action}{condition}.".replace("the giver's", "your")
    pays = f"the {clause.to} gets" if clause.to else "you get"
    if not clause.ends and " if " in amounts:  # or two conditions would run together
        return f"{before},{condition and f'{condition},'} {pays} {amounts}."
    if not clause.ends:
        return f"{before}, {pays} {amounts or 'nothing'}{condition}."
    ends = "the game ends at once" if clause.ends == "now" else "this turn is the last"
    ends = "the game ends" if clause.on == "rot" else ends
    return f"{after}, {ends}{f', and {pays} {amounts},' if amounts else ''}{condition}."


def worked_values(name: str, clause: Clause, rules: Rules) -> d.Table | None:
    """Return a few cases of a clause that has no plain wording, with different outcomes."""
    if clause_in_words(clause) == clause_in_words(clause, for_players=True):
        return None
    by_outcome: dict[str, list[tuple[d.Cell, ...]]] = {}
    for values in islice(product(*(_samples(fact, clause, rules) for fact in clause.facts)), 2_000):
        if not _is_possible(dict(zip(clause.facts, values, strict=True))):
            continue
        try:
            paid = worked_out(clause, values)
        except IllegalEventError:
            continue
        if clause.forbid:
            outcome = "allowed" if paid is None else "forbidden"
        else:
            effects = [amount_of(amount, track) for track, amount in paid or ()]
            outcome = join(effects + ["the end"] * bool(clause.ends and paid is not None))
        cells = (
            ("no", "yes")[value] if fact in _EITHER else value
            for fact, value in zip(clause.facts, values, strict=True)
        )
        by_outcome.setdefault(outcome, []).append((*cells, outcome or "nothing"))
    # The first case of each outcome, then the second of each, and so on.
    ranked = sorted(
        (place, order, row)
        for order, rows in enumerate(by_outcome.values())
        for place, row in enumerate(rows[:_MOST_WORKED])
    )
    rows = sorted(row for _, _, row in ranked[:_MOST_WORKED])
    words = (_EITHER[fact][0] if fact in _EITHER else _NUMBERS[fact] for fact in clause.facts)
    headings = [*(each.rstrip(",") for each in words), "result"]
    return d.Table(f"worked-{name}", f"For example: {clause.about or name}", headings, rows)


def _is_possible(facts: dict[str, int]) -> bool:
    ordered = [("own_legs", "legs"), ("rank", "players")]
    for track, whose in product(("prestige", "vp"), ("", "giver_", "recipient_")):
        ordered += pairwise((f"least_{track}", whose + track, f"top_{track}"))
        ordered.append((f"least_{track}", f"top_{track}"))
        rank, own, top = (
            facts.get(k) for k in (f"{whose}rank", f"{whose}prestige", "top_prestige")
        )
        if None not in (rank, own, top) and (rank == 1) != (own == top):
            return False
    pieces = sum(facts.get(piece, 0) for piece in ("is_proa", "is_explorer", "is_kahuna"))
    return pieces < 2 and all(facts[a] <= facts[b] for a, b in ordered if a in facts and b in facts)


def _samples(fact: str, clause: Clause, rules: Rules) -> list[int]:
    """Return small values of a fact, and those on each side of any number it is compared with."""
    if fact in _EITHER:
        return [0, 1]
    if fact.endswith("value"):
        return sorted({rules.value(kind, size) for kind, size in product(KINDS, SIZES)})
    least = int(fact in ("turn", "gifts", "players") or fact.endswith("rank"))
    is_total = fact.endswith(("prestige", "vp", "lead")) and "turn" not in fact
    usual = range(0, 31, 5) if is_total else range(least, least + 5)
    return sorted({*usual, *(n for n in _bounds(fact, clause) if n >= least)})


def _bounds(fact: str, clause: Clause) -> Iterator[int]:
    for key in ("when", *TRACKS):
        for node in ast.walk(_tree(getattr(clause, key))):
            parts = (
                list(ast.walk(node)) if isinstance(node, ast.Compare | ast.BinOp | ast.Call) else []
            )
            if any(isinstance(part, ast.Name) and part.id == fact for part in parts):
                for part in parts:
                    if isinstance(part, ast.Constant) and isinstance(part.value, int):
                        yield from (part.value - 1, part.value, part.value + 1)


def _tree(source: int | str) -> ast.expr:
    return ast.parse(str(source), mode="eval").body


def _condition(node: ast.expr, *, within: bool = False) -> str:
    match node:
        case ast.BoolOp(op, values) if not within:
            word = " and " if isinstance(op, ast.And) else " or "
            return word.join(_condition(each, within=True) for each in values)
        case ast.UnaryOp(ast.Not(), ast.BoolOp(op, values)):
            other = ast.Or() if isinstance(op, ast.And) else ast.And()
            denials: list[ast.expr] = [ast.UnaryOp(ast.Not(), each) for each in values]
            return _condition(ast.BoolOp(other, denials), within=within)
        case ast.Name(fact) if fact in _EITHER:
            return _EITHER[fact][0]
        case ast.UnaryOp(ast.Not(), ast.Name(fact)) if fact in _EITHER:
            return _EITHER[fact][1]
        case ast.Name(fact) if fact in _NUMBERS:
            return f"{_NUMBERS[fact]} is not 0"
        case ast.UnaryOp(ast.Not(), ast.Name(fact)) if fact in _NUMBERS:
            return f"{_NUMBERS[fact]} is 0"
        case ast.Compare(
            ast.BinOp(left, ast.Mod(), ast.Constant(2)), [ast.Eq()], [ast.Constant(0)]
        ):
            return f"{_number(left)} is even"
        case ast.Compare(left, [op], [right]):
            return f"{_number(left)} {_COMPARED[type(op)].format(_number(right).rstrip(','))}"
    raise _NotPlainError


def _number(node: ast.expr) -> str:
    match node:
        case ast.Constant(int(number)):
            return f"{number:,}"
        case ast.Name(fact) if fact in _NUMBERS:
            return _NUMBERS[fact]
    raise _NotPlainError


def _amount(amount: int | str, track: Track, for_players: bool) -> str:
    if isinstance(amount, int):
        return amount_of(amount, track)
    times, fact = 1, ""
    match _tree(amount):
        case ast.Name(fact):
            pass
        case ast.UnaryOp(ast.USub(), ast.Name(fact)):
            times = -1
        case ast.BinOp(ast.Constant(int(times)), ast.Mult(), ast.Name(fact)):
            pass
        case ast.BinOp(ast.Name(fact), ast.Mult(), ast.Constant(int(times))):
            pass
    if fact in _COUNTS:
        return f"{amount_of(times, track)} for each {_COUNTS[fact]}"
    if fact in _NUMBERS and times == 1:
        return f"{TRACK_NAMES[track]} equal to {_NUMBERS[fact]}"
    return f"{TRACK_NAMES[track]} equal to {_formula(amount, for_players)}"


def _formula(source: int | str, for_players: bool) -> str:
    """Quote an expression, or put words for its facts and signs, so that all of it is told."""
    if not for_players:
        return f'"{source}"'

    def in_words(token: re.Match[str]) -> str:
        if (fact := token[0]) in _EITHER:
            return f"[{_EITHER[fact][0]}]"
        return f"[{_NUMBERS[fact].rstrip(',')}]" if fact in _NUMBERS else _SIGNS.get(fact, fact)

    said = re.sub(r"[a-z_]+|//|[<>=!]=|[*%<>]", in_words, ast.unparse(_tree(source)))
    return f"{said}{' (divisions round down)' * ('÷' in said)}"
