"""Pages keep what the user chose, though the files change under them."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.driving import Dashboard, settle
from tests.dashboard.actions import choose, click_row, download, go_to


def game(players, *header):
    first, second, *_ = players.split()
    totals = f"adjust {first} +5 prestige +9 vp, {second} +3 prestige +1 vp"
    return "\n".join([*header, f"players {players}", totals, "rot", "end", ""])


MAY = "rules advanced, name May"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("season")


@pytest.fixture(scope="module")
def server(browser, folder):
    """Each test adds games of its own people, so that their order makes no difference."""
    (folder / "first.kula").write_text(game("Ana Ben Cy", "id first"))
    with Dashboard(folder, cwd=folder) as running:
        yield running


def chips(page, label):
    return page.get_by_test_id("stMultiSelect").filter(has_text=label).first.locator("[data-tag]")


def test_groups_to_chart_follow_the_person_and_the_logs(server, folder, visit):
    tables = "Di Ed Flo", "Di Ed Gus", "Di Ed Flo Gus", "Ed Flo Gus Hal"
    (folder / "groups.kula").write_text("".join(game(each, f"title {each}") for each in tables))
    page = visit(server, "people?person=Di")
    groups = chips(page, "Groups to chart")
    expect(groups).to_have_text(["table, 3 players (2)", "table, 4 players (1)"])
    choose(page, "Person", "Ed")
    expect(groups).to_have_text(["table, 3 players (2)", "table, 4 players (2)"])
    groups.first.get_by_role("button").click()
    expect(groups).to_have_text(["table, 4 players (2)"])
    settle(page)

    (folder / "later.kula").write_text(game("Ed Di Flo Gus", "id later", "date 2026-05-01"))
    expect(groups).to_have_text(["table, 4 players (3)"])
    choose(page, "Groups to chart", "3 players")
    expect(page.get_by_text(re.compile("3 players: .* so far Ed won 0%"))).to_be_visible()
    expect(page.get_by_text(re.compile("4 players: .* so far Ed won 67%"))).to_be_visible()

    expect(page.get_by_text("5 games, whole or not")).to_be_visible()
    page.get_by_test_id("stDataFrame").first.scroll_into_view_if_needed()
    click_row(page)
    expect(page).to_have_url(re.compile(r"/\?game=later"))


def test_filters_outlast_new_names_and_know_every_spelling(server, folder, visit):
    (folder / "zoe.kula").write_text(game("Zoe Ivy Jo", MAY) + game("Ivy Jo Kit", MAY))
    page = visit(server, "games")
    choose(page, "Rule set", "May")
    choose(page, "People", "Zoe", typed=True)
    expect(page.get_by_text("1 game, latest first")).to_be_visible()

    (folder / "zoe-2.kula").write_text(
        game("Zoë Jo Kit", MAY) + game("Zoë Ivy Kit", f"{MAY}, prestige_end 39")
    )
    expect(chips(page, "People")).to_have_text(["Zoë (Zoe)"])
    expect(page.get_by_text("2 games, latest first")).to_be_visible()
    choose(page, "People", "Ivy", typed=True)
    expect(page.get_by_text("1 game, latest first")).to_be_visible()

    for log in folder.glob("zoe*"):
        log.write_text(log.read_text().replace("May", "June"))
    expect(page.get_by_text(re.compile(r"None of the \d+ games matches"))).to_be_visible()
    expect(chips(page, "Rule set")).to_have_count(1)

    page.goto(server.address("people?person=ZOE"))
    expect(page.get_by_role("heading", name="Zoë", exact=True)).to_be_visible()
    page.goto(server.address("people?person=Zoey"))
    expect(page.get_by_text('No person is called "Zoey"')).to_be_visible()
    choose(page, "Person", "Ivy", typed=True)
    expect(page.get_by_role("heading", name="Ivy", exact=True)).to_be_visible()


def test_a_lone_game_is_compared_and_the_differences_are_numbers(server, folder, visit):
    longer = game("Lu Mo Ned", "origin invented", "tag draft 1").replace("rot", "rot\nrot")
    shorter = game("Lu Mo Ned", "origin invented", "tag draft 2")
    (folder / "drafts.kula").write_text(longer + longer.replace("Ned", "Oz") + shorter)
    page = visit(server, "questions?question=length")
    expect(page.get_by_text('To keep them apart, use "Compare by"')).to_be_visible()
    choose(page, "Compare by", "draft")
    expect(page.get_by_text("There are only 2 and 1 game")).to_be_visible()
    assert "-1.0" in [row["difference"] for row in download(page)[1]]


def test_the_theme_and_the_open_log_outlast_a_reload_and_back(server, visit):
    page = visit(server, "open")
    page.get_by_test_id("stMainMenu").click()
    page.get_by_text("Dark").click()
    page.keyboard.press("Escape")
    go_to(page, "Record")
    page.get_by_text("first.kula").click()
    for other in ("Post-mortem", "Questions"):
        expect(page.get_by_text("The game is over")).to_be_visible()
        go_to(page, other)
        expect(page).to_have_url(re.compile(r"\?(game|question)="))
        page.go_back()
    page.reload()
    expect(page.get_by_text("The game is over")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", "dark")
