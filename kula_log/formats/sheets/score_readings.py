"""A game's numbers to running totals: prestige or VP first, and totals or each turn's gains.

Words decide. Without them a reading must make sense as a game, and if two do, the game is refused.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Final

from engine.knowledge import POINTS
from engine.rules import Rules
from kula_log.formats.sheets.score_grid import Draft, Place, ScoreCell
from kula_log.formats.sheets.score_totals import Totals
from kula_log.formats.sheets.score_words import DOUBT, FINAL, GAINS, SCORED, TOTALS, turn_in

MAX_TURNS: Final = 20_000
_OFTEN: Final = 0.2  # of a track's steps; gains fall in about two of five
_STEPS: Final = 8  # up and none down, which gains seldom do
_AS_TOTALS: Final = f'These are read as {TOTALS}. If not, add a title "gains".'

Series = list[list[tuple[int, float]]]  # each player's turns and numbers


def running_totals(draft: Draft, rules: Rules) -> Totals:
    """Settle how the game is to be read, and return its totals."""
    turns = [each.turn for each in draft.numbers if each.turn > 0]
    if turns and max(turns) - min(turns) > MAX_TURNS:
        draft.faults[draft.line] = f"This game is past the limit of {MAX_TURNS:,} turns."
        draft.entries = []
    _settle_points(draft)
    _drop_unplayed(draft)
    _settle_order(draft, rules)
    _settle_neighbours(draft)
    gains = _gains(draft, rules)
    totals = Totals(draft, gains, rules)
    totals.close()
    prestige, vp = (GAINS if track in gains else TOTALS for track in POINTS)
    how = vp if vp == prestige else f"{prestige} of prestige and {vp} of VP"
    draft.reading.insert(0, how if totals.played else "final totals")
    return totals


def _settle_points(draft: Draft) -> None:
    points = [each for each in draft.entries if each.track == "points"]
    if points and any(each.track == "vp" for each in draft.numbers):
        draft.drop(points)
        draft.hint(points[0], "unread-column", '"Points" are not read, since the sheet has VP.')
    elif points:
        draft.entries = [
            e._replace(track="vp") if e.track == "points" else e for e in draft.entries
        ]
        draft.reading.append("points as VP")


def _drop_unplayed(draft: Draft) -> None:
    """Leave out the hidden cells that others replace, and the turns of zeros in a blank form."""
    shown = {(each.turn, each.place) for each in draft.numbers if not each.is_hidden}
    if hidden := [each for each in draft.numbers if each.is_hidden]:
        draft.drop(each for each in hidden if (each.turn, each.place) in shown)
        draft.hint(hidden[0], "hidden", "Hidden cells are read, unless others replace them.")
        if shown and hidden[-1].turn > max(shown)[0] > 0:
            draft.refuse(hidden[-1], "This last turn is hidden. Show it, or clear it.")
    rows = defaultdict(list)
    for each in draft.numbers:
        rows[each.turn].append(each)
    if len(rows) == 1 and all(each.word == "final" for each in draft.numbers):  # "After round 9"
        draft.entries = [each._replace(turn=FINAL) for each in draft.entries]
    scored = sorted(turn for turn in rows if turn > 0 and any(e.amount for e in rows[turn]))
    # A lone zero is a player's total, and not a row that waits to be filled in.
    if zeros := {
        turn for turn in rows.keys() - scored if scored[:1] < [turn] and scored and rows[turn][2:]
    }:
        message = f"Turn {min(zeros)} has only zeros. Such turns are taken as not filled in."
        draft.hint(rows[min(zeros)][0], "unplayed-turn", message)
        draft.entries = [
            each._replace(amount=None, text="") if each.turn in zeros and each.amount == 0 else each
            for each in draft.entries
        ]
    last = [[(each.place, each.amount) for each in rows[turn]] for turn in scored[-3:]]
    if last[2:] and last[0] == last[1] == last[2]:
        message = "No total changes in the last turns. If they were not played, clear them."
        draft.hint(rows[scored[-2]][0], "unplayed-turn", message)


def _said(entries: Iterable[ScoreCell], what: str) -> str:
    """Return what some entries' titles say of a track or of the order, if they agree."""
    said = {each.says.get(what, "") for each in entries if what in (each.track, "order")}
    sure = said - {"", DOUBT}
    return sure.pop() if len(sure) == 1 else DOUBT * (DOUBT in said)


