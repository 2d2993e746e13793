"""The Replay page, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.driving import Dashboard, settle
from kula_log.render.board.frames import MOST_FRAMES
from tests.dashboard.odd_logs import MARKUP_NAMES, ODD_LOGS

TURN = """Ana delivers red Fiji > Tonga: +2 vp
Ana gives Ben bought large shell
Ben returns bought small fish
note A remark
Ben delivers blue Samoa > Tonga
rot
"""
HEADER = """players Ana, Ben
rules advanced, prestige_end 30
resume turn 1
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
"""
# Six events a turn. Ana gains 3 + 1 prestige in each, so the rot of turn 8 ends the game.
FRIDAY = f"id friday\ntitle Friday\n{HEADER}{TURN * 8}"
LONG = f"id long\ntitle Long\n{HEADER}" + "note A remark\n" * (MOST_FRAMES + 5)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    for name, text in (ODD_LOGS | {"friday.kula": FRIDAY, "long.kula": LONG}).items():
        (folder / name).write_text(text, encoding="utf-8")
    with Dashboard(folder, cwd=folder) as running:
        yield running


def at(page, seq):
    expect(page.locator(".line[aria-current]")).to_have_attribute("data-seq", str(seq))
    expect(page).to_have_url(re.compile(rf"event={seq}$"))


def choose(page, label):
    settle(page)  # a script that is still running would close the list
    page.get_by_role("combobox", name="Game").click()
    page.get_by_role("option", name=label).click()


def test_stepping_by_keys_buttons_slider_lines_and_charts(server, visit):
    page = visit(server, "?game=friday&event=2")
    at(page, 2)
    line = page.locator(".line[aria-current]")
    for words in ("+3 prestige", "giving a large item", "half the gift's value"):
        expect(line.get_by_text(words)).to_be_visible()
    expect(page.locator(".card .vp b")).to_have_text(["2", "5"])
    expect(page.locator(".card .kula")).to_have_text("fresh large shell, face up")
    expect(page.locator(".glow title")).to_have_text("Fiji > Tonga")
    expect(page.get_by_text("assumed multiplier brackets")).to_have_count(0)

    for _ in range(20):
        page.keyboard.press("ArrowRight")
    at(page, 22)
    keys = {"Shift+ArrowRight": 23, "ArrowDown": 24, "Shift+ArrowLeft": 23, "ArrowUp": 18}
    for key, seq in (keys | {"ArrowLeft": 17, "End": 48, "Home": 0}).items():
        page.keyboard.press(key)
        at(page, seq)
    for name, seq in {"Next turn": 6, "Next delivery": 7, "Next event": 8}.items():
        page.get_by_role("button", name=name).click()
        at(page, seq)
    page.get_by_role("slider").fill("30")
    at(page, 30)
    page.locator('.line[data-seq="31"]').click()
    at(page, 31)
    expect(page.get_by_text("Up to event 31.")).to_be_visible()

    page.reload()
    at(page, 31)
    page.get_by_role("link", name="Open").click()
    expect(page.get_by_text("Paste a log")).to_be_visible()
    page.get_by_role("link", name="Replay").click()
    at(page, 31)

    # The first point on the prestige chart is Ana's gift. A second click must work as well.
    for _ in range(2):
        settle(page)
        point = page.locator("[class*=st-key-race-prestige] .mark-symbol path").nth(2)
        point.click(force=True)
        at(page, 2)
        page.keyboard.press("ArrowRight")
        expect(page.get_by_text("Up to event 3.")).to_be_visible()

    page.get_by_role("slider").fill("45")
    page.get_by_label("Speed of play").select_option("5×")
    page.keyboard.press("Space")
    at(page, 48)
    expect(page.locator(".card .won")).to_have_count(1)


def test_a_game_longer_than_one_reel(server, visit):
    page = visit(server, f"?game=long&event={MOST_FRAMES - 1}")
    at(page, MOST_FRAMES - 1)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    at(page, MOST_FRAMES + 2)
    page.keyboard.press("Home")
    at(page, 0)


def test_markup_stays_text_and_six_players_fit_a_laptop(server, visit):
    page = visit(server, "?game=markup&event=999", theme="dark")
    at(page, 18)
    typed = [name.replace("\x1b", r"\x1b") for name in MARKUP_NAMES]
    expect(page.locator(".card header bdi")).to_have_text(typed)
    expect(page.locator(".land title")).to_have_text(sorted([*typed, "Tonga"], key=_raw))
    expect(page.locator(".line.note")).to_contain_text(" ".join(typed))
    expect(page.locator(".track")).to_contain_text("End 1,000")
    expect(page.get_by_text("Invented game")).to_be_visible()
    for part in (".map", ".card >> nth=5", ".track", ".log", ".controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    page.get_by_role("link", name="What-if").click()
    page.get_by_text("A gift may be answered").click()
    verdict = page.get_by_role("heading", name="still wins")
    expect(verdict).to_contain_text(re.compile("<\u2060?img src=/fetched.png>"))
    expect(page.locator("img[src*=fetched]")).to_have_count(0)
    assert "fetched" not in str(page.evaluate("performance.getEntries().map(each => each.name)"))


def _raw(name):
    return name.replace(r"\x1b", "\x1b")


def test_thin_and_broken_logs_say_what_there_is(server, visit):
    page = visit(server, "?game=gone")
    expect(page.get_by_text('No game here has the id "gone"')).to_be_visible()

    choose(page, "broken.kula")
    at(page, 2)
    expect(page.locator(".problem.error")).to_contain_text("line 8 not-held")
    expect(page.locator(".problem.error")).to_be_in_viewport()
    page.keyboard.press("ArrowLeft")  # the chooser has let go of the keyboard
    at(page, 1)

    choose(page, "sheet.jsonl")
    expect(page.locator(".card .prestige b")).to_have_text(["12", "-3"])
    expect(page.locator(".map")).to_have_count(0)
    choose(page, "no-players.kula")
    expect(page.get_by_text("error unreadable")).to_be_visible()
    choose(page, "no-events.kula")
    expect(page.get_by_text("This log has no events yet")).to_be_visible()


@pytest.mark.parametrize("size", [(768, 1024), (1024, 768)], ids=["portrait", "landscape"])
def test_a_tablet_shows_the_current_event_and_legible_names(samples_dashboard, visit, size):
    page = visit(samples_dashboard, size=size)
    for part in (".map", ".controls", ".line[aria-current]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    pixels = page.locator(".map .name").first.evaluate(
        "name => parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a"
    )
    assert pixels >= 11.5
