"""Who plays in a game on a score sheet, in which seats, and whom the sheet calls the winners."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from statistics import fmean

from engine.end_words import named_winners
from engine.limits import MAX_PLAYERS
from engine.result import placings
from engine.rules import Rules
from engine.words import fold, nearest, quote
from kula_log.formats.sheets.cells import checkbox, heading_key
from kula_log.formats.sheets.score_grid import HOW_TO_SEPARATE, Draft, ScoreCell
from kula_log.formats.sheets.score_words import (
    FINAL,
    SCORED,
    is_missing,
    is_summary,
    may_be_summary,
)

_FEW, _MANY = 4, 12  # numbers that fit a sum: enough to raise the question, and to rule out chance
_EMPTY_SEAT = re.compile(r"(.* |p|player|seat)?[0-9]|player( .)?|name|empty|unused|spare|nobody|v?")
_LABEL = re.compile(r"\b(best|worst|last|previous|score|goal|par|week|game|time|so far)\b")
_FIRST = re.compile(r"[=t#]?(1(st|\.|\.0)?|first|winner|🥇)=?")
_FOOTNOTE = re.compile(r"([^\w\s=]+) ?[=:-]? ?(marks |is )?(the )?(winners?|won)\.?")
_MARK = re.compile(rf"y(es)?|x|w(on|ins?)?!?|ja|oui|s[ií]|[*✓✔☑✅★🏆]\ufe0f?|{_FIRST.pattern}")

_ByName = Mapping[str, list[ScoreCell]]
# What to do with a name: "drop" it, "ask" or "keep" it with a hint. Then a hint's code, and why.
_Verdict = tuple[str, str, str] | None


def seat_players(draft: Draft, listed: list[str]) -> None:
    """Fill `draft.names`, and drop the entries of the rest. The `listed` play in any case."""
    own: dict[str, list[ScoreCell]] = defaultdict(list)
    for each in draft.entries:
        if each.track in (*SCORED, "pair"):
            own[fold(each.name)].append(each)
    for check in (_by_name, _by_place, _by_numbers) if len(own) <= 3 * MAX_PLAYERS else ():
        for key in reversed([key for key in own if key not in map(fold, listed)]):
            if len(own) > 2 and (verdict := check(key, own)):
                action, code, why = verdict
                first, who = own[key][0], quote(own[key][0].name) if key else "What has no name"
                if action == "keep":
                    draft.hint(first, code, f"{who} {why}.")
                elif action == "drop" or listed or not _is_chosen(draft, own, key, why):
                    draft.drop(own.pop(key), "sum" if code == "summary" else "left out")
                    advice = (
                        'If it is one, list the players above the headings: "Players: Ana, Ben".'
                    )
                    draft.hint(first, code, f"{who} {why}, and is not read as a player. {advice}")
    for each in own.pop("", []):
        if each.amount is not None:
            draft.refuse(each, "A total in this row has no player. Fill in the name.")
    for first, *_ in map(own.pop, list(own)[MAX_PLAYERS:]):
        message = f"With {quote(first.name)} there are more than {MAX_PLAYERS} players."
        draft.refuse(first, f"{message} Check the names. {HOW_TO_SEPARATE}")
    draft.entries = [e for e in draft.entries if e.track not in SCORED or fold(e.name) in own]
    _require_shared_turns(draft, own)
    draft.names = {key: own[key][0] for key in _seat_order(draft, list(own))}


def _is_chosen(draft: Draft, own: _ByName, key: str, why: str) -> bool:
    everyone = [entries[0].name for other, entries in own.items() if other]
    others = [name for name in everyone if fold(name) != key]
    readings = {f"Players: {', '.join(each)}": f"{len(each)} play" for each in (everyone, others)}
    question = f"Is {quote(own[key][0].name)} a player? It {why}."
    return draft.ask(own[key][0], question, readings) == next(iter(readings))


def _by_name(key: str, own: _ByName) -> _Verdict:
    given = [each for each in own[key] if each.amount is not None or each.fault or "?" in each.text]
    is_scoring = any(each.amount or each.fault or "?" in each.text for each in given)
    if not is_scoring and any(each.amount for entries in own.values() for each in entries):
        if not given or is_missing(key) or _EMPTY_SEAT.fullmatch(heading_key(key)):
            return "drop", "unused-seat", "has no points, like an unused seat"
        if not is_summary(key):
            why = "never scores, but counts as a player. If the seat was not used, clear its zeros"
            return "keep", "unused-seat", why
    if is_summary(key) or ":" in key:
        return "drop", "summary", "is no person's name"
    is_phrase = any(word.islower() for word in own[key][0].name.split()[1:])
    return ("ask", "footer", "reads like a label") if is_phrase and _LABEL.search(key) else None


def _by_place(key: str, own: _ByName) -> _Verdict:
    """Doubt a name that the sheet hides, strikes out, or sets below its table as a footer."""
    given, at = [each for each in own[key] if each.text], list(own).index(key)
    shown = [other for other in own if any(e.text and not e.is_hidden for e in own[other])]
    if given and key not in shown and shown[1:]:
        return "drop", "hidden", "is hidden"
    if given and all(each.column in each.row.struck for each in given):
        return "ask", "struck-out", "is struck out"
    if key and given and 1 < at == len(own) - 1 and all(e.row is given[0].row for e in given):
        last, above, first = given[0], list(own.values())[-2][-1].row, next(iter(own.values()))
        is_apart = last.row.apart and not above.apart
        if above is not last.row and (
            is_apart or last.grid.roles.get((last.line - 1, last.column)) == "sum"
        ):
            return "ask", "footer", "stands apart from the others"
        if above.line < last.line and len(given) < sum(bool(each.text) for each in first[:4]):
            return "ask", "footer", "has fewer totals than the others"
    return None


def _by_numbers(key: str, own: _ByName) -> _Verdict:
    """Doubt a name whose numbers sum up the others'. Chance alone must not remove a player."""
    numbers, order = [each for each in own[key] if each.amount], list(own)
    has_fraction = any(each.fault for each in numbers)
    is_labelled = not key or may_be_summary(key) or has_fraction
    may_sum_all_turns = not key and 0 < len(numbers) < 3  # as a last row without a name may
    statistics: dict[str, Callable[[list[float]], float]] = {"sum": sum}
    statistics |= {"average": fmean, "highest": max, "lowest": min} if is_labelled else {}
    for others in (order[: order.index(key)], [other for other in order if other != key]):
        sources: dict[tuple[int, str], list[float]] = defaultdict(list)  # by turn and track
        for each in (each for other in others if others[1:] for each in own[other]):
            for turn in {each.turn, numbers[-1].turn} if may_sum_all_turns else [each.turn]:
                sources[turn, each.track].append(each.amount or 0)
        for what, statistic in statistics.items() if numbers else ():
            if all(
                abs(statistic(sources[e.turn, e.track] or [0]) - (e.amount or 0)) <= 0.5
                for e in numbers
            ):
                why = f"is the {what} of the players' totals"
                if not key or has_fraction or len(numbers) >= (_FEW if is_labelled else _MANY):
                    return "drop", "summary", why
                if is_labelled or len(numbers) >= _FEW:
                    return "ask", "summary", why
                return (
                    "keep",
                    "summary",
                    f'{why}, but counts as a player unless it is called "Total"',
                )
    return None


