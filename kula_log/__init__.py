"""Replay and analysis of games of 'Ohana Proa. `__init__.pyi` lists the public API.

Each name is imported when it is first used, so that no heavy library loads before it is needed.
"""

import ast
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

_HOME_OF = {
    alias.name: line.module
    for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, ast.ImportFrom)
    for alias in line.names
}
__all__ = sorted(_HOME_OF)


def _require_our_engine() -> None:
    """Python looks beside a user's script first, where an `engine` of their own hides ours."""
    found = find_spec("engine")
    if found and found.origin and not (found.parent and find_spec("engine.referee")):
        raise ImportError(
            f"{found.origin} is in the way of kula-log's own package, which is also called"
            ' "engine". Rename yours, or run the program from another folder.'
        )


_require_our_engine()


def _board_in_notebook(result) -> str | None:
    from kula_log.reports.review.board import notebook_html

    return notebook_html(result)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'kula_log' has no attribute {name!r}")
    # The engine knows nothing of drawing, so a replay learns here to show itself in a notebook.
    import_module("engine.replay").Replay._repr_html_ = _board_in_notebook
    globals()[name] = getattr(import_module(_HOME_OF[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
