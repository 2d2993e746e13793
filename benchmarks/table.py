"""The recording screen: from a tap until its entry is saved and shown, in real Chromium."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

import kula_log
from benchmarks.driving import PATIENCE, Dashboard, chromium
from benchmarks.harness import Figure
from kula_log.support.files import samples_folder

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}

# From the tap's own time stamp until the frame that says "Saved" has been painted.
_TIME_TAPS = """status => {
    window.taps = [];
    let tapped;
    addEventListener("pointerup", (event) => (tapped = event.timeStamp), true);
    const painted = () => taps.push(performance.now() - tapped);
    new MutationObserver(() => {
        if (status.textContent === "Saved") requestAnimationFrame(() => setTimeout(painted));
    }).observe(status, { characterData: true, subtree: true });
}"""


class Table(Dashboard):
    """`kula table` on loopback. Its `url` ends in the key."""

    COMMAND = "table"


def measure(quick: bool) -> Iterator[Figure]:
    game = kula_log.read(samples_folder() / "simulated-5-players.jsonl")
    gifts = [at for at, event in enumerate(game.events) if event.type == "gift"]
    opened = [at for at in gifts if game.events[at - 1].type == "deliver"]
    with TemporaryDirectory() as folder, chromium() as browser:
        for when, events in (("early", opened[0]), ("late", opened[-1])):
            log = Path(folder, f"{when}.kula")
            kula_log.write(kula_log.Game(game.header, game.events[:events]), log)
            taps = _time_gifts(browser, log, 10 if quick else 40)
            yield Figure(
                f"A tap on a gift, {when} in a game",
                statistics.median(taps),
                "ms",
                detail=f"median of {len(taps)}, tap to saved and painted, after {events} events;"
                f" worst {max(taps):.0f} ms",
            )


def _time_gifts(browser: Browser, log: Path, rounds: int) -> list[float]:
    with Table(log, cwd=log.parent) as running, browser.new_page(**PHONE) as page:
        page.set_default_timeout(PATIENCE)
        page.goto(running.url)
        page.get_by_role("status").evaluate(_TIME_TAPS)
        for done in range(2 * rounds):
            page.locator("[aria-label=Undo]" if done % 2 else ".offer").first.tap()
            page.wait_for_function("done => taps.length > done", arg=done)
        return page.evaluate("taps")[::2]
