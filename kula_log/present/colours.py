"""The colours of the game. A player keeps the colour of their seat everywhere."""

from collections.abc import Sequence
from typing import Final

# From Okabe and Ito's colour-blind palette, without its yellow and black, which each vanish in
# one theme. Its blue is lightened a little for the dark theme.
SEAT_COLOURS: Final = ("#1A7FC1", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")
KULA_COLOURS: Final = {"fish": "#2563C9", "shell": "#C9302C"}  # blue and red, as in the game


def player_colours(players: Sequence[str]) -> dict[str, str]:
    """Map names, given in seat order, to their colours."""
    return dict(zip(players, SEAT_COLOURS, strict=False))
