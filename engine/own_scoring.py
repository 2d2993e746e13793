"""What a designer's own clauses pay. Every fact is as it stands before the event is applied."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any, Final

from msgspec import Struct

from engine.clauses import Clause, Occasion
from engine.events import TRACKS, Track
from engine.expressions import expression
from engine.journal import Item, LedgerRow
from engine.limits import MAX_NUMBER
from engine.problems import illegal
from engine.rules import Rules
from engine.scoring import Terms
from engine.state import Player, State
from engine.words import quote

# Who is paid, on which track, how much, and by which clause.
Due = tuple[Player, Track, int, str]


class _Scene(Struct, gc=False):
    """An event that is about to happen, as one player has a part in it. For a gift, the giver."""

    state: State
    player: Player
    item: Any = None  # an `Item`, or the `Terms` of handing one over
    other: Any = None  # the recipient, or a delivery's mover
    path: tuple[str, ...] = ()  # it ends at the destination
    number: int = 0  # the delivery's gifts, or its stated VP


def for_handover(
    state: State, giver: Player, recipient: Player, terms: Terms, island: str, gifts: int
) -> list[Due]:
    """Return what a gift or a return pays. `gifts` counts the delivery's gifts before it."""
    is_gift = terms.answers is None
    scene = _Scene(state, giver, terms, recipient, (island,), gifts + is_gift)
    return _dues("gift" if is_gift else "return", [scene], state)


def for_discard(state: State, owner: Player, item: Item) -> list[Due]:
    return _dues("discard", [_Scene(state, owner, item)], state)


def for_delivery(state: State, mover: Player, path: tuple[str, ...], stated_vp: int) -> list[Due]:
    scenes = (_Scene(state, each, None, mover, path, stated_vp) for each in state.players.values())
    return _dues("deliver", scenes, state)


def for_rot(state: State, players: Iterable[Player]) -> list[Due]:
    return _dues("rot", (_Scene(state, each) for each in players), state)


def book_dues(state: State, dues: list[Due], between: tuple[str, str] | None = None) -> None:
    """Pay what is due. In an exchange `between` two players, points name the other one."""
    seq, turn, ledger = state.seq, state.turn, state.journal.ledger
    for player, track, amount, reason in dues:
        setattr(player, track, getattr(player, track) + amount)
        other = None
        if between and track in ("prestige", "vp"):
            other = between[1] if player.name == between[0] else between[0]
        ledger.append(LedgerRow(seq, turn, player.name, track, amount, reason, None, other))


def _dues(occasion: Occasion, scenes: Iterable[_Scene], state: State) -> list[Due]:
    dues: list[Due] = []
    if judges := _judges(state.rules).get(occasion):
        for scene in scenes:
            for name, to_recipient, facts, pays in judges:
                for track, amount in pays(*[fact(scene) for fact in facts]):
                    dues.append(
                        (scene.other if to_recipient else scene.player, track, amount, name)
                    )
    return dues


_Pay = Callable[..., tuple[tuple[Track, int], ...]]
_Judge = tuple[str, bool, list[Callable[[_Scene], int]], _Pay]


@lru_cache(maxsize=32)
def _judges(rules: Rules) -> dict[Occasion, list[_Judge]]:
    """Return for each clause the facts that it asks, and a function from those to what it pays."""
    judges: dict[Occasion, list[_Judge]] = {}
    for name, clause in rules.clauses.items():
        sums = (expression(getattr(clause, key)) for key in ("when", *TRACKS))
        asked = tuple(dict.fromkeys(fact for each in sums for fact in each.facts))
        judge = (
            name,
            clause.to == "recipient",
            [_FACTS[f] for f in asked],
            _pay(name, clause, asked),
        )
        judges.setdefault(clause.on, []).append(judge)
    return judges


def _pay(name: str, clause: Clause, asked: tuple[str, ...]) -> _Pay:
    @lru_cache(maxsize=4096)  # a clause meets the same few facts again and again
    def pays(*values: int) -> tuple[tuple[Track, int], ...]:
        facts = dict(zip(asked, values, strict=True))
        try:
            if not _worked_out(clause.when, facts):
                return ()
            amounts = [(track, _worked_out(getattr(clause, track), facts)) for track in TRACKS]
        except ZeroDivisionError:
            raise _failure(name, "divides by zero", facts) from None
        if any(abs(amount) > MAX_NUMBER for _, amount in amounts):
            raise _failure(name, f"pays more than the limit of {MAX_NUMBER:,}", facts)
        return tuple((track, amount) for track, amount in amounts if amount)

    return pays


def _worked_out(source: int | str, facts: dict[str, int]) -> int:
    return source if isinstance(source, int) else expression(source).value(facts)


def _failure(name: str, fault: str, facts: dict[str, int]) -> Exception:
    known = ", ".join(f"{fact} {int(value)}" for fact, value in facts.items())
    cause = f"The clause {quote(name)} {fault} here{f', with {known}' if known else ''}."
    return illegal("clause-failed", cause, 'Guard it with "when", or bound it with min or max.')


def _own_legs(scene: _Scene, path: tuple[str, ...]) -> int:
    name, owners, legs = scene.player.name, scene.state.owners, 0
    for one, other in pairwise(path):
        legs += name in owners(one, other)
    return legs


def _kahuna_passed(scene: _Scene) -> int:
    reached, passed = scene.path[1:] or scene.path, 0
    for island in scene.player.kahuna:
        passed += island in reached
    return passed


def _routes_there(scene: _Scene) -> int:
    routes = scene.state.routes.get(scene.path[-1], {})
    return sum(scene.player.name in owners for owners in routes.values())


def _hosts(scene: _Scene) -> int:
    owners = scene.state.owners(*scene.path[-2:]) if len(scene.path) > 1 else ()
    others = (scene.state.players[name] for name in owners if name != scene.player.name)
    return sum(scene.path[-1] in other.kahuna for other in others)


def _answered_value(scene: _Scene) -> int:
    return scene.state.rules.value(*scene.item.answers) if scene.item.answers else 0


# `engine.clauses.FACTS` says what each means, and on which occasions it is known.
_FACTS: Final[dict[str, Callable[[_Scene], int]]] = {
    "turn": lambda s: max(s.state.turn, 1) if s.item is None else s.state.turn,
    "players": lambda s: len(s.state.players),
    "value": lambda s: s.state.rules.value(s.item.kind, s.item.size),
    "large": lambda s: s.item.size == "large",
    "shell": lambda s: s.item.kind == "shell",
    "stale": lambda s: s.item.stale,
    "prestige": lambda s: s.player.prestige,
    "vp": lambda s: s.player.vp,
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
}
