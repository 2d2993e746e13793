"""Write the simulated sample logs again: python -m tests.selfplay.make_samples"""

from pathlib import Path

from msgspec import structs

from kula_log import simulate, write
from kula_log.support.files import samples_folder

SINGLE_GAMES = {
    "simulated-4-players.jsonl": ("Simulated game of four", {"seed": 11}),
    "simulated-5-players.jsonl": (
        "Simulated game of five, with mixed bots",
        {"seed": 12, "players": 5, "bots": "default,merchant,searcher,taker,default"},
    ),
    "simulated-beginners.jsonl": (
        "Simulated Beginner's game of three",
        {"seed": 13, "players": 3, "settings": {"base": "beginner"}},
    ),
}


def write_samples(folder: Path) -> None:
    for name, (title, options) in SINGLE_GAMES.items():
        (game,) = simulate(1, **options)
        header = structs.replace(game.header, title=title)
        write(structs.replace(game, header=header), folder / name)
    write(simulate(60, seed=2008, jobs=1), folder / "simulated-season.jsonl.gz")


if __name__ == "__main__":
    write_samples(samples_folder())
