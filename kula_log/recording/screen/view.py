"""A game as the screen shows it. The browser draws this, and works nothing out."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Final

from engine.events import Enhance, Gift, Kula, Note, Reciprocate
from engine.header import COLOURS
from engine.moves import Move
from engine.referee import preview
from engine.replay import Replay, replay
from engine.rules import Rules
from engine.settings import settings_of, show_value
from engine.state import State
from engine.turns import next_to_open
from engine.words import join
from kula_log.formats.notation.rules import rule_lines
from kula_log.recording import messages, next_moves
from kula_log.recording.live_game import LiveGame
from kula_log.recording.screen.island_places import view_box
from kula_log.recording.screen.new_game import filled_forms
from kula_log.render.board.map import MapDrawing
from kula_log.render.board.map_layout import Point
from kula_log.render.board.pieces import kula_token, market_paints, seat_icon
from kula_log.render.charts.style import name_labels
from kula_log.render.colours import SEAT_COLOURS
from kula_log.render.narration import narrate, pegs
from kula_log.render.wording import amount_of, origin_label, outcome, turn_name

Json = dict[str, Any]
_USUAL_COLOURS: Final = [colour for colour in COLOURS if colour != "gray"]


def game_view(table: LiveGame, places: Mapping[str, Point], rows: int, *, notes: bool) -> Json:
    """Describe the game, with its last `rows` events."""
    result, state = replay(table.game), table.state
    verdict = [outcome(result)] if state.finished_by else []
    layers = MapDrawing(result, dict(places)).layers(result.state)
    colours = list(dict.fromkeys([*table.header.colours, *_USUAL_COLOURS, *table.colours]))
    paints = market_paints(colours)
    history = _history(table, result, rows, notes)
    return {
        "title": result.game.title,
        "origin": origin_label(table.header),
        "situation": messages.situation(table),
        "verdict": verdict,
        "opener": next_to_open(state),
        "mover": state.exchange and state.exchange.mover,
        "players": _players(result),
        "map": {
            "box": view_box(places),
            "layers": ["".join(layer) for layer in layers.values()],  # most outlast an event
            "islands": [{"name": name, "x": x, "y": y} for name, (x, y) in places.items()],
        },
        "colours": [{"name": name, "paint": paints[name]} for name in colours],
        "offers": offers(state),
        "history": history,
        "earlier": max(len(table.events) - rows, 0),
        "rules": rules_view(result.rules),
        "forms": filled_forms(table.header) if notes else {},
        "winners": table.header.winners,
    }


def rules_view(rules: Rules) -> Json:
    settings = []
    for name, setting in settings_of(Rules).items():
        about = setting.description
        if name.startswith("points."):
            about = f"Points for {about}"
        if setting.source.startswith("assumed"):
            about += " (assumed)"
        value = show_value(setting.value_in(rules))
        settings.append({"name": name, "about": about, "value": value})
    return {"title": rules.title, "lines": list(rule_lines(rules)), "settings": settings}


def _players(result: Replay) -> list[Json]:
    short = name_labels(result.names, letters=10)
    return [
        {
            "name": player.name,
            "short": short[player.name],
            "colour": SEAT_COLOURS[seat],
            "mark": str(seat_icon(seat)),
            "prestige": player.prestige,
            "vp": player.vp,
            "fish": player.fish,
            "shells": player.shells,
            "hand": "".join(kula_token(item.kind, item.size, item.stale) for item in player.kula),
            "unsure": player.name in result.known.unsure,
            "kula": [Kula(item.kind, item.size, item.stale) for item in player.kula],
            "won": player.won,
        }
        for seat, player in enumerate(result.players)
    ]


def _history(table: LiveGame, result: Replay, rows: int, notes: bool) -> list[Json]:
    """List events, latest first. An enhancement and its gift are one row, as they are one tap."""
    history: list[Json] = []
    for narrated in narrate(result, after=len(result.events) - rows):
        if isinstance(narrated.event, Note) and not notes:
            continue
        row: Json = {
            "at": narrated.seq - 1,
            "turn": turn_name(narrated.turn),
            "events": [narrated.event],
            "lines": [table.wording(narrated.event)],
            "pegs": [str(peg) for peg in narrated.pegs],
            "cautions": [problem.cause for problem in (*narrated.problems, *narrated.hints)],
        }
        if narrated.event.type == "rot":
            row["pegs"].insert(0, narrated.text)
        follows = history and isinstance(history[-1]["events"][-1], Enhance)
        if follows and isinstance(narrated.event, Gift | Reciprocate):
            for part in ("events", "lines", "pegs", "cautions"):
                history[-1][part] += row[part]
        else:
            history.append(row)
    return history[::-1]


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
