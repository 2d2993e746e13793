"""The settings. Every number that a rule uses is here, with where it comes from.

A released preset never changes, and a new setting defaults to the behaviour before it.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, json, structs

from engine.clauses import Clause, Clauses, checked_clauses
from engine.journal import NOTE_CLAUSES, REASONS, Points
from engine.limits import MAX_CLAUSES, MAX_NAME, MAX_STEPS, Count, Name, Positive
from engine.settings import SettingError, about, show_value, values_of
from engine.words import count, quote, suggest

Preset = Literal["advanced", "beginner"]

_BY_PRESET = {
    "advanced": {"small_price": 7, "kahuna_limit": 2},
    "beginner": {"small_price": 5, "kahuna_limit": 0},
}
_FROM_PRESET = -1
SINCE_FORMAT_2 = ("multipliers", "off", "name", "clauses")  # written only when they are used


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
        Positive | Literal["none"],
        about("Where the Prestige Track ends, or none", "note, which floats 37, 39 and 42"),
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
    multipliers: Annotated[
        tuple[Count, ...],
        Meta(max_length=MAX_STEPS + 1),
        about("What each bracket multiplies VP by; none for 1, 2, 3 and so on", "assumed"),
    ] = ()
    off: Annotated[
        tuple[Name, ...],
        Meta(max_length=MAX_CLAUSES),
        about("Clauses of the note that no longer pay", "note, in which all do"),
    ] = ()
    name: Annotated[
        str, Meta(max_length=MAX_NAME), about("What this rule set is called", "yours to choose")
    ] = ""
    clauses: dict[str, Clause] = Clauses()

    def __post_init__(self) -> None:
        for name, value in _BY_PRESET[self.base].items():
            if getattr(self, name) == _FROM_PRESET:
                structs.force_setattr(self, name, value)
        structs.force_setattr(self, "multiplier_steps", tuple(sorted(self.multiplier_steps)))
        structs.force_setattr(self, "multipliers", _checked_multipliers(self))
        structs.force_setattr(self, "off", _checked_off(self.off))
        structs.force_setattr(self, "name", " ".join(self.name.split()))
        if type(self.clauses) is not Clauses:
            structs.force_setattr(self, "clauses", checked_clauses(self.clauses))

    @property
    def track_end(self) -> int | None:
        """Where the Prestige Track ends, if it does."""
        return None if self.prestige_end == "none" else self.prestige_end

    @property
    def has_assumed_brackets(self) -> bool:
        return self.multiplier_steps == PRESETS[self.base].multiplier_steps and not self.multipliers

    def ends_at(self, prestige: int) -> bool:
        """Whether this much prestige reaches the track's end."""
        return self.prestige_end != "none" and prestige >= self.prestige_end

    @property
    def oldest_format(self) -> int:
        """The oldest format of log that can hold these rules."""
        if self.clauses:
            return max(clause.oldest_format for clause in self.clauses.values())
        return 2 if self.track_end is None or any(getattr(self, k) for k in SINCE_FORMAT_2) else 1

    def describe(self, reason: str) -> str:
        """Return a ledger's reason in plain words, which can follow "for"."""
        if clause := self.clauses.get(reason):
            return clause.about or reason
        return REASONS.get(reason, reason)

    def logged(self) -> "Rules":
        """Return what a log carries of these rules."""
        return self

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
        """Spell the rule set out from its nearest preset. Only equal rule sets get equal labels."""
        return _label(self)

    @property
    def title(self) -> str:
        """Its name, or else its label."""
        return self.name or self.label


class RulesWithModel(Rules, frozen=True, kw_only=True, eq=False):
    """The rules of a file that also has settings for self-play. No log carries those."""

    model: tuple[tuple[str, object], ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.logged() == other.logged()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.logged())

    def logged(self) -> Rules:
        return Rules(**{key: getattr(self, key) for key in Rules.__struct_fields__})


def _checked_multipliers(rules: Rules) -> tuple[int, ...]:
    given, brackets = tuple(rules.multipliers), len(rules.multiplier_steps) + 1
    if given and len(given) != brackets:
        raise SettingError(
            f"multipliers needs {count(brackets, 'number')}, one more than multiplier_steps has,"
            f" and has {len(given)}.",
            "multipliers",
        )
    return () if given == tuple(range(1, brackets + 1)) else given


def _checked_off(reasons: tuple[str, ...]) -> tuple[str, ...]:
    for reason in reasons:
        if reason not in NOTE_CLAUSES:
            advice = suggest(reason, NOTE_CLAUSES)
            raise SettingError(f"off cannot have {quote(reason)}. {advice}", "off")
    return tuple(sorted(set(reasons)))


PRESETS = {"advanced": Rules(), "beginner": Rules(base="beginner")}


def spell_settings(rules: Rules, base: str) -> list[str]:
    """Return the preset's name, then each setting that differs from it, but not the rules' name."""
    preset = values_of(PRESETS[base]) | {"name": rules.name}
    changed = ((name, value) for name, value in values_of(rules).items() if value != preset[name])
    return [base, *(f"{name} {show_value(value)}" for name, value in changed)]


@lru_cache(maxsize=256)
def _label(rules: Rules) -> str:
    parts = min((spell_settings(rules, base) for base in PRESETS), key=len)
    if rules.clauses:
        parts.append(f"clauses {' '.join(sorted(rules.clauses))} #{_fingerprint(rules.clauses)}")
    return f"{rules.name}: {', '.join(parts)}" if rules.name else ", ".join(parts)


def _fingerprint(clauses: Mapping[str, Clause]) -> str:
    """Hash what clauses do. Game ids depend on this, so it can never change."""
    from hashlib import blake2b

    paying = {
        name: {k: str(v).replace(" ", "") for k, v in clause.fields().items() if k != "replaces"}
        | {"about": ""}
        for name, clause in clauses.items()
    }
    return blake2b(json.encode(paying, order="sorted"), digest_size=4).hexdigest()
