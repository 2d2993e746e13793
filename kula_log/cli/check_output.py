"""What `kula check` prints."""

from collections import Counter
from collections.abc import Iterable

from engine.words import count
from kula_log.analysis.checking import check_logs
from kula_log.cli.standings_output import say_problem
from kula_log.cli.terminal import complain, say_json
from kula_log.formats.files import StrPath
from kula_log.reports.game_json import problem_fields


def say_findings(paths: Iterable[StrPath], *, strict: bool = False, as_json: bool = False) -> int:
    """Check the logs, print their problems, and return the exit code."""
    games, severities, listed = 0, Counter[str](), []
    for checked in check_logs(paths):
        games += checked.is_game
        for problem in checked.problems:
            severities[problem.severity] += 1
            if as_json:
                listed.append(
                    {"path": problem.path, **problem_fields(problem), "follows": problem.follows}
                )
            else:
                say_problem(problem)
        for hint in checked.hints:
            severities["hint"] += 1
            complain(str(hint))
    if as_json:
        say_json(listed)
    errors, warnings = severities["error"], severities["warning"]
    tally = [count(games, "game"), count(errors, "error"), count(warnings, "warning")]
    if severities["hint"]:
        tally.append(count(severities["hint"], "hint"))
    complain(f"{', '.join(tally)}.")
    return 1 if errors or (strict and warnings) else 0
