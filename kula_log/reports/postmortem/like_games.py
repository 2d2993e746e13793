"""One game set against the games like it in an archive."""

import os
from typing import TYPE_CHECKING, Final

from msgspec import Struct
from msgspec.structs import asdict

from engine.replay import Replay
from kula_log.analysis.intervals import Estimate, mean_of_moments
from kula_log.analysis.measures import pace, race
from kula_log.tables.games import games

if TYPE_CHECKING:
    from kula_log.archive import Archive

MEASURES: Final = (
    *("turns", "lead_changes", "lock_in", "margin", "comeback", "top_prestige"),
    *("last_turn_share", "gifts", "returns", "first_gift_turn"),
)
# Bots and the model are part of what a simulated game's rules are. They are null in any other.
_ALIKE: Final = ("origin", "ruleset", "player_count", "bots", "model")


class Comparison(Struct, frozen=True):
    """This game's value of a measure, and that of the like games which have one."""

    value: float
    mean: Estimate
    least: float
    most: float
    lower: int  # like games
    higher: int


class LikeGames(Struct, frozen=True):
    """How many whole, finished games are like this one, and how it differs from them."""

    count: int
    measures: dict[str, Comparison]


def is_comparable(result: Replay) -> bool:
    """Whether the game's measures mean what they do in a whole, finished game."""
    return result.status == "finished" and not result.header.partial


def like_games(result: Replay, archive: "Archive") -> LikeGames:
    """Compare a comparable game. It is not among its own like, nor is an older draft of it."""
    (row,) = games.rows(result)
    facts = dict(zip((column.name for column in games.columns[1:]), row, strict=True))
    facts |= asdict(race(result)) | asdict(pace(result))
    own = {name: facts[name] for name in MEASURES if facts[name] is not None}
    figures = "".join(
        f", [count({name}), avg({name}), stddev_samp({name}), min({name}), max({name}),"
        f" count(*) FILTER ({name} < ${name}), count(*) FILTER ({name} > ${name})]::DOUBLE[]"
        for name in own
    )
    alike = " AND ".join(f"{name} IS NOT DISTINCT FROM ${name}" for name in _ALIKE)
    source = result.game.source
    path = source.path and os.path.realpath(source.path).encode(errors="replace").decode()
    count, *found = archive.sql(
        f"SELECT count(*){figures} FROM games JOIN measures USING (game_id)"
        f" WHERE status = 'finished' AND NOT partial AND {alike} AND game_id <> $game_id"
        " AND NOT coalesce(path = $path AND line = $line, false)",
        {name: facts[name] for name in _ALIKE}
        | {"game_id": result.game.id, "path": path, "line": source.line, **own},
    ).row(0)

    measures = {}
    for name, (n, average, deviation, least, most, lower, higher) in zip(own, found, strict=True):
        if n:
            mean = mean_of_moments(average, deviation, int(n))
            measures[name] = Comparison(own[name], mean, least, most, int(lower), int(higher))
    return LikeGames(count, measures)
