"""The game's terms in plain words, and a game's result with what it rests on."""

from collections.abc import Sequence
from itertools import compress
from typing import Final

from engine.events import Track
from engine.header import Header
from engine.knowledge import PLAUSIBLE_STEPS, POINTS
from engine.replay import Replay, Standing
from engine.rules import Rules
from engine.words import count, join, spans

TRACK_NAMES: dict[Track, str] = {
    "prestige": "prestige",
    "vp": "VP",
    "fish": "fish",
    "shells": "shells",
}
UNKNOWN: Final = "unknown"
FIGURES: Final = ("prestige", "vp", "score")


def clause(rules: Rules, reason: str, why: str | None = None) -> str:
    """Name the source of a ledger row: the log's own label if it has one."""
    return why or rules.describe(reason)


def amount_of(amount: int, track: Track) -> str:
    """Return "+2 VP" or "-1 shell"."""
    unit = "shell" if track == "shells" and abs(amount) == 1 else TRACK_NAMES[track]
    return f"{amount:+} {unit}"


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Opening"


def origin_label(header: Header) -> str | None:
    """Say that a game was not played at a table. Show this wherever the game appears."""
    return {"simulated": "Simulated game", "invented": "Invented game"}.get(header.origin)


def fate(player: Standing) -> str | None:
    if player.won or player.eliminated:
        return "wins" if player.won else "eliminated"
    return UNKNOWN if player.won is None else None


def total_cell(result: Replay, seat: int, figure: str) -> int | str | None:
    """Return a player's last total on a track, or their "score", for a table that people read."""
    player = result.players[seat]
    is_unknown_score = figure == "score" and result.status == "finished" and player.score is None
    return UNKNOWN if figure in player.unknown or is_unknown_score else getattr(player, figure)


def outcome(result: Replay, *, advice: bool = True) -> str:
    """Say how the game stands. `advice` adds the line that would settle a doubtful result."""
    if result.status == "broken":
        place = result.errors[0].place
        return f"The log is broken at {place}, after {count(len(result.events), 'event')}."
    if result.status == "unfinished":
        turn = result.last_turn_seen or result.turn_of(0)
        where = f"turn {turn}" if turn else "the opening"
        how = "it was abandoned" if result.state.abandoned else "the log stops"
        if result.turns is None:
            return f"The game is unfinished: {how} after a gap."
        return f"The game is unfinished: {how} in {where}."
    said = [_who_won(result), how_to_settle(result) if advice else "", _ending(result)]
    return " ".join(filter(None, said))


def winners_cell(result: Replay) -> str | None:
    """Name the winners in a few words, for a list of games."""
    if result.winner_basis == "unknown":
        return UNKNOWN
    others = f" (or {join(result.other_winners, 'or')})" if result.other_winners else ""
    return f"{join(result.winners)}{others}" or None


def wins(winners: Sequence[str]) -> str:
    return "wins" if len(winners) == 1 else "share the win"


def unknown_totals(result: Replay) -> str:
    """Return "the totals of Ana and Ben are not known", or the like."""
    tracks = [TRACK_NAMES[track] for track in POINTS if not result.known.knows(track)]
    what = "totals" if len(tracks) > 1 else tracks[0]
    verb = "is" if what == "prestige" else "are"
    return f"the {what} of {join(result.known.unsure)} {verb} not known"


def other_brackets(result: Replay) -> str:
    """Say who wins under which brackets, without a full stop, if the assumed ones decide it."""
    if not result.other_winners:
        return ""
    steps, winners = result.rules.multiplier_steps, result.winners
    beyond = max(player.prestige for player in result.players) >= steps[-1] + steps[0]
    ours = f"every {steps[0]} prestige{f' up to {steps[-1]}' if beyond else ''}"
    others = {who: at for who, at in result.known.steps_by_winners.items() if list(who) != winners}
    if len(others) == 1 and {*next(iter(others.values()))} == {*PLAUSIBLE_STEPS} - {steps[0]}:
        but = f"{join(next(iter(others)))} at any other step from {spans(PLAUSIBLE_STEPS)}"
    else:
        but = ", and ".join(
            f"{join(who)} at a step of {spans(at, 'or')}" for who, at in others.items()
        )
    return f"{join(winners)} {wins(winners)} if the multiplier rises {ours}, but {but}"


def _who_won(result: Replay) -> str:
    known, winners = result.known, result.winners
    if not winners:
        return f"The result is unknown, since {unknown_totals(result)}."
    won, by_totals = f"{join(winners)} {wins(winners)}", join(known.computed)
    if known.is_contradicted:
        return f"{won}, as the log states, though its totals give the win to {by_totals}."
    if assumed := other_brackets(result):
        return f"{assumed}."
    score = next(player.score for player in result.players if player.won)
    scored = "" if score is None or not known.computed else f" with {score:,}"
    return f"{won}{scored}{', as the log states' if known.stated else ''}."


def how_to_settle(result: Replay) -> str:
    """Say which line would settle a doubtful result, or nothing."""
    running = [each.name for each in result.players if not each.eliminated]
    has_moves, name = result.known.has_moves, (result.winners or running or result.names)[0]
    line = f'the line "winner {name}"' if has_moves else f'the row "Winner: {name}"'
    stating = f"add {line} with whoever won at the table"
    if result.header.parent:  # which no table played
        return ""
    if result.winner_basis == "unknown":
        totals = 'give the last totals on "has" lines' if has_moves else "fill in the last totals"
        return f"To settle it, {totals}, or {stating}."
    if result.winner_basis == "assumed":
        brackets = 'give its brackets in the rules, as in "multiplier_steps 8 16 24 32 40"'
        return f"To settle it, {stating}, or {brackets}."
    return ""


def _ending(result: Replay) -> str:
    """Say what finished a finished game."""
    when = f" in turn {result.turns}" if result.turns else ""
    if result.ended_by_track:
        reached = compress(result.players, result.known.reached_the_end)
        there = join(each.name for each in reached if "prestige" not in each.unknown)
        there = there or "the log's totals"  # which were restated afterwards
        line = result.rules.prestige_end
        if any(each.code == "played-on" for each in result.problems):  # so it was reached earlier
            return f"The game ended{when}, past the Prestige Track's end at {line}."
        ended = f"The game ended{when}," if when else "The game ended"
        return f"{ended} when {there} reached the Prestige Track's end at {line}."
    if result.ended_by_rules and (name := result.end_cause):
        about = result.rules.clauses[name].about
        return f'The game ended{when} by the clause "{name}"{f": {about}" if about else ""}.'
    cause = result.stated_end
    if not cause or result.known.only_final_totals:
        return f"The game was ended{when}." if when else ""
    return f"The game was ended{when}: {cause}"
