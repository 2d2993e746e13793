"""The replay board, drawn ahead for many events, so that a page can step without a server.

A piece of markup is sent once, with the events during which it is on show. The page only picks
the pieces of an event, and adds up its flows.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, Final, Literal

from markupsafe import Markup
from msgspec import Struct

from engine.events import Deliver, Track
from engine.problems import Problem
from engine.referee import apply
from engine.replay import Replay
from engine.state import State
from engine.words import count
from kula_log.render.board.flows import Flows, flows
from kula_log.render.board.map import MapDrawing
from kula_log.render.board.pieces import (
    PrestigeTrack,
    kula_token,
    market_paints,
    market_tile,
    seat_icon,
)
from kula_log.render.charts.style import name_labels
from kula_log.render.colours import SEAT_COLOURS
from kula_log.render.markup import templates
from kula_log.render.narration import narrate
from kula_log.render.wording import amount_of, outcome, turn_name


class ShownChance(Struct, frozen=True):
    """One player's win chance, as a number and as it is shown."""

    chance: float
    words: str


class Mark(Struct, frozen=True):
    """A label on a line of the play-by-play, and what is said when that line is the current one."""

    kind: Literal["mistake", "kingmaking"]
    label: str
    text: str


class ShownDecision(Struct, frozen=True):
    """The options of one decision. The first is the one that was played."""

    number: int  # its place among the review's decisions
    heading: str
    options: Sequence[tuple[str, str, str]]  # the move, its player's chance, and perhaps a rival's
    open: bool  # or else the list is folded


class Commentary(Struct, frozen=True):
    """All is looked up by an event's seq. With no arguments, it adds nothing to the board."""

    chances: Sequence[Sequence[ShownChance]] = ()
    marks: Mapping[int, Sequence[Mark]] = {}
    choices: Mapping[int, Sequence[ShownDecision]] = {}
    tally: str = ""  # of the marks
    caveat: str = ""
    doubtful: bool = False
    limits: Sequence[str] = ()
    can_branch: bool = False  # whether the page can show an option that is chosen


MOST_FRAMES: Final = 1500  # events drawn at a time: more than any real game has
_NAME_LETTERS: Final = 24  # on a card and in the flows; a longer name loses its middle

_FOLDER: Final = files("kula_log.render") / "templates"
_MODULES: Final = ("flow_sums.js", "race.js", "flows.js", "board.js")
_IMPORT: Final = re.compile(r"^import [^;]+;\n", re.MULTILINE)
_templates = templates(
    amount_of=amount_of,
    count=count,
    kula_token=kula_token,
    seat_colours=SEAT_COLOURS,
    seat_icon=seat_icon,
    turn_name=turn_name,
)


class BoardFrames(Struct, frozen=True):
    """The board for events `first` to `last`, and the places to stop in the whole game."""

    first: int
    last: int
    events: int
    stops: dict[str, list[int]]  # the seq of each delivery, turn's end, warning, hint and mark
    turns: list[tuple[int, str]]  # the first seq of each turn, and its name
    parts: dict[str, str]  # markup that no step changes, by its place on the page
    pieces: dict[str, list[tuple[int, int, str]]]  # by slot: the first seq, the last, the markup
    flows: Flows


def board_sources(starter: Traversable = _FOLDER / "embedded_board.js") -> tuple[str, str, str]:
    """Return the empty board's HTML, its CSS, and its JavaScript with the module that starts it.

    A page holds one script and fetches nothing, so the modules are joined, less their imports.
    """
    modules = [*(_FOLDER / name for name in _MODULES), starter]
    js = _IMPORT.sub("", "".join(module.read_text("utf-8") for module in modules))
    css = "".join((_FOLDER / name).read_text("utf-8") for name in ("board.css", "flows.css"))
    return _templates.get_template("board_frame.html").render(), css, js


