"""Maps to play on: their islands, their routes, and what each route yields."""

from typing import Final, Literal

from engine.events import Route
from engine.header import Board
from engine.settings import SettingError
from engine.words import join

MAX_ISLANDS: Final = 200
MAX_ROUTES: Final = 600


class Map:
    """A board, indexed for play. Routes that name no yield give fish and shells in turn."""

    def __init__(self, board: Board, name: str) -> None:
        self.board, self.name = board, name
        self.routes: list[Route] = [(one, other) for one, other, _ in board.routes]
        self.yields: dict[Route, str] = {}  # under both directions
        self.neighbours: dict[str, list[str]] = {island: [] for island in board.islands}
        for number, (one, other, pays) in enumerate(board.routes):
            for leg in (one, other), (other, one):
                self.yields[leg] = pays or ("shells" if number % 2 else "fish")
                self.neighbours.setdefault(leg[0], []).append(leg[1])
        self.bits = {island: 1 << place for place, island in enumerate(self.neighbours)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Map) and (self.board, self.name) == (other.board, other.name)

    def __hash__(self) -> int:
        return hash(self.name)

    def require_playable(self) -> None:
        if fault := self._fault():
            raise SettingError(f"The map {self.name} cannot be played: {fault}.", "map")

    def _fault(self) -> str | None:
        if not self.routes:
            return "it has no routes"
        if len(self.neighbours) > MAX_ISLANDS or len(self.routes) > MAX_ROUTES:
            return f"it is past the limit of {MAX_ISLANDS} islands or {MAX_ROUTES} routes"
        for island, neighbours in self.neighbours.items():
            if island not in self.board.islands:
                return f"a route ends at {island}, which is not among its islands"
            if not neighbours:
                return f"no route reaches {island}"
            if island in neighbours:
                return f"a route joins {island} to itself"
            if twice := [other for other in neighbours if neighbours.count(other) > 1]:
                return f"the route {island} > {twice[0]} is listed twice"
        first = self.routes[0][0]
        reached = reachable(self.neighbours, first)
        if cut_off := [island for island in self.neighbours if island not in reached]:
            return f"no way leads from {first} to {join(cut_off[:5], 'or')}"
        return None


def reachable(neighbours: dict[str, list[str]], start: str) -> set[str]:
    reached, waiting = {start}, [start]
    while waiting:
        ahead = set(neighbours[waiting.pop()]) - reached
        reached |= ahead
        waiting += ahead
    return reached


# The usual map. The islands are real, but the choice of them and the routes are assumed. It is a
# diagram: islands lie in roughly their true directions, and no routes cross.
_ISLANDS: Final = {
    "Kaua'i": (350, 50),
    "Hawai'i": (570, 60),
    "Kiritimati": (450, 155),
    "Funafuti": (60, 210),
    "Atafu": (230, 160),
    "'Uvea": (175, 290),
    "Futuna": (50, 370),
    "Savai'i": (310, 350),
    "Pukapuka": (350, 235),
    "Manihiki": (485, 290),
    "Tongareva": (610, 205),
    "Vava'u": (180, 425),
    "Tongatapu": (90, 535),
    "Niue": (305, 490),
    "Aitutaki": (450, 415),
    "Rarotonga": (440, 555),
    "Ra'iatea": (600, 370),
    "Tahiti": (690, 465),
    "Rangiroa": (735, 310),
    "Nuku Hiva": (770, 150),
    "Hiva Oa": (900, 250),
    "Hao": (845, 405),
    "Mangareva": (830, 535),
    "Rapa Nui": (960, 610),
    "Tubuai": (580, 540),
    "Rapa Iti": (720, 640),
    "Rangitahua": (250, 605),
    "Aotearoa": (110, 680),
    "Rekohu": (380, 690),
    "Pitcairn": (965, 470),
}
_ROUTES: Final[tuple[tuple[str, str, Literal["fish", "shells"]], ...]] = (
    ("Kaua'i", "Hawai'i", "fish"),
    ("Kaua'i", "Kiritimati", "fish"),
    ("Kaua'i", "Atafu", "fish"),
    ("Kaua'i", "Pukapuka", "shells"),
    ("Hawai'i", "Kiritimati", "fish"),
    ("Hawai'i", "Tongareva", "shells"),
    ("Hawai'i", "Nuku Hiva", "shells"),
    ("Kiritimati", "Pukapuka", "fish"),
    ("Kiritimati", "Manihiki", "shells"),
    ("Funafuti", "Atafu", "fish"),
    ("Funafuti", "'Uvea", "shells"),
    ("Funafuti", "Futuna", "fish"),
    ("Atafu", "'Uvea", "shells"),
    ("Atafu", "Pukapuka", "shells"),
    ("'Uvea", "Futuna", "fish"),
    ("'Uvea", "Savai'i", "fish"),
    ("'Uvea", "Vava'u", "fish"),
    ("Futuna", "Vava'u", "fish"),
    ("Futuna", "Tongatapu", "shells"),
    ("Savai'i", "Pukapuka", "fish"),
    ("Savai'i", "Vava'u", "shells"),
    ("Savai'i", "Niue", "fish"),
    ("Savai'i", "Aitutaki", "shells"),
    ("Pukapuka", "Manihiki", "fish"),
    ("Manihiki", "Tongareva", "fish"),
    ("Manihiki", "Aitutaki", "fish"),
    ("Manihiki", "Ra'iatea", "shells"),
    ("Tongareva", "Rangiroa", "fish"),
    ("Tongareva", "Nuku Hiva", "shells"),
    ("Vava'u", "Tongatapu", "shells"),
    ("Vava'u", "Niue", "shells"),
    ("Tongatapu", "Rangitahua", "shells"),
    ("Tongatapu", "Aotearoa", "fish"),
    ("Niue", "Aitutaki", "shells"),
    ("Niue", "Rarotonga", "shells"),
    ("Niue", "Rangitahua", "fish"),
    ("Aitutaki", "Rarotonga", "shells"),
    ("Aitutaki", "Ra'iatea", "fish"),
    ("Rarotonga", "Tubuai", "fish"),
    ("Rarotonga", "Rekohu", "fish"),
    ("Ra'iatea", "Tahiti", "fish"),
    ("Ra'iatea", "Rangiroa", "shells"),
    ("Ra'iatea", "Tubuai", "shells"),
    ("Tahiti", "Hao", "shells"),
    ("Tahiti", "Mangareva", "fish"),
    ("Tahiti", "Tubuai", "shells"),
    ("Tahiti", "Rapa Iti", "fish"),
    ("Rangiroa", "Nuku Hiva", "fish"),
    ("Rangiroa", "Hiva Oa", "fish"),
    ("Rangiroa", "Hao", "shells"),
    ("Nuku Hiva", "Hiva Oa", "shells"),
    ("Hiva Oa", "Hao", "shells"),
    ("Hiva Oa", "Pitcairn", "fish"),
    ("Hao", "Mangareva", "fish"),
    ("Hao", "Pitcairn", "fish"),
    ("Mangareva", "Rapa Nui", "shells"),
    ("Mangareva", "Rapa Iti", "fish"),
    ("Mangareva", "Pitcairn", "shells"),
    ("Rapa Nui", "Pitcairn", "shells"),
    ("Tubuai", "Rapa Iti", "shells"),
    ("Rangitahua", "Aotearoa", "shells"),
    ("Rangitahua", "Rekohu", "shells"),
)

POLYNESIA: Final = Map(Board(_ISLANDS, _ROUTES), "polynesia")
