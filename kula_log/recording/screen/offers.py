"""The gifts and returns that can be tapped now, each with what it pays."""

from collections import defaultdict
from typing import Any

from engine.moves import Move
from engine.referee import preview
from engine.state import State
from engine.words import join
from kula_log.recording import next_moves
from kula_log.render.board.pieces import kula_token
from kula_log.render.narration import pegs
from kula_log.render.wording import amount_of


def offers(state: State) -> list[dict[str, Any]]:
    """Return groups of moves: returns, then gifts, then those that only a gap explains."""
    if state.exchange is None:
        return []
    mover, due = state.exchange.mover, next_moves.due_to_return(state)
    returns, gifts = next_moves.returns(state), next_moves.gifts(state)
    doubtful_returns, doubtful_gifts = next_moves.after_a_gap(state)

    def group(title: str, player: str, moves: list[Move], *, doubtful: bool) -> dict[str, Any]:
        shown = [_offer(state, move) for move in sorted(moves, key=_order)]
        return {"title": title, "player": player, "doubtful": doubtful, "moves": shown}

    groups = []
    for doubtful, answers, given in (
        (False, returns, gifts),
        (True, doubtful_returns, doubtful_gifts),
    ):
        for name in sorted(answers, key=lambda name: name not in due):
            title = f"{name} returns" if name in due else f"{name} returns, late"
            groups.append(group(title, name, answers[name], doubtful=doubtful))
        for name, moves in given.items():
            groups.append(group(f"{mover} gives {name}", name, moves, doubtful=doubtful))
    return groups


def _order(move: Move) -> tuple[bool, int, bool, str]:
    """Bought items first, since they are nearly always on offer and so keep their places."""
    handed = move[-1]
    return handed.source != "bought", len(move), handed.size == "large", handed.kind


def _offer(state: State, move: Move) -> dict[str, Any]:
    ledger = preview(state, *move).journal.ledger
    pays = defaultdict(list)
    for peg in pegs(state.rules, ledger):
        pays[peg.player].append(amount_of(peg.amount, peg.track).replace(" ", "\N{NBSP}"))
    lines = [f"{player} {', '.join(amounts)}" for player, amounts in pays.items()]
    if own := [row.reason for row in ledger if row.reason in state.rules.clauses]:
        lines.append(f"with {join(map(state.rules.describe, dict.fromkeys(own)))}")
    return {
        "item": next_moves.item_of(move),
        "token": str(kula_token(move[-1].kind, move[-1].size, move[0].source == "stale")),
        "pays": lines,
        "events": move,
    }
