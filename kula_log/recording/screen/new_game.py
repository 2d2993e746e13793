"""A game's header, to and from the form that begins a game or corrects its set-up."""

from contextlib import suppress
from datetime import date
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Final

from msgspec import structs

from engine.header import Board, Header
from engine.limits import MAX_STEPS
from engine.problems import KulaError
from engine.rule_changes import change_rules
from engine.rules import PRESETS, Rules
from engine.words import fold, quote
from kula_log.formats.notation.header import player_names
from kula_log.formats.notation.punctuation import plain_marks
from kula_log.formats.notation.tokens import Words
from kula_log.formats.notation.writer import Writer
from kula_log.formats.rule_files import load_rules, parse_rules
from kula_log.formats.spelling import Names, Spelling
from kula_log.recording import log_folder
from kula_log.recording.header_editing import checked_header, kind_of, with_line
from kula_log.recording.live_game import LiveGame
from kula_log.recording.screen.changes import Begin, HeaderForm
from kula_log.recording.screen.island_places import with_all_islands
from kula_log.recording.screen.journal import VersionHistory

_AS_BEFORE: Final = "as before"
_MOST_RULE_FILES: Final = 50
_LOGS_SEARCHED: Final = 20  # for a map
_NOT_IN_THE_LAST_BOX: Final = ("players", "title", "format", "rules", "clause", "board")
_FOR_THE_NEXT_GAME: Final = ("start", "track", "tag", "colours", "islands")


def rule_sets(log: Path, last: Rules | None) -> dict[str, Rules]:
    """Return by name the rules of the log's `last` game, the presets and the files beside it."""
    found = {_AS_BEFORE: last, **PRESETS} if last else dict(PRESETS)
    for path in sorted(log.parent.glob("[!.]*.toml"))[:_MOST_RULE_FILES]:
        with suppress(KulaError):
            if path.is_file():
                found[path.name] = load_rules(path)
    return found


def chosen_rules(log: Path, last: Rules | None, form: HeaderForm) -> Rules:
    """Return the rule set that the form starts from. A device can have no other file read."""
    if form.upload is not None:
        return parse_rules(BytesIO(form.upload), Path(form.rules))
    offered = rule_sets(log, last)
    if not form.rules:
        return next(iter(offered.values()))
    if form.rules not in offered:
        raise KulaError(f"There is no rule file {quote(form.rules)} beside the log.")
    return offered[form.rules]


def filled_forms(header: Header) -> dict[str, dict[str, str]]:
    """Return what the form's boxes hold, to correct this game and to begin the next."""
    writer = Writer(structs.replace(header, winners=()))
    lines = [(kind_of(line, header.players), line) for line in writer.header_lines()]
    players = ", ".join(map(writer.player, header.players))
    more = "\n".join(line for kind, line in lines if kind not in _NOT_IN_THE_LAST_BOX)
    lasting = "\n".join(line for kind, line in lines if kind in _FOR_THE_NEXT_GAME)
    return {
        "setup": {"players": players, "title": header.title, "more": more},
        "begin": {"players": players, "more": lasting},
    }


def header_of(log: Path, last: Rules | None, form: Begin) -> Header:
    players = _players(form.players or "")
    rules = chosen_rules(log, last, form)
    header = _with_form(Header(players=players, date=date.today()), rules, form)
    if form.keep_map and not header.board and not header.islands:
        header = structs.replace(header, board=_last_map(log, header.players))
    return Spelling(checked_header(header)).header


def corrected_header(log: Path, old: Header, form: HeaderForm) -> Header:
    players = old.players
    if form.players is not None:
        players = Names(old.players).all(_players(form.players))  # spelt as in the events
    kept = old if form.more is None else Header(players=players, title=old.title)
    rules = chosen_rules(log, old.rules, form)
    header = _with_form(structs.replace(kept, players=players), rules, form)
    unseen = {"board": header.board or old.board, "winners": header.winners or old.winners}
    return structs.replace(header, **unseen)


def _players(typed: str) -> tuple[str, ...]:
    if not typed.strip():
        raise KulaError("Name the players in seat order, with commas between them.")
    words = Words(plain_marks(f"players {typed}"))
    words.stop = len(words.keys)  # the box holds only names, so "#" begins no comment
    return tuple(player_names(words))


def _with_form(header: Header, rules: Rules, form: HeaderForm) -> Header:
    title = header.title if form.title is None else form.title.strip()
    header = structs.replace(header, title=title, rules=change_rules(rules, form.settings))
    for line in (form.more or "").splitlines():
        header = with_line(header, line)
    if form.brackets.strip():
        header = structs.replace(header, rules=_with_brackets(header.rules, form.brackets))
    return header


def _with_brackets(rules: Rules, typed: str) -> Rules:
    """Set the multiplier's steps. A single number is repeated, to far past the end of the track."""
    listed = change_rules(Rules(), {"multiplier_steps": typed.replace(",", " ")}).multiplier_steps
    if len(listed) == 1 and (every := listed[0]):
        most = len(rules.multipliers) - 1 if rules.multipliers else MAX_STEPS
        top = max(100, 2 * (rules.track_end or 100))
        listed = tuple(range(every, top + every, every)[:most])
    return change_rules(rules, {"multiplier_steps": listed})


def _last_map(log: Path, players: tuple[str, ...]) -> Board | None:
    """Return the map of the latest game in the log's folder that one of these players was in."""
    group = set(map(fold, players))
    for path, result in islice(log_folder.latest_games(log.parent, deep=False), _LOGS_SEARCHED):
        header = result.header
        if header.simulation or result.errors or group.isdisjoint(map(fold, header.players)):
            continue
        if places := with_all_islands(LiveGame(result.game), VersionHistory(path).read_places()):
            rounded = {name: (round(x), round(y)) for name, (x, y) in places.items()}
            return Board(rounded, header.board.routes if header.board else ())
    return None