def _require_shared_turns(draft: Draft, own: _ByName) -> None:
    earlier: dict[str, set[int]] = {}
    for first, *rest in own.values():
        turns = {each.turn for each in (first, *rest) if each.text} - {FINAL}
        apart = [
            name for name, theirs in earlier.items() if turns and theirs and not turns & theirs
        ]
        twin = nearest(first.name, apart)
        if other := twin or next((name for name in apart if max(earlier[name]) < min(turns)), ""):
            message = f"{quote(first.name)} never shares a turn with {quote(other)}."
            draft.refuse(first, f"{message} {'Spell them alike.' if twin else HOW_TO_SEPARATE}")
        earlier[first.name] = turns


def _seat_order(draft: Draft, keys: list[str]) -> list[str]:
    cells = [each for each in reversed(draft.entries) if each.track == "seat"]
    found = {fold(each.name): re.search("[0-9]{1,3}", each.text) for each in cells}
    seats = {int(number[0]): key for key, number in found.items() if number and key in keys}
    if len(seats) == len(keys):
        return [seats[seat] for seat in sorted(seats)]
    for each in cells[-1:]:
        draft.hint(
            each, "seats", "The seats are not read, since not everyone has their own number."
        )
    return keys


def _marked(draft: Draft) -> dict[str, ScoreCell]:
    """Return the players whose names end in "(winner)", or in a sign that a footnote calls so."""
    marks = ["(winner)"]
    for each in (each for each in draft.entries if each.track in ("remark", "title")):
        if footnote := _FOOTNOTE.fullmatch(fold(each.text)):
            marks.append(footnote[1])
            each.grid.mark(each.row, "result")
    return {key: each for key, each in draft.names.items() if key.endswith(tuple(marks))}


