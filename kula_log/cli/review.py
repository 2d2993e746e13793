from collections.abc import Iterable
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from engine.game import Game
from engine.problems import Problem
from engine.replay import Replay, replay
from kula_log.analysis.review.result import Review
from kula_log.cli.chosen_games import chosen_games
from kula_log.cli.options import AsJson, Jobs, Scheduler, WhichGame
from kula_log.cli.standings_output import say_heading
from kula_log.cli.terminal import complain, progress, say, say_json, say_table, show_hints
from kula_log.render.results import outcome
from kula_log.render.wording import turn_name
from kula_log.reports import review as words
from kula_log.reports.review_json import review_summary
from kula_log.reports.review_limits import doubtful, missing
from kula_log.reports.review_record import (
    MOST_GAMES,
    Record,
    record_of,
    record_of_archive,
    record_sentences,
)
from kula_log.simulation.reviewing import review
from kula_log.support.workers import run_tasks

EXAMPLES = (
    "kula review friday.kula",
    "kula review friday.kula --deep --archive kula.duckdb",
    "kula review logs --json",
)
MOST_TURNS = 20  # in the table of chances


def command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A log, or a folder of them.")],
    game: WhichGame = None,
    deep: Annotated[
        bool, typer.Option("--deep", help="Let bots play it out: about a minute for each game.")
    ] = False,
    seed: Annotated[int, typer.Option(help="The same seed gives the same deep review.")] = 1,
    archive: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Say how well the chances foretold its finished games."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Say what decided a game: win chances, mistakes, and the moves that changed the winner."""
    record = _record(archive) if archive else None
    errors: list[Problem] = []
    games = chosen_games(path, game, errors)
    first = list(islice(games, 2))
    alone = len(first) == 1 and not path.is_dir()
    reviews: Iterable[Review]
    if len(first) == 1:
        with progress("Playing out" if deep else "Reviewing") as advance:
            result = replay(first[0])
            reviews = [
                review(
                    result, deep=deep, seed=seed, jobs=jobs, scheduler=scheduler, progress=advance
                )
            ]
    else:
        work = partial(_review_whole, deep, seed)
        reviews = run_tasks(work, chain(first, games), jobs=jobs, scheduler=scheduler)

    results: list[Replay] = []
    summaries = []
    for number, each in enumerate(reviews, 1):
        errors += each.result.errors
        if deep and len(first) > 1:
            complain(f"Played out game {number:,}: {each.result.game.title}")
        if as_json:
            summaries.append(review_summary(each) | ({"record": record} if archive else {}))
        else:
            _tell(each, briefly=not alone)
            results += [each.result] if number <= 3 * MOST_GAMES else []
        show_hints(each.result.hints)
    if as_json:
        say_json(summaries[0] if alone else summaries)
    elif results:
        _say_caveats(record_of(results) if record is None and not alone else record)
    for error in errors:
        complain(str(error))
    raise typer.Exit(1 if errors else 0)


def _record(archive: Path) -> Record:
    from kula_log.archive import Archive  # DuckDB is slow to load

    return record_of_archive(Archive(archive))


def _review_whole(deep: bool, seed: int, game: Game) -> Review:
    """Review a game in one worker, while the others have games of their own."""
    return review(replay(game), deep=deep, seed=seed, jobs=1)


def _tell(reviewed: Review, *, briefly: bool) -> None:
    say_heading(reviewed.result)
    say(outcome(reviewed.result), "bold")
    for sentence in filter(None, (words.closeness(reviewed), *missing(reviewed))):
        say(sentence)
    if doubt := doubtful(reviewed):
        say(doubt, "yellow")
    if moments := words.moments(reviewed):
        say()
        say("What mattered most", "bold")
        for moment in moments:
            _say_moment(reviewed, moment)
    if not briefly:
        _say_chances(reviewed)
        for part in words.player_parts(reviewed):
            say()
            say(part.name, "bold")
            say(f"  {part.summary} {part.helped or ''}".rstrip())
            for moment in part.mistakes:
                if (moment.seq, moment.player) in {(told.seq, told.player) for told in moments}:
                    say(f"  See event {moment.seq} above.")
                else:
                    _say_moment(reviewed, moment)
    if reviewed.assumed:
        say()
        say(f"Assumed for playing out: {' '.join(reviewed.assumed)}")
    say()


def _say_moment(reviewed: Review, moment: words.KeyMoment) -> None:
    passed = moment.decision and moment.decision.passed
    line = reviewed.result.game.line_of(moment.seq)
    place = f"{'before ' if passed else ''}event {moment.seq}{f' (line {line})' if line else ''}"
    say(f"  {turn_name(moment.turn)}, {place}: {moment.headline}")
    say(f"    {moment.text}")
    say(f"    {words.RESTS_ON[moment.basis]}.", "dim")


def _say_chances(reviewed: Review) -> None:
    result = reviewed.result
    turns = range(max(result.turn_of(0), 1), result.last_turn_seen + 1)[-MOST_TURNS:]
    rows = []
    for turn in turns:
        over = result.status == "finished" and turn == result.last_turn_seen
        seq = len(result.events) if over else result.end_of_turn(turn)
        if turn in result.known.missed_turns or not result.known.has_points_after(seq):
            continue
        if played := reviewed.played_out.get(seq):
            rows.append((turn, *map(words.with_interval, played.values()), "played out"))
        else:
            chances = map(words.percent, reviewed.chances[seq].values())
            rows.append((turn, *chances, "the result" if over else "the standings"))
    if rows:
        say()
        say("Win chances at the last event of each turn", "bold")
        say_table(("Turn", *result.names, "From"), rows)


def _say_caveats(record: Record | None) -> None:
    if record is not None:
        for sentence in record_sentences(record):
            say(sentence)
        say()
    say(words.BOTS_CAVEAT, "dim")
