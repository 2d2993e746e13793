import re
from html import unescape

import pytest

from kula_log.questions.question_files import find_question
from kula_log.reports import balance as module
from kula_log.reports.balance import balance_report
from tests.questions.playtests import BROKEN, FRIDAY, HEADER, SUNDAY, UNFINISHED

MARKUP = "<img src=x onerror=alert(1)></svg><script>"


def words(page):
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.S)).split())


@pytest.fixture
def seats_only(monkeypatch):
    """Drawing all the charts is slow, and one test does that."""
    monkeypatch.setattr(module, "questions", lambda: [find_question("seats")])


def test_the_report_opens_on_a_phone_with_no_script_and_no_request(archive_of, browser, tmp_path):
    archive = archive_of(FRIDAY, SUNDAY.replace("a long haul", f'"{MARKUP}"'), BROKEN)
    (file := tmp_path / "report.html").write_text(balance_report(archive, MARKUP), "utf-8")
    page = browser.new_page(viewport={"width": 360, "height": 740})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    try:
        page.goto(file.as_uri())
        assert requests == [file.as_uri()]
        assert page.locator("script, img").count() == 0
        assert page.locator("h1").inner_text() == f"Balance report: {MARKUP}"
        assert page.locator("section").count() == 17  # with "At a glance"
        assert "Left out: 1 broken game." in page.locator("body").inner_text()
        assert "50% (9-91)" in page.locator("#seats svg").nth(1).text_content()
        assert MARKUP in page.locator("#currencies table", has_text="onerror").first.text_content()
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    finally:
        page.close()


def test_simulated_games_are_labelled_in_every_chart(archive_of, seats_only):
    bots = (FRIDAY.replace("id friday", f"id {name}\norigin simulated") for name in "ab")
    page = balance_report(archive_of(*bots, SUNDAY, f"{HEADER}origin invented\nend"))
    charts = re.findall(r"<svg.*?</svg>", page, re.S)
    assert len(charts) == 3
    assert all("simulated" in words(chart).lower() for chart in charts)
    assert "4 games, in 3 groups that are never pooled" in words(page)
    assert words(page).count("(not charted)") == 1


def test_unfinished_games_are_reported_if_there_are_no_others(archive_of, seats_only):
    assert "1 game: table, unfinished" in words(balance_report(archive_of(UNFINISHED)))


def test_a_report_on_no_games_says_so(archive_of):
    assert "There is no game to report on" in words(balance_report(archive_of(BROKEN)))
