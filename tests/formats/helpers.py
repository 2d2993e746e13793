from pathlib import Path
from textwrap import dedent

import kula_log

FIXTURES = Path(__file__).parents[1] / "fixtures"


def read(data, name):
    """Return the one game in this text, which must have no unreadable line."""
    (game,) = kula_log.parse(dedent(data) if isinstance(data, str) else data, name)
    assert game.source.unreadable == ()
    return game


def faults(data, name):
    """Return each unreadable line's number and message."""
    games = kula_log.parse(dedent(data) if isinstance(data, str) else data, name)
    return [(fault.line, fault.message) for game in games for fault in game.source.unreadable]


def refused(data, name, line, words):
    """Whether the only fault is at this line and has these words."""
    found = faults(data, name)
    assert [number for number, _ in found] == [line], found
    assert words in found[0][1]
    return True
