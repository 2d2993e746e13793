"""What a designer's own clauses do: what they pay, what they forbid, and when they end the game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Final, Literal, NamedTuple, Self

from msgspec import Struct

from engine.clauses import Clause, Occasion
from engine.events import TRACKS, Build, Deliver, Explore, Track
from engine.expressions import expression
from engine.journal import LedgerRow
from engine.limits import MAX_NUMBER
from engine.problems import Breach, illegal
from engine.rules import Rules
from engine.scoring import Terms
from engine.state import Player, State
from engine.words import quote

# Who is paid, on which track, how much, and by which clause.
Due = tuple[Player, Track, int, str]
Effect = Literal["pays", "forbids", "ends"]


class Scene(Struct, gc=False):
    """An occasion, as one player has a part in it. For a gift or a return, that is the giver."""

    on: Occasion
    state: State
    player: Player
    turn: int
    item: Any = None  # an `Item`, the `Terms` of handing one over, or a `Build`
    other: Any = None  # the recipient, or a delivery's mover
    path: tuple[str, ...] = ()  # it ends at the destination
    number: int = 0  # the delivery's gifts, its stated VP, or what was paid

    @classmethod
    def of_handover(
        cls, state: State, giver: Player, recipient: Player, terms: Terms, island: str, gifts: int
    ) -> Self:
        """`gifts` counts the delivery's gifts before this handover."""
        on: Occasion = "return" if terms.answers else "gift"
        return cls(
            on, state, giver, state.turn, terms, recipient, (island,), gifts + (on == "gift")
        )

    @classmethod
    def of_voyage(cls, state: State, mover: Player, path: tuple[str, ...], vp: int) -> list[Self]:
        turn, everyone = max(state.turn, 1), state.players.values()
        return [cls("deliver", state, each, turn, None, mover, path, vp) for each in everyone]

    @classmethod
    def of_delivery(cls, state: State, event: Deliver) -> list[Self]:
        vp = sum(change.vp for change in event.changes if change.player == event.player)
        return cls.of_voyage(state, state.players[event.player], event.path, vp)

    @classmethod
    def of_purchase(cls, state: State, event: Explore | Build) -> Self:
        own = (change for change in event.changes if change.player == event.player)
        paid = -sum(min(change.fish, 0) + min(change.shells, 0) for change in own)
        player = state.players[event.player]
        if isinstance(event, Explore):
            return cls("explore", state, player, state.turn, number=paid)
        return cls("build", state, player, max(state.turn, 1), event, number=paid)

    @classmethod
    def of_everyone(cls, on: Literal["rot", "end"], state: State) -> list[Self]:
        turn = max(state.turn if on == "rot" else state.turns_played, 1)
        return [cls(on, state, each, turn) for each in state.players.values()]


def has_clause(rules: Rules, effect: Effect, *occasions: Occasion) -> bool:
    return bool(rules.clauses) and any((on, effect) in _judges(rules) for on in occasions)


def dues_of(scenes: Iterable[Scene]) -> list[Due]:
    """Return what is paid, by the facts as they stand before the event."""
    return [due for each in _holding(scenes, "pays") for due in _dues(*each)]


def breaches_of(scene: Scene) -> list[Breach]:
    """Return a breach for each clause that forbids the move."""
    return [
        Breach("forbidden", _forbids(judge), "", gap_explains=bool(judge.history))
        for _, judge, _ in _holding([scene], "forbids")
    ]


def endings_of(scenes: Iterable[Scene]) -> tuple[list[str], list[Due]]:
    """Return the clauses that end the game after this event, and what they pay.

    No game ends on totals that are not known.
    """
    found = [
        (scene, judge, amounts)
        for scene, judge, amounts in _holding(scenes, "ends")
        if _can_judge(scene, judge)
    ]
    return [judge.name for _, judge, _ in found], [due for each in found for due in _dues(*each)]


def history_asked(clause: Clause) -> frozenset[str]:
    """Return those of a clause's facts that a missed event could change."""
    return frozenset(clause.facts) - _OWN_LINE


def worked_out(clause: Clause, values: Sequence[int]) -> "_Amounts | None":
    """Return what a clause pays if its facts have these values, or None unless it holds."""
    return _verdict("", clause, clause.facts)(*values)


