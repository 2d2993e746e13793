"""Rescoring a recorded game: the same choices under other settings."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from itertools import product, takewhile
from typing import Final

from msgspec import Struct, structs

from engine.clauses import Clause
from engine.events import (
    TRACKS,
    Adjust,
    Build,
    Change,
    Check,
    Deliver,
    Discard,
    End,
    Enhance,
    Event,
    Explore,
    Gift,
    Has,
    Note,
    Reciprocate,
    Rot,
    Track,
)
from engine.game import Game, Provenance
from engine.header import Header
from engine.knowledge import POINTS
from engine.legality import price_of
from engine.own_clauses import has_clause
from engine.positions import begin
from engine.problems import IllegalEventError, Problem
from engine.referee import apply
from engine.replay import Replay, replay
from engine.rule_changes import change_rules, is_clause_setting, rule_values
from engine.rules import Rules
from engine.state import State
from kula_log.analysis.hidden_totals import endings, may_end_unseen, paid_by_guess
from kula_log.analysis.stated_payments import MixedLabel, Replacement

# These judge the totals, or say what is legal. Any other setting changes what a move scores.
_KEEP_POINTS: Final = (
    *("name", "base", "prestige_end", "multiplier_steps", "multipliers"),
    *("eliminate_lowest_prestige", "small_price", "large_price", "enhance_price"),
    *("start_proas", "start_explorers", "opening_passes", "deliveries_per_turn"),
)
_FROM_MOVES: Final = frozenset(
    {"fresh_items", "stale_items", "routes", "kahuna", "proas", "explorers"}
)


class Moved(Struct, frozen=True):
    """What one clause paid one player in all, as recorded and as rescored."""

    player: str
    track: Track
    reason: str
    why: str | None
    recorded: int
    rescored: int


class WhatIf(Struct, frozen=True):
    """A game as recorded, beside the same choices under other rules."""

    recorded: Replay
    rescored: Replay
    recorded_seqs: tuple[int, ...]  # for each rescored event, its seq in the recorded game
    dropped: int  # events that the new rules lack
    mixed: tuple[MixedLabel, ...] = ()  # with any, the rescored result is unknown
    end_is_hidden: bool = False  # whether the new rules may end the game in a gap or at a blank
    blind_clauses: tuple[str, ...] = ()  # those whose payment turns on a blank

    @property
    def changed(self) -> dict[str, tuple[object, object]]:
        """Each setting that differs, with its recorded and its new value."""
        return _differences(self.recorded.rules, self.rescored.rules)

    @property
    def breaches(self) -> list[Problem]:
        """The recorded moves that the new rules forbid, in order, by their recorded seq."""
        known = {(problem.seq, problem.code) for problem in self.recorded.problems}
        placed = (
            structs.replace(problem, seq=self.recorded_seqs[problem.seq - 1])
            for problem in self.rescored.problems
            if problem.severity == "warning"
        )
        return [problem for problem in placed if (problem.seq, problem.code) not in known]

    @property
    def winner_changes(self) -> bool | None:
        """Whether others win by the totals, or None unless both games have a computed result."""
        before, after = self.recorded.known.computed, self.rescored.known.computed
        return before != after if before and after else None

    @property
    def in_doubt(self) -> bool:
        """Whether the log cannot tell who wins under the new rules."""
        return not self.rescored.known.totals_decide

    @property
    def moved(self) -> list[Moved]:
        """The clauses whose totals differ, in seat order."""
        before = Counter[tuple[str, Track, str, str | None]]()
        after = before.copy()
        for row in self.recorded.ledger:
            before[row.player, row.track, row.reason, row.why] += row.amount
        for row in self.rescored.ledger:
            reason = row.reason
            if reason == "adjust":  # which may stand in for a dropped event
                reason = self.recorded.events[self.recorded_seqs[row.seq - 1] - 1].type
            after[row.player, row.track, reason, row.why] += row.amount
        seats = self.recorded.header.players
        keys = sorted({**before, **after}, key=lambda key: seats.index(key[0]))
        if self.end_is_hidden or not self.recorded.known.has_moves:  # so the sums are guesses too
            keys = [key for key in keys if self.rescored.known.knows(key[1])]
        return [Moved(*key, before[key], after[key]) for key in keys if before[key] != after[key]]


def whatif(game: Game, settings: Mapping[str, object] | Rules) -> WhatIf:
    """Rescore a game with some settings changed, or under a whole other rule set."""
    rules = settings if isinstance(settings, Rules) else change_rules(game.header.rules, settings)
    stated, rules = replay(game), rules.logged()
    recorded = stated.without_stated_winners()
    lacking = _lacking(recorded, rules)
    rewrite = Rewriter(recorded, rules, stood=True)
    kept = {
        seq: rewritten
        for seq, event in enumerate(recorded.events, 1)
        if (rewritten := _stand_in(rewrite(seq, event)) if seq in lacking else rewrite(seq, event))
    }
    lines = [line for seq in kept if (line := game.line_of(seq))]
    played = _without_words(recorded.rules).values()
    added = frozenset(name for name, each in _without_words(rules).items() if each not in played)
    source = Provenance(
        game.source.path, game.source.line, lines, game.source.mentions, added_clauses=added
    )
    header = _header(recorded.header, rules)
    rescored = replay(Game(header, same_differences(recorded, header, kept), source))

    seqs, reached = tuple(kept), len(recorded.events)
    if (last := _last_event(recorded, rescored)) is not None:
        rescored, seqs, reached = rescored.at(last), seqs[:last], seqs[last - 1] if last else 0

    mixed = tuple(m for m in Replacement(recorded.rules, rules).mixed(recorded) if m.seq <= reached)
    end_is_hidden = may_end_unseen(recorded, rescored)
    doubted = {(recorded.names.index(m.change.player), t) for m in mixed for t in _tracks(m.change)}
    guesses = list(paid_by_guess(recorded, rescored))
    doubted.update((seat, track) for _, seat, track in guesses)
    if end_is_hidden or (not recorded.known.has_moves and needs_moves(recorded.rules, rules)):
        doubted.update(product(range(len(recorded.names)), POINTS))
    if doubted:
        rescored = Replay(rescored.game, rescored.state, rescored.errors, frozenset(doubted))
    dropped = sum(seq <= reached for seq in lacking)
    blind = tuple(dict.fromkeys(name for name, _, _ in guesses))
    return WhatIf(stated, rescored, seqs, dropped, mixed, end_is_hidden, blind)


def _last_event(recorded: Replay, rescored: Replay) -> int | None:
    """Return where to cut the rescored game short, if its last events belong to another ending."""
    last = rescored.state.finished_at
    if rescored.ended_by_rules and (rescored.status != "finished" or not recorded.ended_by_rules):
        # Totals that are restated straight afterwards still correct those at the end.
        asides = takewhile(
            lambda each: isinstance(each, Note | Check | Has), rescored.events[last:]
        )
        return max([last, *(n for n, each in enumerate(asides, last + 1) if isinstance(each, Has))])
    # A table that has reached the end often stops without a last rot.
    by_word = recorded.status == "finished" and rescored.state.finished_by == "stated"
    if by_word and _is_past_the_end(recorded) and not _is_past_the_end(rescored):
        return last - 1
    return None


def _is_past_the_end(result: Replay) -> bool:
    by_clause = (result.turn_of(seq) == result.last_turn_seen for seq, _ in result.journal.endings)
    return any(by_clause) or any(result.known.reached_the_end)


def _differences(old: Rules, new: Rules) -> dict[str, tuple[object, object]]:
    before, after = rule_values(old), rule_values(new)
    pairs = {name: (before.get(name), after.get(name)) for name in before | after}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def needs_moves(old: Rules, new: Rules) -> bool:
    """Whether it takes the moves, and not only each turn's totals, to rescore for this change."""
    if any(
        name not in _KEEP_POINTS and not is_clause_setting(name) for name in _differences(old, new)
    ):
        return True
    before, after = (set(_without_words(rules).values()) for rules in (old, new))
    if any(getattr(clause, track) for clause in before - after for track in POINTS):
        return True  # what it paid is hidden in the totals
    return any(
        clause.on not in ("rot", "end") or not _FROM_MOVES.isdisjoint(clause.facts)
        for clause in before ^ after
        if not clause.forbid
    )


