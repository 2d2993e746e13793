"""The Post-mortem page, in Chromium."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import kula_log
from benchmarks.driving import Dashboard, settle
from kula_log.reports.review.moments import moments
from kula_log.support.files import samples_folder
from tests.dashboard.actions import click_row
from tests.postmortem.blunder import BLUNDER, ENDS_TOO_SOON, GIFT
from tests.postmortem.long_names import long_named

LOGS = Path(__file__).parents[1] / "postmortem" / "logs"
ANSWER = re.compile(r"from 200 games .* Ana \d+% \(\d+% to \d+%\)")


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """Only the three games under the beginner's rules are like one another."""
    folder = tmp_path_factory.mktemp("logs")
    for name in ("odd-names.jsonl", "three-lines.kula"):
        shutil.copy(LOGS / name, folder)
    (folder / "blunder.kula").write_text(BLUNDER)
    header = "players Ana, Ben, Cy\nrules beginner\nadjust Ana +4 vp\n"
    for name, turns in {"own": 4, "near": 5, "far": 12}.items():
        (folder / f"{name}.kula").write_text(f"id {name}\n{header}" + "rot\n" * turns + "end")
    with Dashboard(folder, cwd=folder) as running:
        yield running


def address(log):
    return f"postmortem?game={kula_log.read(log).id}"


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path().read_text("utf-8-sig")


def test_from_a_mistake_to_its_branch_and_back_and_playing_on(server, visit):
    page = visit(server, f"postmortem?game={kula_log.parse(BLUNDER)[0].id}", size=(768, 1024))
    expect(page.get_by_text("bots playing a reconstruction")).to_have_count(1)
    page.get_by_role("link", name=f"event {GIFT}").first.click()
    line, verdict = page.locator(".line[aria-current]"), page.locator(".verdict")
    expect(line.locator("em.mistake")).to_be_visible()
    expect(verdict).to_contain_text("Ben wins")
    settle(page)

    line.get_by_role("button", name="Ana leaves out this gift").click()
    expect(page.get_by_text(f"A branch at event {GIFT}")).to_be_visible()
    expect(verdict).to_contain_text("Ana wins")
    page.go_back()
    expect(verdict).to_contain_text("Ben wins")
    expect(line).to_have_attribute("data-seq", str(GIFT))
    page.go_forward()
    expect(verdict).to_contain_text("Ana wins")
    saved = download(page, page.get_by_role("button", name="Save this branch"))
    (branch,) = kula_log.parse(saved)
    assert (branch.header.parent.seq, kula_log.replay(branch).winners) == (GIFT, ["Ana"])

    page.get_by_text("Bots play on").click()  # and they must not make the gift after all
    expect(page.get_by_text("not a forecast")).to_be_visible()
    settle(page)
    expect(verdict).to_contain_text("Ana wins")
    page.get_by_role("button", name="Back to the game").click()
    expect(verdict).to_contain_text("Ben wins")
    expect(line).to_have_attribute("data-seq", str(GIFT))
    expect(page).to_have_url(re.compile(rf"event={GIFT}$"))

    page.get_by_role("link", name="What-if").click()
    page.get_by_label("Where the Prestige Track ends", exact=True).fill("39")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Let bots finish this game").click()
    expect(page.get_by_text(ANSWER)).to_be_visible()


def test_a_better_move_that_leaves_the_game_unfinished_is_played_on(dashboard, visit, tmp_path):
    (tmp_path / "a.kula").write_text(ENDS_TOO_SOON)
    page = visit(dashboard("a.kula"), f"?game={kula_log.read(tmp_path / 'a.kula').id}&event=3")
    page.get_by_role("button", name="Ana leaves out this gift").click()
    page.get_by_role("button", name="Let bots finish this game").click()
    expect(page.get_by_text(ANSWER)).to_be_visible()


def test_each_number_on_the_chart_opens_its_own_moment(dashboard, visit, tmp_path):
    log = long_named(tmp_path)
    running, told = dashboard(log), moments(kula_log.review(kula_log.replay(kula_log.read(log))))
    for number in 1, 3:  # which stand side by side
        page = visit(running, "postmortem", size=(360, 800))
        digit = page.locator(".st-key-story .role-mark text").get_by_text(str(number), exact=True)
        expect(digit).to_be_visible()
        settle(page)
        digit.evaluate("digit => digit.scrollIntoView({block: 'center'})")
        digit.click(force=True)
        expect(page).to_have_url(re.compile(rf"event={told[number - 1].seq}$"))


def test_details_are_drawn_when_opened_and_link_into_the_replay(samples_dashboard, visit):
    page = visit(samples_dashboard, address(samples_folder() / "first-steps.kula"), theme="dark")
    expect(page.get_by_text("there is nothing to compare with")).to_be_visible()
    standings = download(page, page.get_by_role("button", name="Download CSV").first)
    assert standings.splitlines()[0] == "Player,Prestige,VP,Multiplier,Score,Result,Fish,Shells"
    charts = page.get_by_test_id("stVegaLiteChart")
    expect(charts.locator("svg.marks")).to_have_count(3)
    page.get_by_text("The race", exact=True).click()
    expect(charts.locator("svg.marks")).to_have_count(6)
    settle(page)
    # The first point on the chart of prestige is Ana's first gift, which follows the opening's 12
    # explores, a build and a delivery.
    charts.nth(4).locator(".mark-symbol.role-mark").last.locator("path").first.click(force=True)
    expect(page).to_have_url(re.compile(r"/\?game=\w+&file=[^&]+&event=15$"))
    page.go_back()
    page.get_by_text("The kula’s journeys").click()
    page.locator(".bars a").first.click()  # that gift's item
    expect(page).to_have_url(re.compile(r"/\?game=\w+&file=[^&]+&event=15$"))


def test_the_nearest_game_opens_on_a_click(server, visit):
    page = visit(server, "postmortem?game=own", size=(1366, 2400))
    page.get_by_text("Games like this one").click()
    part = page.get_by_test_id("stExpander").filter(has_text="Games like this one")
    expect(part.get_by_test_id("stDataFrame")).to_be_visible()
    click_row(page, row=1, within=part)
    expect(page).to_have_url(re.compile(r"/\?game=near\b"))


def test_odd_names_stay_text_and_thin_logs_say_what_there_is(server, visit):
    page = visit(server, address(LOGS / "odd-names.jsonl"))
    expect(page.get_by_text("there is nothing to compare with")).to_be_visible()
    expect(page.get_by_role("heading").first).to_contain_text(r"</svg><script>x()</script>\x1b[31m")
    expect(page.get_by_test_id("stVegaLiteChart").locator("svg.marks")).to_have_count(3)
    expect(page.get_by_test_id("stMain").locator("img")).to_have_count(0)
    page.close()

    page = visit(server, address(LOGS / "three-lines.kula"))
    expect(page.get_by_text("Nobody has any prestige or VP.")).to_be_visible()
    page.get_by_role("button", name="Report").click()
    report = download(page, page.get_by_role("button", name="Download as one HTML file"))
    assert "the log stops in the opening" in report
    assert 'id="board"' in report


def test_an_archive_that_cannot_be_filled_is_not_waited_for(dashboard, visit, tmp_path):
    (tmp_path / "game.kula").write_text("players Ana, Ben\nend\n")
    (tmp_path / "text.duckdb").write_text("not an archive")
    page = visit(dashboard("game.kula", "--archive", "text.duckdb"), "postmortem")
    expect(page.get_by_text("The archive cannot be read")).to_be_visible()
