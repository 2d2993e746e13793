"""A designer's own scoring clauses: what one is made of, and what it may ask."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal, get_args

import msgspec
from msgspec import Meta, structs

from engine.events import EVENT_TYPES, TRACKS, Value
from engine.expressions import ExpressionError, expression
from engine.journal import REASONS
from engine.limits import MAX_CLAUSES, MAX_EXPRESSION, MAX_NUMBER, Amount
from engine.settings import SettingError
from engine.words import fold, join, quote, suggest

Occasion = Literal["gift", "return", "discard", "deliver", "rot"]
Side = Literal["giver", "recipient"]
Sum = Amount | Annotated[str, Meta(max_length=MAX_EXPRESSION)]

_GAME_FACTS: Final = {"turn": "the event's turn", "players": "how many players there are"}
_ITEM_FACTS: Final = {
    "value": "the item's value",
    "large": "whether the item is large",
    "shell": "whether it is a shell, and not a fish",
    "stale": "whether it is stale",
}
_PLAYER_FACTS: Final = {
    "prestige": "the player's prestige",
    "vp": "the player's VP",
    "fresh_items": "the fresh items that they hold",
    "stale_items": "the stale items that they hold",
    "routes": "how many routes they have",
    "kahuna": "how many kahuna they have",
    "proas": "how many proas they have",
    "explorers": "how many explorers they have",
}
_HANDOVER_FACTS: Final = {
    "bought": "whether it was bought for this",
    "enhanced": "whether it was enhanced for this",
    "to_kahuna": "whether the recipient has a kahuna at the destination",
    "from_kahuna": "whether the giver has one there",
    "held": "the recipient's items that count as already held",
    "gifts": "the gifts of this delivery so far, with this one and without returns",
    "answered_value": "the value of the gift that a return answers; 0 for a gift",
    "giver_prestige": "the giver's prestige",
    "giver_vp": "the giver's VP",
    "recipient_prestige": "the recipient's prestige",
    "recipient_vp": "the recipient's VP",
}
_DELIVERY_FACTS: Final = {
    "mover": "whether the player is the one who delivers",
    "legs": "the routes in the path",
    "own_legs": "how many of those are the player's",
    "last_leg": "whether the last one is",
    "routes_there": "the player's routes at the destination",
    "kahuna_there": "the player's kahuna at the destination",
    "kahuna_passed": "their kahuna on the path after its first island, or on its only one",
    "hosts": "how many others have a kahuna at the destination and own the last route",
    "stated_vp": "the VP that the line states for the mover",
}
# What a clause may ask on each occasion, with what each name means.
FACTS: Final[dict[Occasion, dict[str, str]]] = {
    "gift": _ITEM_FACTS | _HANDOVER_FACTS | _GAME_FACTS,
    "return": _ITEM_FACTS | _HANDOVER_FACTS | _GAME_FACTS,
    "discard": _ITEM_FACTS | _PLAYER_FACTS | _GAME_FACTS,
    "deliver": _DELIVERY_FACTS | _PLAYER_FACTS | _GAME_FACTS,
    "rot": _PLAYER_FACTS | _GAME_FACTS,
}
_SUMS: Final = ("when", *TRACKS)
_SYNONYMS: Final = {
    "give": "gift",
    "reciprocate": "return",
    "delivery": "deliver",
    "receiver": "recipient",
}
# What a word processor makes of arithmetic.
_PLAIN_SIGNS: Final = str.maketrans({"–": "-", "−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!="})
_NAME: Final = re.compile(r"\w(?:[\w -]{0,58}\w)?")


class Clause(Value, frozen=True, kw_only=True):
    """On an occasion, `when` something holds, pay a player. Its name is the ledger's reason."""

    about: Annotated[str, Meta(max_length=MAX_EXPRESSION)] = ""
    on: Occasion
    to: Side | None = None
    when: Sum = 1
    prestige: Sum = 0
    vp: Sum = 0
    fish: Sum = 0
    shells: Sum = 0
    # Labels, with commas between them, of stated changes whose place it takes in a what-if.
    replaces: Annotated[str, Meta(max_length=MAX_EXPRESSION)] = ""

    def fields(self) -> dict[str, Any]:
        """Return what a log says of it. A clause that pays nothing still names an amount."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return fields if fields.keys() & TRACKS else fields | {"prestige": 0}


class Clauses(dict[str, Clause]):
    """Clauses by name. Rule sets are keys of caches, so this is hashable and never changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def checked_clauses(clauses: Mapping[str, Clause | Mapping[str, object]]) -> Clauses:
    """Return clauses from themselves or their loosely written fields, or raise `SettingError`."""
    if len(clauses) > MAX_CLAUSES:
        raise SettingError(f"A rule set has at most {MAX_CLAUSES} clauses.", "clauses")
    checked, names = Clauses(), set()
    for name, clause in clauses.items():
        if not _NAME.fullmatch(name) or "  " in name:
            raise _wrong(name, "a name is up to 60 letters, digits, spaces, _ and -.")
        if fold(name) in REASONS or fold(name) in EVENT_TYPES or fold(name) in names:
            raise _wrong(name, "the ledger already has this name. Choose another.")
        names.add(fold(name))
        checked[name] = _clause(name, structs.asdict(clause) if type(clause) is Clause else clause)
    return checked


