from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

import typer
from msgspec import Struct

from engine.problems import UsageError
from engine.rule_changes import model_of
from engine.rules import PRESETS, Rules
from engine.selfplay.model import Model
from engine.settings import show_value
from kula_log.analysis.loops import find_loops
from kula_log.cli import options as o
from kula_log.cli.terminal import say, say_json, show, write_file
from kula_log.formats.notation.rules import rule_lines
from kula_log.formats.rule_files import load_rules, rule_file_text
from kula_log.render import document as d
from kula_log.render.html_page import html_page
from kula_log.reports import rules as told
from kula_log.reports.measure_words import loop_blocks
from kula_log.reports.players_sheet import players_sheet


def rules_command(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME",
            help='A preset, a TOML rule set, or "model" for what self-play assumes.',
            autocompletion=lambda: [*o.rule_sets(), "model"],
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            "--against",
            metavar="NAME|FILE",
            help="Say how it differs from this rule set.",
            autocompletion=o.rule_sets,
        ),
    ] = None,
    as_toml: Annotated[
        bool, typer.Option("--toml", help="Print it as a commented rule file to start from.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a sheet to print for the players.")
    ] = None,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Show a rule set, compare two, print one for the players, or start a file of your own.

    Examples:
    kula rules
    kula rules advanced --toml > mine.toml
    kula rules mine.toml --against advanced
    kula rules mine.toml --against advanced --html sheet.html
    kula rules model
    """
    o.require_page(html, force=force, as_json=as_json or as_toml)
    if as_toml and (as_json or against is not None):
        raise UsageError("--toml writes one rule set, so leave out --json and --against.")
    rules = None if name is None or name == "model" else load_rules(name)
    if html:
        if name == "model":
            raise UsageError("The players' sheet is of a rule set. Name a preset or a file.")
        sheet = players_sheet(rules or Rules(), load_rules(against) if against else None)
        write_file(html, html_page(sheet))
    elif as_toml:
        print(rule_file_text(rules or Rules()), end="")
    elif against is not None:
        if rules is None:
            raise UsageError('Name two rule sets, as in "kula rules mine.toml --against advanced".')
        _compare(rules, load_rules(against), as_json)
    else:
        usual: Mapping[str, Struct] = {"default": Model()} if name else PRESETS
        columns = {"value": rules} if rules else usual
        if as_json:
            headings, rows = told.settings_table(columns)
            say_json([dict(zip(headings, row, strict=True)) for row in rows])
        else:
            show(d.Document("", [*_settings(columns), *(_own(rules) if rules else ())]))


def _compare(rules: Rules, other: Rules, as_json: bool) -> None:
    if as_json:
        differing = told.differing_values(other, rules).items()
        say_json([{"setting": key, "value": new, "against": old} for key, (old, new) in differing])
    elif differences := told.differences(other, rules):
        title = f'How "{rules.title}" differs from "{other.title}":'
        show(d.Document(title, [d.Bullets(differences), *loop_blocks(find_loops(rules))]))
    else:
        say(f'"{rules.title}" and "{other.title}" play alike.')


def _own(rules: Rules) -> Iterator[d.Block]:
    yield d.Headline(f"Rule set: {rules.title}")
    own = [
        f"{told.clause_title(n, each)}: {told.for_the_designer(each)}"
        for n, each in rules.clauses.items()
    ]
    if model := model_of(rules):
        settings = ", ".join(f"{name} {show_value(value)}" for name, value in model.items())
        own.append(f"In self-play only: {settings}.")
    yield d.Bullets(own)
    yield from loop_blocks(find_loops(rules))
    yield d.Command("In a log, write", "\n".join(rule_lines(rules)))


def _settings(columns: Mapping[str, Struct]) -> Iterator[d.Block]:
    # One column for the values and one for the words, so that it fits a narrow terminal.
    rows = [
        (str(setting), " / ".join(dict.fromkeys(map(show_value, values))), f"{meaning} [{source}]")
        for setting, *values, meaning, source in told.settings_table(columns)[1]
    ]
    headings = "Setting", " / ".join(map(str.capitalize, columns)), "Meaning [source]"
    yield from (d.Table("settings", "", headings, rows), d.Remark(told.SOURCES))
