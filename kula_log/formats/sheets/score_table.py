"""One block of a score sheet to entries, each with its turn, player and track.

The row gives some of those, the heading others and the title the rest, so long, wide and sideways
tables are all read alike.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean

from engine.events import Note
from engine.limits import MAX_NUMBER
from engine.problems import UnreadableError
from engine.words import fold, nearest, quote
from kula_log.formats.fields import build, whole_number
from kula_log.formats.notation import phrases
from kula_log.formats.notation.tokens import Words
from kula_log.formats.sheets import cells, score_words as words
from kula_log.formats.sheets.cells import Row, heading_key, restore
from kula_log.formats.sheets.score_blocks import SAMPLE, Block, fact_in, is_sideways, text_of
from kula_log.formats.sheets.score_grid import UNREAD, Grid, ScoreCell
from kula_log.formats.sheets.score_words import FINAL, SCORED, Label, is_score, label, turn_in
from kula_log.formats.vocabulary import TRACKS

_PAIR_LIKE = re.compile(r"^[^/]*\d ?[/|] ?\W?\d+$|\d ?(prestige|vp)", re.IGNORECASE)
_WITH_GAIN = re.compile(r"(\d+) ?\([+-]\d+\)|[+-]\d+ ?\((\d+)\)")  # "12 (+8)" or "+8 (12)"
_TOTAL = re.compile(r"(?i)\b(total|cumulative|running)$")
_SMALL_NUMBER = re.compile("[0-9]{1,9}")
_SEAT = re.compile(r"(player|name|p) ?\d?")


class ScoreTable:
    """A block's columns, and the reading of its rows. It may lean on the table `above`."""

    def __init__(
        self, grid: Grid, block: Block, above: "ScoreTable | None", *, is_alone: bool
    ) -> None:
        self.grid, self.block, self.keys = grid, block, dict(block.keys)
        self._headings, self._sideways = block.headings.cells, is_sideways(block.headings)
        self._values = {
            at: label(text, turns=self._sideways)
            for at, text in self._headings.items()
            if at not in self.keys
        }
        titles = [text_of(row) for row in block.titles if not fact_in(row)]
        self.title: Label = words.title_of(grid.name, titles, is_alone=is_alone)
        self.title = self.title.over(Label(track=above.title.track if above else ""))
        self._seats: dict[int, int] = {}  # the column that names a column's player
        self._carried, self._carried_word = Label(), ""
        self._sort_columns()
        own = words.reading_words([*self._footers(), grid.name, *titles])
        self.says: dict[str, str] = (above.passes_on if above else {}) | own
        if order := words.reading_words(self._headings.values()).get("order"):
            self.says["order"] = order
        # The words in one game's title may not hold for the next.
        doubts = dict.fromkeys(words.reading_words(filter(words.game_in, titles)), words.DOUBT)
        self.passes_on: dict[str, str] = self.says | doubts
        for row in block.heading_rows:
            grid.mark(row, "heading")

    def entries(self) -> Iterator[tuple[Row, list[ScoreCell]]]:
        """Yield each row with its entries. A row that cannot be read has one, with the fault."""
        for number, row in enumerate((*self.block.titles, *self.block.body)):
            whole = ScoreCell(self.grid, row, min(row.cells), "remark", text_of(row))
            try:
                if number < len(self.block.titles):
                    self._require_title(row)
                    yield row, [whole._replace(track="title")]
                else:
                    yield row, [whole] if self._is_remark(row) else self._read(row)
            except UnreadableError as error:
                self.grid.mark(row, "fault")
                yield row, [whole._replace(track="fault", fault=str(error))]

    def pass_over(self, column: int) -> None:
        self._values.pop(column, None)
        self.grid.unread_columns.add(column)
        self.grid.source.pass_over_column(self.block.headings, column)
        self.keys[column] = UNREAD

    def _sort_columns(self) -> None:
        """Set aside the columns that hold players' names, or no player's totals."""
        sample = [row.cells for row in self.block.body[:SAMPLE] if not self._is_remark(row)]
        below = {
            at: [row[at] for row in sample if at in row and not words.is_missing(row[at])]
            for at in self._headings
        }
        numeric = {at for at, own in below.items() if 2 * sum(map(is_score, own)) >= len(own) > 0}
        paired = {at for at in self._values if any(map(_may_be_pair, below[at]))}
        self._find_seats({at: self._headings[at] for at in below.keys() - numeric - paired})
        by_player = self._sideways or "player" in self.keys.values()
        is_tidy = by_player and not self._sideways and "track" in self.keys.values()
        # Where rows are players, the rest of a heading such as "Bonus VP" is nobody's name.
        has_owners = not by_player and any(e.player and e.track for e in self._values.values())
        has_track = (self.title.track or "track" in self.keys.values()) and not has_owners
        playing = paired or (numeric if has_track else set())  # what a name alone may head
        # Several columns such as "Total" or "Ana total" are each that of the gains on its left.
        totals = [at for at, e in self._values.items() if not e.track and _TOTAL.search(e.player)]
        lacking = {"prestige", "vp"} - {said.track for said in self._values.values()}
        for at, said in list(self._values.items()):
            if at in totals and at - 1 in self._values and totals[1:] and not self._sideways:
                self._values[at] = self._values[at - 1]._replace(kind=words.TOTALS)
            elif is_tidy and re.match("value|total|amount|points|score", fold(self._headings[at])):
                self._values[at] = Label()
            elif by_player and at in totals and self._multiplies_vp(at, sample):
                self._values[at] = Label(track="score")
            elif by_player and said.player:
                self._require_no_slip(at, lacking)
                self.pass_over(at)
            elif said.track in SCORED and has_owners and not said.player and at not in self._seats:
                self.pass_over(at)  # as "Total VP" beside the players' own
            elif not (by_player or said.track or at in playing) and (
                has_owners or (below[at] and playing)
            ):
                self.pass_over(at)
        for at in sorted({at for row in sample for at in row if at < min(self._headings)}):
            if at not in self.keys:  # an index
                self.pass_over(at)
        for at, heading in self._headings.items():
            if self.keys.get(at) == "turn" != words.key_of(heading):
                message = (
                    f'The column {quote(heading)} is read as the turns. Head it "turn" if that is'
                    ' right, or "game" if it numbers the games.'
                )
                self.grid.source.hint(self.block.headings.line, "turn-column", message)

    def _multiplies_vp(self, column: int, sample: list[dict[int, str]]) -> bool:
        """Whether a column holds whole multiples of the VP, as scores are."""
        vp = next((at for at, said in self._values.items() if said.track == "vp"), column)
        cells = ((row.get(column, ""), row.get(vp, "")) for row in sample)
        pairs = [(int(a), int(b)) for a, b in cells if all(map(_SMALL_NUMBER.fullmatch, (a, b)))]
        is_exact = all(total % (own or 1) == 0 for total, own in pairs)
        return len(pairs) > 1 and is_exact and any(total > own > 3 for total, own in pairs)

    def _find_seats(self, wordy: dict[int, str]) -> None:
        """Find the columns such as "Player 1" that name whose totals other columns hold."""
        by_key = {heading_key(text): at for at, text in wordy.items()}
        seats = [at for at, text in wordy.items() if _SEAT.fullmatch(heading_key(text))]
        for at, said in self._values.items():
            if said.track and said.player and heading_key(said.player) in by_key:
                self._seats[at] = by_key[heading_key(said.player)]
            elif said.track in SCORED and not said.player and seats[1:] and at > min(seats):
                self._seats[at] = max(seat for seat in seats if seat < at)
        for at in self._seats.values():
            self.keys[at] = "name"
            if not self._values.get(at, Label()).track:
                self._values.pop(at, None)

    def _require_no_slip(self, column: int, lacking: set[str]) -> None:
        if meant := nearest(text := self._headings[column], lacking):
            raise cells.BrokenSheetError(
                f"Column {cells.column_name(column)}'s heading {quote(text)} is unknown. Did you"
                f' mean "{meant}"? To leave the column out, put "#" before its heading.',
                self.block.headings.line,
            )

    def _footers(self) -> Iterator[str]:
        """Yield the remarks that may say how to read the table: those that name no player."""
        named = [at for at, key in self.keys.items() if key in ("player", "name")]
        data = [row for row in self.block.body[:SAMPLE] if len(row.cells) > 1]
        names = [row.cells.get(at, "") for row in data for at in named]
        names += (said.player for said in self._values.values())
        for row in self.block.body:
            is_lone = len(row.cells) == 1 and text_of(row)[0] != "#" and self._is_remark(row)
            if is_lone and not words.mentions(text_of(row), names):
                yield text_of(row)

    def _require_title(self, row: Row) -> None:
        """Refuse a row of the table that sorting has put above its headings."""
        totals = [at for at in self._values if row.cells.get(at, "").isdecimal()]
        for at, text in row.cells.items() if len(row.cells) > 2 and not fact_in(row) else ():
            is_player = self.keys.get(at) == "player" and totals[1:] and not words.is_summary(text)
            if is_player or (self.keys.get(at) == "turn" and text.isdecimal()):
                raise UnreadableError(
                    f"This row with {quote(text)} stands above the headings. Move it below them."
                )

    def _is_remark(self, row: Row) -> bool:
        own = (cell for cell in row.cells.items() if self.keys.get(cell[0]) not in words.MARKERS)
        column, first = next(own, next(iter(row.cells.items())))
        filled = [self._values[at] for at in row.cells if at in self._values]
        if self.keys.get(column) in ("note", "comment"):
            return False
        if words.track_named(first) in ("winner", "rank", "seat") and column not in self._values:
            return not any(said.player for said in filled)
        if (fact_in(row) and turn_in(first) is None) or (first[-1] == ":" and len(row.cells) < 3):
            return True
        return not any(
            (at in self._values and is_score(text))
            or (self.keys.get(at) == "turn" and turn_in(text) is not None)
            or self.keys.get(at) == "note"
            or (self.keys.get(at) == "player" and any(e.track == "winner" for e in filled))
            for at, text in row.cells.items()
        )

    def _said(self, row: Row) -> tuple[Label, str]:
        """Return the row's turn, player and track, and the word in place of its turn."""
        said, word, carried = Label(), "", self._carried
        for at, text in sorted({**row.merged, **row.cells}.items()):
            key = self.keys.get(at)
            if key == "turn" and not self._sideways:
                found = label(restore(text), turns=True)._replace(player="")
                if found.turn in (None, FINAL):
                    found, word = found._replace(turn=FINAL), restore(text)
                elif said.turn not in (None, FINAL, found.turn):
                    raise UnreadableError("This row has two turns. Give each a row of its own.")
                said = found.over(said)
            elif key == "player" and not self._sideways:
                said = said._replace(player=restore(text))
            elif key in ("turn", "player", "track"):
                found = label(restore(text))
                is_unknown = key == "track" and (found.player or not found.track)
                said = said.over(Label(track=UNREAD) if is_unknown else found)
            elif at == min(row.cells) and key in (*words.MARKERS, UNREAD) and _is_label(text):
                said, word = Label(FINAL, track=words.track_named(text)), text
        # As under a merged cell, a blank is the player or the turn above.
        is_later = (said.turn or 0) > (carried.turn or 0)
        if not said.player and (is_later or "track" in self.keys.values()):
            said = said._replace(player=carried.player)
        if said.turn is None and not {"player", "track"}.isdisjoint(self.keys.values()):
            said, word = said._replace(turn=carried.turn), self._carried_word
        self._carried, self._carried_word = said, word if said.turn == FINAL else ""
        return said, self._carried_word

    def _read(self, row: Row) -> list[ScoreCell]:
        said, word = self._said(row)
        if said.track == UNREAD:
            return []
        read: list[ScoreCell] = []
        if "turn" not in self.keys.values() or self._sideways:
            word = word or "final"
        for at, heading in self._values.items():
            text = row.cells.get(at, "")
            # A row of ranks or scores is that under any heading.
            place = heading.over(said) if said.track in ("", *SCORED) else said.over(heading)
            place = place.over(
                self.title._replace(track="") if words.PAIR.match(text) else self.title
            )
            name = restore(row.cells.get(self._seats.get(at, -1), place.player))
            turn = FINAL if place.turn is None else place.turn
            own = "total" if heading.turn == FINAL else word
            entry = ScoreCell(
                self.grid,
                row,
                at,
                place.track,
                text,
                turn,
                name,
                place.kind,
                place.game,
                own,
                self.says,
            )
            is_number = place.track in ("", *SCORED)
            read += _numbers(entry) if is_number else [entry] * bool(text)
            self.grid.roles[row.line, at] = (place.track or "pair") if is_number else "result"
        for at, text in row.cells.items():
            if at not in self.keys and at not in self._values:
                # A number here may be a nameless player's, or a cell that has slipped sideways.
                if is_score(text) and not _sums_up(text, read):
                    raise cells.no_heading(at, text)
                self.pass_over(at)
                del self.keys[at]  # so that the next is looked at too
            self.grid.roles.setdefault((row.line, at), self.keys.get(at, UNREAD))
            if self.keys.get(at) == "note":
                turn = 0 if self._sideways else FINAL if word else said.turn or 0
                note = build(Note, {"text": restore(text)})  # which holds it to its limit
                read.append(ScoreCell(self.grid, row, at, "note", note.text, turn, said.player))
        return read


