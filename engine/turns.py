"""The opening, the end of a turn, and the end of the game."""

from operator import attrgetter

from engine.events import Change, End, Rot
from engine.journal import Item, ItemStep
from engine.state import Player, State
from engine.stated import book_changes

_PRESTIGE = attrgetter("prestige")


def next_to_open(state: State) -> str | None:
    """Return who explores next in the switchback opening, or None once it is over."""
    if state.turn > 0:
        return None
    seats = state.header.players
    passes, step = divmod(state.opening_explores, len(seats))
    return seats[-1 - step] if passes % 2 else seats[step]


def count_opening_explore(state: State, player: Player) -> None:
    if (due := next_to_open(state)) != player.name:
        state.warn(
            "opening-order",
            f"It is {due}'s turn to explore in the opening, not {player.name}'s.",
            'Check the order of these lines, and that "players" is in seat order.',
        )
    state.opening_explores += 1
    if state.opening_explores == _opening_length(state):
        _begin_turn(state, first_seq=state.seq + 1)


def cut_opening_short(state: State, changes: tuple[Change, ...]) -> None:
    """Begin turn 1 at a deliver, a build or a rot, unless its changes will be refused."""
    for change in changes:
        if change.player not in state.players:
            state.refuse_player(change.player)
    state.warn(
        "opening-short",
        f"Play begins after {state.opening_explores} of the opening's {_opening_length(state)}"
        " explores.",
        'Add the missing ones, or write "resume turn 1" in the header.',
    )
    _begin_turn(state, first_seq=state.seq)


def rot(state: State, event: Rot) -> None:
    if not state.turn:
        cut_opening_short(state, event.changes)
    book_changes(state, event.changes, "rot")
    state.turns_played = state.turn
    state.exchange = None
    for player in state.players.values():
        player.explores = player.deliveries = 0
        if player.kula:
            _rot_kula(state, player)

    leader = max(state.players.values(), key=_PRESTIGE)
    if leader.prestige >= state.rules.prestige_end:
        if not event.stood:
            state.finished_by = "prestige"
            return
        if not state.header.score_sheet:  # a score sheet does not say where its track ended
            state.warn(
                "played-on",
                f"{leader.name} has {leader.prestige} prestige and the track ends at"
                f" {state.rules.prestige_end}, but the table played on.",
                'If it played to another end, set "prestige_end" in "rules".',
            )
    _begin_turn(state, first_seq=state.seq + 1)


def end(state: State, event: End) -> None:
    state.exchange = None
    state.stated_end = event.cause
    state.finished_by = state.finished_by or "stated"


def _rot_kula(state: State, player: Player) -> None:
    seq, turn, steps, kept = state.seq, state.turn, state.journal.steps, []
    for item in player.kula:
        if item.stale:
            steps.append(ItemStep(seq, turn, "rotted", player.name, item))
        else:
            stale = Item(item.number, item.kind, item.size, True)
            steps.append(ItemStep(seq, turn, "staled", player.name, stale))
            kept.append(stale)
    player.kula = tuple(kept)


def _opening_length(state: State) -> int:
    return state.rules.opening_passes * len(state.players)


def _begin_turn(state: State, first_seq: int) -> None:
    state.turn += 1
    state.journal.turn_starts.append(first_seq)
