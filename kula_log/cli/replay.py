from typing import Annotated

import typer

from engine.replay import replay
from kula_log.cli.options import AsJson, Force, Html, Log, WhichGame, require_page
from kula_log.cli.terminal import print_stderr, say_json, show
from kula_log.formats.files import read
from kula_log.reports.replay import replay_document, summary

EXAMPLES = ("kula replay friday.kula", "kula replay season.jsonl.gz --game 3 --turn 5 --json")


def command(
    log: Log,
    turn: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Stop at the end of this turn.")
    ] = None,
    event: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Stop after this event.")
    ] = None,
    game: WhichGame = None,
    as_json: AsJson = False,
    html: Html = None,
    force: Force = False,
) -> None:
    """Tell a game event by event, with its points and standings."""
    require_page(html, force=force, as_json=as_json)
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
