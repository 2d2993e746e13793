"""What a sweep keeps of each game: a number for each measure that the game can give."""

from collections.abc import Sequence
from statistics import fmean
from typing import Final

from engine.game import Game
from engine.replay import replay
from engine.selfplay.endings import COLOUR_RAN_OUT, NO_DELIVERIES
from kula_log.analysis.measures import SKEWED, pace, race
from kula_log.analysis.stats import FRACTION, NOT_NEGATIVE, Estimate, mean, share

Outcome = dict[str, float]

ENDINGS: Final = {
    "prestige": "ended_by_prestige",
    COLOUR_RAN_OUT: "ended_by_colour",
    NO_DELIVERIES: "ended_by_no_deliveries",
    None: "unfinished",
}
SEATS: Final = tuple(f"seat_{seat}_wins" for seat in range(1, 6))
MEASURES: Final = (
    *("turns", *ENDINGS.values(), "top_prestige", "mean_prestige", "overshoot", "last_turn_share"),
    *("margin", "lead_changes", "lock_in", "runaway", *SEATS),
    *("gifts", "return_rate", "first_gift_turn", "routes_claimed"),
)
_SHARES_OF_GAMES: Final = frozenset([*ENDINGS.values(), *SEATS, "runaway"])
# The others that lie between 0 and 1.
_FRACTIONS: Final = frozenset(
    ["last_turn_share", "margin", "lock_in", "return_rate", "routes_claimed"]
)


def outcome(game: Game) -> Outcome:
    """Measure a game. An unfinished one is counted as such, and gives nothing else."""
    result = replay(game)
    ending = {measure: float(cause == result.end_cause) for cause, measure in ENDINGS.items()}
    if result.status != "finished":
        return ending
    lead, flow = race(result), pace(result)
    measured = {
        "turns": result.turns,
        "top_prestige": flow.top_prestige,
        "mean_prestige": fmean(player.prestige for player in result.players),
        "overshoot": flow.overshoot,
        "last_turn_share": flow.last_turn_share,
        "margin": lead.margin,
        "lead_changes": lead.lead_changes,
        "lock_in": lead.lock_in,
        "runaway": lead.runaway,
        "gifts": flow.gifts,
        "returns": flow.returns if result.rules.returns else None,
        "first_gift_turn": flow.first_gift_turn,
        "routes_claimed": len(result.state.claimed()) / len(game.header.board.routes)
        if game.header.board
        else None,
    }
    measured.update(zip(SEATS, result.known.win_shares or (), strict=False))
    return ending | {name: float(value) for name, value in measured.items() if value is not None}


def with_return_rate(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Give each game with a gift its part in one variant's return rate: all returns over all gifts.

    A game's part is that rate, moved by the returns that it had beyond it. The parts' mean is the
    rate and their spread is its error, so they are estimated and compared like any measure.
    """
    giving = [game for game in outcomes if game.get("gifts") and "returns" in game]
    if not giving:
        return list(outcomes)
    gifts = fmean(game["gifts"] for game in giving)
    rate = sum(game["returns"] for game in giving) / sum(game["gifts"] for game in giving)
    return [
        game | {"return_rate": rate + (game["returns"] - rate * game["gifts"]) / gifts}
        if game.get("gifts") and "returns" in game
        else game
        for game in outcomes
    ]


def estimate(measure: str, outcomes: Sequence[Outcome]) -> Estimate:
    values = [each[measure] for each in outcomes if measure in each]
    if measure in _SHARES_OF_GAMES:
        return share(sum(values), len(values))
    return mean(
        values, FRACTION if measure in _FRACTIONS else NOT_NEGATIVE, skewed=measure in SKEWED
    )


def is_rate(measure: str) -> bool:
    return measure in _SHARES_OF_GAMES or measure in _FRACTIONS
