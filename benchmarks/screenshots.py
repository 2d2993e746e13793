"""Take the manual's pictures again: python -m benchmarks.screenshots"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.driving import PATIENCE, Dashboard, chromium, settle

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def main() -> None:
    with (
        TemporaryDirectory() as folder,
        Dashboard(cwd=Path(folder)) as running,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1366, "height": 768}, color_scheme="light")
        page.set_default_timeout(PATIENCE)
        # The post-mortem compares with the archive only once that is filled.
        page.goto(running.address("games"))
        page.get_by_test_id("data-grid-canvas").wait_for()

        page.get_by_role("link", name="Replay").click()
        page.locator(".line.gift").nth(-4).click()
        page.get_by_role("button", name="Flows").click()
        page.mouse.move(0, 0)
        settle(page)
        page.screenshot(path=IMAGES / "replay.png")

        page.set_viewport_size({"width": 1366, "height": 900})
        page.get_by_role("link", name="Post-mortem").click()
        page.get_by_role("heading", name="How it turned").wait_for()
        page.mouse.move(0, 0)
        settle(page)
        page.get_by_test_id("stVegaLiteChart").locator(".marks").first.wait_for()
        page.screenshot(path=IMAGES / "postmortem.png")


if __name__ == "__main__":
    main()
