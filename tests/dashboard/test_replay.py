"""The Replay page, in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.driving import Dashboard, settle
from kula_log.render.board.frames import MOST_FRAMES
from kula_log.support.files import samples_folder
from tests.dashboard.actions import choose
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
HOLE = f"id hole\n{HEADER}{TURN}resume turn 4\nAna has 9 prestige 12 vp\n{TURN}"
LONG_NAMES = {
    "Aroha": "Christopher Featherstone",
    "Hemi": "Christopher Fotheringham",
    "Lani": "Wilhelmina Montgomery-Wu",
    "Moana": "MaximilianWolfgangMoller",
    "Rangi": "Alexandra Papadopoulou M",
}
# Streamlit makes a module of the board's script, which this keeps waiting.
HOLD_THE_BOARD = """
window.held = new Promise((release) => { window.releaseBoard = release; });
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(options?.type?.includes("javascript") ? ["await held;", ...parts] : parts, options);
  }
};
"""
MISFITS = Path(__file__).with_name("misfits.js").read_text("utf-8")


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    five = (samples_folder() / "simulated-5-players.jsonl").read_text("utf-8")
    five = re.sub("|".join(LONG_NAMES), lambda name: LONG_NAMES[name[0]], five)
    logs = {"friday.kula": FRIDAY, "long.kula": LONG, "hole.kula": HOLE}
    logs["five.jsonl"] = five.replace("{", '{"id": "five", ', 1)
    for name, text in (ODD_LOGS | logs).items():
        (folder / name).write_text(text, encoding="utf-8")
    with Dashboard(folder, cwd=folder) as running:
        yield running


def at(page, seq):
    expect(page.locator(".line[aria-current]")).to_have_attribute("data-seq", str(seq))
    expect(page).to_have_url(re.compile(rf"event={seq}$"))


def test_stepping_by_keys_buttons_slider_and_lines(server, visit):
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

    page.reload()
    at(page, 31)
    page.get_by_role("link", name="Open").click()
    expect(page.get_by_text("Paste a log")).to_be_visible()
    page.get_by_role("link", name="Replay").click()
    at(page, 31)

    page.get_by_role("slider").fill("45")
    page.get_by_label("Speed of play").select_option("5×")
    page.keyboard.press("Space")
    at(page, 48)
    expect(page.locator(".card .won")).to_have_count(1)


def test_flows_follow_the_steps_and_list_their_events_and_back_undoes_a_click(server, visit):
    page = visit(server, "?game=friday&event=8")
    at(page, 8)
    page.keyboard.press("f")
    prestige, vp = page.locator(".prestige-side b"), page.locator(".vp-side b")
    # Each gift is 3 prestige for Ana and 5 VP for Ben, and each return 1 and 2 prestige and 1 VP.
    expect(prestige).to_have_text(["7", "2"])
    expect(page.locator(".vp-side .row").first.locator("button")).to_have_text(["1", "4"])
    expect(page.locator(".diagram mark").first).to_contain_text("+3 prestige")
    expect(page.locator(".ribbons .now")).to_have_count(1)
    page.keyboard.press("t")
    expect(prestige).to_have_text(["+3", "0"])
    page.keyboard.press("ArrowRight")
    expect(prestige).to_have_text(["+4", "+2"])
    page.get_by_role("button", name="Game so far").click()
    expect(vp).to_have_text(page.locator(".card .vp b").all_inner_texts())

    page.locator('[data-flow="gifts 0 1"]').dispatch_event("click")
    expect(page.locator(".listing h3")).to_contain_text("Ana gave Ben 2 kula, for 6 prestige")
    expect(page.locator(".listing .seq")).to_have_text(["2", "8"])
    page.locator(".listing [data-seq]").first.click()
    at(page, 2)
    page.get_by_role("button", name="Close the list").click()
    page.locator(".plot").first.click()  # its middle
    at(page, 24)
    for seq in (2, 9):
        page.go_back()
        at(page, seq)
    page.go_forward()
    at(page, 2)

    choose(page, "Game", "hole.kula")  # where Ana's totals are restated, and Ben's are not
    expect(prestige).to_have_text(["13", "4?"])
    expect(page.locator(".prestige-side button[data-unrecorded]")).to_have_text("5")
    expect(page.locator(".plot").first.locator(".seat:visible")).to_have_count(1)
    expect(page.get_by_text("Part of the play was not recorded")).to_be_visible()


def test_five_long_names_fit_any_screen(server, visit):
    page = visit(server, "?game=five")
    expect(page.locator(".card header bdi")).to_have_text(list(LONG_NAMES.values()))
    for width, height in (1366, 650), (1024, 768), (768, 1024), (360, 740):
        page.set_viewport_size({"width": width, "height": height})
        for view in ("Map", "Flows"):
            page.get_by_role("button", name=view, exact=True).click()
            assert page.locator(".board").evaluate(MISFITS) == [], (width, view)
            if width > 360:
                expect(page.locator(".players")).to_be_in_viewport(ratio=0.99)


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
    shown = [name if len(name) <= 24 else f"{name[:12]}…{name[-11:]}" for name in typed]
    expect(page.locator(".card header bdi")).to_have_text(shown)
    expect(page.locator(".land title")).to_have_text(sorted([*typed, "Tonga"], key=_raw))
    expect(page.locator(".line.note")).to_contain_text(" ".join(typed))
    expect(page.locator(".track")).to_contain_text("End 1,000")
    expect(page.get_by_text("Invented game")).to_be_visible()
    for part in (".map", ".card >> nth=5", ".track", ".log", ".controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    page.keyboard.press("f")
    expect(page.locator(".vp-side bdi")).to_have_text(shown)
    page.locator(".vp-side button").first.click()
    expect(page.locator(".listing bdi").first).to_contain_text(typed[0])
    expect(page.locator(".board img")).to_have_count(0)

    page.get_by_role("link", name="What-if").click()
    page.get_by_text("A gift may be answered").click()
    verdict = page.get_by_role("heading", name="still wins")
    expect(verdict).to_contain_text(re.compile("<\u2060?img src=/fetched.png>"))
    expect(page.locator("img[src*=fetched]")).to_have_count(0)
    assert "fetched" not in str(page.evaluate("performance.getEntries().map(each => each.name)"))


def _raw(name):
    return name.replace(r"\x1b", "\x1b")


def test_a_board_that_comes_late_leaves_an_open_list_open(server, visit):
    page = visit(server, "?game=friday&event=2")
    page.add_init_script(HOLD_THE_BOARD)
    page.reload()
    settle(page)
    page.get_by_role("combobox", name="Game").click()
    page.evaluate("releaseBoard()")
    at(page, 2)
    expect(page.get_by_role("option", name="broken.kula")).to_be_visible()


def test_thin_and_broken_logs_say_what_there_is(server, visit):
    page = visit(server, "?game=gone")
    expect(page.get_by_text('No game here has the id "gone"')).to_be_visible()

    choose(page, "Game", "broken.kula")
    at(page, 2)
    expect(page.locator(".problem.error")).to_contain_text("line 8 not-held")
    expect(page.locator(".problem.error")).to_be_in_viewport()
    page.keyboard.press("ArrowLeft")  # the chooser has let go of the keyboard
    at(page, 1)
    page.set_viewport_size({"width": 360, "height": 500})
    page.get_by_role("button", name="Show the error").click()
    expect(page.locator(".problem.error")).to_be_in_viewport(ratio=0.95)
    page.set_viewport_size({"width": 1366, "height": 768})

    choose(page, "Game", "sheet.jsonl")
    expect(page.locator(".card .prestige b")).to_have_text(["12", "-3"])
    expect(page.locator(".map")).to_have_count(0)
    expect(page.locator(".prestige-side b")).to_have_text(["12", "−3"])
    expect(page.locator(".diagram")).to_be_visible()
    choose(page, "Game", "no-players.kula")
    expect(page.get_by_text("error unreadable")).to_be_visible()
    choose(page, "Game", "no-events.kula")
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