def _without_words(rules: Rules) -> dict[str, Clause]:
    return {name: structs.replace(clause, about="") for name, clause in rules.clauses.items()}


def _tracks(change: Change) -> list[Track]:
    return [track for track in TRACKS if getattr(change, track) or track in change.unknown]


def same_differences(recorded: Replay, header: Header, kept: Mapping[int, Event]) -> list[Event]:
    """Return the events kept, by their recorded seq, with each `has` booking what it booked.

    The totals that it states would otherwise undo all that was rescored before it.
    """
    events = list(kept.values())
    if not any(isinstance(event, Has) for event in events):
        return events
    with suppress(IllegalEventError):  # which the replay will report
        state = begin(header)
        for index, (seq, event) in enumerate(kept.items()):
            if isinstance(event, Has):
                events[index] = same_difference(recorded, seq, event, state)
            apply(state, events[index])
    return events


def same_difference(recorded: Replay, seq: int, event: Has, state: State) -> Has:
    """Restate a `has` so that, in this state, it books what it booked as recorded."""
    player = state.players[event.player]
    booked = {row.track: row.amount for row in recorded.rows_of(seq)}
    stated = (track for track in TRACKS if getattr(event, track) is not None)
    totals = {str(track): getattr(player, track) + booked.get(track, 0) for track in stated}
    return structs.replace(event, **totals)


