"""How well the chances from the standings foretold the user's own games, in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from engine.replay import Replay, replay
from engine.words import count
from kula_log.analysis.review.accuracy import PHASES, Forecasts, skill
from kula_log.analysis.review.result import chances
from kula_log.analysis.stats import ENOUGH_GAMES, Estimate

if TYPE_CHECKING:
    from kula_log.archive import Archive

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
