"""Five long names on a laptop, a tablet and a phone. test_replay.py tries the board."""

import re
from pathlib import Path

from playwright.sync_api import expect

import kula_log
from benchmarks.driving import settle
from dashboard.pages import PAGES
from kula_log.support.files import samples_folder
from tests.dashboard.actions import go_to

SIZES = (1366, 650), (1024, 768), (768, 1024), (360, 740)
NAMES = {
    "Aroha": "Christopher Featherstone",
    "Hemi": "Christopher Fotheringham",
    "Lani": "Wilhelmina Montgomery-Wu",
    "Moana": "MaximilianWolfgangMoller",
    "Rangi": "Alexandra Papadopoulou M",
}
CLIPPED_TEXT = Path(__file__).with_name("clipped_text.js").read_text("utf-8")


def faults(page):
    """Resize the page in turn, and return what does not fit once the charts have followed."""
    found = []
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)))")
        for _ in range(20):
            if not (misfits := page.get_by_test_id("stMain").evaluate(CLIPPED_TEXT)):
                break
            page.wait_for_timeout(200)
        found += [f"{width}: {each}" for each in misfits]
    return found


def test_cut_and_overprinted_text_is_found(browser):
    with browser.new_page() as page:
        page.set_content("""
            <p style="width: 1ch; overflow: hidden">390</p>
            <p style="width: 1ch; overflow: auto">288</p>
            <p style="height: 0; margin: 0">12</p><p style="margin: 0">34</p>""")
        assert page.locator("body").evaluate(CLIPPED_TEXT) == ["cut: 390", "34 over 12"]


def prepare(page, name):
    """Bring out what a page shows only when asked."""
    if name == "record":
        page.get_by_text("five.jsonl").click()
        expect(page.get_by_text("The game is over")).to_be_visible()
    if name == "whatif":
        page.get_by_text("A gift may be answered").click()
        expect(page.get_by_text("The clauses that moved")).to_be_visible()
    if name == "postmortem":
        # By title, since an open part may bring others, which moves those after it.
        titles = page.locator("summary p")
        for title in titles.all_inner_texts()[:-1]:  # the last takes seconds to work out
            titles.get_by_text(title, exact=True).click()
            settle(page)
    settle(page)


def test_no_page_cuts_or_overprints_text_or_names_a_flag(dashboard, visit, tmp_path):
    log = (samples_folder() / "simulated-5-players.jsonl").read_text("utf-8")
    log = re.sub(rf"\b({'|'.join(NAMES)})\b", lambda name: NAMES[name[0]], log)
    assert set(kula_log.parse(log)[0].header.players) == set(NAMES.values())
    (tmp_path / "five.jsonl").write_text(log, "utf-8")
    page, found = visit(dashboard(tmp_path), "open"), {}
    for name in [name for name in PAGES if name != "replay"]:
        page.set_viewport_size({"width": 1366, "height": 650})
        go_to(page, PAGES[name].title)
        prepare(page, name)
        flags = re.findall(r"\s--[a-z]+", page.get_by_test_id("stMain").inner_text())
        found[name] = flags + faults(page)
    assert found == {name: [] for name in found}
