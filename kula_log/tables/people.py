"""Players' tags, and which players of different games are one person."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Final

from engine.replay import Replay
from engine.words import fold, join
from kula_log.tables.declaration import PLAYER, Column, Rows, table

if TYPE_CHECKING:
    from polars import DataFrame, Series

# Letters whose accent Unicode does not take apart, then what else makes no other name.
LIKE: Final = ("øłđı-", "oldi ")
IGNORED: Final = "'.*"
_PLAIN: Final = str.maketrans(*LIKE, IGNORED) | dict.fromkeys(range(0x300, 0x370))
_NUMBER = re.compile(
    r"(-?[0-9]{1,15}(?:[.,][0-9]{1,2}|\.[0-9]+)?)(?:\+| ?(?:/|(?:out )?of) ?[0-9]+| games?)?"
)


@table(
    "A row for each tag of a player in a game, from its about lines.",
    PLAYER,
    Column("tag", "VARCHAR", "The tag's name, such as experience or fun."),
    Column("value", "VARCHAR", "Its text."),
    Column("number", "DOUBLE", "Its value as a number, which is 4 for 4/5; null for words."),
)
def player_tags(result: Replay) -> Rows:
    for player in result.names:
        for tag, value in result.header.player_tags.get(player, {}).items():
            number = _NUMBER.fullmatch(fold(value))
            yield player, tag, value, number and float(number[1].replace(",", "."))


def persons(seats: "DataFrame", aliases: Mapping[str, str]) -> tuple["Series", dict[str, str]]:
    """Return the person for each `game_id` and `player`, and the usual one for each spelling.

    `aliases` has a person's name under each folded name that they go by. Two players of one game
    are never one person, and the order of the rows makes no difference.
    """
    uses: dict[str, int] = dict(seats["player"].value_counts().iter_rows())
    keys = {name: _key(name) for name in uses}
    # Spellings that have sat at one table, or are claimed by two people, keep their accents.
    contested = {keys[names[0]] for names in _together(seats, keys).values()}
    claims = defaultdict(set)
    for alias, person in aliases.items():
        claims[_key(alias)].add(person)
    contested.update(key for key, people in claims.items() if len(people) > 1)

    usual, unclaimed = {}, defaultdict(list)
    for name, key in keys.items():
        if fold(name) in aliases:
            usual[name] = aliases[fold(name)]
        elif key in claims and key not in contested:
            (usual[name],) = claims[key]
        else:
            unclaimed[fold(name) if key in contested else key].append(name)
    for names in unclaimed.values():
        usual |= dict.fromkeys(
            names, min(names, key=lambda name: (_is_marked(name), -uses[name], *_plainness(name)))
        )
    return _seated(seats, usual), usual


def _seated(seats: "DataFrame", usual: dict[str, str]) -> "Series":
    """Give each seat its usual person, unless an alias would seat that person twice in a game."""
    import polars as pl

    apart = [
        (game, name, f"{name} (at a table with {join(other for other in names if other != name)})")
        for (game, person), names in _together(seats, usual).items()
        for name in names
        if [other for other in names if _key(other) == _key(person)] != [name]
    ]
    exceptions = pl.DataFrame(
        apart, dict.fromkeys(("game_id", "player", "apart"), str), orient="row"
    )
    joined = seats.join(exceptions, on=["game_id", "player"], how="left", maintain_order="left")
    person = pl.coalesce("apart", pl.col("player").replace(usual)).alias("person")
    return joined.select(person).to_series()


def _together(seats: "DataFrame", keys: dict[str, str]) -> dict[tuple[str, str], list[str]]:
    """Return the players who share a key within a game, by game and key."""
    from polars import col

    spellings = Counter(keys.values())
    shared = {name: key for name, key in keys.items() if spellings[key] > 1}
    found = (
        seats.filter(col("player").is_in(list(shared)))
        .select("game_id", "player", key=col("player").replace(shared))
        .filter(col("player").len().over("game_id", "key") > 1)
        .group_by("game_id", "key")
        .agg(col("player").unique().sort())
    )
    return {(game, key): names for game, key, names in found.iter_rows() if len(names) > 1}


def _key(name: str) -> str:
    """Return a name without its case, accents, apostrophes, hyphens, stops and a winner's mark."""
    bare = unicodedata.normalize("NFD", fold(name).removesuffix("(winner)")).translate(_PLAIN)
    return " ".join(unicodedata.normalize("NFC", bare).split()) or fold(name)


def _is_marked(name: str) -> bool:
    return fold(name).endswith(("*", "(winner)"))


def _plainness(name: str) -> tuple[bool, int, str]:
    """Rank spellings that are used equally often: Kauʻi and Zoë come before Kaui, Zoe and ZOË."""
    marks = sum(not (letter.isascii() and letter.isalnum()) for letter in name)
    return name.isupper() or name.islower(), -marks, name
