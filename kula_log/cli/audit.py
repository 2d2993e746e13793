from typing import Annotated

import typer

from kula_log.cli import options as o
from kula_log.cli.terminal import progress, say_json, show
from kula_log.formats.rule_files import load_rules
from kula_log.reports.audit import audit_document
from kula_log.simulation.auditing import audit
from kula_log.simulation.setups import by_setting_name, rules_as_set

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
