"""A what-if in plain words and rows, for the command and the dashboard."""

from collections import Counter, defaultdict
from typing import Any

from msgspec import structs

from engine.events import TRACKS
from engine.problems import Problem
from engine.replay import Replay
from engine.rule_changes import is_clause_setting
from engine.rules import Rules
from engine.settings import show_value
from engine.words import count, join, quote
from kula_log.analysis.double_pay import DoublePay
from kula_log.analysis.whatif import WhatIf
from kula_log.render.wording import TRACK_NAMES, clause, fate
from kula_log.reports.game_json import problem_fields, summary
from kula_log.reports.rule_words import clause_changes

CAVEAT = (
    "This rescores the same choices. Under these rules the players would have chosen otherwise."
)
MODEL_PASSED_OVER = (
    "The rule file's [model] is passed over: only self-play reads it, and a recorded game keeps"
    " the amounts that its log states."
)
TOTALS_HEADINGS = ("Player", "Prestige", "VP", "Score", "Result")
MOVED_HEADINGS = ("Player", "Track", "Clause", "Recorded", "What-if", "Change")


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
    recorded, said = what.recorded, [_ending(what)]
    unsure = what.rescored.unsure
    if (winners := what.rescored.winners) and not what.in_doubt:
        if what.winner_changes:
            said.append(f"The winner changes from {join(recorded.winners)} to {join(winners)}.")
        else:
            wins = "wins" if len(winners) == 1 else "share the win"
            still = "still " if what.winner_changes is False else ""
            said.append(f"{join(winners)} {still}{wins}.")
    if what.dropped:
        dropped = count(what.dropped, "event is", "events are")
        said.append(f"{dropped} left out, since these rules lack them.")
    if recorded.unsure and not unsure:
        said.append("The recorded result is not known, since totals were not restated after a gap.")
    elif recorded.gaps and not unsure:
        said.append("The log has a gap. What was missed keeps the points that the table gave it.")
    if recorded.status == "broken":
        used = count(len(recorded.events), "event")
        said.append(f"The log is broken, so this uses only the {used} before its error.")
    return said


def paid_twice(found: DoublePay) -> list[str]:
    """Warn of each new clause that looks like a change which the log states."""
    return [
        f"The clause {quote(echo.clause)} may be paid twice. In {echo.matched:,} of its"
        f" {count(echo.payments, 'payment')}, the log already states the same amount for the same"
        f" player{f', as {quote(echo.why)}' if echo.why else ''}. If that is the same rule, leave"
        " the clause out of the what-if."
        for echo in found.echoes()
    ]


def totals_rows(what: WhatIf) -> list[tuple[str, ...]]:
    """Return a row for each player, under `TOTALS_HEADINGS`, as "before → after"."""
    in_doubt = what.in_doubt
    return [
        (
            before.name,
            shift(before.prestige, after.prestige),
            shift(before.vp, after.vp),
            shift(before.score, after.score),
            "unknown" if in_doubt else shift(fate(before), fate(after)),
        )
        for before, after in zip(what.recorded.players, what.rescored.players, strict=True)
    ]


def moved_rows(what: WhatIf) -> list[tuple[str, str, str, int, int, int]]:
    """Return a row for each clause that moved, under `MOVED_HEADINGS`, points first."""
    return [
        (
            *(
                moved.player,
                TRACK_NAMES[moved.track],
                clause(_rules_with(what, moved.reason), moved.reason, moved.why),
            ),
            *(moved.recorded, moved.rescored, moved.rescored - moved.recorded),
        )
        for moved in sorted(what.moved, key=lambda moved: TRACKS.index(moved.track))
    ]


def moved_by_player(what: WhatIf) -> tuple[list[str], list[list[str]]]:
    """Return the same in short: headings, and a row for each clause with each player's change."""
    players = what.recorded.header.players
    changes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for player, track, words, _, _, change in moved_rows(what):
        changes[track, words][player] += change
    rows = [
        [*key, *(f"{change[player]:+}" if change[player] else "" for player in players)]
        for key, change in changes.items()
    ]
    return ["Track", "Clause that moved", *players], rows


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


def end_turn(result: Replay) -> int | None:
    return result.turns if result.status == "finished" else None


def _rules_with(what: WhatIf, reason: str) -> Rules:
    return what.rescored.rules if reason in what.rescored.rules.clauses else what.recorded.rules


def _ending(what: WhatIf) -> str:
    before, after = end_turn(what.recorded), end_turn(what.rescored)
    if failed := failed_clauses(what):
        return f"These rules cannot score the game from {failed[0].place} on. {failed[0].message}"
    if what.may_end_in_gap:
        return (
            f"The end at {what.rescored.rules.track_end} may have been reached in the play that was"
            " missed, so the log cannot tell when the game ends or who wins. The totals are those"
            " of playing on to the next rot."
        )
    if unsure := what.rescored.unsure:
        return (
            f"The totals of {join(unsure)} were not restated after a gap, so the log cannot tell"
            " when the game ends or who wins. The totals are only the points that were recorded."
        )
    if after is None and what.rescored.rules.track_end is None:
        return (
            f"The track has no end, and the log runs out in turn {what.rescored.turns}: no winner."
        )
    if after is None:
        top = max((player.prestige for player in what.rescored.players), default=0)
        return (
            f"The log runs out in turn {what.rescored.turns} with the leader on {top} prestige."
            f" The end at {what.rescored.rules.prestige_end} was not reached, so there is no"
            " winner."
        )
    if before == after:
        return f"The game still ends in turn {after}."
    return f"The game ends in turn {after}{'' if before is None else f', not turn {before}'}."
