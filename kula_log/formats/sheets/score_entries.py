"""Sifting the numbers on a score sheet, so that only players' running totals remain.

Sums, averages, unused seats and unplayed turns are told by their numbers as well as their labels.
Whatever is left out or doubtful gets a hint.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Final, NamedTuple, TypeVar

from engine.words import fold, quote
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.sheets.score_words import (
    FINAL,
    is_summary,
    may_be_summary,
    names_no_one,
    turn_in,
)

K = TypeVar("K")
Statistic = Callable[[list[float]], float]

_PROOF: Final = 4  # numbers that must fit a sum before chance is ruled out
_HOW_TO_SEAT = 'If it is a player, list the players above the headings, as in "Players: Ana, Ben".'


class Entry(NamedTuple):
    """One number on the sheet."""

    line: int
    turn: int  # FINAL in a row that has no turn's number
    name: str  # "" if the sheet gives none
    track: str
    amount: float = 0
    signed: bool = False  # written with a plus sign
    row_label: str = ""  # what stands in place of a turn's number
    fault: str = ""  # why it is no total; this matters only if the entry is kept


class Sifter:
    """One game's entries, and its names with the line on which each first stands."""

    def __init__(self, builder: GameBuilder) -> None:
        self.entries: list[Entry] = []
        self.names: dict[str, tuple[str, int]] = {}  # by key, in seat order
        self.gained: set[str] = set()  # the tracks that are written as gains
        self.gains: set[tuple[int, str, str]] = set()  # turn, player's key and track
        self._hint = builder.hint

    def sift(self, listed: set[str]) -> None:
        """Leave what counts. The names whose keys are `listed` are players in any case."""
        self._drop_unused_seats(listed)
        self._drop_summaries(listed)
        self._drop_unplayed_turns()
        self._add_up_signed_gains()
        self._drop_summary_rows()

    def _by_name(self) -> dict[str, list[Entry]]:
        return _grouped(self.entries, lambda entry: fold(entry.name))

    def _unseat(self, key: str, code: str, message: str) -> None:
        self._hint(self.names.pop(key)[1], code, message)
        self.entries = [entry for entry in self.entries if fold(entry.name) != key]

    def _drop_unused_seats(self, listed: set[str]) -> None:
        own = self._by_name()
        scoring = {key for key in own if any(entry.amount or entry.fault for entry in own[key])}
        for key, (name, line) in reversed(list(self.names.items())) if scoring else ():
            if key in scoring or key in listed or len(self.names) <= 2:
                continue
            if not own[key] or names_no_one(name) or is_summary(name):
                message = f"{quote(name)} has no points, and is left out as an unused seat."
                self._unseat(key, "unused-seat", message)
            else:
                message = (
                    f"{quote(name)} never scores, but counts as a player, which can change who is"
                    " eliminated. If the seat was not used, clear its zeros."
                )
                self._hint(line, "unused-seat", message)

    def _drop_summaries(self, listed: set[str]) -> None:
        """Leave out the names that stand for a sum or an average of the players."""
        for key, (name, _) in list(self.names.items()):
            if is_summary(name) and key not in listed and len(self.names) > 2:
                self._unseat(
                    key, "summary", f"{quote(name)} is not read as a player. {_HOW_TO_SEAT}"
                )
        for key, (name, line) in list(self.names.items()):
            own = self._by_name()
            if key in listed or not (what := self._statistic(key, own)):
                continue
            numbers = [entry for entry in own[key] if entry.amount]
            certain = len(numbers) >= _PROOF or any(entry.fault for entry in numbers)
            who = quote(name) if name else "What has no name"
            said = f"{who} is the {what} of the players' totals"
            if certain or not name or may_be_summary(name):
                self._unseat(key, "summary", f"{said}, and is not read. {_HOW_TO_SEAT}")
            else:
                message = f'{said}, but is read as a player. If it is none, call it "Total".'
                self._hint(line, "summary", message)

    def _statistic(self, key: str, own: dict[str, list[Entry]]) -> str | None:
        """Return what a name's numbers are of the other names', if they are anything."""
        order = list(self.names)
        at = order.index(key)
        statistics: dict[str, Statistic] = {"sum": sum}
        # A middling player may be the average by chance, but an average is not in the middle.
        if at == len(order) - 1 or any(entry.fault for entry in own[key]) or may_be_summary(key):
            statistics["average"] = fmean
        if may_be_summary(key):
            statistics |= {"highest": max, "lowest": min}
        for others in (order[:at], order[:at] + order[at + 1 :]):
            if len(others) < 2:
                continue
            entries = [entry for other in others for entry in own[other]]
            by_turn = _grouped(entries, lambda entry: (entry.turn, entry.track))
            for what, statistic in statistics.items():
                if _fits(own[key], lambda it: by_turn[it.turn, it.track], statistic):  # noqa: B023
                    return what
            by_track = _grouped(entries, lambda entry: entry.track)
            if _fits(own[key], lambda it: by_track[it.track], sum):  # noqa: B023
                return "sum"
        return None

    def _drop_unplayed_turns(self) -> None:
        """Leave out the turns of zeros that follow a turn with points."""
        turns = _grouped((entry for entry in self.entries if entry.turn > 0), lambda it: it.turn)
        scored = {turn for turn in turns if any(it.amount or it.fault for it in turns[turn])}
        # A lone zero is a player's total, and not a row that waits to be filled in.
        zeros = {
            turn
            for turn in turns.keys() - scored
            if scored and turn > min(scored) and len(turns[turn]) > 2
        }
        if zeros:
            message = f"Turn {min(zeros)} has only zeros. Such turns are taken as not filled in."
            self._hint(turns[min(zeros)][0].line, "unplayed-turn", message)
            self.entries = [entry for entry in self.entries if entry.turn not in zeros]
        last = [turns[turn] for turn in sorted(scored)[-3:]]
        totals = [[(it.name, it.track, it.amount) for it in turn] for turn in last]
        if len(last) == 3 and totals[0] == totals[1] == totals[2]:
            message = "No total changes in the last turns. If they were not played, clear them."
            self._hint(last[1][0].line, "unplayed-turn", message)

    def _add_up_signed_gains(self) -> None:
        """Take "+3" for a gain, and with it every number on a track that mostly has plus signs."""
        played = [entry for entry in self.entries if entry.turn > 0 and entry.amount > 0]
        if not (signed := [entry for entry in played if entry.signed]):
            return
        tracks = {
            track
            for track, entries in _grouped(played, lambda entry: entry.track).items()
            if 2 * sum(entry.signed for entry in entries) > len(entries)
        }
        which = "Where most numbers have plus signs, all" if tracks else "Numbers with plus signs"
        message = f"{which} are read as each turn's gains, and added up."
        self._hint(signed[0].line, "gains", message)
        self.gained = tracks
        self._add_up(lambda entry: entry.signed or entry.track in tracks)

    def _add_up(self, is_gain: Callable[[Entry], bool]) -> None:
        totals: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)  # then by turn
        before: dict[tuple[str, str], float] = defaultdict(float)
        added = []
        for entry in sorted(self.entries, key=lambda entry: entry.turn):
            if entry.turn != FINAL:
                place = fold(entry.name), entry.track
                if entry.turn not in totals[place]:  # or a repeated row would count twice
                    totals[place][entry.turn] = before[place]
                if is_gain(entry):
                    self.gains.add((entry.turn, *place))
                    entry = entry._replace(amount=totals[place][entry.turn] + entry.amount)
                before[place] = entry.amount
            added.append(entry)
        self.entries = sorted(added, key=lambda entry: entry.line)

    def _drop_summary_rows(self) -> None:
        """Of the rows with no turn's number, leave the final totals and those that are faulty."""
        unnumbered = (entry for entry in self.entries if entry.turn == FINAL)
        rows = _grouped(unnumbered, lambda entry: entry.row_label or entry.line)
        self.entries = [entry for entry in self.entries if entry.turn != FINAL]
        kept = [entry for row in rows.values() for entry in self._sifted_row(row)]
        self.entries += kept

    def _sifted_row(self, row: list[Entry]) -> list[Entry]:
        line, word = row[0].line, row[0].row_label
        final = bool(word) and turn_in(word) == FINAL
        played = sorted(self.entries, key=lambda entry: entry.turn)
        columns = _grouped(played, lambda entry: (fold(entry.name), entry.track))

        def fits(statistic: Statistic) -> bool:
            return _fits(row, lambda entry: columns[fold(entry.name), entry.track], statistic)

        if final and (not played or fits(_last)):
            return row
        if fits(sum) and not fits(_last):
            # Running totals seldom fall, and gains seldom rise throughout.
            steps = [b.amount - a.amount for it in columns.values() for a, b in pairwise(it)]
            if 4 * sum(step < 0 for step in steps) >= len(steps):
                message = "The turns add up to this row, so they are read as each turn's gains."
                self._hint(line, "gains", message)
                self.gained = {entry.track for entry in played}
                self._add_up(lambda _: True)
                return []
            if final and len({entry.turn for entry in played}) < 3:
                return row  # too few turns to tell, so that the difference is refused
            message = (
                "This row adds up the turns, which are read as running totals. If they are each"
                ' turn\'s gains, write them with plus signs, as in "+3".'
            )
        elif final:
            return row
        elif is_summary(word) or may_be_summary(word) or fits(_last) or fits(fmean):
            message = "This row sums up the turns above it, and is not read as a turn."
        elif word:
            return [row[0]._replace(fault=f"{quote(word)} is not a turn. Write its number.")]
        else:
            return [row[0]._replace(fault="This row has no turn. Fill it in.")]
        self._hint(line, "summary", message)
        return []


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], K]) -> dict[K, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups


def _last(amounts: list[float]) -> float:
    return amounts[-1]


def _fits(
    entries: Sequence[Entry], sources: Callable[[Entry], list[Entry]], statistic: Statistic
) -> bool:
    """Whether each number is the statistic of its sources, give or take rounding."""
    numbers = [entry for entry in entries if entry.amount]
    return bool(numbers) and all(
        abs(statistic([it.amount for it in sources(entry)] or [0]) - entry.amount) <= 0.5
        for entry in entries
        if entry.amount or not entry.fault
    )
