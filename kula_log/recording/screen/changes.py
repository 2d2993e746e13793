"""What a device may ask for. Events arrive as the objects of JSON Lines."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from engine.header import Names
from engine.limits import Amount, Count, Name, Text

Id = Annotated[str, Meta(min_length=1, max_length=64)]
Settings = Annotated[dict[Name, Text], Meta(max_length=200)]
Events = Annotated[list[dict[str, Any]], Meta(max_length=50)]
Places = Annotated[dict[Name, tuple[Amount, Amount]], Meta(max_length=20)]


class _Change(Struct, frozen=True, forbid_unknown_fields=True, tag_field="do", tag=str.lower):
    pass


class Add(_Change, frozen=True):
    """Events for the end of the game. `places` is where new islands were tapped on the map."""

    events: Events = []
    line: Text = ""  # notation or shorthand, in the place of `events`
    bent: bool = False
    places: Places = {}


class Edit(Add, frozen=True, kw_only=True):
    """Events in the place of `removed` others, after the first `at`."""

    at: Count
    removed: Annotated[int, Meta(ge=0, le=2)]
    expected: dict[str, Any]  # the event that the device saw at that place


class Rename(_Change, frozen=True):
    old: Name
    new: Text
    island: bool = False  # or else a player
    places: Places = {}


class HeaderForm(_Change, frozen=True):
    """The set-up form. What it leaves out stays as it is."""

    players: Text | None = None
    title: Text | None = None
    rules: Text = ""  # a rule set on offer, or else the uploaded file; without a name, the first
    upload: bytes | None = None  # in Base64
    settings: Settings = {}
    brackets: Text = ""  # the prestige from one multiplier to the next, or a list of the steps
    more: Text | None = None  # the other header lines


class Begin(HeaderForm, frozen=True):
    """A new game."""

    keep_map: bool = True


class Setup(HeaderForm, frozen=True):
    """Another header for the game. `events` go on its end, so that it can end with `winners`."""

    winners: Names | None = None
    events: Events = []


class Undo(_Change, frozen=True):
    pass


class Redo(_Change, frozen=True):
    pass


class Reopen(_Change, frozen=True):
    pass


class Tidy(_Change, frozen=True):
    """Lay the map out afresh."""


Change = Add | Edit | Rename | Setup | Begin | Undo | Redo | Reopen | Tidy


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """A change to be saved. A device sends it again and again until it has an answer."""

    id: Id
    device: Id
    change: Change
    base: str  # the digest of the game on the device's screen
    begun: Count  # how many entries had been saved when this one was begun
    seen: Count  # and when it was finished
    insist: bool = False  # the scribe has been asked, and wants it saved
