"""The flows of prestige, VP, fish and shells."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from engine.events import Track
from engine.knowledge import POINTS
from engine.replay import Replay
from engine.words import join
from kula_log.analysis.flows import between, sources, trades
from kula_log.analysis.score_history import by_event
from kula_log.render.charts.sankey import Node, sankey_chart
from kula_log.render.charts.sources import clause_lines, sources_chart
from kula_log.render.wording import TRACK_NAMES, clause
from kula_log.reports.postmortem.blocks import Block, Figure, Pair, Remark, Table

_RESOURCES: Final[tuple[Track, ...]] = ("fish", "shells")
_TITLES: Final = {"prestige": "Prestige", "vp": "VP"}
_EXCHANGES: Final[dict[Track, tuple[str, str, tuple[str, str]]]] = {
    "vp": (
        "VP from giver to recipient",
        "What each player scored from another's gifts and returns.",
        ("Giver", "Recipient"),
    ),
    "prestige": (
        "Prestige earned with each partner",
        "What each player earned in exchanges of kula with another.",
        ("Partner", "Earner"),
    ),
}


def by_clause(result: Replay, dark: bool) -> Iterator[Block]:
    if not result.known.has_moves:  # every point would be "an adjustment"
        return
    players = _nodes(result)
    if result.known.unsure:
        yield Remark(f"The totals of {join(result.known.unsure)} lack whatever the log missed.")
    figures = []
    for track in POINTS:
        gains: Counter[tuple[Node, Node]] = Counter()
        for words, amounts in clause_lines(result, track):
            gains.update({(Node(words), players[name]): n for name, n in amounts.items() if n > 0})
        if gains:
            spec = sankey_chart(gains, track, headings=("Source", "Player"), dark=dark)
            figures.append(Figure(f"{_TITLES[track]} gained, from clause to player", "", spec))
    if figures:
        yield Pair(figures)
    yield from _sources_table(result)


def between_players(result: Replay, dark: bool) -> Iterator[Block]:
    if not result.gifts:
        return
    if result.known.missed_turns:
        yield Remark("Gifts that were made during a gap are missing here.")
    if figures := list(_exchanges(result, dark)):
        yield Pair(figures)
    yield Table(
        "trades",
        "The price of prestige",
        (
            "Player",
            "Prestige gained",
            "VP given",
            "VP per prestige",
            "VP received",
            "Fish and shells paid",
        ),
        [
            (
                *(trade.player, trade.prestige, trade.vp_given),
                None if trade.vp_per_prestige is None else round(trade.vp_per_prestige, 2),
                *(trade.vp_received, trade.spent),
            )
            for trade in trades(result)
        ],
        caption="Only what came of gifts and returns is counted.",
    )


def resources(result: Replay, dark: bool) -> Iterator[Block]:
    if not result.known.has_moves:  # it has balances, but not where they came from
        return
    figures = [
        Figure(f"Where {track} came from and went", "", sources_chart(result, track, dark=dark))
        for track in _RESOURCES
        if sources(result, track)
    ]
    if not figures:
        return
    if result.tracks_resources:
        end = by_event(result)[-1]
        is_known = end.is_known("fish") and end.is_known("shells")
        total = "is what was left" if is_known else "lacks whatever the log missed"
        yield Remark(f"Hollow bars are what was spent or lost. The total {total}.")
    else:
        yield Remark(
            'The log has no "start" line, so balances are unknown. These are only the amounts that'
            " it states, and the prices of kula, each booked to the item's own resource unless the"
            " line says how it was paid. Hollow bars are what was spent or lost."
        )
    yield Pair(figures)


def _nodes(result: Replay) -> dict[str, Node]:
    return {name: Node(name, seat) for seat, name in enumerate(result.names)}


def _exchanges(result: Replay, dark: bool) -> Iterator[Figure]:
    """Draw the points that players gained through each other."""
    nodes = _nodes(result)
    for track, (title, caption, roles) in _EXCHANGES.items():
        # A rule set's own clause can take points away, and a ribbon cannot show that.
        gained = between(result, track).items()
        if flows := {(nodes[other], nodes[name]): n for (other, name), n in gained if n > 0}:
            yield Figure(title, caption, sankey_chart(flows, track, headings=roles, dark=dark))


def _sources_table(result: Replay) -> Iterator[Block]:
    rows = [
        (
            TRACK_NAMES[track],
            clause(result.rules, source.reason, source.why),
            player,
            source.amounts[player],
        )
        for track in POINTS
        for source in sources(result, track)
        for player in result.names
        if player in source.amounts
    ]
    if rows:
        headings = "Track", "Source", "Player", "Amount"
        yield Table("points", "Points gained and lost, by source", headings, rows, folded=True)
