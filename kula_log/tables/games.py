"""The tables that describe a game as a whole."""

from functools import lru_cache

from msgspec.structs import astuple

from engine.events import TRACKS, Build, Deliver, Market
from engine.header import Simulation
from engine.replay import Replay
from engine.rule_changes import rule_values
from engine.rules import Rules
from engine.settings import show_value
from kula_log.analysis.groups import Group
from kula_log.analysis.measures import pace, race
from kula_log.tables.declaration import PLAYER, Column, Rows, table

PATH = Column("path", "VARCHAR", "The file that the game was read from.")


@table(
    "A row for each game.",
    Column("title", "VARCHAR", "The header's title, if it has one."),
    Column("date", "DATE", "The day on which it was played, if the header says."),
    Column("status", "VARCHAR", "finished, unfinished or broken."),
    Column("origin", "VARCHAR", "table, simulated or invented. Do not pool them."),
    Column("ruleset", "VARCHAR", "The nearest preset, then each setting that differs from it."),
    Column("prestige_end", "INTEGER", "Where its rules end the Prestige Track; null for no end."),
    Column("player_count", "INTEGER", "The number of players."),
    Column("turns", "INTEGER", "How many turns were played; null if a gap hides that."),
    Column("events", "INTEGER", "The number of events applied."),
    Column(
        "partial", "BOOLEAN", "Whether it begins from a position, has gaps or is a score sheet."
    ),
    Column(
        "end_cause",
        "VARCHAR",
        "prestige, a clause's name, or the end line's words; null if not finished.",
    ),
    Column("winners", "VARCHAR", "The winners' names, with commas; null if there are none known."),
    Column("tracks_resources", "BOOLEAN", "Whether fish and shell balances are known."),
    Column("tracks_markets", "BOOLEAN", "Whether gifts were checked against markets."),
    Column("colours", "INTEGER", "The market colours that the log names; null in a score sheet."),
    Column("bots", "VARCHAR", "The bots of a simulated game, in alphabetical order."),
    Column("model", "VARCHAR", "The model settings that a simulated game's header lists."),
    Column("warnings", "INTEGER", "The number of warnings."),
    PATH,
    Column("line", "INTEGER", "The line of that file on which the game begins."),
    Column("gaps", "INTEGER", "The number of gaps, and of events with an unknown amount."),
    Column("hints", "INTEGER", "The number of hints."),
    Column("rules_name", "VARCHAR", "The rule set's name, if it has one."),
    Column("parent_id", "VARCHAR", "The game that this is a branch of. Questions leave those out."),
    Column("parent_seq", "INTEGER", "The first event that a branch and its parent do not share."),
    Column(
        "winner_basis", "VARCHAR", "stated, computed, assumed or unknown; null if not finished."
    ),
    Column(
        "other_winners", "VARCHAR", "Who else wins under plausible brackets, if ours are assumed."
    ),
)
def games(result: Replay) -> Rows:
    header, source = result.header, result.game.source
    group = Group.of(result)
    colours = {e.colour for e in result.events if type(e) is Market or type(e) is Deliver}
    yield (
        header.title or None,
        header.date,
        group.status,
        group.origin,
        group.ruleset,
        header.rules.track_end,
        group.player_count,
        result.turns,
        len(result.events),
        group.partial,
        result.end_cause,
        ", ".join(result.winners) or None,
        result.tracks_resources,
        header.track_markets,
        len(colours - {None}) if result.known.has_moves else None,
        group.bots if header.simulation else None,
        group.model if header.simulation else None,
        len(result.warnings),
        source.path,
        source.line,
        len(result.gaps),
        len(result.hints),
        header.rules.name or None,
        header.parent and header.parent.id,
        header.parent and header.parent.seq,
        result.winner_basis,
        ", ".join(result.other_winners) or None,
    )


@table(
    "A row for each seat in a game, with its last totals. What the log does not know is null.",
    Column("seat", "INTEGER", "The seat, from 1."),
    PLAYER,
    Column("bot", "VARCHAR", "The bot in this seat of a simulated game."),
    Column("prestige", "BIGINT", "Prestige."),
    Column("vp", "BIGINT", "Victory points, before the multiplier."),
    Column("fish", "BIGINT", "Fish left; null if resources are not tracked."),
    Column("shells", "BIGINT", "Shells left; null if resources are not tracked."),
    Column("multiplier", "INTEGER", "What this much prestige multiplies VP by."),
    Column("score", "BIGINT", "VP times the multiplier; null if the game is not finished."),
    Column("rank", "INTEGER", "1 for a winner; the eliminated come last; null if not finished."),
    Column("eliminated", "BOOLEAN", "Whether they had the least prestige at the finish."),
    Column("won", "BOOLEAN", "Whether they won, alone or not."),
    Column("win_share", "DOUBLE", "Their part of the win, split if shared; null if not finished."),
    Column("kahuna", "INTEGER", "Their kahuna on the board; null in a score sheet."),
    Column("gifts", "INTEGER", "Their gifts, without returns; null if moves are missing."),
    Column("returns", "INTEGER", "Their returns; null if moves are missing."),
    Column("first_gift_turn", "INTEGER", "The turn of their first gift."),
    Column("last_build_turn", "INTEGER", "The turn in which they last built a new piece."),
    Column("person", "VARCHAR", "Who played: one name in all games, however each spells it."),
)
def players(result: Replay) -> Rows:
    simulation, known = result.header.simulation, result.known
    bots = dict(enumerate(simulation.bots if simulation else (), 1))
    places, shares = result.placings, known.win_shares
    played = zip(result.events, result.event_turns, strict=True)
    built = {e.player: turn for e, turn in played if type(e) is Build and not e.leaving}
    for seat, (player, placing) in enumerate(zip(result.players, places, strict=True), 1):
        given = [gift for gift in result.gifts if gift.giver == player.name]
        gift_turns = [gift.turn for gift in given if gift.answers is None]
        counts = len(gift_turns), len(given) - len(gift_turns)
        first_gift, last_build = min(gift_turns, default=None), built.get(player.name)
        yield (
            *(seat, player.name, bots.get(seat)),
            *(None if track in player.unknown else getattr(player, track) for track in TRACKS),
            None if "prestige" in player.unknown else placing.multiplier,
            *(player.score, known.ranks[seat - 1], player.eliminated),
            *(player.won, shares and shares[seat - 1]),
            player.kahuna,
            *(counts if known.has_every_move else (None, None)),
            first_gift if first_gift and all(t > first_gift for t in known.missed_turns) else None,
            last_build if last_build and all(t < last_build for t in known.missed_turns) else None,
            player.name,  # until `people.persons` has seen all the games
        )


