"""Sorting an archive's games into groups of like ones, and naming each by what tells it apart."""

import datetime
import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Final

from msgspec import Struct, structs

from engine.problems import KulaError, UsageError
from engine.selfplay.model import Model
from engine.settings import show_value, values_of
from engine.words import count, quote, suggest
from kula_log.analysis.groups import GROUP_COLUMNS, Group, name_and_settings, rule_set_names
from kula_log.archive import Archive
from kula_log.formats.rule_files import load_rules
from kula_log.questions.filters import BY_RULES, ORIGINS, Filters, where
from kula_log.support.files import FileStamp, file_stamp

SAME_ID: Final = "same-id"  # games that differ from a counted one whose id they have
_REVISION: Final = re.compile("rev|ver|rule|draft|variant", re.IGNORECASE)


class GameGroups(Struct, frozen=True):
    """How many games count, by group, and how many that match the filters do not, by cause."""

    groups: dict[Group, int]
    left_out: dict[str, int]
    assumed_winners: dict[Group, int] = {}  # games that other plausible brackets give to another
    dates: dict[Group, tuple[datetime.date, datetime.date]] = {}  # the first and last, if any
    pooled_tags: tuple[str, ...] = ()  # in which one group's games differ; a revision's first

    def only(self, groups: Container[Group]) -> "GameGroups":
        kept = {group: games for group, games in self.groups.items() if group in groups}
        return structs.replace(self, groups=kept, left_out=dict(self.left_out))

    def ranked(self) -> list[Group]:
        """Return the groups with table games first, then whole games, then the largest."""

        def rank(group: Group) -> tuple[bool, bool, bool, int]:
            unfinished = group.status != "finished"
            return group.origin != "table", unfinished, group.partial, -self.groups[group]

        return sorted(self.groups, key=rank)

    def by_date(self) -> list[Group]:
        """Return the groups by their first games. Those with no date come last, by name."""
        never = datetime.date.max, datetime.date.max

        def order(group: Group) -> tuple[object, ...]:
            name = f"{group.tag_value} {group.ruleset}".lower()
            padded = re.sub("[0-9]+", lambda number: number[0].zfill(20), name)  # v9, then v10
            return self.dates.get(group, never), padded

        return sorted(self.groups, key=order)

    def foremost(self, most: int) -> "GameGroups":
        """Keep at most so many groups, by their ranking.

        A lone simulated or invented game says little, so it is kept only if there is nothing else.
        """
        ranked = self.ranked()
        telling = [group for group in ranked if self.groups[group] > 1 or group.origin == "table"]
        return self.only((telling or ranked)[:most])


def census(archive: Archive, filters: Filters) -> GameGroups:
    """Count the games. Table games come first, then groups by rule set, or by date to compare."""
    return _census(archive, file_stamp(archive.path), filters)


# Opening the archive costs as much as a question, and one is usually followed by the next.
@lru_cache(maxsize=8)
def _census(archive: Archive, _: FileStamp | None, filters: Filters) -> GameGroups:
    columns, sound = filters.group_columns(), " AND ".join(filters.soundness())
    rows = archive.sql(
        f"""
        WITH found AS MATERIALIZED (
            SELECT game_id, date, winner_basis, {columns}, {sound} AS counts,
                parent_id IS NOT NULL AS is_branch
            FROM {filters.games()} {where(filters.conditions())}
        ),
        counted AS (
            SELECT {columns}, counts, is_branch, count(*) AS games,
                count(*) FILTER (winner_basis = 'assumed') AS assumed,
                min(date) AS first, max(date) AS last
            FROM found GROUP BY ALL
        ),
        pooled AS (
            SELECT min(tags.tag) AS name FROM found JOIN tags USING (game_id) WHERE counts
            GROUP BY {GROUP_COLUMNS}, lower(tags.tag)
            HAVING min(lower(value)) < max(lower(value))
        )
        SELECT *, (SELECT list(DISTINCT name) FROM pooled) AS pooled, (
            SELECT count(*) FROM problems SEMI JOIN found USING (game_id)
            WHERE code = 'duplicate-id'
        ) AS same_id
        FROM counted
        """
    ).to_dicts()
    _require_known(archive, filters, [Group.of_row(row) for row in rows])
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
    if rows and rows[0]["same_id"]:
        left_out[SAME_ID] = rows[0]["same_id"]
    pooled = sorted(rows[0]["pooled"] or ()) if rows and not filters.by_tag else []
    dated = (row for row in rows if row["counts"] and row["first"])
    counted = GameGroups(
        {group: groups[group] for group in sorted(groups, key=_reading_order)},
        left_out,
        {Group.of_row(row): row["assumed"] for row in rows if row["counts"]},
        {Group.of_row(row): (row["first"], row["last"]) for row in dated},
        tuple(sorted(pooled, key=lambda tag: not _REVISION.match(tag))),
    )
    if not filters.by:
        return counted
    ordered = sorted(counted.by_date(), key=lambda group: ORIGINS.index(group.origin))
    return structs.replace(counted, groups={group: groups[group] for group in ordered})


