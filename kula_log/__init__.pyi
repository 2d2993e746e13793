# The public API. `__init__.py` reads this list, and imports each name when it is first used.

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
    Kula as Kula,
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
    Position as Position,
)
from engine.journal import Points as Points
from engine.problems import (
    IllegalEventError as IllegalEventError,
    KulaError as KulaError,
    Problem as Problem,
)
from engine.replay import Replay as Replay, replay as replay
from engine.rules import Rules as Rules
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
from kula_log.formats.json_lines import json_schema as json_schema
from kula_log.formats.rule_files import load_rules as load_rules
from kula_log.questions.answers import Answer as Answer, ask as ask
from kula_log.recording.recorder import LogChangedError as LogChangedError, Recorder as Recorder
from kula_log.simulation.auditing import audit as audit
from kula_log.simulation.branching import branch as branch
from kula_log.simulation.fitting import fit as fit
from kula_log.simulation.playing_on import PlayedOn as PlayedOn, play_on as play_on
from kula_log.simulation.reviewing import review as review
from kula_log.simulation.simulate import simulate as simulate
from kula_log.simulation.sweep import sweep as sweep
from kula_log.simulation.tournament import tournament as tournament
from kula_log.simulation.tuning import tune as tune
from kula_log.tables.frames import frames as frames
