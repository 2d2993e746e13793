import shlex
from typing import Annotated

import typer

from kula_log.cli import options as o
from kula_log.cli.terminal import progress, say_json, show
from kula_log.formats.rule_files import load_rules
from kula_log.reports.tuning import audit_document
from kula_log.simulation.auditing import audit

EXAMPLES = ("kula audit", "kula audit --rules mine.toml --worlds club.toml")


def command(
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
    """Find the options that are dead, needed or harmful, and any loop of moves that gains."""
    o.require_page(html, force=force, as_json=as_json)
    loaded = load_rules(rules or "advanced")
    with progress("Playing") as report:
        result = audit(
            loaded,
            settings=o.assignments(settings),
            games=games,
            players=players,
            worlds=worlds,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    named = [rules or "advanced", *(["--worlds", worlds] if worlds != "diary" else [])]
    say_json(result) if as_json else show(audit_document(result, loaded, shlex.join(named)), html)
