"""A game's running totals under one reading of its score sheet."""

from collections import defaultdict
from collections.abc import Collection
from typing import Final

from engine.knowledge import POINTS
from engine.limits import MAX_NUMBER
from engine.result import placings
from engine.rules import Rules
from engine.words import quote
from kula_log.formats.sheets.score_grid import HOW_TO_SEPARATE, Draft, Place, ScoreCell
from kula_log.formats.sheets.score_words import FINAL, GAINS, is_summary, may_be_summary, turn_in

_LAST_TURN: Final = 25  # the most prestige by which a last turn plausibly passes the track's end


class Totals:
    """The totals if the plain numbers on the tracks in `gains` are each turn's gains."""

    def __init__(self, draft: Draft, gains: Collection[str], rules: Rules) -> None:
        self.turns: dict[int, dict[Place, tuple[ScoreCell, int]]] = {}
        self.last: dict[Place, int] = {}
        self.blanks: dict[Place, list[int]] = defaultdict(list)  # the turns with no known total
        self._draft, self._gains, self._rules = draft, gains, rules
        self._faults: list[tuple[ScoreCell, str]] = []
        numbers, tracks = draft.numbers, sorted({each.track for each in draft.numbers})
        self._finals = [each for each in numbers if each.turn == FINAL]
        self._cells: dict[tuple[int, Place], list[ScoreCell]] = defaultdict(list)
        for each in draft.entries:
            if each.track in tracks and not each.fault:
                self._cells[each.turn, each.place].append(each)
        self.played = sorted({each.turn for each in numbers if each.turn > 0 and not each.fault})
        self._seen = {turn for turn, _ in self._cells}
        # A last turn with nothing but question marks was played, and nobody knows how it ended.
        end = max(self.played, default=0)
        after = [e.text for e in draft.entries if e.turn > end and e.track in tracks and e.text]
        self._is_open = bool(after) and all("?" in text for text in after)
        for place in ((key, track) for key in draft.names for track in tracks):
            self._add_up(place)

    def _add_up(self, place: Place) -> None:
        total, is_known, has_gains = 0, self.played[:1] == [1], place[1] in self._gains
        for turn in [0, *range(self.played[0], self.played[-1] + 1)] if self.played else [0]:
            cells, read = self._cells.get((turn, place), []), dict[bool, ScoreCell]()
            for each in (each for each in cells if each.amount is not None):
                is_gain = each.kind == GAINS if each.kind else has_gains or each.text[0] == "+"
                if (first := read.setdefault(is_gain and turn > 0, each)).amount != each.amount:
                    self._faults.append((each, _twice(first, each)))
            gain, stated = read.get(True), read.get(False)
            total += int(gain.amount or 0) if gain else 0
            if stated:
                if gain and is_known and stated.amount != total:
                    said = (
                        f"{stated.name}'s gains come to {total} {place[1]}, and not to this total."
                    )
                    self._faults.append((stated, f"{said} Correct one of them."))
                total, is_known = int(stated.amount or 0), True
            elif turn and not gain:  # among gains, an empty cell or a dash is none
                is_none = not any(each.text.strip("-–— ") for each in cells)
                is_known &= has_gains and is_none and turn in self._seen
            if gain and abs(total) > MAX_NUMBER // 2:
                self._faults.append((gain, f"The gains are past the limit of {MAX_NUMBER // 2:,}."))
            if given := stated or gain:
                self.turns.setdefault(turn, {})[place], self.last[place] = (given, total), total
            if turn and (not is_known or (self._is_open and turn == self.played[-1])):
                self.blanks[place].append(turn)

    @property
    def ends(self) -> list[tuple[int, int]]:
        """Each player's last prestige and VP."""
        last = {each.place: int(each.amount or 0) for each in self._finals} | self.last
        return [
            (last.get((key, "prestige"), 0), last.get((key, "vp"), 0)) for key in self._draft.names
        ]

    @property
    def leaders(self) -> list[bool]:
        return [each.rank == 1 for each in placings(self._rules, self.ends)]

    @property
    def reaches_the_end(self) -> bool:
        return any(self._rules.ends_at(prestige) for prestige, _ in self.ends)

    @property
    def passes_the_end(self) -> bool:
        """Whether the game would have been over before it got here."""
        earlier = (self.turns[turn].items() for turn in self.played[:-1] if turn in self.turns)
        prestige = [n for turn in earlier for (_, track), (_, n) in turn if track == POINTS[0]]
        return any(map(self._rules.ends_at, prestige + [n - _LAST_TURN for n, _ in self.ends]))

    @property
    def told(self) -> str:
        ends = zip(self._draft.names.values(), self.ends, strict=True)
        return ", ".join(
            f"{each.name} has {prestige} prestige and {vp} VP" for each, (prestige, vp) in ends
        )

    def close(self) -> None:
        """Take this reading: refuse what is wrong with it, and read the rows that have no turn."""
        for each, message in self._faults:
            self._draft.refuse(each, message)
        rows = defaultdict(list)
        for each in self._finals:
            rows[each.word or each.line].append(each)
        for row in rows.values():
            if not self.played or not self._takes_summary(row):
                self._take_final(row)

    def _takes_summary(self, row: list[ScoreCell]) -> bool:
        """Deal with a row that holds no final totals, and say whether this was one."""
        first, word = row[0], row[0].word
        is_last = all(each.amount == self.last.get(each.place) for each in row)
        is_sum = not is_last and all(
            each.amount
            == sum(e.amount or 0 for turn in self.played for e in self._cells[turn, each.place])
            for each in row
        )
        if is_sum:
            message = "This row adds up running totals. If they are gains, say so in a title."
            self._draft.hint(first, "summary", message)
        elif turn_in(word) == FINAL:
            return False
        elif is_last or is_summary(word) or may_be_summary(word):
            self._draft.hint(
                first, "summary", "This row sums up the turns, and is not read as one."
            )
        elif word:
            self._draft.refuse(first, f"{quote(word)} is not a turn. Write its number.")
        else:
            self._draft.refuse(first, "This row has no turn. Fill it in.")
        self._draft.drop(row)
        return True

    def _take_final(self, row: list[ScoreCell]) -> None:
        """Let final totals stand for the last turn's, if those are blank or only lack a bonus."""
        turn, scores = max(self.played, default=FINAL), placings(self._rules, self.ends)
        is_score = [e.amount for e in row if e.track == "vp"] == [e.score for e in scores]
        has_label = row[0].word in row[0].row.cells.values() and "total" not in row[0].word.lower()
        for each in row:
            amount, last = int(each.amount or 0), self.last.get(each.place)
            said = f"{each.name} ends on {amount} {each.track} here, but the turns give {last}."
            if turn in self.blanks[each.place]:
                self.blanks[each.place].pop()
            elif last is None or last == amount:
                pass
            elif turn == FINAL:
                self._draft.refuse(
                    each, _twice(self.turns.get(turn, {}).get(each.place, [each])[0], each)
                )
            elif has_label and amount > last and each.track not in self._gains and not is_score:
                self._draft.hint(each, "bonus", f"{said} The rest is a bonus in the last turn.")
            else:
                advice = (
                    'Correct one of them, write a bonus as a turn of its own, or say "running'
                    f' totals" or "gains" in a title. {HOW_TO_SEPARATE}'
                )
                self._draft.refuse(each, f"{said} {advice}")
            if last != amount:
                self.turns.setdefault(turn, {})[each.place] = (each, amount)
                self.last[each.place] = amount


def _twice(first: ScoreCell, second: ScoreCell) -> str:
    namesakes = f"If two players are called {quote(second.name)}, tell them apart."
    if first.line == second.line:
        return (
            f"This row gives {second.name}'s {second.track} twice. {namesakes} If one column holds"
            ' totals and the other gains, head them as in "Total VP" and "VP gained".'
        )
    return (
        f"Line {first.line} already gives {second.name} {first.amount} {second.track} for this"
        f" turn. Check the turn. {namesakes} {HOW_TO_SEPARATE}"
    )
