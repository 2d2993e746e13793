"""The options that simulate, sweep and tournament share."""

from typing import Annotated

import typer


def bot_names(incomplete: str) -> list[str]:
    """Complete the last name in a list."""
    from engine.selfplay.bots import BOTS

    earlier, comma, _ = incomplete.rpartition(",")
    return [earlier + comma + name for name in BOTS]


Games = Annotated[int, typer.Option("--games", metavar="N", help="How many games.")]
Players = Annotated[int, typer.Option("--players", metavar="N", help="Players, from 3 to 5.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed, the same games.")]
BotNames = Annotated[
    str,
    typer.Option(
        "--bots",
        metavar="NAME,...",
        help="From random, default, generous, taker, merchant and searcher."
        " The last takes any seats left.",
        autocompletion=bot_names,
    ),
]
