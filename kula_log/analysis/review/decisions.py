"""Each gift, return and chance of one that was passed up, against its legal alternatives."""

from collections.abc import Iterator, Sequence
from typing import Final, Literal

import numpy as np
from msgspec import Struct, structs

from engine.events import Event, Gift
from engine.moves import Move, legal_gifts, legal_returns
from engine.problems import IllegalEventError
from engine.referee import apply_all, preview
from engine.state import State
from kula_log.analysis.review.choices import Choice, affordable
from kula_log.analysis.review.model import Array, doubts, turns_to_come, win_chances
from kula_log.analysis.review.positions import Situation, Totals, position
from kula_log.formats.notation.writer import Writer

Basis = Literal["standings", "played out"]
Kind = Literal["gift", "return", "delivery"]
Chances = dict[str, float]  # by name, in seat order

# The least loss by the standings that may be a mistake, in the last two turns.
NOISE: Final = 0.05
# It grows with each turn before those, since the value of saving then rests on our own economy.
_NOISE_FOR_A_TURN: Final = 0.03
# A recipient is e times as likely to choose an answer that leaves them this much better off.
_CARE: Final = 0.02
_NO_ANSWER: Final = np.ones(1)


class Option(Struct, frozen=True):
    """One way to decide, and everyone's chances after it. A pass has no events."""

    events: tuple[Event, ...]
    lines: tuple[str, ...]  # the events in the notation
    chances: Chances
    totals: Totals = ()  # once the exchange has settled, with the likeliest answer


class Decision(Struct, frozen=True):
    """What `player` did at event `seq`, or passed up just before it, and what else was open."""

    seq: int
    turn: int
    player: str
    kind: Kind
    made: Option
    alternatives: tuple[Option, ...]  # the best for the player first
    loss: float  # the win chance that the best of them would have added, and never below 0
    noise: float  # how large a loss could be the estimate's own error
    basis: Basis = "standings"
    games: int = 0  # that were played out for each option

    @property
    def passed(self) -> bool:
        return not self.made.events

    @property
    def best(self) -> Option:
        return self.alternatives[0] if self.loss > 0 else self.made

    @property
    def is_mistake(self) -> bool:
        return self.loss > self.noise

    def excused(self) -> "Decision":
        """Return it as no mistake, since nothing has shown that its loss is more than noise."""
        return structs.replace(self, noise=max(self.noise, self.loss))


def weigh(open_choices: Sequence[Choice]) -> tuple[Decision, ...]:
    """Weigh these choices of one game. The model is asked once, for all their outcomes."""
    # Each option with its answers, and last of all the exchange as it really went.
    outcomes = [
        [*(_outcomes(each, move) for move in each.moves), _as_it_went(each)]
        for each in open_choices
    ]
    flat = [reached for choice in outcomes for option in choice for reached in option]
    if not flat:
        return ()
    header = open_choices[0].state.header
    chances, done, found = win_chances(header.rules, flat), 0, []
    names, writer = header.players, Writer(header)
    for choice, reached in zip(open_choices, outcomes, strict=True):
        options = []
        for move, answers in zip((*choice.moves, choice.moves[0]), reached, strict=True):
            own = chances[done : done + len(answers)]
            done += len(answers)
            likelihood = _likelihoods(names, move, own)
            expected = dict(zip(names, (likelihood @ own).tolist(), strict=True))
            lines = tuple(map(writer.line, move))
            options.append(Option(move, lines, expected, answers[likelihood.argmax()].totals))
        (likely, *others, made), name = options, choice.player
        # Nobody is blamed for an answer that was worse for them than the likely one.
        bad_luck = max(likely.chances[name] - made.chances[name], 0)
        turn, noise = choice.state.turn, noise_of(choice.state) + bad_luck
        found.append(ranked(choice.seq, turn, name, choice.kind, [made, *others], noise))
    return tuple(found)


def noise_of(state: State) -> float:
    """Return how large a loss by the standings could be the model's own error."""
    (turns,) = turns_to_come(state.rules, [position(state)])
    noise = NOISE + _NOISE_FOR_A_TURN * max(turns - 1, 0)
    return 2 * noise if doubts(state.rules, len(state.players)) else noise


def ranked(
    seq: int, turn: int, player: str, kind: Kind, options: Sequence[Option], noise: float
) -> Decision:
    """Set the first option, which is the one chosen, against the others."""
    made, *others = options
    others.sort(key=lambda option: -option.chances[player])
    loss = max(others[0].chances[player] - made.chances[player], 0.0)
    return Decision(seq, turn, player, kind, made, tuple(others), loss, noise)


def _outcomes(choice: Choice, move: Move | tuple[()]) -> list[Situation]:
    """Return where the exchange ends after this move: unanswered, and then after each answer."""
    try:
        moved = preview(choice.state, *move)
    except IllegalEventError:  # one of the rule set's own clauses cannot be worked out
        moved = choice.state.copy()
    states = [moved]
    if move and isinstance(move[-1], Gift):
        states += (preview(moved, *answer) for answer in _answers(moved, move[-1].to))
    for state in states:
        _finish_exchange(state, choice.later)
    return list(map(position, states))


def _as_it_went(choice: Choice) -> list[Situation]:
    state = choice.state.copy()
    moves = [move for move in (choice.moves[0], choice.answer, *choice.later) if move]
    _finish_exchange(state, moves)
    return [position(state)]


def _answers(state: State, name: str) -> Iterator[Move]:
    """Yield the returns worth telling apart. A stale item is given before its fresh like."""
    open_to_them = affordable(state, legal_returns(state, name), state.rules.small_price)
    unlike = {
        (len(move), move[-1].size, move[-1].source == "bought"): move
        for move in sorted(open_to_them, key=lambda move: move[0].source == "stale")
    }
    return iter(unlike.values())


def _finish_exchange(state: State, later: Sequence[Move]) -> None:
    """Make the exchange's later gifts and returns, so that no gift is blamed for coming first.

    A gift whose item is no longer there gives way to the plainest one that is open.
    """
    for move in later:
        if not _try(state, move) and isinstance(move[-1], Gift):
            gifts = affordable(state, legal_gifts(state, move[-1].to), 0)
            _try(state, next(iter(gifts), ()))


def _try(state: State, move: Move | tuple[()]) -> bool:
    try:
        if len(move) > 1:  # or a refused gift would leave its enhancement standing
            preview(state, *move)
        apply_all(state, move)
    except IllegalEventError:
        return False
    return True


def _likelihoods(names: Sequence[str], move: Move | tuple[()], chances: Array) -> Array:
    """Weigh the answers. The better one is for the recipient, the likelier it is."""
    if not (move and isinstance(move[-1], Gift)):
        return _NO_ANSWER
    theirs = chances[:, names.index(move[-1].to)]
    odds: Array = np.exp((theirs - theirs.max()) / _CARE)
    return odds / float(odds.sum())