def _numbers(entry: ScoreCell) -> list[ScoreCell]:
    """Return the entry once for each number in its cell, or with the reason why it has none."""
    try:
        text = restore(entry.text)
        if entry.track:
            both = _WITH_GAIN.fullmatch(text)
            by_track = {entry.track: both[1] or both[2] if both else text}
        elif not text or words.is_missing(text):
            by_track = {"prestige": text, "vp": text}
        elif words.DATE.fullmatch(text):
            raise UnreadableError(
                f'{quote(text)} is a date: a spreadsheet turns a pair such as "4/6" into one. Type'
                ' the pairs again as "4|6", or give prestige and VP a column each.'
            )
        elif pair := words.PAIR.fullmatch(text):
            by_track = {"prestige": pair[1].strip(), "vp": pair[2].strip()}
            entry = entry._replace(is_paired=True)
        elif any(word in TRACKS for word in re.findall(r"[a-z]+", fold(text))):
            phrase, sign = Words(" ".join(text.split())), "+" * text.startswith("+")
            by_track = {t: format(n, sign) for t, n in phrases.amounts(phrase, TRACKS).items()}
            phrase.finish("12 prestige 9 vp")
        else:
            raise UnreadableError(
                f"Is {quote(text)} under {quote(entry.name)} prestige or VP? Give each player two"
                ' columns, headed as in "Ana prestige" and "Ana VP", or write pairs as in "4|6".'
            )
    except UnreadableError as error:
        return [entry._replace(track=entry.track or "pair", fault=str(error))]
    return [_number(entry._replace(track=track, text=text)) for track, text in by_track.items()]


