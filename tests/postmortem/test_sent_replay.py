"""The board without a server: in `kula report --replay`, and in a notebook."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import kula_log
from kula_log.reports.build_report import report_on
from kula_log.reports.review.board import MOST_EVENTS
from tests.postmortem.blunder import BLUNDER, GIFT

ODD_NAMES = Path(__file__).with_name("logs") / "odd-names.jsonl"


@pytest.fixture
def opened(browser, tmp_path):
    """Open a page from the disk on a phone. It must ask for nothing, and break no policy."""
    pages, faults = [], []

    def opened(html, **options):
        page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True, **options)
        pages.append(page)
        file = tmp_path / "sent.html"
        file.write_text(html, encoding="utf-8")
        page.on("request", lambda asked: asked.url == file.as_uri() or faults.append(asked.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(file.as_uri())
        return page

    yield opened
    for page in pages:
        page.context.close()
    assert not faults


def test_stepping_through_a_sent_file(opened, tmp_path):
    (log := tmp_path / "a.kula").write_text(BLUNDER)
    html = report_on(log, board=True).html
    page = opened(html)
    line = page.locator(".line[aria-current]")
    expect(line).to_have_attribute("data-seq", "0")
    page.get_by_role("link", name=f"event {GIFT}").first.click()
    expect(line).to_contain_text("Ana gives Ben a newly bought large shell")
    expect(line).to_be_in_viewport()
    expect(line.locator(".option").filter(has_text="Ana leaves out this gift")).to_be_visible()
    expect(page.locator(".card .vp b")).to_have_text(["50", "53"])
    for key, seq in {"Home": 0, "ArrowRight": 1, "m": GIFT, "End": GIFT + 1}.items():
        page.keyboard.press(key)
        expect(line).to_have_attribute("data-seq", str(seq))
    expect(page.locator(".chances b")).to_have_text(["0%", "100%"])
    page.get_by_role("button", name="Previous event").click()
    expect(line).to_have_attribute("data-seq", str(GIFT))
    expect(page.get_by_text("a reconstruction").filter(visible=True)).to_have_count(1)
    assert "sulked" not in html + page.locator(".log").text_content()
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    without_scripts = opened(html, java_script_enabled=False).inner_text("body")
    for words in ("Ben wins with 212", "Ana wins with 200", "needs JavaScript", "Play-by-play"):
        assert words in without_scripts


def test_names_stay_text_on_the_board(opened):
    page = opened(report_on(ODD_NAMES, board=True, notes=True).html)
    page.locator(".board[data-event]").wait_for()
    typed = [name.replace("\x1b", r"\x1b") for name in kula_log.read(ODD_NAMES).header.players]
    names = page.locator(".card header bdi")
    assert names.evaluate_all("names => names.map((name) => name.title)") == typed
    page.keyboard.press("f")
    expect(page.locator(".vp-side bdi")).to_have_text(names.all_text_contents())
    expect(page.locator("script")).to_have_count(1)
    expect(page.locator("img")).to_have_count(0)


def test_a_replay_shows_its_board_in_a_notebook(opened):
    result = kula_log.replay(kula_log.parse(BLUNDER)[0])
    output = opened(result._repr_html_()).frame_locator("iframe")
    output.get_by_text("Note: Ben sulked </script>").click()
    output.get_by_role("button", name="Next event").click()
    expect(output.locator(".line[aria-current]")).to_contain_text("Ana delivers")
    output.get_by_role("button", name="Flows").click()
    totals = output.locator(".card .vp b").all_inner_texts()
    expect(output.locator(".vp-side b")).to_have_text(totals)


def test_a_game_too_long_to_send_is_refused(tmp_path):
    (log := tmp_path / "a.kula").write_text("players Ana, Ben\n" + "note Hm\n" * (MOST_EVENTS + 1))
    with pytest.raises(kula_log.KulaError, match="Leave out --replay"):
        report_on(log, board=True)
    assert kula_log.replay(kula_log.read(log))._repr_html_() is None
