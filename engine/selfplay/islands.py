"""The map. The islands are real; the choice of them, their places and the routes are assumed.

It is a diagram, not a chart: islands lie in roughly their true directions, and no routes cross.
"""

from typing import Final, Literal

from engine.events import Route
from engine.header import Board

ISLANDS: Final = {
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

BOARD: Final = Board(ISLANDS, _ROUTES)
ROUTES: Final[tuple[Route, ...]] = tuple((one, other) for one, other, _ in _ROUTES)
# What each route yields, under both directions.
YIELDS: Final = {leg: kind for one, other, kind in _ROUTES for leg in ((one, other), (other, one))}
NEIGHBOURS: Final = {
    island: tuple(other for one, other in YIELDS if one == island) for island in ISLANDS
}
