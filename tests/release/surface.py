"""The public surface of the installed kula-log, as plain facts about each of its parts.

A release's record is what this file prints when that release's Python runs it. It uses public
entry points only, so that it describes any version.
"""

import inspect
import io
import json
import re
import sys
from contextlib import redirect_stdout, suppress
from functools import reduce
from importlib.metadata import entry_points
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import get_args
from unittest.mock import patch

import msgspec
import typer

import kula_log
from dashboard.pages import PAGES
from kula_log.cli.app import COMMANDS, app, load_command

ROOT = Path(__file__).parents[2]
FROZEN = ROOT / "tests" / "fixtures" / "v1"
RELEASE_2 = ROOT / "tests" / "fixtures" / "v2" / "release"
SIMULATED = FROZEN / "release" / "simulated.jsonl"
BROKEN = ROOT / "tests" / "cases" / "error-self-gift.kula"
SELF_PLAY = ("--games", 2, "--jobs", 1, "--json")

# What the docs describe, beyond a class's own fields. A dot leads into a member or its first item.
MEMBERS = {
    "Game": "id title",
    "Replay": "status turns winners end_cause problems game events ledger rows_of at turn_of"
    " end_of_turn players.name players.prestige players.vp players.fish players.shells"
    " players.kula players.score players.eliminated players.won ledger.seq ledger.turn"
    " ledger.player ledger.track ledger.amount ledger.reason ledger.why ledger.counterparty"
    " errors warnings hints gaps partial header rules markets players.proas players.explorers"
    " players.kahuna players.routes players.items",
    "Problem": "place",
    "WhatIf": "changed winner_changes breaches moved",
    "Review": "mistakes hindsight.seq hindsight.kingmaking decisions.seq decisions.loss"
    " decisions.passed decisions.best.lines",
    "Archive": "index sql stream game forget export",
    "Answer": "frame census.left_out",
    "Recorder": "append undo play_on amend refresh result notices",
    "Recorder.append()": "text pegs problems",
    "IllegalEventError": "code may_stand",
    "Bot": "choose",
    "DefaultBot": "choose explore build deliver give answer random",
    "World": "stage player state model options imagine play",
    "tournament()": "entrants.bot entrants.wins",
    "sweep()": "variants.label variants.measures",
}


def kula(*arguments):
    """Run the command in this process, and return the JSON that it prints."""
    (script,) = entry_points(group="console_scripts", name="kula")
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    typed = ["kula", *map(str, arguments)]
    with patch.object(sys, "argv", typed), redirect_stdout(out), suppress(SystemExit):
        script.load()()
    return json.loads(out.buffer.getvalue())


def arguments_of(function):
    is_struct = inspect.isclass(function) and issubclass(function, msgspec.Struct)
    fields = msgspec.structs.fields(function) if is_struct else ()
    made = {each.name: each.default_factory() for each in fields if callable(each.default_factory)}
    for place, (name, each) in enumerate(inspect.signature(function).parameters.items(), 1):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"takes {each.replace(annotation=each.empty)}"
            continue
        if each.kind != each.KEYWORD_ONLY:
            yield f"argument {place} is {name}"
        if each.kind != each.POSITIONAL_ONLY:
            yield f"takes {name}="
        default = made.get(name, each.default)
        if default is each.empty:
            yield f"requires {name}"
        elif isinstance(default, msgspec.Struct) and default == type(default)():
            yield f"{name} defaults to its type's own defaults"  # whose fields may grow
        else:
            yield f"{name} defaults to {default!r}"
    yield from (f"has the field {each.name}" for each in fields)


def names(folder):
    for name in kula_log.__all__:
        thing = getattr(kula_log, name)
        facts = [f"may be {kind.__name__}" for kind in get_args(thing)]
        if inspect.isclass(thing):
            bases = [base.__name__ for base in thing.__mro__[1:]]
            facts += [
                f"extends {base}" for base in bases if base in [*kula_log.__all__, "Exception"]
            ]
        if callable(thing) and getattr(thing, "__init__", None) is not Exception.__init__:
            facts += arguments_of(thing)
        yield name, facts


def examples(folder):
    """Return an object for each entry of MEMBERS, got as a user's program would get it."""
    found = {}

    class Watcher(kula_log.DefaultBot):
        def choose(self, world):
            found.update(Bot=self, DefaultBot=self, World=world.imagine(Random(1)))
            return super().choose(world)

    found["tournament()"] = kula_log.tournament([Watcher, "default"], games=1, jobs=1)
    found["sweep()"] = kula_log.sweep({"large_price": [12]}, games=1, jobs=1)
    game = kula_log.read(SIMULATED)
    archive = kula_log.Archive(folder / "members.duckdb")
    archive.index(SIMULATED)
    recorder = kula_log.Recorder(folder / "members.kula", kula_log.Header(players=("Ana", "Ben")))
    try:
        recorder.append(kula_log.Gift("Ana", "Ben", "fish", "small"))
    except kula_log.IllegalEventError as error:
        found["IllegalEventError"] = error
    return found | {
        "Game": game,
        "Replay": kula_log.replay(game),
        "Problem": kula_log.replay(kula_log.read(BROKEN)).problems[0],
        "Review": kula_log.review(kula_log.replay(game)),
        "WhatIf": kula_log.whatif(game, {"prestige_end": 20}),
        "Archive": archive,
        "Answer": kula_log.ask(archive, "seats"),
        "Recorder": recorder,
        "Recorder.append()": recorder.append(kula_log.Note("A note"))[0],
    }


