"""The totals on a score sheet, as the events of a game that would have led to them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import structs

from engine.events import TRACKS, Adjust, Change, End, Event, Gap, Has, Note, Resources, Rot
from engine.game import WINNER
from engine.header import Header, Holdings, Position
from engine.knowledge import NO_TOTALS
from engine.limits import MAX_NUMBER, MAX_PLAYERS
from engine.words import fold, join, nearest, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.fields import build
from kula_log.formats.game_builder import MAX_FAULTS, GameBuilder
from kula_log.formats.notation.header import player_names
from kula_log.formats.notation.tokens import Words, quoted
from kula_log.formats.sheets.cells import BrokenSheetError
from kula_log.formats.sheets.header_facts import Fact, read_header
from kula_log.formats.sheets.rows import Rows
from kula_log.formats.sheets.score_entries import Entry, Sifter
from kula_log.formats.sheets.score_words import FINAL
from kula_log.formats.sheets.stated_result import Statement, stated_winners

MAX_ROWS = 20_000
TOO_LONG = f"This game is past the limit of {MAX_ROWS:,} rows or turns in a score sheet."
_MAX_NAMES = 3 * MAX_PLAYERS  # sums and unused seats too
WHY = "score sheet"
CAUSE = "the score sheet stops here"


class Total(NamedTuple):
    line: int
    amount: int


class Scores:
    """Collects one game's totals in any order, then writes them into a builder."""

    def __init__(self, builder: GameBuilder, how_to_separate: str) -> None:
        self.finished = True
        self.statements: list[Statement] = []
        self.marked: set[tuple[int, str, str]] = set()  # as unknown: turn, player's key and track
        self.first_turn = MAX_NUMBER
        self.sifter = Sifter(builder)
        self._how_to_separate = how_to_separate
        self._builder = builder
        self._names = self.sifter.names
        self._turns: dict[int, dict[tuple[str, str], Total]] = {}  # then by player's key and track
        self._notes: dict[int, list[tuple[int, Note]]] = {}
        self._faults: dict[int, str] = {}  # the first on each line

    @property
    def is_full(self) -> bool:
        return len(self._faults) > MAX_FAULTS

    def refuse(self, line: int, message: str) -> None:
        self._faults.setdefault(line, message)

    def meet(self, line: int, name: str) -> None:
        if fold(name) not in self._names and len(self._names) == _MAX_NAMES:
            raise BrokenSheetError(self._too_many(name), line)
        self._names.setdefault(fold(name), (name, line))

    def add(self, entry: Entry) -> None:
        if len(self.sifter.entries) == _MAX_NAMES * MAX_ROWS:
            raise BrokenSheetError(TOO_LONG, entry.line)
        self.meet(entry.line, entry.name)
        self.sifter.entries.append(entry)
        if entry.turn != FINAL:
            self.first_turn = min(self.first_turn, entry.turn)

    def note(self, line: int, turn: int | None, text: str) -> None:
        self._notes.setdefault(turn or 0, []).append((line, build(Note, {"text": text})))

    def write(self, rows: Rows, *facts: list[Fact]) -> None:
        builder = self._builder
        self.sifter.sift(_listed([fact for layer in facts for fact in layer]))
        self._collect()
        try:
            if not self._faults:
                self._require_sense()
        except BrokenSheetError as error:
            self.refuse(error.line, str(error))
        names = ", ".join(quoted(name) for name, _ in self._names.values())
        if len(self._names) > 1 or not self._faults:
            read_header(builder, rows, *facts, [(builder.line, "players", f"players {names}")])
        if builder.header is not None:
            self._require_everyone(builder.header)
            builder.header = self._header(builder.header)
            if self.finished and not self._faults:
                self._state_winners(builder.header)
            stop = min(self._faults, default=None)
            events = self._result() if self._has_only_finals() else self._events(builder.header)
            for line, event in events:
                if builder.given_up or (stop is not None and line >= stop):
                    break
                builder.add(line, event)
        for line, message in sorted(self._faults.items()):
            builder.refuse(line, message)

    def _collect(self) -> None:
        """File the sifted entries by turn, and refuse those that are no totals."""
        for key in [key for key in self._names if key][MAX_PLAYERS:]:
            name, line = self._names.pop(key)
            self.refuse(line, self._too_many(name))
        self._names.pop("", None)
        for entry in self.sifter.entries:
            if entry.fault and (entry.track or not self._faults):  # a mistaken layout is told once
                self.refuse(entry.line, entry.fault)
            elif not entry.name:
                self.refuse(entry.line, "A total in this row has no player. Fill in the name.")
            elif not entry.fault and fold(entry.name) in self._names:
                self._file(entry)
        if self._has_only_finals():
            message = "The sheet gives only final totals, so the course of the game is unknown."
            self._builder.hint(self.sifter.entries[0].line, "final-totals", message)

    def _blanks(self) -> dict[str, dict[Any, tuple[int, ...]]]:
        played, gains = self._played(), self.sifter.gains
        blanks: dict[str, dict[Any, tuple[int, ...]]] = {}
        tracks = {track for totals in self._turns.values() for _, track in totals}
        for key, (name, _) in self._names.items() if played else ():
            for track in tracks:
                turns, known = [], True
                for turn in range(played[0], played[-1] + 1):
                    total = (turn, key, track)
                    if total in gains or (track in self.sifter.gained and total not in self.marked):
                        known = known and turn in self._turns
                    else:
                        known = (key, track) in self._turns.get(turn, {})
                    turns += [turn] * (not known)
                if any(at > played[-1] and rest == [key, track] for at, *rest in self.marked):
                    turns.append(played[-1])
                if (key, track) in self._turns.get(FINAL, {}):
                    turns = [turn for turn in turns if turn != played[-1]]
                blanks.setdefault(name, {})[track] = tuple(turns)
        return blanks

    def _state_winners(self, header: Header) -> None:
        last: dict[tuple[str, str], Total] = {}
        for turn in (0, *self._played(), FINAL):
            last.update(self._turns.get(turn, {}))
        totals = {
            name: (last[fold(name), "prestige"].amount, last[fold(name), "vp"].amount)
            for name in header.players
            if (fold(name), "prestige") in last and (fold(name), "vp") in last
        }
        line, winners = stated_winners(self.statements, totals, header.rules)
        if winners:
            self._builder.winners, self._builder.mentions[WINNER] = winners, line

    def _file(self, entry: Entry) -> None:
        line, name, amount = entry.line, entry.name, int(entry.amount)
        if abs(amount) > MAX_NUMBER // 2:  # so that any difference is within the limit
            self.refuse(line, f"{amount:,} is past the limit of {MAX_NUMBER // 2:,}.")
            return
        totals = self._turns.setdefault(entry.turn, {})
        first = totals.setdefault((fold(name), entry.track), Total(line, amount))
        if first.amount == amount:
            return
        namesakes = f"If two players are called {quote(name)}, tell them apart."
        if first.line == line:
            self.refuse(line, f"This row gives {name}'s {entry.track} twice. {namesakes}")
        else:
            self.refuse(
                line,
                f"Line {first.line} already gives {name} {first.amount} {entry.track} for this"
                f" turn. Check the turn. {namesakes} {self._how_to_separate}",
            )

    def _too_many(self, name: str) -> str:
        return (
            f"With {quote(name)} there are more than {MAX_PLAYERS} players. Check the names."
            f" {self._how_to_separate}"
        )

    def _has_only_finals(self) -> bool:
        return self._turns.keys() == {FINAL}

    def _played(self) -> list[int]:
        return sorted(turn for turn in self._turns if turn > 0)

    def _header(self, header: Header) -> Header:
        held: dict[str, dict[str, int]] = {}
        for (key, track), total in self._turns.get(0, {}).items():
            held.setdefault(self._names[key][0], {})[track] = total.amount
        seated = set(map(fold, header.players))
        for key, (name, line) in self._names.items():
            if key not in seated:  # for the engine to refuse, even if the totals never move
                held.setdefault(name, {})
                self._builder.mentions[name] = line
        # A position, even an empty one, is what tells the engine to expect no opening.
        position = Position(
            (self._played() or [1])[0], {name: build(Holdings, it) for name, it in held.items()}
        )
        resources = any(
            track in ("fish", "shells") for totals in self._turns.values() for _, track in totals
        )
        start = Resources() if resources else None  # the totals include what was dealt
        blanks = {} if self._faults else self._blanks()
        return structs.replace(
            header, score_sheet=True, position=position, start=start, blanks=blanks
        )

    def _events(self, header: Header) -> Iterator[tuple[int, Event]]:
        now = {place: total.amount for place, total in self._turns.get(0, {}).items()}
        played, line, reached = self._played(), self._builder.line, False
        notes = dict(self._notes)
        yield from notes.pop(0, ())
        for turn in range(played[0], played[-1] + 1) if played else ():
            totals = self._turns.get(turn, {})
            for key, (name, _) in self._names.items():
                given = {track: totals[key, track] for track in TRACKS if (key, track) in totals}
                moved: dict[str, Any] = {
                    t: total.amount - now.get((key, t), 0) for t, total in given.items()
                }
                if any(moved.values()):
                    first_line = min(total.line for total in given.values())
                    yield first_line, Adjust((Change(name, why=WHY, **moved),))
            now.update({place: total.amount for place, total in totals.items()})
            line = max((total.line for total in totals.values()), default=line)
            if not totals:
                yield line, Note(NO_TOTALS.format(turn=turn))
            yield from notes.pop(turn, ())
            most = max(now.get((key, "prestige"), 0) for key in self._names)
            reached = header.rules.ends_at(most)
            goes_on = turn < played[-1] or not self.finished or bool(self._faults)
            yield line, Rot(stood=reached and goes_on)
        for remaining in notes.values():
            yield from remaining
        if played and self.finished and not reached and not self._faults:
            yield line, End(CAUSE)

    def _result(self) -> Iterator[tuple[int, Event]]:
        """Yield a game that was all missed but for its totals, so that no turn is invented."""
        finals, line = self._turns[FINAL], self._builder.line
        yield line, Gap()
        for key, (name, line) in self._names.items():
            totals = {str(t): finals[key, t].amount for t in TRACKS if (key, t) in finals}
            yield line, build(Has, {"player": name, **totals})
        for notes in self._notes.values():
            yield from notes
        if self.finished:
            yield line, End("the score sheet has only final totals")

    def _require_sense(self) -> None:
        """Refuse what shows only in the whole sheet, and would otherwise give a wrong result."""
        played, latest = self._played(), {}
        if not self._names:
            message = "This score sheet has no players. Add a row for each turn and player."
            raise BrokenSheetError(message, self._builder.line)
        if played and played[-1] - played[0] > MAX_ROWS:
            raise BrokenSheetError(TOO_LONG, self._builder.line)
        for turn in (FINAL,) if self._has_only_finals() else (0, *played):
            latest.update(self._turns.get(turn, {}))
        for key, (name, line) in self._names.items() if latest else ():
            if twin := self._misspelt(key):
                message = f"{quote(name)} never shares a turn with {quote(twin)}. Spell them alike."
                raise BrokenSheetError(message, line)
            if lacks := [track for track in ("prestige", "vp") if (key, track) not in latest]:
                raise BrokenSheetError(_lacking(name, lacks), line)
        for (key, track), final in self._turns.get(FINAL, {}).items():
            if final.amount != (last := latest.get((key, track), Total(0, 0)).amount):
                raise BrokenSheetError(
                    f"{self._names[key][0]} ends on {final.amount} {track} here, but on {last} in"
                    " the last turn. Write running totals, or put a plus sign before each turn's"
                    " gains, and give every row its turn.",
                    final.line,
                )

    def _require_everyone(self, header: Header) -> None:
        """Refuse a listed player with no totals, who would be eliminated in another's place."""
        seated = {fold(name): name for name in header.players}
        # Beside a stranger, the likely cause is a misspelling, which the engine names.
        if self._turns and not self._faults and self._names.keys() < seated.keys():
            absent = next(name for key, name in seated.items() if key not in self._names)
            self.refuse(self._builder.line, _lacking(absent, ["prestige", "vp"]))

    def _misspelt(self, key: str) -> str | None:
        """Return a like name that takes this one's place in every turn that lacks it."""
        present = [{name for name, _ in totals} for totals in self._turns.values()]
        earlier = list(self._names)[: list(self._names).index(key)]
        apart = [one for one in earlier if not any({key, one} <= names for names in present)]
        twin = nearest(key, apart)
        return self._names[twin][0] if twin else None


def _listed(facts: list[Fact]) -> set[str]:
    """Return the keys of the players that the sheet lists. A faulty list is refused later."""
    with suppress(UnreadableError):
        for _, kind, text in facts:
            if kind == "players":
                return set(map(fold, player_names(Words(" ".join(text.split())))))
    return set()


def _lacking(name: str, tracks: list[str]) -> str:
    return (
        f"The sheet gives no {join(tracks, 'or')} for {quote(name)}. A result needs both: check the"
        " name, or write 0."
    )