def book_dues(
    state: State, dues: list[Due], between: tuple[str, str] | None = None, turn: int | None = None
) -> None:
    """Pay what is due. In an exchange `between` two players, points name the other one."""
    seq, ledger = state.seq, state.journal.ledger
    turn = state.turn if turn is None else turn
    for player, track, amount, reason in dues:
        if reason in state.counted_clauses:
            continue
        setattr(player, track, getattr(player, track) + amount)
        other = None
        if between and track in ("prestige", "vp"):
            other = between[1] if player.name == between[0] else between[0]
        ledger.append(LedgerRow(seq, turn, player.name, track, amount, reason, None, other))


_Amounts = tuple[tuple[Track, int], ...]


class _Judge(NamedTuple):
    name: str
    clause: Clause
    facts: list[Callable[[Scene], int]]
    verdict: Callable[..., _Amounts | None]  # from the facts' values; None unless `when` holds
    history: frozenset[str]


def _holding(scenes: Iterable[Scene], effect: Effect) -> Iterator[tuple[Scene, _Judge, _Amounts]]:
    for scene in scenes:
        for judge in _judges(scene.state.rules).get((scene.on, effect), ()):
            if (amounts := judge.verdict(*[fact(scene) for fact in judge.facts])) is not None:
                yield scene, judge, amounts


def _can_judge(scene: Scene, judge: _Judge) -> bool:
    if judge.history <= {"prestige", "vp"}:
        return scene.player.unsure.isdisjoint(judge.history)
    return not any(each.points_unsure for each in scene.state.players.values())


def _dues(scene: Scene, judge: _Judge, amounts: _Amounts) -> list[Due]:
    paid = scene.other if judge.clause.to == "recipient" else scene.player
    return [(paid, track, amount, judge.name) for track, amount in amounts]


def _forbids(judge: _Judge) -> str:
    about = f': "{judge.clause.about}"' if judge.clause.about else ""
    return f"The clause {quote(judge.name)} forbids this{about}."


@lru_cache(maxsize=32)
def _judges(rules: Rules) -> dict[tuple[Occasion, Effect], list[_Judge]]:
    judges: dict[tuple[Occasion, Effect], list[_Judge]] = {}
    for name, clause in rules.clauses.items():
        effect: Effect = "forbids" if clause.forbid else "ends" if clause.ends else "pays"
        asked = clause.facts
        facts = [_FACTS[fact] for fact in asked]
        judge = _Judge(name, clause, facts, _verdict(name, clause, asked), history_asked(clause))
        judges.setdefault((clause.on, effect), []).append(judge)
    return judges


def _verdict(name: str, clause: Clause, asked: tuple[str, ...]) -> Callable[..., _Amounts | None]:
    @lru_cache(maxsize=4096)  # a clause meets the same few facts again and again
    def verdict(*values: int) -> _Amounts | None:
        facts = dict(zip(asked, values, strict=True))
        try:
            if not _value(clause.when, facts):
                return None
            amounts = [(track, _value(getattr(clause, track), facts)) for track in TRACKS]
        except ZeroDivisionError:
            raise _failure(name, "divides by zero", facts) from None
        if any(abs(amount) > MAX_NUMBER for _, amount in amounts):
            raise _failure(name, f"pays more than the limit of {MAX_NUMBER:,}", facts)
        return tuple((track, amount) for track, amount in amounts if amount)

    return verdict


def _value(source: int | str, facts: dict[str, int]) -> int:
    return source if isinstance(source, int) else expression(source).value(facts)


def _failure(name: str, fault: str, facts: dict[str, int]) -> Exception:
    known = ", ".join(f"{fact} {int(value)}" for fact, value in facts.items())
    cause = f"The clause {quote(name)} {fault} here{f', with {known}' if known else ''}."
    return illegal("clause-failed", cause, 'Guard it with "when", or bound it with min or max.')


def _own_legs(scene: Scene, path: tuple[str, ...]) -> int:
    name, owners, legs = scene.player.name, scene.state.owners, 0
    for one, other in pairwise(path):
        legs += name in owners(one, other)
    return legs


def _kahuna_passed(scene: Scene) -> int:
    reached, passed = scene.path[1:] or scene.path, 0
    for island in scene.player.kahuna:
        passed += island in reached
    return passed


def _routes_there(scene: Scene) -> int:
    routes = scene.state.routes.get(scene.path[-1], {})
    return sum(scene.player.name in owners for owners in routes.values())


