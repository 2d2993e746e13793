"""Settings as a table, for `kula rules` and the docs."""

from collections.abc import Mapping

from msgspec import Struct

from engine.settings import settings_of

SOURCES = (
    "Sources: the designer's note; his diary; a ruling, which is our reading of them; or assumed,"
    " where he gave nothing."
)


def settings_table(columns: Mapping[str, Struct]) -> tuple[list[str], list[list[object]]]:
    """Return headings, and a row for each setting with its value in each of these structs."""
    owners = list(columns.values())
    rows: list[list[object]] = [
        [name, *map(setting.value_in, owners), setting.meaning, setting.source]
        for name, setting in settings_of(type(owners[0])).items()
    ]
    return ["setting", *columns, "meaning", "source"], rows
