"""The what-ifs of many games, counted up. Unlike games are kept apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.words import count
from kula_log.analysis.groups import Group
from kula_log.analysis.stats import ENOUGH_GAMES, rounded_ends, share
from kula_log.analysis.whatif import WhatIf
from kula_log.questions.groups import simulation_facts
from kula_log.render import document as d
from kula_log.render.wording import winners_cell
from kula_log.reports.whatif import CAVEAT, MOST_LISTED, shift, unlisted
from kula_log.reports.whatif_verdict import end_turn, failed_clauses, knows_last_turn


def season_blocks(whatifs: Iterable[WhatIf]) -> Iterator[d.Block]:
    counts: dict[Group, Counter[str]] = defaultdict(Counter)
    rows, games = [], 0
    for games, what in enumerate(whatifs, 1):
        # A failed clause says nothing of the end, and a branch would count its parent twice.
        if not failed_clauses(what) and not what.recorded.header.parent:
            counts[Group.of(what.recorded)].update(findings(what))
        if games <= MOST_LISTED:
            rows.append(_row(what))
    headings = "Game", "Origin", "Last turn", "Winner", "First illegal move"
    yield d.Table("games", "", headings, rows)
    yield from unlisted(games, "game")
    for group, found in counts.items():
        facts = count(found["games"], f"{group.origin} game"), f"{group.player_count} players"
        state = f"partial, {group.status}" if group.partial else group.status
        title = f"{', '.join([*facts, group.ruleset, *simulation_facts(group)])} ({state})"
        yield from (d.Headline(title), d.Bullets(list(_sentences(found))))
    yield d.Remark(CAVEAT)


def findings(what: WhatIf) -> Counter[str]:
    recorded, rescored = what.recorded, what.rescored
    if rescored.turns is None or (what.in_doubt and not knows_last_turn(rescored)):
        end = "unknown"
    elif rescored.status != "finished":
        end = "not reached"
    else:
        end = "same turn" if end_turn(recorded) == rescored.turns else "earlier"
    holds = {
        "decided twice": what.winner_changes is not None,
        "new winner": what.winner_changes,
        "assumed": recorded.other_winners or rescored.other_winners,
        "illegal": what.breaches,
    }
    return Counter(["games", end, *filter(holds.get, holds)])


def _row(what: WhatIf) -> tuple[d.Cell, ...]:
    source, both = what.recorded.game.source, (what.recorded, what.rescored)
    name = Path(source.path or "").name
    return (
        name if source.line == 1 else f"{name}:{source.line}",
        what.recorded.header.origin,
        shift(*map(end_turn, both)),
        shift(*(winners_cell(side.without_stated_winners()) for side in both)),
        next((f"line {breach.line}" for breach in what.breaches), None),
    )


def _sentences(found: Counter[str]) -> Iterator[str]:
    yield (
        f"The end comes earlier in {found['earlier']}, in the same turn in {found['same turn']},"
        f" and is not reached in {found['not reached']}."
    )
    if found["unknown"]:
        yield f"The log cannot tell the end in {found['unknown']}."
    if games := found["decided twice"]:
        changed = found["new winner"]
        said = f"The winner changes in {changed} of the {games} that end both ways"
        if games >= ENOUGH_GAMES and (ends := rounded_ends(share(changed, games), places=2)):
            yield f"{said}: {changed / games:.0%} (95% interval {ends[0]:.0%} to {ends[1]:.0%})."
        else:
            yield f"{said}, which is too few to tell how often it would."
    if found["assumed"]:
        yield f"In {found['assumed']}, someone else wins under other plausible brackets."
    yield f"Some recorded move is no longer legal in {found['illegal']}."