def board_frames(
    result: Replay,
    commentary: Commentary,
    first: int = 0,
    size: int = MOST_FRAMES,
    *,
    notes: bool = True,
) -> BoardFrames:
    """Draw `size` events of a game, from `first` on. Without `notes`, their text is left out."""
    events = len(result.events)
    last = min(first + size - 1, events)
    game_map, track = MapDrawing(result), PrestigeTrack(result)
    draw: Any = _templates.get_template("board.html").module
    seats = {name: seat for seat, name in enumerate(result.names)}
    names = list(name_labels(result.names, _NAME_LETTERS).values())
    short_names = list(name_labels(result.names).values())

    pieces: dict[str, list[tuple[int, int, str]]] = {}
    on_show: dict[tuple[str, str], int] = {}
    for state in _states(result, first, last):
        layers = game_map.layers(state)
        scene = layers | {"pegs": [*track.pegs(state)]} | _cards(result, names, state, draw)
        if commentary.chances:
            shares = commentary.chances[state.seq]
            unsure = not result.known.has_points_after(state.seq)
            scene["chances"] = [str(draw.chances(short_names, shares, unsure))]
        now = {(slot, piece): state.seq for slot, shown in scene.items() for piece in shown}
        for (slot, piece), since in on_show.items():
            if (slot, piece) in now:
                now[slot, piece] = since
            else:
                pieces.setdefault(slot, []).append((since, state.seq - 1, piece))
        on_show = now
    for (slot, piece), since in on_show.items():
        pieces.setdefault(slot, []).append((since, last, piece))

    hints: dict[int, list[Problem]] = {}
    for hint in result.hints:  # those beyond an error stand at the last event
        hints.setdefault(min(hint.seq, events), []).append(hint)
    errors = result.errors if last == events else []
    narrated = narrate(result)
    narration = narrated[max(first - 1, 0) : last]
    slots = "".join(f'<g data-slot="{slot}"></g>' for slot in layers)
    tile = Markup(market_tile("red", 2, market_paints(["red"])["red"], 1, 1))
    parts = {
        "map": game_map.frame(slots) if game_map.places else "",
        "key": draw.key(result.header, tile),
        "track": track.frame('<g data-slot="pegs"></g>'),
        "chances": draw.chances_frame(commentary),
        "players": "".join(f'<div data-slot="seat-{seat}"></div>' for seat in seats.values()),
        "verdict": draw.verdict(result, outcome(result, advice=False), commentary),
        "log": draw.log(result, narration, seats, first == 0, errors, hints, commentary, notes),
    }
    ends = [start - 1 for start in result.journal.turn_starts]
    stops = {
        "delivery": [seq for seq, event in enumerate(result.events, 1) if type(event) is Deliver],
        "turn": ends,
        "warning": [warning.seq for warning in result.warnings],
        "hint": sorted(hints),
        "mark": sorted(commentary.marks),
    }
    # A gap may pass several turns at one event.
    starts = dict.fromkeys([0, *(end + 1 for end in ends if end < events)])
    turns = [(start, turn_name(result.turn_of(start))) for start in starts]
    parts = {name: str(markup) for name, markup in parts.items()}
    return BoardFrames(
        first, last, events, stops, turns, parts, pieces, flows(result, names, narrated)
    )


def _states(result: Replay, first: int, last: int) -> Iterator[State]:
    """Yield the one state again after each event."""
    state = result.at(first).state
    yield state
    for event in result.events[first:last]:
        apply(state, event)
        yield state


def _cards(result: Replay, names: Sequence[str], state: State, draw: Any) -> dict[str, list[str]]:
    players = state.players.values()
    projected = state.placings()
    moved = Counter[tuple[str, Track]]()
    for row in result.rows_of(state.seq) if state.seq else ():
        moved[row.player, row.track] += row.amount
    actor = getattr(result.events[state.seq - 1], "player", None) if state.seq else None
    is_last = state.seq == len(result.events)
    over = result.status == "finished" and (state.finished_by is not None or is_last)
    final = result.players if over else [None] * len(players)
    return {
        f"seat-{seat}": [str(draw.card(state, seat, name, player, placing, moved, actor, end))]
        for seat, (name, player, placing, end) in enumerate(
            zip(names, players, projected, final, strict=True)
        )
    }
