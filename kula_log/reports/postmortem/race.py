"""The race charts, and the standings behind them."""

from collections.abc import Iterator

from engine.replay import Replay
from kula_log.analysis.score_history import by_event, by_turn
from kula_log.render.charts.race import race_chart
from kula_log.reports.postmortem.blocks import Block, Figure, Pair, Table


def blocks(result: Replay, dark: bool) -> Iterator[Block]:
    if len(by_event(result)) < 2 or result.known.only_final_totals:
        return
    caption = "VP times the multiplier for prestige, as if the game ended at each event."
    if result.rules.eliminate_lowest_prestige:
        caption += " Whoever has the least prestige is not in the lead, however high their line."
    if result.journal.unsure:
        caption += " A line stops where the log does not know that player's totals."
    yield Figure("Projected score", caption, race_chart(result, "score", dark=dark), "score")
    yield Pair(
        [
            Figure("Prestige", "", race_chart(result, "prestige", dark=dark), "prestige"),
            Figure("VP", "", race_chart(result, "vp", dark=dark), "vp"),
        ]
    )
    ends = by_turn(result)
    yield Table(
        "turns",
        "Standings after each turn",
        ("Turn", "Player", "Prestige", "VP", "Projected score", "Place"),
        [
            (
                *(end.turn, name),
                end.prestige[seat] if end.is_known("prestige", seat) else None,
                end.vp[seat] if end.is_known("vp", seat) else None,
                end.places[seat].score if end.is_known("score", seat) else None,
                end.places[seat].rank if end.is_known() else None,
            )
            for end in ends
            for seat, name in enumerate(result.names)
        ],
        caption="" if all(end.is_known() for end in ends) else "An empty cell is not known.",
        folded=True,
    )
