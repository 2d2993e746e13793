"""The reasons that a ledger row can give, each in plain words."""

from typing import Annotated, Final

from msgspec import Struct, field

from engine.limits import Count
from engine.settings import about, settings_of


class Points(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What each clause pays. Its description is also its name in narration and charts."""

    gift: Annotated[Count, about("giving a gift", "note")] = 1
    gift_large: Annotated[Count, about("giving a large item", "note")] = 1
    gift_bought: Annotated[Count, about("giving a newly bought item", "note")] = 1
    gift_kahuna: Annotated[Count, about("giving to a kahuna", "note")] = 1
    return_: Annotated[Count, about("returning a gift", "note")] = field(default=1, name="return")
    return_higher: Annotated[Count, about("returning a more valuable item", "note")] = 1
    return_bought: Annotated[Count, about("returning a newly bought item", "note")] = 1
    return_kahuna: Annotated[Count, about("returning to a kahuna", "note")] = 1
    answered: Annotated[Count, about("having a gift answered", "note")] = 1
    answered_large: Annotated[Count, about("being answered with a large item", "note")] = 1
    held: Annotated[Count, about("kula already held", "note")] = 1


# The clauses of the designer's note. A rule set may switch any of them off.
NOTE_CLAUSES: Final = {name: each.description for name, each in settings_of(Points).items()} | {
    "gift_value": "half the gift's value",
    "gift_value_kahuna": "the rest of the gift's value, by kahuna",
    "return_value": "half the return's value",
    "return_value_kahuna": "the rest of the return's value, by kahuna",
}
REASONS: Final = NOTE_CLAUSES | {
    "buy": "buying kula",
    "enhance": "enhancing kula",
    "start": "the start",
    "explore": "exploring",
    "deliver": "delivering",
    "build": "building",
    "rot": "the turn's end",
    "adjust": "an adjustment",
    "discard": "discarding kula",
    "has": "not recorded",
}
