"""The simulated games that the model of win chances is fitted to, and those that it is tried on."""

from hashlib import blake2b
from pathlib import Path
from typing import Final

from engine.replay import Replay, replay
from kula_log.formats.files import read_games, write
from kula_log.simulation.simulate import simulate

Kind = dict[str, object]  # a kind of table, as the settings of `simulate`

_MIXED: Final = "generous, merchant, default"
FITTED: Final[tuple[Kind, ...]] = (
    {},
    {"bots": _MIXED},
    {"players": 3},
    {"players": 5},
    {"players": 3, "base": "beginner", "bots": _MIXED},
    {"base": "beginner", "prestige_end": 33},
    {"prestige_end": 25, "small_price": 4, "large_price": 12, "enhance_price": 7},
    {"prestige_end": 45, "small_price": 9, "large_price": 21, "enhance_price": 14, "players": 3},
    {"returns": False, "prestige_end": 30, "kahuna_limit": 3, "start_proas": 3},
    {"eliminate_lowest_prestige": False, "multiplier_steps": [15, 30, 45], "opening_passes": 3},
    {"multiplier_steps": [6, 12, 18, 24, 30, 36, 42, 48], "bots": _MIXED, "start_explorers": 3},
    {"deliveries_per_turn": 3, "players": 3, "stale_counts_as_held": False, "points.held": 2},
    {
        "small_fish_value": 5,
        "large_fish_value": 10,
        "small_shell_value": 7,
        "large_shell_value": 15,
        "held_bonus_on_return": True,
        "enhance_returns": False,
        "enhanced_is_bought": True,
    },
    {"points.gift": 2, "points.return": 2, "points.gift_large": 2, "prestige_end": 50},
)
LEFT_OUT: Final[dict[str, tuple[Kind, ...]]] = {
    "bots left out": ({"bots": "taker"}, {"bots": "random, taker, default"}),
    "rule sets left out": (
        {"prestige_end": 42, "small_price": 6, "players": 5},
        {"multiplier_steps": [8, 20, 28, 36], "kahuna_limit": 1, "large_shell_value": 13},
        {"prestige_end": 20, "points.gift_bought": 0, "players": 3},
    ),
}


def games_of(
    kind: Kind, games: int, seed: int, cache: Path | None = None, jobs: int | None = None
) -> list[Replay]:
    """Return those of the games that finished. A `cache` folder saves playing them again."""
    played = simulate(games, seed=seed, settings=kind, jobs=jobs)
    if cache:
        name = blake2b(repr((kind, games, seed)).encode(), digest_size=6).hexdigest()
        if not (path := cache / f"{name}.jsonl").exists():
            write(played, path)
        played = read_games(path)
    return [result for result in map(replay, played) if result.status == "finished"]
