"""A designer's own map: a small TOML file, or the board of a log."""

import math
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec

from engine.header import Board, Header
from engine.problems import UnreadableError
from engine.selfplay.maps import POLYNESIA, Map
from engine.settings import SettingError
from engine.words import fold, quote
from kula_log.formats.fields import build
from kula_log.formats.files import read_games
from kula_log.formats.notation.phrases import RESOURCES, route
from kula_log.formats.notation.punctuation import plain_marks
from kula_log.formats.notation.resolver import NameResolver
from kula_log.formats.notation.tokens import Words
from kula_log.formats.rule_files import MAX_RULE_FILE, parse_toml
from kula_log.formats.spelling import Spelling
from kula_log.formats.text import whole_text

_EXAMPLE = 'routes = ["Fiji > Tonga yields fish", "Tonga > Samoa"]'


def load_map(name: str) -> Map:
    """Return the usual map, or the one in a file. It raises `SettingError` if it is unplayable."""
    if fold(name) == POLYNESIA.name:
        return POLYNESIA
    path = Path(name)
    if not path.is_file():
        raise SettingError(f"There is no map {quote(name)}. Name a map file, a log or polynesia.")
    board = _from_toml(path) if path.suffix.lower() == ".toml" else _from_log(path)
    if board == POLYNESIA.board:
        return POLYNESIA
    # With its content, so that games on two versions of one file are never pooled.
    content = blake2b(msgspec.json.encode(board.routes), digest_size=3).hexdigest()
    chart = Map(board, f"{path.name}#{content}")
    chart.require_playable()
    return chart


def _from_log(path: Path) -> Board:
    game = next(read_games(path))
    if not game.header.players:
        raise SettingError(str(game.source.unreadable[0]))
    if game.header.board is None:
        raise SettingError(f'{path} has no "board" lines to take a map from.')
    return game.header.board


def _from_toml(path: Path) -> Board:
    try:
        with path.open("rb") as stream:
            text = whole_text(stream, MAX_RULE_FILE)
        given = {fold(key): value for key, value in parse_toml(text).items()}
        if stray := given.keys() - {"routes", "islands"}:
            raise UnreadableError(f'A map has "routes" and "islands", and no {quote(min(stray))}.')
        if not isinstance(given.get("routes"), list):
            raise UnreadableError(f"List the routes, as in {_EXAMPLE}.")
        routes = [_route(each) for each in given["routes"]]
        islands = given.get("islands") or _in_a_circle([at for each in routes for at in each[:2]])
        return Spelling(Header(players=())).board(
            build(Board, {"islands": islands, "routes": routes})
        )
    except (OSError, ValueError, UnreadableError) as error:
        raise SettingError(f"{path}: {error}") from None


def _route(given: object) -> tuple[Any, ...]:
    if isinstance(given, list) and len(given) in (2, 3):
        return (*given, None)[:3]
    words = Words(plain_marks(" ".join(str(given).split())))
    try:
        ends = route(words, NameResolver(()), frozenset({"yields"}))
        words.skip(":", ",")
        words.skip("yields")
        pays = words.expect(RESOURCES, "fish or shells") if words.peek() else None
        words.finish("Fiji > Tonga yields fish")
    except UnreadableError as error:
        raise UnreadableError(f"In the route {quote(given)}: {error}") from None
    return (*ends, pays)


def _in_a_circle(named: list[object]) -> dict[object, tuple[int, int]]:
    islands = list({fold(str(name)): name for name in reversed(named)}.values())[::-1]
    turns = (2 * math.pi * place / len(islands) for place in range(len(islands)))
    places = ((round(500 + 450 * math.sin(a)), round(350 - 300 * math.cos(a))) for a in turns)
    return dict(zip(islands, places, strict=True))
