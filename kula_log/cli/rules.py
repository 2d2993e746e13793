from collections.abc import Mapping
from typing import Annotated

import typer
from msgspec import Struct

from engine.rules import PRESETS, Rules, spell_settings
from engine.settings import show_value
from kula_log.cli.options import AsJson, rule_sets
from kula_log.cli.terminal import say, say_json, say_table
from kula_log.formats.rule_files import load_rules
from kula_log.reports.settings_table import SOURCES, settings_table

EXAMPLES = ("kula rules", "kula rules dearer.toml", "kula rules model")


def command(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME",
            help='A preset, a TOML rule set, or "model" for what self-play assumes.',
            autocompletion=lambda: [*rule_sets(), "model"],
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the settings, and where each comes from."""
    columns: Mapping[str, Struct]
    if name == "model":
        from engine.selfplay.model import Model

        columns = {"default": Model()}
    else:
        columns = PRESETS if name is None else {"value": load_rules(name)}
    headings, rows = settings_table(columns)
    if as_json:
        say_json([dict(zip(headings, row, strict=True)) for row in rows])
        return
    # One column for the values and one for the words, so that it fits a narrow terminal.
    shown = (
        (setting, " / ".join(dict.fromkeys(map(show_value, values))), f"{meaning} [{source}]")
        for setting, *values, meaning, source in rows
    )
    say_table(("Setting", " / ".join(map(str.capitalize, columns)), "Meaning [source]"), shown)
    say()
    say(SOURCES, "dim")
    if isinstance(rules := columns.get("value"), Rules):
        say(f"In a log, write: rules {', '.join(spell_settings(rules, rules.base))}")
