from typing import Annotated

import typer

from kula_log.cli.options import (
    AsJson,
    Force,
    Games,
    Html,
    Jobs,
    Players,
    RuleSet,
    Scheduler,
    Seed,
    Settings,
    WorldSet,
    assignments,
    bot_names,
    require_page,
)
from kula_log.cli.terminal import progress, say_json, show
from kula_log.formats.rule_files import load_rules
from kula_log.reports.tournament import tournament_document
from kula_log.simulation.tournament import tournament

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
    worlds: WorldSet = "diary",
    as_json: AsJson = False,
    html: Html = None,
    force: Force = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Rank bots by playing them against each other, with the seats rotated."""
    require_page(html, force=force, as_json=as_json)
    with progress("Playing") as report:
        result = tournament(
            bots,
            games=games,
            players=players,
            seed=seed,
            settings=assignments(settings),
            rules=load_rules(rules) if rules else None,
            worlds=worlds,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    if as_json:
        say_json(result)
    else:
        show(tournament_document(result), html)
