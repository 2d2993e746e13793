"""Replay and analysis of games of 'Ohana Proa. The names in `__all__` are the public API.

Each is imported when it is first used, so that no heavy library loads before it is needed.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.clauses import Clause as Clause
    from engine.events import (
        Adjust as Adjust,
        Build as Build,
        Change as Change,
        Check as Check,
        Deliver as Deliver,
        Discard as Discard,
        End as End,
        Enhance as Enhance,
        Event as Event,
        Explore as Explore,
        Gap as Gap,
        Gift as Gift,
        Has as Has,
        Market as Market,
        Note as Note,
        Pass as Pass,
        Reciprocate as Reciprocate,
        Resources as Resources,
        Rot as Rot,
    )
    from engine.game import Game as Game
    from engine.header import (
        Board as Board,
        Header as Header,
        Holdings as Holdings,
        Kula as Kula,
        Position as Position,
    )
    from engine.problems import (
        IllegalEventError as IllegalEventError,
        KulaError as KulaError,
        Problem as Problem,
    )
    from engine.replay import Replay as Replay, replay as replay
    from engine.rules import Points as Points, Rules as Rules
    from engine.selfplay.bots.bot import Bot as Bot
    from engine.selfplay.bots.default import DefaultBot as DefaultBot
    from engine.selfplay.choices import (
        CashIn as CashIn,
        Claim as Claim,
        Delivery as Delivery,
        Purchase as Purchase,
    )
    from engine.selfplay.world import World as World
    from kula_log.analysis.review.result import Review as Review
    from kula_log.analysis.whatif import WhatIf as WhatIf, whatif as whatif
    from kula_log.archive import (
        Archive as Archive,
        IndexReport as IndexReport,
        QueryError as QueryError,
        temporary_archive as temporary_archive,
    )
    from kula_log.formats.files import (
        parse as parse,
        read as read,
        read_games as read_games,
        write as write,
    )
    from kula_log.formats.json.lines import json_schema as json_schema
    from kula_log.formats.rule_files import load_rules as load_rules
    from kula_log.questions.answers import Answer as Answer, ask as ask
    from kula_log.recording.recorder import LogChangedError as LogChangedError, Recorder as Recorder
    from kula_log.simulation.branching import branch as branch
    from kula_log.simulation.playing_on import PlayedOn as PlayedOn, play_on as play_on
    from kula_log.simulation.reviewing import review as review
    from kula_log.simulation.simulate import simulate as simulate
    from kula_log.simulation.sweep import sweep as sweep
    from kula_log.simulation.tournament import tournament as tournament
    from kula_log.tables.frames import frames as frames

_HOMES = {
    "engine.events": "Adjust Build Change Check Deliver Discard End Enhance Event Explore Gap Gift "
    "Has Market Note Pass Reciprocate Resources Rot",
    "engine.clauses": "Clause",
    "engine.game": "Game",
    "engine.header": "Board Header Holdings Kula Position",
    "engine.problems": "IllegalEventError KulaError Problem",
    "engine.replay": "Replay replay",
    "engine.rules": "Points Rules",
    "kula_log.analysis.whatif": "WhatIf whatif",
    "kula_log.archive": "Archive IndexReport QueryError temporary_archive",
    "kula_log.recording.recorder": "LogChangedError Recorder",
    "engine.selfplay.bots.bot": "Bot",
    "engine.selfplay.bots.default": "DefaultBot",
    "engine.selfplay.world": "World",
    "engine.selfplay.choices": "CashIn Claim Delivery Purchase",
    "kula_log.analysis.review.result": "Review",
    "kula_log.simulation.branching": "branch",
    "kula_log.simulation.playing_on": "PlayedOn play_on",
    "kula_log.simulation.reviewing": "review",
    "kula_log.simulation.simulate": "simulate",
    "kula_log.simulation.sweep": "sweep",
    "kula_log.simulation.tournament": "tournament",
    "kula_log.questions.answers": "Answer ask",
    "kula_log.formats.files": "parse read read_games write",
    "kula_log.formats.json.lines": "json_schema",
    "kula_log.formats.rule_files": "load_rules",
    "kula_log.tables.frames": "frames",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def _require_our_engine() -> None:
    """Python looks beside a user's script first, where an `engine` of their own hides ours."""
    found = find_spec("engine")
    if found and found.origin and not (found.parent and find_spec("engine.referee")):
        raise ImportError(
            f"{found.origin} is in the way of kula-log's own package, which is also called"
            ' "engine". Rename yours, or run the program from another folder.'
        )


_require_our_engine()


def _board_in_notebook(result: "Replay") -> str | None:
    from kula_log.reports.embedded_board import notebook_html

    return notebook_html(result)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'kula_log' has no attribute {name!r}")
    # The engine knows nothing of drawing, so a replay learns here to show itself in a notebook.
    import_module("engine.replay").Replay._repr_html_ = _board_in_notebook
    globals()[name] = getattr(import_module(_HOME_OF[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
