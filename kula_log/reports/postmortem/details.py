"""The post-mortem's charts and tables: the race, the flows, and each item."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import Final

from msgspec.structs import replace

from engine.events import Track
from engine.knowledge import POINTS
from engine.replay import Replay
from engine.words import count, join
from kula_log.analysis.flows import Journey, between, journeys, sources, trades
from kula_log.analysis.score_history import by_event, by_turn
from kula_log.render.charts.race import race_chart
from kula_log.render.charts.sankey import Node, sankey_chart
from kula_log.render.charts.style import name_labels
from kula_log.render.document import Bar, Bars, Block, Chart, Columns, Remark, Table
from kula_log.render.wording import TRACK_NAMES, clause


def race(result: Replay) -> Iterator[Block]:
    if len(by_event(result)) < 2 or result.known.only_final_totals:
        return
    caption = "VP times the multiplier for prestige, as if the game ended at each event."
    if result.rules.eliminate_lowest_prestige:
        caption += " Whoever has the least prestige is not in the lead, however high their line."
    if result.journal.unsure:
        caption += " A line stops where the log does not know that player's totals."
    yield Chart("Projected score", caption, race_chart(result, "score"), "score")
    yield Columns(
        [
            Chart("Prestige", "", race_chart(result, "prestige"), "prestige"),
            Chart("VP", "", race_chart(result, "vp"), "vp"),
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


def by_clause(result: Replay) -> Iterator[Block]:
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
            spec = sankey_chart(gains, track, headings=("Source", "Player"))
            figures.append(Chart(f"{_TITLES[track]} gained, from clause to player", "", spec))
    if figures:
        yield Columns(figures)
    yield from _sources_table(result)


def between_players(result: Replay) -> Iterator[Block]:
    if not result.gifts:
        return
    if result.known.missed_turns:
        yield Remark("Gifts that were made during a gap are missing here.")
    if figures := list(_exchanges(result)):
        yield Columns(figures)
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
        folded=True,
    )


def resources(result: Replay) -> Iterator[Block]:
    if not result.known.has_moves:  # it has balances, but not where they came from
        return
    figures = [_source_bars(result, track) for track in _RESOURCES if sources(result, track)]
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
    yield Columns(figures)


_MOST_LINES: Final = 14  # of gains, and of losses: a log may have any number of labels


def clause_lines(result: Replay, track: Track) -> list[tuple[str, Counter[str]]]:
    """Name a track's sources in plain words, with the smallest of very many taken together."""
    found, lines = sources(result, track), []
    for others, sign in (("other gains", 1), ("other losses", -1)):
        side = [source for source in found if source.total * sign > 0]
        named = side if len(side) <= _MOST_LINES else side[: _MOST_LINES - 1]
        lines += [(clause(result.rules, each.reason, each.why), each.amounts) for each in named]
        rest: Counter[str] = Counter()
        for source in side[len(named) :]:
            rest.update(source.amounts)
        if rest:
            lines.append((others, rest))
    return lines


def _source_bars(result: Replay, track: Track) -> Bars:
    lines, seats = clause_lines(result, track), list(enumerate(result.names))
    largest = max(abs(amount) for _, amounts in lines for amount in amounts.values())

    def cell(seat: int, amount: int) -> list[Bar]:
        length = abs(amount) / largest
        return [Bar(f"{amount:,}", seat, "", length, "hollow" if amount < 0 else "solid")]

    rows = [
        (words, [cell(seat, amounts[name]) if amounts[name] else [] for seat, name in seats])
        for words, amounts in lines
    ]
    totals = [[Bar(f"{sum(n[name] for _, n in lines):,}", seat, length=0)] for seat, name in seats]
    title, headings = f"Where {track} came from and went", ("Source or use", *result.names)
    return Bars(title, headings, [*rows, ("Total", totals)], has_totals=True)


def _nodes(result: Replay) -> dict[str, Node]:
    return {name: Node(name, seat) for seat, name in enumerate(result.names)}


def _exchanges(result: Replay) -> Iterator[Chart]:
    """Draw the points that players gained through each other."""
    nodes = _nodes(result)
    for track, (title, caption, roles) in _EXCHANGES.items():
        # A rule set's own clause can take points away, and a ribbon cannot show that.
        gained = between(result, track).items()
        if flows := {(nodes[other], nodes[name]): n for (other, name), n in gained if n > 0}:
            yield Chart(title, caption, sankey_chart(flows, track, headings=roles))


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


_MOST_DRAWN: Final = 100  # items; two columns of half as many fit a printed page
_ONE_COLUMN: Final = 8
_ENHANCED, _ROTTED = "↑", "×"


def items(result: Replay) -> Iterator[Block]:
    every = journeys(result)
    if not every:
        return
    passed_on = sum(each.handovers > (each.first.step != "start") for each in every)
    told = (
        f"The log has {count(len(every), 'item')}: {passed_on:,} passed on,"
        f" {sum(journey.enhanced for journey in every):,} enhanced and"
        f" {sum(journey.rotted for journey in every):,} left to rot. A row has an item's holders,"
        f" from its buyer on. {_ENHANCED} marks who enhanced it, and {_ROTTED} who let it rot."
    )
    if discarded := sum(journey.ended and not journey.rotted for journey in every):
        told += f" {count(discarded, 'item was', 'items were')} discarded."
    if lost := sum(journey.lost for journey in every):
        told += f" A gap hides what became of {count(lost, 'item')}."
    drawn = every
    if len(every) > _MOST_DRAWN:
        most_travelled = sorted(every, key=lambda journey: -journey.handovers)[:_MOST_DRAWN]
        drawn = sorted(most_travelled, key=lambda journey: journey.first.item.number)
        told += f" The {_MOST_DRAWN} most travelled are drawn."
    yield Remark(told)
    half = len(drawn) if len(drawn) <= _ONE_COLUMN else ceil(len(drawn) / 2)
    yield Columns([_item_bars(each, result.names) for each in (drawn[:half], drawn[half:]) if each])


def _item_bars(part: Sequence[Journey], players: Sequence[str]) -> Bars:
    labels, rows = name_labels(players, letters=10), []
    for journey in part:
        fresh, stale = (_holders(journey, labels, stale=stale) for stale in (False, True))
        if journey.rotted:
            stale[-1] = replace(stale[-1], text=_ROTTED + stale[-1].text)
        item = journey.first.item
        rows.append((f"{journey.first.turn} · {item.size} {item.kind}", [fresh, stale]))
    first, last = part[0].first, part[-1].first
    turns = (
        f"turn {first.turn}" if first.turn == last.turn else f"turns {first.turn} to {last.turn}"
    )
    title = f"Items {first.item.number} to {last.item.number}, from {turns}"
    return Bars(
        title if part[1:] else f"An item from {turns}", ("Turn and item", "Fresh", "Stale"), rows
    )


def _holders(journey: Journey, labels: Mapping[str, str], *, stale: bool) -> list[Bar]:
    bars: list[Bar] = []
    for step in journey.steps:
        if step.item.stale == stale and step.step not in ("rotted", "discarded"):
            mark = _ENHANCED if step.step == "enhanced" else ""
            del bars[len(bars) - bool(mark) :]  # who enhances an item already holds it
            seat = list(labels).index(step.holder)
            tip = f"{step.holder}: {step.item}, turn {step.turn}"
            bars.append(
                Bar(
                    mark + labels[step.holder],
                    seat,
                    tip,
                    1,
                    "faint" if stale else "solid",
                    step.seq or None,
                )
            )
    return bars