def _lacking(recorded: Replay, rules: Rules) -> set[int]:
    """Return the seq of each event that the new rules do not have."""
    enhanced_returns = rules.returns and rules.enhance_returns
    enhanced = {gift.seq for gift in recorded.gifts if gift.enhanced}
    lacking, mover = set(), None
    for seq, event in enumerate(recorded.events, 1):
        match event:
            case Build(piece="kahuna") if not rules.kahuna_limit:
                lacking.add(seq)
            case Reciprocate() if not (enhanced_returns if seq in enhanced else rules.returns):
                lacking.add(seq)
            case Enhance() if event.player != mover and not enhanced_returns:
                lacking.add(seq)
            case Deliver():
                mover = event.player
    return lacking


def _stand_in(dropped: Event) -> Event | None:
    changes = getattr(dropped, "changes", ())
    return Adjust(changes, time=dropped.time) if changes else None


class Rewriter:
    """Restates a recorded event so that it means the same choice under the new rules.

    With `stood`, every move is allowed whatever it breaches.
    """

    def __init__(self, recorded: Replay, rules: Rules, *, stood: bool) -> None:
        self._recorded, self._rules, self._stood = recorded, rules, stood
        self._replacement = Replacement(recorded.rules, rules)
        self._stale = {step.seq: step.item.stale for step in recorded.journal.journeys()}

    def __call__(self, seq: int, event: Event) -> Event:
        old, new = self._recorded.rules, self._rules
        event = self._replacement.without_replaced(event)
        match event:
            case Gift() | Reciprocate() | Enhance():
                held = "stale" if self._stale[seq] else "fresh"
                return structs.replace(
                    event,
                    source="bought" if event.source == "bought" else held,
                    paid=event.paid if price_of(old, event) == price_of(new, event) else None,
                    stood=self._stood or event.stood,
                )
            case Discard():
                held = "stale" if self._stale[seq] else "fresh"
                return structs.replace(event, source=held, stood=self._stood or event.stood)
            case Explore() | Build() if has_clause(new, "forbids", "explore", "build"):
                return structs.replace(event, stood=self._stood or event.stood)
            case Has() if not new.kahuna_limit:
                return structs.replace(event, kahuna=())
            case Rot() if (old.prestige_end, endings(old)) != (new.prestige_end, endings(new)):
                return structs.replace(event, stood=False)
            case Check():
                return Check(event.player, time=event.time)
            case End() if self._recorded.ended_by_rules and not self._recorded.state.abandoned:
                # It only confirmed the rules' end, so it must not finish the rescored game.
                return Note(event.cause or "The game ends.", time=event.time)
        return event


def _header(header: Header, rules: Rules) -> Header:
    position = header.position
    if position and not rules.kahuna_limit:
        players = {name: structs.replace(has, kahuna=()) for name, has in position.players.items()}
        position = structs.replace(position, players=players)
    return structs.replace(header, rules=rules, position=position)
