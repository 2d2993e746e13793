"""What makes games alike. Questions, what-ifs and post-mortems never pool games that are not."""

from collections.abc import Iterable, Mapping
from typing import Any, Final

from msgspec import Struct

from engine.replay import Replay
from engine.settings import show_value


class Group(Struct, frozen=True):
    """What like games have in common. The `GROUP_COLUMNS` are also those of the `games` table.

    `bots` and `model` are empty, and null in the table, unless the games are simulated. `tag` is
    empty unless a question splits the games by it, and `tag_value` if they lack that tag.
    """

    origin: str
    ruleset: str
    player_count: int
    bots: str
    model: str
    status: str
    partial: bool
    tag: str = ""
    tag_value: str = ""

    @classmethod
    def of(cls, result: Replay) -> "Group":
        header = result.header
        bots = header.simulation.bots if header.simulation else ()
        model = header.simulation.model if header.simulation else {}
        return cls(
            origin=header.origin,
            ruleset=result.rules.label,
            player_count=len(header.players),
            bots=", ".join(sorted(bots)),
            model=", ".join(f"{name} {show_value(model[name])}" for name in sorted(model)),
            status=result.status,
            partial=result.partial,
        )

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> "Group":
        """Return the group of a row that has the `GROUP_COLUMNS`."""
        fields = {name: row[name] for name in cls.__struct_fields__ if name in row}
        fields.update(bots=row["bots"] or "", model=row["model"] or "")
        return cls(**fields)

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _COLUMNS}


_COLUMNS: Final = ("origin", "ruleset", "player_count", "bots", "model", "status", "partial")
GROUP_COLUMNS: Final = ", ".join(_COLUMNS)
# Holds for the rows of `games` in one group, whose `columns` are the query's parameters.
IN_GROUP: Final = " AND ".join(
    f"coalesce({name}::VARCHAR, '') = ${name}::VARCHAR" for name in _COLUMNS
)


def name_and_settings(label: str) -> tuple[str, list[str]]:
    """Split a rule set's label into its name, which may be empty, and what it is made of."""
    name, _, settings = label.rpartition(": ")
    return name, settings.split(", ")


def rule_set_names(labels: Iterable[str]) -> dict[str, str]:
    """Return what to call the rule set of each label.

    One without a name goes by its label. Those that share a name add what tells them apart.
    """
    split = {label: name_and_settings(label) for label in labels}
    shared: dict[str, set[str]] = {}
    for name, settings in split.values():
        shared[name] = shared.get(name, set(settings)).intersection(settings)
    called = {}
    for label, (name, settings) in split.items():
        own = ", ".join(each for each in settings if each not in shared[name])
        called[label] = f"{name} ({own})" if name and own else name or label
    return called
