import gc
import io
import os
import re
import signal
import subprocess
import sys
from contextlib import chdir
from textwrap import dedent
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

import kula_log
from engine.payouts import payout
from kula_log.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("KULA_EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # as the first command to run in this process would

# Ana, Ben and Cy have a route at Tonga, and Di has none there.
TABLE = """
players Ana, Ben, Cy, Di
resume turn 3
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
Cy has route Niue > Tonga
Di has route Fiji > Samoa
"""


@pytest.fixture(autouse=True)
def _score_afresh():
    """Or a remembered payout would hide a fault that mutmut plants in the scoring."""
    payout.cache_clear()


@pytest.fixture(autouse=True, scope="session")
def _own_user_folders(tmp_path_factory):
    """Or a dashboard that a test starts would use the developer's own key and cache."""
    os.environ["KULA_STATE_DIR"] = str(tmp_path_factory.mktemp("state"))
    os.environ["KULA_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def play():
    """Replay lines of notation. Without a `players` line, they follow the header in TABLE."""

    def play(text):
        text = dedent(text)
        (game,) = kula_log.parse(
            text if re.search(r"(?m)^ *players ", text) else TABLE + text, "test.kula"
        )
        return kula_log.replay(game)

    return play


@pytest.fixture
def kula(tmp_path):
    """Run a command in this process, in the test's own folder. A fault in it fails the test."""

    def kula(*arguments, stdin=None):
        streams = {
            name: io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", "backslashreplace")
            for name, text in (("stdin", stdin or ""), ("stdout", ""), ("stderr", ""))
        }
        handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
        code = 0
        with (
            patch.multiple(sys, argv=["kula", *map(str, arguments)], **streams),
            patch.dict(os.environ, KULA_DEBUG="1"),
            chdir(tmp_path),
        ):
            try:
                main()
            except SystemExit as stop:
                code = stop.code or 0
        for number, handler in handlers.items():
            if signal.getsignal(number) != handler:
                signal.signal(number, handler)
        printed = (streams[name].detach().getvalue().decode() for name in ("stdout", "stderr"))
        return subprocess.CompletedProcess(arguments, code, *printed)

    return kula


@pytest.fixture
def kula_process(tmp_path):
    """Run a command as `kula` does, but in a process of its own, where that is what is tested."""

    def kula_process(*arguments, stdin=None, **options):
        done = subprocess.run(
            [sys.executable, "-m", "kula_log", *map(str, arguments)],
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | {"KULA_DEBUG": "1", "PYTHONUTF8": "1"},
            timeout=300,
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return kula_process


@pytest.fixture(scope="session")
def browser():
    """Chromium, from KULA_CHROMIUM or the PATH. With KULA_REQUIRE_BROWSER, its absence fails."""
    from benchmarks.driving import chromium, find_chromium

    if not find_chromium():
        stop = pytest.fail if os.environ.get("KULA_REQUIRE_BROWSER") else pytest.skip
        stop("no Chromium: put it on the PATH or set KULA_CHROMIUM to run the browser tests")
    # A test's page is too short-lived to repay optimising its scripts, and no core is spare.
    scripts = "--js-flags=--max-optimized-bytecode-size=0 --no-maglev --single-threaded"
    with chromium("--disable-gpu", "--in-process-gpu", scripts) as opened:
        yield opened


@pytest.fixture
def symlink():
    """Make a symbolic link, or skip the test where that needs a privilege, as on Windows."""

    def symlink(link, target):
        try:
            link.symlink_to(target, target_is_directory=(link.parent / target).is_dir())
        except OSError:
            pytest.skip("symbolic links cannot be made here")

    return symlink