def _settle_order(draft: Draft, rules: Rules) -> None:
    """Read pairs as prestige/VP, unless a title or an impossible prestige says otherwise."""
    if not (pairs := [each for each in draft.numbers if each.is_paired]):
        return
    other, order = {"prestige": "vp", "vp": "prestige"}, _said(pairs, "order")
    turned = [e._replace(track=other[e.track]) if e.is_paired else e for e in draft.entries]
    orders, totals = {"prestige/VP": draft.entries, "VP/prestige": turned}, {}
    if order not in orders:
        often = all(_falls(_series(draft, track))[1] >= _OFTEN for track in POINTS)
        for words, draft.entries in orders.items():
            totals[words] = Totals(draft, POINTS if often else _worded(draft), rules)
        usual, unusual = (each.passes_the_end for each in totals.values())
        told = {words: each.told for words, each in totals.items()}
        is_open = order == DOUBT or (usual and not unusual)
        order = (
            draft.ask(pairs[0], "Which of a pair comes first?", told)
            if is_open
            else next(iter(told))
        )
    draft.entries = orders[order]
    draft.reading.insert(0, order.replace("/", " then "))


def _settle_neighbours(draft: Draft) -> None:
    """Where a game has both gains and totals, let what is said of the one tell the other."""
    headed, titled = defaultdict(set), defaultdict(set)
    for each in draft.numbers:
        if each.turn > 0:
            headed[each.place].add(each.kind)
            titled[each.track].add(each.says.get(each.track))
    for at, each in enumerate(draft.entries):
        if not each.kind and each.turn > 0 and (kinds := headed[each.place] - {""}):
            draft.entries[at] = each._replace(kind=GAINS if TOTALS in kinds else TOTALS)
        elif not each.kind and titled[each.track] >= {GAINS, TOTALS}:
            draft.entries[at] = each._replace(kind=each.says.get(each.track, ""))


def _worded(draft: Draft) -> set[str]:
    """Return the tracks that titles, headings or plus signs call gains."""
    gains = set()
    for track in SCORED:
        own = [e for e in draft.numbers if e.track == track and e.turn > 0 and (e.amount or 0) > 0]
        marked = sum(each.kind == GAINS or each.text[0] == "+" for each in own)
        if own and (_said(own, track) == GAINS or 2 * marked > len(own)):
            gains.add(track)
    return gains


def _series(draft: Draft, track: str) -> Series:
    """Return the numbers on a track that nothing marks as gains or totals."""
    own: dict[Place, dict[int, float]] = defaultdict(dict)
    for each in draft.numbers:
        is_plain = not each.kind and each.text[0] != "+" and each.line not in draft.faults
        if each.track == track and each.turn > 0 and is_plain:
            own[each.place].setdefault(each.turn, each.amount or 0)
    return [sorted(turns.items()) for turns in own.values() if len(turns) > 1]


def _falls(series: Series) -> tuple[int, float]:
    """Return the number of steps that go down, and their share."""
    steps = [later < amount for own in series for (_, amount), (_, later) in pairwise(own)]
    return sum(steps), sum(steps) / max(len(steps), 1)


def _rises(series: Series) -> bool:
    """Whether numbers grow as totals do: later turns add at least two thirds of the first."""
    first = sum(own[0][1] / own[0][0] for own in series)
    later = sum((own[-1][1] - own[0][1]) / (own[-1][0] - own[0][0]) for own in series)
    return 3 * later >= 2 * first


