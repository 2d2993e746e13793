"""One log that several devices record into. Each entry is saved once, however often it is sent."""

import secrets
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import takewhile
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from engine.events import Enhance, Event, Gift, KulaEvent, Note, Reciprocate
from engine.game import Game
from engine.problems import IllegalEventError, KulaError
from engine.replay import Replay, replay
from engine.rules import Rules
from engine.words import count
from kula_log.recording import corrections
from kula_log.recording.live_game import LiveGame
from kula_log.recording.recorder import NoGameError, Recorder
from kula_log.recording.resuming import require_recordable
from kula_log.recording.screen import new_game, plans
from kula_log.recording.screen.changes import (
    Add,
    Begin,
    Change,
    Entry,
    HeaderForm,
    Redo,
    Tidy,
    Undo,
)
from kula_log.recording.screen.island_places import with_all_islands
from kula_log.recording.screen.plans import Plan
from kula_log.recording.screen.receipts import Receipt, Receipts
from kula_log.recording.screen.view import Json, game_view, rules_view
from kula_log.render.board.map_layout import Point

_MOST_UNDONE: Final = 200


class DoubtError(KulaError):
    """An entry that is saved only if the scribe insists."""


class _Step(NamedTuple):
    """A way back, or forward again, which is open while the game has this `digest`."""

    digest: str
    leads_to: Game
    words: str


