"""A click opens what was clicked, and pages keep what was typed. One server serves every test."""

import re
import time

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.driving import Dashboard, settle
from tests.dashboard.actions import choose, click_row, download, go_to, run_query
from tests.dashboard.odd_logs import write_sheet_with_a_hint


def log(title, *header):
    return "\n".join([*header, f"title {title}", "players Ana, Ben", "note Played\n"])


# Ana's gift is worth 3 prestige.
GIFT = """id gift
title Gift
players Ana, Ben
resume turn 2
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
Ana delivers Fiji > Tonga
Ana gives Ben bought large shell
rot
"""
LOGS = {
    "season.kula": "".join(log(f"Round {n}", f"id c0ffee{n}") for n in range(205)),
    "march.kula": log("March", "id march", "date 2026-03-06"),
    "may.kula": log("May", "id may", "date 2026-05-01"),
    "twin-a.kula": log("First twin", "id twin"),
    "twin-b.kula": log("Second twin", "id twin"),
    "edited.kula": log("Before", "id edited"),
    "gift.kula": GIFT,
}
GAMES = 205 + 6  # with the sheet, and without the second twin


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbour")
    for name, text in LOGS.items():
        (folder / name).write_text(text)
    write_sheet_with_a_hint(folder / "sheet.xlsx")
    return folder


@pytest.fixture(scope="module")
def server(browser, folder):
    with Dashboard(folder, cwd=folder) as running:
        yield running


def expect_game(page, words):
    expect(page.get_by_role("combobox", name="Game")).to_have_value(re.compile(words))
    expect(page.locator(".position")).to_be_visible()


def test_the_game_on_show_outlasts_edits_that_change_its_label(server, folder, visit):
    page = visit(server, "?game=march")
    choose(page, "Game", "Before")
    (folder / "edited.kula").write_text(log("After", "id edited"))
    expect_game(page, "^After")

    settle(page)
    page.get_by_role("combobox", name="Game").fill("Round 5 ")  # the list draws only its first rows
    page.get_by_role("option", name="season.kula:21").first.click()
    expect_game(page, "season.kula:21$")
    (folder / "season.kula").write_text("# A new line\n" + LOGS["season.kula"])
    expect_game(page, "^Round 5 .*season.kula:22$")
    page.keyboard.press("Home")
    expect(page.locator(".position")).to_contain_text("event 0 of")
    expect(page).to_have_url(re.compile("game=c0ffee5&"))
    expect(page.get_by_role("alert")).to_have_count(0)


def test_games_filters_as_it_is_typed_in_and_opens_the_row_clicked(server, visit):
    page = visit(server, "games")
    words, until = (page.get_by_role("textbox", name=name) for name in ("Title, file", "To"))
    for part_of_an_id_or_folder in ("c0ffee", "harbour"):
        words.fill(part_of_an_id_or_folder)
        expect(page.get_by_text(f"None of the {GAMES} games matches")).to_be_visible()
        words.fill("")
        expect(page.get_by_text(f"Games 1 to 200 of {GAMES}")).to_be_visible()
    assert len(download(page)[1]) == GAMES

    until.fill("2026-04")
    expect(page.get_by_text(f"The dates leave out {GAMES - 2} games with no date")).to_be_visible()
    assert download(page)[0] == "to-2026-04-30-games.csv"
    until.focus()
    click_row(page)
    expect_game(page, "^March")


def test_games_keeps_its_page_and_tells_of_a_game_left_out(server, visit):
    page = visit(server, "games")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"leaves out 1 log.*twin-b", re.S))
    page.get_by_label("Page, of 2", exact=True).fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Games 201 to")).to_be_visible()
    click_row(page)
    expect_game(page, "^Round")
    page.go_back()
    expect(page.get_by_text("Games 201 to")).to_be_visible()

    page.get_by_role("textbox", name="Title, file").fill("twin")
    expect(page.get_by_text("1 game, latest first")).to_be_visible()
    click_row(page)
    expect_game(page, "^First twin")
    choose(page, "Game", "Second twin")
    expect(page).to_have_url(re.compile("file=twin-b.kula"))
    page.reload()
    expect_game(page, "^Second twin")
    go_to(page, "Questions")
    expect(page.get_by_text("This page leaves out 1 log")).to_be_visible()


