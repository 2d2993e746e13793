"""A game's standings and problems on the terminal."""

from engine.problems import Problem
from engine.replay import Replay
from engine.words import count
from kula_log.cli.terminal import say, say_table
from kula_log.render.wording import fate, origin_label, total_cell


def say_heading(result: Replay) -> None:
    header = result.header
    say(result.game.title, "bold")
    if header.players:
        facts = [origin_label(header), header.date, count(len(header.players), "player")]
        facts += f"rules: {header.rules.label}", "partial log" if result.partial else None
        say(" | ".join(str(fact) for fact in facts if fact), "dim")


def say_standings(result: Replay) -> None:
    columns: dict[str, list[object]] = {
        "Player": [player.name for player in result.players],
        **{
            heading: [
                total_cell(result, seat, heading.lower()) for seat in range(len(result.names))
            ]
            for heading in ("Prestige", "VP", "Fish", "Shells", "Score")
        },
        "Result": [fate(player) for player in result.players],
        "Kula": [", ".join(map(str, player.kula)) or None for player in result.players],
    }
    known = {name: cells for name, cells in columns.items() if set(cells) - {None}}
    if known:
        say_table(list(known), zip(*known.values(), strict=True))


def say_problem(problem: Problem, indent: str = "") -> None:
    say(f"{indent}{problem}", "red" if problem.severity == "error" else "yellow")
