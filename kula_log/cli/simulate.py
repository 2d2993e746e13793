from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from engine.words import count
from kula_log.cli.options import (
    BotNames,
    Force,
    Games,
    Jobs,
    Players,
    RuleSet,
    Scheduler,
    Seed,
    Settings,
    WorldSet,
    assignments,
)
from kula_log.cli.terminal import print_stderr, progress
from kula_log.formats.rule_files import load_rules
from kula_log.reports.measure_words import describe_endings
from kula_log.simulation.simulate import keep_run, simulate

EXAMPLES = (
    "kula simulate --games 100 --out games",
    "kula simulate --games 20 --players 5 --rules beginner --set prestige_end=39 --out games-39",
    "kula simulate --games 20 --bots searcher,default --out match",
)


def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the logs go.")],
    games: Games = 10,
    players: Players = 4,
    seed: Seed = 1,
    settings: Settings = None,
    rules: RuleSet = None,
    bots: BotNames = "default",
    worlds: WorldSet = "usual",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Have bots play whole games of a reconstruction, and write each as an ordinary log."""
    endings = Counter[str | None]()
    try:
        with progress("Playing") as report:
            played = simulate(
                games,
                players=players,
                seed=seed,
                settings=assignments(settings),
                rules=load_rules(rules) if rules else None,
                bots=bots,
                worlds=worlds,
                jobs=jobs,
                scheduler=scheduler,
                progress=report,
            )
            for ending in keep_run(played, out, seed, games, force=force):
                endings[ending] += 1
    finally:
        if endings:
            written = count(endings.total(), "simulated game")
            print_stderr(f"Wrote {written} to {out}: {describe_endings(endings)}.")
