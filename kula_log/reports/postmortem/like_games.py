"""One game set against an archive: the games of its kind, and those that went as it did."""

import os
from typing import TYPE_CHECKING, Any, Final

from msgspec import Struct
from msgspec.structs import asdict

from engine.replay import Replay
from kula_log.analysis.groups import IN_GROUP, Group
from kula_log.analysis.measures import SKEWED, pace, race
from kula_log.analysis.stats import ANY, FRACTION, NOT_NEGATIVE, Estimate, mean_of_moments

if TYPE_CHECKING:
    from kula_log.archive import Archive

MEASURES: Final = (
    *("turns", "lead_changes", "lock_in", "margin", "comeback", "top_prestige"),
    *("last_turn_share", "gifts", "returns", "first_gift_turn"),
)
SHARES: Final = ("lock_in", "margin", "last_turn_share")
# What tells a game's course. Points and returns are left out, since they follow from the rules.
COURSE: Final = ("turns", "lead_changes", "lock_in", "margin", "last_turn_share", "first_gift_turn")
MOST_NEAREST: Final = 5

# A game is not among its own like, nor is an older draft of it.
_OTHERS: Final = """
    FROM {games} JOIN measures USING (game_id) WHERE game_id <> $game_id AND parent_id IS NULL
        AND NOT coalesce(path = $path AND line = $line, false)
"""


class Comparison(Struct, frozen=True):
    """This game's value of a measure, and that of the like games which have one."""

    value: float
    mean: Estimate
    least: float
    most: float
    lower: int  # like games
    higher: int


class NearGame(Struct, frozen=True):
    game_id: str
    name: str  # its title or file, and its date; empty if it has none of them
    origin: str
    ruleset: str
    player_count: int
    course: dict[str, float | None]


class LikeGames(Struct, frozen=True):
    """How many whole, finished games are like this one, and how it differs from them.

    `nearest` are the games whose course was most like this one's `course`, whatever their settings.
    """

    count: int
    measures: dict[str, Comparison]
    course: dict[str, float]
    nearest: list[NearGame]


def has_course(result: Replay) -> bool:
    """Whether the game was played to its end, so that an archive has something to say of it."""
    return result.status == "finished" and not result.header.parent


def is_comparable(result: Replay) -> bool:
    """Whether the game's measures mean what they do in a whole, finished game."""
    return has_course(result) and not result.partial


def _known_measures(result: Replay) -> dict[str, float]:
    facts = {"turns": result.turns, **asdict(race(result)), **asdict(pace(result))}
    if not result.rules.returns:
        facts["returns"] = None
    return {name: facts[name] for name in MEASURES if facts[name] is not None}


def like_games(result: Replay, archive: "Archive") -> LikeGames:
    """Set a game that `has_course` against the others. Only a comparable one has any like games."""
    from kula_log.questions.filters import Filters  # which imports the database

    source = result.game.source
    path = source.path and os.path.realpath(source.path).encode(errors="replace").decode()
    itself = {"game_id": result.game.id, "path": path, "line": source.line}
    others = _OTHERS.format(games=Filters().games())
    own = _known_measures(result)
    count, measures = (
        _compared(result, own, archive, others, itself) if is_comparable(result) else (0, {})
    )
    course = {name: value for name, value in own.items() if name in COURSE}
    return LikeGames(count, measures, course, _nearest(result, course, archive, others, itself))


def _compared(
    result: Replay, own: dict[str, float], archive: "Archive", others: str, itself: dict[str, Any]
) -> tuple[int, dict[str, Comparison]]:
    figures = "".join(
        f", [count({name}), avg({name}), stddev_samp({name}), min({name}), max({name}),"
        f" count(*) FILTER ({name} < ${name}), count(*) FILTER ({name} > ${name})]::DOUBLE[]"
        for name in own
    )
    count, *found = archive.sql(
        f"SELECT count(*){figures} {others} AND {IN_GROUP}",
        Group.of(result).columns() | itself | own,
    ).row(0)

    measures = {}
    for name, (n, average, deviation, least, most, lower, higher) in zip(own, found, strict=True):
        if n:
            bounds = FRACTION if name in SHARES else NOT_NEGATIVE
            bounds = bounds if least >= 0 else ANY
            mean = mean_of_moments(average, deviation, int(n), bounds, skewed=name in SKEWED)
            measures[name] = Comparison(own[name], mean, least, most, int(lower), int(higher))
    return count, measures


def _nearest(
    result: Replay, own: dict[str, float], archive: "Archive", others: str, itself: dict[str, Any]
) -> list[NearGame]:
    """Add up the differences in course, each as a share of that measure's mean difference.

    A measure that the other game lacks counts as a mean difference. Games of the same origin come
    first, or a few playtests would be lost among simulated games.
    """
    if (result.turns or 0) < 2:  # such as a sheet of final totals
        return []
    gaps = [f"abs({name} - ${name})" for name in own]
    distance = " + ".join(
        f"coalesce({gap} / greatest(avg({gap}) OVER (), 1e-9), 1)" for gap in gaps
    )
    found = archive.sql(
        "SELECT game_id, concat_ws(' · ', coalesce(title, parse_filename(path)), date) AS name,"
        f" origin, ruleset, player_count, {', '.join(COURSE)} {others}"
        " AND status = 'finished' AND turns > 1"
        f" ORDER BY origin <> $origin, {distance}, game_id LIMIT {MOST_NEAREST}",
        itself | own | {"origin": result.header.origin},
    )
    games, courses = found.drop(COURSE).to_dicts(), found.select(COURSE).to_dicts()
    return [NearGame(**game, course=course) for game, course in zip(games, courses, strict=True)]
