"""The whole post-mortem, of which the first section is enough for most readers."""

from collections.abc import Iterable
from typing import Final

from engine.replay import Replay
from kula_log.reports.postmortem import comparison, items, moments, points, race, story, verdict
from kula_log.reports.postmortem.blocks import Findings, Remark, Section
from kula_log.reports.postmortem.like_games import LikeGames
from kula_log.simulation.reviewing import review

RECORD_TITLE: Final = "How well the chances foretold other games"


def sections(
    result: Replay,
    like: LikeGames | str,
    *,
    record: Iterable[str] = (),
    dark: bool = False,
    notes: bool = False,
) -> list[Section]:
    """Tell a game. `like` is the games to set it against, or a sentence on why there are none.

    `record` says how well the chances foretold the archive's games.
    A section that would have nothing to say is left out.
    """
    reviewed = review(result)
    answers = story.answers(result) | comparison.answers(result, like)
    summary = [*verdict.standings(result), *([Findings(answers)] if answers else [])]
    told = [
        Section("result", "Result", [*verdict.verdict(result), *moments.story(reviewed, dark)]),
        Section("players", "The players", list(moments.players(reviewed))),
        Section("summary", "The game in brief", summary),
    ]
    details = {
        ("race", "The race"): race.blocks(result, dark),
        ("compared", "Against like games"): comparison.blocks(result, like),
        ("nearest", "Games like this one"): comparison.nearest(result, like),
        ("points", "Where the points came from"): points.by_clause(result, dark),
        ("exchange", "Who fed whom"): points.between_players(result, dark),
        ("items", "The kula’s journeys"): items.items(result, dark),
        ("resources", "Fish and shells"): points.resources(result, dark),
        ("record", RECORD_TITLE): map(Remark, record),
        ("notes", "The scribe’s notes"): verdict.notes(result) if notes else (),
    }
    told += (Section(*names, list(blocks), folded=True) for names, blocks in details.items())
    return [section for section in told if section.blocks]
