"""One game set against an archive: the games of its kind, and those that went as it did."""

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Final

from msgspec import Struct
from msgspec.structs import asdict

from engine.replay import Replay
from engine.words import count
from kula_log.analysis.groups import IN_GROUP, Group, rule_set_names
from kula_log.analysis.measures import SKEWED, pace, race
from kula_log.analysis.stats import (
    ANY,
    ENOUGH_GAMES,
    FRACTION,
    NOT_NEGATIVE,
    Estimate,
    mean_of_moments,
    rounded_ends,
)
from kula_log.render.document import GAME_ID, Block, Cell, Table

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


class MeasureAmongGames(Struct, frozen=True):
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
    measures: dict[str, MeasureAmongGames]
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
        _measure_against(result, own, archive, others, itself) if is_comparable(result) else (0, {})
    )
    course = {name: value for name, value in own.items() if name in COURSE}
    return LikeGames(count, measures, course, _nearest(result, course, archive, others, itself))


def _measure_against(
    result: Replay, own: dict[str, float], archive: "Archive", others: str, itself: dict[str, Any]
) -> tuple[int, dict[str, MeasureAmongGames]]:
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
            measures[name] = MeasureAmongGames(
                own[name], mean, least, most, int(lower), int(higher)
            )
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


_UNUSUAL: Final = 0.9  # the share of like games that must lie on one side of this one
_MOST_REMARKS: Final = 2

# Each measure's name, then how a sentence says that it was low, and high.
_WORDS: Final = {
    "turns": ("Turns", "It was shorter", "It was longer"),
    "lead_changes": ("Lead changes", "The lead changed less often", "The lead changed more often"),
    "lock_in": (
        "Decided, as a share of the turns",
        "It was decided earlier",
        "It was decided later",
    ),
    "margin": ("Winning margin", "The margin was narrower", "The margin was wider"),
    "comeback": (
        "The winner's largest deficit",
        "The comeback was smaller",
        "The comeback was larger",
    ),
    "top_prestige": ("Most prestige", "The top prestige was lower", "The top prestige was higher"),
    "last_turn_share": (
        "Prestige gained in the last turn",
        "The last turn counted for less",
        "The last turn counted for more",
    ),
    "gifts": ("Gifts", "There were fewer gifts", "There were more gifts"),
    "returns": ("Returns", "There were fewer returns", "There were more returns"),
    "first_gift_turn": (
        "Turn of the first gift",
        "The first gift came earlier",
        "The first gift came later",
    ),
}
_COURSE_HEADINGS: Final = (
    *("Turns", "Lead changes", "Lead settled at", "Margin"),
    *("Last turn’s prestige", "First gift’s turn"),
)


def answers(result: Replay, like: LikeGames | str) -> dict[str, str]:
    if not result.events:
        return {}
    if not is_comparable(result):
        text = "Not compared: only whole, finished games are set against each other."
        text = "Not compared, since this is a branch." if result.header.parent else text
    else:
        text = like if isinstance(like, str) else " ".join(_compared(result, like))
    return {"Against like games": text}


def blocks(result: Replay, like: LikeGames | str) -> Iterator[Block]:
    if isinstance(like, str) or not like.count:
        return
    yield Table(
        "like-games",
        f"This game and {count(like.count, 'other')}",
        ("Measure", "This game", "Their mean (95% interval)", "Their range", "Lower, same, higher"),
        [_row(name, compared) for name, compared in like.measures.items()],
        caption=f"Like games are {_kind(result)}. The last column counts those below, level with"
        " and above this one. A game that lacks a measure is left out of that row.",
    )


def nearest(result: Replay, like: LikeGames | str) -> Iterator[Block]:
    if isinstance(like, str) or not like.nearest:
        return
    header = result.header
    rules = rule_set_names([result.rules.label, *(game.ruleset for game in like.nearest)])
    own = rules[result.rules.label], header.origin, len(header.players)
    rows: list[tuple[Cell, ...]] = [("This game", *_course(like.course), *own, None)]
    for game in like.nearest:
        kind = rules[game.ruleset], game.origin, game.player_count
        rows.append((game.name or "Untitled", *_course(game.course), *kind, game.game_id))
    yield Table(
        "nearest-games",
        "The nearest games, by how they went",
        ("Game", *_COURSE_HEADINGS, "Rules", "Origin", "Players", GAME_ID),
        rows,
        caption="Finished games under any rules, the nearest first. Those of this game’s origin"
        " come before the others. The nearest of a few games may still be quite unlike this one.",
    )


def _course(measures: Mapping[str, float | None]) -> Iterator[str | None]:
    for name in COURSE:
        value = measures.get(name)
        yield None if value is None else _figure(name, value)


def _compared(result: Replay, like: LikeGames) -> Iterator[str]:
    if not like.count:
        yield f"The archive has no other {_kind(result)}, so there is nothing to compare with."
        return
    turns = like.measures["turns"]
    took = f"It took {count(result.last_turn_seen, 'turn')}, against"
    if like.count < ENOUGH_GAMES:
        games = "the only like game" if like.count == 1 else f"the {like.count} like games"
        yield f"{took} {_range('turns', turns)} in {games}. That is too few to say what is usual."
        return
    yield f"{took} a mean of {_mean('turns', turns)} in {count(like.count, 'like game')}."
    rarity = {
        name: max(each.lower, each.higher) / each.mean.n
        for name, each in like.measures.items()
        if each.mean.n >= ENOUGH_GAMES
    }
    unusual = [
        name for name in sorted(rarity, key=lambda n: -rarity[n]) if rarity[name] >= _UNUSUAL
    ]
    for name in unusual[:_MOST_REMARKS]:
        each = like.measures[name]
        words = _WORDS[name][2 if each.lower > each.higher else 1]
        yield f"{words} than in {max(each.lower, each.higher):,} of {each.mean.n:,}."
    if not unusual:
        yield "No measure stands out."


def _kind(result: Replay) -> str:
    header = result.header
    bots = ", the same bots and the same model" if header.simulation else ""
    return (
        f"whole, finished {header.origin} games with {len(header.players)} players and the same"
        f" rules ({header.rules.label}){bots}"
    )


def _row(name: str, each: MeasureAmongGames) -> tuple[str, ...]:
    mean = _mean(name, each)
    if ends := rounded_ends(each.mean, 2 if name in SHARES else 1):
        mean += f" ({' to '.join(_figure(name, end, 1) for end in ends)})"
    sides = each.lower, each.mean.n - each.lower - each.higher, each.higher
    counts = " · ".join(f"{games:,}" for games in sides)
    return _WORDS[name][0], _figure(name, each.value), mean, _range(name, each), counts


def _mean(name: str, each: MeasureAmongGames) -> str:
    assert each.mean.value is not None
    return _figure(name, each.mean.value, 1)


def _range(name: str, each: MeasureAmongGames) -> str:
    return " to ".join(dict.fromkeys(_figure(name, end) for end in (each.least, each.most)))


def _figure(name: str, value: float, decimals: int = 0) -> str:
    return f"{value:.0%}" if name in SHARES else f"{value:,.{decimals}f}"
