from pathlib import Path
from typing import Annotated

import typer

from engine.problems import KulaError
from kula_log.cli import options as o
from kula_log.cli.terminal import print_stderr, progress, show_hints
from kula_log.reports.build_report import report_on
from kula_log.support.files import atomic_write, require_not_input


def report_command(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A log, a folder of logs, or an archive.")
    ],
    out: Annotated[
        Path,
        typer.Option("--out", "-o", metavar="FILE.html", help="The file to write."),
    ],
    game: o.WhichGame = None,
    archive: Annotated[
        Path | None,
        typer.Option(
            "--archive",
            metavar="FILE",
            help="An archive or a folder of games to compare one game with."
            f" [default: {o.DEFAULT_ARCHIVE}, if it is there]",
        ),
    ] = None,
    notes: Annotated[bool, typer.Option("--notes", help="Include the scribe's notes.")] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Include the board, to step through the game.")
    ] = False,
    by: o.GroupBy = None,
    force: o.Force = False,
    jobs: o.Jobs = None,
) -> None:
    """Write a post-mortem of one game, or a balance report on many, as one HTML file.

    Examples:
    kula report friday.kula -o friday.html
    kula report friday.kula -o friday.html --archive kula.duckdb --notes
    kula report friday.kula --replay -o friday.html
    kula report playtests/ -o balance.html
    kula report playtests/ -o season.html --by revision --notes
    """
    require_not_input(out, filter(None, (path, archive)))
    o.require_page(out, force=force)
    with progress("Making the report") as advance:
        report = report_on(
            path,
            game,
            archive=archive,
            usual_archive=o.DEFAULT_ARCHIVE,
            notes=notes,
            board=replay,
            by=by,
            jobs=jobs,
            progress=advance,
        )
    show_hints(report.hints)
    if report.caution:
        print_stderr(report.caution)
    with atomic_write(out) as scratch:
        scratch.write_bytes(report.html.encode())
    print_stderr(f"Wrote the {report.kind} to {out}.")
    if report.errors:
        errors = "\n".join(map(str, report.errors))
        raise KulaError(f"{errors}\nThe log is broken, so the report stops before its error.")
