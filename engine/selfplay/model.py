"""The settings of the reconstruction: what the designer's diary says, and what we assume.

The assumed numbers were chosen so that the default bots play games as long as he aimed at. That
is calibration, and no evidence of what his own numbers were.
"""

from typing import Annotated

from msgspec import Meta, Struct, structs

from engine.limits import Count
from engine.settings import about

# Bounded so that no stated change outgrows what a log may hold.
Few = Annotated[int, Meta(ge=0, le=100)]
Price = Annotated[int, Meta(ge=0, le=10_000)]
Colours = Annotated[int, Meta(ge=1, le=10)]
HABITS = ("habit_giving", "habit_returning", "habit_envy", "habit_error")
_RATES = ("kahuna_yield", "cash_in_rate", *HABITS)


class Model(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The part of the game that replay never needs, since a table's log states its outcome."""

    map: Annotated[
        str, Meta(max_length=4_000), about("The map: polynesia, a map file, or a log", "assumed")
    ] = "polynesia"
    markets: Annotated[int, Meta(ge=0, le=1_000), about("Markets in the game", "diary")] = 95
    colours: Annotated[Colours, about("Market colours with 4 or 5 players", "diary")] = 6
    colours_with_three: Annotated[Colours, about("Market colours with 3 players", "diary")] = 5
    deal: Annotated[
        Count, about("Use this one deal of the markets; 0 for a new one each game", "assumed")
    ] = 0
    start_markets: Annotated[Few, about("Markets on each island at the start", "assumed")] = 1
    claim_markets: Annotated[Few, about("Markets that a claim brings out at each end", "diary")] = 1
    least_bid: Annotated[Price, about("Least bid for a route after the opening", "assumed")] = 12
    must_match: Annotated[
        bool, about("A delivery must end at a market of its colour", "assumed")
    ] = False
    match_first: Annotated[
        bool, about("A player who can reach a market of its colour may not end short", "assumed")
    ] = True
    delivery_vp: Annotated[
        Few, about("VP for each market of the colour at the destination", "diary, an early draft")
    ] = 1
    production: Annotated[Few, about("An island's yield for each adjoining route", "diary")] = 1
    unexplored_yield: Annotated[
        bool, about("Unexplored routes count towards an island's yield", "assumed")
    ] = False
    mover_collects: Annotated[
        bool, about("The mover also collects on a rival's route", "assumed")
    ] = False
    kahuna_yield: Annotated[
        float,
        Meta(ge=1, le=10),
        about("A kahuna multiplies its owner's yield by this, rounded down", "diary"),
    ] = 2
    stack_size: Annotated[
        int, Meta(ge=2, le=1_000), about("Markets in a stack that leaves the board", "diary")
    ] = 5
    stack_prestige: Annotated[Few, about("Prestige for making such a stack", "diary")] = 1
    visit_prestige: Annotated[
        Few, about("Prestige for delivering to a rival's kahuna over their route", "diary")
    ] = 1
    max_proas: Annotated[
        int, Meta(ge=1, le=9), about("Most proas, and the longest delivery", "diary")
    ] = 7
    max_explorers: Annotated[Few, about("Most explorers that may be bought up to", "assumed")] = 4
    proa_price: Annotated[Price, about("Price of a proa", "assumed")] = 22
    explorer_price: Annotated[Price, about("Price of an explorer", "assumed")] = 8
    kahuna_price: Annotated[Price, about("Price of a kahuna", "assumed")] = 25
    kahuna_move_price: Annotated[Price, about("Fee for moving a kahuna", "assumed")] = 4
    free_proas: Annotated[
        bool, about("One free proa a turn, up to the turn's number", "diary, a later revision")
    ] = False
    extra_piece_prestige: Annotated[
        Few,
        about("Prestige that buys a proa or an explore for one turn; 0 for never", "diary, later"),
    ] = 0
    start_fish: Annotated[Count, about("Fish at the start", "assumed")] = 5
    start_shells: Annotated[Count, about("Shells at the start", "assumed")] = 7
    spoil_percent: Annotated[
        Few, about("Share of fish that spoils at each rot, rounded down", "assumed")
    ] = 50
    cash_in_rate: Annotated[
        float,
        Meta(ge=0, le=100),
        about("Fish for each VP cashed in, rounded down; 0 for never", "assumed"),
    ] = 1
    spent_colours: Annotated[
        Few,
        about(
            "Colours with too few left for a stack that also end the game; 0 for none", "assumed"
        ),
    ] = 3
    turn_cap: Annotated[
        int, Meta(ge=1, le=1_000), about("Turns after which a game is left unfinished", "assumed")
    ] = 50
    habit_giving: Annotated[
        float,
        Meta(ge=0.1, le=10),
        about("How readily bots give, in place of building or saving; 1 as usual", "assumed"),
    ] = 1
    habit_returning: Annotated[
        float, Meta(ge=0, le=1), about("The chance that a bot considers a return", "assumed")
    ] = 1
    habit_envy: Annotated[
        float, Meta(ge=0, le=10), about("How much bots mind a rival's gain; 1 as usual", "assumed")
    ] = 1
    habit_error: Annotated[
        float, Meta(ge=0, le=100), about("How much bots misjudge a move; 1 as usual", "assumed")
    ] = 1

    def __post_init__(self) -> None:
        # So that a rate of 2 is one setting, and has one label, however it was written.
        for name in _RATES:
            if float(rate := getattr(self, name)).is_integer():
                structs.force_setattr(self, name, int(rate))
