"""What each clause gave each player."""

from collections import Counter
from typing import Final

from engine.events import Track
from engine.replay import Replay
from kula_log.analysis.flows import sources
from kula_log.render.charts.matrix import Line, matrix_chart
from kula_log.render.charts.style import Spec, blank
from kula_log.render.wording import TRACK_NAMES, clause

_MOST_LINES: Final = 14  # of gains, and of losses: a log may have any number of labels


def sources_chart(result: Replay, track: Track) -> Spec:
    """Draw a track's gains and losses, with a row for each clause and a column for each player."""
    name = TRACK_NAMES[track]
    lines = clause_lines(result, track)
    if not lines:
        return blank(f"No {name} so far")
    return matrix_chart(
        lines,
        result.names,
        track,
        rows_are="Source" if track in ("prestige", "vp") else "Source or use",
        columns_are=f"{name[0].upper()}{name[1:]} of each player",
    )


def clause_lines(result: Replay, track: Track) -> list[Line]:
    """Name a track's sources in plain words, with the smallest of very many taken together."""
    found = sources(result, track)
    lines: list[Line] = []
    for others, sign in (("other gains", 1), ("other losses", -1)):
        side = [source for source in found if source.total * sign > 0]
        named = side if len(side) <= _MOST_LINES else side[: _MOST_LINES - 1]
        lines += [
            (clause(result.rules, source.reason, source.why), source.amounts) for source in named
        ]
        rest: Counter[str] = Counter()
        for source in side[len(named) :]:
            rest.update(source.amounts)
        if rest:
            lines.append((others, rest))
    return lines
