"""The VP that each player gave away, beside the prestige that they gained."""

from collections.abc import Sequence

from kula_log.analysis.flows import Trade
from kula_log.render.charts.style import (
    KEYED_LABEL,
    Spec,
    by_seat,
    chart,
    field,
    keyed,
    name_labels,
)


def trades_chart(trades: Sequence[Trade], *, dark: bool) -> Spec:
    labels = name_labels([trade.player for trade in trades])
    bars = [
        {"player": keyed(seat, labels[trade.player]), "seat": seat, "bar": bar, "points": points}
        | {"text": f"{points:,} {words}"}
        for seat, trade in enumerate(trades)
        for bar, (points, words) in enumerate(
            [(trade.prestige, "prestige gained"), (trade.vp_given, "VP given away")]
        )
    ]
    names = {"labelExpr": KEYED_LABEL, "domain": False, "ticks": False, "labelPadding": 8}
    longest = max(1, *(max(trade.prestige, trade.vp_given) for trade in trades))
    ticks = {"tickCount": min(4, longest), "format": ",d", "grid": False}
    room_for_words = {"domain": [0, longest], "range": [0, {"expr": "max(width - 115, 1)"}]}
    encoding = {
        "x": field("points", title="Points", axis=ticks, scale=room_for_words),
        "y": field("player", "ordinal", title="Player", axis=names, scale={"paddingInner": 0.25}),
        "yOffset": field("bar", "ordinal", scale={"paddingInner": 0.15}),
    }
    hollow = {"condition": {"test": "datum.bar == 0", "value": 1}, "value": 0.15}
    layers: list[Spec] = [
        {
            "mark": {"type": "bar", "aria": False},
            "encoding": {"fill": by_seat(), "stroke": by_seat(), "fillOpacity": hollow},
        },
        {
            "mark": {"type": "text", "align": "left", "dx": 5},
            "encoding": {"text": field("text", "nominal")},
        },
    ]
    return chart(
        "Prestige gained and VP given away, by player",
        42 * len(trades),
        [{"data": {"name": "bars"}, "encoding": encoding, "layer": layers}],
        dark=dark,
        datasets={"bars": bars},
    )
