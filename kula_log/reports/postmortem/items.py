"""What became of each kula item, and the gifts that were not made."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Final

from engine.replay import Replay
from engine.words import count, join
from kula_log.analysis.item_journeys import Journey, journeys
from kula_log.analysis.missed_chances import Chance, Option, chances
from kula_log.render.charts.item_journeys import ENHANCED, ROTTED, journeys_chart
from kula_log.reports.postmortem.blocks import (
    EVENT,
    Block,
    Cell,
    Figure,
    Highlight,
    Highlights,
    Pair,
    Remark,
    Table,
)

_MOST_DRAWN: Final = 100  # items; two columns of half as many fit a printed page
_ONE_COLUMN: Final = 8
_ORIGINS: Final = {"bought": "buys it", "start": "holds it", "supplied": "takes it from the supply"}


def items(result: Replay, dark: bool) -> Iterator[Block]:
    every = journeys(result)
    if not every:
        return
    passed_on = sum(journey.handovers > 1 for journey in every)
    told = (
        f"The log has {count(len(every), 'item')}: {passed_on:,} passed on,"
        f" {sum(journey.enhanced for journey in every):,} enhanced and"
        f" {sum(journey.rotted for journey in every):,} left to rot. A row begins with the item's"
        f" buyer or first holder. {ENHANCED} marks who enhanced it, and {ROTTED} its rot."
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
    players = result.names
    yield Pair(
        [
            Figure(_span(part), "", journeys_chart(part, players, dark=dark), f"items-{index}")
            for index, part in enumerate((drawn[:half], drawn[half:]))
            if part
        ]
    )
    yield Table(
        "journeys",
        "Every item's journey",
        ("Item", "Turn", EVENT, "Kind", "Journey"),
        [
            (
                first.item.number,
                first.turn,
                first.seq or None,
                f"{first.item.size} {first.item.kind}",
                _way(journey),
            )
            for journey in every
            for first in [journey.first]
        ],
        folded=True,
    )


def chances_missed(result: Replay) -> Iterator[Block]:
    if result.header.score_sheet or not result.turns:
        return
    missed = chances(result)
    rotted = [journey.last for journey in journeys(result) if journey.rotted]
    if missed is None:
        yield Remark(
            'The log has no "start" line, so it cannot say which gifts and returns anyone could'
            " afford." + ("" if rotted else " No item is known to have rotted.")
        )
    elif result.gaps:
        yield Remark(
            f"{_what_counts(result)} {_before_gap(result)} An item that was"
            " held at a gap and never seen again is not counted as left to rot."
        )
    elif not missed and not rotted:
        yield Remark("No legal, affordable gift or return was passed over, and no item rotted.")
    else:
        yield Remark(_what_counts(result))
    if missed or rotted:
        yield _by_player(result, missed, Counter(step.holder for step in rotted))
    if missed:
        yield Highlights("Each player's largest chance", list(map(_highlight, _largest(missed))))
        yield Table(
            "chances",
            "Every gift and return not made",
            ("Turn", EVENT, "Player", "Could have", "Prestige", "VP given", "Cost"),
            [
                (c.turn, c.seq, c.player, _could_have(c), c.best.prestige, c.best.vp, c.best.cost)
                for c in missed
            ],
            caption="Each row shows the option that earns the most prestige, at the least cost.",
            folded=True,
        )
    if rotted:
        value = result.rules.value
        yield Table(
            "rotted",
            "Every item left to rot",
            ("Turn", EVENT, "Player", "Item", "Value"),
            [
                (
                    s.turn,
                    s.seq,
                    s.holder,
                    f"{s.item.size} {s.item.kind}",
                    value(s.item.kind, s.item.size),
                )
                for s in rotted
            ],
            folded=True,
        )


def _span(part: Sequence[Journey]) -> str:
    first, last = part[0].first.turn, part[-1].first.turn
    return f"Items from turn {first}" if first == last else f"Items from turns {first} to {last}"


def _way(journey: Journey) -> str:
    told = [f"{journey.first.holder} {_ORIGINS[journey.first.step]}"]
    for step in journey.steps[1:]:
        match step.step:
            case "given" | "returned":
                told.append(f"{step.step} to {step.holder}")
            case "enhanced":
                told.append("enhanced")
            case "staled":
                told.append("turns stale")
            case "rotted":
                told.append(f"rots in turn {step.turn}")
            case "discarded":
                told.append(f"discarded in turn {step.turn}")
    if not journey.ended:
        told.append("not recorded from the gap on" if journey.lost else "still held")
    return ", ".join(told)


def _before_gap(result: Replay) -> str:
    return (
        f"Hands and purses are unknown from the gap at event {result.gaps[0]} on, so only the"
        " chances before it are counted."
    )


def _what_counts(result: Replay) -> str:
    told = (
        "A chance is a gift or a return that was legal and affordable, and was not made. A delivery"
        " counts once. Passing one over may have been the better move."
    )
    if not result.header.track_markets:
        told += " Markets are not tracked in this log, so every delivery is taken to allow gifts."
    return told


def _by_player(result: Replay, missed: Sequence[Chance] | None, rotted: Counter[str]) -> Table:
    made = Counter((gift.giver, gift.answers is not None) for gift in result.gifts)
    passed = Counter((chance.player, chance.is_return) for chance in missed or ())
    names = result.names
    columns: dict[str, Sequence[Cell]] = {"Player": names}
    for kind, is_return in (("Gifts", False), ("Returns", True)):
        if result.rules.returns or not is_return:
            columns[f"{kind} made"] = [made[name, is_return] for name in names]
            if missed is not None:
                columns[f"{kind} missed"] = [passed[name, is_return] for name in names]
    columns["Items left to rot"] = [rotted[name] for name in names]
    rows = list(zip(*columns.values(), strict=True))
    title = "By player, as far as the log shows" if result.gaps else "By player"
    return Table("chances-by-player", title, list(columns), rows)


def _largest(missed: Sequence[Chance]) -> list[Chance]:
    """Pick a chance for each player. Of equal ones the latest, when least could be made up."""
    best: dict[str, Chance] = {}
    for chance in sorted(missed, key=lambda c: (-c.best.prestige, c.best.cost, -c.seq)):
        best.setdefault(chance.player, chance)
    return list(best.values())


def _highlight(chance: Chance) -> Highlight:
    best = chance.best
    price = f"{best.cost:,} in fish and shells" if best.cost else "nothing"
    return Highlight(
        chance.seq,
        chance.turn,
        f"{chance.player} passed over {best.prestige:,} prestige.",
        f"{chance.player} could have {_could_have(chance)}. It would have cost {price}, and given"
        f" {best.handover.recipient} {best.vp:,} VP.",
    )


def _could_have(chance: Chance) -> str:
    to = chance.best.handover.recipient
    if chance.is_return:
        return f"answered {to} with {_item(chance.best)}"
    others = [name for name in chance.recipients if name != to]
    also = f" (or made a gift to {join(others, 'or')})" if others else ""
    return f"given {to} {_item(chance.best)}{also}"


def _item(option: Option) -> str:
    gift = option.handover
    if gift.bought or gift.enhanced:
        how = "a newly bought" if gift.bought else "an enhanced"
        return f"{how} {gift.item.size} {gift.item.kind}"
    return f"a {gift.item}"
