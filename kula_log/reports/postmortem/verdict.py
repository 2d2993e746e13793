"""What comes first: the result, and how far the log can be trusted."""

from collections.abc import Iterator
from typing import Final

from engine.events import Check, Note
from engine.replay import Replay
from engine.words import count
from kula_log.render.narration import outcome
from kula_log.render.wording import ASSUMED_BRACKETS, fate
from kula_log.reports.postmortem.blocks import EVENT, Block, Cell, Headline, Notice, Remark, Table

_MOST_NOTICES: Final = 3  # of a kind; the table of problems has the rest


def verdict(result: Replay) -> Iterator[Block]:
    yield Headline(outcome(result))
    errors = result.errors
    failed = [problem for problem in result.problems if problem.code == "check-failed"]
    for problem in errors[:_MOST_NOTICES]:
        yield Notice("error", f"Error at {problem.place}: {problem.message}")
    for problem in failed[:_MOST_NOTICES]:
        yield Notice(
            "warning", f"Failed check at {problem.place}: {problem.cause or problem.message}"
        )
    if result.players:
        yield _trust(result, len(errors), len(failed))
    if len(result.problems) > min(len(errors), _MOST_NOTICES):
        yield Table(
            "problems",
            "Every problem",
            ("Line", EVENT, "Problem", "Message"),
            [
                (
                    p.line,
                    p.seq if 0 < p.seq <= len(result.events) else None,
                    f"{p.severity} {p.code}",
                    p.message,
                )
                for p in result.problems
            ],
            folded=True,
        )


def standings(result: Replay) -> Iterator[Block]:
    """Yield the players' totals, best first."""
    if not result.players:
        return
    finished, rules = result.status == "finished", result.rules
    places = result.placings
    simulation = result.header.simulation
    bots = dict(enumerate(simulation.bots if simulation else ()))
    rows: list[dict[str, Cell]] = [
        {
            "Player": player.name,
            "Bot": bots.get(seat) if len(set(bots.values())) > 1 else None,
            "Prestige": player.prestige,
            "VP": player.vp,
            "Multiplier": placing.multiplier,
            "Score" if finished else "Projected score": placing.score,
            "Result": fate(player),
        }
        for seat, (player, placing) in sorted(
            enumerate(zip(result.players, places, strict=True)), key=lambda seat: seat[1][1].rank
        )
    ]
    headings = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    yield Table(
        "standings",
        "Final standings" if finished else "Standings where the log stops",
        headings,
        [[row[name] for name in headings] for row in rows],
    )
    if rules.assumes_brackets:
        yield Remark(ASSUMED_BRACKETS)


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
    header, checks = result.header, _checks(result)
    warnings = len(result.problems) - errors - failed
    said = []
    if errors:
        which = f"first of {errors:,} errors" if errors > 1 else "error"
        said.append(f"What follows covers only the events before the {which}.")
    elif not result.problems and result.events:
        said.append(f"The log's {count(len(result.events), 'event')} replayed with no problem.")
    elif not result.events:
        said.append("The log has no events yet.")
    if failed:
        which = "The only check" if checks == 1 else f"{failed:,} of the {checks:,} checks"
        said.append(f"{which} failed: a line may be missing, or the table may have mispegged.")
    elif checks:
        agree = "check of the table's pegs agrees", "checks of the table's pegs agree"
        said.append(f"{count(checks, *agree)} with the log.")
    elif header.origin == "table" and result.events and not header.score_sheet:
        said.append('It has no "check" lines, so nothing confirms that the table had these totals.')
    if warnings:
        other = "other " if failed else ""
        said.append(f"The log has {count(warnings, f'{other}warning')}.")
    if header.score_sheet:
        said.append("It is a score sheet: it has the totals, but not the moves behind them.")
    elif header.position:
        said.append(f"It begins from a position in turn {header.position.turn}.")
    if result.problems:
        return Notice("warning", " ".join(said))
    vouched = checks or header.origin == "simulated"
    return Notice("success" if vouched else "info", " ".join(said))


def _checks(result: Replay) -> int:
    """Count the checks that had something to compare: untracked fish and shells are ignored."""
    tracks = ("prestige", "vp", *(("fish", "shells") if result.tracks_resources else ()))
    return sum(
        isinstance(event, Check) and any(getattr(event, track) is not None for track in tracks)
        for event in result.events
    )
