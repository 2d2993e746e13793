"""A bookmark made with the first release's dashboard still leads to the same place."""

import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.driving import PATIENCE, Dashboard
from tests.release.surface import FROZEN, SIMULATED

# An address, the page's name, and words that show only if its parameters were obeyed.
BOOKMARKS = [
    ("whatif?game=frozen-1", "What-if", "prestige_end 15"),
    ("questions?question=seats", "Questions", "Wins by seat"),
    ("record?log=mixed-encodings.kula", "Record", "Søren"),
]


@pytest.fixture(scope="module")
def tab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bookmarks")
    # The last one copied is the game that a bare address would show.
    for log in (FROZEN / "games.kula", FROZEN / "mixed-encodings.kula", SIMULATED):
        shutil.copy(log, folder)
    with Dashboard(folder, cwd=folder) as server, browser.new_context(base_url=server.url) as tabs:
        tabs.request.get(server.url)  # the printed address, once, which leaves its cookie
        yield tabs.new_page()


@pytest.mark.parametrize(("address", "name", "words"), BOOKMARKS)
def test_a_bookmark_opens_its_page(tab, address, name, words):
    tab.goto(f"/{address}")
    expect(tab).to_have_title(f"{name} · kula-log", timeout=PATIENCE)
    expect(tab.get_by_text(words).filter(visible=True).first).to_be_visible(timeout=PATIENCE)


def test_a_bookmark_opens_a_game_at_an_event(tab):
    tab.goto("/?game=frozen-1&event=3")
    current = tab.locator(".line[aria-current]")
    expect(current).to_have_attribute("data-seq", "3", timeout=PATIENCE)
    expect(current).to_contain_text("taro")
