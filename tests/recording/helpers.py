"""What the tests of the recorder share."""

from msgspec import structs

import kula_log as k

HEADER = k.Header(players=("Ana", "Zoë"), position=k.Position(3))
TYPED = "# Friday\nplayers Ana, Zoë\nresume turn 3\nZoë has route Fiji > Tonga\n"
DELIVERY = k.Deliver("Ana", ("Fiji", "Tonga"), "red", (k.Change("Zoë", vp=12),))


def untimed(log):
    *_, game = k.read_games(log)
    assert k.replay(game).status != "broken"
    return [structs.replace(event, time=None) for event in game.events]
