"""Which rows and blocks of a score sheet make one game."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from engine.problems import UnreadableError
from engine.words import fold, quote
from kula_log.formats.sheets.cells import BrokenSheetError, Row
from kula_log.formats.sheets.header_facts import MAYBE_ABOUT, Fact, column_facts
from kula_log.formats.sheets.score_blocks import cut, fact_in
from kula_log.formats.sheets.score_grid import UNREAD, Draft, Grid, ScoreCell
from kula_log.formats.sheets.score_table import ScoreTable
from kula_log.formats.sheets.score_words import FINAL, MARKERS, SCORED, is_summary

MAX_ENTRIES: Final = 300_000
_RECENT: Final = 12  # games that a block may belong to
_OF_MANY = re.compile(r"(?i)\b(overall|season|all games|league|averages?)\b")


class _Record(NamedTuple):
    row: Row
    entries: list[ScoreCell]
    marks: dict[int | str, str]  # what may tell its game from another: cells, and other signs


class _Part:
    """A game, or a part of one, with what decides whether another part belongs to it."""

    def __init__(self, draft: Draft, table: ScoreTable, identity: dict[str, str]) -> None:
        self.draft, self.identity, self.column = draft, identity, table.block.place[1]
        given = [each for each in draft.entries if each.name and each.text and each.track != "note"]
        self.cells = {(e.turn, *e.place, e.kind or e.says.get(e.track)): e.amount for e in given}
        self.players, self.first = _players(given), _first_turn(given)
        self.tracks = {each.track for each in draft.entries}.intersection((*SCORED, "pair"))
        self.has_turns = "turn" in table.keys.values() or self.first != FINAL
        self.is_single = len(self.players) == 1  # as where each player has a table

    @property
    def is_game(self) -> bool:
        """Whether it has turns or both tracks, unlike a table of scores or ranks alone."""
        return self.has_turns or "pair" in self.tracks or {"prestige"} < self.tracks

    def agrees(self, part: "_Part") -> bool:
        goes_on = part.first > max(self.first, 1)  # perhaps on another evening
        kinds = self.identity.keys() & part.identity.keys() - {"date" * goes_on, "marker" * goes_on}
        return all(self.identity[kind] == part.identity[kind] for kind in kinds)

    def takes(self, part: "_Part") -> bool:
        if not self.agrees(part):
            return False
        if not part.players or not self.players:
            return (
                part.draft.grid is self.draft.grid and part.identity.keys() <= self.identity.keys()
            )
        if self.players.isdisjoint(part.players):
            return self.is_single and part.is_single
        if not (part.tracks or part.players <= self.players):
            return False
        shared = part.cells.keys() & self.cells.keys()
        if (part.first == FINAL) == (self.first == FINAL):
            return not shared or part.first > max(self.first, 1)
        return self.players == part.players and all(self.cells[e] == part.cells[e] for e in shared)

    def fit(self, game: "_Part") -> tuple[int, ...]:
        """Rank a game that would take this part. The first that lacks its track has the claim."""
        lacks = bool(self.tracks) and self.tracks.isdisjoint(game.tracks)
        offset = self.column - game.column  # a table stands below its game, or on its right
        nearness = offset >= -1, -abs(offset)
        return game.players == self.players, lacks, -game.draft.line * lacks, *nearness

    def add(self, part: "_Part") -> None:
        self.draft.entries += part.draft.entries
        for own, others in zip(self.draft.facts, part.draft.facts, strict=True):
            kinds = {fact[1] for fact in own} - {MAYBE_ABOUT, "tag"}
            own += [fact for fact in others if fact[1] not in kinds and fact not in own]
        self.identity = part.identity | self.identity
        self.cells |= part.cells
        self.players |= part.players
        self.tracks |= part.tracks
        self.has_turns |= part.has_turns
        self.is_single &= part.is_single
        self.first = min({self.first, part.first} - {FINAL}, default=FINAL)


def drafts(grids: list[Grid], *, has_events: bool) -> list[Draft]:
    """Return the games on some worksheets. `has_events` says that others hold event sheets."""
    parts = [part for grid in grids for part in _parts(grid)]
    by_turn = {part.draft.grid for part in parts if part.has_turns}
    for grid in set(grids) - by_turn if by_turn or has_events else ():
        grid.skipped = "has only final totals"  # which repeat the results of the whole games
        grid.may_be_a_game = True
    games: list[_Part] = []
    named: dict[str, list[_Part]] = defaultdict(list)
    for part in sorted(parts, key=lambda part: bool(part.draft.grid.skipped)):
        entries, name = part.draft.entries, str([part.identity.get(e) for e in ("id", "game")])
        near = [*named[name][-_RECENT:], *games[-_RECENT:]]
        is_of_many = any(each.track == "title" and _OF_MANY.search(each.text) for each in entries)
        if part.draft.grid.skipped:
            own = {game for game in near if game.players == part.players and game.agrees(part)}
            for game in own if len(own) == 1 else ():
                game.draft.entries += (e for e in entries if e.track not in (*SCORED, "note"))
        elif is_of_many and games[1:] and not part.has_turns and not part.identity:
            _forget(entries)
        elif near := [game for game in near if game.takes(part)]:
            max(reversed(near), key=part.fit).add(part)
        else:
            games.append(part)
            named[name].append(part)
    _forget(each for game in games if not game.is_game for each in game.draft.entries)
    return [game.draft for game in games if game.is_game]


def _forget(entries: Iterable[ScoreCell]) -> None:
    """Take back the roles of rows that belong to no game, so that the user hears of them."""
    for each in entries:
        for column in each.row.cells:
            each.grid.roles.pop((each.line, column), None)


def _parts(grid: Grid) -> Iterator[_Part]:
    table, top, room = None, list[Fact](), MAX_ENTRIES
    for block in (blocks := cut(grid.rows, grid.name)):
        facts = [fact for row in block.titles if (fact := fact_in(row))]
        top = top if table else facts
        table, records = ScoreTable(grid, block, table, is_alone=not blocks[1:]), []
        for record in _records(table):
            records.append(record)
            if (room := room - 1 - len(record.entries)) < 0:
                message = f"This sheet is past the limit of {MAX_ENTRIES:,} rows and totals."
                grid.source.damage = BrokenSheetError(f"{message} Split it.", record.row.line)
                break
        for number, group in enumerate(_games(table, records)):
            line = group[0].row.line if number else max(block.headings.line, block.place[0])
            stated = _stated(table, group)
            try:
                layers = column_facts(stated), [] if facts is top else facts, top
            except UnreadableError as error:
                raise BrokenSheetError(str(error), line) from None
            identity = {kind: fold(text) for _, kind, text in facts if kind == "date"}
            identity |= {kind: fold(text) for kind, (_, text) in stated.items()}
            entries = [each for record in group for each in record.entries]
            first = next((each.game for each in entries if each.game), table.title.game)
            by_game: dict[str, list[ScoreCell]] = {first: []}  # as the headings name them
            for each in entries:
                by_game.setdefault(each.game or first, []).append(each)
            for game, own in by_game.items():
                draft = Draft(own, grid, line, [list(layer) for layer in layers])
                yield _Part(draft, table, identity | ({"name": game} if game else {}))
        if room < 0:
            return


def _records(table: ScoreTable) -> Iterator[_Record]:
    """Yield each row with the signs of a new game: a break, and turns that start again."""
    paragraph = restarts = turn = 0
    follows_remark = False
    for row, entries in table.entries():
        scored = next((each for each in entries if each.track in (*SCORED, "pair")), None)
        paragraph += row.apart or (follows_remark and scored is not None)
        follows_remark = not row.apart and any(
            e.track == "remark" and e.text[0] != "#" for e in entries
        )
        marks: dict[int | str, str] = {}
        if scored:
            marks = {at: e for at, e in {**row.merged, **row.cells}.items() if e != scored.word}
            marks["row"] = str(row.line)
            if scored.turn != FINAL:
                restarts, turn = restarts + (scored.turn < turn), scored.turn
        yield _Record(row, entries, marks | {"paragraph": str(paragraph), "restart": str(restarts)})


def _games(table: ScoreTable, records: list[_Record]) -> list[list[_Record]]:
    """Split a table's rows by each column or sign that tells games apart."""
    groups, keys = [records], table.keys
    signs: dict[int | str, str] = {at: kind for kind in MARKERS for at in keys if keys[at] == kind}
    signs |= {"row": "row"} if "name" in keys.values() and "turn" not in keys.values() else {}
    for sign, kind in (signs | {"paragraph": "paragraph", "restart": "restart"}).items():
        count = len(groups)
        groups = [part for group in groups for part in _split(group, sign, kind)]
        values = {each.marks[sign] for each in records if sign in each.marks}
        if (
            isinstance(sign, int)
            and kind in ("marker", "id")
            and len(groups) == count < len(values)
        ):
            table.pass_over(sign)  # such as the time of each turn
            table.grid.roles.update(((each.row.line, sign), UNREAD) for each in records)
    return sorted(groups, key=lambda group: group[0].row.line if group else 0)


