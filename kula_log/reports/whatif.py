"""A what-if of one game, as blocks and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import structs

from engine.events import TRACKS
from engine.rules import Rules
from engine.words import count, join, spans
from kula_log.analysis.score_history import Basis
from kula_log.analysis.whatif import Moved, WhatIf
from kula_log.render import document as d
from kula_log.render.charts.race import race_chart
from kula_log.render.wording import FIGURES, TRACK_NAMES, clause, fate, outcome, total_cell
from kula_log.reports.measure_words import values_of
from kula_log.reports.replay import problem_fields, summary
from kula_log.reports.review.moments import with_interval
from kula_log.reports.whatif_verdict import changes, first_breach, verdict
from kula_log.simulation.playing_on import PlayedOn
from kula_log.simulation.worlds import BRACKETS

CAVEAT = (
    "This rescores the same choices. Under these rules the players would have chosen otherwise."
)
MODEL_PASSED_OVER = (
    "The rule file's [model] is passed over: only self-play reads it, and a recorded game keeps"
    " the amounts that its log states."
)
MOST_LISTED = 30


def verdict_blocks(what: WhatIf) -> Iterator[d.Block]:
    yield d.Headline(" ".join(verdict(what)))
    yield from map(d.Remark, [*changes(what), CAVEAT])
    if breach := first_breach(what):
        yield d.Notice("warning", breach)


def detail_blocks(what: WhatIf, basis: Basis = "prestige") -> Iterator[d.Block]:
    """Yield both sides' totals and their race on this basis, and what moved or is now illegal."""
    headings = d.PLAYER, "Prestige", "VP", "Score", "Result"
    yield d.Table(
        "what-if", "", headings, totals_rows(what), csv=lambda: _csv(totals_columns(what))
    )
    seqs = [0, *(min(seq, len(what.recorded.events)) for seq in what.recorded_seqs)]
    sides = ("As recorded", what.recorded, ()), ("What-if", what.rescored, seqs)
    yield d.Columns(
        [
            d.Chart(title, outcome(side, advice=False), race_chart(side, basis), title, own)
            for title, side, own in sides
        ]
    )
    yield from _moved(what)
    if breaches := what.breaches:
        rows = [(each.seq, each.line, each.code, each.cause) for each in breaches[:MOST_LISTED]]
        title = "Recorded moves that these rules forbid"
        yield d.Table("breaches", title, (d.EVENT, "Line", "Code", "Why"), rows)
        yield from unlisted(len(breaches), "move")


def totals_rows(what: WhatIf) -> list[tuple[str, ...]]:
    """Return a row for each player, with each figure as "before → after"."""
    sides = what.recorded.without_stated_winners(), what.rescored
    return [
        (
            name,
            *(shift(*(total_cell(side, seat, of) for side in sides)) for of in FIGURES),
            shift(*(fate(side.players[seat]) for side in sides)),
        )
        for seat, name in enumerate(what.recorded.names)
    ]


def totals_columns(what: WhatIf) -> dict[str, list[object]]:
    """Return the same for a spreadsheet, with a column for each side. Unknown is None."""
    sides = {"recorded": what.recorded.without_stated_winners(), "whatif": what.rescored}
    columns: dict[str, list[object]] = {"player": list(what.recorded.names)}
    for field in (*FIGURES, "won", "eliminated"):
        for side, result in sides.items():
            columns[f"{field}_{side}"] = [
                None if field in each.unknown else getattr(each, field) for each in result.players
            ]
    return columns


def _moved(what: WhatIf) -> Iterator[d.Table]:
    """Yield a row for each clause that moved, points first, with each player's change."""
    found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for moved in sorted(what.moved, key=lambda moved: TRACKS.index(moved.track)):
        words = clause(_rules_with(what, moved.reason), moved.reason, moved.why)
        found[TRACK_NAMES[moved.track], words][moved.player] += moved.rescored - moved.recorded
    names = what.recorded.names
    rows = [
        [*key, *(f"{change[name]:+}" if change[name] else None for name in names)]
        for key, change in found.items()
        if any(change.values())
    ]
    if rows:
        columns = {key: [getattr(m, key) for m in what.moved] for key in Moved.__struct_fields__}
        title, headings = "The clauses that moved", ("Track", "Clause", *names)
        yield d.Table("clauses-moved", title, headings, rows, csv=lambda: _csv(columns))


