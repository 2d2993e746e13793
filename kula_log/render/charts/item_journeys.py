"""Who held each kula item, in the turn when it was fresh and in the turn when it was stale."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from engine.journal import ItemStep
from kula_log.analysis.flows import Journey
from kula_log.render.charts.style import (
    KEYED_LABEL,
    Row,
    Spec,
    by_seat,
    chart,
    field,
    keyed,
    tooltip,
)
from kula_log.support.text import printable

ENHANCED, ROTTED = "↑", "×"
_ROW_HEIGHT: Final = 18


def journeys_chart(journeys: Sequence[Journey], players: Sequence[str]) -> Spec:
    """Draw a row of holders for each item. A click selects the `seq` of a step, as `moment`."""
    labels = _box_labels(players)
    hands = [
        {"row": keyed(index, _name(journey)), "seat": players.index(step.holder), **hand}
        | {"rotted": journey.rotted and hand["end"] == 2}
        for index, journey in enumerate(journeys)
        for step, hand in _hands(journey, labels)
    ]
    bare = {"domain": False, "ticks": False, "grid": False, "labelPadding": 5}
    stages = {"values": [0.5, 1.5], "labelExpr": "datum.value < 1 ? 'Fresh' : 'Stale'"}
    x = field(
        "start",
        title="Holders, in order",
        scale={"domain": [0, 2]},
        axis=bare | stages | {"orient": "top", "labelFontWeight": "bold"},
    )
    y = field("row", "ordinal", title="Turn and item", axis=bare | {"labelExpr": KEYED_LABEL})
    select = {"type": "point", "fields": ["seq"], "toggle": False}
    tips = tooltip(holder="Holder", item="Item", turn="Turn", seq="Event")
    box = {"type": "bar", "height": _ROW_HEIGHT - 3, "xOffset": 1, "cornerRadius": 3, "aria": False}
    room = {"expr": "max((datum.end - datum.start) * width / 2 - 4, 1)"}
    layers: list[Spec] = [
        {
            "params": [{"name": "moment", "select": select}],
            "mark": box,
            "encoding": {
                "x": x,
                "x2": {"field": "end"},
                "color": by_seat(),
                "opacity": {"condition": {"test": "datum.start < 1", "value": 0.55}, "value": 0.3},
                "tooltip": tips,
            },
        },
        {
            "mark": {"type": "text", "align": "left", "dx": 4, "limit": room, "ellipsis": "."},
            "encoding": {"x": x, "text": field("text", "nominal"), "tooltip": tips},
        },
        {
            "transform": [{"filter": "datum.rotted"}],
            "mark": {"type": "text", "text": ROTTED, "dx": 8, "aria": False},
            "encoding": {"x": {"value": "width"}},
        },
    ]
    return chart(
        "The holders of each kula item",
        len(journeys) * _ROW_HEIGHT,
        [{"data": {"name": "hands"}, "encoding": {"y": y}, "layer": layers}],
        datasets={"hands": hands},
    )


def _box_labels(players: Sequence[str]) -> dict[str, str]:
    """Return labels for boxes that show only a few letters. Names that begin alike skip ahead."""
    labels = {}
    for name in players:
        others = tuple(other for other in players if other != name)
        shared = sum(any(o.startswith(name[: n + 1]) for o in others) for n in range(len(name)))
        labels[name] = printable(f"{name[0]}…{name[shared:]}" if 3 < shared < len(name) else name)
    return labels


def _name(journey: Journey) -> str:
    item = journey.first.item
    return f"{journey.first.turn} · {item.size} {item.kind}"


def _hands(journey: Journey, labels: Mapping[str, str]) -> Iterator[tuple[ItemStep, Row]]:
    """Share each half of the row evenly among those who held the item then."""
    for half, stale in enumerate((False, True)):
        held: list[tuple[ItemStep, str]] = []
        for step in journey.steps:
            if step.item.stale != stale or step.step in ("rotted", "discarded"):
                continue
            if step.step == "enhanced":
                held[-1] = step, ENHANCED
            else:
                held.append((step, ""))
        for index, (step, mark) in enumerate(held):
            name = printable(step.holder)
            place = {"start": half + index / len(held), "end": half + (index + 1) / len(held)}
            tips = {"holder": name, "item": str(step.item), "turn": step.turn, "seq": step.seq}
            yield step, {"text": mark + labels[step.holder], **place, **tips}
