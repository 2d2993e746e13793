"""The settings. Every number that a rule uses is here, with where it comes from.

A released preset never changes, and a new setting defaults to the behaviour before it.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs

from engine.limits import MAX_STEPS, Count, Positive
from engine.settings import SettingError, about, show_value, values_of, with_settings
from engine.words import fold, quote, suggest

Preset = Literal["advanced", "beginner"]

_BY_PRESET = {
    "advanced": {"small_price": 7, "kahuna_limit": 2},
    "beginner": {"small_price": 5, "kahuna_limit": 0},
}
_FROM_PRESET = -1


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


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, cache_hash=True):
    """A rule set: a preset, and any settings that differ from it."""

    base: Preset = "advanced"
    small_fish_value: Annotated[Count, about("Value of a small fish kula", "note")] = 3
    large_fish_value: Annotated[Count, about("Value of a large fish kula", "note")] = 7
    small_shell_value: Annotated[Count, about("Value of a small shell kula", "note")] = 5
    large_shell_value: Annotated[Count, about("Value of a large shell kula", "note")] = 11
    small_price: Annotated[
        Count, about("Price of a small kula", "note; ruling on which game has which price")
    ] = field(default_factory=lambda: _FROM_PRESET)
    large_price: Annotated[Count, about("Price of a large kula", "note")] = 17
    enhance_price: Annotated[Count, about("Price of enhancing a small kula", "note")] = 11
    kahuna_limit: Annotated[
        Count, about("Kahuna for each player; 0 for none", "diary; note on none for beginners")
    ] = field(default_factory=lambda: _FROM_PRESET)
    start_explorers: Annotated[Count, about("Explorers at the start", "note")] = 2
    start_proas: Annotated[Count, about("Proas at the start", "note")] = 2
    opening_passes: Annotated[
        Count, about("Passes of the opening", "note; ruling that a switchback is out and back")
    ] = 4
    deliveries_per_turn: Annotated[Count, about("Deliveries by a player in a turn", "diary")] = 2
    prestige_end: Annotated[
        Positive, about("Where the Prestige Track ends", "note, which floats 37, 39 and 42")
    ] = 37
    returns: Annotated[bool, about("A gift may be answered", "note")] = True
    enhance_returns: Annotated[bool, about("A return may be enhanced first", "ruling")] = True
    enhanced_is_bought: Annotated[
        bool, about("An enhanced item earns the point for buying", "ruling")
    ] = False
    stale_counts_as_held: Annotated[
        bool, about("Stale items count as kula already held", "ruling")
    ] = True
    held_bonus_on_return: Annotated[
        bool, about("A return also pays for kula already held", "note, which lists no such bonus")
    ] = False
    eliminate_lowest_prestige: Annotated[
        bool, about("Whoever has the least prestige cannot win", "diary")
    ] = True
    multiplier_steps: Annotated[
        tuple[Count, ...],
        Meta(max_length=MAX_STEPS),
        about("Prestige at which the VP multiplier rises", "assumed; the diary gives no bounds"),
    ] = (10, 20, 30, 40, 50, 60)
    points: Points = Points()

    def __post_init__(self) -> None:
        for name, value in _BY_PRESET[self.base].items():
            if getattr(self, name) == _FROM_PRESET:
                structs.force_setattr(self, name, value)
        structs.force_setattr(self, "multiplier_steps", tuple(sorted(self.multiplier_steps)))

    def value(self, kind: str, size: str) -> int:
        """Return the value of a kula item."""
        if kind == "fish":
            return self.large_fish_value if size == "large" else self.small_fish_value
        return self.large_shell_value if size == "large" else self.small_shell_value

    def price(self, size: str) -> int:
        """Return the price of a new kula item, in fish and shells together."""
        return self.large_price if size == "large" else self.small_price

    @property
    def label(self) -> str:
        """Name the rule set from its nearest preset, so that equal settings get equal labels."""
        return _label(self)

    @property
    def assumes_brackets(self) -> bool:
        """Whether a winner rests on multiplier bounds that we assumed."""
        return self.multiplier_steps == PRESETS[self.base].multiplier_steps


PRESETS = {"advanced": Rules(), "beginner": Rules(base="beginner")}


def make_rules(settings: Mapping[str, object]) -> Rules:
    """Build a rule set from a `base` preset and overrides, or raise `SettingError`."""
    overrides = {name: value for name, value in settings.items() if name.lower() != "base"}
    given = (str(value) for name, value in settings.items() if name.lower() == "base")
    name = next(given, "advanced")
    if (base := preset_named(name)) is None:
        raise SettingError(f"There is no preset {quote(name)}. {suggest(name, PRESETS)}")
    return with_settings(PRESETS[base], overrides)


def preset_named(name: str) -> str | None:
    """Return the preset that a name stands for, as "the Beginner's Game" does for "beginner"."""
    found = re.fullmatch(r"(the )?(\w+?)('?s'?)?( game| rules)?", fold(name))
    return found[2] if found and found[2] in PRESETS else None


def spell_rules(rules: Rules, base: str) -> list[str]:
    """Return the preset's name, then each setting that differs from it, as a log writes them."""
    preset = values_of(PRESETS[base])
    changed = ((name, value) for name, value in values_of(rules).items() if value != preset[name])
    return [base, *(f"{name} {show_value(value)}" for name, value in changed)]


@lru_cache(maxsize=256)
def _label(rules: Rules) -> str:
    shortest = min((spell_rules(rules, base) for base in PRESETS), key=len)
    return ", ".join(shortest)
