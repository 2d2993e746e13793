"""Which games to look at, as SQL conditions on the `games` table."""

from collections.abc import Iterable, Mapping
from typing import Final, TypeVar, get_args

from msgspec import Struct

from engine.header import Origin
from engine.problems import UsageError
from engine.words import quote, suggest
from kula_log.archive.sql_literals import expression
from kula_log.formats.rule_files import load_rules

T = TypeVar("T", str, int)

ORIGINS: Final[tuple[str, ...]] = get_args(Origin)
INCLUDABLE: Final = ("unfinished", "partial")


class Filters(Struct, frozen=True, kw_only=True):
    """A game must have one of each field's values, and every tag. An empty field allows any.

    A tag whose value is None may have any value. `include` admits games that are left out of
    answers by default.
    """

    rulesets: tuple[str, ...] = ()
    player_counts: tuple[int, ...] = ()
    origins: tuple[str, ...] = ()
    tags: tuple[tuple[str, str | None], ...] = ()
    include: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for origin in self.origins:
            if origin not in ORIGINS:
                raise UsageError(f"There is no origin {quote(origin)}. {suggest(origin, ORIGINS)}")
        for kind in self.include:
            if kind not in INCLUDABLE:
                raise UsageError(f"Cannot include {quote(kind)}. {suggest(kind, INCLUDABLE)}")

    def conditions(self) -> list[str]:
        """Return what a game must meet, whatever its status."""
        choices = {
            "ruleset": self.rulesets,
            "player_count": self.player_counts,
            "origin": self.origins,
        }
        found = [
            f"{column} IN ({', '.join(map(expression, values))})"
            for column, values in choices.items()
            if values
        ]
        for tag, value in self.tags:
            match = f"lower(tag) = lower({expression(tag)})"
            if value is not None:
                match += f" AND lower(value) = lower({expression(value)})"
            found.append(f"game_id IN (SELECT game_id FROM tags WHERE {match})")
        return found

    def soundness(self) -> list[str]:
        """Return what else a game must meet to count in an answer."""
        status = "status <> 'broken'" if "unfinished" in self.include else "status = 'finished'"
        whole = [] if "partial" in self.include else ["NOT partial"]
        return [status, *whole, "parent_id IS NULL"]


def make_filters(
    rules: str | Iterable[str] = (),
    players: int | Iterable[int] = (),
    origin: str | Iterable[str] = (),
    tags: str | Iterable[str] | Mapping[str, str | None] = (),
    include: str | Iterable[str] = (),
) -> Filters:
    """Take one value or several for each filter. A tag is "name" or "name=value"."""
    if not isinstance(tags, Mapping):
        parted = [tag.partition("=") for tag in _several(tags)]
        pairs = [(name.strip(), value.strip() if has else None) for name, has, value in parted]
    else:
        pairs = [(name, None if value is None else str(value)) for name, value in tags.items()]
    return Filters(
        rulesets=tuple(load_rules(text).label for text in _several(rules)),
        player_counts=_several(players),
        origins=tuple(each.lower() for each in _several(origin)),
        tags=tuple(pairs),
        include=tuple(each.lower() for each in _several(include)),
    )


def where(conditions: Iterable[str], indent: str = "") -> str:
    return "WHERE " + (f"\n{indent}  AND ".join(conditions) or "true")


def _several(values: T | Iterable[T]) -> tuple[T, ...]:
    return (
        tuple(values) if isinstance(values, Iterable) and not isinstance(values, str) else (values,)
    )
