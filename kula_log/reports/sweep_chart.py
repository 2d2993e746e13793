"""A sweep as small charts, one for each main measure."""

from engine.settings import show_value
from kula_log.render.charts import style
from kula_log.render.charts.style import KEYED_LABEL, Spec, field, keyed
from kula_log.simulation.sweep import Sweep
from kula_log.simulation.sweep_measures import is_rate
from kula_log.simulation.variants import label


def side_by_side(charts: dict[str, Spec], title: Spec) -> str:
    """Draw charts under their titles as one SVG, three across."""
    panels = [
        {key: spec[key] for key in ("height", "data", "encoding", "layer")}
        | {"title": {"text": name, "fontSize": 13, "frame": "group"}}
        | {"width": max(215, 50 * len({row["place"] for row in spec["data"]["values"]}))}
        for name, spec in charts.items()
    ]
    config = style.config() | {"background": style.LIGHT.paper}
    layout = {"padding": 12, "columns": 3, "spacing": 28}
    return style.to_svg({"title": title, "config": config, "concat": panels, **layout})


def measure_chart(result: Sweep, measure: str) -> Spec:
    """The first varied setting runs along the chart, and the others make its series."""
    along = next(iter(result.varied), "")
    places: dict[str, int] = {}
    series: dict[str, int] = {}
    rows = []
    for variant in result.variants:
        others, found = dict(variant.settings), variant.measures[measure]
        place, name = show_value(others.pop(along, variant.label)), label(others)
        rows.append(
            {
                "place": keyed(places.setdefault(place, len(places)), style.label(place, 10, 3)),
                "series": keyed(series.setdefault(name, len(series)), style.label(name, 60)),
                "value": found.value,
                "low": found.low,
                "high": found.high,
            }
        )
    legend = {"labelExpr": KEYED_LABEL, "title": None, "labelLimit": 400, "symbolOpacity": 1}
    by_series = field("series", "nominal", legend=legend if len(series) > 1 else None)
    axis = {"format": "~%" if is_rate(measure) else "~f", "tickCount": 5}
    upward: Spec = {"title": None, "scale": {"zero": False}, "axis": axis}
    line = {"type": "line", "strokeWidth": 1.5, "opacity": 0.5}
    point = {"type": "point", "filled": True, "size": 60, "opacity": 1}
    layers: list[Spec] = [
        {"mark": line, "encoding": {"y": field("value", **upward)}},
        {"mark": "rule", "encoding": {"y": field("low", **upward), "y2": {"field": "high"}}},
        {"mark": point, "encoding": {"y": field("value", **upward)}},
    ]
    encoding = {
        "x": field(
            "place", "ordinal", title=along, axis={"labelExpr": KEYED_LABEL, "labelAngle": 0}
        ),
        "xOffset": field("series", "nominal", scale={"paddingOuter": 2}),
        "color": by_series,
    }
    description = f"{measure} of each variant, with 95% intervals"
    return style.chart(description, 160, layers, data={"values": rows}, encoding=encoding)
