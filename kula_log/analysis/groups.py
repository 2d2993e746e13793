"""What makes games alike. Questions, what-ifs and post-mortems never pool games that are not."""

from collections.abc import Mapping
from typing import Any, Final

from msgspec import Struct

from engine.replay import Replay
from engine.settings import show_value


class Group(Struct, frozen=True):
    """What like games have in common. Each field is also a column of the `games` table.

    `bots` and `model` are empty, and null in the table, unless the games are simulated.
    """

    origin: str
    ruleset: str
    player_count: int
    bots: str
    model: str
    status: str
    partial: bool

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
        fields = {name: row[name] for name in cls.__struct_fields__}
        fields.update(bots=row["bots"] or "", model=row["model"] or "")
        return cls(**fields)


GROUP_COLUMNS: Final = ", ".join(Group.__struct_fields__)
# Holds for the rows of `games` in one group, whose fields are the query's parameters.
IN_GROUP: Final = " AND ".join(
    f"coalesce({name}::VARCHAR, '') = ${name}::VARCHAR" for name in Group.__struct_fields__
)


def rule_set_names(names: Mapping[str, str | None]) -> dict[str, str]:
    """Return what to call each rule set, given their names by their labels.

    One without a name goes by its label. Those that share a name add what tells them apart.
    """
    called = {}
    for label, name in names.items():
        if not name:
            called[label] = label
            continue
        namesakes = [set(_settings(other, name)) for other in names if names[other] == name]
        shared = set.intersection(*namesakes)
        own = ", ".join(each for each in _settings(label, name) if each not in shared)
        called[label] = f"{name} ({own})" if own else name
    return called


def _settings(label: str, name: str) -> list[str]:
    return label.removeprefix(f"{name}: ").split(", ")
