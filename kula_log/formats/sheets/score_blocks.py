"""Cutting a sheet into blocks, each a table with its titles, at empty columns and at headings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import Final

from engine.end_words import is_abandoned
from engine.problems import UnreadableError
from kula_log.formats.sheets import score_words as words
from kula_log.formats.sheets.cells import BrokenSheetError, Row, heading_key
from kula_log.formats.sheets.header_facts import MAYBE_ABOUT, Fact, fact_above
from kula_log.formats.sheets.score_words import FINAL, SCORED, is_score, key_of, label, turn_in

SAMPLE: Final = 60  # rows below the headings that show what the columns hold
_MOST_STRIPS: Final = 40  # side by side
_MOST_TABLES: Final = 2_000  # above one another
_LABELS: Final = ("turn", "player", "track")  # the columns that label a row


@dataclass
class Block:
    headings: Row  # as one row
    keys: dict[int, str]  # the columns that hold no totals, with what they do hold
    heading_rows: list[Row]  # as they are written; none if a title cuts a table in two
    titles: list[Row]
    body: list[Row] = field(default_factory=list)  # with the remarks in it and below it

    @property
    def place(self) -> tuple[int, int]:
        return (self.heading_rows or self.titles)[0].line, min(self.headings.cells)


def cut(rows: list[Row], worksheet: str = "") -> list[Block]:
    """Return the tables in reading order. A worksheet's name may give their track."""
    titled = len(words.tracks_in(worksheet)) == 1
    blocks, loose = list[Block](), list[Row]()
    for strip in _strips(rows, titled):
        stacked = _stacked(strip, titled)
        loose += [] if stacked else strip
        for block in stacked:
            band = [*block.titles, *block.heading_rows, *block.body]
            has_neighbour = stacked[1:] and block.heading_rows and _strips(band, titled)[1:]
            blocks += cut(band, worksheet) if has_neighbour else [block]
    blocks.sort(key=lambda block: block.place)
    # What stands beside the tables may still say who won, or how they are to be read.
    for row in loose if blocks else ():
        above = [block for block in blocks[:SAMPLE] if block.headings.line <= row.line]
        if not above:
            blocks[0].titles.insert(0, row)
        elif not _scores(row):
            above[-1].body.append(Row(row.line, row.cells))
    return blocks


def text_of(row: Row) -> str:
    return " ".join(row.cells.values())


def fact_in(row: Row) -> Fact | None:
    with suppress(UnreadableError):
        return fact_above(row) if _scores(row) < 2 else None
    return None


def is_sideways(headings: Row) -> bool:
    """Whether the turns run across the sheet."""
    turns = (label(text, turns=True).turn for text in headings.cells.values())
    return any(turn not in (None, 0, FINAL) for turn in turns)


def _scores(row: Row) -> int:
    return sum(map(is_score, row.cells.values()))


def _slice(rows: Sequence[Row], start: int, stop: int) -> list[Row]:
    found, apart = [], False
    for row in rows:
        if cells := {at: text for at, text in row.cells.items() if start <= at < stop}:
            found.append(row._replace(cells=cells, apart=row.apart or apart))
        apart = not cells
    return found


def _strips(rows: list[Row], titled: bool) -> list[list[Row]]:
    """Cut where a column is empty or the headings begin again, unless the table only goes on."""
    used = {at for row in rows if len(row.cells) > 1 for at in row.cells}
    repeats = []
    for (start, first), *rest in (row.cells.items() for row in rows):
        if rest and key_of(first) in ("turn", "player", "game"):
            gap = next(at for at in count(start) if at not in used)
            repeats.append({at for at, text in rest if text == first and start + 2 < at < gap})
    again = set.intersection(*repeats) if repeats else set()
    starts = sorted({at for at in used if at - 1 not in used} | again)[1:]
    if not 0 < len(starts) < _MOST_STRIPS:
        return [rows]
    cuts, end = [0], max(max(row.cells) for row in rows) + 1
    for start, stop in pairwise([*starts, end]):
        left, right = _slice(rows, cuts[-1], start), _slice(rows, start, stop)
        if start in again or not _goes_on(left, right, start, titled):
            cuts.append(start)
    return [_slice(rows, start, stop) for start, stop in pairwise([*cuts, end])]


def _goes_on(left: list[Row], right: list[Row], column: int, titled: bool) -> bool:
    """Whether the columns on the right of an empty one lean on the labels of those on its left."""
    if all(len(row.cells) == 1 for row in left) or any(
        len(row.cells) > 1 and all(map(key_of, row.cells.values())) for row in left
    ):
        return True  # the left has only labels
    by_line = {row.line: row.cells for row in right}
    for block in _stacked(left, titled):
        headings = [by_line.get(row.line, {}) for row in block.heading_rows]
        heading = " ".join(cells[column] for cells in headings if column in cells)
        below = [by_line.get(row.line, {}).get(column) for row in block.body if _scores(row)]
        texts = [text for cells in headings for text in cells.values()]
        is_data = not is_sideways(block.headings) and any(map(is_score, texts))
        # As in "Winner | Ana", the first line of a box of facts.
        is_box = words.track_named(heading) == "winner" and any(
            not (key_of(text) or label(text).track) for text in texts
        )
        if (
            heading
            and not (is_data or is_box)
            and not any(key_of(text) in _LABELS for text in texts)
        ):
            numbers = [is_score(text) for text in below if text]
            is_known = (key_of(heading) or label(heading).track) and (numbers or heading[-1] != ":")
            if is_known or (numbers and all(numbers)):
                return True
    return False


