from pathlib import Path
from typing import Annotated

import typer

from kula_log.cli import options as o
from kula_log.cli.terminal import progress, say_json, show, write_file
from kula_log.formats.rule_file_writer import rule_file_text
from kula_log.formats.rule_files import load_rules
from kula_log.reports.tuning import tuning_document, tuning_summary
from kula_log.simulation.tuning import tune
from kula_log.support.atomic_write import require_room

EXAMPLES = (
    "kula tune --vary prestige_end=20..45 --vary returns=true,false --goal turns=8..12"
    " --goal last_turn_share=..0.25 -o calm.toml",
)


def command(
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
    """Search for the least change to the rules that meets your goals, and confirm it."""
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
