"""One game set against the games like it in an archive."""

import os
from typing import TYPE_CHECKING, Final

from msgspec import Struct
from msgspec.structs import asdict

from engine.replay import Replay
from kula_log.analysis.groups import IN_GROUP, Group
from kula_log.analysis.measures import pace, race
from kula_log.analysis.stats import ANY, FRACTION, NOT_NEGATIVE, Estimate, mean_of_moments

if TYPE_CHECKING:
    from kula_log.archive import Archive

MEASURES: Final = (
    *("turns", "lead_changes", "lock_in", "margin", "comeback", "top_prestige"),
    *("last_turn_share", "gifts", "returns", "first_gift_turn"),
)
SHARES: Final = ("lock_in", "margin", "last_turn_share")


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
    return result.status == "finished" and not result.partial and not result.header.parent


def like_games(result: Replay, archive: "Archive") -> LikeGames:
    """Compare a comparable game. It is not among its own like, nor is an older draft of it."""
    from kula_log.questions.filters import Filters  # which imports the database

    facts = {"turns": result.turns, **asdict(race(result)), **asdict(pace(result))}
    if not result.rules.returns:
        facts["returns"] = None
    own = {name: facts[name] for name in MEASURES if facts[name] is not None}
    figures = "".join(
        f", [count({name}), avg({name}), stddev_samp({name}), min({name}), max({name}),"
        f" count(*) FILTER ({name} < ${name}), count(*) FILTER ({name} > ${name})]::DOUBLE[]"
        for name in own
    )
    source = result.game.source
    path = source.path and os.path.realpath(source.path).encode(errors="replace").decode()
    count, *found = archive.sql(
        f"SELECT count(*){figures} FROM {Filters().games()} JOIN measures USING (game_id)"
        f" WHERE {IN_GROUP} AND game_id <> $game_id AND parent_id IS NULL"
        " AND NOT coalesce(path = $path AND line = $line, false)",
        Group.of(result).columns()
        | {"game_id": result.game.id, "path": path, "line": source.line, **own},
    ).row(0)

    measures = {}
    for name, (n, average, deviation, least, most, lower, higher) in zip(own, found, strict=True):
        if n:
            bounds = FRACTION if name in SHARES else NOT_NEGATIVE
            mean = mean_of_moments(average, deviation, int(n), bounds if least >= 0 else ANY)
            measures[name] = Comparison(own[name], mean, least, most, int(lower), int(higher))
    return LikeGames(count, measures)