def _stacked(rows: list[Row], titled: bool) -> list[Block]:
    """Cut at each row of headings, and at each title within a table."""
    blocks: list[Block] = []
    waiting: list[Row] = []  # the rows without totals since the last that had some
    at = 0
    while at < len(rows):
        row, last = rows[at], blocks[-1] if blocks else None
        block = _headed(rows, at, waiting[-1:], titled, last)
        is_data = last and not block and _scores(row) and not fact_in(row) and not _opens(row, last)
        if last and is_data and any(_opens(each, last) for each in waiting):
            block = Block(last.headings, last.keys, [], [])
        if block:
            waiting = [each for each in waiting if each not in block.heading_rows]
            footers = _footers(waiting, (block.heading_rows or [row])[0], last) if last else 0
            (last or block).body += waiting[:footers]
            block.titles, waiting = waiting[footers:], []
            blocks.append(block)
            if len(blocks) > _MOST_TABLES:
                message = f"This sheet is past the limit of {_MOST_TABLES:,} tables. Split it."
                raise BrokenSheetError(message, row.line)
        if is_data:
            blocks[-1].body += [*waiting, row]
            waiting = []
        elif not block:
            waiting.append(row)
            titled = titled or len(words.tracks_in(text_of(row))) == 1
        at += max(sum(each.line >= row.line for each in block.heading_rows), 1) if block else 1
    if blocks:
        blocks[-1].body += waiting
    return blocks


def _opens(row: Row, table: Block) -> bool:
    """Whether a row is the title of what follows: another game, track or turn."""
    column, first = next(iter(row.cells.items()))
    if table.keys.get(column) in ("note", "comment") or _scores(row) > 1:
        return False
    said = label(text_of(row), turns=True)
    if words.game_in(" ".join(text_of(row).split()[:3])):
        return not any(map(words.is_pair, row.cells.values())) and "winner" not in first.lower()
    is_lone = len(row.cells) == 1 and not said.player and not is_score(first)
    return is_lone and (
        said.track in SCORED or (bool(said.turn) and "turn" not in table.keys.values())
    )


def _footers(rows: list[Row], following: Row, table: Block) -> int:
    """Count the rows between two tables that belong to the upper one."""
    gaps = [at for at, row in enumerate([*rows, following]) if row.apart]
    for at, row in enumerate(rows):
        fact, text = fact_in(row), text_of(row)
        if _opens(row, table) or (fact and fact[1] != MAYBE_ABOUT):
            return at
        if gaps and (at >= gaps[-1] or (at >= gaps[0] and words.reading_words([text]))):
            return at
        closes = is_abandoned(text) or re.search(r"(?i)\b(winners?|wins|won)\b", text)
        if not (gaps or fact or closes or table.keys.get(min(row.cells)) == "note"):
            return at
    return len(rows)


def _headed(
    rows: list[Row], at: int, above: list[Row], titled: bool, last: Block | None
) -> Block | None:
    """Return an empty block if the headings of a table begin at this row."""
    row = rows[at]
    cells = list(row.cells.values())
    if len(cells) < 2 or (is_score(cells[0]) and not all(map(is_score, cells))):
        return None
    turns = [turn_in(text) for text in cells if is_score(text)]
    numbers = [turn or 0 for turn in turns[turns[:2] == [0, 1] :]]
    is_keyed = any(key_of(text) in ("turn", "player") for text in cells if not is_score(text))
    # Numbers in headings are turns. Without a key beside them, they must count up from 1.
    counts_up = numbers[:2] == [1, 2] and all(map(turn_in, cells[last is None :]))
    if 0 in numbers or numbers != sorted(numbers) or (numbers and not (is_keyed or counts_up)):
        return None
    if not is_keyed and not any(map(_scores, rows[at + 1 : at + 4])):
        return None
    written, headings = [row], row
    games = [text for each in above for text in each.cells.values() if words.game_in(text)]
    if games[1:] or (above and _has_twins(row) and not _is_title(above[0], row)):
        written, headings = [above[0], row], _joined(above[0], row)
    for lower in rows[at + 1 : at + 3]:
        if not _continues(headings, lower, is_keyed):
            break
        written, headings = [*written, lower], _joined(headings, lower)
    below = [each for each in rows[at + 1 : at + SAMPLE] if each.line > written[-1].line]
    sample = list(_sample(below))
    keys = _keys(headings, sample)
    block, kinds = Block(headings, keys, written, []), set(keys.values())
    labels = [label(text) for text in headings.cells.values()]
    if numbers and not (below and _scores(below[0]) and not is_score(text_of(below[0]))):
        return None
    if is_keyed:
        has_turns = "turn" in kinds or is_sideways(headings)
        return block if has_turns or titled or any(each.track for each in labels) else None
    # Nothing says that these are headings, so the rows below must.
    totals = {column for row in sample[:1] for column, text in row.cells.items() if is_score(text)}
    is_remark = cells[0][-1] == ":" or (last and words.track_named(cells[0]) == "winner")
    if is_remark or cells[200:] or len(headings.cells.keys() & totals) < 2 or _scores(below[0]) < 2:
        return None
    labels += (label(each.cells.get(column, "")) for each in sample for column in keys)
    tracks = {each.track for each in labels}
    has_both = "prestige" in tracks and tracks & {"vp", "points"}
    has_pairs = sum(map(words.is_pair, sample[0].cells.values())) > 1
    is_table = has_both or has_pairs or (titled and kinds & {"turn", "player", "game"})
    return block if is_table else None


