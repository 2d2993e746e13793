"""Counting turns from a game's events, for readers and writers, which do not replay them."""

from collections.abc import Iterator
from typing import Final

from engine import events as e
from engine.game import Game
from engine.header import Header
from engine.turns import first_turn

# Events that may follow a rot and still belong to the turn that it ended.
AFTERWORDS: Final = (e.Note, e.Check, e.End, e.Has)


class TurnCounter:
    """The turn that a log has reached. The opening is counted with turn 1."""

    def __init__(self, header: Header | None) -> None:
        self._first = first_turn(header) if header else None
        self.turn = self._first or 1

    def count(self, event: e.Event) -> None:
        if type(event) is e.Rot:
            self.turn += 1
        elif type(event) is e.Gap and event.turn:
            self.turn = event.turn

    def agrees(self, stated: int) -> bool:
        """Whether a log may call the present turn `stated`. Without a header, any number may."""
        is_opening = stated == 0 and self._first == 0 and self.turn == 1
        return self._first is None or stated == self.turn or is_opening


def with_turns(game: Game) -> Iterator[tuple[int, e.Event]]:
    """Yield each event with the turn to write beside it, which is 0 in the opening."""
    header = game.header
    counter, after_rot = TurnCounter(header), False
    to_explore = 0 if first_turn(header) else header.rules.opening_passes * len(header.players)
    for event in game.events:
        if isinstance(event, e.Deliver | e.Build | e.Rot | e.Gap):
            to_explore = 0
        after_rot = after_rot and isinstance(event, AFTERWORDS)
        if to_explore > 0:
            yield 0, event
        else:
            yield counter.turn - 1 if after_rot else counter.turn, event
        counter.count(event)
        if isinstance(event, e.Explore):
            to_explore -= 1
        elif isinstance(event, e.Rot):
            after_rot = True
