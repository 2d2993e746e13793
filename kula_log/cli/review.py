"""The commands that ask what else could have happened in a game."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from engine.game import Game
from engine.problems import KulaError, Problem, UsageError
from engine.replay import Replay, replay
from engine.rules import Rules
from engine.settings import key_of, settings_of
from engine.words import count
from kula_log.analysis.review.result import Review
from kula_log.archive import Archive
from kula_log.cli import options as o
from kula_log.cli.terminal import print_stderr, progress, say, say_json, show, show_hints
from kula_log.formats.detection import FORMATS, format_of
from kula_log.formats.files import read, write
from kula_log.render import document as d
from kula_log.render.wording import outcome
from kula_log.reports.postmortem.details import between_players
from kula_log.reports.postmortem.page import breaches, in_brief, opening
from kula_log.reports.review.document import (
    MOST_GAMES,
    has_chances,
    players,
    record_of,
    record_of_archive,
    record_sentences,
    review_summary,
    turning_points,
)
from kula_log.reports.review.moments import BOTS_CAVEAT
from kula_log.simulation.branching import branch
from kula_log.simulation.reviewing import review
from kula_log.simulation.worlds import load_worlds
from kula_log.support.files import require_not_input, require_room
from kula_log.support.workers import run_tasks


def review_command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A log, or a folder of them.")],
    game: o.WhichGame = None,
    deep: Annotated[
        bool,
        typer.Option("--deep", help="Let bots play it out at length, for some seconds a game."),
    ] = False,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same seed gives the same deep review.")
    ] = 1,
    settings: o.Settings = None,
    worlds: o.LogsWorlds = None,
    archive: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Say how well the chances foretold its finished games."),
    ] = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    as_json: o.AsJson = False,
    html: o.Html = None,
    force: o.Force = False,
) -> None:
    """Say what decided a game: win chances, mistakes, and the moves that changed the winner.

    Examples:
    kula review friday.kula
    kula review friday.kula --deep --archive kula.duckdb
    kula review logs --json
    """
    o.require_page(html, force=force, as_json=as_json)
    if (settings or worlds) and not deep:
        raise UsageError("--set and --worlds say what bots assume in a deep review. Add --deep.")
    model = o.assignments(settings)
    if rule := next((name for name in model if key_of(name) in settings_of(Rules)), None):
        raise UsageError(f'A review keeps the rules of its log. "kula whatif" changes {rule}.')
    reviewed = partial(
        review, deep=deep, model=model, worlds=worlds and load_worlds(worlds), seed=seed
    )
    record = record_of_archive(Archive(archive)) if archive else None
    errors: list[Problem] = []
    games = o.chosen_games(path, game, errors)
    first = list(islice(games, 2))
    alone = len(first) == 1 and not path.is_dir()
    reviews: Iterable[Review]
    if len(first) == 1:
        with progress("Playing out" if deep else "Reviewing") as advance:
            reviews = [reviewed(replay(first[0]), jobs=jobs, scheduler=scheduler, progress=advance)]
    else:
        work = partial(_review_whole, reviewed)
        reviews = run_tasks(work, chain(first, games), jobs=jobs, scheduler=scheduler)

    results: list[Replay] = []
    summaries, told = [], []
    for number, each in enumerate(reviews, 1):
        errors += each.result.errors
        if deep and len(first) > 1:
            print_stderr(f"Played out game {number:,}: {each.result.game.title}")
        if as_json:
            summaries.append(review_summary(each) | ({"record": record} if archive else {}))
        else:
            log = [str(path), *(["--game", game] if game else [])]
            blocks = _in_full(each, log) if alone else _briefly(each)
            told.append(d.Document.of_game(each.result, list(blocks)))
            results += [each.result] if number <= 3 * MOST_GAMES else []
        show_hints(each.result.hints)
    if as_json:
        say_json(summaries[0] if alone else summaries)
    elif results:
        record = record_of(results) if record is None and not alone else record
        said = [] if record is None else list(record_sentences(record))
        said += [BOTS_CAVEAT] if any(map(has_chances, results)) else []
        whole = told[0] if alone else d.Document.of_many(f"Reviews of {path.name}", told)
        show(replace(whole, blocks=[*whole.blocks, *map(d.Remark, said)]), html)
    for error in errors:
        print_stderr(str(error))
    raise typer.Exit(1 if errors else 0)


def _briefly(reviewed: Review) -> Iterator[d.Block]:
    yield from opening(reviewed.result)
    yield from turning_points(reviewed)


def _in_full(reviewed: Review, log: list[str]) -> Iterator[d.Block]:
    result = reviewed.result
    yield from chain(opening(result), breaches(result), in_brief(result), between_players(result))
    yield from chain(turning_points(reviewed, with_table=True), players(reviewed))
    with suppress(KulaError):  # a log that cannot be branched gets no offer
        yield from _offers_to_play_on(reviewed, log)
    if reviewed.assumed:
        yield d.Paragraph(f"Assumed for playing out: {' '.join(reviewed.assumed)}")


def _offers_to_play_on(reviewed: Review, log: list[str]) -> Iterator[d.Command]:
    """Yield the commands for each better move after which the log runs out before the end."""
    for each in reviewed.mistakes if reviewed.result.status == "finished" else ():
        other = branch(reviewed.result, each.seq, each.best.events, keep=True, insert=each.passed)
        if replay(other).status == "unfinished":
            instead = (word for line in each.best.lines for word in ("--instead", line))
            rest, file = "--insert" if each.passed else "--keep", f"branch-at-{each.seq}.kula"
            words = shlex.join([*log, "--at", str(each.seq), *instead, rest, "-o", file])
            yield d.Command(
                f"{each.player}'s better move at event {each.seq} leaves the game unfinished."
                " To let bots play it on",
                f"kula branch {words}\nkula whatif {file} --play-on 200",
            )


def _review_whole(reviewed: Callable[..., Review], game: Game) -> Review:
    """Review a game in one worker, while the others have games of their own."""
    return reviewed(replay(game), jobs=1)


def branch_command(
    log: o.Log,
    at: Annotated[int, typer.Option(metavar="SEQ", help="The first event that is not shared.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="The new log.")],
    instead: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help="What happens there; may be repeated.")
    ] = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Go on with the events after SEQ that are still legal.")
    ] = False,
    insert: Annotated[bool, typer.Option("--insert", help="As --keep, with event SEQ.")] = False,
    play: Annotated[bool, typer.Option("--play", help="Let bots finish the game.")] = False,
    settings: o.Settings = None,
    worlds: o.WorldSet = "usual",
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same game.")] = 1,
    game: o.WhichGame = None,
    force: o.Force = False,
) -> None:
    """Write a log that shares a game's first events, and then goes another way.

    Examples:
    kula branch friday.kula --at 212 --instead "Dee gives Bob bought small fish" --keep -o b.kula
    kula branch friday.kula --at 180 --play --set prestige_end=42 -o longer.kula
    """
    if format_of(output) is None:
        raise typer.BadParameter(f"End it in one of: {', '.join(FORMATS)}.", param_hint="OUT")
    require_not_input(output, [log])
    require_room([output], force=force)
    result = replay(read(log, game))
    made = branch(
        result,
        at,
        instead or (),
        keep=keep,
        insert=insert,
        play=play,
        settings=o.assignments(settings),
        worlds=worlds,
        seed=seed,
    )
    write(made, output)
    branched = replay(made)
    later = sum(gift.seq > at - insert for gift in result.gifts)
    lost = later - sum(gift.seq >= at + len(instead or ()) for gift in branched.gifts)
    if (keep or insert) and lost > 0 and not settings:
        moves = count(lost, "later gift or return", "later gifts and returns")
        print_stderr(f"Left out {moves} that could no longer be made.")
    say(outcome(branched))
    print_stderr(f"Wrote {count(len(made.events), 'event')} to {output}.")
