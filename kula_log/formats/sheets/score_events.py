"""One game of a score sheet, as the events that would have led to its totals."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Final

from msgspec import structs

from engine.end_words import is_abandoned
from engine.events import TRACKS, Adjust, Change, End, Event, Gap, Has, Note, Resources, Rot
from engine.game import WINNER, Game
from engine.header import Header, Holdings, Position
from engine.knowledge import NO_TOTALS, POINTS
from engine.own_clauses import has_clause
from engine.problems import UnreadableError
from engine.rules import Rules
from engine.words import fold, join, quote
from kula_log.formats.dates import has_date
from kula_log.formats.fields import build
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation.header import player_names
from kula_log.formats.notation.tokens import quoted
from kula_log.formats.sheets.cells import checkbox, is_error
from kula_log.formats.sheets.header_facts import MAYBE_ABOUT, read_header, words_in
from kula_log.formats.sheets.score_blocks import fact_in
from kula_log.formats.sheets.score_grid import Draft
from kula_log.formats.sheets.score_players import seat_players, stated_winners
from kula_log.formats.sheets.score_readings import running_totals
from kula_log.formats.sheets.score_totals import Totals
from kula_log.formats.sheets.score_words import FINAL, SCORED, mentions, reading_words, turn_in
from kula_log.formats.vocabulary import GAINS, LOSSES, VERBS

WHY: Final = "score sheet"
LABELLED: Final = re.compile(r"[^\W\d]+( [^\W\d]+)?: .")  # as "Rule set: beginner"
_OF_THE_RULES = re.compile(r"\b((track|ends?) (at|to) \d|(no|without) (returns|kahuna)\b)")
_OF_PLAY = re.compile(rf"\d|\b({'|'.join((*VERBS, *GAINS, *LOSSES, 'wins?', 'won'))})\b")


def game_of(draft: Draft, path: str | None) -> Game:
    builder = GameBuilder(path, draft.line)
    seat_players(draft, _listed(draft))
    for each in draft.entries:
        is_summary = each.turn == FINAL and each.word and turn_in(each.word) != FINAL
        # A fault in a row that sums up the others does no harm, and a mistaken layout is told once.
        if each.fault and not is_summary and not (each.track == "pair" and draft.faults):
            draft.refuse(each, each.fault)
    is_finished = _take_words(draft, builder)
    names = ", ".join(quoted(each.name) for each in draft.names.values())
    if not names and not draft.faults:
        builder.refuse(draft.line, "This score sheet has no players. Add a row for each of them.")
    elif len(draft.names) > 1 or not draft.faults:
        read_header(
            builder, draft.grid.source, *draft.facts, [(draft.line, "players", f"players {names}")]
        )
    if header := builder.header:
        totals = running_totals(draft, header.rules)
        _require_both_tracks(draft, totals, header)
        _doubt_last_row(draft, header.rules)
        builder.header = _header(draft, totals, header, builder)
        winners = stated_winners(draft, totals.ends, header.rules)
        stop = min(draft.faults, default=0)
        if winners and is_finished and not stop:
            builder.winners = tuple(e.name for key, e in draft.names.items() if key in winners)
            builder.mentions[WINNER] = min(each.line for each in winners.values())
        for line, event in _events(draft, totals, header.rules, is_finished and not stop):
            if builder.given_up or 0 < stop <= line:
                break
            builder.add(line, event)
    for hint in draft.hints:
        builder.hint(*hint)
    for line, message in sorted(draft.faults.items()):
        builder.refuse(line, message)
    return builder.finish()


def _listed(draft: Draft) -> list[str]:
    """Return the players that the sheet lists. A list at its top may be of another game."""
    names = {fold(each.name) for each in draft.entries}
    is_first = any(
        each.track == "title" and fact_in(each.row) in draft.facts[-1] for each in draft.entries
    )
    for facts in draft.facts:
        for fact in [fact for fact in facts if fact[1] == "players"]:
            with suppress(UnreadableError):  # which reading the header refuses
                listed = player_names(words_in(fact[2]))
                if is_first or facts is not draft.facts[-1] or names >= set(map(fold, listed)):
                    return listed
                facts.remove(fact)
    return []


def _take_words(draft: Draft, builder: GameBuilder) -> bool:
    """Give roles to the titles and remarks that have one. Return whether the game is finished."""
    names, last = [each.name for each in draft.names.values()], draft.last_turn
    # "Finished?" may head places, or else yes and no.
    told = [fold(each.text) for each in draft.entries if each.track in ("rank", "status")]
    is_denied = {text in ("no", "n") or checkbox(text) is False for text in told} == {True}
    is_finished = not (is_denied or is_abandoned(draft.grid.name))
    for each in (each for each in draft.entries if each.track not in SCORED):
        is_row, is_title, text = each.track in ("title", "remark"), each.track == "title", each.text
        fact, is_personal = is_row and fact_in(each.row), mentions(text, names)
        role = ""
        impersonal = (e for e in re.split("[,;:()–—]| - ", text) if not mentions(e, names))
        if is_row and text[0] == "#" and not is_error(text):
            role = "comment"
        elif fact and (is_title or fact[1] == MAYBE_ABOUT):
            role = "fact"
            draft.facts[1] += [] if is_title else [fact]
        elif each.turn in (FINAL, last) and any(map(is_abandoned, impersonal)):
            role, is_finished = "result", False
            if len(text.split()) > 1:
                draft.hint(each, "unfinished", f"{quote(text)} leaves the game unfinished.")
        elif is_row and not (is_personal and _OF_PLAY.search(fold(text))):
            role = "title" * bool(reading_words([text]) or (is_title and not LABELLED.match(text)))
        if role == "title" and (_OF_THE_RULES.search(fold(text)) or has_date(text)):
            row = "Date: 2026-03-13" if has_date(text) else "Rules: advanced, prestige_end 25"
            message = f'{quote(text)} is only a title. To have it count, add a row as in "{row}".'
            draft.hint(each, "unread-row", message)
        if role and is_row:
            each.grid.mark(each.row, role)
        if is_row and role != "fact":
            builder.comment(each.line)
    return is_finished


def _require_both_tracks(draft: Draft, totals: Totals, header: Header) -> None:
    """Refuse a player with no totals, who would be eliminated in another's place."""
    names = {key: (each.line, each.name) for key, each in draft.names.items()}
    # Beside a stranger, the likely cause is a misspelling, which the engine names.
    if names.keys() < set(map(fold, header.players)):
        names = {fold(name): (draft.line, name) for name in header.players}
    tracks = {track for _, track in totals.last}
    places = {each.place for each in draft.entries if each.track in tracks}  # a blank is unknown
    for key, (line, name) in names.items() if tracks else ():
        if not draft.faults and (lacks := [t for t in POINTS if (key, t) not in places]):
            draft.faults[line] = draft.grid.placed(
                f"The sheet gives no {join(lacks, 'or')} for {quote(name)}. A result needs both:"
                " check the name and the headings, or write 0."
            )


