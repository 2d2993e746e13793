from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from engine.game import Game
from engine.problems import Problem
from engine.replay import replay
from engine.words import count
from kula_log.cli.options import Force, WhichGame
from kula_log.cli.terminal import print_stderr, show_hints
from kula_log.formats.files import FORMATS, format_of, read, read_games, write
from kula_log.formats.game_builder import COMMENT
from kula_log.support.atomic_write import require_not_input, require_room

EXAMPLES = ("kula convert friday.kula friday.xlsx", "kula convert season.jsonl.gz 7.kula --game 7")


def command(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A log, in any format.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="Its extension is the format.")],
    game: WhichGame = None,
    force: Force = False,
) -> None:
    """Write a log in another format: .kula, .jsonl, .json, .csv, .tsv or .xlsx."""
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
