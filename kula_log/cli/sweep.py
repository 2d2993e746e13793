from pathlib import Path
from typing import Annotated

import typer

from engine.problems import UsageError
from kula_log.cli.options import (
    AsJson,
    BotNames,
    Force,
    Html,
    Jobs,
    Players,
    Scheduler,
    Seed,
    WorldSet,
    assignments,
    require_page,
    rule_sets,
    setting_names,
)
from kula_log.cli.terminal import print_stderr, progress, say_json, show, write_file
from kula_log.render import document as d
from kula_log.reports.measure_words import glossary
from kula_log.reports.sweep import heading, sweep_blocks, to_csv, to_picture
from kula_log.simulation.setups import TABLE_SETTINGS
from kula_log.simulation.sweep import sweep
from kula_log.support.atomic_write import require_room

EXAMPLES = (
    "kula sweep --set prestige_end=33,37,39,42",
    "kula sweep --set prestige_end=37,42 --set returns=true,false --csv ends.csv --chart ends.svg",
    'kula sweep --rules advanced --rules "advanced, returns false, prestige_end 27"',
    'kula sweep --set "multiplier_steps=10 20 30,15 30" --games 100 --out brackets',
    "kula sweep --set players=3,4,5 --set base=advanced,beginner",
)


def _varying() -> list[str]:
    return [*setting_names(), *(f"{name}=" for name in TABLE_SETTINGS)]


def command(
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=V1,V2,...",
            help="Values of a rule or model setting, or of players, base or bots."
            " A range is written 27..42. Several make a grid.",
            autocompletion=_varying,
        ),
    ] = None,
    games: Annotated[int, typer.Option("--games", metavar="N", help="For each variant.")] = 200,
    players: Players = 4,
    seed: Seed = 1,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            "--rules",
            metavar="NAME|FILE",
            help="A preset, a TOML file, or as in a log. Repeat it to compare rule sets.",
            autocompletion=rule_sets,
        ),
    ] = None,
    bots: BotNames = "default",
    worlds: WorldSet = "diary",
    as_json: AsJson = False,
    html: Html = None,
    csv: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Also write the figures here.")
    ] = None,
    chart: Annotated[
        Path | None, typer.Option("--chart", metavar="FILE.svg", help="Also draw them here.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="DIR", help="Keep the games here.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Compare rule variants by self-play on the same deals, and say what is more than noise."""
    require_page(html, force=force, as_json=as_json)
    if not settings and not rules:
        raise UsageError("Say what to compare: --set prestige_end=37,39, or --rules for each set.")
    if chart and chart.suffix.lower() != ".svg":
        raise UsageError(f"{chart}: the chart is SVG. End its name in .svg.")
    targets = [path.resolve() for path in (csv, chart, out) if path]
    if len(set(targets)) < len(targets):
        raise UsageError("--csv, --chart and --out need a name each. Two are the same.")
    require_room(filter(None, (csv, chart)), force=force)
    with progress("Playing") as report:
        result = sweep(
            assignments(settings),
            games=games,
            players=players,
            seed=seed,
            rules=rules,
            bots=bots,
            worlds=worlds,
            out=out,
            force=force,
            jobs=jobs,
            scheduler=scheduler,
            progress=report,
        )
    try:  # a file that cannot be written must not cost the results, nor a closed pipe the files
        if csv:
            write_file(csv, to_csv(result))
        if chart:
            write_file(chart, to_picture(result))
        if out:
            print_stderr(f"Kept the games in {out}.")
    finally:
        if as_json:
            say_json(result)
        else:
            blocks = [*sweep_blocks(result), glossary()]
            show(d.Document(heading(result), blocks), html, width=130)
