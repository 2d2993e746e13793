"""A designer's own clauses: what one is made of, and what it may ask."""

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

Occasion = Literal["gift", "return", "discard", "deliver", "explore", "build", "rot", "end"]
Ending = Literal["turn", "now"]
Side = Literal["giver", "recipient"]
Sum = Amount | Annotated[str, Meta(max_length=MAX_EXPRESSION)]

FORBIDDABLE: Final = ("gift", "return", "discard", "explore", "build")

_GAME_FACTS: Final = {
    "turn": "the event's turn",
    "players": "how many players there are",
    "top_prestige": "the most prestige that anyone has",
    "least_prestige": "the least prestige that anyone has",
    "top_vp": "the most VP that anyone has",
    "least_vp": "the least VP that anyone has",
    "lead": "the best projected score less the second",
}
_ITEM_FACTS: Final = {
    "value": "the item's value",
    "large": "whether the item is large",
    "shell": "whether it is a shell, and not a fish",
    "stale": "whether it is stale",
}
_PLAYER_FACTS: Final = {
    "prestige": "the player's prestige",
    "vp": "the player's VP",
    "rank": "1 more than the number of players with more prestige",
    "turn_prestige": "the prestige that they have gained in this turn",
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
    "giver_rank": "the giver's rank by prestige",
    "giver_turn_prestige": "the prestige that the giver has gained in this turn",
    "recipient_prestige": "the recipient's prestige",
    "recipient_vp": "the recipient's VP",
    "recipient_rank": "the recipient's rank by prestige",
    "recipient_turn_prestige": "the prestige that the recipient has gained in this turn",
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
_PAID: Final = {"paid": "the fish and shells that the line says the player paid"}
_PIECE_FACTS: Final = {
    "is_proa": "whether the piece is a proa",
    "is_explorer": "whether it is an explorer",
    "is_kahuna": "whether it is a kahuna",
    "is_move": "whether that kahuna is moved, and not new",
}
# What a clause may ask on each occasion, with what each name means.
FACTS: Final[dict[Occasion, dict[str, str]]] = {
    "gift": _ITEM_FACTS | _HANDOVER_FACTS | _GAME_FACTS,
    "return": _ITEM_FACTS | _HANDOVER_FACTS | _GAME_FACTS,
    "discard": _ITEM_FACTS | _PLAYER_FACTS | _GAME_FACTS,
    "deliver": _DELIVERY_FACTS | _PLAYER_FACTS | _GAME_FACTS,
    "explore": _PAID | _PLAYER_FACTS | _GAME_FACTS,
    "build": _PAID | _PIECE_FACTS | _PLAYER_FACTS | _GAME_FACTS,
    "rot": _PLAYER_FACTS | _GAME_FACTS,
    "end": _PLAYER_FACTS | _GAME_FACTS,
}
_FACT_SINCE_FORMAT_3: Final = re.compile(r"(top|least)_.*|lead|(.*_)?(rank|turn_prestige)")
_SUMS: Final = ("when", *TRACKS)
_SYNONYMS: Final = {
    "give": "gift",
    "reciprocate": "return",
    "delivery": "deliver",
    "receiver": "recipient",
    "exploration": "explore",
    "at once": "now",
    **dict.fromkeys(("yes", "1"), "true"),
    **dict.fromkeys(("no", "0"), "false"),
}
# What a word processor makes of arithmetic.
_PLAIN_SIGNS: Final = str.maketrans({"–": "-", "−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!="})
_NAME: Final = re.compile(r"\w(?:[\w -]{0,58}\w)?")


class Clause(Value, frozen=True, kw_only=True):
    """On an occasion, `when` something holds, pay a player, end the game or forbid the move.

    Its name is the ledger's reason, and the cause of the end that it brings.
    """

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
    forbid: bool = False
    ends: Ending | None = None

    @property
    def facts(self) -> tuple[str, ...]:
        """The facts that it asks."""
        sums = (expression(getattr(self, key)) for key in _SUMS)
        return tuple(dict.fromkeys(fact for each in sums for fact in each.facts))

    @property
    def ends_at_once(self) -> bool:
        """Whether the game that it ends has no last rot."""
        return self.ends == "now" and self.on != "rot"

    @property
    def oldest_format(self) -> int:
        is_later = (
            self.replaces or self.forbid or self.ends or self.on in ("explore", "build", "end")
        )
        return 3 if is_later or any(map(_FACT_SINCE_FORMAT_3.fullmatch, self.facts)) else 2

    def fields(self) -> dict[str, Any]:
        """Return what a log says of it. One that does nothing still names an amount."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return fields if fields.keys() & {*TRACKS, "forbid", "ends"} else fields | {"prestige": 0}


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
    _settle_effects(name, fields)
    return Clause(**fields)


def _settle_effects(name: str, fields: dict[str, Any]) -> None:
    """Check that what the clause does suits its occasion, and spell each key in one way."""
    on, pays = fields["on"], any(fields.get(track) for track in TRACKS)
    forbid = _choice(name, "forbid", str(fields.get("forbid", False)), ("true", "false"))
    fields["forbid"] = forbids = forbid == "true"
    if _word(str(ending := fields.pop("ends", "none"))) not in ("none", "false"):
        fields["ends"] = _choice(name, "ends", ending, get_args(Ending))
    ends = "ends" in fields
    if forbids and on not in FORBIDDABLE:
        raise _wrong(name, f"it can forbid only on {join(FORBIDDABLE, 'or')}.", "forbid")
    if forbids and (pays or ends):
        raise _wrong(name, "a clause that forbids does nothing else. Make it two.", "forbid")
    if ends and on == "end":
        raise _wrong(name, 'at "end" the game is already over. Use on = "rot".', "ends")
    if ends and fold(name) in ("prestige", "stated"):
        raise _wrong(name, "another way for a game to end has this name. Choose another.")
    if not (forbids or ends or fields.keys() & TRACKS):
        amount = f"an amount of {join(TRACKS, 'or')}"
        raise _wrong(name, f'it pays nothing. Give {amount}, or say "forbid" or "ends".')
    if on not in ("gift", "return"):
        if "to" in fields:
            raise _wrong(name, 'only a gift or a return has a "to". Use "when" instead.', "to")
    elif pays or not (forbids or ends):
        fields["to"] = _choice(name, "to", fields.get("to"), get_args(Side))
    else:
        fields["to"] = None


def _word(text: str) -> str:
    word = fold(text) if fold(text) in _SYNONYMS else fold(text).removesuffix("s")
    return _SYNONYMS.get(word, word)


def _choice(name: str, key: str, value: object, choices: tuple[Any, ...]) -> Any:
    word = _word(str(value or ""))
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
