"""A review as blocks and as JSON, with what it lacks and how well its chances have done."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from msgspec.structs import asdict

from engine.replay import Replay, replay
from engine.words import count, join
from kula_log.analysis.review.decisions import Decision
from kula_log.analysis.review.model import Doubt
from kula_log.analysis.review.result import (
    MOST_JUDGED,
    PHASES,
    Forecasts,
    Lack,
    Review,
    chances,
    skill,
)
from kula_log.analysis.stats import ENOUGH_GAMES, Estimate
from kula_log.render import document as d
from kula_log.render.charts.race import chances_chart
from kula_log.render.wording import turn_name, unknown_totals
from kula_log.reports.replay import winner_fields
from kula_log.reports.review import moments as words

if TYPE_CHECKING:
    from kula_log.archive import Archive


_MOST_TURNS: Final = 20  # in the table of chances


def has_chances(result: Replay) -> bool:
    return bool(result.ledger) and not result.known.only_final_totals


def turning_points(
    review: Review, *, caveat: str = "", with_table: bool = False
) -> Iterator[d.Block]:
    """Yield the win chances beside the moments that mattered most, and what the review lacks."""
    if has_chances(review.result):
        if doubt := doubtful(review):
            yield d.Notice("warning", doubt)
        moments = words.moments(review)
        spec = chances_chart(review, [moment.seq for moment in moments], words.percent)
        table = _chances_table(review) if with_table else None
        chart = d.Chart("Win chances", caveat, spec, "chances", table=table)
        told = [_highlight(review, moment) for moment in moments]
        yield (
            d.Columns([chart, d.Highlights("The moments that mattered most", told)])
            if told
            else chart
        )
    if said := [*filter(None, [words.closeness(review)]), *missing(review)]:
        yield d.Remark(" ".join(said))


def players(review: Review) -> Iterator[d.Block]:
    """Tell each player's part. A mistake that is among the moments is not told twice."""
    numbers = {(m.seq, m.player): n for n, m in enumerate(words.moments(review), 1)}
    for part in words.player_parts(review):
        above = [numbers[m.seq, m.player] for m in part.mistakes if (m.seq, m.player) in numbers]
        which = "moment" if len(above) == 1 else "moments"
        see = f"See {which} {join(map(str, sorted(above)))} above." if above else None
        others = [_highlight(review, m) for m in part.mistakes if (m.seq, m.player) not in numbers]
        yield d.Definition(
            part.name, " ".join(filter(None, [part.summary, see, part.helped])), others
        )


def _highlight(review: Review, moment: words.KeyMoment) -> d.Highlight:
    before = "before " if moment.decision and moment.decision.passed else ""
    line = review.result.game.line_of(moment.seq)
    place = (
        f"{turn_name(moment.turn)}, {before}event {moment.seq}{f' (line {line})' if line else ''}"
    )
    return d.Highlight(moment.seq, place, moment.headline, moment.text)


def _chances_table(review: Review) -> d.Table | None:
    result = review.result
    rows: list[tuple[d.Cell, ...]] = []
    for turn in range(max(result.turn_of(0), 1), result.last_turn_seen + 1)[-_MOST_TURNS:]:
        over = result.status == "finished" and turn == result.last_turn_seen
        seq = len(result.events) if over else result.end_of_turn(turn)
        if turn in result.known.missed_turns or not result.known.has_points_after(seq):
            continue
        if played := review.played_out.get(seq):
            rows.append((turn, *map(words.with_interval, played.values()), "played out"))
        elif chances := review.chances[seq].values():
            rows.append(
                (turn, *map(words.percent, chances), "the result" if over else "the standings")
            )
    title = "Win chances at the last event of each turn"
    return d.Table("chances", title, ("Turn", *result.names, "From"), rows) if rows else None


_MOST_DOUBTS: Final = 4

_LACKS: Final[dict[Lack, str]] = {
    "broken": "The log is broken, so the review stops before the error, and has no hindsight.",
    "unfinished": "The game is unfinished, so there is no hindsight, which needs a result.",
    "score sheet": "A score sheet has totals and no moves, so only the chances can be given.",
    "final totals": "Final totals alone show no course of play to review.",
    "no gifts": "The log has no gifts, so hindsight has no move to leave out.",
    "gaps": (
        "The log has gaps. Nothing is said of a turn that was missed, and no decision is judged"
        " while totals or a player's hand are unknown. Hindsight takes what was missed as it was."
    ),
    "unknown amounts": "No decision is judged while an unknown amount leaves a total in doubt.",
    "purses": (
        'The log has no "start" line, so nobody\'s fish and shells are known. A move is set only'
        " against those that cost no more."
    ),
    "too long": f"Only the moves in the last {MOST_JUDGED:,} events are judged.",
}


