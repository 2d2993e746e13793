"""The whole post-mortem, in the order in which a designer asks."""

from engine.replay import Replay
from kula_log.reports.postmortem import comparison, items, points, race, story, verdict
from kula_log.reports.postmortem.blocks import Findings, Section
from kula_log.reports.postmortem.like_games import LikeGames


def sections(
    result: Replay, like: LikeGames | str, *, dark: bool = False, notes: bool = False
) -> list[Section]:
    """Tell a game. `like` is the games to set it against, or a sentence on why there are none.

    A section that would have nothing to say is left out.
    """
    answers = story.answers(result) | comparison.answers(result, like)
    opening = [*verdict.verdict(result), *([Findings(answers)] if answers else [])]
    told = [
        Section("result", "Result", [*opening, *verdict.standings(result)]),
        Section("race", "The race", list(race.blocks(result, dark))),
        Section("compared", "Against like games", list(comparison.blocks(result, like))),
        Section("points", "Where the points came from", list(points.by_clause(result, dark))),
        Section("exchange", "Who fed whom", list(points.between_players(result, dark))),
        Section("items", "The kula’s journeys", list(items.items(result, dark))),
        Section("resources", "Fish and shells", list(points.resources(result, dark))),
        Section("chances", "Chances missed", list(items.chances_missed(result))),
        Section("notes", "The scribe’s notes", list(verdict.notes(result)) if notes else []),
    ]
    return [section for section in told if section.blocks]
