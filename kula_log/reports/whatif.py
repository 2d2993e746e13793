"""A what-if of one game, as blocks and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import structs

from engine.events import TRACKS
from engine.problems import Problem
from engine.replay import Replay
from engine.rule_changes import is_clause_setting
from engine.rules import Rules
from engine.settings import show_value
from engine.words import count, join, quote, spans
from kula_log.analysis.score_history import Basis
from kula_log.analysis.stated_payments import DoublePay
from kula_log.analysis.whatif import Moved, WhatIf, needs_moves
from kula_log.render import document as d
from kula_log.render.charts.race import race_chart
from kula_log.render.results import other_brackets, outcome, unknown_totals, wins
from kula_log.render.wording import FIGURES, TRACK_NAMES, UNKNOWN, clause, fate, total_cell
from kula_log.reports.measure_words import values_of
from kula_log.reports.replay import problem_fields, summary
from kula_log.reports.review.moments import with_interval
from kula_log.reports.rules import clause_changes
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


def changes(what: WhatIf) -> list[str]:
    """Return "What if: prestige_end 37 → 39.", and then a line for each clause that changed."""
    before, after = what.recorded.rules, what.rescored.rules
    settings = [
        f"{name} {show_value(old)} → {show_value(new)}"
        for name, (old, new) in what.changed.items()
        if name not in ("name", "off") and not is_clause_setting(name)
    ]
    clauses = list(clause_changes(before, after))
    named = f' ("{after.name}")' if after.name not in ("", before.name) else ""
    said = ", ".join(settings) or ("these clauses change" if clauses else "nothing changed")
    return [f"What if{named}: {said}.", *clauses]


def first_breach(what: WhatIf) -> str | None:
    """Say where the recorded moves stop being legal, if they do."""
    if not (breaches := what.breaches):
        return None
    first = breaches[0]
    later = len({breach.seq for breach in breaches}) - 1
    others = f", and so {'is' if later == 1 else 'are'} {count(later, 'later one')}"
    return (
        f"The recorded moves stop being legal in turn {what.recorded.turn_of(first.seq)}, at"
        f" {first.place} ({first.code}): {first.cause} It is scored as written"
        f"{others if later else ''}."
    )


def verdict(what: WhatIf) -> list[str]:
    """Say when the game now ends, who now wins, and what had to be left out."""
    recorded, rescored = what.recorded, what.rescored
    said = [*_mixed_labels(what), *_forbidden(what), *_ending(what)]
    if winners := rescored.winners:
        if what.winner_changes:
            before = join(recorded.known.computed)
            said.append(f"The winner changes from {before} to {join(winners)}.")
        else:
            still = "still " if what.winner_changes is False else ""
            said.append(f"{join(winners)} {still}{wins(winners)}.")
        if what.winner_changes is not None and recorded.known.is_contradicted:
            said.append(
                f"That compares the totals on both sides. The log itself gives the win to"
                f" {join(recorded.winners)}, and its totals to {join(recorded.known.computed)}."
            )
        said += _brackets(what)
    if what.dropped:
        dropped = count(what.dropped, "event is", "events are")
        said.append(f"{dropped} left out, since these rules lack them.")
    if not what.in_doubt and not recorded.known.totals_decide:
        said.append(f"As recorded, {unknown_totals(recorded)}, so there is no result to compare.")
    elif not what.in_doubt and recorded.gaps and recorded.known.has_moves:
        said.append("The log has a gap. What was missed keeps the points that the table gave it.")
    elif (
        (turn := recorded.turn_of(0)) > 1
        and not what.in_doubt
        and needs_moves(recorded.rules, rescored.rules)
    ):
        said.append(f"The log begins in turn {turn}. Earlier play keeps the points that it got.")
    if not recorded.known.has_moves and any(n.endswith(("price", "forbid")) for n in what.changed):
        said.append("A score sheet does not show whether its moves would still be possible.")
    if recorded.status == "broken":
        used = count(len(recorded.events), "event")
        said.append(f"The log is broken, so this uses only the {used} before its error.")
    return said


def _forbidden(what: WhatIf) -> Iterator[str]:
    """Lead with this, or "still wins" would read as if a limit changed nothing."""
    if moves := len({each.seq for each in what.breaches if each.code == "forbidden"}):
        yield (
            f"These rules forbid {moves:,} of the recorded moves, so the game could not have gone"
            " this way. What follows scores every move all the same."
        )


def _mixed_labels(what: WhatIf) -> Iterator[str]:
    if not what.mixed:
        return
    first, lines = what.mixed[0], {mixed.seq for mixed in what.mixed}
    line = what.recorded.game.line_of(first.seq)
    others = f", and {count(len(lines) - 1, 'later line')} too" if len(lines) > 1 else ""
    yield (
        f"{f'Line {line}' if line else f'Event {first.seq}'} states one amount for"
        f" {quote(first.change.why)}{others}, so the log cannot tell how much of it the clause"
        f" {quote(first.clause)} replaces{', or who wins' if what.in_doubt else ''}. Give each part"
        ' its own amount and label, or list the whole label in the clause\'s "replaces".'
    )


def _brackets(what: WhatIf) -> Iterator[str]:
    """Say where the assumed brackets decide either side."""
    before, after = (other_brackets(side) for side in (what.recorded, what.rescored))
    if before == after != "":
        yield f"On both sides, {after}."
    else:
        sides = {"As recorded": before, "Under these rules": after}
        yield from (f"{side}, {said}." for side, said in sides.items() if said)


def paid_twice(found: DoublePay) -> list[str]:
    """Warn of each new clause that looks like a change which the log states."""
    return [
        f"The clause {quote(echo.clause)} may be paid twice. In {echo.matched:,} of its"
        f" {count(echo.payments, 'payment')}, the log already states the same amount for the same"
        f" player{f', as {quote(echo.why)}' if echo.why else ''}. If that is the same rule,"
        + (
            f" give the clause replaces = {quote(echo.why)}."
            if echo.why
            else " give those amounts the clause's name as their label."
        )
        for echo in found.echoes()
    ]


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


def failed_clauses(what: WhatIf) -> list[Problem]:
    """Return the error, if any, at which a clause of the new rules stopped the rescoring."""
    return [error for error in what.rescored.errors if error.code == "clause-failed"]


def end_turn(result: Replay) -> int | str | None:
    if result.status != "finished":
        return None
    return UNKNOWN if result.turns is None else result.turns


def _rules_with(what: WhatIf, reason: str) -> Rules:
    return what.rescored.rules if reason in what.rescored.rules.clauses else what.recorded.rules


def _ending(what: WhatIf) -> Iterator[str]:
    rescored, before, after = what.rescored, end_turn(what.recorded), end_turn(what.rescored)
    if failed := failed_clauses(what):
        yield f"These rules cannot score the game from {failed[0].place} on. {failed[0].message}"
    elif not rescored.known.has_moves and needs_moves(what.recorded.rules, rescored.rules):
        yield (
            "A score sheet cannot tell what this change does, since it lacks the moves. It can be"
            " rescored for the track's end, the multipliers and elimination."
        )
    elif what.may_end_in_gap:
        yield (
            "The end may have been reached in the play that was missed, so the log cannot tell when"
            " the game ends or who wins."
        )
    elif what.in_doubt and not rescored.state.abandoned:
        if not what.mixed:
            yield f"The log cannot tell who wins, since {unknown_totals(rescored)}."
    elif rescored.state.abandoned:
        yield (
            "The game was abandoned before these rules would have ended it, so there is no winner."
        )
    elif after is None:
        top, end = (
            max((each.prestige for each in rescored.players), default=0),
            rescored.rules.track_end,
        )
        why = f"The end at {end} was not reached" if end else "The track has no end"
        if any(each.ends for each in rescored.rules.clauses.values()):
            why += ", and no clause ended the game"
        yield (
            f"The log runs out in turn {rescored.last_turn_seen} with the leader on {top} prestige."
            f" {why}, so there is no winner."
        )
    elif rescored.state.finished_by == "clause":
        left = len(what.recorded.gifts) - len(rescored.gifts)
        early = f", before the last {count(left, 'gift or return', 'gifts and returns')}"
        how = f", not turn {before}" if before not in (after, UNKNOWN, None) else early * (left > 0)
        yield f'The clause "{rescored.end_cause}" ends the game in turn {after}{how}.'
    elif before == after != UNKNOWN:
        yield f"The game still ends in turn {after}."
    elif after != UNKNOWN:
        yield (
            f"The game ends in turn {after}{f', not turn {before}' if type(before) is int else ''}."
        )
