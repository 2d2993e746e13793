"""A game as the screen shows it. The browser draws this, and works nothing out."""

from collections.abc import Mapping
from typing import Any, Final

from engine.events import Enhance, Gift, Kula, Note, Reciprocate
from engine.header import COLOURS
from engine.replay import Replay, replay
from engine.rules import Rules
from engine.settings import settings_of, show_value
from engine.turns import next_to_open
from kula_log.formats.notation.rules import rule_lines
from kula_log.recording import messages
from kula_log.recording.live_game import LiveGame
from kula_log.recording.screen.island_places import view_box
from kula_log.recording.screen.new_game import filled_forms
from kula_log.recording.screen.offers import offers
from kula_log.render.board.map import Map
from kula_log.render.board.map_layout import Point
from kula_log.render.board.pieces import kula_token, market_paints, seat_icon
from kula_log.render.colours import SEAT_COLOURS
from kula_log.render.narration import narrate
from kula_log.render.results import outcome
from kula_log.render.wording import origin_label, turn_name

Json = dict[str, Any]
_USUAL_COLOURS: Final = [colour for colour in COLOURS if colour != "gray"]


def game_view(table: LiveGame, places: Mapping[str, Point], rows: int, *, notes: bool) -> Json:
    """Describe the game, with its last `rows` events."""
    result, state = replay(table.game), table.state
    verdict = [outcome(result)] if state.finished_by else []
    layers = Map(result, dict(places)).layers(result.state)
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
    return [
        {
            "name": player.name,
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
    for beat in narrate(result, after=len(result.events) - rows):
        if isinstance(beat.event, Note) and not notes:
            continue
        row: Json = {
            "at": beat.seq - 1,
            "turn": turn_name(beat.turn),
            "events": [beat.event],
            "lines": [table.wording(beat.event)],
            "pegs": [str(peg) for peg in beat.pegs],
            "cautions": [problem.cause for problem in (*beat.problems, *beat.hints)],
        }
        if beat.event.type == "rot":
            row["pegs"].insert(0, beat.text)
        follows = history and isinstance(history[-1]["events"][-1], Enhance)
        if follows and isinstance(beat.event, Gift | Reciprocate):
            for part in ("events", "lines", "pegs", "cautions"):
                history[-1][part] += row[part]
        else:
            history.append(row)
    return history[::-1]
