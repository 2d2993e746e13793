"""From what a user asks for to a checked setup. Whatever is wrong is refused before any game."""

from collections.abc import Mapping, Sequence
from typing import Final

from msgspec import structs

from engine.limits import MAX_NAME
from engine.rule_changes import change_rules, is_clause_setting, make_rules, model_of, with_model
from engine.rules import Rules
from engine.selfplay.bots import BOTS
from engine.selfplay.bots.bot import Bot
from engine.selfplay.model import Model
from engine.selfplay.play import PLAYER_COUNTS, Setup
from engine.settings import SettingError, flatten, key_of, settings_of, with_settings
from engine.words import count, quote, suggest
from kula_log.formats.map_files import load_map
from kula_log.simulation.worlds import BRACKETS, Assumptions, Worlds

# A built-in bot's name, or a class or an instance of one's own.
AnyBot = str | Bot | type[Bot]
Bots = AnyBot | Sequence[AnyBot]

MAX_GAMES: Final = 10_000_000
# These choose the game as settings do, so that a sweep can vary them too.
TABLE_SETTINGS: Final = ("base", "players", "bots")


def make_setup(
    players: int,
    settings: Mapping[str, object] | None,
    bots: Bots | None,
    rules: Rules | None = None,
    world: Assumptions | None = None,
) -> Setup:
    """Apply rule and model settings alike, on top of `rules` or else the default preset.

    The `world` settles only what those leave assumed.
    """
    given = by_setting_name(settings or {})
    seats = _player_count(given.pop("players", players))
    named = given.pop("bots", None)
    of_model = model_of(rules) | {
        name: given.pop(name) for name in settings_of(Model) if name in given
    }
    if rules is not None and "base" in given:
        raise SettingError("The rule set is given, and so is a base for it. Keep one.")
    assumed = dict(world or {})
    steps = assumed.pop(BRACKETS, None)
    model = with_settings(Model(), assumed | of_model)
    played = make_rules(given) if rules is None else change_rules(rules.logged(), given)
    if steps and BRACKETS not in given and played.has_assumed_brackets:
        played = change_rules(played, {BRACKETS: steps})
    return Setup(
        played,
        model,
        _seat(make_bots(bots if named is None else named), seats),
        load_map(model.map),
    )


def make_setups(
    players: int,
    settings: Mapping[str, object] | None,
    bots: Bots | None,
    rules: Rules | None,
    worlds: Worlds,
) -> list[Setup]:
    return [make_setup(players, settings, bots, rules, world) for world in worlds.members]


def rules_as_set(rules: Rules | None, settings: Mapping[str, object] | None, players: int) -> Rules:
    """Return the rules with the settings applied, those of self-play too."""
    given = by_setting_name(settings or {})
    setup = make_setup(players, given, None, rules)
    model = {name: getattr(setup.model, name) for name in given if name in settings_of(Model)}
    return with_model(setup.rules, model_of(rules) | model)


def by_setting_name(given: Mapping[str, object]) -> dict[str, object]:
    """Spell each name as its setting does, or fail with the nearest one."""
    known = [*settings_of(Rules), *settings_of(Model), *TABLE_SETTINGS]
    named = {}
    for name, value in flatten(given).items():
        key = str(name).strip() if is_clause_setting(name) else key_of(name).removeprefix("model.")
        if key not in known and not is_clause_setting(name):
            raise SettingError(f"There is no setting {quote(name)}. {suggest(key, known)}")
        if key in named:
            raise SettingError(f"{quote(key)} is set twice. Keep one.")
        named[key] = value
    return named


def make_bots(bots: object) -> list[Bot]:
    """Return instances for a bot or a list of them. Text may name several."""
    if bots is None:
        return [BOTS["default"]()]
    if isinstance(bots, str):
        bots = bots.replace(",", " ").split()
    made = [_make_bot(bot) for bot in (bots if isinstance(bots, Sequence) else [bots])]
    if not made:
        raise SettingError(f"No bot is named. {suggest('', BOTS)}")
    return made


def rotated(setup: Setup, number: int) -> Setup:
    """Move the bots on by one seat for each game after the first."""
    cut = -(number - 1) % len(setup.bots)
    return structs.replace(setup, bots=setup.bots[cut:] + setup.bots[:cut])


def require_run(games: int, seed: int) -> None:
    if type(games) is not int or not 1 <= games <= MAX_GAMES:
        raise SettingError(f"games cannot be {quote(games)}. It takes 1 to {MAX_GAMES:,}.")
    if type(seed) is not int or not -(2**63) <= seed < 2**63:
        raise SettingError(f"seed cannot be {quote(seed)}. It takes a whole number within 64 bits.")


def _player_count(players: object) -> int:
    for allowed in PLAYER_COUNTS:
        if str(players).strip() == str(allowed):
            return allowed
    least, most = PLAYER_COUNTS[0], PLAYER_COUNTS[-1]
    raise SettingError(f"players cannot be {quote(players)}. Self-play takes {least} to {most}.")


def _make_bot(bot: object) -> Bot:
    if isinstance(bot, str):
        if bot.lower() not in BOTS:
            raise SettingError(f"There is no bot {quote(bot)}. {suggest(bot, BOTS)}")
        return BOTS[bot.lower()]()
    made = bot() if isinstance(bot, type) and issubclass(bot, Bot) else bot
    if not isinstance(made, Bot):
        raise SettingError(f"{quote(repr(bot))} is not a bot. Make it a subclass of kula_log.Bot.")
    if not isinstance(made.name, str) or not 0 < len(made.name) <= MAX_NAME:
        raise SettingError(f"A bot's name is 1 to {MAX_NAME} characters, not {quote(made.name)}.")
    return made


def _seat(bots: list[Bot], players: int) -> tuple[Bot, ...]:
    """Give the last bot all the seats that are left."""
    if len(bots) > players:
        raise SettingError(f"{count(len(bots), 'bot')} cannot sit in {players} seats.")
    return (*bots, *[bots[-1]] * (players - len(bots)))
