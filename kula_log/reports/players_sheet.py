"""A rule set in a player's words: a page to hand round the table, and what a revision changes."""

from collections.abc import Iterator
from itertools import product
from typing import Final

from engine.events import KINDS, SIZES
from engine.journal import NOTE_CLAUSES
from engine.payouts import clauses_paying, payout
from engine.result import multiplier
from engine.rules import PRESETS, Rules
from engine.scoring import Terms
from engine.settings import values_of
from engine.words import count, join
from kula_log.render import document as d
from kula_log.render.wording import amount_of
from kula_log.reports.clause_words import clause_in_words, worked_values

# Sentences by section, and then by a key that stays the same from one rule set to the next.
Lines = dict[str, dict[str, str]]

_MARK: Final = "★ "
_TURN, _KULA, _GIFT, _RETURN = "A turn", "Prices and values", "A gift", "A return"
_OTHER, _LIMITS, _END, _SCORE = "Other points", "Limits", "The end", "The score"
_SECTION_OF: Final = {"gift": _GIFT, "return": _RETURN, "end": _SCORE}


def players_sheet(rules: Rules, against: Rules | None = None) -> d.Document:
    """Return the sheet. What differs from `against` has a star."""
    now, before = _lines(rules, for_players=True), _lines(against or rules, for_players=True)
    was, sections = against or rules, []
    for number, (title, lines) in enumerate(now.items()):
        own = {name: each for name, each in rules.clauses.items() if f"clause {name}" in lines}
        revised = {f"clause {n}" for n, each in own.items() if each != was.clauses.get(n)}
        items = [
            _MARK * (key in revised or text != before[title].get(key)) + text
            for key, text in lines.items()
            if not key.startswith("in a table")
        ]
        items += (f"{_MARK}No longer: {text}" for text in _gone(before, now, title))
        tables = [
            *_tables(title, rules, was),
            *(worked_values(*each, rules) for each in own.items()),
        ]
        blocks: list[d.Block] = [d.Bullets(items), *filter(None, tables)]
        if items:
            sections.append(d.Section(f"part-{number}", title, blocks))
    facts = [rules.name or f"{rules.base.capitalize()} rules{', revised' * _is_revised(rules)}"]
    if against:
        facts.append(f"{_MARK}marks what differs from {against.name or against.base}")
    return d.Document("’Ohana Proa: the rules at this table", sections, facts, is_handout=True)


def changes(before: Rules, after: Rules) -> Iterator[str]:
    """Say each way in which play differs."""
    old, new = _lines(before), _lines(after)
    for title, lines in new.items():
        for key, text in lines.items():
            if (was := old[title].get(key)) is None:
                yield f"New: {text}"
            elif was != text:
                yield f"{text} Before: {was}"
        yield from (f"No longer: {text}" for text in _gone(old, new, title))


def _is_revised(rules: Rules) -> bool:
    return rules != PRESETS[rules.base]


def _gone(old: Lines, new: Lines, title: str) -> list[str]:
    if title == _RETURN and len(new[title]) == 1:  # which says that there are none
        return []
    return [text for key, text in old[title].items() if key not in new[title]]


def _lines(rules: Rules, *, for_players: bool = False) -> Lines:
    lines: Lines = {
        _TURN: dict(_turn(rules)),
        _KULA: dict(_kula(rules)),
        _GIFT: dict(_gift(rules, for_players)),
        _RETURN: dict(_return(rules)),
        _OTHER: {},
        _LIMITS: dict(_limits(rules)),
        _END: {"track": _track(rules)},
        _SCORE: dict(_score(rules)),
    }
    for name, clause in rules.clauses.items():
        if clause.on != "return" or rules.returns:
            title = _LIMITS if clause.forbid else _END if clause.ends else None
            about = clause.about or name.replace("_", " ")
            said = clause_in_words(clause, for_players=for_players)
            line = f"{about[0].upper()}{about[1:]}. {said}".replace(".. ", ". ")
            lines[title or _SECTION_OF.get(clause.on, _OTHER)][f"clause {name}"] = line
    return lines


def _turn(rules: Rules) -> Iterator[tuple[str, str]]:
    pieces = count(rules.start_explorers, "explorer"), count(rules.start_proas, "proa")
    yield "start", f"You start with {join(pieces)}."
    if passes := rules.opening_passes:
        order = ", taking turns round the table and back" if passes > 1 else ""
        yield (
            "opening",
            f"Before the first turn, everyone explores {count(passes, 'route')}{order}.",
        )
    yield "explore", "In a turn, first explore up to one route for each explorer, and build."
    deliveries = count(rules.deliveries_per_turn, "delivery", "deliveries")
    yield "deliver", f"Then make up to {deliveries}, each over at most one route for each proa."
    yield "rot", "Last, kula rots: stale items are discarded, and fresh ones turn stale."


def _kula(rules: Rules) -> Iterator[tuple[str, str]]:
    yield "buy", "Buy or enhance an item only to hand it over at once. Pay in fish and shells."
    yield "enhance", f"Enhancing a small item to a large one costs {rules.enhance_price:,}."
    for size in SIZES:
        yield f"in a table: {size}", f"A {size} item costs {rules.price(size):,}."
        for kind in KINDS:
            value = rules.value(kind, size)
            yield f"in a table: {size} {kind}", f"A {size} {kind} has the value {value:,}."


