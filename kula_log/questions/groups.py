"""Sorting an archive's games into groups of like ones, and counting those left out."""

from collections import Counter
from collections.abc import Container, Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from kula_log.questions.filters import ORIGINS, Filters, where
from kula_log.questions.query import LIKENESS

if TYPE_CHECKING:
    from kula_log.archive import Archive


class Group(Struct, frozen=True):
    """What like games have in common. `bots` and `model` are empty unless they are simulated."""

    origin: str
    ruleset: str
    player_count: int
    bots: str
    model: str
    status: str
    partial: bool


class Census(Struct, frozen=True):
    """How many games count, by group, and how many that match the filters do not, by cause."""

    groups: dict[Group, int]
    left_out: dict[str, int]

    @property
    def assumes_brackets(self) -> bool:
        """Whether any winner rests on multiplier bounds that we assumed."""
        return any("multiplier_steps" not in group.ruleset for group in self.groups)

    def only(self, groups: Container[Group]) -> "Census":
        return Census({g: games for g, games in self.groups.items() if g in groups}, self.left_out)

    def foremost(self, most: int) -> "Census":
        """Keep at most so many groups: table games first, then the largest.

        A lone simulated or invented game says little, so it is kept only if there is nothing else.
        """
        telling = [g for g, games in self.groups.items() if games > 1 or g.origin == "table"]
        ranked = sorted(
            telling or self.groups, key=lambda g: (g.origin != "table", -self.groups[g])
        )
        return self.only(ranked[:most])


def census(archive: "Archive", filters: Filters) -> Census:
    """Count the games. Groups come in reading order: table games first, then by rule set."""
    rows = archive.sql(
        f"SELECT {LIKENESS}, count(*) AS games, {' AND '.join(filters.soundness())} AS counts"
        f" FROM games {where(filters.conditions())} GROUP BY {LIKENESS}"
    ).to_dicts()
    groups: Counter[Group] = Counter()
    left_out = dict.fromkeys(("broken", "unfinished", "partial"), 0)
    for row in rows:
        if row["counts"]:
            groups[group_of(row)] += row["games"]
        elif row["status"] in ("finished", *filters.include):
            left_out["partial"] += row["games"]
        else:
            left_out[row["status"]] += row["games"]
    return Census({group: groups[group] for group in sorted(groups, key=_reading_order)}, left_out)


def group_of(row: Mapping[str, Any]) -> Group:
    return Group(
        *(row["origin"], row["ruleset"], row["player_count"]),
        *(row["bots"] or "", row["model"] or "", row["status"], row["partial"]),
    )


def _reading_order(group: Group) -> tuple[object, ...]:
    kind = ORIGINS.index(group.origin), group.partial, group.status
    return *kind, group.ruleset, group.model, group.player_count, group.bots