def _wrong(name: str, cause: str, key: str = "") -> SettingError:
    where = f"{quote(key)} of the clause {quote(name)}" if key else f"the clause {quote(name)}"
    return SettingError(f"In {where}: {cause}", f"clauses.{name}.{key}".rstrip("."))


def _clause(name: str, given: Any) -> Clause:
    if not isinstance(given, Mapping):
        raise _wrong(name, 'give its keys, as in on = "rot" and vp = 1.')
    fields = {fold(str(key)): value for key, value in given.items() if value is not None}
    for key in fields:
        if key not in Clause.__struct_fields__:
            advice = suggest(key, Clause.__struct_fields__)
            raise _wrong(name, f"{quote(key)} is not one of its keys. {advice}", key)
    on = fields["on"] = _choice(name, "on", fields.get("on"), get_args(Occasion))
    if on in ("gift", "return"):
        fields["to"] = _choice(name, "to", fields.get("to"), get_args(Side))
    elif "to" in fields:
        raise _wrong(name, 'only a gift or a return has a "to". Use "when" instead.', "to")
    if not fields.keys() & TRACKS:
        raise _wrong(name, f"it pays nothing. Give an amount of {join(TRACKS, 'or')}.")
    for key in "about", "replaces":
        text = fields.get(key, "")
        text = ", ".join(map(str, text)) if isinstance(text, list | tuple) else str(text)
        fields[key] = " ".join(text.split())
        if len(fields[key]) > MAX_EXPRESSION:
            raise _wrong(name, f"it is past the limit of {MAX_EXPRESSION} characters.", key)
    for key in fields.keys() & _SUMS:
        try:
            fields[key] = _sum(fields[key], FACTS[on])
        except ExpressionError as error:
            raise _wrong(name, str(error), key) from None
    return Clause(**fields)


def _choice(name: str, key: str, value: object, choices: tuple[Any, ...]) -> Any:
    word = fold(str(value or "")).removesuffix("s")
    word = _SYNONYMS.get(word, word)
    if word not in choices:
        cause = f"it cannot be {quote(value)}." if word else "it is missing."
        raise _wrong(name, f"{cause} {suggest(word, choices)}", key)
    return word


def _sum(value: object, facts: Mapping[str, str]) -> int | str:
    """Return a whole number as one, however it was written, and else a checked expression."""
    if len(str(value)) > 10 * MAX_EXPRESSION:
        raise ExpressionError(f"{quote(value)} is past the limit of {MAX_EXPRESSION} characters.")
    text = " ".join(str(int(value) if isinstance(value, bool) else value).split())
    text = text.translate(_PLAIN_SIGNS).lower()
    if number := re.fullmatch(r"([+-]?[0-9]{1,30})(\.0)?", text):
        if abs(int(number[1])) > MAX_NUMBER:
            raise ExpressionError(f"{text} is past the limit of {MAX_NUMBER:,}.")
        return int(number[1])
    expression(text).require_facts(facts)
    return text
