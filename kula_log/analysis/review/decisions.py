"""Each gift, return and chance of one that was passed up, against its legal alternatives."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, Literal

import numpy as np
from msgspec import Struct, structs

from engine.events import Deliver, End, Enhance, Event, Explore, Gap, Gift, Reciprocate, Rot
from engine.journal import Handover
from engine.legality import price_of
from engine.moves import Move, legal_gifts, legal_returns, recipients
from engine.problems import IllegalEventError
from engine.referee import apply_all, preview
from engine.replay import Replay
from engine.state import State
from kula_log.analysis.review.model import Array, doubts, turns_to_come, win_chances
from kula_log.analysis.review.positions import Situation, Totals, knows_purse, position
from kula_log.formats.notation.writer import Writer

_CLOSES_EXCHANGE = Deliver | Explore | Rot | End


class Choice(Struct, frozen=True):
    """A decision before it is weighed. `moves` begins with the one made, and `()` is a pass."""

    seq: int
    player: str
    kind: Literal["gift", "return"]
    state: State  # just before it
    moves: Sequence[Move | tuple[()]]
    later: Sequence[Move]  # the gifts and returns that followed in the exchange, but its answer
    answer: Move | tuple[()] = ()


def choices(result: Replay) -> Iterator[Choice]:
    """Yield each choice that had more than one option, where the log can say what they were.

    A chance is passed up at the event that ends it. So an exchange that is still open when the
    log stops, or that a gap breaks into, has missed nothing.
    """
    made = _moves_made(result)
    answered = {gift.answers for gift in result.gifts}
    uncertain: set[int] = set()  # the items that were in hand at a gap
    for seq, (event, state) in enumerate(result.steps(), 1):
        if isinstance(event, Gap):
            uncertain |= {item.number for each in state.players.values() for item in each.kula}
        exchange = state.exchange
        if exchange is None or state.enhanced or not is_known(result, state):
            continue
        state.routes, state.markets = {}, {}  # no gift needs them, and copies are then cheaper
        rest = [each for at, each in made.get(exchange.seq, {}).items() if at >= seq]
        starts_here = seq in made.get(exchange.seq, {})
        closes = isinstance(event, _CLOSES_EXCHANGE)
        found = []
        gift = exchange.last_gift
        too_late = closes or (starts_here and rest[0][0].answers is None)
        if gift and gift.seq not in answered and too_late:
            found.append(_choice(seq, state, gift.recipient, (), [move for _, move in rest]))
        if closes:
            found.append(_choice(seq, state, exchange.mover, (), []))
        if starts_here:
            (handover, move), *after = rest
            later = [each for gift, each in after if gift.answers != handover.seq]
            answer = next((each for gift, each in after if gift.answers == handover.seq), ())
            made_here = _choice(handover.seq, state, handover.giver, move, later)
            found.append(structs.replace(made_here, answer=answer))
        for choice in found:
            hand = {item.number for item in state.players[choice.player].kula}
            if len(choice.moves) > 1 and uncertain.isdisjoint(hand):
                yield choice


def is_known(result: Replay, state: State) -> bool:
    """Whether no gap has left this turn, or anyone's prestige or VP, in doubt."""
    return result.known.has_points_after(state.seq) and state.turn not in result.known.missed_turns


def affordable(state: State, moves: Iterable[Move], known_means: int) -> list[Move]:
    """Where a purse is unknown, keep only the moves that cost no more than `known_means`."""
    return [
        move
        for move in moves
        if knows_purse(state, state.players[move[0].player])
        or price_of(state.rules, move[0]) <= known_means
    ]


def _choice(
    seq: int, state: State, name: str, move: Move | tuple[()], later: Sequence[Move]
) -> Choice:
    assert state.exchange is not None
    is_gift = name == state.exchange.mover
    if is_gift:
        legal = [each for to in recipients(state) for each in legal_gifts(state, to)]
    else:
        legal = legal_returns(state, name)
    paid = price_of(state.rules, move[0]) if move else 0
    others: list[Move | tuple[()]] = [
        each for each in affordable(state, legal, paid) if each != _plain(move)
    ]
    moves = [move, *others, ()] if move else [move, *others]
    return Choice(seq, name, "gift" if is_gift else "return", state, moves, later)


def _moves_made(result: Replay) -> dict[int, dict[int, tuple[Handover, Move]]]:
    """Return the gifts and returns by their delivery, and by the seq at which each begins."""
    made: dict[int, dict[int, tuple[Handover, Move]]] = {}
    for gift in result.gifts:
        event = result.events[gift.seq - 1]
        assert isinstance(event, Gift | Reciprocate)
        start, freshness = gift.seq, "stale" if gift.item.stale else "fresh"
        move: Move = (structs.replace(event, source="bought" if gift.bought else freshness),)
        if gift.enhanced:
            while not isinstance(enhancement := result.events[start - 1], Enhance):
                start -= 1
            move = (
                structs.replace(enhancement, source=freshness),
                structs.replace(event, source="held"),
            )
        made.setdefault(gift.delivery, {})[start] = gift, move
    return made


def _plain(move: Move | tuple[()]) -> tuple[object, ...]:
    """Return a move as `engine.moves` would list it."""
    return tuple(structs.replace(event, time=None, paid=None, stood=False) for event in move)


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
