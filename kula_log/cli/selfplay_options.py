"""The options that simulate, sweep and tournament share."""

from typing import Annotated

import typer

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
    ),
]