def member(owner, name):
    return getattr(owner[0] if isinstance(owner, list) or type(owner) is tuple else owner, name)


def members(folder):
    for owner, example in sorted(examples(folder).items()):
        for path in MEMBERS[owner].split():
            found = reduce(member, path.split("."), example)
            facts = ["is a method", *arguments_of(found)] if callable(found) else ["is a value"]
            yield f"{owner}.{path}", facts


def parameters_of(command):
    context = typer.Context(command)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        is_argument = each in arguments
        usage, _ = each.get_help_record(context) or ("", "")
        for name in [f"argument {arguments.index(each) + 1}"] if is_argument else each.opts:
            yield f"{name} is a switch" if getattr(each, "is_flag", False) else f"takes {name}"
            if each.required:
                yield f"requires {name}"
            if each.multiple or each.nargs == -1:
                yield f"{name} may be repeated"
            if choices := re.search(r"([a-z]+(\|[a-z]+)+)", usage):
                yield from (f"{name} may be {choice}" for choice in choices[1].split("|"))
            if each.default not in (None, False):
                yield f"{name} defaults to {getattr(each.default, 'value', each.default)}"


def commands(folder):
    yield "kula", parameters_of(typer.main.get_command(app))
    for name in COMMANDS:
        yield f"kula {name}", parameters_of(load_command(name))


def settings(folder):
    for row in kula("rules", "--json"):
        yield row["setting"], [f"{name}: {row[name]}" for name in ("advanced", "beginner")]
    # The model's values are not held, since the games that a seed gives may change.
    yield "the model", [row["setting"] for row in kula("rules", "model", "--json")]


def keys_of(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys_of(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys_of(inner, f"{path}[]")


def json_keys(folder):
    archive = ("--archive", folder / "keys.duckdb", "--json")
    changed = ("--set", "prestige_end=20", "--set", "large_fish_value=9", "--json")
    play_on = ("--play-on", 2, "--jobs", 1, "--json")
    first_player = kula_log.read(SIMULATED).header.players[0]
    runs = {
        "replay": ("replay", SIMULATED, "--json"),
        "replay, of a broken log": ("replay", BROKEN, "--json"),
        "check": ("check", BROKEN, "--json"),
        "index": ("index", SIMULATED, BROKEN, "--jobs", 1, *archive),
        "index --forget": ("index", BROKEN, "--forget", *archive),
        "sql": ("sql", "SELECT game_id, turns FROM games", *archive),
        "sql --schema": ("sql", "--schema", *archive),
        "ask": ("ask", "--json"),
        "ask NAME": ("ask", "seats", *archive),
        "ask person": ("ask", "person", "--person", first_player, *archive),
        "review": ("review", SIMULATED, *archive),
        "whatif": ("whatif", SIMULATED, *changed),
        "whatif --play-on": ("whatif", SIMULATED, "--set", "prestige_end=60", *play_on),
        "whatif, with breaches": ("whatif", SIMULATED, "--set", "large_price=999", "--json"),
        "whatif, of many games": ("whatif", FROZEN / "games.kula", *changed),
        "sweep": ("sweep", "--set", "prestige_end=20,25", "--set", "returns=true", *SELF_PLAY),
        "tournament": ("tournament", "--bots", "random,default", *SELF_PLAY),
        "rules": ("rules", "--json"),
        "rules model": ("rules", "model", "--json"),
    }
    for name, arguments in runs.items():
        yield f"kula {name}", keys_of(kula(*arguments))
    fields = re.compile(r"\.\$defs\.\w+\.properties\.\w+").fullmatch
    yield "kula schema", filter(fields, keys_of(kula("schema")))


def tables(folder):
    with kula_log.temporary_archive(SIMULATED) as archive:
        on_request = kula_log.frames(SIMULATED, "state", "markets", "hands", "chances", "decisions")
        for name, frame in (kula_log.frames(SIMULATED) | on_request).items():
            columns = archive.sql(f"SELECT column_name, column_type FROM (DESCRIBE {name})")
            yield f"{name} in SQL", [f"{column} {kind}" for column, kind in columns.rows()]
            yield (
                f"{name} as a frame",
                [f"{column} {kind}" for column, kind in frame.schema.items()],
            )


def questions(folder):
    yield "kula ask", [f"{row['number']} {row['name']}" for row in kula("ask", "--json")]


def pages(folder):
    yield "dashboard", list(PAGES)


def game_ids(folder):
    cases = [log for log in (ROOT / "tests" / "cases").iterdir() if log.suffix != ".json"]
    sheets = [log for log in (RELEASE_2 / "results").iterdir() if log.suffix != ".toml"]
    for log in sorted([*cases, *sheets, *(ROOT / "sample_logs").glob("*.kula"), SIMULATED]):
        yield log.relative_to(ROOT).as_posix(), [game.id for game in kula_log.read_games(log)]


SECTIONS = (names, members, commands, settings, json_keys, tables, questions, pages, game_ids)


def describe(section):
    """Return a section's facts, by what they are about."""
    with TemporaryDirectory() as folder:
        return {subject: list(dict.fromkeys(facts)) for subject, facts in section(Path(folder))}


if __name__ == "__main__":
    print(json.dumps({section.__name__: describe(section) for section in SECTIONS}, indent=1))
