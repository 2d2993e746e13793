"""The events of a game. A log states what happened; the engine works out what it earned."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, structs

from engine.limits import MAX_LIST, Amount, Count, Name, Positive, Text

Kind = Literal["fish", "shell"]
Size = Literal["small", "large"]
Source = Literal["bought", "fresh", "stale", "held"]
Piece = Literal["proa", "explorer", "kahuna"]
Track = Literal["prestige", "vp", "fish", "shells"]
Route = tuple[Name, Name]

KINDS: tuple[Kind, ...] = ("fish", "shell")
SIZES: tuple[Size, ...] = ("small", "large")
TRACKS: tuple[Track, ...] = ("prestige", "vp", "fish", "shells")

TIME_PATTERN = (
    r"^([0-9]{4}-[0-9]{2}-[0-9]{2}[T ])?([01]?[0-9]|2[0-3]):[0-5][0-9]"
    r"(:[0-5][0-9](\.[0-9]{1,9})?)?(Z|[+-][0-9]{2}:[0-9]{2})?(?!\n)$"
)
Time = Annotated[str, Meta(pattern=TIME_PATTERN)]


class Value(Struct, frozen=True, gc=False, forbid_unknown_fields=True, omit_defaults=True):
    """A part of a log. Unknown fields are refused: a misspelt one would change a score."""


class Resources(Value, frozen=True):
    """An amount of fish and shells."""

    fish: Count = 0
    shells: Count = 0


class Change(Value, frozen=True):
    """Points or resources that the table awarded and that the engine cannot compute.

    `unknown` lists the tracks that moved by an amount that nobody noted.
    """

    player: Name
    prestige: Amount = 0
    vp: Amount = 0
    fish: Amount = 0
    shells: Amount = 0
    why: Text = ""
    unknown: Annotated[tuple[Track, ...], Meta(max_length=len(TRACKS))] = ()

    def __post_init__(self) -> None:
        if self.unknown:
            if any(getattr(self, track) for track in self.unknown):
                raise ValueError("An amount is both given and unknown: keep one")
            structs.force_setattr(self, "unknown", tuple(t for t in TRACKS if t in self.unknown))


class Kula(Value, frozen=True):
    """A kula item that a player is said to hold."""

    kind: Kind
    size: Size
    stale: bool = False


Short = Meta(max_length=MAX_LIST)
Changes = Annotated[tuple[Change, ...], Short]


class _Event(Value, frozen=True, kw_only=True, tag_field="type"):
    time: Time | None = None

    @property
    def type(self) -> str:
        """The event's name in a log, such as "gift"."""
        return str(self.__struct_config__.tag)


class Explore(_Event, frozen=True, tag="explore"):
    """A player claims the route between two islands."""

    player: Name
    route: Route
    changes: Changes = ()
    stood: bool = False


class Deliver(_Event, frozen=True, tag="deliver"):
    """A player carries a market along a path, which opens an exchange at its last island."""

    player: Name
    path: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MAX_LIST)]
    colour: Name | None = None
    changes: Changes = ()


class Gift(_Event, frozen=True, tag="gift"):
    """The mover gives a kula item to a player with a route at the destination."""

    player: Name
    to: Name
    kind: Kind
    size: Size
    source: Source = "held"
    paid: Resources | None = None
    stood: bool = False


class Reciprocate(_Event, frozen=True, tag="reciprocate"):
    """The recipient of a gift answers it with an item of the other kind."""

    player: Name
    kind: Kind
    size: Size
    source: Source = "held"
    paid: Resources | None = None
    stood: bool = False


class Enhance(_Event, frozen=True, tag="enhance"):
    """A player turns a held small item into the large one, to give it at once."""

    player: Name
    kind: Kind
    source: Literal["fresh", "stale", "held"] = "held"
    paid: Resources | None = None
    stood: bool = False


class Discard(_Event, frozen=True, tag="discard"):
    """A player puts a held item back in the supply."""

    player: Name
    kind: Kind
    size: Size
    source: Literal["fresh", "stale", "held"] = "held"
    changes: Changes = ()
    stood: bool = False