def _gift(rules: Rules, for_players: bool) -> Iterator[tuple[str, str]]:
    is_limited = any(each.forbid and each.on == "gift" for each in rules.clauses.values())
    limits = f', within the "{_LIMITS}"' * (is_limited and for_players)
    yield (
        "when",
        "If you deliver to an island with a market of that colour, you may give one item to each"
        f" rival with a route there{limits}.",
    )
    yield from _points(rules, "The giver", "gift", "giver")
    if rules.enhanced_is_bought:
        yield "enhanced", "An item that was just enhanced counts as newly bought."
    yield from _points(rules, "The recipient", "gift", "recipient")
    yield from _value(rules, "gift", "The recipient")
    yield from _held(rules, "The recipient")


def _return(rules: Rules) -> Iterator[tuple[str, str]]:
    if not rules.returns:
        yield "when", "A gift is never answered."
        return
    yield "when", "You may answer a gift at once, with an item of the other kind."
    if not rules.enhance_returns:
        yield "enhance", "You may not enhance an item to answer with."
    yield from _points(rules, "Whoever answers", "return", "giver")
    yield from _points(rules, "The first giver", "return", "recipient")
    yield from _value(rules, "return", "The first giver")
    if rules.held_bonus_on_return:
        yield from _held(rules, "The first giver")


def _points(rules: Rules, who: str, on: str, to: str) -> Iterator[tuple[str, str]]:
    """Word the clauses that pay a fixed amount."""
    points = values_of(rules.points) | {"held": 0}
    for reason, track in clauses_paying(on, to).items():
        is_possible = rules.kahuna_limit or not reason.endswith("kahuna")
        if points.get(reason) and reason not in rules.off and is_possible:
            amount = amount_of(points[reason], track)
            yield reason, f"{who}: {amount} for {NOTE_CLAUSES[reason]}."


def _value(rules: Rules, on: str, who: str) -> Iterator[tuple[str, str]]:
    half = f"{on}_value" not in rules.off
    if half:
        yield "value", f"{who}: half the item's value in VP, rounded down."
    if rules.kahuna_limit and f"{on}_value_kahuna" not in rules.off:
        part = "the rest of its value" if half else "half the item's value, rounded up,"
        yield "value at a kahuna", f"{who}: {part} in VP, with a kahuna of their own there."


def _held(rules: Rules, who: str) -> Iterator[tuple[str, str]]:
    if rules.points.held and "held" not in rules.off:
        item = "item" if rules.stale_counts_as_held else "fresh item"
        yield "held", f"{who}: {amount_of(rules.points.held, 'vp')} for each {item} already held."


def _limits(rules: Rules) -> Iterator[tuple[str, str]]:
    limit = rules.kahuna_limit
    yield "kahuna", f"You may have up to {limit:,} kahuna." if limit else "There are no kahuna."


def _track(rules: Rules) -> str:
    if (end := rules.track_end) is None:
        return "The Prestige Track has no end."
    return f"If anyone has {end:,} prestige or more at a turn's end, the game ends."


def _score(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.eliminate_lowest_prestige:
        yield "out", "Whoever has the least prestige cannot win, unless all are level."
    yield (
        "score",
        "Multiply your VP by your bracket. The best score wins, and prestige breaks a tie.",
    )
    steps = join(f"×{times} from {start}" for start, times in _brackets(rules)[1:])
    steps = f"×{multiplier(rules, 0)} at first{f', {steps}' if steps else ''}"
    yield "in a table: brackets", f"By prestige, VP count {steps}."


def _brackets(rules: Rules) -> list[tuple[int, int]]:
    return [(start, multiplier(rules, start)) for start in sorted({0, *rules.multiplier_steps})]


def _tables(title: str, rules: Rules, was: Rules) -> Iterator[d.Table]:
    if title == _KULA:
        headings = ["Item", "Price", "Value", "VP as a gift", "At a kahuna"]
        rows = _marked(_items(rules), _items(was))
        width = len(headings) - (not rules.kahuna_limit)
        yield d.Table("items", "", headings[:width], [row[:width] for row in rows], figures=True)
    elif title == _SCORE:
        note = "These brackets are assumed." * rules.has_assumed_brackets
        rows = _marked(_bracket_rows(rules), _bracket_rows(was))
        yield d.Table("brackets", "", ("Prestige", "Multiplier"), rows, note, figures=True)


def _items(rules: Rules) -> list[list[str]]:
    rows = []
    for kind, size in product(KINDS, SIZES):
        terms = (Terms(kind, size, False, True, False, there, 0, None) for there in (False, True))
        vp = (payout(rules, each)[1].vp for each in terms)
        rows.append(
            [f"{size} {kind}", *map(str, (rules.price(size), rules.value(kind, size), *vp))]
        )
    return rows


def _bracket_rows(rules: Rules) -> list[list[str]]:
    brackets = _brackets(rules)
    ends = [*(f" to {start - 1}" for start, _ in brackets[1:]), " or more"]
    return [
        [f"{start}{end}", f"×{times}"] for (start, times), end in zip(brackets, ends, strict=True)
    ]


def _marked(rows: list[list[str]], before: list[list[str]]) -> list[list[str]]:
    """Put a star on each cell that differs, or on the first of a row that is new."""
    old = {row[0]: row for row in before}
    return [
        [_MARK * (cell != was) + cell for cell, was in zip(row, old[row[0]], strict=True)]
        if row[0] in old
        else [_MARK + row[0], *row[1:]]
        for row in rows
    ]
