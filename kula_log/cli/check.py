from collections import Counter
from typing import Annotated

import typer

from engine.words import count
from kula_log.analysis.checking import check_logs
from kula_log.cli.options import AsJson, Paths
from kula_log.cli.terminal import print_stderr, say, say_json
from kula_log.reports.replay import problem_fields

EXAMPLES = ("kula check friday.kula", "kula check logs --strict --json")


def command(
    paths: Paths,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List every problem in these logs, with its file and line."""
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
                say(str(problem), "red" if problem.severity == "error" else "yellow")
        for hint in checked.hints:
            severities["hint"] += 1
            print_stderr(str(hint))
    if as_json:
        say_json(listed)
    errors, warnings = severities["error"], severities["warning"]
    tally = [count(games, "game"), count(errors, "error"), count(warnings, "warning")]
    if severities["hint"]:
        tally.append(count(severities["hint"], "hint"))
    print_stderr(f"{', '.join(tally)}.")
    raise typer.Exit(1 if errors or (strict and warnings) else 0)
