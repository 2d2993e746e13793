"""Many simulated games to measure on, and their archive. Both are kept between runs."""

import os
import shutil
from functools import cache
from pathlib import Path
from typing import Final

from msgspec import structs

from engine.game import Game
from kula_log.archive import Archive
from kula_log.formats import json_lines
from kula_log.simulation.simulate import simulate

CACHE: Final = Path(
    os.environ.get("KULA_BENCH_CACHE") or Path(__file__).parents[1] / ".bench_cache"
).absolute()
DISTINCT: Final = 500


def corpus(games: int) -> Path:
    """Return a folder of this many games: half in a file each, and half in one huge file.

    They are the same few hundred simulated games, repeated under new ids.
    """
    folder = CACHE / f"logs-{games}"
    if not folder.exists():
        builder = folder.with_suffix(".part")
        shutil.rmtree(builder, ignore_errors=True)
        builder.mkdir(parents=True)
        with (builder / "season.jsonl").open("wb") as season:
            for number in range(games):
                game, events = _played()[number % DISTINCT]
                text = (
                    json_lines.dump_header(structs.replace(game.header, id=game_id(number)))
                    + events
                )
                if number < games // 2:
                    (builder / f"{game_id(number)}.jsonl").write_bytes(text)
                else:
                    season.write(text)
        builder.rename(folder)
    return folder


def archive_file(games: int) -> Path:
    return CACHE / f"games-{games}.duckdb"


def big_archive(games: int) -> Archive:
    """Return an up-to-date archive of `corpus(games)`, building only what is missing."""
    archive = Archive(archive_file(games))
    archive.index(corpus(games))
    return archive


def game_id(number: int) -> str:
    return f"game-{number:07}"


@cache
def _played() -> list[tuple[Game, bytes]]:
    return [(game, game.event_lines()) for game in simulate(DISTINCT)]
