"""A game told event by event with its standings, and the same as JSON, whose keys are public."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from msgspec.structs import asdict

from engine.events import TRACKS, Note
from engine.knowledge import POINTS
from engine.problems import Problem
from engine.replay import Replay
from kula_log.render.document import (
    PLAYER,
    Cell,
    Document,
    EventLine,
    Headline,
    Paragraph,
    Section,
    Table,
)
from kula_log.render.narration import NarratedEvent, narrate
from kula_log.render.wording import fate, outcome, total_cell, turn_name


def replay_document(result: Replay, *, is_cut: bool = False) -> Document:
    last = f"Shown up to event {len(result.events)}." if is_cut else outcome(result)
    turns = play_by_play(narrate(result), notes=True, hints=False)
    reading = [Paragraph(told)] if (told := result.game.source.reading) else []
    return Document.of_game(result, [*reading, *turns, *standings(result), Headline(last)])


def play_by_play(
    narration: list[NarratedEvent], *, notes: bool, hints: bool, folded: bool = False
) -> Iterator[Section]:
    told = (narrated for narrated in narration if notes or not isinstance(narrated.event, Note))
    for turn, group in groupby(told, attrgetter("turn")):
        lines = [
            EventLine(
                each.seq, each.text, [*map(str, each.pegs)], each.problems + each.hints * hints
            )
            for each in group
        ]
        yield Section(f"turn-{turn}", turn_name(turn), lines, folded)


def standings(result: Replay, title: str = "") -> Iterator[Table]:
    """Yield everyone's totals in seat order, or best first if the table has a title."""
    known, simulation = result.known, result.header.simulation
    bots = simulation.bots if simulation and len(set(simulation.bots)) > 1 else ()
    score = "Score" if result.status == "finished" else "Projected score"
    rows: list[dict[str, Cell]] = [
        {
            PLAYER: player.name,
            "Bot": dict(enumerate(bots)).get(seat),
            **{name: total_cell(result, seat, name.lower()) for name in ("Prestige", "VP")},
            "Multiplier": placing.multiplier if known.knows("prestige", seat=seat) else None,
            score: placing.score if known.knows(*POINTS, seat=seat) else None,
            "Result": fate(player),
            **{name: total_cell(result, seat, name.lower()) for name in ("Fish", "Shells")},
            "Kula": None if title else ", ".join(map(str, player.kula)) or None,
        }
        for seat, (player, placing) in enumerate(zip(result.players, result.placings, strict=True))
    ]
    if title and not known.unsure:
        ranks = [own or place.rank for own, place in zip(known.ranks, result.placings, strict=True)]
        rows = [rows[seat] for seat in sorted(range(len(rows)), key=ranks.__getitem__)]
    if rows:
        headings = [name for name in rows[0] if any(row[name] is not None for row in rows)]
        yield Table(
            "standings", title, headings, [[row[name] for name in headings] for row in rows]
        )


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
        "reading": result.game.source.reading or None,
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
