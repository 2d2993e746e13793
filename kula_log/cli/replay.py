from typing import Annotated

import typer

from engine.replay import Replay, replay
from kula_log.cli.options import AsJson, Log, WhichGame
from kula_log.cli.standings_output import say_heading, say_problem, say_standings
from kula_log.cli.terminal import complain, say, say_json
from kula_log.formats.files import read
from kula_log.render.narration import narrate
from kula_log.render.results import outcome
from kula_log.render.wording import turn_name
from kula_log.reports.game_json import summary

EXAMPLES = ("kula replay friday.kula", "kula replay season.jsonl.gz --game 3 --turn 5 --json")


def command(
    log: Log,
    turn: Annotated[int | None, typer.Option(min=0, help="Stop at the end of this turn.")] = None,
    event: Annotated[int | None, typer.Option(min=0, help="Stop after this event.")] = None,
    game: WhichGame = None,
    as_json: AsJson = False,
) -> None:
    """Tell a game event by event, with its points and standings."""
    if turn is not None and event is not None:
        raise typer.BadParameter("Give --turn or --event, not both.")
    whole = replay(read(log, game))
    stop = event if turn is None else whole.end_of_turn(turn)
    shown = whole if stop is None or stop >= len(whole.events) else whole.at(stop)

    if (event or 0) > len(whole.events) or (turn or 0) > whole.turn_of(len(whole.events)):
        complain("The log stops before that, so this is all of it.")
    if as_json:
        say_json(summary(shown))
    else:
        _tell(shown, cut=shown is not whole)
    for problem in (*([] if as_json else shown.hints), *whole.errors):
        complain(str(problem))
    raise typer.Exit(1 if whole.status == "broken" else 0)


def _tell(result: Replay, *, cut: bool) -> None:
    say_heading(result)
    turn = None
    for beat in narrate(result):
        if beat.turn != turn:
            turn = beat.turn
            say()
            say(turn_name(turn), "bold")
        say(f"{beat.seq:>5}  {beat.text}")
        for peg in beat.pegs:
            say(f"{'':9}{peg}", "cyan" if peg.track in ("prestige", "vp") else "dim")
        for problem in beat.problems:
            say_problem(problem, indent=" " * 9)
    say()
    say_standings(result)
    say()
    say(f"Shown up to event {len(result.events)}." if cut else outcome(result), "bold")
