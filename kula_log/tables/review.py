"""The tables of a game's review. They are slow to work out, so the archive does not store them."""

from typing import Final

from engine.replay import Replay
from kula_log.tables.declaration import PLAYER, SEQ, TURN, Column, Rows, table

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


REVIEW_TABLES: Final = (chances, decisions)
