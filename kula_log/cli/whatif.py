from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from engine.game import Game
from engine.problems import Problem, UsageError
from engine.rule_changes import change_rules, is_clause_setting, model_of
from engine.rules import Rules
from engine.selfplay.resuming import CannotResumeError
from engine.settings import SettingError, key_of
from engine.words import count
from kula_log.analysis.groups import Group
from kula_log.analysis.stated_payments import DoublePay
from kula_log.analysis.stats import ENOUGH_GAMES, rounded_ends, share
from kula_log.analysis.whatif import WhatIf, whatif
from kula_log.analysis.whatif_tally import Tally
from kula_log.cli.chosen_games import chosen_games
from kula_log.cli.options import AsJson, Jobs, RuleSet, Settings, WhichGame, assignments
from kula_log.cli.standings_output import say_heading
from kula_log.cli.terminal import complain, progress, say, say_json, say_table, show_hints
from kula_log.formats.rule_files import load_rules
from kula_log.questions.group_names import simulation_facts
from kula_log.render.results import winners_cell
from kula_log.reports import whatif as told
from kula_log.reports.played_on import played_on_sentences
from kula_log.reports.review import BOTS_CAVEAT
from kula_log.simulation.playing_on import PlayedOn, play_on

EXAMPLES = (
    "kula whatif friday.kula --set prestige_end=33 --set returns=false",
    "kula whatif friday.kula --set prestige_end=42 --play-on 200",
    "kula whatif logs --rules dearer.toml --set clauses.pair.prestige=2",
)
MOST_LISTED = 30


def command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A log, or a folder of them.")],
    settings: Settings = None,
    rules: RuleSet = None,
    game: WhichGame = None,
    play_on: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="If the log runs out first, let bots finish it N times."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed plays on in the same way.")] = 1,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Rescore recorded games under other rules."""
    changes = assignments(settings)
    _check(changes)
    whole = change_rules(load_rules(rules), changes) if rules else None
    if model_of(whole) and not play_on:
        complain(told.MODEL_PASSED_OVER)
    errors: list[Problem] = []
    hints: list[Problem] = []
    games = chosen_games(path, game, errors)
    twice = DoublePay()
    whatifs = _noting((_rescored(each, whole or changes) for each in games), errors, hints, twice)
    played = partial(_played_on, play_on, model_of(whole), seed, jobs)

    first = list(islice(whatifs, 2))
    alone = len(first) == 1 and not path.is_dir()
    if as_json:
        listed = [
            told.whatif_summary(what) | (_played_json(played(what)) if play_on else {})
            for what in chain(first, whatifs)
        ]
        say_json(listed[0] if alone else listed)
    elif alone:
        _tell_one(first[0], played(first[0]))
    elif first:
        _tell_many(_telling_played(chain(first, whatifs), played))
    for warning in told.paid_twice(twice):
        complain(warning)
    show_hints(hints)
    for error in errors:
        complain(str(error))
    raise typer.Exit(1 if errors else 0)


def _check(changes: dict[str, str]) -> None:
    """Refuse now what is wrong for any game. The rest depends on each game's own rules."""
    for name, value in changes.items():
        if is_clause_setting(name) or key_of(name) in ("off", "name"):
            continue
        if "," in value:
            raise UsageError(
                "A what-if takes one value for a setting, with spaces between a list's numbers."
                ' "kula sweep" compares several.'
            )
        if key_of(name) != "multipliers":
            change_rules(Rules(), {name: value})


def _rescored(game: Game, rules: Rules | dict[str, str]) -> WhatIf:
    try:
        return whatif(game, rules)
    except SettingError as error:
        raise UsageError(
            f"For the game at {game.source.path}:{game.source.line}: {error}"
        ) from None


def _noting(
    whatifs: Iterator[WhatIf], errors: list[Problem], hints: list[Problem], twice: DoublePay
) -> Iterator[WhatIf]:
    for what in whatifs:
        errors += [*what.recorded.errors, *told.failed_clauses(what)]
        hints += what.recorded.hints
        twice.add(what.recorded, what.rescored)
        yield what


def _played_on(
    games: int | None, model: dict[str, object], seed: int, jobs: int | None, what: WhatIf
) -> PlayedOn | str | None:
    """Return what came of playing on, or why it cannot be done, or None if it is not called for."""
    if not games or what.rescored.status != "unfinished":
        return None
    try:
        with progress("Playing on") as advance:
            return play_on(
                what.rescored, games, model=model, seed=seed, jobs=jobs, progress=advance
            )
    except CannotResumeError as error:
        return f"Bots cannot play on. {error}"


