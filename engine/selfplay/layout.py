"""What a world starts from, and the layout of a new game."""

from random import Random
from typing import NamedTuple

from engine.events import Event
from engine.header import COLOURS, Header
from engine.selfplay.maps import POLYNESIA, Map
from engine.selfplay.markets import Stacks, colour_count, deal
from engine.selfplay.model import Model
from engine.selfplay.whose_move import Agenda
from engine.start import begin
from engine.state import State


class StartingWorld(NamedTuple):
    """All that a world starts from. `due` are the events that must come before any decision."""

    state: State
    map: Map
    stacks: Stacks
    agenda: Agenda
    due: list[Event]


def new_layout(
    header: Header, model: Model, random: Random, chart: Map = POLYNESIA
) -> StartingWorld:
    stacks = deal(model, chart, COLOURS[: colour_count(model, len(header.players))], random)
    out = (stacks.bring_out(island, model.start_markets) for island in chart.neighbours)
    due: list[Event] = [market for markets in out for market in markets]
    return StartingWorld(begin(header), chart, stacks, Agenda(header.players), due)
