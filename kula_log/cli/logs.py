"""The commands that check, tell and convert logs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from engine.game import Game
from engine.problems import Problem
from engine.replay import replay
from engine.words import count
from kula_log.analysis.checking import check_logs
from kula_log.cli import options as o
from kula_log.cli.terminal import print_stderr, say, say_json, show, show_hints
from kula_log.formats.detection import FORMATS, format_of
from kula_log.formats.files import read, read_games, write
from kula_log.formats.game_builder import COMMENT
from kula_log.formats.json_lines import json_schema
from kula_log.formats.templates import write_template
from kula_log.reports.replay import problem_fields, replay_document, summary
from kula_log.support.files import require_not_input, require_room


def check_command(
    paths: o.Paths,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: o.AsJson = False,
) -> None:
    """List every problem in these logs, with its file and line.

    Examples:
    kula check friday.kula
    kula check logs --strict --json
    """
    games, severities, listed = 0, Counter[str](), []
    for checked in check_logs(paths):
        games += checked.is_game
        for problem in checked.problems:
            severities[problem.severity] += 1
            if as_json:
                listed.append(
                    {"path": problem.path, **problem_fields(problem), "follows": problem.follows}
                )
            else:
                say(str(problem), "red" if problem.severity == "error" else "yellow")
        for hint in checked.hints:
            severities["hint"] += 1
            print_stderr(str(hint))
    if as_json:
        say_json(listed)
    errors, warnings = severities["error"], severities["warning"]
    tally = [count(games, "game"), count(errors, "error"), count(warnings, "warning")]
    if severities["hint"]:
        tally.append(count(severities["hint"], "hint"))
    print_stderr(f"{', '.join(tally)}.")
    raise typer.Exit(1 if errors or (strict and warnings) else 0)


def replay_command(
    log: o.Log,
    turn: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Stop at the end of this turn.")
    ] = None,
    event: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Stop after this event.")
    ] = None,
    game: o.WhichGame = None,
    as_json: o.AsJson = False,
    html: o.Html = None,
    force: o.Force = False,
) -> None:
    """Tell a game event by event, with its points and standings.

    Examples:
    kula replay friday.kula
    kula replay season.jsonl.gz --game 3 --turn 5 --json
    """
    o.require_page(html, force=force, as_json=as_json)
    if turn is not None and event is not None:
        raise typer.BadParameter("Give --turn or --event, not both.")
    whole = replay(read(log, game))
    stop = event if turn is None else whole.end_of_turn(turn)
    shown = whole if stop is None or stop >= len(whole.events) else whole.at(stop)

    if (event or 0) > len(whole.events) or (turn or 0) > whole.turn_of(len(whole.events)):
        print_stderr("The log stops before that, so this is all of it.")
    if as_json:
        say_json(summary(shown))
    else:
        show(replay_document(shown, is_cut=shown is not whole), html)
    for problem in (*([] if as_json else shown.hints), *whole.errors):
        print_stderr(str(problem))
    raise typer.Exit(1 if whole.status == "broken" else 0)


def convert_command(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A log, in any format.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="Its extension is the format.")],
    game: o.WhichGame = None,
    force: o.Force = False,
) -> None:
    """Write a log in another format: .kula, .jsonl, .json, .csv, .tsv or .xlsx.

    Examples:
    kula convert friday.kula friday.xlsx
    kula convert season.jsonl.gz 7.kula --game 7
    """
    if format_of(target) is None:
        raise typer.BadParameter(f"End it in one of: {', '.join(FORMATS)}.", param_hint="OUT")
    require_not_input(target, [source])
    require_room([target], force=force)
    commented: list[int] = []
    hints: list[Problem] = []

    def watched(games: Iterable[Game]) -> Iterator[Game]:
        for each in games:
            if not commented and COMMENT in each.source.mentions:
                commented.append(each.source.mentions[COMMENT])
            hints.extend(replay(each).hints)
            yield each

    written = write(watched(read_games(source) if game is None else [read(source, game)]), target)
    show_hints(hints)
    print_stderr(f"Wrote {count(written, 'game')} to {target}.")
    if commented:
        print_stderr(
            f"Comments are not carried over; the first is on line {commented[0]} of {source}."
            ' A "note" is kept in every format.'
        )


def template_command(
    target: Annotated[Path, typer.Argument(metavar="FILE", help=".xlsx, .csv, .tsv or .kula.")],
    players: Annotated[
        str, typer.Option("--players", metavar="NAMES", help="In seat order, with commas.")
    ] = "Ana, Ben, Cy",
    scores: Annotated[
        bool, typer.Option("--scores", help="A score sheet: only running totals, by turn.")
    ] = False,
    force: o.Force = False,
) -> None:
    """Write an empty log or score sheet, to fill in by hand.

    Examples:
    kula template friday.xlsx --players "Ana, Ben, Mary Ann"
    kula template scores.csv --scores
    kula template friday.kula
    """
    require_room([target], force=force)
    names = players.split("," if "," in players else None)
    write_template(target, [name.strip() for name in names], scores=scores)
    print_stderr(f"Wrote {target}. Fill it in, then run: kula check {target}")


def schema_command() -> None:
    """Print the JSON Schema of a line of a .jsonl log.

    Examples:
    kula schema > kula-log.schema.json
    """
    say_json(json_schema())
