"""The words that people write for the game's terms, in any format. Keys are lower case."""

from typing import Final


def _meanings(**spellings: str) -> dict[str, str]:
    return {word: term for term, words in spellings.items() for word in (term, *words.split())}


# What a player does. `move` is a `build` with `leaving`.
VERBS: Final = _meanings(
    explore="explores explored",
    deliver="delivers delivered",
    gift="gives give gave gifts gifted",
    reciprocate="returns return returned reciprocates reciprocated",
    enhance="enhances enhanced upgrades upgrade upgraded",
    build="builds built",
    move="moves moved",
    discard="discards discarded",
    has="have had holds",
    **{"pass": "passes passed"},
)
# Events that begin with their own name.
KEYWORDS: Final = _meanings(
    rot="rots",
    market="markets",
    adjust="adjusts adjusted",
    check="checks checked",
    note="notes",
    end="ends",
    gap="",
)
HEADER_WORDS: Final = _meanings(
    players="",
    title="",
    date="",
    id="",
    origin="",
    tag="",
    rules="",
    clause="",
    start="",
    track="",
    score="",
    islands="",
    colours="colors",
    resume="",
    board="",
    simulation="",
    parent="",
    format="",
)
MINUS_SIGNS: Final = "-−–—‐‑‒"
# Words that give an amount its sign, as in "pays 5 fish".
GAINS: Final = frozenset(
    {"gets", "got", "getting", "gains", "gained", "scores", "scored", "scoring", "earns", "earned"}
)
LOSSES: Final = frozenset({"pays", "paid", "paying", "loses", "lost", "spends", "spent", "bids"})
BUYS: Final = frozenset({"buys", "buy", "bought", "purchases", "purchased"})
VERSUS: Final = frozenset({"vs", "vs.", "v", "v.", "versus", "against"})
KINDS: Final = _meanings(fish="fishes", shell="shells")
SIZES: Final = _meanings(small="", large="big")
SOURCES: Final = _meanings(bought="new", fresh="", stale="", held="")
PIECES: Final = _meanings(proa="proas", explorer="explorers", kahuna="kahunas")
TRACKS: Final = _meanings(prestige="", vp="vps", fish="fishes", shells="shell")