def _doubt_last_row(draft: Draft, rules: Rules) -> None:
    if has_clause(rules, "pays", "end") and draft.numbers and draft.numbers[-1].turn != FINAL:
        message = (
            "The last totals are taken to include what your clauses pay at the game's end. If they"
            ' do not, add a row "Final" with the totals after that.'
        )
        draft.hint(draft.numbers[-1], "bonus", message)


def _header(draft: Draft, totals: Totals, header: Header, builder: GameBuilder) -> Header:
    held: dict[str, dict[str, int]] = defaultdict(dict)
    blanks: dict[str, dict[Any, tuple[int, ...]]] = defaultdict(dict)
    for (key, track), (_, amount) in totals.turns.get(0, {}).items():
        held[draft.names[key].name][track] = amount
    for (key, track), turns in totals.blanks.items() if not draft.faults else ():
        blanks[draft.names[key].name][track] = tuple(turns)
    for key in draft.names.keys() - set(map(fold, header.players)):
        held.setdefault(draft.names[key].name, {})  # a stranger, for the engine to refuse
        builder.mentions[draft.names[key].name] = draft.names[key].line
    # A position, even an empty one, is what tells the engine to expect no opening.
    position = Position(
        (totals.played or [1])[0], {name: build(Holdings, it) for name, it in held.items()}
    )
    has_resources = any(track not in POINTS for _, track in totals.last)
    start = Resources() if has_resources else None  # the totals include what was dealt
    return structs.replace(header, score_sheet=True, position=position, start=start, blanks=blanks)


def _events(draft: Draft, totals: Totals, rules: Rules, ends: bool) -> Iterator[tuple[int, Event]]:
    notes: dict[int, list[tuple[int, Event]]] = defaultdict(list)
    for each in draft.entries:
        if each.track == "note":
            notes[each.turn].append((each.line, build(Note, {"text": each.text})))
    played, line, reached = totals.played, draft.line, False
    cause = "the score sheet stops here"
    if finals := totals.turns.get(FINAL):  # all was missed but the totals, so no turn is invented
        cause = "the score sheet has only final totals"
        message = "The sheet gives only final totals, so the course of the game is unknown."
        draft.hint(draft.numbers[0], "final-totals", message)
        yield line, Gap()
        for key, first in draft.names.items():
            amounts = {str(t): finals[key, t][1] for t in TRACKS if (key, t) in finals}
            yield (line := first.line), build(Has, {"player": first.name, **amounts})
    now = {place: amount for place, (_, amount) in totals.turns.get(0, {}).items()}
    yield from notes.pop(0, ())
    for turn in range(played[0], played[-1] + 1) if played else ():
        given = totals.turns.get(turn, {})
        for key, first in draft.names.items():
            own = {track: given[key, track] for track in TRACKS if (key, track) in given}
            moved: dict[str, Any] = {t: n - now.get((key, t), 0) for t, (_, n) in own.items()}
            if any(moved.values()):
                change = Change(first.name, why=WHY, **moved)
                yield min(each.line for each, _ in own.values()), Adjust((change,))
        now.update({place: amount for place, (_, amount) in given.items()})
        line = max((each.line for each, _ in given.values()), default=line)
        if not given:
            yield line, Note(NO_TOTALS.format(turn=turn))
        yield from notes.pop(turn, ())
        reached = rules.ends_at(max(now.get((key, "prestige"), 0) for key in draft.names))
        is_last = reached and ends and turn == played[-1]
        # A sheet goes on for as long as it has rows, whatever the track or a clause says.
        may_end = reached or any(clause.ends for clause in rules.clauses.values())
        yield line, Rot(stood=may_end and not is_last)
    for remaining in notes.values():
        yield from remaining
    if (played or finals) and ends and not reached:
        yield line, End(cause)
