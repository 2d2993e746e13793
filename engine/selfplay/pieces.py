"""Buying pieces, and paying for whatever is not kula."""

from msgspec.structs import replace

from engine.events import Build, Change
from engine.own_clauses import Scene, breaches_of, has_clause
from engine.selfplay.choices import ChoiceError, Purchase
from engine.selfplay.model import Model
from engine.state import Player, State


def price_of(model: Model, purchase: Purchase) -> int:
    if purchase.this_turn:
        return 0
    if purchase.piece == "kahuna":
        return model.kahuna_move_price if purchase.leaving else model.kahuna_price
    return model.proa_price if purchase.piece == "proa" else model.explorer_price


def paying(player: Player, price: int, why: str) -> tuple[Change, ...]:
    """Return the change that pays a price. Fish go first, since they spoil."""
    if price > player.purse:
        raise ChoiceError(f"it costs {price}, and {player.name} has {player.purse}")
    return _payment(player, price, why)


def _payment(player: Player, price: int, why: str) -> tuple[Change, ...]:
    fish = min(price, max(player.fish, 0))
    return (Change(player.name, 0, 0, -fish, fish - price, why),) if price else ()


def may_hire(model: Model, player: Player) -> bool:
    """Whether the player can spend prestige on a piece for this turn."""
    return 0 < model.extra_piece_prestige <= player.prestige


def build(model: Model, player: Player, purchase: Purchase) -> Build:
    """Return the event of a purchase. One that the player cannot yet afford leaves a debt."""
    piece, price = purchase.piece, price_of(model, purchase)
    if purchase.this_turn:
        payment = Change(player.name, prestige=-model.extra_piece_prestige, why=f"extra {piece}")
        return Build(player.name, piece, changes=(payment,), this_turn=True)
    at = purchase.at or "?" if piece == "kahuna" else None  # no fact tells islands apart
    why = "kahuna move" if purchase.leaving else piece
    return Build(player.name, piece, at, purchase.leaving, _payment(player, price, why))


def is_forbidden(state: State, model: Model, player: Player, purchase: Purchase) -> bool:
    return has_clause(state.rules, "forbids", "build") and bool(
        breaches_of(Scene.of_purchase(state, build(model, player, purchase)))
    )


def kinds_of_purchase(state: State, model: Model, player: Player) -> list[Purchase]:
    """Return what the player can afford and has room for. A kahuna still needs its island."""
    kinds = [Purchase("kahuna", None, leaving) for leaving in player.kahuna]
    if len(player.kahuna) < state.rules.kahuna_limit:
        kinds.append(Purchase("kahuna"))
    if player.proas < model.max_proas:
        kinds.append(Purchase("proa"))
        if may_hire(model, player):
            kinds.append(Purchase("proa", this_turn=True))
    if player.explorers < model.max_explorers:
        kinds.append(Purchase("explorer"))
    affordable = (kind for kind in kinds if price_of(model, kind) <= player.purse)
    return [kind for kind in affordable if not is_forbidden(state, model, player, kind)]


def kahuna_sites(state: State, player: Player) -> list[str]:
    """Return the islands where the player has a route and no kahuna yet."""
    return [
        island
        for island, present in state.shores.items()
        if player.name in present and island not in player.kahuna
    ]


def legal_purchases(state: State, model: Model, player: Player) -> list[Purchase]:
    sites = kahuna_sites(state, player)
    return [
        replace(kind, at=site)
        for kind in kinds_of_purchase(state, model, player)
        for site in (sites if kind.piece == "kahuna" else (None,))
    ]


def require_legal(state: State, model: Model, player: Player, purchase: Purchase) -> None:
    if replace(purchase, at=None) not in kinds_of_purchase(state, model, player):
        raise ChoiceError(f"{player.name} cannot afford it, has no room for it, or may not have it")
    if purchase.piece != "kahuna":
        if purchase.at is not None:
            raise ChoiceError("only a kahuna stands on an island")
    elif purchase.at not in kahuna_sites(state, player):
        raise ChoiceError("a kahuna goes where its owner has a route and no other kahuna")
