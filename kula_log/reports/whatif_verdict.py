"""The sentences that open a what-if: what changed, when the game now ends, and who wins."""

from collections.abc import Iterator

from engine.problems import Problem
from engine.replay import Replay
from engine.rule_changes import is_clause_setting
from engine.settings import show_value
from engine.words import count, join, quote
from kula_log.analysis.hidden_totals import endings
from kula_log.analysis.score_history import by_turn
from kula_log.analysis.stated_payments import DoublePay
from kula_log.analysis.whatif import WhatIf, needs_moves
from kula_log.render.wording import UNKNOWN, other_brackets, unknown_totals, wins
from kula_log.reports.rules import clause_changes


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
    blind = (
        f"What the clause {quote(name)} pays turns on totals that the sheet lacks."
        for name in what.blind_clauses
    )
    said = [*_mixed_labels(what), *blind, *_forbidden(what), *_ending(what)]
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


def failed_clauses(what: WhatIf) -> list[Problem]:
    """Return the error, if any, at which a clause of the new rules stopped the rescoring."""
    return [error for error in what.rescored.errors if error.code == "clause-failed"]


def end_turn(result: Replay) -> int | str | None:
    if result.status != "finished":
        return None
    return UNKNOWN if result.turns is None else result.turns


def _ending(what: WhatIf) -> Iterator[str]:
    rescored = what.rescored
    if failed := failed_clauses(what):
        yield f"These rules cannot score the game from {failed[0].place} on. {failed[0].message}"
    elif not rescored.known.has_moves and needs_moves(what.recorded.rules, rescored.rules):
        yield (
            "A score sheet cannot tell what this change does, since it lacks the moves. It can be"
            " rescored for the track's end, the multipliers and elimination."
        )
    elif what.end_is_hidden:
        missed = rescored.known.breaks or rescored.turn_of(0) > 1
        where = "the play that was missed" if missed else "a turn with an unknown total"
        yield (
            f"The end may have been reached in {where}, so the log cannot tell when the game ends"
            " or who wins."
        )
    elif what.in_doubt and not rescored.state.abandoned and not _runs_out(rescored):
        if not what.mixed:
            yield from _last_turn(what) if knows_last_turn(rescored) else ()
            yield f"The log cannot tell who wins, since {unknown_totals(rescored)}."
    elif rescored.state.abandoned:
        yield (
            "The game was abandoned before these rules would have ended it, so there is no winner."
        )
    elif rescored.status != "finished":
        top = max((each.prestige for each in rescored.players), default=0)
        end = rescored.rules.track_end
        why = f"The end at {end} was not reached" if end else "The track has no end"
        if endings(rescored.rules):
            why += ", and no clause ended the game"
        when = f" in turn {rescored.turns}" if rescored.turns else ""
        yield f"The log runs out{when} with {top} prestige at most. {why}, so there is no winner."
    else:
        yield from _last_turn(what)


def _runs_out(result: Replay) -> bool:
    """Whether the log surely stops short of the end, whatever VP it lacks."""
    is_unfinished = result.status == "unfinished" and not endings(result.rules)
    return is_unfinished and result.known.knows("prestige")


def knows_last_turn(result: Replay) -> bool:
    """Whether the rules ended the game, and no unknown prestige could have ended it sooner."""
    ends = by_turn(result)[-1 if result.known.has_moves else -2 :]
    return result.ended_by_rules and any(end.is_known("prestige") for end in ends)


def _last_turn(what: WhatIf) -> Iterator[str]:
    rescored, before, after = what.rescored, end_turn(what.recorded), end_turn(what.rescored)
    if after == UNKNOWN:
        return
    if rescored.state.finished_by == "clause":
        left = sum(gift.seq > what.recorded_seqs[-1] for gift in what.recorded.gifts)
        early = f", before the last {count(left, 'gift or return', 'gifts and returns')}"
        how = f", not turn {before}" if before not in (after, UNKNOWN, None) else early * (left > 0)
        yield f'The clause "{rescored.end_cause}" ends the game in turn {after}{how}.'
    elif before == after:
        yield f"The game still ends in turn {after}."
    else:
        yield (
            f"The game ends in turn {after}{f', not turn {before}' if type(before) is int else ''}."
        )
