"""What each column of a table of scores holds, by its heading and the cells below it.

A layout says which of turn, player and track a column gives, and which the row gives, so long,
wide and sideways tables are all read alike.
"""

import re
from collections.abc import Sequence

from engine.words import fold, nearest, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.sheets.cells import Row, column_name, heading_key, is_error, restore
from kula_log.formats.sheets.header_facts import FACT_COLUMNS
from kula_log.formats.sheets.score_headings import is_sideways
from kula_log.formats.sheets.score_words import (
    DERIVED,
    KEYS,
    PAIR_ORDER,
    Label,
    is_date,
    is_missing,
    is_score,
    label,
    turn_in,
)

_VALUES = ("value", "points", "total", "amount", "score")
_PAIR_LIKE = re.compile(r"^[^/]*\d ?[/|] ?\W?\d+$|\d ?(prestige|vp)", re.IGNORECASE)


class Layout:
    """The columns of one table."""

    def __init__(self, headings: Row, title: str, sample: Sequence[Row], *, titled: bool) -> None:
        named = {column: heading_key(text) for column, text in headings.cells.items()}
        order = PAIR_ORDER.search(" ".join([*headings.cells.values(), title]))
        self.headings = headings
        self.sideways = is_sideways(headings)
        self.vp_first = bool(order and fold(order[1]) != "prestige")
        self.keys = {column: KEYS[key] for column, key in named.items() if key in KEYS}
        self.has_turns = self.sideways or "turn" in self.keys.values()
        self.rows_are_players = self.sideways or "player" in self.keys.values()
        self.values = {
            column: self._label(headings.cells[column])
            for column, key in named.items()
            if column not in self.keys and key not in FACT_COLUMNS
        }
        self.names: dict[str, int] = {}  # the column that names the player of a seat, by seat
        self.unread: list[int] = []
        self._sample = sample
        self._set_aside_extras(titled=titled or "track" in self.keys.values())

    @property
    def players(self) -> list[str]:
        counted = (value for value in self.values.values() if value.track != "derived")
        return list(dict.fromkeys(value.player for value in counted if value.player))

    def may_restart_at(self, row: Row) -> bool:
        """Whether these could be a new table's headings, and not a player who is called Turn."""
        turns = (row.cells.get(column) for column, key in self.keys.items() if key == "turn")
        return self.sideways or not any(text and turn_in(text) is not None for text in turns)

    def _label(self, text: str) -> Label:
        tidy = not self.sideways and {"player", "track"} <= set(self.keys.values())
        if tidy and heading_key(text) in _VALUES:
            return Label()
        if heading_key(text) in DERIVED:
            return Label(track="derived")
        return label(restore(text), turns=self.sideways)

    def _set_aside_extras(self, *, titled: bool) -> None:
        """Move the columns that hold no player's totals from `values` to `unread` or `names`."""
        seats = {
            heading_key(said.player) for said in self.values.values() if said.player and said.track
        }
        below = {column: self._cells(column) for column in self.values}
        has_pairs = any(_may_be_pair(text) for cells in below.values() for text in cells)
        for column, said in list(self.values.items()):
            cells = below[column]
            wordy = 2 * sum(map(is_score, cells)) < len(cells)
            if said.track == "derived":
                continue
            if self.rows_are_players:
                extra = said.player is not None
                self._require_no_slip(column)
            elif said.track:
                extra = said.player is None and bool(seats)  # as "Total VP"
            elif wordy and heading_key(said.player or "") in seats:
                self.names[heading_key(said.player or "")] = column
                del self.values[column]
                continue
            elif titled:
                extra = wordy
            else:  # without a track, a player's cells are pairs
                extra = not any(map(_may_be_pair, cells)) and (
                    bool(seats) or (bool(cells) and has_pairs)
                )
            if extra:
                del self.values[column]
                self.unread.append(column)
        # What stands to the left of the table without a heading is an index.
        first = min(self.headings.cells)
        self.unread += sorted({at for row in self._sample for at in row.cells if at < first})

    def _cells(self, column: int) -> list[str]:
        cells = (row.cells[column] for row in self._sample if column in row.cells)
        return [text for text in cells if not is_missing(text)]

    def _require_no_slip(self, column: int) -> None:
        """Refuse a heading that looks like a slip for one that the table lacks."""
        text = self.headings.cells[column]
        lacking = {"prestige", "vp"} - {said.track for said in self.values.values()}
        if self.values[column].player and (meant := nearest(text, lacking)):
            raise UnreadableError(
                f"Column {column_name(column)}'s heading {quote(text)} is unknown. Did you mean"
                f' "{meant}"? To leave the column out, put "#" before its heading.'
            )


def _may_be_pair(cell: str) -> bool:
    return bool(_PAIR_LIKE.search(cell)) or is_date(cell) or is_error(cell)
