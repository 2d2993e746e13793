"""The size of what a log may hold, far above any real game."""

from typing import Annotated, Final

from msgspec import Meta

MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 6
MAX_NAME: Final = 100
MAX_TEXT: Final = 10_000
MAX_NUMBER: Final = 1_000_000
MAX_LIST: Final = 1_000
MAX_STEPS: Final = 100
MAX_CLAUSES: Final = 100
MAX_EXPRESSION: Final = 200
MAX_EVENTS: Final = 200_000
MAX_MISSED_TURNS: Final = 1_000

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Amount = Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Count = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
Positive = Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
