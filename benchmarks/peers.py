"""The peers' work, on seeded input. They play other games: only throughput is compared."""

import compileall
import io
import random
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Work

ROOT = Path(__file__).parents[1]
RELEASES = ("6577385", "090c9a9")


def chess_replay(games: int = 100, plies: int = 100) -> Work:
    """python-chess parses, checks and applies random games of PGN in one pass. Counts moves."""
    import chess
    import chess.pgn

    rng, texts = random.Random(1), []
    for _ in range(games):
        board = chess.Board()
        while board.ply() < plies and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        texts.append(str(chess.pgn.Game.from_board(board)))
    pgn = "\n\n".join(texts)

    def work() -> int:
        stream = io.StringIO(pgn)
        boards = iter(lambda: chess.pgn.read_game(stream, Visitor=chess.pgn.BoardBuilder), None)
        return sum(board.ply() for board in boards)

    return work


def eventsourcing_replay(aggregates: int = 25, length: int = 400) -> Work:
    """The eventsourcing library rebuilds aggregates from its in-memory store. Counts events."""
    from eventsourcing.application import Application

    from benchmarks.scoreboard import Scoreboard

    rng, store, keys = random.Random(1), Application(), []
    for _ in range(aggregates):
        scores = Scoreboard()
        for _ in range(length - 1):
            scores.peg(rng.randrange(4), rng.randrange(1, 12), "gift")
        store.save(scores)
        keys.append(scores.id)
    return lambda: sum(store.repository.get(key).version for key in keys)


def catan_self_play(games: int = 12) -> Work:
    """catanatron plays random games of Catan. Counts actions."""
    from catanatron import Color, Game, RandomPlayer

    def work() -> int:
        played = [Game(list(map(RandomPlayer, Color)), seed=seed + 1) for seed in range(games)]
        for game in played:
            game.play()
        return sum(len(game.state.actions) for game in played)

    return work


@contextmanager
def release(commit: str = RELEASES[0]) -> Iterator[Path]:
    """Yield a folder with the code of a release, taken from this repository's history."""
    with TemporaryDirectory() as folder:
        packed = Path(folder, "release.zip")
        subprocess.run(["git", "archive", "-o", packed, commit], cwd=ROOT, check=True)
        shutil.unpack_archive(packed, folder)
        compileall.compile_dir(folder, quiet=1)  # or its every process would begin by compiling
        yield Path(folder)
