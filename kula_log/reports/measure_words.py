"""The measures of simulated games in words and figures, for every report on self-play."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from engine.selfplay.markets import COLOUR_RAN_OUT, NO_DELIVERIES
from engine.settings import show_value
from engine.words import count, join
from kula_log.analysis.loops import Loop
from kula_log.analysis.stats import ENOUGH_GAMES, Estimate, rounded_ends
from kula_log.render import document as d
from kula_log.simulation.effects import Side
from kula_log.simulation.experiment import BY_CLAUSE, SEATS, is_rate
from kula_log.support.text import not_a_formula

OPTION_NAMES: Final = {
    "enhance": "enhancing",
    "large": "large items",
    "fish": "fish kula",
    "shell": "shell kula",
    "return": "returning",
    "pass_on": "passing items on",
    "discard": "discarding",
    "kahuna": "kahuna",
    "proa": "proas",
    "explorer": "explorers",
    "high_bid": "bidding above the least",
}
MEASURE_NAMES: Final = {
    "turns": "turns",
    "ended_by_prestige": "ended on the track",
    "ended_by_colour": "ended by a colour running out",
    "ended_by_no_deliveries": "ended with no deliveries",
    "ended_by_clause": "ended by a clause",
    "unfinished": "unfinished at the cap",
    "top_prestige": "highest final prestige",
    "mean_prestige": "mean final prestige",
    "mean_vp": "mean final VP",
    "overshoot": "overshoot",
    "last_turn_share": "last-turn share",
    "margin": "margin",
    "lead_changes": "lead changes",
    "lock_in": "lock-in",
    "runaway": "runaway",
    **{measure: f"wins from seat {seat}" for seat, measure in enumerate(SEATS, 1)},
    "gifts": "gifts",
    "return_rate": "return rate",
    "first_gift_turn": "turn of the first gift",
    "routes_claimed": "routes claimed",
    **{f"uses_{option}": f"uses of {words}" for option, words in OPTION_NAMES.items()},
}
_GLOSSARY: Final = {
    "turns": "The length of a game, without the opening.",
    "ended, unfinished": (
        "The share of games with each ending. An unfinished game gives no other measure."
    ),
    "highest and mean final prestige": "The highest and the mean of a game's players, at its end.",
    "overshoot": "How far the highest prestige is past the track's end, if that ended the game.",
    "last-turn share": "The share of all prestige that was gained in the last turn.",
    "margin": "The gap between the best score and the second, as a share of the best.",
    "lead changes": "How often the leader changed, by the score as if each turn were the last.",
    "lock-in": (
        "How far through the game the winner took the lead for good. 100% is the last turn."
    ),
    "runaway": "The share of games won by the player who led halfway through.",
    "wins from a seat": "The share of games won from that seat. A shared win is split.",
    "gifts": "The gifts in a game, without the returns.",
    "return rate": "The share of gifts that were answered with a return.",
    "turn of the first gift": "The turn in which anyone first gave a gift.",
    "routes claimed": "The share of the board's routes that were explored by the end.",
}
_ENDINGS: Final = {
    "prestige": "ended on the Prestige Track",
    COLOUR_RAN_OUT: "ran out of a colour",
    NO_DELIVERIES: "ended with nobody able to deliver",
    BY_CLAUSE: "were ended by a clause",
    None: "stopped unfinished at the cap",
}


def describe_endings(endings: Counter[str | None]) -> str:
    """Return "9 ended on the Prestige Track and 1 ran out of a colour"."""
    return join(
        f"{endings[cause]:,} {words}" for cause, words in _ENDINGS.items() if endings[cause]
    )


def glossary() -> d.Section:
    meanings = [d.Definition(term, meaning) for term, meaning in _GLOSSARY.items()]
    return d.Section("measures", "What the measures mean", meanings, folded=True)


def figure(measure: str, value: float, *, signed: bool = False) -> str:
    """Return a value, or a change in it. A share changes by points."""
    sign = "+" if signed else ""
    if is_rate(measure):
        return f"{100 * value:{sign}.{int(0 < abs(value) < 0.02)}f}{'' if signed else '%'}"
    return f"{value:{sign}.{1 + (0 < abs(value) < 0.2)}f}"


def change(measure: str, value: float) -> str:
    return figure(measure, value, signed=True) + " points" * is_rate(measure)


def values_of(side: Side) -> str:
    return " to ".join(dict.fromkeys(map(show_value, (side.least, side.most))))


def cell(found: Estimate, is_share: bool, games: int) -> str:
    """Return "9.1 (8.9-9.3)", with the sample's size if some games could not give the measure."""
    if found.value is None:
        return ""
    scale, digits, unit = (100, 0, "%") if is_share else (1, 1, "")
    text = f"{found.value * scale:.{digits}f}{unit}"
    if found.n >= ENOUGH_GAMES and (ends := rounded_ends(found, digits, scale)):
        text += f" ({ends[0]:.{digits}f}-{ends[1]:.{digits}f})"
    return text if found.n == games else f"{text} n={found.n}"


def measures_csv(
    headings: Sequence[str], rows: Iterable[tuple[Sequence[object], Mapping[str, Estimate]]]
) -> str:
    """Return a line for each measure of each row, after the cells that name the row."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*headings, "measure", "value", "low", "high", "n"])
    for cells, measures in rows:
        names = [not_a_formula(str(each)) for each in cells]
        for measure, found in measures.items():
            figures = (
                x if x is None else round(x, 6) for x in (found.value, found.low, found.high)
            )
            writer.writerow([*names, measure, *figures, found.n])
    return text.getvalue()


def intervals(worlds: int) -> str:
    if worlds == 1:
        return "In brackets are 95% intervals, for the one world in which bots played."
    return (
        f"In brackets are 95% intervals for one table, which may be like any of the {worlds} worlds"
        " in which bots played."
    )


def too_few(finished: int) -> str:
    return (
        f"Cannot tell any difference from noise with {count(finished, 'finished game')}. Play more."
    )


def loop_blocks(loops: Sequence[Loop], where: str = "These rules have") -> Iterator[d.Block]:
    """Warn of the first loop, and show its moves."""
    for loop in loops[:1]:
        names = {"vp": "VP", "resources": "fish or shells"}
        gains = join(f"{amount:,} {names.get(of, of)}" for of, amount in loop.gains.items())
        yield d.Notice("warning", f"{where} a loop: it gains {gains} each time, and costs nothing.")
        yield d.Command("Its moves", "\n".join(loop.lines))
