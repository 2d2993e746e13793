"""A new game's header, from the form that begins one."""

from contextlib import suppress
from datetime import date
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Final

from msgspec import structs

from engine.header import Board, Header
from engine.problems import KulaError
from engine.rule_changes import change_rules
from engine.rules import PRESETS, Rules
from engine.words import fold, quote
from kula_log.formats.rule_files import load_rules, parse_rules
from kula_log.formats.spelling import Spelling
from kula_log.recording import log_folder
from kula_log.recording.header_editing import NOBODY, checked_header, with_line
from kula_log.recording.live_game import LiveGame
from kula_log.recording.screen.changes import Begin
from kula_log.recording.screen.island_places import with_all_islands
from kula_log.recording.screen.receipts import Receipts

_AS_BEFORE: Final = "as in the last game"
_MOST_RULE_FILES: Final = 50
_LOGS_SEARCHED: Final = 20  # for a map


def rule_sets(log: Path, last: Rules | None) -> dict[str, Rules]:
    """Return by name the rules of the log's `last` game, the presets and the files beside it."""
    found = {_AS_BEFORE: last, **PRESETS} if last else dict(PRESETS)
    for path in sorted(log.parent.glob("[!.]*.toml"))[:_MOST_RULE_FILES]:
        with suppress(KulaError):
            if path.is_file():
                found[path.name] = load_rules(path)
    return found


def chosen_rules(log: Path, last: Rules | None, form: Begin) -> Rules:
    """Return the rule set that the form starts from. A device can have no other file read."""
    if form.upload is not None:
        return parse_rules(BytesIO(form.upload), Path(form.rules))
    offered = rule_sets(log, last)
    if not form.rules:
        return next(iter(offered.values()))
    if form.rules not in offered:
        raise KulaError(f"There is no rule file {quote(form.rules)} beside the log.")
    return offered[form.rules]


def header_of(log: Path, last: Rules | None, form: Begin) -> Header:
    if not form.players.strip():
        raise KulaError("Name the players in seat order, with commas between them.")
    rules = change_rules(chosen_rules(log, last, form), form.settings)
    header = Header(players=NOBODY, title=form.title.strip(), date=date.today(), rules=rules)
    for line in (f"players {form.players}", *form.more.splitlines()):
        header = with_line(header, line)
    if form.keep_map and not header.board and not header.islands:
        header = structs.replace(header, board=_last_map(log, header.players))
    return Spelling(checked_header(header)).header


def _last_map(log: Path, players: tuple[str, ...]) -> Board | None:
    """Return the map of the latest game in the log's folder that one of these players was in."""
    group = set(map(fold, players))
    for path, result in islice(log_folder.latest_games(log.parent, deep=False), _LOGS_SEARCHED):
        header = result.header
        if header.simulation or result.errors or group.isdisjoint(map(fold, header.players)):
            continue
        receipts = Receipts(path)
        receipts.catch_up()
        if places := with_all_islands(LiveGame(result.game), receipts.places):
            rounded = {name: (round(x), round(y)) for name, (x, y) in places.items()}
            return Board(rounded, header.board.routes if header.board else ())
    return None