@table(
    "A row for each setting of a game: every rule, and the model of a simulated game.",
    Column("scope", "VARCHAR", "rules or model."),
    Column("setting", "VARCHAR", "The setting's name, such as prestige_end or points.held."),
    Column("value", "VARCHAR", "Its value as a log writes it."),
    Column("number", "DOUBLE", "Its value as a number, with 1 for true; null for a list or word."),
)
def settings(result: Replay) -> Rows:
    played = result.header.simulation
    return _settings(result.rules, _model_key(played) if played else ())


@table(
    "A row for each tag in a game's header.",
    Column("tag", "VARCHAR", "The tag's name."),
    Column("value", "VARCHAR", "Its text."),
)
def tags(result: Replay) -> Rows:
    return result.header.tags.items()


_RACE = (
    Column("lead_changes", "INTEGER", "Changes of sole leader between turn ends."),
    Column("comeback", "BIGINT", "The winner's largest deficit."),
    Column("lock_in_turn", "INTEGER", "The first turn from which the winner is never behind."),
    Column("lock_in", "DOUBLE", "That turn over the number of turns."),
    Column("margin", "DOUBLE", "First less second, over first."),
    Column("halfway_leader", "VARCHAR", "The sole leader after half the turns, rounded down."),
    Column("runaway", "DOUBLE", "The halfway leader's share of the win: 1, 0, or part of a tie."),
)


@table(
    "A row for each game, with the race measured on the projected score."
    " What needs a winner is null unless the game is finished,"
    " and so is what would rest on a gap or a corrected total.",
    *_RACE,
    Column("top_prestige", "BIGINT", "The most prestige that anyone has."),
    Column("overshoot", "BIGINT", "How far that is past the track's end, if it finished the game."),
    Column("last_turn_share", "DOUBLE", "Prestige gained in the last turn, over all prestige."),
    Column("gifts", "INTEGER", "The number of gifts, without returns; null if moves are missing."),
    Column("returns", "INTEGER", "The number of returns; null if moves are missing."),
    Column("first_gift_turn", "INTEGER", "The turn of the first gift."),
)
def measures(result: Replay) -> Rows:
    yield *astuple(race(result)), *astuple(pace(result))


@table(
    "Two rows for each game: the race of `measures`, on prestige alone and on VP alone.",
    Column("track", "VARCHAR", "prestige or vp."),
    *_RACE,
)
def track_measures(result: Replay) -> Rows:
    yield "prestige", *astuple(race(result, "prestige"))
    yield "vp", *astuple(race(result, "vp"))


@table(
    "A row for each error and warning.",
    PATH,
    Column("line", "INTEGER", "The line of that file."),
    Column("seq", "INTEGER", "The event's number, or 0 for the header."),
    Column("severity", "VARCHAR", "error, which stops the replay, or warning."),
    Column("code", "VARCHAR", "The kind of problem, such as not-held."),
    Column("message", "VARCHAR", "What is wrong, and what to write instead."),
)
def problems(result: Replay) -> Rows:
    return ((p.path, p.line, p.seq, p.severity, p.code, p.message) for p in result.problems)


@table(
    "A row for each hint: a doubt about a line that was still read.",
    PATH,
    Column("line", "INTEGER", "The line of that file."),
    Column("seq", "INTEGER", "The number of the event on or above that line, or 0 for the header."),
    Column("severity", "VARCHAR", "Always hint, so that the table has the shape of problems."),
    Column("code", "VARCHAR", "The kind of doubt, such as doubtful-island."),
    Column("message", "VARCHAR", "How the line was read, and what to write if that is wrong."),
)
def hints(result: Replay) -> Rows:
    return ((h.path, h.line, h.seq, h.severity, h.code, h.message) for h in result.hints)


# A model's names, values and the types of those, since 1 equals true but is written otherwise.
_ModelKey = tuple[tuple[str, object, type], ...]


def _model_key(played: Simulation) -> _ModelKey:
    model = played.model
    return tuple(zip(model, model.values(), map(type, model.values()), strict=True))


@lru_cache(maxsize=64)
def _settings(rules: Rules, model: _ModelKey) -> Rows:
    rows = [_setting("rules", name, value) for name, value in rule_values(rules).items()]
    return rows + [_setting("model", name, value) for name, value, _ in model]


def _setting(scope: str, name: str, value: object) -> tuple[str, str, str, float | None]:
    return scope, name, show_value(value), float(value) if isinstance(value, int | float) else None