def _number(entry: ScoreCell) -> ScoreCell:
    if not entry.text or words.is_missing(entry.text):
        return entry
    # Half the limit, so that any difference is within it.
    whose, most = f"{entry.name or 'a player'}'s {entry.track}", MAX_NUMBER // 2
    try:
        return entry._replace(
            amount=whole_number(cells.plain_number(entry.text), whose, -most, most)
        )
    except UnreadableError as error:
        entry = entry._replace(fault=str(error))
    with suppress(ValueError):  # a fraction is no total, but may show that this is an average
        if abs(fraction := float(entry.text.replace(",", "."))) < most:
            return entry._replace(amount=fraction)
    return entry


def _is_label(text: str) -> bool:
    """Whether a cell labels its row, as "Total" and "Winner" do even in the column of dates."""
    return words.is_summary(text) or words.track_named(text) in ("winner", "rank")


def _may_be_pair(cell: str) -> bool:
    return bool(_PAIR_LIKE.search(cell) or words.DATE.fullmatch(cell)) or cells.is_error(cell)


def _sums_up(cell: str, row: list[ScoreCell]) -> bool:
    """Whether a cell holds nothing but sums or averages of the other numbers in its row."""
    groups = [[e.amount or 0 for e in row if track in (e.track, "")] for track in (*SCORED, "")]
    results = [0, *(result for group in groups if group for result in (sum(group), fmean(group)))]
    with suppress(ValueError):
        numbers = [float(part.replace(",", ".")) for part in re.split("[/|]", cell)]
        return all(any(abs(number - each) <= 0.5 for each in results) for number in numbers)
    return words.is_missing(cell) or cells.is_error(cell)