class Rot(_Event, frozen=True, tag="rot"):
    """The turn ends: stale items go back to the supply, and fresh ones turn stale."""

    changes: Changes = ()
    stood: bool = False


class Build(_Event, frozen=True, tag="build"):
    """A player gains a piece, or moves a kahuna if `leaving` is given."""

    player: Name
    piece: Piece
    at: Name | None = None
    leaving: Name | None = None
    changes: Changes = ()
    this_turn: bool = False  # the piece is gone at the next rot
    stood: bool = False

    def __post_init__(self) -> None:
        if self.piece == "kahuna" and self.this_turn:
            raise ValueError("Only a proa or an explorer can be had for one turn")
        if self.piece == "kahuna" and self.at is None:
            raise ValueError('A kahuna needs an island: add "at" and its name')
        if self.piece != "kahuna" and (self.at or self.leaving):
            raise ValueError("Only a kahuna stands on an island: leave the island out")


class Market(_Event, frozen=True, tag="market"):
    """Markets of a colour come onto an island, or leave it."""

    colour: Name
    at: Name
    change: Amount = 1


class Adjust(_Event, frozen=True, tag="adjust"):
    """Stated changes that belong to no other event. Never for kula points, which are computed."""

    changes: Annotated[tuple[Change, ...], Meta(min_length=1, max_length=MAX_LIST)]


class Check(_Event, frozen=True, tag="check"):
    """What the table's pegs showed, to compare with the computed totals."""

    player: Name
    prestige: Amount | None = None
    vp: Amount | None = None
    fish: Amount | None = None
    shells: Amount | None = None


class Note(_Event, frozen=True, tag="note"):
    """A remark by the scribe."""

    text: Text


class End(_Event, frozen=True, tag="end"):
    """The table ended the game."""

    cause: Text = ""


class Gap(_Event, frozen=True, tag="gap"):
    """Events were missed here. With `turn`, play goes on in that turn."""

    turn: Positive | None = None


class Has(_Event, frozen=True, tag="has"):
    """What a player has, whatever the log has counted. Numbers are set, and the rest is added."""

    player: Name
    prestige: Amount | None = None
    vp: Amount | None = None
    fish: Amount | None = None
    shells: Amount | None = None
    proas: Count | None = None
    explorers: Count | None = None
    kula: Annotated[tuple[Kula, ...], Short] = ()
    routes: Annotated[tuple[Route, ...], Short] = ()
    kahuna: Annotated[tuple[Name, ...], Short] = ()


class Pass(_Event, frozen=True, tag="pass"):
    """A player does nothing."""

    player: Name


KulaEvent = Gift | Reciprocate | Enhance
Bendable = KulaEvent | Discard | Explore | Build  # whose breach of a rule the table may let stand
Event = (
    Explore | Deliver | KulaEvent | Discard | Rot | Build | Market | Adjust | Check | Note | End
) | (Gap | Has | Pass)
EVENT_TYPES: dict[str, type[Event]] = {
    str(kind.__struct_config__.tag): kind for kind in get_args(Event)
}


def islands_of(event: Event) -> tuple[str, ...]:
    match event:
        case Explore():
            return event.route
        case Deliver():
            return event.path
        case Build():
            return tuple(island for island in (event.leaving, event.at) if island)
        case Market():
            return (event.at,)
        case Has():
            return (*(island for route in event.routes for island in route), *event.kahuna)
    return ()


def has_unknowns(event: Event) -> bool:
    """Whether the event states a change whose amount nobody noted."""
    return any(change.unknown for change in getattr(event, "changes", ()))


def oldest_format(event: Event) -> int:
    """Return the oldest format of log that can hold this event."""
    if isinstance(event, Explore | Build) and event.stood:
        return 3
    if isinstance(event, Gap | Has | Pass | Discard):
        return 2
    return 2 if has_unknowns(event) or (isinstance(event, Build) and event.this_turn) else 1
