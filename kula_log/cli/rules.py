from collections.abc import Mapping
from typing import Annotated

import typer
from msgspec import Struct

from engine.problems import UsageError
from engine.rule_changes import model_of
from engine.rules import PRESETS, Rules
from engine.selfplay.model import Model
from engine.settings import show_value
from kula_log.cli.options import AsJson, rule_sets
from kula_log.cli.terminal import say, say_json, say_table
from kula_log.formats.notation.rules import rule_lines
from kula_log.formats.rule_file_writer import rule_file_text
from kula_log.formats.rule_files import load_rules
from kula_log.reports import rule_words
from kula_log.reports.settings_table import SOURCES, settings_table
from kula_log.support.escaping import printable

EXAMPLES = (
    "kula rules",
    "kula rules advanced --toml > mine.toml",
    "kula rules mine.toml --against advanced",
    "kula rules model",
)


def command(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME",
            help='A preset, a TOML rule set, or "model" for what self-play assumes.',
            autocompletion=lambda: [*rule_sets(), "model"],
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            "--against",
            metavar="NAME|FILE",
            help="Say how it differs from this rule set.",
            autocompletion=rule_sets,
        ),
    ] = None,
    as_toml: Annotated[
        bool, typer.Option("--toml", help="Print it as a commented rule file to start from.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show a rule set, compare two, or start a file of your own."""
    if as_toml and (as_json or against is not None):
        raise UsageError("--toml writes one rule set, so leave out --json and --against.")
    rules = None if name is None or name == "model" else load_rules(name)
    if as_toml:
        print(rule_file_text(rules or Rules()), end="")
    elif against is not None:
        if rules is None:
            raise UsageError('Name two rule sets, as in "kula rules mine.toml --against advanced".')
        _compare(rules, load_rules(against), as_json)
    elif rules is None:
        _show_settings({"default": Model()} if name else PRESETS, as_json)
    else:
        _show_settings({"value": rules}, as_json)
        if not as_json:
            _show_own(rules)


def _compare(rules: Rules, other: Rules, as_json: bool) -> None:
    if as_json:
        differing = rule_words.differing_values(other, rules).items()
        say_json([{"setting": key, "value": new, "against": old} for key, (old, new) in differing])
    elif differences := rule_words.differences(other, rules):
        say(f'How "{rules.title}" differs from "{other.title}":', "bold")
        for difference in differences:
            say(f"  {difference}")
    else:
        say(f'"{rules.title}" and "{other.title}" have the same settings and clauses.')


def _show_own(rules: Rules) -> None:
    say()
    say(f"Rule set: {rules.title}", "bold")
    for name, clause in rules.clauses.items():
        say(f"  {rule_words.clause_title(name, clause)}: {rule_words.clause_in_words(clause)}")
    if model := model_of(rules):
        settings = ", ".join(f"{name} {show_value(value)}" for name, value in model.items())
        say(f"  In self-play only: {settings}.")
    say()
    say("In a log, write:", "bold")
    for line in rule_lines(rules):
        print(printable(line))  # never wrapped, so that it can be copied


def _show_settings(columns: Mapping[str, Struct], as_json: bool) -> None:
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
