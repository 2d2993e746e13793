"""The whole post-mortem, from how the game was won and how far the log can be trusted."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import Final

from engine.events import Check, Note
from engine.problems import HARMLESS_HINTS, MAY_STAND
from engine.replay import Replay
from engine.words import count, join
from kula_log.analysis.score_history import by_event
from kula_log.render.document import (
    EVENT,
    MOST_EVENTS,
    Block,
    Definition,
    Document,
    Headline,
    Notice,
    Paragraph,
    Remark,
    Section,
    Table,
)
from kula_log.render.html_page import html_page
from kula_log.render.narration import narrate
from kula_log.render.wording import how_to_settle, outcome
from kula_log.reports.postmortem import comparison, details, story
from kula_log.reports.postmortem.comparison import LikeGames
from kula_log.reports.replay import play_by_play, standings
from kula_log.reports.review import document as reviewed
from kula_log.reports.review.board import embedded_board
from kula_log.reports.review.moments import BOTS_CAVEAT
from kula_log.simulation.reviewing import review

RECORD_TITLE: Final = "How well the chances foretold other games"


def sections(
    result: Replay, like: LikeGames | str, *, record: Iterable[str] = (), notes: bool = False
) -> list[Section]:
    """Tell a game. `like` is the games to set it against, or a sentence on why there are none.

    `record` says how well the chances foretold the archive's games.
    A section that would have nothing to say is left out.
    """
    judged, compared = review(result), comparison.answers(result, like)
    told = [
        Section("result", "", [*opening(result), *verdict(result)]),
        Section("summary", "", [*in_brief(result), *starmap(Definition, compared.items())]),
        Section("exchange", "The flows between players", list(details.between_players(result))),
        Section("moments", "How it turned", [*reviewed.turning_points(judged, caveat=BOTS_CAVEAT)]),
        Section("players", "The players", list(reviewed.players(judged))),
    ]
    folded = {
        ("race", "The race"): details.race(result),
        ("compared", "Against like games"): comparison.blocks(result, like),
        ("nearest", "Games like this one"): comparison.nearest(result, like),
        ("points", "Where the points came from"): details.by_clause(result),
        ("items", "The kula’s journeys"): details.items(result),
        ("resources", "Fish and shells"): details.resources(result),
        ("record", RECORD_TITLE): map(Remark, record),
        ("notes", "The scribe’s notes"): _notes(result) if notes else (),
    }
    told += (Section(*names, list(blocks), folded=True) for names, blocks in folded.items())
    return [section for section in told if section.blocks]


def opening(result: Replay) -> Iterator[Block]:
    """Say who won and how. What would settle a doubtful result comes after that."""
    yield Headline(outcome(result, advice=False))
    if why := story.how_it_was_won(result):
        yield Paragraph(why)
    if result.status == "finished" and (advice := how_to_settle(result)):
        assumed = "The table's own brackets are not known. " if result.other_winners else ""
        yield Remark(assumed + advice)


def in_brief(result: Replay) -> Iterator[Block]:
    title = "Final standings" if result.status == "finished" else "Standings where the log stops"
    yield from standings(result, title)
    yield from starmap(Definition, story.answers(result).items())


def game_report(
    result: Replay,
    like: LikeGames | str,
    *,
    record: Iterable[str] = (),
    notes: bool = False,
    board: bool = False,
) -> str:
    """Return the post-mortem as a page, with its play-by-play and perhaps the replay board."""
    told = sections(result, like, record=record, notes=notes)
    if board:
        told.insert(1, Section("replay", "Replay", [embedded_board(result, notes=notes)]))
    narration = narrate(result)
    turns: list[Block] = [
        *play_by_play(narration[:MOST_EVENTS], notes=notes, hints=True, folded=True)
    ]
    if len(narration) > MOST_EVENTS:
        turns.append(
            Remark(
                f"These are the first {MOST_EVENTS} of {len(narration)} events. The dashboard has"
                " them all."
            )
        )
    if turns:
        told.append(Section("play", "Play-by-play", turns, folded=True))
    return html_page(Document.of_game(result, told))


_MOST_NOTICES: Final = 3  # of a kind; the table of problems has the rest


def verdict(result: Replay) -> Iterator[Block]:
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


def breaches(result: Replay) -> Iterator[Block]:
    """Say in one line what the review would otherwise take for sound play."""
    failed = sum(each.code == "check-failed" for each in result.warnings)
    stood = len({each.seq for each in result.warnings if each.code in MAY_STAND})
    found = [f"{count(failed, 'check')} of the pegs failed"] if failed else []
    found += [f"{count(stood, 'move')} broke a rule and stood"] if stood else []
    found += ["the last rot is missing" for each in result.warnings if each.code == "no-last-rot"]
    if found:
        yield Notice("warning", f'In this log, {join(found)}. "kula check" has the lines.')


def _notes(result: Replay) -> Iterator[Block]:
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
    if hints := sum(hint.code not in HARMLESS_HINTS for hint in result.hints):
        said.append(f"The log has {count(hints, 'hint')} that may bear on the result.")
    if not result.known.has_moves:
        totals = "only the final totals" if result.known.only_final_totals else "the totals"
        said.append(f"It is a score sheet: it has {totals}, and not the moves behind them.")
    elif header.position:
        said.append(f"It begins from a position in turn {header.position.turn}.")
    if result.problems or result.known.unsure:
        return Notice("warning", " ".join(said))
    vouched = (checks or header.origin == "simulated") and not pegs and not hints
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
    if story.unconfirmed_gifts(result):
        yield "Later gifts are scored on the hands and kahuna that the log shows."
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
