"""The commands that let bots play."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from engine.problems import UsageError
from engine.words import count
from kula_log.cli import options as o
from kula_log.cli.terminal import print_stderr, progress, say_json, show, write_file
from kula_log.formats.rule_files import load_rules
from kula_log.render import document as d
from kula_log.reports.measure_words import describe_endings, glossary
from kula_log.reports.sweep import heading, sweep_blocks, to_csv, to_picture, tournament_document
from kula_log.simulation.setups import TABLE_SETTINGS
from kula_log.simulation.simulate import keep_run, simulate
from kula_log.simulation.sweep import sweep
from kula_log.simulation.tournament import tournament
from kula_log.support.files import require_room


def simulate_command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the logs go.")],
    games: o.Games = 10,
    players: o.Players = 4,
    seed: o.Seed = 1,
    settings: o.Settings = None,
    rules: o.RuleSet = None,
    bots: o.BotNames = "default",
    worlds: o.WorldSet = "usual",
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    force: o.Force = False,
) -> None:
    """Have bots play whole games of a reconstruction, and write each as an ordinary log.

    Examples:
    kula simulate --games 100 --out games
    kula simulate --games 20 --players 5 --rules beginner --set prestige_end=39 --out games-39
    kula simulate --games 20 --bots searcher,default --out match
    """
    endings = Counter[str | None]()
    try:
        with progress("Playing") as report:
            played = simulate(
                games,
                players=players,
                seed=seed,
                settings=o.assignments(settings),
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


def _varying() -> list[str]:
    return [*o.setting_names(), *(f"{name}=" for name in TABLE_SETTINGS)]


def sweep_command(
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
    players: o.Players = 4,
    seed: o.Seed = 1,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            "--rules",
            metavar="NAME|FILE",
            help="A preset, a TOML file, or as in a log. Repeat it to compare rule sets.",
            autocompletion=o.rule_sets,
        ),
    ] = None,
    bots: o.BotNames = "default",
    worlds: o.WorldSet = "diary",
    as_json: o.AsJson = False,
    html: o.Html = None,
    csv: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Also write the figures here.")
    ] = None,
    chart: Annotated[
        Path | None, typer.Option("--chart", metavar="FILE.svg", help="Also draw them here.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="DIR", help="Keep the games here.")
    ] = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    force: o.Force = False,
) -> None:
    """Compare rule variants by self-play on the same deals, and say what is more than noise.

    Examples:
    kula sweep --set prestige_end=33,37,39,42
    kula sweep --set prestige_end=37,42 --set returns=true,false --csv ends.csv --chart ends.svg
    kula sweep --rules advanced --rules "advanced, returns false, prestige_end 27"
    kula sweep --set "multiplier_steps=10 20 30,15 30" --games 100 --out brackets
    kula sweep --set players=3,4,5 --set base=advanced,beginner
    """
    o.require_page(html, force=force, as_json=as_json)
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
            o.assignments(settings),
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


def tournament_command(
    bots: Annotated[
        str | None,
        typer.Option(
            "--bots",
            metavar="NAME,...",
            help="The entrants. The last takes any seats left. [default: all six]",
            autocompletion=o.bot_names,
        ),
    ] = None,
    games: o.Games = 120,
    players: o.Players = 4,
    seed: o.Seed = 1,
    settings: o.Settings = None,
    rules: o.RuleSet = None,
    worlds: o.WorldSet = "diary",
    as_json: o.AsJson = False,
    html: o.Html = None,
    force: o.Force = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Rank bots by playing them against each other, with the seats rotated.

    Examples:
    kula tournament
    kula tournament --bots searcher,default --games 200
    """
    o.require_page(html, force=force, as_json=as_json)
    with progress("Playing") as report:
        result = tournament(
            bots,
            games=games,
            players=players,
            seed=seed,
            settings=o.assignments(settings),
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