def _csv(columns: dict[str, list[Any]]) -> str:
    import polars as pl  # which the command never needs

    from kula_log.archive.exports import csv_text

    return "".join(csv_text([pl.DataFrame(columns)]))


def unlisted(total: int, noun: str) -> Iterator[d.Block]:
    if total > MOST_LISTED:
        yield d.Remark(f"The table leaves out {count(total - MOST_LISTED, f'more {noun}')}.")
        yield d.Command("To list them all, add", "--json")


def shift(before: object, after: object) -> str:
    old, new = ("-" if value is None else str(value) for value in (before, after))
    return old if old == new else f"{old} → {new}"


def whatif_summary(what: WhatIf) -> dict[str, Any]:
    """Return the JSON of `kula whatif`. Its keys are part of the public interface."""
    game = what.recorded.game
    return {
        "path": game.source.path,
        "game_id": game.id,
        "origin": game.header.origin,
        "changed": {
            name: {"recorded": old, "whatif": new} for name, (old, new) in what.changed.items()
        },
        "recorded": summary(what.recorded),
        "whatif": summary(what.rescored),
        "winner_changes": what.winner_changes,
        "dropped": what.dropped,
        "mixed_labels": [
            {"line": game.line_of(each.seq), "clause": each.clause, "label": each.change.why}
            for each in what.mixed
        ],
        "breaches": [
            problem_fields(structs.replace(breach, message=breach.cause))
            for breach in what.breaches
        ],
        "moved": [
            {
                "player": moved.player,
                "track": moved.track,
                "reason": moved.reason,
                "why": moved.why,
                "recorded": moved.recorded,
                "whatif": moved.rescored,
            }
            for moved in what.moved
        ],
    }


def _rules_with(what: WhatIf, reason: str) -> Rules:
    return what.rescored.rules if reason in what.rescored.rules.clauses else what.recorded.rules


def played_on_blocks(played: PlayedOn) -> Iterator[d.Block]:
    """Say who would have won, how long it would have taken, and what was assumed."""
    likeliest = sorted(played.chances.items(), key=lambda each: -(each[1].value or 0))
    chances = ", ".join(f"{name} {with_interval(chance)}" for name, chance in likeliest)
    yield d.Paragraph(
        f"Win chances, with 95% intervals, from {count(played.games, 'game')} that bots played on"
        f" from where the log runs out: {chances}."
    )
    yield d.Paragraph(_favourite(played, likeliest[0][0], likeliest[1][0]))
    yield d.Remark(f"On average the whole game lasted {played.last_turn.value:.1f} turns.")
    if capped := played.unfinished:
        yield d.Remark(f"{capped:,} of them stopped at the turn cap, and count for whoever led.")
    if played.assumed:
        yield d.Remark(f"Assumed: {' '.join(played.assumed)}")


def _favourite(played: PlayedOn, first: str, second: str) -> str:
    if played.turns_on == BRACKETS:
        steps = spans([int(str(each.least)) for each in played.sides], "or")
        return (
            f"These chances rest on the assumed multiplier brackets. With a step every {steps}"
            f" prestige, the same games would favour another player over {first}."
        )
    if played.turns_on:
        sides = (f"{100 * each.change:+.0f} points with {values_of(each)}" for each in played.sides)
        return f"{first}'s lead over {second} turns on {played.turns_on}: {join(sides)}."
    if played.verdict != "holds":
        return f"These games cannot tell whether {first} or {second} is the favourite."
    across = f" That holds across {played.worlds} worlds of assumed prices and habits."
    return f"{first} is the favourite.{across * (played.worlds > 1)}"
