"""Every page in turn, the What-if page, and opening logs, in Chromium."""

import re

from playwright.sync_api import expect

from benchmarks.driving import settle
from dashboard.pages import PAGES
from tests.dashboard.odd_logs import BROKEN

# Something that each page shows only when it has games to show.
SIGNS = {
    "replay": ".map .route",
    "postmortem": "text=Click the chart",
    "whatif": "text=As recorded",
    "design": "text=Fit worlds to these games",
    "games": "text=Click one to replay it",
    "questions": "[data-testid=stVegaLiteChart]",
    "people": "text=Person",
    "sql": "textarea",
    "record": "[data-testid=stMain] button",
    "open": "text=Upload a log",
}


def test_every_page_has_something_to_show_on_the_samples(samples_dashboard, visit):
    page = visit(samples_dashboard, theme="dark")
    expect(page.get_by_text("Simulated game", exact=True)).to_be_visible()
    for name, listing in PAGES.items():
        page.get_by_role("link", name=listing.title, exact=True).click()
        expect(page).to_have_title(f"{listing.title} · kula-log")
        expect(page.locator(SIGNS[name]).locator("visible=true").first).to_be_visible()
        settle(page)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_uploading_pasting_and_editing(dashboard, visit, tmp_path):
    page = visit(dashboard(tmp_path))
    expect(page.get_by_role("link", name="Upload or paste a log")).to_be_visible()
    log = tmp_path / "live.kula"
    log.write_text("players Eru, Fay\nEru explores Fiji > Tonga\n")
    expect(page.locator(".position")).to_contain_text("event 1 of 1")
    with log.open("a") as more:
        more.write("Fay explores Samoa > Tonga\n")
    expect(page.locator(".position")).to_contain_text("event 2 of 2")
    page.reload()
    expect(page.locator(".line[aria-current]")).to_contain_text("Fay explores")

    page.get_by_role("link", name="Open").click()
    upload = {"name": "../friday.kula", "mimeType": "text/plain", "buffer": BROKEN.encode()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.locator(".problem.error")).to_contain_text("not-held")
    expect(page.locator(".card .vp b")).to_have_text(["0", "5"])

    page.get_by_role("link", name="Open").click()
    page.get_by_role("textbox").fill("players Cy, Di\nCy explores Fiji > Tonga\nDi sings")
    page.get_by_role("button", name="Replay it").click()
    expect(page.locator(".card header bdi")).to_have_text(["Cy", "Di"])
    expect(page.locator(".problem.error")).to_contain_text("line 3 unreadable")
    assert list(tmp_path.iterdir()) == [log]


def test_what_if_rescores_and_explains_what_it_cannot(dashboard, visit, tmp_path):
    legal = BROKEN.replace("Ben returns small fish\n", "")
    (tmp_path / "game.kula").write_text(legal.replace("resume", "start 20 shells\nresume"))
    running = dashboard(tmp_path / "game.kula")
    page = visit(running, "whatif")

    def change(label, value):
        page.get_by_label(label, exact=True).fill(value)
        page.keyboard.press("Enter")

    # Ana's gift is worth 3 prestige, and Ben, who has none, is then eliminated.
    change("Where the Prestige Track ends", "3")
    expect(page.get_by_role("heading", name=re.compile("ends in turn 2.*Ana wins"))).to_be_visible()
    page.get_by_text("Multipliers and the result").click()
    change("Prestige at which the VP multiplier rises (assumed)", "ten")
    expect(page.get_by_text('multiplier_steps cannot be "ten"')).to_be_visible()
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_text("Change a setting on the left")).to_be_visible()
    page.get_by_text("Kula values and prices").click()
    change("Price of a large kula", "21")
    expect(page.get_by_text("The recorded moves stop being legal")).to_be_visible()
