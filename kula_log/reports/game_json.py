"""The JSON that commands print for a replayed game. Its keys are part of the public interface."""

from typing import Any

from msgspec.structs import asdict

from engine.problems import Problem
from engine.replay import Replay


def summary(result: Replay) -> dict[str, Any]:
    return {
        "status": result.status,
        "turns": result.turns,
        "events": len(result.events),
        "winners": result.winners,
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
                "proas": player.proas,
                "explorers": player.explorers,
                "kahuna": player.kahuna,
                "routes": player.routes,
                "items": player.items,
                "unsure": player.name in result.unsure,
            }
            for player in result.players
        ],
        "problems": [problem_fields(problem) for problem in result.problems],
        "hints": [problem_fields(hint) for hint in result.hints],
        "partial": result.partial,
        "markets": [asdict(stack) for stack in result.markets],
    }


def problem_fields(problem: Problem) -> dict[str, Any]:
    return {
        "severity": problem.severity,
        "code": problem.code,
        "line": problem.line,
        "message": problem.message,
    }
