"""One log that several devices record into. Each entry is saved once, however often it is sent."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

from engine.events import Enhance, Event, Gift, Note, Reciprocate
from engine.game import Game
from engine.problems import IllegalEventError, KulaError
from engine.replay import Replay, replay
from engine.rules import Rules
from engine.words import count
from kula_log.recording import corrections
from kula_log.recording.live_game import LiveGame
from kula_log.recording.log_text import require_recordable
from kula_log.recording.recorder import LogChangedError, NoGameError, Recorder
from kula_log.recording.screen import changes, new_game, plans
from kula_log.recording.screen.changes import Add, Begin, Change, Entry, Offered, Tidy
from kula_log.recording.screen.island_places import with_all_islands
from kula_log.recording.screen.journal import Step, VersionHistory
from kula_log.recording.screen.plans import Plan
from kula_log.recording.screen.snapshots import Snapshot, came_in, changed_lines
from kula_log.recording.screen.view import Json, game_view, rules_view
from kula_log.render.board.map_layout import Point

_DID: Final = {"undo": "Taken back", "withdraw": "Taken back", "redo": "Put back"}


class DoubtError(KulaError):
    """An entry that is saved only if the scribe insists."""


class SharedLog:
    """Its methods may be called from any thread. Only `save` writes to the log."""

    def __init__(self, path: Path) -> None:
        require_recordable(path)
        self.path = path
        self._lock = threading.Lock()
        self._recorder: Recorder | None = None
        self._interrupted: Sequence[Event] = ()  # as the recorder was told
        self._journal = VersionHistory(path)
        self._places: dict[str, Point] = {}
        self._views: dict[bool, Json] = {}  # the latest, for recording and for watching

    def view(self, known: str, rows: int, *, watching: bool = False) -> Json | None:
        """Return what the screen shows, or None if the device has that version already."""
        with self._caught_up():
            notices = tuple(self._recorder.notices if self._recorder and not watching else ())
            version = f"{self._journal.version}-{rows}-{hash(notices)}"
            if version == known:
                return None
            # Every device asks for the same news at about the same time.
            if not known or self._views.get(watching, {}).get("version") != version:
                view = self._view(rows, watching)
                self._views[watching] = {"version": version, "notices": notices} | view
            return self._views[watching]

    def result(self) -> Replay:
        with self._caught_up():
            return replay(self._table.game)

    def preview(self, change: Change) -> Json:
        """Say what a change would do, or why it cannot be made."""
        with self._caught_up():
            shown: Json = {}
            try:
                if isinstance(change, changes.HeaderForm):
                    rules = new_game.chosen_rules(self.path, self._rules, change)
                    shown["rules"] = rules_view(rules)
                plan = self._plan(change)
            except KulaError as error:
                return shown | {"refusal": _refusal(error)}
            parts = ("words", "pegs", "cautions", "effects") if plan else ()
            said = {part: getattr(plan, part) for part in parts}
            return shown | said | {"base": self._journal.version}

    def save(self, entry: Entry) -> Json:
        """Save an entry unless it is saved already. A `refusal` means that it is not in the log.

        If the log cannot be read, then that is not known, and this raises.
        """
        while True:
            with self._caught_up(saving=True):
                news: list[str] = []
                try:
                    if self._is_saved(entry):
                        return {"notice": ""}
                    news = self._came_in(entry)
                    return {"notice": self._save(entry, news)}
                except LogChangedError:  # at the last moment, so the entry is judged again
                    continue
                except KulaError as error:
                    shown = {"cameIn": news, "base": self._journal.version}
                    return {"refusal": _refusal(error) | shown}

    @property
    def _table(self) -> LiveGame:
        if self._recorder is None:
            raise KulaError(f"{self.path.name} holds no game yet.")
        return self._recorder.table

    @property
    def _rules(self) -> Rules | None:
        return self._table.header.rules if self._recorder else None

    @contextmanager
    def _caught_up(self, *, saving: bool = False) -> Iterator[None]:
        with self._lock, self._journal.locked(create=saving) as has_journal:
            if not self.path.exists() or self._interrupted != self._journal.interrupted:
                self._recorder, self._interrupted = None, self._journal.interrupted
            try:
                if self._recorder:
                    self._recorder.refresh()
                elif has_journal:
                    self._recorder = Recorder(self.path, interrupted=self._interrupted)
            except NoGameError:
                self._recorder = None
            found = self._recorder and Snapshot.of(self._recorder.game_number, self._table.game)
            self._journal.observe(found or Snapshot())
            yield

    def _view(self, rows: int, watching: bool) -> Json:
        game, journal = None, self._journal
        if self._recorder:
            self._places = with_all_islands(self._table, self._places | journal.places)
            game = game_view(self._table, self._places, rows, notes=not watching)
        view = {"base": journal.version, "log": self.path.name, "watching": watching, "game": game}
        if watching:
            return view
        for name in ("undo", "redo", "restore"):
            if offer := self._offer(name):
                view[name] = {"of": offer[0], "words": offer[1].words}
        rule_sets = list(new_game.rule_sets(self.path, self._rules))
        return view | {"store": journal.store, "ruleSets": rule_sets}

    def _is_saved(self, entry: Entry) -> bool:
        if not self._journal.is_dropped(entry.id):
            return entry.id in self._journal.index
        if entry.id in self._journal.index:
            raise KulaError("This was saved, but another program has taken it out of the log.")
        raise KulaError("This was taken back before it arrived.")

    def _came_in(self, entry: Entry) -> list[str]:
        """Return what the entry's author has not seen, if it matters."""
        change, journal, entered = entry.change, self._journal, None
        if isinstance(change, Offered | Tidy) or not self._recorder:
            return []
        if type(change) is Add:
            with suppress(KulaError):  # what came in may be why it cannot be read
                entered = plans.events_of(self._table, change)
            if entered and all(isinstance(event, Note) for event in entered):
                return []
        if entry.base not in journal.index:
            latest = map(self._table.wording, self._table.events[-3:])
            return ["What has changed is not known. The log now ends like this.", *latest]
        news = came_in(*journal.seen_by(entry.device, entry.base), journal.now, entered)
        if entry.follows and entry.follows not in journal.index:
            news.append("Your entry before this one was not saved.")
        return news

    def _save(self, entry: Entry, news: list[str]) -> str:
        change, journal, before = entry.change, self._journal, self._journal.now
        plan = self._plan(change)
        doubts = [] if plan is None or entry.insist else list(plan.doubts)
        if news:
            doubts.insert(0, "The game has moved on since you began this.")
        if doubts:
            raise DoubtError(" ".join(doubts))

        of, words = change.of if isinstance(change, Offered) else "", plan.words if plan else ""
        after = Snapshot.of(before.number + plan.begins, plan.game) if plan else before
        journal.begin(Step(entry.id, entry.device, change.kind, of, words), after)
        try:
            if plan:
                self._write(plan)
        except KulaError:
            journal.finish(done=False)
            raise
        if self._recorder:
            known = {} if isinstance(change, Tidy) else self._places | journal.places
            tapped = getattr(change, "places", {})
            self._places = with_all_islands(self._table, known, tapped)
        with suppress(KulaError):  # the log has the entry, which the next look at it will find
            journal.finish(done=True, places=self._places)

        if plan is None or plan.added or plan.begins:
            return ""
        totals = corrections.moved_totals(replay(before.game), replay(plan.game))
        return "\n".join([f"{_DID.get(change.kind, 'Saved')}: {words}", *totals])

    def _plan(self, change: Change) -> Plan | None:
        """Return what the change does to the log, if anything."""
        if isinstance(change, Begin):
            if self._recorder and not self._table.state.finished_by:
                raise KulaError("A game is under way in this log. End it first.")
            header = new_game.header_of(self.path, self._rules, change)
            about = [f"Rules: {header.rules.label}"]
            if header.board:
                about.append(f"The map has {count(len(header.board.islands), 'island')}.")
            words = f"A new game for {', '.join(header.players)}"
            return Plan(Game(header), words, pegs=about, begins=True)
        if isinstance(change, Tidy):
            return None
        if not isinstance(change, Offered):
            return plans.plan(self._table, change)
        if isinstance(change, changes.Withdraw) and change.of not in self._journal.index:
            return None
        of, plan = self._offer(change.kind) or ("", None)
        if plan is None or of != change.of:
            at = self._journal.index.get(change.of)
            what = f'"{self._journal.steps[at].words}"' if at else "That"
            raise KulaError(f"{what} is no longer the latest change, so the log was left as it is.")
        if isinstance(change, changes.Dismiss):
            return None
        for error in replay(plan.game).errors:
            raise KulaError(f"This no longer fits the game. {error.cause} Correct the game first.")
        return plan

    def _offer(self, kind: str) -> tuple[str, Plan] | None:
        """Return what Undo, Redo or putting back would do now, with the name that stands for it."""
        journal = self._journal
        if kind in ("restore", "dismiss"):
            if (whole := journal.restored()) == journal.now:
                return None
            begins = whole.number > journal.now.number
            lines = changed_lines(Snapshot() if begins else journal.now, whole)
            return journal.losses[-1].ids[0], Plan(whole.game, "\n".join(lines), begins=begins)
        if way_back := journal.way_back(redo=kind == "redo"):
            step, before = way_back
            return step.id, Plan(before.game, step.words)
        if kind == "redo" or not (events := journal.now.events):
            return None
        # Another program had the last word, so its events go one by one.
        handed_over = isinstance(events[-1], Gift | Reciprocate)
        last = 2 if handed_over and isinstance(events[-2], Enhance) else 1
        words = "; ".join(map(self._table.wording, events[-last:]))
        return self._table.game.digest, Plan(Game(self._table.header, list(events[:-last])), words)

    def _write(self, plan: Plan) -> None:
        if self._recorder is None or plan.begins:
            another = self._recorder is not None
            self._recorder = Recorder(self.path, plan.game.header, another=another)
        self._recorder.notices.clear()
        if plan.added:
            self._recorder.append(*plan.added)
        elif plan.game != self._table.game:
            self._recorder.revise(plan.game)


def _refusal(error: KulaError) -> Json:
    if isinstance(error, IllegalEventError):
        return {"message": error.cause, "mayStand": error.may_stand}
    return {"message": str(error), "mayInsist": isinstance(error, DoubtError)}
