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
from kula_log.analysis.review.result import Review
from kula_log.archive import Archive
from kula_log.cli.options import (
    AsJson,
    Force,
    Html,
    Jobs,
    LogsWorlds,
    Scheduler,
    Settings,
    WhichGame,
    assignments,
    chosen_games,
    require_page,
)
from kula_log.cli.terminal import print_stderr, progress, say_json, show, show_hints
from kula_log.render import document as d
from kula_log.reports.postmortem.details import between_players
from kula_log.reports.postmortem.page import in_brief, opening
from kula_log.reports.review.document import (
    MOST_GAMES,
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
from kula_log.support.workers import run_tasks

EXAMPLES = (
    "kula review friday.kula",
    "kula review friday.kula --deep --archive kula.duckdb",
    "kula review logs --json",
)


def command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A log, or a folder of them.")],
    game: WhichGame = None,
    deep: Annotated[
        bool,
        typer.Option("--deep", help="Let bots play it out at length, for some seconds a game."),
    ] = False,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same seed gives the same deep review.")
    ] = 1,
    settings: Settings = None,
    worlds: LogsWorlds = None,
    archive: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Say how well the chances foretold its finished games."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    html: Html = None,
    force: Force = False,
) -> None:
    """Say what decided a game: win chances, mistakes, and the moves that changed the winner."""
    require_page(html, force=force, as_json=as_json)
    if (settings or worlds) and not deep:
        raise UsageError("--set and --worlds say what bots assume in a deep review. Add --deep.")
    model = assignments(settings)
    if rule := next((name for name in model if key_of(name) in settings_of(Rules)), None):
        raise UsageError(f'A review keeps the rules of its log. "kula whatif" changes {rule}.')
    reviewed = partial(
        review, deep=deep, model=model, worlds=worlds and load_worlds(worlds), seed=seed
    )
    record = record_of_archive(Archive(archive)) if archive else None
    errors: list[Problem] = []
    games = chosen_games(path, game, errors)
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
        said = [*(() if record is None else record_sentences(record)), BOTS_CAVEAT]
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
    yield from chain(opening(result), in_brief(result), between_players(result))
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
