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
    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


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


class HeaderChange(HeaderForm, frozen=True, tag="setup"):
    """Another header for the game. `events` go on its end, so that it can end with `winners`."""

    winners: Names | None = None
    events: Events = []


class _Named(_Change, frozen=True):
    """A change that the screen offers under a name, and that is refused if the offer is over."""

    of: Id


class Undo(_Named, frozen=True):
    pass


class Withdraw(Undo, frozen=True):
    """Take back an entry that has had no answer, and so may or may not have arrived."""


class Redo(_Named, frozen=True):
    pass


class Restore(_Named, frozen=True):
    """Put back the saved entries that the log has lost."""


class Dismiss(_Named, frozen=True):
    """Leave them out."""


class Reopen(_Change, frozen=True):
    pass


class Tidy(_Change, frozen=True):
    """Lay the map out afresh."""


Offered = Undo | Withdraw | Redo | Restore | Dismiss
Change = Add | Edit | Rename | HeaderChange | Begin | Reopen | Tidy | Offered


class Entry(Struct, frozen=True):
    """A change to be saved. A device sends it again and again until it has an answer."""

    id: Id
    device: Id
    change: Change
    base: str  # the version that was on the device's screen when the entry was begun
    follows: str = ""  # the device's entry before it, if that had had no answer yet
    insist: bool = False  # the scribe has been asked, and wants it saved