def _played_json(played: PlayedOn | str | None) -> dict[str, object]:
    if isinstance(played, str):
        return {"played_on": None, "not_played": played}
    return {"played_on": played}


def _say_played(played: PlayedOn | str) -> None:
    for line in [played] if isinstance(played, str) else played_on_sentences(played):
        say(line)


def _telling_played(
    whatifs: Iterator[WhatIf], play: Callable[[WhatIf], PlayedOn | str | None]
) -> Iterator[WhatIf]:
    any_played = False
    for what in whatifs:
        if played := play(what):
            say_heading(what.recorded)
            _say_played(played)
            say()
            any_played = True
        yield what
    if any_played:
        say(BOTS_CAVEAT, "dim")
        say()


def _tell_one(what: WhatIf, played: PlayedOn | str | None) -> None:
    say_heading(what.recorded)
    for line in told.changes(what):
        say(line)
    say()
    for sentence in told.verdict(what):
        say(sentence, "bold")
    if played:
        _say_played(played)
        say(BOTS_CAVEAT, "dim")
    elif not what.changed:
        say('Change a setting with --set, as in "--set prestige_end=33". "kula rules" lists them.')
    elif what.recorded.status == "finished" and what.rescored.status == "unfinished":
        say('To see who might have won, let bots finish it with "--play-on 200".')
    if breach := told.first_breach(what):
        say(breach, "bold yellow")
    say()
    say_table(told.TOTALS_HEADINGS, told.totals_rows(what))
    headings, moved = told.moved_by_player(what)
    if moved:
        say()
        say_table(headings, moved)
    if len(breaches := what.breaches) > 1:
        say()
        rows = [(breach.line, breach.code, breach.cause) for breach in breaches[:MOST_LISTED]]
        say_table(("Line", "No longer legal", "Why"), rows)
        _say_more(len(breaches), "move")
    say()
    say(told.CAVEAT, "dim")


def _tell_many(whatifs: Iterator[WhatIf]) -> None:
    tally, rows, games = Tally(), [], 0
    for what in whatifs:
        if not told.failed_clauses(what):  # its error is shown, and it says nothing of the end
            tally.add(what)
        games += 1
        if games <= MOST_LISTED:
            source, both = what.recorded.game.source, (what.recorded, what.rescored)
            name = Path(source.path or "").name
            rows.append(
                (
                    name if source.line == 1 else f"{name}:{source.line}",
                    what.recorded.header.origin,
                    told.shift(*map(told.end_turn, both)),
                    told.shift(*(winners_cell(side.without_stated_winners()) for side in both)),
                    next((f"line {breach.line}" for breach in what.breaches), None),
                )
            )
    say_table(("Game", "Origin", "Last turn", "Winner", "First illegal move"), rows)
    _say_more(games, "game")
    for group, found in tally.counts.items():
        say()
        say(_heading(group, found["games"]), "bold")
        say(
            f"  The end comes earlier in {found['earlier']}, in the same turn in"
            f" {found['same turn']}, and is not reached in {found['not reached']}."
        )
        if found["unknown"]:
            say(f"  The log cannot tell the end in {found['unknown']}.")
        if found["decided twice"]:
            say(f"  {_new_winners(found['new winner'], found['decided twice'])}")
        if found["assumed"]:
            say(f"  In {found['assumed']}, someone else wins under other plausible brackets.")
        say(f"  Some recorded move is no longer legal in {found['illegal']}.")
    say()
    say(told.CAVEAT, "dim")


def _heading(group: Group, games: int) -> str:
    facts = count(games, f"{group.origin} game"), f"{group.player_count} players", group.ruleset
    state = f"partial, {group.status}" if group.partial else group.status
    return f"{', '.join([*facts, *simulation_facts(group)])} ({state})"


def _new_winners(changed: int, games: int) -> str:
    said = f"The winner changes in {changed} of the {games} that end both ways"
    ends = rounded_ends(share(changed, games), places=2)
    if games < ENOUGH_GAMES or not ends:
        return f"{said}, which is too few to tell how often it would."
    return f"{said}: {changed / games:.0%} (95% interval {ends[0]:.0%} to {ends[1]:.0%})."


def _say_more(total: int, noun: str) -> None:
    if total > MOST_LISTED:
        say(f"And {count(total - MOST_LISTED, f'more {noun}')}; --json lists them all.", "dim")
