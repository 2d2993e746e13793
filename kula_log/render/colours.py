"""The colours of the game. A player keeps the colour and the shape of their seat everywhere."""

from collections.abc import Sequence
from typing import Final

# From Okabe and Ito's colour-blind palette, without its yellow and black, which each vanish in
# one theme. Its blue is lightened a little for the dark theme.
SEAT_COLOURS: Final = ("#1A7FC1", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")
# Beside each seat's colour, for readers who cannot tell the colours apart and for print: as Vega
# names them, and as letters.
SEAT_SHAPES: Final = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
SEAT_GLYPHS: Final = "●■▲◆✚▼"
KULA_COLOURS: Final = {"fish": "#2563C9", "shell": "#C9302C"}  # blue and red, as in the game


def seat_marks(players: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Map names, given in seat order, to their colours and glyphs."""
    return dict(zip(players, zip(SEAT_COLOURS, SEAT_GLYPHS, strict=True), strict=False))
