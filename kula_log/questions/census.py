"""Sorting an archive's games into groups of like ones, and counting those left out."""

from collections import Counter
from collections.abc import Container
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from engine.rules import Rules
from engine.settings import show_value
from kula_log.analysis.groups import GROUP_COLUMNS, Group
from kula_log.questions.filters import ORIGINS, Filters, where

if TYPE_CHECKING:
    from kula_log.archive import Archive


class Census(Struct, frozen=True):
    """How many games count, by group, and how many that match the filters do not, by cause."""

    groups: dict[Group, int]
    left_out: dict[str, int]
    with_assumed_brackets: frozenset[Group] = frozenset()

    @property
    def assumes_brackets(self) -> bool:
        """Whether any winner rests on multiplier bounds that we assumed."""
        return not self.with_assumed_brackets.isdisjoint(self.groups)

    def only(self, groups: Container[Group]) -> "Census":
        kept = {group: games for group, games in self.groups.items() if group in groups}
        return structs.replace(self, groups=kept)

    def ranked(self) -> list[Group]:
        """Return the groups with table games first, then whole games, then the largest."""

        def rank(group: Group) -> tuple[bool, bool, bool, int]:
            unfinished = group.status != "finished"
            return group.origin != "table", unfinished, group.partial, -self.groups[group]

        return sorted(self.groups, key=rank)

    def foremost(self, most: int) -> "Census":
        """Keep at most so many groups, by their ranking.

        A lone simulated or invented game says little, so it is kept only if there is nothing else.
        """
        ranked = self.ranked()
        telling = [group for group in ranked if self.groups[group] > 1 or group.origin == "table"]
        return self.only((telling or ranked)[:most])


def census(archive: "Archive", filters: Filters) -> Census:
    """Count the games. Groups come in reading order: table games first, then by rule set."""
    rows = archive.sql(
        f"""
        SELECT {GROUP_COLUMNS}, count(*) AS games, {" AND ".join(filters.soundness())} AS counts,
            parent_id IS NOT NULL AS is_branch,
            bool_or(game_id IN (
                SELECT game_id FROM settings WHERE setting = 'multiplier_steps' AND value = $assumed
            )) AS assumes_brackets
        FROM games {where(filters.conditions())}
        GROUP BY ALL
        """,
        {"assumed": show_value(Rules().multiplier_steps)},
    ).to_dicts()
    groups: Counter[Group] = Counter()
    left_out = dict.fromkeys(("broken", "unfinished", "partial"), 0)
    for row in rows:
        if row["counts"]:
            groups[Group.of_row(row)] += row["games"]
        elif row["is_branch"]:
            left_out["branched"] = left_out.get("branched", 0) + row["games"]
        elif row["status"] in ("finished", *filters.include):
            left_out["partial"] += row["games"]
        else:
            left_out[row["status"]] += row["games"]
    return Census(
        {group: groups[group] for group in sorted(groups, key=_reading_order)},
        left_out,
        frozenset(Group.of_row(row) for row in rows if row["assumes_brackets"]),
    )


def _reading_order(group: Group) -> tuple[object, ...]:
    kind = ORIGINS.index(group.origin), group.partial, group.status
    return *kind, group.ruleset, group.model, group.player_count, group.bots