def test_hints_show_wherever_the_result_does(server, visit):
    page = visit(server, "games")
    page.get_by_role("textbox", name="Title, file").fill("sheet")
    expect(page.get_by_text("1 game, latest first")).to_be_visible()
    click_row(page)
    page.get_by_role("button", name="1 hint").click()
    expect(page.locator(".line[aria-current] .problem.hint")).to_contain_text("struck out")
    go_to(page, "What-if")
    expect(page.get_by_role("status").filter(has_text="struck out")).to_be_visible()
    go_to(page, "Open")
    page.get_by_text("The games with problems or hints").click()
    expect(page.get_by_role("status").filter(has_text="struck out")).to_be_visible()


def test_an_upload_of_several_games_is_counted_apart_from_the_folder(server, visit):
    page = visit(server, "open")
    in_folder = page.get_by_text(re.compile(r"harbour\d*: ")).inner_text()
    games = log("Whole") + log("Torn") + "Ana sings\n"
    upload = {"name": "night.kula", "mimeType": "text/plain", "buffer": games.encode()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text("night.kula: 2 games, of which 1 is broken.")).to_be_visible()
    expect(page.get_by_text("7: error unreadable")).to_be_visible()
    expect(page.get_by_text(re.compile(r"harbour\d*: "))).to_have_text(in_folder)

    page.get_by_role("textbox").fill("players Cy, Di")
    go_to(page, "Games")
    expect(page.get_by_text("This page also counts 2 uploaded or pasted games")).to_be_visible()
    go_to(page, "Open")
    expect(page.get_by_role("textbox")).to_have_value("players Cy, Di")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Uploaded and pasted")).to_have_count(0)


def test_sql_stops_keeps_its_text_and_marks_old_rows(server, folder, visit):
    page = visit(server, "sql")
    choose(page, "Time limit", "120 seconds")
    run_query(page, "SELECT sum(hash(range)) FROM range(1000000000000)")
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_text("The query was stopped. Press Run")).to_be_visible()
    process = psutil.Process(server.process.pid)
    before = process.cpu_times().user
    time.sleep(1)
    assert process.cpu_times().user - before < 0.5

    query = page.get_by_role("textbox", name="Query")
    query.fill("SELECT title FROM games WHERE game_id = 'may'")
    go_to(page, "Open")
    go_to(page, "SQL")
    expect(page.get_by_text("The query was stopped. Press Run")).to_be_visible()
    expect(query).to_have_value(re.compile("'may'"))
    query.fill("SELECT title FROM games WHERE game_id = 'march'")
    query.press("Control+Enter")
    expect(page.get_by_text(re.compile("^1 row in"))).to_be_visible()
    name, rows = download(page)
    assert name.startswith("select-title-from-games")
    assert rows == [{"title": "March"}]
    (folder / "may.kula").write_text(LOGS["may.kula"] + "note Later\n")
    expect(page.get_by_text("The logs have changed since this query ran")).to_be_visible()


def test_what_if_keeps_its_forms_and_last_sweep_and_downloads_numbers(server, visit):
    page = visit(server, "whatif?game=gift")
    end = page.get_by_label("Where the Prestige Track ends", exact=True)
    end.fill("3")
    end.press("Enter")
    expect(page.get_by_role("heading", name=re.compile("Ana wins"))).to_be_visible()
    name, (ana, _) = download(page)
    assert name == "gift-prestige_end-3-what-if.csv"
    assert (ana["prestige_recorded"], ana["won_recorded"], ana["won_whatif"]) == (
        "3",
        "false",
        "true",
    )
