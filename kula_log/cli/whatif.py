from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from engine.game import Game
from engine.problems import Problem, UsageError
from engine.rule_changes import change_rules, is_clause_setting, is_model_setting, model_of
from engine.rules import Rules
from engine.selfplay.resuming import CannotResumeError
from engine.settings import SettingError, key_of
from kula_log.analysis.stated_payments import DoublePay
from kula_log.analysis.whatif import WhatIf, whatif
from kula_log.cli import options as o
from kula_log.cli.terminal import print_stderr, progress, say_json, show, show_hints
from kula_log.formats.rule_files import load_rules
from kula_log.render import document as d
from kula_log.reports import whatif as told
from kula_log.reports.whatif import played_on_blocks
from kula_log.reports.whatif_season import season_blocks
from kula_log.reports.whatif_verdict import failed_clauses, paid_twice
from kula_log.simulation.playing_on import PlayedOn, play_on
from kula_log.simulation.worlds import AnyWorlds, load_worlds


def whatif_command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A log, or a folder of them.")],
    settings: o.Settings = None,
    rules: o.RuleSet = None,
    game: o.WhichGame = None,
    play_on: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="If the log runs out first, let bots finish it N times."
        ),
    ] = None,
    worlds: o.LogsWorlds = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same seed plays on in the same way.")
    ] = 1,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
    html: o.Html = None,
    force: o.Force = False,
) -> None:
    """Rescore recorded games under other rules.

    Examples:
    kula whatif friday.kula --set prestige_end=33 --set returns=false
    kula whatif friday.kula --set prestige_end=42 --play-on 200
    kula whatif logs --rules dearer.toml --set clauses.pair.prestige=2
    """
    o.require_page(html, force=force, as_json=as_json)
    changes = o.assignments(settings)
    model = {key: changes.pop(key) for key in list(changes) if play_on and is_model_setting(key)}
    if worlds and not play_on:
        raise UsageError("--worlds says what bots assume when they play on. Add --play-on 200.")
    _check(changes)
    whole = change_rules(load_rules(rules), changes) if rules else None
    if model_of(whole) and not play_on:
        print_stderr(told.MODEL_PASSED_OVER)
    errors: list[Problem] = []
    hints: list[Problem] = []
    games = o.chosen_games(path, game, errors)
    twice = DoublePay()
    whatifs = _noting((_rescored(each, whole or changes) for each in games), errors, hints, twice)
    assumed = model_of(whole) | model
    played = partial(_played_on, play_on, assumed, worlds and load_worlds(worlds), seed, jobs)

    first = list(islice(whatifs, 2))
    alone = len(first) == 1 and not path.is_dir()
    if as_json:
        listed = [
            told.whatif_summary(what) | (_played_json(played(what)) if play_on else {})
            for what in chain(first, whatifs)
        ]
        say_json(listed[0] if alone else listed)
    elif alone:
        show(_one(first[0], played(first[0])), html)
    elif first:
        show(_many(chain(first, whatifs), played), html)
    for warning in paid_twice(twice):
        print_stderr(warning)
    show_hints(hints)
    for error in errors:
        print_stderr(str(error))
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
        errors += [*what.recorded.errors, *failed_clauses(what)]
        hints += what.recorded.hints
        twice.add(what.recorded, what.rescored)
        yield what


def _played_on(
    games: int | None,
    model: dict[str, object],
    worlds: AnyWorlds,
    seed: int,
    jobs: int | None,
    what: WhatIf,
) -> PlayedOn | str | None:
    """Return what came of playing on, or why it cannot be done, or None if it is not called for."""
    if not games or what.rescored.status != "unfinished":
        return None
    try:
        with progress("Playing on") as advance:
            return play_on(
                what.rescored,
                games,
                model=model,
                worlds=worlds,
                seed=seed,
                jobs=jobs,
                progress=advance,
            )
    except CannotResumeError as error:
        return f"Bots cannot play on. {error}"


def _played_json(played: PlayedOn | str | None) -> dict[str, object]:
    if isinstance(played, str):
        return {"played_on": None, "not_played": played}
    return {"played_on": played}


def _played_blocks(played: PlayedOn | str) -> list[d.Block]:
    return [d.Paragraph(played)] if isinstance(played, str) else [*played_on_blocks(played)]


def _one(what: WhatIf, played: PlayedOn | str | None) -> d.Document:
    blocks = list(told.verdict_blocks(what))
    if played:
        blocks += _played_blocks(played)
    elif not what.changed:
        advice = (
            'Change a setting with --set, as in "--set prestige_end=33". "kula rules" lists them.'
        )
        blocks.append(d.Paragraph(advice))
    elif what.recorded.status == "finished" and what.rescored.status == "unfinished":
        blocks.append(
            d.Paragraph('To see who might have won, let bots finish it with "--play-on 200".')
        )
    return d.Document.of_game(what.recorded, [*blocks, *told.detail_blocks(what)])


def _many(whatifs: Iterable[WhatIf], play: Callable[[WhatIf], PlayedOn | str | None]) -> d.Document:
    played_on = []

    def playing_on() -> Iterator[WhatIf]:
        for what in whatifs:
            if played := play(what):
                played_on.append(d.Document.of_game(what.recorded, _played_blocks(played)))
            yield what

    blocks = list(season_blocks(playing_on()))
    return d.Document("What if", [*d.Document.of_many("", played_on).blocks, *blocks])
