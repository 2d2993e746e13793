from collections import Counter
from typing import Annotated

import typer

from engine.words import count
from kula_log.checking import check_logs
from kula_log.cli.options import AsJson, Paths
from kula_log.cli.standings import say_problem
from kula_log.cli.terminal import complain, say_json
from kula_log.present.summary import problem_fields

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
                listed.append({"path": problem.path, **problem_fields(problem)})
            else:
                say_problem(problem)
        for hint in checked.hints:
            complain(hint)
    if as_json:
        say_json(listed)
    errors, warnings = severities["error"], severities["warning"]
    complain(f"{count(games, 'game')}, {count(errors, 'error')}, {count(warnings, 'warning')}.")
    raise typer.Exit(1 if errors or (strict and warnings) else 0)
