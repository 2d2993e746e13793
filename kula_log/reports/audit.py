"""What an audit found, in words, and how a dead option might be revived."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any, Final

from engine.rule_changes import model_of, rule_values
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.settings import values_of
from engine.words import join, quote
from kula_log.analysis.stats import Estimate
from kula_log.render import document as d
from kula_log.reports.measure_words import OPTION_NAMES, cell, loop_blocks
from kula_log.simulation.auditing import Audit, Option

# Where a clause could forbid each option that is no gift or return.
_OCCASIONS: Final = {
    **dict.fromkeys(("kahuna", "proa", "explorer"), ("build",)),
    "high_bid": ("explore",),
    "discard": ("discard",),
}
# The setting that might revive each option, and whether it would have to rise.
_REVIVED_BY: Final = {
    "enhance": ("enhance_price", False),
    "large": ("large_price", False),
    "fish": ("small_fish_value", False),
    "shell": ("small_shell_value", False),
    "return": ("points.return", True),
    "pass_on": ("points.gift_bought", False),
    "kahuna": ("kahuna_price", False),
    "proa": ("proa_price", False),
    "explorer": ("explorer_price", False),
    "high_bid": ("least_bid", False),
}


def audit_document(
    result: Audit, rules: Rules, flags: Sequence[tuple[str, str]] = ()
) -> d.Document:
    """The `flags`, each with its value, are what a command needs to play the same games."""
    blocks = [*loop_blocks(result.loops), *_audited(result, rules, flags)]
    return d.Document(f"An audit of {result.ruleset}, by self-play", blocks)


def _audited(result: Audit, rules: Rules, flags: Sequence[tuple[str, str]]) -> Iterator[d.Block]:
    said = [line for each in result.options for line in _finding(each, result.fair, rules)]
    yield d.Bullets([*said, *([] if result.loops else ["No cycle of moves gains without a cost."])])
    rows = [
        (
            OPTION_NAMES[each.option],
            f"{each.uses:.1f}",
            cell(Estimate(each.wins_without, each.low, each.high, each.games), True, each.games),
            each.games,
            each.verdict,
        )
        for each in result.options
    ]
    headings = "Option", "Uses a game", "Wins without it", "Games", "Verdict"
    caption = (
        f"One seat does without the option, and a fair share of the wins is {result.fair:.0%}. In"
        " brackets are 95% intervals. With so many options tried, one that only just misses a fair"
        " share is still unclear."
    )
    yield d.Table("options", "", headings, rows, caption, figures=True)
    for each in result.options:
        if (
            vary := each.verdict == "dead"
            and flags
            and not _limits_on(each, rules)
            and revival(each.option, rules)
        ):
            varied = vary.partition("=")[0] + "="  # which cannot be set as well
            kept = shlex.join(part for f in flags if not f[1].startswith(varied) for part in f)
            line = f"kula tune {kept} --vary {vary} --goal uses_{each.option}=2.."
            yield d.Command(f"To revive {OPTION_NAMES[each.option]}", line)


def revival(option: str, rules: Rules) -> str | None:
    """Return the setting and the range of values that might bring a dead option to life."""
    if option not in _REVIVED_BY:
        return None
    name, must_rise = _REVIVED_BY[option]
    now: Any = (values_of(Model()) | model_of(rules) | rule_values(rules))[name]
    return f"{name}={now}..{now + 5}" if must_rise else f"{name}=0..{now}" if now else None


def _limits_on(option: Option, rules: Rules) -> list[str]:
    """Return the clauses that may be why nobody ever took an option."""
    on = _OCCASIONS.get(option.option, ("gift", "return"))
    limits = (name for name, each in rules.clauses.items() if each.forbid and each.on in on)
    return [] if option.uses else list(limits)


def _finding(option: Option, fair: float, rules: Rules) -> Iterator[str]:
    name, liked = OPTION_NAMES[option.option].capitalize(), option.wins_preferring
    wins = f"wins {option.wins_without or 0:.0%} of its games, where {fair:.0%} is fair"
    if option.verdict == "dead":
        uses = f"chose it {option.uses:.2f} times a game" if option.uses else "never chose it"
        limits = join(map(quote, _limits_on(option, rules)), "or")
        yield f"{name}: dead. Bots {uses}{limits and f', perhaps because of the clause {limits}'}."
    elif option.verdict == "needed":
        yield f"{name}: needed. A seat that does without {wins}."
    elif option.verdict == "harmful":
        yield (
            f"{name}: harmful. A seat that does without {wins}. Either the rules make it a trap,"
            " or our bots use it badly."
        )
    elif liked and liked.value is not None:
        yield f"{name}: our bots neglect it, but a seat that prefers it wins {liked.value:.0%}."
