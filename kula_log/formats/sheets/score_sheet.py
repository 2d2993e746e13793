"""A plain score sheet, with running totals by turn and player, to games."""

import re
from collections.abc import Iterator
from itertools import chain

from engine.game import Game
from engine.words import fold, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.fields import whole_number
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation import phrases
from kula_log.formats.notation.tokens import Words
from kula_log.formats.sheets import score_layout
from kula_log.formats.sheets.cells import BrokenSheetError, Row, heading_key, no_heading, restore
from kula_log.formats.sheets.header_facts import Budget, Fact, GameColumns
from kula_log.formats.sheets.score_events import MAX_ROWS, TOO_LONG, Scores
from kula_log.formats.sheets.score_layout import DERIVED, Label, Layout, label, turn_in
from kula_log.formats.vocabulary import TRACKS

_PAIR = re.compile(r"([^/]+)/([^/]+)")
_NO_ENTRY = ("-", "–", "—")


def read_games(
    facts: list[Fact], above: list[Row], headings: Row, rows: Iterator[Row], path: str | None
) -> Iterator[Game]:
    sheet = _Sheet(facts, above, headings, path)
    try:
        for row in chain([headings], rows):
            yield from sheet.take(row)
            if sheet.builder.given_up or sheet.scores.is_full:
                break
    except BrokenSheetError as error:
        sheet.scores.refuse(error.line, str(error))
    yield sheet.finish()


class _Sheet:
    def __init__(
        self, facts: list[Fact], above: list[Row], headings: Row, path: str | None
    ) -> None:
        self._facts, self._path = facts, path
        self._title = " ".join(text[:200] for row in above for text in row.cells.values())
        self._games = GameColumns(headings.cells)
        self._previous = above[-1] if above else None
        self._track = next(filter(None, map(score_layout.lone_track, reversed(above))), None)
        self._headings: Row | None = None  # waiting to see whether a second row of them follows
        self._layout: Layout | None = None
        self._begin(headings.line)

    def take(self, row: Row) -> Iterator[Game]:
        """Read a row, and yield the game before it if it begins another."""
        previous, self._previous = self._previous, row
        self._budget.spend(row, self.builder)
        self._rows += 1
        if self._rows > MAX_ROWS:
            raise BrokenSheetError(TOO_LONG, row.line)
        if self._headings and score_layout.continues_headings(self._headings, row):
            self._headings = score_layout.joined(self._headings, row)
            return
        layout = self._settle()
        if score_layout.is_headings(row) and (layout is None or layout.may_restart_at(row)):
            upper = previous if score_layout.needs_upper(row) else None
            self._headings = score_layout.joined(upper, row) if upper else row
        elif layout is not None:
            if self._games.begins_game(row):
                yield self.finish()
                self._begin(row.line)
            try:
                self._read(self._games.take(row), layout)
            except BrokenSheetError:
                raise
            except UnreadableError as error:
                self.scores.refuse(row.line, str(error))

    def finish(self) -> Game:
        self._settle()
        self.scores.write(self._games.facts(), self._facts)
        self._games.next_game()
        return self.builder.finish()

    def _begin(self, line: int) -> None:
        self.builder, self._budget = GameBuilder(self._path, line), Budget()
        self.scores, self._rows = Scores(self.builder), 0
        self._carried = Label()  # a blank under a merged cell means the same as above

    def _settle(self) -> Layout | None:
        if headings := self._headings:
            self._headings, self._carried = None, Label()
            try:
                self._layout = Layout(headings, self._title)
            except UnreadableError as error:
                self.builder.give_up(headings.line, str(error))
                self._layout = None
        return self._layout

    def _read(self, row: Row, layout: Layout) -> None:
        if not row.cells:
            return
        first = next(iter(row.cells.values()))
        if first.startswith("#") and restore(first) and len(row.cells) == 1:
            self.builder.comment(row.line)
        elif track := score_layout.lone_track(row):
            self._track = track
        elif heading_key(first) == "unfinished" and len(row.cells) == 1:
            self.scores.finished = False
        elif (said := self._row_label(row, layout)).track != "derived":
            self._totals(row, said, layout)

    def _row_label(self, row: Row, layout: Layout) -> Label:
        said = Label()
        for column, key in layout.keys.items():
            if not (text := row.cells.get(column)) or key in ("note", "comment"):
                continue
            if key != "player" and heading_key(text) in DERIVED:
                return Label(track="derived")
            if key == "player" and not layout.sideways:
                said = said.over(Label(player=restore(text)))
            elif key == "turn" and not layout.sideways:
                if (turn := turn_in(text)) is None:
                    raise UnreadableError(f"{quote(text)} is not a turn. Write its number.")
                if said.turn not in (None, turn):
                    raise UnreadableError("This row has two turns. Give each a row of its own.")
                said = said.over(Label(turn))
            else:
                found = label(restore(text))
                if key == "track" and (found.player or not found.track):
                    raise UnreadableError(
                        f'{quote(text)} is not a track. Write "prestige" or "VP".'
                    )
                said = said.over(found)
        # A turn spans rows only where they have players or tracks, and a player only tracks.
        kinds = set(layout.keys.values())
        self._carried = said = said.over(
            Label(
                self._carried.turn if kinds & {"player", "track"} else None,
                self._carried.player if "track" in kinds else None,
            )
        )
        return said.over(Label(track=self._track))

    def _totals(self, row: Row, said: Label, layout: Layout) -> None:
        for name in [said.player] if said.player else layout.players:  # even with no total
            self.scores.meet(row.line, name)
        for column, text in row.cells.items():
            key = layout.keys.get(column)
            if key == "comment":
                self.builder.comment(row.line)
            elif key == "note":
                self.scores.note(row.line, said.turn, restore(text))
            elif key is None:
                if column not in layout.values:
                    raise no_heading(column, text)
                place = layout.values[column].over(said)
                if place.track != "derived" and text not in _NO_ENTRY:
                    self._cell(row.line, place, restore(text), layout)

    def _cell(self, line: int, place: Label, text: str, layout: Layout) -> None:
        if place.turn is None or place.player is None:
            missing = "turn" if place.turn is None else "player"
            raise UnreadableError(f"The total {quote(text)} has no {missing}. Fill it in.")
        if place.track:
            totals = {place.track: whole_number(text, f"{place.player}'s {place.track}")}
        elif pair := _PAIR.fullmatch(text):
            tracks = ("vp", "prestige") if layout.vp_first else ("prestige", "vp")
            totals = {
                track: whole_number(part, f"{place.player}'s {track}")
                for track, part in zip(tracks, pair.groups(), strict=True)
            }
        elif any(word in TRACKS for word in re.findall(r"[a-z]+", fold(text))):
            words = Words(" ".join(text.split()))
            totals = phrases.amounts(words, TRACKS)
            words.finish("12 prestige 9 vp")
        else:
            raise BrokenSheetError(
                f"Is {quote(text)} under {quote(place.player)} prestige or VP? Head the columns as"
                ' in "Ana prestige" and "Ana VP". If this is not a score sheet, move the file.',
                line,
            )
        for track, total in totals.items():
            self.scores.total(line, place.turn, place.player, track, total)