def _sample(below: list[Row]) -> Iterator[Row]:
    for row in below:
        if _scores(row) > 1:
            yield row
        elif any(key_of(text) in ("turn", "player") for text in row.cells.values()):
            return


def _has_twins(headings: Row) -> bool:
    """Whether some headings are alike, so that another row must tell them apart."""
    keys = [heading_key(text) for text in headings.cells.values() if text[0] != "#"]
    return len(set(keys)) < len(keys)


def _is_title(row: Row, headings: Row) -> bool:
    return len(row.cells) == 1 and min(row.cells) <= min(headings.cells)


def _continues(headings: Row, row: Row, is_keyed: bool) -> bool:
    """Whether a row is the lower half of the headings, as "prestige, VP" under each name."""
    keyed = {at for at, text in headings.cells.items() if key_of(text) in _LABELS}
    same = all(row.cells.get(at, headings.cells[at]) == headings.cells[at] for at in keyed)
    rest = [text for at, text in row.cells.items() if at not in keyed]
    own = not is_keyed and any(key_of(text) in _LABELS for text in rest)  # it will take this row
    is_lower = _has_twins(headings) or sum(label(text).track in SCORED for text in rest) > 1
    is_lower = is_lower or _has_twins(row)
    return same and not own and is_lower and len(rest) > 1 and not any(map(is_score, rest))


def _joined(upper: Row, lower: Row) -> Row:
    """Make one row of two rows of headings. An upper one spans the blanks to its right."""
    cells, spanning = {}, ""
    for column in sorted(upper.cells.keys() | lower.cells.keys()):
        above, below = upper.cells.get(column, ""), lower.cells.get(column, "")
        own = [text for text in (below, above) if key_of(text)]
        said = label(above)
        spanning = "" if own and not (said.game or said.track) else above or spanning
        is_apart = words.track_named(below) == "winner" and not above
        cells[column] = own[0] if own else below if is_apart else f"{spanning} {below}".strip()
    return Row(lower.line, cells)


def _keys(headings: Row, sample: list[Row]) -> dict[int, str]:
    """Tell the columns that hold no totals: by their headings, or the first by what they hold."""
    first = sample[0].cells if sample else {}
    keys = {at: key for at, text in headings.cells.items() if (key := key_of(text))}
    keys = {
        at: key
        for at, key in keys.items()
        if key != "marker" or not words.is_pair(first.get(at, ""))
    }
    tracked = [said for said in map(label, headings.cells.values()) if said.track in SCORED]
    is_bare = tracked and not any(said.player for said in tracked) and not _has_twins(headings)
    lacks_names, counts = is_bare or is_sideways(headings), []
    for at, cell in list(first.items())[:4]:
        heading, said = headings.cells.get(at, ""), label(cell, turns=True)
        if label(heading).track in SCORED or (turn_in(heading) or 0) > 0:
            break
        may_label = heading == "#" or (is_bare and keys.get(at) == "players" and "," not in cell)
        if (at in keys and not may_label) or label(heading).track:
            continue
        if said.turn is not None:
            counts.append(at)
        elif said.game and not said.player:
            keys[at] = "game"
        elif said.track in SCORED and not said.player and "track" not in keys.values():
            keys[at] = "track"
        elif lacks_names and not is_score(cell) and "player" not in keys.values():
            keys[at] = "player"
    # Where rows are players or tracks, a count that never repeats is an index or a ranking.
    repeats = not {"player", "track"}.isdisjoint(keys.values())
    for at in [] if is_sideways(headings) else counts:
        cells = [each.cells[at] for each in sample if at in each.cells]
        turns = [turn for turn in map(turn_in, cells) if turn is not None and turn != FINAL]
        steady = turns[:1] in ([0], [1]) and all(b <= max(a + 1, 1) for a, b in pairwise(turns))
        spans_rows = len(cells) <= len(sample) // 2 or turns[1:2] == turns[:1]
        if steady and "turn" not in keys.values() and (spans_rows or not repeats):
            keys[at] = "turn"
    return keys
