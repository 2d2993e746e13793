"""The dashboard as a person meets it, in real Chromium."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.corpus import big_archive
from benchmarks.driving import PATIENCE, Dashboard, chromium, settle
from benchmarks.harness import Figure

# From the key's own time stamp until the frame that shows the new event has been painted.
_TIME_STEPS = """board => {
    window.steps = [];
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    const painted = () => steps.push(performance.now() - pressed);
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(painted)))
        .observe(board, { attributeFilter: ["data-event"] });
}"""


def measure(quick: bool) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, chromium() as browser:
        for view in ("Map", "Flows"):
            yield _step(browser, Path(folder), view, 20 if quick else 100)
        yield _archive_page(browser, Path(folder), 10_000 if quick else 100_000)


def _step(browser: Browser, folder: Path, view: str, presses: int) -> Figure:
    with Dashboard(cwd=folder) as running, browser.new_page() as page:
        page.set_default_timeout(PATIENCE)
        page.goto(running.url)
        board = page.locator(".board[data-event]")
        page.get_by_role("slider").fill(str(int(board.get_attribute("data-event") or 0) - presses))
        page.get_by_role("button", name=view).click()
        settle(page)
        board.evaluate(_TIME_STEPS)
        for done in range(1, presses + 1):
            page.keyboard.press("ArrowRight")
            page.wait_for_function("done => steps.length >= done", arg=done)
            page.wait_for_timeout(400)  # a quick reader's pace
        steps = page.evaluate("steps")
    detail = f"median of {presses}, key to paint; worst {max(steps):.0f} ms"
    return Figure(f"A step of the replay: {view}", statistics.median(steps), "ms", detail=detail)


def _archive_page(browser: Browser, folder: Path, games: int) -> Figure:
    """Each round has a new server, so that nothing is in its caches."""
    archive, seconds = big_archive(games).path, []
    for _ in range(3):
        with Dashboard("--archive", archive, cwd=folder) as running, browser.new_page() as page:
            page.set_default_timeout(PATIENCE)
            page.goto(running.url)
            page.locator(".board[data-event]").wait_for()
            settle(page)
            start = time.perf_counter()
            page.get_by_role("link", name="Games", exact=True).click()
            page.get_by_text("latest first").wait_for()
            page.get_by_test_id("data-grid-canvas").wait_for()
            seconds.append(time.perf_counter() - start)
    return Figure(
        f"Opening the Games page on {games:,} games",
        statistics.median(seconds),
        "s",
        detail="from the click to the list; median of 3 first visits",
    )
