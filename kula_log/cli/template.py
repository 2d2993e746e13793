from pathlib import Path
from typing import Annotated

import typer

from kula_log.cli.options import Force
from kula_log.cli.terminal import print_stderr
from kula_log.formats.templates import write_template
from kula_log.support.atomic_write import require_room

EXAMPLES = (
    'kula template friday.xlsx --players "Ana, Ben, Mary Ann"',
    "kula template scores.csv --scores",
    "kula template friday.kula",
)


def command(
    target: Annotated[Path, typer.Argument(metavar="FILE", help=".xlsx, .csv, .tsv or .kula.")],
    players: Annotated[
        str, typer.Option("--players", metavar="NAMES", help="In seat order, with commas.")
    ] = "Ana, Ben, Cy",
    scores: Annotated[
        bool, typer.Option("--scores", help="A score sheet: only running totals, by turn.")
    ] = False,
    force: Force = False,
) -> None:
    """Write an empty log or score sheet, to fill in by hand."""
    require_room([target], force=force)
    names = players.split("," if "," in players else None)
    write_template(target, [name.strip() for name in names], scores=scores)
    print_stderr(f"Wrote {target}. Fill it in, then run: kula check {target}")
