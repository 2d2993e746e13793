"""The variants of a sweep, and the measures that it keeps of each of their games."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from statistics import fmean
from typing import Final

from msgspec import Struct

from engine.game import Game
from engine.replay import Replay, replay
from engine.rule_changes import is_clause_setting, model_of
from engine.rules import Rules
from engine.selfplay.markets import COLOUR_RAN_OUT, NO_DELIVERIES
from engine.selfplay.model import Model
from engine.selfplay.play import Setup
from engine.settings import SettingError, key_of, show_value, values_of, with_settings
from engine.words import fold, quote
from kula_log.analysis.groups import rule_set_names
from kula_log.analysis.measures import SKEWED, pace, race
from kula_log.analysis.stats import FRACTION, NOT_NEGATIVE, Estimate, mean, share
from kula_log.formats.files import StrPath
from kula_log.formats.rule_files import load_rules
from kula_log.simulation.setups import Bots, by_setting_name, make_setup

MAX_VARIANTS: Final = 500

Values = dict[str, object]
# One rule set or several, each as itself or as `load_rules` takes it.
RuleSets = Rules | StrPath | Sequence[Rules | StrPath]


class Grid(Struct, frozen=True):
    """A setting with several values is varied, and one with a single value is fixed."""

    varied: dict[str, list[object]]
    fixed: Values
    variants: list[tuple[Values, Setup]]


def make_grid(
    values: Mapping[str, object], players: int, bots: Bots | None, rules: RuleSets | None
) -> Grid:
    """Several rule sets are one more setting to vary, "rules", whose values are their names."""
    rule_sets = _by_name(rules)
    given = {name: _listed(name, each) for name, each in by_setting_name(values).items()}
    if (size := len(rule_sets) * prod(map(len, given.values()))) > MAX_VARIANTS:
        raise SettingError(f"That is {size:,} variants, and a sweep takes {MAX_VARIANTS} at most.")
    variants: list[tuple[Values, Setup]] = []
    for (title, start), combination in product(rule_sets.items(), product(*given.values())):
        try:
            setup = make_setup(players, dict(zip(given, combination, strict=True)), bots, start)
        except SettingError as error:
            if len(rule_sets) == 1:
                raise
            raise SettingError(f"Under the rule set {quote(title)}: {error}") from None
        chosen = {name: _value_in(setup, name, start) for name in given}
        variants.append(({"rules": title, **chosen}, setup))

    taken = {name: list(dict.fromkeys(each[name] for each, _ in variants)) for name in given}
    for name, listed in given.items():
        if len(taken[name]) < len(listed):
            raise SettingError(f"{name} is given the same value twice. Keep one.")
    everything: dict[str, list[object]] = {"rules": list(rule_sets), **taken}
    varied = {name: each for name, each in everything.items() if len(each) > 1}
    return Grid(
        varied,
        {name: each[0] for name, each in taken.items() if name not in varied},
        [({name: settings[name] for name in varied}, setup) for settings, setup in variants],
    )


def label(settings: Mapping[str, object]) -> str:
    """Return "prestige_end 39, returns false"."""
    return ", ".join(f"{name} {show_value(value)}" for name, value in settings.items())


def _by_name(rules: RuleSets | None) -> Mapping[str, Rules | None]:
    """Name the rule sets. Two that differ only in their settings for self-play are two."""
    given = rules if isinstance(rules, Sequence) and not isinstance(rules, str) else [rules]
    usual, spelt = values_of(Model()), {}
    for each in filter(None, given):
        loaded = each if isinstance(each, Rules) else load_rules(each)
        model = values_of(with_settings(Model(), model_of(loaded)))
        changed = label({name: value for name, value in model.items() if value != usual[name]})
        if (text := f"{loaded.label}, {changed}" if changed else loaded.label) in spelt:
            raise SettingError(f"The rule set {quote(loaded.title)} is given twice. Keep one.")
        spelt[text] = loaded
    names = rule_set_names(spelt)
    return {names[text]: each for text, each in spelt.items()} if spelt else {"": None}


def _split(values: str) -> list[str]:
    """Split at commas, but not at those of an expression such as "min(gifts, 2)"."""
    parts: list[str] = []
    for piece in values.split(","):
        if parts and parts[-1].count("(") > parts[-1].count(")"):
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
    return parts


def _listed(name: str, values: object) -> list[object]:
    if isinstance(values, str):
        listed: list[object] = [part.strip() for part in _split(values)]
        if "" in listed:
            raise SettingError(f"{name} has an empty value in {quote(values)}. Fill or drop it.")
        return listed
    listed = list(values) if isinstance(values, Iterable) else [values]
    if not listed:
        raise SettingError(f"{name} has no values. Give it one or more.")
    return listed


def _value_in(setup: Setup, name: str, start: Rules | None) -> object:
    """Return a value as the game has it, however it was spelt."""
    if name == "players":
        return len(setup.bots)
    if name == "base":
        return setup.rules.base
    if name == "bots":
        return lineup(setup)
    if name == "off" and start:  # which drops a designer's own clause from the rules
        return (*setup.rules.off, *(own for own in start.clauses if own not in setup.rules.clauses))
    if is_clause_setting(name):
        typed, _, key = name.partition(".")[2].partition(".")
        clauses = {fold(own): clause for own, clause in setup.rules.clauses.items()}
        return getattr(clauses.get(fold(typed)), key_of(key), "none")
    return (values_of(setup.model) | values_of(setup.rules))[name]


def lineup(setup: Setup) -> tuple[str, ...]:
    """Name the bots as `--bots` would: the last one stands for all the seats after it."""
    names = [bot.name for bot in setup.bots]
    while len(names) > 1 and names[-1] == names[-2]:
        names.pop()
    return tuple(names)


Outcome = dict[str, float]

BY_CLAUSE: Final = "a clause"
ENDINGS: Final = {
    "prestige": "ended_by_prestige",
    COLOUR_RAN_OUT: "ended_by_colour",
    NO_DELIVERIES: "ended_by_no_deliveries",
    BY_CLAUSE: "ended_by_clause",
    None: "unfinished",
}
SEATS: Final = tuple(f"seat_{seat}_wins" for seat in range(1, 6))
MEASURES: Final = (
    *("turns", *ENDINGS.values(), "top_prestige", "mean_prestige", "overshoot", "last_turn_share"),
    *("margin", "lead_changes", "lock_in", "runaway", *SEATS),
    *("gifts", "return_rate", "first_gift_turn", "routes_claimed"),
)
_SHARES_OF_GAMES: Final = frozenset([*ENDINGS.values(), *SEATS, "runaway"])
# The others that lie between 0 and 1.
_FRACTIONS: Final = frozenset(
    ["last_turn_share", "margin", "lock_in", "return_rate", "routes_claimed"]
)


def ending_of(result: Replay) -> str | None:
    return BY_CLAUSE if result.state.finished_by == "clause" else result.end_cause


def outcome(game: Game) -> Outcome:
    """Measure a game. An unfinished one is counted as such, and gives nothing else."""
    result = replay(game)
    ending = {measure: float(cause == ending_of(result)) for cause, measure in ENDINGS.items()}
    if result.status != "finished":
        return ending
    lead, flow = race(result), pace(result)
    measured = {
        "turns": result.turns,
        "top_prestige": flow.top_prestige,
        "mean_prestige": fmean(player.prestige for player in result.players),
        "overshoot": flow.overshoot,
        "last_turn_share": flow.last_turn_share,
        "margin": lead.margin,
        "lead_changes": lead.lead_changes,
        "lock_in": lead.lock_in,
        "runaway": lead.runaway,
        "gifts": flow.gifts,
        "returns": flow.returns if result.rules.returns else None,
        "first_gift_turn": flow.first_gift_turn,
        "routes_claimed": len(result.state.claimed()) / len(game.header.board.routes)
        if game.header.board
        else None,
    }
    measured.update(zip(SEATS, result.known.win_shares or (), strict=False))
    return ending | {name: float(value) for name, value in measured.items() if value is not None}


def with_return_rate(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Give each game with a gift its part in one variant's return rate: all returns over all gifts.

    A game's part is that rate, moved by the returns that it had beyond it. The parts' mean is the
    rate and their spread is its error, so they are estimated and compared like any measure.
    """
    giving = [game for game in outcomes if game.get("gifts") and "returns" in game]
    if not giving:
        return list(outcomes)
    gifts = fmean(game["gifts"] for game in giving)
    rate = sum(game["returns"] for game in giving) / sum(game["gifts"] for game in giving)
    return [
        game | {"return_rate": rate + (game["returns"] - rate * game["gifts"]) / gifts}
        if game.get("gifts") and "returns" in game
        else game
        for game in outcomes
    ]


def estimate(measure: str, outcomes: Sequence[Outcome]) -> Estimate:
    values = [each[measure] for each in outcomes if measure in each]
    if measure in _SHARES_OF_GAMES:
        return share(sum(values), len(values))
    return mean(
        values, FRACTION if measure in _FRACTIONS else NOT_NEGATIVE, skewed=measure in SKEWED
    )


def is_rate(measure: str) -> bool:
    return measure in _SHARES_OF_GAMES or measure in _FRACTIONS