def _split(records: list[_Record], sign: int | str, kind: str) -> list[list[_Record]]:
    """Split rows by a sign, if each group begins at the start and has players enough."""
    groups: dict[str, list[_Record]] = defaultdict(list)
    value = next((each.marks[sign] for each in records if sign in each.marks), "")
    for each in records:
        value = each.marks.get(sign, value)  # a blank is the same as above
        groups[value if kind == "id" else fold(value)].append(each)
    if kind == "game" or len(groups) < 2:
        return list(groups.values()) or [records]
    games: list[list[_Record]] = [[]]
    first = None  # the first turn of the last game
    for group in groups.values():
        entries = [each for record in group for each in record.entries if each.amount is not None]
        begins, players = _first_turn(entries), len(_players(entries))
        is_new = (
            first is None
            or begins == first
            or FINAL < min(begins, first) <= begins <= max(first, 1)
        )
        is_new = is_new or (kind == "id" and len(group) > 1)
        is_stray = kind == "paragraph" and players == 1 and begins == first == FINAL
        if players and is_new and not is_stray:
            if players < 2 or (kind == "restart" and all(e.turn != begins + 1 for e in entries)):
                return [records]
            games += [] if first is None else [[]]
            first = begins
        games[-1] += group
    return games


def _stated(table: ScoreTable, records: list[_Record]) -> dict[str, tuple[int, str]]:
    """Return what the columns say of a game, each with its line."""
    stated: dict[str, tuple[int, str]] = {}
    for at, kind in table.keys.items():
        cells = [(each.row.line, each.marks[at]) for each in records if at in each.marks]
        # A number of players says nothing that their names do not.
        if kind in MARKERS and cells and not (kind == "players" and cells[0][1].isdecimal()):
            _, first = stated[kind] = cells[0]
            for line, text in [cell for cell in cells if fold(cell[1]) != fold(first)][:1]:
                message = f"This game's {kind} is {quote(first)} above, and {quote(text)} here."
                table.grid.source.hint(line, "date", f"{message} The first is kept.")
    return stated


def _players(entries: Iterable[ScoreCell]) -> set[str]:
    return {fold(name) for name in {each.name for each in entries} if name and not is_summary(name)}


def _first_turn(entries: Iterable[ScoreCell]) -> int:
    turns = (each.turn for each in entries if each.amount is not None and each.turn != FINAL)
    return min(turns, default=FINAL)
