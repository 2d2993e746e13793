"""The Post-mortem page, in Chromium."""

import re
from pathlib import Path

from playwright.sync_api import expect

import kula_log
from benchmarks.driving import settle
from kula_log.support.samples import samples_folder

LOGS = Path(__file__).parents[1] / "postmortem" / "logs"


def address(log):
    return f"postmortem?game={kula_log.read(log).id}"


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path().read_text("utf-8-sig")


def test_the_story_is_told_and_links_into_the_replay(samples_dashboard, visit):
    path = address(samples_folder() / "first-steps.kula")
    page = visit(samples_dashboard, path)
    expect(page.get_by_text("there is nothing to compare with")).to_be_visible()
    settle(page)
    charts = page.get_by_test_id("stVegaLiteChart")
    expect(charts.locator("svg.marks")).to_have_count(15)
    standings = download(page, page.get_by_role("button", name="Download CSV").first)
    assert standings.splitlines()[0] == "Player,Prestige,VP,Multiplier,Score,Result"

    # The first gift follows the opening's 12 explores, a build and a delivery.
    page.get_by_role("link", name="Turn 1, event 15").click()
    expect(page).to_have_url(re.compile(r"/\?game=\w+&file=[^&]+&event=15$"))

    page = visit(samples_dashboard, path, theme="dark")
    expect(page.get_by_text("there is nothing to compare with")).to_be_visible()
    # The first point on the chart of prestige is Ana's, for that same gift.
    points = page.get_by_test_id("stVegaLiteChart").nth(1).locator(".mark-symbol.role-mark").last
    points.locator("path").first.click(force=True)
    expect(page).to_have_url(re.compile(r"/\?game=\w+&file=[^&]+&event=15$"))


def test_a_log_with_a_hole_reads_on_a_tablet(samples_dashboard, visit):
    page = visit(
        samples_dashboard, address(samples_folder() / "missed-turns.kula"), size=(768, 1024)
    )
    expect(page.get_by_text("play was missed in turns 2 to 3")).to_be_visible()
    link = page.get_by_role("link", name="Turn 5, event 29")
    is_cut = "a => [...a.querySelectorAll('*')].some(e => e.scrollWidth > e.clientWidth + 1)"
    assert not link.evaluate(is_cut)


def test_odd_names_stay_text_and_thin_logs_say_what_there_is(dashboard, visit):
    running = dashboard(LOGS)
    page = visit(running, address(LOGS / "odd-names.jsonl"))
    expect(page.get_by_text("there is nothing to compare with")).to_be_visible()
    expect(page.get_by_role("heading").first).to_contain_text(r"</svg><script>x()</script>\x1b[31m")
    expect(page.get_by_test_id("stVegaLiteChart").locator("svg.marks")).to_have_count(16)
    expect(page.get_by_test_id("stMain").locator("img")).to_have_count(0)
    page.close()

    page = visit(running, address(LOGS / "three-lines.kula"))
    expect(page.get_by_text("Nobody has any prestige or VP.")).to_be_visible()
    page.get_by_role("button", name="Report").click()
    report = download(page, page.get_by_role("button", name="Download as one HTML file"))
    assert "the log stops in the opening" in report


def test_an_archive_that_cannot_be_filled_is_not_waited_for(dashboard, visit, tmp_path):
    (tmp_path / "game.kula").write_text("players Ana, Ben\nend\n")
    (tmp_path / "text.duckdb").write_text("not an archive")
    page = visit(dashboard("game.kula", "--archive", "text.duckdb"), "postmortem")
    expect(page.get_by_text("The archive cannot be read")).to_be_visible()