def _require_known(archive: Archive, filters: Filters, found: list[Group]) -> None:
    """Refuse a rule set's name or a tag that no game has, since it is likely to be misspelt."""
    if filters.rules_names:
        labels = archive.sql("SELECT DISTINCT ruleset FROM games ORDER BY 1")["ruleset"]
        names = {name.lower(): name for name, _ in map(name_and_settings, labels) if name}
        for name in (each for each in filters.rules_names if each.lower() not in names):
            try:
                load_rules(name)  # which says what is wrong with it as a preset, file or label
            except KulaError as error:
                nearest = (
                    f" Nor is it the name of these games' rules. {suggest(name, names.values())}"
                )
                raise UsageError(f"{error}{nearest if names else ''}") from None
    if (tag := filters.by_tag) and not any(group.tag_value for group in found):
        tags = archive.sql("SELECT DISTINCT lower(tag) FROM tags ORDER BY 1").to_series()
        if tag.lower() not in tags.to_list():
            advice = suggest(tag, [BY_RULES, *tags])
            raise UsageError(f"No game has a tag {quote(tag)} to group by. {advice}")


def _reading_order(group: Group) -> tuple[object, ...]:
    kind = ORIGINS.index(group.origin), group.partial, group.status
    return *kind, group.ruleset, group.model, group.player_count, group.bots, group.tag_value


_DEFAULTS: Final = {f"{name} {show_value(value)}" for name, value in values_of(Model()).items()}


class GroupName(Struct, frozen=True):
    """Ways to name a group of like games. All but `difference` say if they are not table games."""

    difference: str  # only what tells it from the other groups
    short: str
    full: str
    side: str  # the value of the tag that splits the games, or else the rule set
    rest: tuple[str, ...]  # what else tells it from the other groups


def group_names(groups: Iterable[Group]) -> dict[Group, GroupName]:
    groups = list(groups)
    called = rule_set_names(group.ruleset for group in groups)
    setups = {group: _setup(group, called[group.ruleset]) for group in groups}
    # Bots and model tell simulated games only from each other.
    simulations = {group: simulation_facts(group) for group in setups if group.bots or group.model}
    same_setup, same_simulation = _shared(setups.values()), _shared(simulations.values())
    names, uses = {}, Counter[str]()
    for group, setup in setups.items():
        simulation = simulations.get(group, [])
        telling = [fact for fact in setup if fact not in same_setup]
        telling += [fact for fact in simulation if fact not in same_simulation]
        # Models that list different settings can read alike once the defaults are left out.
        uses[full := ", ".join([*setup, *simulation])] += 1
        again = [f"model {uses[full]}"] if uses[full] > 1 else []
        side = _tagged(group) or called[group.ruleset]
        in_side = [side] if group.tag else [side, *name_and_settings(group.ruleset)[1]]
        names[group] = GroupName(
            difference=", ".join([*telling, *again]) or called[group.ruleset],
            short=", ".join(dict.fromkeys([setup[0], *telling, *again])),
            full=", ".join([full, *again]),
            side=side,
            rest=tuple(fact for fact in telling if fact not in in_side),
        )
    return names


def _setup(group: Group, called: str) -> list[str]:
    unusual = [] if group.status == "finished" else [group.status]
    if group.partial:
        unusual.append("partial")
    name, settings = name_and_settings(group.ruleset)
    rules, tagged = [called] if name else settings, [_tagged(group)] if group.tag else []
    return [group.origin, *unusual, *tagged, *rules, count(group.player_count, "player")]


def _tagged(group: Group) -> str:
    if not group.tag:
        return ""
    return f"{group.tag} {group.tag_value}" if group.tag_value else f"no {group.tag}"


def simulation_facts(group: Group) -> list[str]:
    """Return its bots and the model settings that are not the defaults, if it is simulated."""
    bots = Counter(filter(None, group.bots.split(", ")))
    seats = [f"{seats} {bot}" if len(bots) > 1 else bot for bot, seats in bots.items()]
    changes = [each for each in group.model.split(", ") if each and each not in _DEFAULTS]
    return [f"{' + '.join(seats)} bots", *changes] if bots else changes


def _shared(facts: Iterable[list[str]]) -> set[str]:
    first, *others = list(facts) or [[]]
    return set(first).intersection(*others)