def missing(review: Review) -> list[str]:
    """Say what the review lacks, and why."""
    said = [_LACKS[lack] for lack in review.lacks]
    known = review.result.known
    if known.unsure:
        guessed = (
            "the last chances count only what was recorded, and " if review.chances[-1] else ""
        )
        said.append(
            f"At the end {unknown_totals(review.result)}, so {guessed}no move is called decisive."
        )
    elif known.is_contradicted:
        said.append(
            "Hindsight, and the chances until the result, go by the totals, which give the win to"
            f" {join(known.computed)}. The log gives it to {join(known.winners)}."
        )
    if review.not_played:
        said.append(f"Nothing was played out. {review.not_played}")
    return said


def doubtful(review: Review) -> str | None:
    """Warn if the chances from the standings were fitted to no game like this one."""
    if not review.doubts:
        return None
    unlike = "; ".join(map(_doubt, review.doubts[:_MOST_DOUBTS]))
    if more := len(review.doubts[_MOST_DOUBTS:]):
        unlike += f"; and {count(more, 'other difference')}"
    return (
        "The chances from the standings are doubtful, since this game is unlike any that they were"
        f" fitted to: {unlike}."
    )


def _doubt(doubt: Doubt) -> str:
    seen = f"{doubt.least:g}" + (f" to {doubt.most:g}" if doubt.most > doubt.least else "")
    if doubt.trait == "prestige_end" and not doubt.value:
        return "the track has no end"
    if doubt.trait == "own clauses":
        return f"its rules have {count(int(doubt.value), 'clause')} of their own"
    return f"{doubt.trait} is {doubt.value:g}, where they had {seen}"


MOST_GAMES: Final = 100  # of each origin, the latest first

Record = dict[str, dict[str, Estimate]]  # the skill by origin, and then by phase


def record_of(results: Iterable[Replay]) -> Record:
    """Judge the chances on the finished games. Branches and games with gaps are left out."""
    games: dict[str, list[tuple[Replay, Forecasts]]] = defaultdict(list)
    for result in results:
        sound = result.known.totals_explain_result and not result.gaps and not result.header.parent
        if sound and len(games[result.header.origin]) < MOST_GAMES:
            games[result.header.origin].append((result, chances(result)))
    return {
        origin: {phase: skill(each, phase) for phase in PHASES} for origin, each in games.items()
    }


def record_of_archive(archive: "Archive") -> Record:
    ids = archive.sql(
        "SELECT game_id FROM games WHERE status = 'finished' AND gaps = 0 AND parent_id IS NULL"
        " QUALIFY row_number() OVER (PARTITION BY origin ORDER BY date DESC, game_id) <= $most"
        " ORDER BY origin DESC, game_id",
        {"most": MOST_GAMES},
    )
    return record_of(replay(archive.game(game_id)) for game_id in ids["game_id"])


def record_sentences(record: Record) -> Iterator[str]:
    if not any(phases["whole game"].n for phases in record.values()):
        yield "There is no whole, finished game with deliveries on which to try the chances."
        return
    yield "How well the chances foretold these games, of any rules (0 knows nothing, 1 the winner):"
    for origin, phases in record.items():
        if games := phases["whole game"].n:
            told = [f"{phase} {_figure(each)}" for phase, each in phases.items() if each.n]
            few = ", which is too few to tell" if games < ENOUGH_GAMES else ""
            yield f"{count(games, f'{origin} game')}{few}: {', '.join(told)}."


def _figure(figure: Estimate) -> str:
    if figure.low is None or figure.n < ENOUGH_GAMES:
        return f"{figure.value:.2f}"
    return f"{figure.value:.2f} (95% interval {figure.low:.2f} to {figure.high:.2f})"


def review_summary(review: Review) -> dict[str, object]:
    result = review.result
    return {
        "game_id": result.game.id,
        "path": result.game.source.path,
        "status": result.status,
        **winner_fields(result),
        "chances": [_chances(review, seq) for seq in range(len(review.chances))],
        "hindsight": review.hindsight,
        "decisions": list(map(_decision, review.decisions)),
        "moments": [
            {key: value for key, value in asdict(moment).items() if key != "decision"}
            for moment in words.moments(review)
        ],
        "missing": missing(review),
        "doubtful": doubtful(review),
        "assumed": review.assumed,
        "caveat": words.BOTS_CAVEAT,
    }


def _chances(review: Review, seq: int) -> dict[str, object]:
    if not (played := review.played_out.get(seq)):
        return {"seq": seq, "players": review.chances[seq], "basis": "standings"}
    return {
        "seq": seq,
        "players": {name: chance.value for name, chance in played.items()},
        "basis": "played out",
        "intervals": {name: [chance.low, chance.high] for name, chance in played.items()},
        "games": next(iter(played.values())).n,
        "standings": review.chances[seq],
    }


def _decision(decision: Decision) -> dict[str, object]:
    return {
        "seq": decision.seq,
        "turn": decision.turn,
        "player": decision.player,
        "kind": decision.kind,
        "passed": decision.passed,
        "loss": decision.loss,
        "noise": decision.noise,
        "mistake": decision.is_mistake,
        "basis": decision.basis,
        "better": decision.best.lines,
        "made": {"lines": decision.made.lines, "chances": decision.made.chances},
        "alternatives": [{"lines": o.lines, "chances": o.chances} for o in decision.alternatives],
    }
