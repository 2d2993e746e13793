import re

import psutil
from playwright.sync_api import expect

from benchmarks.driving import settle
from tests.dashboard.actions import choose, go_to

GAME = """players Ana, Ben, Cy
rules advanced, opening_passes 1, prestige_end 3
resume turn 1
adjust Ana +3 prestige +2 vp
rot
"""


def test_a_sweep_is_kept_and_stopped_and_work_ends_with_the_server(dashboard, visit, tmp_path):
    (tmp_path / "game.kula").write_text(GAME)
    running = dashboard(tmp_path / "game.kula")
    page = visit(running, "design")
    stop = page.get_by_test_id("stMain").get_by_role("button", name="Stop")
    expect(page.get_by_text('in the 20 worlds of "diary"')).to_be_visible()

    page.get_by_role("tab", name="Compare").click()
    values = page.get_by_role("textbox", name="Values of prestige")
    games = page.get_by_label("Games for each value", exact=True)
    values.fill("1, 2")
    games.fill("2")
    page.get_by_role("tab", name="Find rules").click()
    page.get_by_label("Range for turns").fill("ten")
    page.get_by_role("button", name="Search for rules").click()
    expect(page.get_by_text("a goal is a range")).to_be_visible()
    page.get_by_role("tab", name="Compare").click()
    expect(values).to_have_value("1, 2")
    expect(games).to_have_value("2")
    settle(page)
    page.get_by_role("button", name="Run the sweep").click()
    expect(page.get_by_text("2 variants of 2 simulated games")).to_be_visible()
    expect(page.locator("strong", has_text="Overshoot")).to_be_visible()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download CSV").click()
    assert started.value.path().read_text("utf-8-sig").count(",2,turns,") == 2
    page.get_by_text("What the measures mean").click()
    expect(page.get_by_text("How far the highest prestige is past")).to_be_visible()

    games.fill("500")
    page.get_by_role("button", name="Run the sweep").click()
    stop.click()
    expect(page.get_by_text("It was stopped. The result below is the earlier one.")).to_be_visible()
    expect(page.get_by_text("2 variants of 2 simulated games")).to_be_visible()

    page.reload()
    page.get_by_role("tab", name="Compare").click()
    expect(page.get_by_text("2 variants of 2 simulated games")).to_be_visible()
    choose(page, "Setting to vary", "whole rule sets", typed=True)
    choose(page, "Rule sets", "One gift a delivery")
    games.fill("2")
    page.get_by_role("button", name="Run the sweep").click()
    expect(page.get_by_text("3 variants of 2 simulated games")).to_be_visible()

    for title in ("Post-mortem", "What-if", "Design"):
        go_to(page, title)
        expect(page).to_have_url(re.compile(r"\?game="))
    page.get_by_role("tab", name="Your games").click()
    page.get_by_role("button", name="Fit worlds to these games").click()
    expect(page.get_by_text("of 1,740 simulated games")).to_be_visible()
    workers = psutil.Process(running.process.pid).children(recursive=True)
    assert running.stop().splitlines() == ["Press Ctrl-C to stop it."]
    _, left = psutil.wait_procs(workers, timeout=60)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)
