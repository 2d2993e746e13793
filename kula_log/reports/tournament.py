"""A tournament in words and a table."""

from engine.words import count, join
from kula_log.analysis.stats import ENOUGH_GAMES
from kula_log.render import document as d
from kula_log.reports.measure_words import cell, too_few
from kula_log.simulation.tournament import Tournament


def tournament_document(result: Tournament) -> d.Document:
    played = count(result.games, "simulated game")
    played += f" in {result.worlds} worlds" * (result.worlds > 1)
    title = f"{played}, {result.players} players, rules {result.ruleset}, seed {result.seed}."
    headings = ["bot", "games", "seats", "wins for each seat", "score", "prestige", "VP"]
    rows: list[tuple[d.Cell, ...]] = [
        (
            *(each.bot, each.wins.n, each.seats, cell(each.wins, True, each.wins.n)),
            *(cell(total, False, total.n) for total in (each.score, each.prestige, each.vp)),
        )
        for each in result.entrants
    ]
    caption = (
        f"In brackets are 95% intervals. A fair share of the wins is {1 / result.players:.0%}."
    )
    table = d.Table("bots", "", headings, rows, caption, figures=True)
    return d.Document(title, [d.Bullets(findings(result)), table])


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