class SharedLog:
    """Its methods may be called from any thread."""

    def __init__(self, path: Path) -> None:
        require_recordable(path)
        self.path = path
        self._lock = threading.Lock()
        self._recorder: Recorder | None = None
        self._receipts = Receipts(path)
        self._digest = ""  # of the game, if there is one
        self._places: dict[str, Point] = {}
        self._undone: deque[_Step] = deque(maxlen=_MOST_UNDONE)
        self._done: deque[_Step] = deque(maxlen=_MOST_UNDONE)
        self._views: dict[bool, Json] = {}  # the latest, for recording and for watching
        self._run = secrets.token_hex(4)  # so that no version outlives a restart

    def view(self, known: str, rows: int, *, watching: bool = False) -> Json | None:
        """Return what the screen shows, or None if the device has that version already."""
        with self._lock:
            self._catch_up()
            version = f"{self._run}-{self._digest}-{len(self._receipts.saved)}-{rows}"
            if version == known:
                return None
            # Every device asks for the same news at about the same time.
            if not known or self._views.get(watching, {}).get("version") != version:
                self._views[watching] = {"version": version} | self._view(rows, watching)
            return self._views[watching]

    def result(self) -> Replay:
        with self._lock:
            self._catch_up()
            return replay(self._table.game)

    def preview(self, change: Change) -> Json:
        """Say what a change would do, or why it cannot be made."""
        with self._lock:
            shown: Json = {}
            try:
                self._catch_up()
                if isinstance(change, HeaderForm):
                    rules = new_game.chosen_rules(self.path, self._rules, change)
                    shown["rules"] = rules_view(rules)
                plan = self._plan(change)
            except KulaError as error:
                return shown | {"refusal": _refusal(error)}
            said = ("words", "pegs", "cautions", "effects")
            return shown | {"base": self._digest} | {part: getattr(plan, part) for part in said}

    def save(self, entry: Entry) -> Json:
        """Save an entry unless it is saved already. A `refusal` means that it is not in the log."""
        with self._lock:
            try:
                self._catch_up()
                return {"notice": self._save(entry)}
            except KulaError as error:
                return {"refusal": _refusal(error)}

    @property
    def _table(self) -> LiveGame:
        if self._recorder is None:
            raise KulaError(f"{self.path.name} holds no game yet.")
        return self._recorder.table

    @property
    def _rules(self) -> Rules | None:
        return self._table.header.rules if self._recorder else None

    def _catch_up(self) -> None:
        if self._recorder:
            self._recorder.refresh()
        else:
            with suppress(NoGameError):
                self._recorder = Recorder(self.path)
        self._digest = self._table.game.digest if self._recorder else ""
        self._receipts.catch_up()

    def _view(self, rows: int, watching: bool) -> Json:
        game = None
        if self._recorder:
            self._places = self._all_places(self._table)
            game = game_view(self._table, self._places, rows, notes=not watching)
        return {
            "base": self._digest,
            "seen": len(self._receipts.saved),
            "log": self.path.name,
            "store": _short_hash(bytes(self.path.absolute())),
            "watching": watching,
            "game": game,
            "ruleSets": [] if watching else list(new_game.rule_sets(self.path, self._rules)),
            "mayUndo": bool(game and (self._table.events or self._open_step(self._done))),
            "mayRedo": bool(self._open_step(self._undone)),
            "notices": list(self._recorder.notices) if self._recorder else [],
        }

    def _save(self, entry: Entry) -> str:
        if self._is_saved(entry):
            return ""
        change, content = entry.change, ""
        if type(change) is Add:
            events = plans.events_of(self._table, change)
            content = _short_hash(msgspec.json.encode(events))
            if not entry.insist and self._is_twin(entry, content):
                return "Another device had just saved the same, so it was written once."
            if not entry.insist:
                self._require_same_moment(entry, events)
        elif entry.base != self._digest:
            raise KulaError("The game changed before this arrived. Look at it, and try again.")
        plan = self._plan(change)
        if plan.misspelt and not entry.insist:
            raise DoubtError(plan.misspelt)

        before = self._table.game if self._recorder else None
        kinds = tuple(event.type for event in plan.added)
        receipt = Receipt(entry.id, entry.device, self._digest, plan.game.digest, kinds, content)
        self._receipts.begin(receipt)
        self._write(change, plan)
        if isinstance(change, Tidy):
            self._places = with_all_islands(self._table, {})
        else:
            tapped = getattr(change, "places", {})
            self._places = self._all_places(self._table, tapped)
        moved = {n: p for n, p in self._places.items() if self._receipts.places.get(n) != p}
        self._receipts.finish(msgspec.structs.replace(receipt, places=moved))

        if before is None or isinstance(change, Begin | Tidy):
            return ""
        self._remember(change, _Step(receipt.after, before, plan.words))
        if plan.added:
            return ""
        did = {Undo: "Taken back", Redo: "Put back"}.get(type(change), "Saved")
        totals = corrections.moved_totals(replay(before), replay(plan.game))
        return "\n".join([f"{did}: {plan.words}", *totals])

    def _is_saved(self, entry: Entry) -> bool:
        receipt = self._receipts.by_id.get(entry.id)
        if receipt is None or receipt.done:
            return receipt is not None
        # The write failed, or the server was stopped in the middle of it.
        if self._digest == receipt.before or entry.insist:
            return False
        if self._digest != receipt.after:
            raise DoubtError("Saving this was interrupted. Look whether it is in the log already.")
        self._receipts.finish(receipt)
        return True

    def _is_twin(self, entry: Entry, content: str) -> bool:
        """Whether another device added the same events while this entry was being made."""
        latest_first = reversed(self._receipts.saved[entry.begun :])
        since_a_correction = takewhile(lambda receipt: receipt.kinds, latest_first)
        return any(r.content == content and r.device != entry.device for r in since_a_correction)

    def _require_same_moment(self, entry: Entry, events: Sequence[Event]) -> None:
        """Hold back an entry that was so long on its way that it could land in the wrong place."""
        if all(isinstance(event, Note) for event in events):
            return
        passed = {"rot", "gap", "end"}
        if any(isinstance(event, KulaEvent) for event in events):
            passed.add("deliver")
        for receipt in self._receipts.saved[entry.seen :]:
            by_another = receipt.device != entry.device
            if by_another and (not receipt.kinds or passed.intersection(receipt.kinds)):
                raise DoubtError("Another device moved the game on before this arrived.")

    def _plan(self, change: Change) -> Plan:
        if isinstance(change, Begin):
            if self._recorder and not self._table.state.finished_by:
                raise KulaError("A game is under way in this log. End it first.")
            header = new_game.header_of(self.path, self._rules, change)
            about = [f"Rules: {header.rules.label}"]
            if header.board:
                about.append(f"The map has {count(len(header.board.islands), 'island')}.")
            return Plan(Game(header), f"A new game for {', '.join(header.players)}", pegs=about)
        if isinstance(change, Tidy):
            return Plan(self._table.game, "The map is laid out afresh")
        if not isinstance(change, Undo | Redo):
            return plans.plan(self._table, change)
        if step := self._open_step(self._done if isinstance(change, Undo) else self._undone):
            return Plan(step.leads_to, step.words)
        if isinstance(change, Redo) or not self._table.events:
            raise KulaError(f"There is nothing to {type(change).__name__.lower()}.")
        # These events were there before this server, or came from the prompt.
        events = self._table.events
        handed_over = isinstance(events[-1], Gift | Reciprocate)
        last = 2 if handed_over and isinstance(events[-2], Enhance) else 1
        words = "; ".join(map(self._table.wording, events[-last:]))
        return Plan(Game(self._table.header, events[:-last]), words)

    def _write(self, change: Change, plan: Plan) -> None:
        if self._recorder is None or isinstance(change, Begin):
            another = self._recorder is not None
            self._recorder = Recorder(self.path, plan.game.header, another=another)
            return
        self._recorder.notices.clear()
        if plan.added:
            self._recorder.append(*plan.added)
        elif plan.game != self._table.game:
            self._recorder.revise(plan.game)

    def _remember(self, change: Change, way_back: _Step) -> None:
        if isinstance(change, Undo):
            if self._open_step(self._done):
                self._done.pop()
            self._undone.append(way_back)
            return
        if isinstance(change, Redo):
            self._undone.pop()
        else:
            self._undone.clear()
        self._done.append(way_back)

    def _open_step(self, steps: deque[_Step]) -> _Step | None:
        return steps[-1] if steps and steps[-1].digest == self._digest else None

    def _all_places(
        self, table: LiveGame, tapped: dict[str, tuple[int, int]] | None = None
    ) -> dict[str, Point]:
        return with_all_islands(table, self._places | self._receipts.places, tapped)


def _refusal(error: KulaError) -> Json:
    if isinstance(error, IllegalEventError):
        return {"message": error.cause, "mayStand": error.may_stand}
    return {"message": str(error), "mayInsist": isinstance(error, DoubtError)}


def _short_hash(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()
