"""Which games an answer looks at: filters as SQL conditions."""

from collections.abc import Iterable, Mapping
from typing import Final, TypeVar, get_args

from msgspec import Struct

from engine.header import Origin
from engine.problems import KulaError, UsageError
from engine.rules import PRESETS
from engine.words import quote, suggest
from kula_log.analysis.groups import GROUP_COLUMNS
from kula_log.archive.sql_literals import expression
from kula_log.formats.rule_files import load_rules

T = TypeVar("T", str, int)

ORIGINS: Final[tuple[str, ...]] = get_args(Origin)
INCLUDABLE: Final = ("unfinished", "partial")
BY_RULES: Final = "rules"
ANY_RULES: Final = "any rules"
_FOR_RULES: Final = (BY_RULES, "ruleset", "rule set", "rule-set", "name", "rules_name")

# An archive of an earlier release can be asked as it is, though it lacks these columns.
GAMES: Final = """(
        FROM games UNION ALL BY NAME SELECT NULL::VARCHAR AS parent_id,
            NULL::VARCHAR AS winner_basis, NULL::VARCHAR AS other_winners WHERE false
    )"""
# A value has one spelling for all its games, and a tag with no text has the value "yes".
_TAGGED: Final = """(
        SELECT games.*, {tag} AS tag, coalesce(spelt, '') AS tag_value
        FROM {games} AS games LEFT JOIN (
            SELECT game_id, coalesce(nullif(min(value), ''), 'yes') AS typed,
                min(typed) OVER (PARTITION BY lower(typed)) AS spelt
            FROM tags WHERE lower(tag) = lower({tag}) GROUP BY game_id
        ) USING (game_id)
    )"""


class Filters(Struct, frozen=True, kw_only=True):
    """A game must have one of each field's values, and every tag. An empty field allows any.

    A tag whose value is None may have any value. `include` admits games that are left out of
    answers by default. `by` asks to compare rule sets, or the values of a tag. All the `people`
    must have played, and a question about one person follows the first.
    """

    rulesets: tuple[str, ...] = ()
    player_counts: tuple[int, ...] = ()
    origins: tuple[str, ...] = ()
    tags: tuple[tuple[str, str | None], ...] = ()
    include: tuple[str, ...] = ()
    rules_names: tuple[str, ...] = ()  # allowed beside the `rulesets`, which are labels
    by: str = ""
    people: tuple[str, ...] = ()
    pools_rules: bool = False  # whether games of different rule sets count as alike

    def __post_init__(self) -> None:
        for origin in self.origins:
            if origin not in ORIGINS:
                raise UsageError(f"There is no origin {quote(origin)}. {suggest(origin, ORIGINS)}")
        for kind in self.include:
            if kind not in INCLUDABLE:
                raise UsageError(f"Cannot include {quote(kind)}. {suggest(kind, INCLUDABLE)}")

    @property
    def by_tag(self) -> str:
        """The tag that splits the games, if one does."""
        return "" if self.by.lower() in _FOR_RULES else self.by.removeprefix("tag:")

    def games(self) -> str:
        """Return the table of games, with all the `group_columns`."""
        games = GAMES
        if self.pools_rules:
            games = f"(SELECT * REPLACE ('{ANY_RULES}' AS ruleset) FROM {games})"
        return _TAGGED.format(games=games, tag=expression(self.by_tag)) if self.by_tag else games

    def group_columns(self) -> str:
        return f"{GROUP_COLUMNS}, tag, tag_value" if self.by_tag else GROUP_COLUMNS

    def conditions(self) -> list[str]:
        """Return what a game must meet, whatever its status."""
        rule_sets = [f"ruleset = {expression(label)}" for label in self.rulesets] + [
            f"lower(regexp_extract(ruleset, '^(.*): ', 1)) = lower({expression(name)})"
            for name in self.rules_names
        ]
        found = [f"({' OR '.join(rule_sets)})"] if rule_sets else []
        for column, values in (("player_count", self.player_counts), ("origin", self.origins)):
            if values:
                found.append(f"{column} IN ({', '.join(map(expression, values))})")
        for tag, value in self.tags:
            match = f"lower(tag) = lower({expression(tag)})"
            if value is not None:
                match += f" AND lower(value) = lower({expression(value)})"
            found.append(f"game_id IN (SELECT game_id FROM tags WHERE {match})")
        for name in map(expression, self.people):
            found.append(
                f"game_id IN (SELECT game_id FROM players WHERE person = person_of({name}))"
            )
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
    by: str | None = None,
    person: str | Iterable[str] = (),
) -> Filters:
    """Take one value or several for each filter. A tag is "name" or "name=value"."""
    if not isinstance(tags, Mapping):
        parted = [tag.partition("=") for tag in _several(tags)]
        pairs = [(name.strip(), value.strip() if has else None) for name, has, value in parted]
    else:
        pairs = [(name, None if value is None else str(value)) for name, value in tags.items()]
    labels, names = [], []
    for text in _several(rules):
        try:
            labels.append(load_rules(text).label)
        except KulaError:
            name = " ".join(str(text).split())
            if not name or name.lower().endswith(".toml") or name.partition(",")[0] in PRESETS:
                raise
            names.append(name)  # the census refuses one that no game has
    return Filters(
        rulesets=tuple(labels),
        rules_names=tuple(names),
        by=(by or "").strip(),
        player_counts=_several(players),
        origins=tuple(each.lower() for each in _several(origin)),
        tags=tuple(pairs),
        people=_several(person),
        include=tuple(each.lower() for each in _several(include)),
    )


def where(conditions: Iterable[str], indent: str = "") -> str:
    return "WHERE " + (f"\n{indent}  AND ".join(conditions) or "true")


def _several(values: T | Iterable[T]) -> tuple[T, ...]:
    return (
        tuple(values) if isinstance(values, Iterable) and not isinstance(values, str) else (values,)
    )
