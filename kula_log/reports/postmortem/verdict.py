"""What comes first: the result, and how far the log can be trusted."""

from collections.abc import Iterator
from typing import Final

from engine.events import Check, Note
from engine.knowledge import POINTS
from engine.replay import Replay
from engine.words import count, join
from kula_log.analysis.score_history import by_event
from kula_log.render.results import outcome
from kula_log.render.wording import fate, total_cell
from kula_log.reports.postmortem.blocks import EVENT, Block, Cell, Headline, Notice, Table

_MOST_NOTICES: Final = 3  # of a kind; the table of problems has the rest


def verdict(result: Replay) -> Iterator[Block]:
    yield Headline(outcome(result))
    errors = result.errors
    failed = [problem for problem in result.problems if problem.code == "check-failed"]
    yield from (Notice("warning", p.message) for p in result.problems if p.code == "other-winner")
    for problem in errors[:_MOST_NOTICES]:
        yield Notice("error", f"Error at {problem.place}: {problem.message}")
    for problem in failed[:_MOST_NOTICES]:
        yield Notice(
            "warning", f"Failed check at {problem.place}: {problem.cause or problem.message}"
        )
    if result.players:
        yield _trust(result, len(errors), len(failed))
    for hint in result.hints[:_MOST_NOTICES]:
        yield Notice("info", f"Hint at {hint.place}: {hint.message}")
    every = [*result.problems, *result.hints]
    if len(every) > len(errors[:_MOST_NOTICES]) + len(result.hints[:_MOST_NOTICES]):
        yield Table(
            "problems",
            "Every problem and hint" if result.hints else "Every problem",
            ("Line", EVENT, "Problem", "Message"),
            [
                (
                    p.line,
                    p.seq if 0 < p.seq <= len(result.events) else None,
                    f"{p.severity} {p.code}",
                    p.message,
                )
                for p in every
            ],
            folded=True,
        )


def standings(result: Replay) -> Iterator[Block]:
    """Yield the players' totals, best first."""
    if not result.players:
        return
    finished, known = result.status == "finished", result.known
    places = result.placings
    simulation = result.header.simulation
    bots = dict(enumerate(simulation.bots if simulation else ()))
    rows: list[dict[str, Cell]] = [
        {
            "Player": player.name,
            "Bot": bots.get(seat) if len(set(bots.values())) > 1 else None,
            "Prestige": total_cell(result, seat, "prestige"),
            "VP": total_cell(result, seat, "vp"),
            "Multiplier": placing.multiplier if known.knows("prestige", seat=seat) else None,
            "Score" if finished else "Projected score": (
                placing.score if known.knows(*POINTS, seat=seat) else None
            ),
            "Result": fate(player),
        }
        for seat, (player, placing) in enumerate(zip(result.players, places, strict=True))
    ]
    if not known.unsure:
        ranks = [own or place.rank for own, place in zip(known.ranks, places, strict=True)]
        rows = [rows[seat] for seat in sorted(range(len(rows)), key=ranks.__getitem__)]
    headings = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    title = "Final standings" if finished else "Standings where the log stops"
    yield Table(
        "standings",
        title,
        headings,
        [[row[name] for name in headings] for row in rows],
    )


def notes(result: Replay) -> Iterator[Block]:
    rows = [
        (result.turn_of(seq), seq, event.text)
        for seq, event in enumerate(result.events, 1)
        if isinstance(event, Note)
    ]
    if rows:
        yield Table("notes", "Notes, in order", ("Turn", EVENT, "Note"), rows)


def _trust(result: Replay, errors: int, failed: int) -> Notice:
    """Say what vouches for the log, and what it lacks."""
    header = result.header
    # A check that a gap may explain is a hint: it neither fails nor vouches for anything.
    checks = _checks(result) - sum(hint.code == "check-failed" for hint in result.hints)
    warnings = len(result.problems) - errors - failed
    pegs = list(_gaps_and_corrections(result))
    said = []
    if errors:
        which = f"first of {errors:,} errors" if errors > 1 else "error"
        said.append(f"What follows covers only the events before the {which}.")
    elif not result.problems and result.events and not result.gaps:
        said.append(f"The log's {count(len(result.events), 'event')} replayed with no problem.")
    elif not result.events:
        said.append("The log has no events yet.")
    said += pegs
    if failed:
        which = "The only check" if checks == 1 else f"{failed:,} of the {checks:,} checks"
        said.append(f"{which} failed: a line may be missing, or the table may have mispegged.")
    elif checks:
        agree = "check of the table's pegs agrees", "checks of the table's pegs agree"
        said.append(f"{count(checks, *agree)} with the log.")
    elif header.origin == "table" and result.events and result.known.has_moves and not pegs:
        said.append('It has no "check" lines, so nothing confirms that the table had these totals.')
    if warnings:
        other = "other " if failed else ""
        said.append(f"The log has {count(warnings, f'{other}warning')}.")
    if result.hints:
        said.append(
            f"The log has {count(len(result.hints), 'hint')}, which may bear on the result."
        )
    if not result.known.has_moves:
        totals = "only the final totals" if result.known.only_final_totals else "the totals"
        said.append(f"It is a score sheet: it has {totals}, and not the moves behind them.")
    elif header.position:
        said.append(f"It begins from a position in turn {header.position.turn}.")
    if result.problems or result.known.unsure:
        return Notice("warning", " ".join(said))
    vouched = (checks or header.origin == "simulated") and not pegs and not result.hints
    return Notice("success" if vouched else "info", " ".join(said))


def _gaps_and_corrections(result: Replay) -> Iterator[str]:
    """Say what the log missed, and whether the table's own totals make up for it."""
    if not result.known.has_moves:
        return
    known = result.known
    if gaps := len(known.breaks):
        onward = " and any that followed" if result.turns is None else ""
        yield (
            f"The log has {count(gaps, 'gap')}: play was missed in"
            f" {_turns(known.missed_turns)}{onward}."
        )
    if unknown := len(known.unknown_amounts):
        yield f"An amount is unknown on {count(unknown, 'line')}."
    if result.known.unsure:
        yield f"The totals of {join(known.unsure)} were not restated afterwards."
    elif not all(moment.is_known() for moment in by_event(result)):
        yield "The standings rest on the table's totals, which the log gives afterwards."
    if result.gaps:
        yield "The story, the charts and the counts leave out what was not recorded."
    if any(row.reason == "has" for row in result.ledger):
        yield 'What restated totals add or take away is shown as "not recorded".'


def _turns(turns: set[int]) -> str:
    """Return "the opening and turns 3 to 5"."""
    starts = sorted(turn for turn in turns if turn and (turn == 1 or turn - 1 not in turns))
    ends = sorted(turn for turn in turns if turn and turn + 1 not in turns)
    spans = [
        f"turn {start}" if start == end else f"turns {start} to {end}"
        for start, end in zip(starts, ends, strict=True)
    ]
    return join(["the opening", *spans] if 0 in turns else spans)


def _checks(result: Replay) -> int:
    """Count the checks that had something to compare: untracked fish and shells are ignored."""
    tracks = ("prestige", "vp", *(("fish", "shells") if result.tracks_resources else ()))
    return sum(
        isinstance(event, Check) and any(getattr(event, track) is not None for track in tracks)
        for event in result.events
    )
