from typing import Annotated

import typer

from kula_log.cli.check_output import say_findings
from kula_log.cli.options import AsJson, Paths

EXAMPLES = ("kula check friday.kula", "kula check logs --strict --json")


def command(
    paths: Paths,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List every problem in these logs, with its file and line."""
    raise typer.Exit(say_findings(paths, strict=strict, as_json=as_json))
