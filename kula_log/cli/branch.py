from pathlib import Path
from typing import Annotated

import typer

from engine.replay import replay
from engine.words import count
from kula_log.cli.options import Force, Log, Settings, WhichGame, WorldSet, assignments
from kula_log.cli.terminal import print_stderr, say
from kula_log.formats.files import FORMATS, format_of, read, write
from kula_log.render.results import outcome
from kula_log.simulation.branching import branch
from kula_log.support.atomic_write import require_not_input, require_room

EXAMPLES = (
    'kula branch friday.kula --at 212 --instead "Dee gives Bob bought small fish" --keep -o b.kula',
    "kula branch friday.kula --at 180 --play --set prestige_end=42 -o longer.kula",
)


def command(
    log: Log,
    at: Annotated[int, typer.Option(metavar="SEQ", help="The first event that is not shared.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="The new log.")],
    instead: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help="What happens there; may be repeated.")
    ] = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Go on with the events after SEQ that are still legal.")
    ] = False,
    insert: Annotated[bool, typer.Option("--insert", help="As --keep, with event SEQ.")] = False,
    play: Annotated[bool, typer.Option("--play", help="Let bots finish the game.")] = False,
    settings: Settings = None,
    worlds: WorldSet = "usual",
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same game.")] = 1,
    game: WhichGame = None,
    force: Force = False,
) -> None:
    """Write a log that shares a game's first events, and then goes another way."""
    if format_of(output) is None:
        raise typer.BadParameter(f"End it in one of: {', '.join(FORMATS)}.", param_hint="OUT")
    require_not_input(output, [log])
    require_room([output], force=force)
    made = branch(
        replay(read(log, game)),
        at,
        instead or (),
        keep=keep,
        insert=insert,
        play=play,
        settings=assignments(settings),
        worlds=worlds,
        seed=seed,
    )
    write(made, output)
    result = replay(made)
    say(outcome(result))
    print_stderr(f"Wrote {count(len(made.events), 'event')} to {output}.")
