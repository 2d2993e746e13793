"""Timing work in turns, and printing the figures."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

Work = Callable[[], int]  # does the work once, and returns how many units that was


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    detail: str = ""


def rates(cases: dict[str, Work], rounds: int = 5) -> dict[str, float]:
    """Return each case's median units a second. They run in turns, so noise hits all alike."""
    for work in cases.values():
        work()
    measured: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(rounds):
        for name, work in cases.items():
            start = time.perf_counter()
            units = work()
            measured[name].append(units / (time.perf_counter() - start))
    return {name: statistics.median(each) for name, each in measured.items()}


def cpu_seconds(command: list[str], folder: Path, **variables: str) -> float:
    """Run a command, and return the CPU time of all its processes."""
    before, environment = os.times(), os.environ | variables
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    now = os.times()
    return now.children_user + now.children_system - before.children_user - before.children_system


def show(figures: Iterable[Figure]) -> None:
    """Print rows of a Markdown table, each as soon as it is measured."""
    for figure in figures:
        value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
        cells = (figure.work, f"{value} {figure.unit}", figure.detail)
        print(f"| {' | '.join(cells)} |", flush=True)