def _gains(draft: Draft, rules: Rules) -> Collection[str]:
    """Return the tracks whose plain numbers are each turn's gains."""
    worded, numbers = _worded(draft), draft.numbers
    if signed := [each for each in numbers if each.text[0] == "+"]:
        which = "Where most numbers have plus signs, all" if worded else "Numbers with plus signs"
        draft.hint(signed[0], "gains", f"{which} are read as each turn's gains, and added up.")
    series = {t: own for t in POINTS if t not in worded and (own := _series(draft, t))}
    if not series:
        return worded
    everything = [own for each in series.values() for own in each]
    gains = {*worded, *series, *(("fish", "shells") if len(series) > 1 else ())}
    kept, added = Totals(draft, worded, rules), Totals(draft, gains, rules)
    said, first = {_said(numbers, track) for track in series}, numbers[0]

    # What a final row, the falls and the end of the track say.
    changed = {at for at in kept.last if kept.last[at] != added.last[at] and at[1] in series}
    finals = [each for each in numbers if each.turn == FINAL and each.place in changed]
    sums = [each for each in finals if each.amount == added.last[each.place]]
    lasts = [each for each in finals if each.amount == kept.last[each.place]]
    is_summed = bool(sums) and {each.place for each in sums} == changed
    falls = {track: _falls(own) for track, own in series.items()}
    falling = {track for track, (count, _) in falls.items() if count}
    often = {
        t for t, (n, share) in falls.items() if share >= _OFTEN and (n > 2 or not _rises(series[t]))
    }
    wrongly_falls = "prestige" in falling and not rules.clauses  # only a clause lowers it
    rises = _rises(everything) or kept.reaches_the_end
    has_holes = kept.played[-1] > len(kept.played)  # gains are of no use with a turn left out
    may_be_gains = not has_holes and not ("prestige" in series and added.passes_the_end)

    if said == {TOTALS}:
        if may_be_gains and (
            (wrongly_falls and "prestige" in often) or (is_summed and (falling or not rises))
        ):
            message = (
                f'These are titled "{TOTALS}", but look like {GAINS}. If they are, say so there.'
            )
            draft.refuse(first, message)
        return worded
    if may_be_gains and is_summed and (falling or not rises or DOUBT in said or sums[0].kind):
        draft.hint(sums[0], "gains", "The turns add up to this total, so they are read as gains.")
        return gains
    if (lasts and {each.place for each in lasts} == changed) or not (may_be_gains or often):
        return worded
    if may_be_gains and often and falling == series.keys() and not (rules.clauses and rises):
        draft.hint(first, "gains", "These numbers often fall, so they are read as gains.")
        return gains
    has_total = is_summed and turn_in(sums[0].word) == FINAL
    steps_up = sum(
        later > amount for own in everything for (_, amount), (_, later) in pairwise(own)
    )
    if not (often or wrongly_falls or has_total):
        if (steps_up >= 2 * _STEPS and not falling) or (rises and DOUBT not in said):
            if may_be_gains and added.reaches_the_end and not kept.reaches_the_end:
                draft.hint(first, "gains", f"{_AS_TOTALS} Only gains would reach the track's end.")
            return worded
        # Slow totals are far likelier than gains that never fall, but may not decide who wins.
        if (
            (len(kept.played) < 3 or steps_up >= _STEPS)
            and kept.leaders == added.leaders
            and DOUBT not in said
        ):
            draft.hint(first, "gains", _AS_TOTALS)
            return worded
    readings = {TOTALS: worded, GAINS: gains}
    if len(often) == 1 < len(series):
        prestige, vp = (GAINS if track in often else TOTALS for track in POINTS)
        readings[f"prestige {prestige}, VP {vp}"] = {*often}
    told = {words: Totals(draft, tracks, rules).told for words, tracks in readings.items()}
    question = f"Are these {TOTALS}, or each turn's {GAINS}?"
    return readings[draft.ask(sums[0] if has_total else first, question, told)]
