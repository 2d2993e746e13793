"""Run the benchmarks, and print the figures for docs/methods.md."""

import argparse
import os
import platform
from importlib import import_module

from benchmarks.harness import show

PARTS = ("replay", "releases", "selfplay", "fitting", "review", "archive", "dashboard", "table")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--quick", action="store_true", help="smaller inputs and fewer rounds")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")

    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores\n")
    print("| work | measured | detail |\n|---|---|---|")
    for part in options.parts or PARTS:
        show(import_module(f"benchmarks.{part}").measure(options.quick))
