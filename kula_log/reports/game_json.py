"""The JSON that commands print for a replayed game. Its keys are part of the public interface."""

from typing import Any

from msgspec.structs import asdict

from engine.events import TRACKS
from engine.problems import Problem
from engine.replay import Replay


def summary(result: Replay) -> dict[str, Any]:
    return {
        "status": result.status,
        "turns": result.turns,
        "events": len(result.events),
        **winner_fields(result),
        "players": [
            {
                "name": player.name,
                "prestige": player.prestige,
                "vp": player.vp,
                "fish": player.fish,
                "shells": player.shells,
                "kula": [
                    {"kind": item.kind, "size": item.size, "stale": item.stale}
                    for item in player.kula
                ],
                "score": player.score,
                "eliminated": player.eliminated,
            }
            for player in result.players
        ],
        "problems": [problem_fields(problem) for problem in result.problems],
        "hints": [problem_fields(hint) for hint in result.hints],
        "unknown_totals": {each.name: each.unknown for each in result.players if each.unknown},
        "partial": result.partial,
        "board": _board(result),
    }


def winner_fields(result: Replay) -> dict[str, Any]:
    return {key: getattr(result, key) for key in ("winners", "winner_basis", "other_winners")}


def _board(result: Replay) -> dict[str, Any]:
    """Return the rows that SQL's `state` and `markets` have for this event."""
    figures = (*TRACKS, "proas", "explorers", "kahuna", "routes", "items")
    return {
        "state": [
            {"player": each.name}
            | {figure: getattr(each, figure) for figure in figures}
            | {"unsure": each.name in result.known.unsure}
            for each in result.players
        ],
        "markets": [asdict(stack) for stack in result.markets],
    }


def problem_fields(problem: Problem) -> dict[str, Any]:
    return {
        "severity": problem.severity,
        "code": problem.code,
        "line": problem.line,
        "message": problem.message,
    }
