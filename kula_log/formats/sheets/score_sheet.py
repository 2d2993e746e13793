"""A score sheet, with totals by turn and player, to games."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Final

from engine.game import Game
from engine.knowledge import POINTS
from engine.words import fold, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.sheets import score_headings
from kula_log.formats.sheets.cells import (
    BrokenSheetError,
    Row,
    heading_key,
    is_error,
    no_heading,
    restore,
)
from kula_log.formats.sheets.header_facts import MAYBE_ABOUT, Budget, Fact, GameColumns, fact_above
from kula_log.formats.sheets.rows import Rows
from kula_log.formats.sheets.score_cells import read_cell, sums_up
from kula_log.formats.sheets.score_entries import Entry
from kula_log.formats.sheets.score_events import MAX_ROWS, TOO_LONG, Scores
from kula_log.formats.sheets.score_layout import Layout
from kula_log.formats.sheets.score_words import (
    DASHES,
    DERIVED,
    FINAL,
    PAIR,
    Label,
    is_missing,
    is_score,
    is_summary,
    label,
    lone_track,
    turn_in,
)
from kula_log.formats.sheets.stated_result import RESULT_WORDS, Statement

_SAMPLE: Final = 60  # rows that show what a column holds
_GAME_TITLE = re.compile(r"(game|match|playtest|session) (no )?\d+( .*)?")


def read_games(
    facts: list[Fact], above: list[Row], headings: Row, rows: Rows, path: str | None
) -> Iterator[Game]:
    sheet = _Sheet(facts, above, headings, rows, path)
    try:
        sheet.begin_table(headings, above[-1] if above else None)
        for row in rows:
            yield from sheet.take(row)
            if sheet.builder.given_up or sheet.scores.is_full:
                break
    except BrokenSheetError as error:
        sheet.scores.refuse(error.line, str(error))
    sheet.pass_over_remarks(at_end=True)
    yield sheet.finish()


class _Sheet:
    def __init__(
        self, facts: list[Fact], above: list[Row], headings: Row, rows: Rows, path: str | None
    ) -> None:
        self._facts, self._rows, self._path = facts, rows, path
        self._title = " ".join(text[:200] for row in above for text in row.cells.values())
        self._games = GameColumns(headings.cells, rows)
        self._track = next(filter(None, map(lone_track, reversed(above))), None)
        self._remarks: list[Row] = []  # the rows without totals since the last that had some
        self._previous = headings
        self._begin(headings.line)
        for row in above:
            self._names_winner(row)

    def _names_winner(self, row: Row) -> bool:
        word, _, names = ": ".join(row.cells.values()).partition(":")
        if says := RESULT_WORDS.get(heading_key(word)) == "winner" and len(row.cells) < 3:
            self.scores.statements.append(Statement(row.line, "winner", "", names.strip(": ")))
        return says

    def _state_results(self, row: Row, said: Label, word: str) -> None:
        layout = self._layout
        labels = [
            word,
            *(row.cells.get(at, "") for at, key in layout.keys.items() if key == "track"),
        ]
        of_row = next(filter(None, (RESULT_WORDS.get(heading_key(text)) for text in labels)), None)
        for column, text in row.cells.items():
            heading = layout.headings.cells.get(column, "")
            name = layout.values.get(column, Label()).player or said.player or ""
            own = heading_key(heading).removeprefix(heading_key(name)).strip()
            if (kind := of_row or RESULT_WORDS.get(own)) and column not in layout.keys:
                name = row.cells.get(layout.names.get(heading_key(name), -1), name)
                self.scores.statements.append(Statement(row.line, kind, name, text))

    def take(self, row: Row) -> Iterator[Game]:
        """Read a row, and yield the game before it if it begins another."""
        previous, self._previous = self._previous, row
        self._budget.spend(row, self.builder)
        self._row_count += 1
        if self._row_count > MAX_ROWS:
            raise BrokenSheetError(TOO_LONG, row.line)
        try:
            if headings := self._as_headings(row):
                if score_headings.needs_upper(headings) and self._remarks[-1:] == [previous]:
                    self._remarks.pop()
                yield from self._after_remarks(row.line, new_table=True)
                self.begin_table(headings, previous)
            elif self._follows_totals(previous, row) and self._takes_about(row):
                pass
            elif not self._is_remark(row):
                yield from self._after_remarks(row.line, new_table=False)
                yield from self._read(row)
        except BrokenSheetError:
            raise
        except UnreadableError as error:
            self.scores.refuse(row.line, str(error))

    def finish(self) -> Game:
        self.scores.write(self._rows, self._games.facts(), self._own_facts, self._facts)
        self._games.next_game()
        return self.builder.finish()

    def pass_over_remarks(self, *, at_end: bool = False) -> None:
        for row in self._remarks:
            if at_end and self._takes_about(row):
                continue
            text = quote(" ".join(row.cells.values()))
            self.builder.hint(
                row.line, "unread-row", f"The row {text} has no totals, and is not read."
            )
        self._remarks = []

    def _takes_about(self, row: Row) -> bool:
        """Give the game above a row that begins with "about", and say whether this was one."""
        if (fact := _fact_in(row)) and fact[1] == MAYBE_ABOUT:
            self._own_facts.append(fact)
            return True
        return False

    def _begin(self, line: int) -> None:
        self.builder, self._budget = GameBuilder(self._path, line), Budget()
        self.scores, self._row_count = Scores(self.builder, self._games.how_to_separate), 0
        self._own_facts: list[Fact] = []
        self._carried_word = ""
        self._carried = Label()  # a blank under a merged cell means the same as above

    def _as_headings(self, row: Row) -> Row | None:
        if not self._layout.may_restart_at(row):
            return None
        if score_headings.is_headings(row):
            return row
        below = self._rows.ahead(score_headings.SAMPLE)
        return score_headings.inferred_headings(row, below, titled=self._track is not None)

    def begin_table(self, headings: Row, previous: Row | None) -> None:
        self._previous = headings
        if previous and score_headings.needs_upper(headings):
            headings = score_headings.joined(previous, headings)
        for _ in range(2):
            if any(score_headings.continues_headings(headings, row) for row in self._rows.ahead(1)):
                headings = score_headings.joined(headings, next(self._rows))
        sample = takewhile(
            lambda row: not score_headings.is_headings(row), self._rows.ahead(_SAMPLE)
        )
        scored = [row for row in sample if sum(map(is_score, row.cells.values())) > 1]
        headings = score_headings.with_keys(headings, scored)
        try:
            self._layout = Layout(headings, self._title, scored, titled=self._track is not None)
        except UnreadableError as error:
            raise BrokenSheetError(str(error), headings.line) from None
        self._carried, self._carried_word = Label(), ""
        for column in self._layout.unread:
            self._rows.pass_over_column(headings, column)

    def _is_remark(self, row: Row) -> bool:
        """Take a row that has neither a turn nor totals, and say whether this was one."""
        first, *rest = row.cells.values()
        if not rest and first.startswith("#") and not is_error(first):
            self.builder.comment(row.line)
        elif track := lone_track(row):
            self._track = track
        elif not rest and heading_key(first) in ("unfinished", "abandoned"):
            self.scores.finished = False
        elif self._says_nothing(row) and self._names_winner(row):
            self._state_results(row, Label(), first)
        elif self._says_nothing(row) or self._states_fact(row):
            if RESULT_WORDS.get(heading_key(first)):
                self._state_results(row, Label(), first)
            self._remarks.append(row)
        else:
            return False
        return True

    def _follows_totals(self, previous: Row, row: Row) -> bool:
        """Whether a row without totals has no blank row and no remark between it and the table."""
        adjoins = row.line == previous.line + 1 and not self._remarks
        return adjoins and self._says_nothing(row)

    def _states_fact(self, row: Row) -> bool:
        return (
            sum(map(is_score, row.cells.values())) < 2
            and (fact := _fact_in(row)) is not None
            and fact[1] != MAYBE_ABOUT  # which may begin a note or a name
            and not self._layout.rows_are_players
        )

    def _says_nothing(self, row: Row) -> bool:
        for column, text in row.cells.items():
            key = self._layout.keys.get(column)
            if column in self._layout.values and is_score(text):
                return False
            if key == "turn" and turn_in(text) is not None:
                return False
            if key in ("note", "comment"):
                return False
        return _is_game_title(row) or self._games.columns.keys().isdisjoint(row.cells)

    def _after_remarks(self, line: int, *, new_table: bool) -> Iterator[Game]:
        """Begin another game if the rows just passed are its title or its facts."""
        facts = {row.line: fact for row in self._remarks if (fact := _fact_in(row))}
        titles = [row.line for row in self._remarks if _is_game_title(row)]
        if titles or (new_table and any(kind != MAYBE_ABOUT for _, kind, _ in facts.values())):
            if self.scores.sifter.entries:
                yield self.finish()
                self._begin(line)
            self._own_facts = list(facts.values())
            self._remarks = [row for row in self._remarks if row.line not in {*facts, *titles}]
        self.pass_over_remarks()

    def _read(self, row: Row) -> Iterator[Game]:
        layout = self._layout
        row, word = self._without_row_label(row)
        said = self._said(row)
        if said.turn is None:
            restarts = len(row.cells) > 1 and (layout.sideways or not layout.has_turns)
        else:
            restarts = said.turn <= self.scores.first_turn
        row_per_game = (
            bool(layout.names) and not layout.has_turns and bool(self.scores.sifter.entries)
        )
        if row_per_game or self._games.begins_game(row, restarts=restarts):
            yield self.finish()
            self._begin(row.line)
        row = self._games.take(row, self.builder)
        self._state_results(row, said, word)
        if not row.cells or said.track == "derived" or heading_key(word) in DERIVED:
            return
        if not word and not layout.has_turns:
            word = "final"
        if word:
            said = said._replace(turn=FINAL)
        # A turn spans rows only where they have players or tracks, and a player only tracks.
        kinds = set(layout.keys.values())
        if said.turn is None and kinds & {"player", "track"}:
            said, word = said._replace(turn=self._carried.turn), self._carried_word
        if said.player is None and "track" in kinds:
            said = said._replace(player=self._carried.player)
        self._carried, self._carried_word = said, word
        self._totals(row, said, word)

    def _without_row_label(self, row: Row) -> tuple[Row, str]:
        """Take out a word such as "Total" that stands in place of the row's turn."""
        turns = [at for at, key in self._layout.keys.items() if key == "turn" and at in row.cells]
        if self._layout.sideways:
            return row, ""
        places = [at for at in turns if turn_in(row.cells[at]) in (None, FINAL)]
        if not turns:
            beside = [*self._games.columns, *self._layout.unread]
            places = [at for at in beside if is_summary(row.cells.get(at, ""))]
        cells = {at: text for at, text in row.cells.items() if at not in places}
        return Row(row.line, cells), restore(row.cells[places[0]]) if places else ""

    def _said(self, row: Row) -> Label:
        """Return the turn, player and track that the row itself gives."""
        said, sideways = Label(), self._layout.sideways
        for column, key in self._layout.keys.items():
            if not (text := row.cells.get(column)) or key in ("note", "comment"):
                continue
            if key != "player" and heading_key(text) in DERIVED:
                return Label(track="derived")
            if key == "player" and not sideways:
                said = said.over(Label(player=restore(text)))
            elif key == "turn" and not sideways:
                if said.turn not in (None, turn_in(text)):
                    raise UnreadableError("This row has two turns. Give each a row of its own.")
                said = said.over(Label(turn_in(text)))
            else:
                found = label(restore(text))
                if key == "track" and (found.player or not found.track):
                    message = f"{quote(text)} is not prestige or VP, so this row is not read."
                    self.builder.hint(row.line, "unread-row", message)
                    found = Label(track="derived")
                said = said.over(found)
        return said

    def _totals(self, row: Row, said: Label, word: str) -> None:
        layout = self._layout
        seated = {
            seat: restore(row.cells[at]) for seat, at in layout.names.items() if at in row.cells
        }
        for name in [said.player] if said.player else layout.players:  # even with no total
            self.scores.meet(row.line, seated.get(heading_key(name), name))
        entries: list[Entry] = []
        unheaded = {}
        for column, text in row.cells.items():
            key = layout.keys.get(column)
            if key == "comment":
                self.builder.comment(row.line)
            elif key == "note":
                self.scores.note(row.line, said.turn, restore(text))
            elif column in layout.values:
                place = layout.values[column].over(said)
                name = seated.get(heading_key(place.player or ""), place.player or "")
                entries += self._cell(row.line, place._replace(player=name), text, word)
            elif not key and column not in (*layout.unread, *layout.names.values()):
                unheaded[column] = text
        for column, text in unheaded.items():
            # Any other number may be a nameless player's, or a cell that has slipped sideways.
            if is_score(text) and not sums_up(text, entries):
                raise no_heading(column, text)
            self._rows.pass_over_column(layout.headings, column)
        for entry in entries:
            self.scores.add(entry)

    def _cell(self, line: int, place: Label, text: str, word: str) -> Iterator[Entry]:
        if place.track == "derived" or text in DASHES:
            return
        if is_missing(text):
            for track in [place.track or self._track] if place.track or self._track else POINTS:
                self.scores.marked.add((place.turn or 0, fold(place.player or ""), track or ""))
            return
        if place.turn == FINAL and not word:
            word = "final"
        turn = FINAL if place.turn is None else place.turn
        track = place.track or ("" if PAIR.fullmatch(text) else self._track) or ""
        entry = Entry(line, turn, place.player or "", track, row_label=word)
        yield from read_cell(text, entry, vp_first=self._layout.vp_first)


def _fact_in(row: Row) -> Fact | None:
    with suppress(UnreadableError):
        return fact_above(row)
    return None


def _is_game_title(row: Row) -> bool:
    return bool(_GAME_TITLE.fullmatch(heading_key(" ".join(row.cells.values()))))
