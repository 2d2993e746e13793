"""Starting the real dashboard and driving it, for the benchmark, the tests and the screenshots."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Final, Self
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

PATIENCE: Final = 60_000  # milliseconds: a loaded machine is slow, not wrong
# Chromium takes only one list of features to turn off, so ours must repeat Playwright's. The first
# two would cost a second of CPU time for each tab.
_FEATURES_OFF: Final = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch,ThirdPartyStoragePartitioning"
)
_STATE: Final = tempfile.TemporaryDirectory(prefix="kula-state-")


class Dashboard:
    """`kula dashboard` on a free port of loopback, for the length of a `with` block.

    `url` is the address that it printed. Its key is kept in a temporary folder, not the user's.
    """

    COMMAND = "dashboard"

    def __init__(
        self,
        *arguments: object,
        cwd: Path,
        env: Mapping[str, str] | None = None,
        opens_browser: bool = False,
    ) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed on exit
        command = [sys.executable, "-m", "kula_log", self.COMMAND, "--port", "0"]
        command += [] if opens_browser else ["--no-browser"]
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=cwd,
            env={**os.environ, "KULA_DEBUG": "1", "KULA_STATE_DIR": _STATE.name, **(env or {})},
        )
        assert self.process.stdout is not None
        address = re.search(rb"http://\S+", self.process.stdout.readline())
        if address is None:
            raise RuntimeError(f"The dashboard did not start:\n{self.stop()}")
        self.url = address[0].decode()

    def address(self, path: str) -> str:
        """Return the address of a page, such as "postmortem?game=friday", with the key."""
        printed, page = urlsplit(self.url), urlsplit(path)
        query = "&".join(filter(None, [page.query, printed.query]))
        return printed._replace(path=page.path, query=query).geturl()

    def stop(self) -> str:
        """End the server, and return what it wrote to standard error."""
        self.process.terminate()
        try:
            self.process.communicate(timeout=PATIENCE / 1000)
        finally:
            self.process.kill()
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._errors:
            errors = self.stop()
        if "Traceback" in errors:
            raise RuntimeError(f"The dashboard raised:\n{errors}")


def find_chromium() -> str | None:
    """Return the browser that KULA_CHROMIUM names, or else one on the PATH."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("KULA_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    if (found := find_chromium()) is None:
        raise SystemExit("There is no Chromium. Put it on the PATH, or set KULA_CHROMIUM.")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    quiet.append(f"--disable-features={_FEATURES_OFF}")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=found, args=[*quiet, *flags]) as browser,
    ):
        yield browser


def settle(page: Page) -> None:
    """Wait until the page's script has run to its end and all that it sent is drawn."""
    page.wait_for_function(
        """() => document.querySelector('[data-test-script-state="notRunning"]')
            && document.querySelector('[data-testid="stMain"] [data-testid="stElementContainer"]')
            && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')"""
    )