def stated_winners(draft: Draft, ends: list[tuple[int, int]], rules: Rules) -> dict[str, ScoreCell]:
    """Return the winners' keys, each with its cell: by name or mark, else rank, else score.

    `ends` are each player's last prestige and VP.
    """
    totals, last = dict(zip(draft.names, ends, strict=True)), draft.last_turn
    names = list(totals)
    by_turn: dict[int, dict[str, ScoreCell]] = defaultdict(dict)  # who is called the winner
    cells: dict[str, dict[str, ScoreCell]] = defaultdict(dict)  # by track, then player
    clashes: dict[str, ScoreCell] = {}
    for each in sorted(draft.entries, key=lambda each: each.turn == FINAL):
        key, text, is_winner = fold(each.name), fold(each.text), each.track == "winner"
        if each.track in SCORED or not (is_winner or each.turn in (last, FINAL)):
            continue
        said = named_winners(text, names) or named_winners(f"winner {text}" * is_winner, names)
        if each.track in ("note", "status") and key in totals:  # as in "won on a tie-break"
            said = said or named_winners(f"{key} {text}", names)
        is_mark = (
            checkbox(text) or _MARK.fullmatch(text) if is_winner else text in ("won", "winner")
        )
        if key in totals:
            earlier = cells[each.track].get(key, each)
            if earlier.row is each.row and earlier.text != each.text:
                clashes[each.track] = each
            cells[each.track][key], said = each, said or (key,) * bool(is_mark)
        elif is_winner and not said and not is_missing(text):
            draft.hint(each, "unread-row", f"The winner {quote(each.text)} is no player's name.")
        by_turn[each.turn] |= dict.fromkeys(said, each)
        if said and each.track in ("title", "remark"):
            each.grid.mark(each.row, "result")
    for track in clashes.keys() & {"rank", "score"}:
        message = f'Two columns give a {track}, so neither says who won. Add a row "Winner: NAME".'
        draft.hint(clashes[track], "unread-column", message)
        del cells[track]
    named = by_turn[FINAL] or _marked(draft)
    # A column that names one player and then another tells who won each turn.
    turns = [each for each in by_turn.values() if each]
    named = named or (turns[0] if len(set(map(frozenset, turns))) == 1 else {})
    first = {key: each for key, each in cells["rank"].items() if _FIRST.fullmatch(fold(each.text))}
    scores = {
        key: (float(each.text.replace(",", ".")), totals[key][0])  # ties go by prestige
        for key, each in cells["score"].items()
        if re.fullmatch(r"-?[0-9]{1,9}([.,][0-9]{1,2})?", each.text)
    }
    running = [
        key for key, at in zip(totals, placings(rules, ends), strict=True) if not at.eliminated
    ]
    is_vp = all(score == totals[key][1] for key, (score, _) in scores.items())
    if named or first or is_vp or not scores.keys() >= set(running):
        return named or first
    best = max(scores[key] for key in running)
    return {key: cells["score"][key] for key in running if scores[key] == best}
