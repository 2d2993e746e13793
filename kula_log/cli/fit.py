from pathlib import Path
from typing import Annotated

import typer

from engine.problems import Problem, UsageError
from engine.replay import replay
from engine.words import count
from kula_log.cli import options as o
from kula_log.cli.terminal import print_stderr, progress, say_json, show, write_file
from kula_log.reports.fit import fit_document, fit_summary
from kula_log.simulation.fitting import fit
from kula_log.simulation.worlds import worlds_text
from kula_log.support.atomic_write import require_room

EXAMPLES = ("kula fit logs -o club.toml", "kula fit this-week --worlds club.toml")


def command(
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
    """Find the worlds whose games look like yours, or check a set of worlds against your games."""
    o.require_page(html, force=force, as_json=as_json)
    if out and worlds:
        raise UsageError("Give -o to fit new worlds, or --worlds to check some, not both.")
    require_room([out] if out else [], force=force)
    errors: list[Problem] = []
    games = {game.id: game for path in paths for game in o.chosen_games(path, None, errors)}
    for error in errors:
        print_stderr(str(error))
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
