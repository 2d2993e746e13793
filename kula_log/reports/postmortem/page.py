"""The post-mortem of one game as an HTML file."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Final

from engine.events import Note
from engine.replay import Replay
from engine.words import count
from kula_log.render.colours import seat_marks
from kula_log.render.narration import Beat, narrate
from kula_log.render.wording import amount_of, origin_label, turn_name
from kula_log.reports.embedded_board import MOST_EVENTS, embedded_board
from kula_log.reports.html_page import render
from kula_log.reports.postmortem.blocks import EVENT, Table
from kula_log.reports.postmortem.like_games import LikeGames
from kula_log.reports.postmortem.sections import sections

MOST_ROWS: Final = 500  # of a table: several times what a real game has


def game_report(
    result: Replay,
    like: LikeGames | str,
    *,
    record: Sequence[str] = (),
    notes: bool = False,
    board: bool = False,
) -> str:
    """Return the page. `like` is the games to compare with, or a sentence on why there are none.

    With `board`, it has the replay board too, and the one script that steps it.
    """
    header = result.header
    facts = [str(header.date or "")]
    if header.players:
        facts += count(len(header.players), "player"), f"rules: {header.rules.label}"
    if header.simulation:
        facts.append(f"bots: {', '.join(dict.fromkeys(header.simulation.bots))}")
    turns = _play_by_play(result, notes)
    return render(
        "postmortem.html",
        title=result.game.title,
        origin=origin_label(header),
        facts=" · ".join(filter(None, facts)),
        sections=sections(result, like, record=record, notes=notes),
        board=embedded_board(result, notes=notes) if board else None,
        seats=seat_marks(header.players),
        turns=turns,
        linked={beat.seq for _, beats in turns for beat in beats},
        events=len(result.events),
        most_events=MOST_EVENTS,
        most_rows=MOST_ROWS,
        event_heading=EVENT,
        amount_of=amount_of,
        numeric=_numeric,
    )


def _play_by_play(result: Replay, notes: bool) -> list[tuple[str, list[Beat]]]:
    beats = narrate(result)[:MOST_EVENTS]
    told = (beat for beat in beats if notes or not isinstance(beat.event, Note))
    return [(turn_name(turn), list(group)) for turn, group in groupby(told, attrgetter("turn"))]


def _numeric(table: Table) -> Sequence[bool]:
    """Say of each column whether it holds numbers, which stand to the right."""
    columns = zip(*table.rows, strict=True)
    return [any(isinstance(cell, int | float) for cell in column) for column in columns]
