from typing import Annotated

import typer

from kula_log.cli.options import AsJson, Jobs, RuleSet, Scheduler, Settings, assignments
from kula_log.cli.selfplay_options import Games, Players, Seed, bot_names
from kula_log.cli.terminal import progress, say, say_json, say_table

EXAMPLES = ("kula tournament", "kula tournament --bots searcher,default --games 200")


def command(
    bots: Annotated[
        str | None,
        typer.Option(
            "--bots",
            metavar="NAME,...",
            help="The entrants. The last takes any seats left. [default: all six]",
            autocompletion=bot_names,
        ),
    ] = None,
    games: Games = 120,
    players: Players = 4,
    seed: Seed = 1,
    settings: Settings = None,
    rules: RuleSet = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Rank bots by playing them against each other, with the seats rotated."""
    from kula_log.formats.rule_files import load_rules
    from kula_log.reports.sweep import CAVEAT
    from kula_log.reports.tournament import findings, heading, legend, table
    from kula_log.simulation.tournament import tournament

    with progress("Playing") as report:
        result = tournament(
            bots,
            games=games,
            players=players,
            seed=seed,
            settings=assignments(settings),
            rules=load_rules(rules) if rules else None,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    if as_json:
        say_json(result)
        return
    say(heading(result), "bold")
    say(legend(result))
    say()
    say_table(*table(result))
    say()
    for finding in findings(result):
        say(finding)
    say(CAVEAT)
