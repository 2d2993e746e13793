"""Playing one game."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import chain, repeat
from random import Random
from typing import Final

from msgspec import Struct, structs

from engine.events import Resources
from engine.game import Game
from engine.header import Header, Simulation
from engine.problems import IllegalEventError, KulaError
from engine.rules import Rules
from engine.selfplay.bots.bot import Bot
from engine.selfplay.choices import ChoiceError
from engine.selfplay.maps import POLYNESIA, Map
from engine.selfplay.model import HABITS, Model
from engine.selfplay.world import World, new_layout
from engine.settings import SettingError, values_of

NAMES: Final = ("Aroha", "Hemi", "Lani", "Moana", "Rangi")
PLAYER_COUNTS: Final = range(3, len(NAMES) + 1)


class Setup(Struct, frozen=True):
    """All that decides a game but its seed and number. There is a bot for each seat."""

    rules: Rules
    model: Model
    bots: tuple[Bot, ...]
    map: Map = POLYNESIA

    def __post_init__(self) -> None:
        passes, players = self.rules.opening_passes, len(self.bots)
        if passes * players > (routes := len(self.map.routes)):
            raise SettingError(
                f"The opening takes {passes * players} routes, and the map {self.map.name} has"
                f" {routes}: enough for {routes // players} passes by {players} players. Add"
                " routes, or lower opening_passes."
            )


def new_world(setup: Setup, seed: int, number: int) -> World:
    """Lay out game `number` of a seed. Its deal is the same under any rules and bots."""
    model = structs.replace(setup.model, map=setup.map.name)  # a log never holds a path
    stated = {k: v for k, v in values_of(model).items() if k not in HABITS or v != 1}
    header = Header(
        players=NAMES[: len(setup.bots)],
        title=f"Simulated game {number} of seed {seed}",
        origin="simulated",
        rules=setup.rules,
        start=Resources(model.start_fish, model.start_shells),
        track_markets=True,
        islands=tuple(setup.map.neighbours),
        simulation=Simulation(seed, number, tuple(b.name for b in setup.bots), stated),
        board=setup.map.board,
    )
    dealer = _random(0, model.deal, "fixed deal") if model.deal else _random(seed, number, "deal")
    return World(header, model, dealer, new_layout(header, model, dealer, setup.map))


def play_game(setup: Setup, seed: int, number: int) -> Game:
    world = new_world(setup, seed, number)
    play_out(world, setup.bots, seed, number)
    return Game(world.state.header, world.events)


def play_out(world: World, seated: Sequence[Bot], seed: int, number: int) -> None:
    """Let bots play a world to its end. The last of them takes any seats that are left."""
    # Fresh copies, so that nothing a bot remembers can tie a game to the one played before it.
    bots = {
        name: deepcopy(bot)
        for name, bot in zip(world.state.players, chain(seated, repeat(seated[-1])), strict=False)
    }
    for name, bot in bots.items():
        bot.random = _random(seed, number, name)
    while not world.over:
        bot = bots[world.player.name]
        choice = bot.choose(world)
        try:
            world.play(choice)
        except SettingError:
            raise
        except KulaError as error:
            if isinstance(error, IllegalEventError) and error.code == "clause-failed":
                raise SettingError(f"In game {number} of seed {seed}: {error.message}") from None
            raise ChoiceError(
                f'In game {number} of seed {seed}, turn {world.state.turn}, the bot "{bot.name}"'
                f" chose {choice!r}, but {str(error).rstrip('.')}. Choose from world.options()."
            ) from None


def _random(seed: int, number: int, purpose: str) -> Random:
    # Text is seeded through SHA-512, so the stream is the same in every process, and seed 1's
    # second game has nothing to do with seed 2's first.
    return Random(f"{seed}/{number}/{purpose}")
