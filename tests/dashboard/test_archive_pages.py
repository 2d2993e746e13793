"""The Games, Questions and SQL pages, on the games that playtests.py scores on paper."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.driving import Dashboard
from tests.dashboard.actions import choose, click_row, download, run_query
from tests.questions.playtests import BROKEN, FRIDAY, PARTIAL, SUNDAY

MARKUP = "![x](http://127.0.0.1:9/x.png) <b>y</b>"


@pytest.fixture(scope="module")
def club(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    sunday = SUNDAY.replace("markets ran out", MARKUP).replace("title Sunday", "title =Sunday")
    for number, log in enumerate((FRIDAY, sunday, BROKEN, PARTIAL)):
        (folder / f"{number}.kula").write_text(log)
    with Dashboard(folder, cwd=folder) as running:
        yield running


def test_a_game_is_found_downloaded_and_opened(club, visit):
    page = visit(club, "games")
    expect(page.get_by_text("4 games, latest first")).to_be_visible()
    choose(page, "Tag", "group: family")
    expect(page.get_by_text("1 game, latest first")).to_be_visible()
    assert [(row["title"], row["winners"]) for row in download(page)[1]] == [("'=Sunday", "Ana")]
    click_row(page)
    expect(page).to_have_url(re.compile(r"/\?game=sunday"))

    page.get_by_role("link", name="Games").click()
    expect(page.get_by_text("1 game, latest first")).to_be_visible()
    page.get_by_role("textbox", name="Title, file or id").fill("Friday")
    page.keyboard.press("Enter")
    expect(page.get_by_text("None of the 4 games matches")).to_be_visible()


def test_a_question_is_charted_filtered_and_taken_to_the_console(club, visit):
    page = visit(club, "questions", theme="dark")
    expect(page.get_by_text("3 players. Left out: 1 broken and 1 partial games.")).to_be_visible()
    expect(page.locator("svg text", has_text=MARKUP)).to_be_visible()
    choose(page, "Question", "How long is a game")
    expect(page).to_have_url(re.compile("question=length"))
    choose(page, "Tag", "group: club")
    expect(page.locator("svg text", has_text="100% (21-100)")).to_be_visible()
    page.get_by_text("The figures").click()
    assert (
        download(page)[1][0].items() >= {"label": "Any number of colours", "value": "3.0"}.items()
    )
    page.get_by_text("The query").click()
    page.get_by_role("button", name="Open it in the SQL console").click()
    expect(page.get_by_text(re.compile(r"^8 rows in [\d.]+ s\.$"))).to_be_visible()


def test_a_person_is_followed(club, visit):
    page = visit(club, "people")
    expect(page.get_by_text("so far Ana won 50%, where an even chance is 33%")).to_be_visible()
    choose(page, "Person", "Cy")
    expect(page.get_by_text("so far Cy won 0%")).to_be_visible()
    expect(page).to_have_url(re.compile("person=Cy"))
    expect(page.get_by_text("whose players differ in experience")).to_be_visible()


def test_the_console_has_limits_and_leads_to_a_moment(club, visit, tmp_path):
    page = visit(club, "sql")
    expect(page.get_by_text("The header's id, or else a hash")).to_be_visible()
    choose(page, "Examples", "The biggest comebacks")
    expect(page.get_by_text("Click a row to replay that game.")).to_be_visible()

    run_query(page, f"COPY games TO '{tmp_path / 'copy.csv'}'")
    expect(page.get_by_role("alert")).to_contain_text("only reads the archive")
    assert not (tmp_path / "copy.csv").exists()
    run_query(page, "FROM range(5000)")
    expect(page.get_by_text(re.compile("^1,000 rows.*There are more"))).to_be_visible()
    choose(page, "Time limit", re.compile("^2 seconds"))
    run_query(page, "SELECT sum(hash(range)) FROM range(1000000000000)")
    expect(page.get_by_role("alert")).to_contain_text("stopped after 2 seconds")

    choose(page, "Time limit", "120 seconds")
    run_query(page, "SELECT * FROM gifts WHERE enhanced")
    expect(page.get_by_text(re.compile("^1 row in.*that moment"))).to_be_visible()
    click_row(page)
    expect(page).to_have_url(re.compile(r"/\?game=sunday&event=11$"))
    page.get_by_role("link", name="SQL").click()
    expect(page.get_by_role("textbox", name="Query")).to_have_value(re.compile("enhanced"))
    expect(page.get_by_text(re.compile("^1 row in"))).to_be_visible()
