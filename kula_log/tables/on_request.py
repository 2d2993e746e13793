"""The tables that are too large or too slow to store: the board after every event, and the review.

The archive stores only two small parts, from which archive/board_views.sql works the board out.
"""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import astuple

from engine.positions import begin
from engine.referee import apply
from engine.replay import Replay
from engine.state import State
from kula_log.tables.declaration import PLAYER, SEQ, TURN, Column, Rows, part, table
from kula_log.tables.moves import ITEM, KIND

_NARROW = " It is worked out for each query, so in a large archive name the game_id."


@table(
    "A row for each player at event 0 and after every event." + _NARROW,
    SEQ,
    PLAYER,
    Column("prestige", "BIGINT", "Prestige so far."),
    Column("vp", "BIGINT", "Victory points so far, before the multiplier."),
    Column("fish", "BIGINT", "The balance of fish; null if resources are not tracked."),
    Column("shells", "BIGINT", "The balance of shells; null if resources are not tracked."),
    Column("proas", "INTEGER", "Their proas; null in a score sheet, as are the next four."),
    Column("explorers", "INTEGER", "Their explorers."),
    Column("kahuna", "INTEGER", "Their kahuna on the board."),
    Column("routes", "INTEGER", "The routes that they have."),
    Column("items", "INTEGER", "The kula items in their hand."),
    Column(
        "unsure",
        "BOOLEAN",
        "Whether a gap, a blank or an unknown amount may have left their prestige or VP wrong."
        " After a gap the other figures too are only what the log has seen.",
    ),
)
def state(result: Replay) -> Rows:
    for now in _states(result):
        for each in now.players.values():
            purse = (each.fish, each.shells) if now.tracks_resources else (None, None)
            counts = each.counts().values()
            seen = (None,) * len(counts) if now.header.score_sheet else counts
            yield now.seq, each.name, each.prestige, each.vp, *purse, *seen, each.points_unsure


@table(
    "A row for each stack of markets on the board after every event, in a log that tracks markets."
    + _NARROW,
    SEQ,
    Column("island", "VARCHAR", "Where the stack is."),
    Column("colour", "VARCHAR", "Its colour."),
    Column("markets", "INTEGER", "How many it has; never 0."),
)
def markets(result: Replay) -> Rows:
    return ((now.seq, *astuple(stack)) for now in _states(result) for stack in now.stacks())


@table(
    "A row for each kula item in a hand, at event 0 and after every event." + _NARROW,
    SEQ,
    PLAYER,
    ITEM,
    KIND,
    Column("size", "VARCHAR", "small or large."),
    Column("stale", "BOOLEAN", "Whether it is face down."),
)
def hands(result: Replay) -> Rows:
    for now in _states(result):
        for player in now.players.values():
            yield from ((now.seq, player.name, *astuple(item)) for item in player.kula)


def _states(result: Replay) -> Iterator[State]:
    """Yield the one state again and again: at the start, and after each event."""
    if not result.events:  # perhaps because the position was refused
        yield result.state
        return
    now = begin(result.header)
    yield now
    for event in result.events:
        apply(now, event)
        yield now


@part(
    seq="INTEGER",
    player="VARCHAR",
    proas="INTEGER",
    explorers="INTEGER",
    kahuna="INTEGER",
    routes="INTEGER",
    unsure="BOOLEAN",
)
def piece_changes(result: Replay) -> Rows:
    """What each player has at the start, and after each change to it. Null is no change."""
    proas, explorers = result.rules.start_proas, result.rules.start_explorers
    counts = {(0, name): (0, name, proas, explorers, 0, 0, None) for name in result.names}
    for row in result.journal.pieces:  # of several for one event, the last counts
        counts[row[:2]] = (*row, None)
    yield from counts.values()
    for seq, totals in result.journal.unsure:
        for seat, name in enumerate(result.names):
            unsure = (seat, "prestige") in totals or (seat, "vp") in totals
            yield seq, name, None, None, None, None, unsure


@part(
    seq="INTEGER", item="INTEGER", player="VARCHAR", kind="VARCHAR", size="VARCHAR", stale="BOOLEAN"
)
def item_changes(result: Replay) -> Rows:
    """Each item after each event, other than a gift or a return, that changes it or its holder."""
    last = {(step.seq, step.item.number): step for step in result.journal.steps}
    for (seq, number), step in last.items():
        holder = None if step.step in ("rotted", "discarded") else step.holder
        yield seq, number, holder, step.item.kind, step.item.size, step.item.stale


# The review is imported where it is used, since indexing has no need of it or of NumPy.

_ON_REQUEST: Final = " It is computed on request, so other DuckDB clients do not have it."
_DOUBTFUL: Final = Column(
    "doubtful", "BOOLEAN", "Whether the game is unlike any that the chances were fitted to."
)


@table(
    "A row for each player at event 0 and after every event, with their chance of winning."
    + _ON_REQUEST,
    SEQ,
    TURN,
    PLAYER,
    Column(
        "chance",
        "DOUBLE",
        "From 0 to 1, as in kula review; null at an end whose result is unknown.",
    ),
    _DOUBTFUL,
)
def chances(result: Replay) -> Rows:
    from kula_log.analysis.review.result import chances as after_each_event

    doubtful = _is_doubtful(result)
    for seq, by_player in enumerate(after_each_event(result)):
        for player in result.names:
            yield seq, result.turn_of(seq), player, by_player.get(player), doubtful


@table(
    "A row for each gift, return or pass that had an alternative, as kula review weighs it."
    + _ON_REQUEST,
    Column("seq", "INTEGER", "The gift or return, or the event just after a pass."),
    TURN,
    Column("player", "VARCHAR", "Who decided."),
    Column("kind", "VARCHAR", "gift or return."),
    Column("passed", "BOOLEAN", "Whether they let the chance go."),
    Column("made", "VARCHAR", "What they did, in the notation; null for a pass."),
    Column("better", "VARCHAR", "The best option, which is made if loss is 0; null for a pass."),
    Column("loss", "DOUBLE", "The win chance that the best option would have added, from 0 to 1."),
    Column("noise", "DOUBLE", "How large a loss could be an error; all of it, if bots refute it."),
    Column("mistake", "BOOLEAN", "Whether loss is above noise."),
    _DOUBTFUL,
)
def decisions(result: Replay) -> Rows:
    from kula_log.analysis.review.result import decisions as weighed

    doubtful = _is_doubtful(result)
    for each in weighed(result):
        yield (
            *(each.seq, each.turn, each.player, each.kind, each.passed),
            *("; ".join(option.lines) or None for option in (each.made, each.best)),
            *(each.loss, each.noise, each.is_mistake, doubtful),
        )


def _is_doubtful(result: Replay) -> bool:
    from kula_log.analysis.review.model import doubts

    return bool(result.names and doubts(result.rules, len(result.names)))


BOARD_VIEWS: Final = (state, markets, hands)
REVIEW_TABLES: Final = (chances, decisions)
