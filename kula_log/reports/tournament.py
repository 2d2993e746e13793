"""A tournament in words and a table."""

from engine.words import count, join
from kula_log.analysis.stats import ENOUGH_GAMES
from kula_log.reports.sweep import INTERVALS, Table, cell, too_few
from kula_log.simulation.tournament import Tournament


def heading(result: Tournament) -> str:
    played = count(result.games, "simulated game")
    return f"{played}, {result.players} players, rules {result.ruleset}, seed {result.seed}."


def legend(result: Tournament) -> str:
    return f"{INTERVALS} A fair share of the wins is {1 / result.players:.0%}."


def table(result: Tournament) -> Table:
    headings = ["bot", "games", "seats", "wins for each seat", "score", "prestige", "VP"]
    return headings, [
        [
            each.bot,
            str(each.wins.n),
            str(each.seats),
            cell(each.wins, True, each.wins.n),
            *(cell(total, False, total.n) for total in (each.score, each.prestige, each.vp)),
        ]
        for each in result.entrants
    ]


def findings(result: Tournament) -> list[str]:
    lines = [
        f"{each.bot} is stronger than {join(each.stronger_than)}."
        for each in result.entrants
        if each.stronger_than
    ]
    if (finished := result.games - result.unfinished) < ENOUGH_GAMES:
        lines.append(too_few(finished))
    elif lines:
        lines.append("No other gap is more than noise in this many games.")
    else:
        lines.append("This many games cannot tell which is stronger: no gap is more than noise.")
    if result.unfinished:
        lines.append(f"Unfinished at the cap, and counted for nobody: {result.unfinished:,}.")
    return lines
