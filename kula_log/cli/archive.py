"""The command that fills an archive, and how other commands find their games."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from engine.problems import UsageError
from engine.words import count, join
from kula_log.archive import Archive, IndexReport, MissingPathError, archive_or_logs
from kula_log.cli import options as o
from kula_log.cli.options import DEFAULT_ARCHIVE
from kula_log.cli.terminal import print_stderr, progress, say, say_json, show_hints


def index_command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Logs, or folders of them. With none, an earlier release's archive is upgraded.",
        ),
    ] = None,
    archive: o.ArchiveFile = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail if these logs have an error or a warning.")
    ] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Drop these paths' games from the archive instead.")
    ] = False,
    as_json: o.AsJson = False,
) -> None:
    """Bring the archive up to date with these logs and folders.

    Examples:
    kula index logs
    kula index season.jsonl.gz --archive season.duckdb
    kula index old-logs --forget
    """
    archive, paths = archive or o.DEFAULT_ARCHIVE, paths or []
    if not paths and (forget or not archive.exists()):
        raise typer.BadParameter("Name some logs, or a folder of them.")

    def waiting() -> None:
        print_stderr(f"Waiting for another indexer or program to finish with {archive}.")

    show = say_json if as_json else lambda report: _describe(report, str(archive))
    try:
        if forget:
            report = Archive(archive).forget(paths, waiting=waiting)
        else:
            with progress("Indexing") as advance:
                report = Archive(archive).index(
                    paths, jobs=jobs, scheduler=scheduler, progress=advance, waiting=waiting
                )
    except MissingPathError as error:
        if error.report:
            show(error.report)
        raise
    show(report)
    raise typer.Exit(1 if strict and report.errors + report.warnings else 0)


def _describe(report: IndexReport, archive: str) -> None:
    if report.rebuilt:
        print_stderr(f"{archive} was another release's, and has been rebuilt.")
    show_hints(report.first_hints)
    for problem in report.first_errors:
        print_stderr(str(problem))
    if report.errors or report.warnings:
        found = ((report.errors, "error"), (report.warnings, "warning"))
        problems = join(count(number, kind) for number, kind in found if number)
        print_stderr(f'These logs have {problems}. To list them: kula sql "FROM problems"')
    for folder in report.lost_folders[:3]:
        print_stderr(
            f'{folder} is not there now. To drop its games: kula index --forget "{folder}"'
        )
    unreadable = f", {count(report.unreadable, 'file')} unreadable" if report.unreadable else ""
    say(
        f"{report.added:,} added, {report.changed:,} changed, {report.removed:,} removed,"
        f" {report.duplicated:,} duplicated, {report.broken:,} broken{unreadable}."
        f" {archive} has {count(report.games, 'game')}."
    )


@contextmanager
def opened(archive: Path | None, paths: Sequence[Path]) -> Iterator[Archive]:
    """Yield the games under `paths`, or with no paths the archive named or the usual one."""
    if archive and paths:
        raise UsageError("Give logs or --archive, not both.")
    if not paths:
        yield Archive(archive or DEFAULT_ARCHIVE)
        return
    with ExitStack() as stack:
        with progress("Reading") as advance:
            games = stack.enter_context(archive_or_logs(paths, progress=advance))
        yield games
