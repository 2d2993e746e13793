"""The commands that fit worlds to games, search for rules, and audit them."""

from pathlib import Path
from typing import Annotated

import typer

from engine.problems import Problem, UsageError
from engine.replay import replay
from engine.words import count
from kula_log.cli import options as o
from kula_log.cli.terminal import print_stderr, progress, say_json, show, show_hints, write_file
from kula_log.formats.rule_files import load_rules, rule_file_text
from kula_log.reports.design import (
    audit_document,
    fit_document,
    fit_summary,
    tuning_document,
    tuning_summary,
)
from kula_log.simulation.auditing import audit
from kula_log.simulation.fitting import fit
from kula_log.simulation.setups import by_setting_name, rules_as_set
from kula_log.simulation.tuning import tune
from kula_log.simulation.worlds import worlds_text
from kula_log.support.files import require_room


def fit_command(
    paths: o.Paths,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="Fit worlds, and write them here."),
    ] = None,
    worlds: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="Only check these worlds. [default: diary]"),
    ] = None,
    settings: o.Settings = None,
    seed: o.Seed = 1,
    as_json: o.AsJson = False,
    html: o.Html = None,
    force: o.Force = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Find the worlds whose games look like yours, or check a set of worlds against your games.

    Examples:
    kula fit logs -o club.toml
    kula fit this-week --worlds club.toml
    """
    o.require_page(html, force=force, as_json=as_json)
    if out and worlds:
        raise UsageError("Give -o to fit new worlds, or --worlds to check some, not both.")
    require_room([out] if out else [], force=force)
    errors: list[Problem] = []
    games = {game.id: game for path in paths for game in o.chosen_games(path, None, errors)}
    for error in errors:
        print_stderr(str(error))
    show_hints([hint for game in games.values() for hint in game.source.hints])
    with progress("Playing") as report:
        result = fit(
            map(replay, games.values()),
            check=None if out else worlds or "diary",
            settings=o.assignments(settings),
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    try:  # a file that cannot be written must not cost the results
        if out:
            about = f"Worlds that were fitted to {count(result.games, 'game')}."
            write_file(out, worlds_text(result.worlds, about, out.parent))
    finally:
        say_json(fit_summary(result)) if as_json else show(fit_document(result), html)


def tune_command(
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="KEY=VALUES",
            help="A range such as 20..45, or a list such as true,false. Repeat for more.",
            autocompletion=o.setting_names,
        ),
    ],
    goal: Annotated[
        list[str],
        typer.Option(
            metavar="MEASURE=RANGE", help="Such as 8..12, ..0.25 or 3... Repeat for more."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write the best rules here.")
    ] = None,
    rules: o.RuleSet = None,
    settings: o.Settings = None,
    worlds: o.WorldSet = "diary",
    games: Annotated[
        int, typer.Option(metavar="N", help="To confirm each candidate. The search takes 6 N.")
    ] = 160,
    players: o.Players = 4,
    seed: o.Seed = 1,
    as_json: o.AsJson = False,
    html: o.Html = None,
    force: o.Force = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Search for the least change to the rules that meets your goals, and confirm it.

    Examples:
    kula tune --vary prestige_end=20..45 --goal turns=8..12 -o shorter.toml
    kula tune --vary small_price=5..9 --vary returns=true,false --goal last_turn_share=..0.25
    """
    o.require_page(html, force=force, as_json=as_json)
    require_room([out] if out else [], force=force)
    with progress("Playing") as report:
        result = tune(
            o.assignments(vary),
            o.assignments(goal),
            rules=load_rules(rules) if rules else None,
            settings=o.assignments(settings),
            games=games,
            players=players,
            worlds=worlds,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    try:  # a file that cannot be written must not cost the results
        if out:
            write_file(out, rule_file_text(result.rules))
    finally:
        say_json(tuning_summary(result)) if as_json else show(tuning_document(result), html)


def audit_command(
    rules: o.RuleSet = None,
    settings: o.Settings = None,
    worlds: o.WorldSet = "diary",
    games: Annotated[int, typer.Option(metavar="N", help="At least, for each option.")] = 200,
    players: o.Players = 4,
    seed: o.Seed = 1,
    as_json: o.AsJson = False,
    html: o.Html = None,
    force: o.Force = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Find the options that are dead, needed or harmful, and any loop of moves that gains.

    Examples:
    kula audit
    kula audit --rules mine.toml --worlds club.toml
    """
    o.require_page(html, force=force, as_json=as_json)
    loaded, given = load_rules(rules or "advanced"), by_setting_name(o.assignments(settings))
    with progress("Playing") as report:
        result = audit(
            loaded,
            settings=given,
            games=games,
            players=players,
            worlds=worlds,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    if as_json:
        say_json(result)
        return
    flags = [("--rules", rules or "advanced"), *(("--set", f"{k}={v}") for k, v in given.items())]
    flags += [("--worlds", worlds)] * (worlds != "diary")
    flags += [("--players", str(players))] * (players != 4)
    show(audit_document(result, rules_as_set(loaded, given, players), flags), html)