def _hosts(scene: Scene) -> int:
    owners = scene.state.owners(*scene.path[-2:]) if len(scene.path) > 1 else ()
    others = (scene.state.players[name] for name in owners if name != scene.player.name)
    return sum(scene.path[-1] in other.kahuna for other in others)


def _answered_value(scene: Scene) -> int:
    return scene.state.rules.value(*scene.item.answers) if scene.item.answers else 0


def _rank(scene: Scene, player: Player) -> int:
    return 1 + sum(each.prestige > player.prestige for each in scene.state.players.values())


def _turn_prestige(scene: Scene, player: Player) -> int:
    # An `end` line after a rot belongs to the turn before it, and the opening to no turn.
    if scene.turn > scene.state.turn:
        return 0
    return player.prestige - player.began_with[scene.turn == scene.state.turn]


def _lead(scene: Scene) -> int:
    *_, second, best = sorted(placing.score for placing in scene.state.placings())
    return best - second


# What an event's own line and its delivery settle, whatever was missed before them.
_OWN_LINE: Final = frozenset(
    {"turn", "players", "value", "large", "shell", "stale", "bought", "enhanced", "gifts"}
    | {"answered_value", "mover", "legs", "stated_vp", "paid"}
    | {"is_proa", "is_explorer", "is_kahuna", "is_move"}
)
# `engine.clauses.FACTS` says what each means, and on which occasions it is known.
_FACTS: Final[dict[str, Callable[[Scene], int]]] = {
    "turn": lambda s: s.turn,
    "players": lambda s: len(s.state.players),
    "top_prestige": lambda s: max(each.prestige for each in s.state.players.values()),
    "least_prestige": lambda s: min(each.prestige for each in s.state.players.values()),
    "top_vp": lambda s: max(each.vp for each in s.state.players.values()),
    "least_vp": lambda s: min(each.vp for each in s.state.players.values()),
    "lead": _lead,
    "value": lambda s: s.state.rules.value(s.item.kind, s.item.size),
    "large": lambda s: s.item.size == "large",
    "shell": lambda s: s.item.kind == "shell",
    "stale": lambda s: s.item.stale,
    "prestige": lambda s: s.player.prestige,
    "vp": lambda s: s.player.vp,
    "rank": lambda s: _rank(s, s.player),
    "turn_prestige": lambda s: _turn_prestige(s, s.player),
    "fresh_items": lambda s: s.player.hand.size - s.player.hand.count_stale(),
    "stale_items": lambda s: s.player.hand.count_stale(),
    "routes": lambda s: s.player.routes,
    "kahuna": lambda s: len(s.player.kahuna),
    "proas": lambda s: s.player.proas,
    "explorers": lambda s: s.player.explorers,
    "bought": lambda s: s.item.bought,
    "enhanced": lambda s: s.item.enhanced,
    "to_kahuna": lambda s: s.item.to_kahuna,
    "from_kahuna": lambda s: s.path[-1] in s.player.kahuna,
    "held": lambda s: s.item.held,
    "gifts": lambda s: s.number,
    "answered_value": _answered_value,
    "giver_prestige": lambda s: s.player.prestige,
    "giver_vp": lambda s: s.player.vp,
    "giver_rank": lambda s: _rank(s, s.player),
    "giver_turn_prestige": lambda s: _turn_prestige(s, s.player),
    "recipient_rank": lambda s: _rank(s, s.other),
    "recipient_turn_prestige": lambda s: _turn_prestige(s, s.other),
    "recipient_prestige": lambda s: s.other.prestige,
    "recipient_vp": lambda s: s.other.vp,
    "mover": lambda s: s.player is s.other,
    "legs": lambda s: len(s.path) - 1,
    "own_legs": lambda s: _own_legs(s, s.path),
    "last_leg": lambda s: _own_legs(s, s.path[-2:]),
    "routes_there": _routes_there,
    "kahuna_there": lambda s: s.player.kahuna.count(s.path[-1]),
    "kahuna_passed": _kahuna_passed,
    "hosts": _hosts,
    "stated_vp": lambda s: s.number,
    "paid": lambda s: s.number,
    "is_proa": lambda s: s.item.piece == "proa",
    "is_explorer": lambda s: s.item.piece == "explorer",
    "is_kahuna": lambda s: s.item.piece == "kahuna",
    "is_move": lambda s: s.item.leaving is not None,
}
