"""`kula report`, and its file as Chromium shows it."""

import shutil
from functools import cache
from pathlib import Path

import pytest

import kula_log
from kula_log.reports.postmortem.page import game_report
from kula_log.support.files import samples_folder
from tests.postmortem.long_names import OVERPRINTED, long_named

LOGS, SAMPLES = Path(__file__).with_name("logs"), samples_folder()
ODD_NAMES, THREE_LINES = LOGS / "odd-names.jsonl", LOGS / "three-lines.kula"
FIVE_PLAYERS = SAMPLES / "simulated-5-players.jsonl"
# The smallest text of each visible chart in screen pixels, and any text that its edge cuts off.
MEASURE_CHARTS = """() => [...document.querySelectorAll('svg')].filter(svg => svg.checkVisibility())
    .map(svg => {
        const box = svg.getBoundingClientRect(), texts = [...svg.querySelectorAll('text')];
        const cut = texts.filter(text => {
            const own = text.getBoundingClientRect();
            return own.width && (own.left < box.left - 2 || own.right > box.right + 2
                || own.top < box.top - 2 || own.bottom > box.bottom + 2);
        });
        const least = Math.min(...texts.map(text => parseFloat(text.getAttribute('font-size'))));
        return [least * box.width / svg.viewBox.baseVal.width, cut.map(text => text.textContent)];
    })"""


@cache
def report_of(log):
    return game_report(kula_log.replay(kula_log.read(log)), "There is no archive.")


@pytest.fixture
def opened(browser, tmp_path):
    """Open a log's report from the disk. It must ask for nothing, and break no policy."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))
    page.on("console", lambda message: faults.append(message.text))

    def opened(log):
        file = tmp_path / "report.html"
        file.write_text(report_of(log), encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield opened
    page.context.close()
    assert not faults


@pytest.mark.parametrize(
    ("log", "said"),
    [
        (FIVE_PLAYERS, "Simulated game"),
        (SAMPLES / "table-mistakes.kula", "Invented game"),
        (SAMPLES / "missed-turns.kula", "play was missed in turns 2 to 3"),
        (ODD_NAMES, "Failed check at line 28"),
        (THREE_LINES, "Nobody has any prestige or VP."),
        (LOGS / "no-players.kula", "The players are missing."),
        (LOGS / "broken.kula", "covers only the events before the error"),
        (LOGS / "untracked-unfinished.kula", "The game is unfinished, so there is no hindsight"),
        (LOGS / "shared-win.kula", "Ana and Ben share the win with 6."),
        (LOGS / "negative.kula", "Ben wins with -3."),
        (LOGS / "score-sheet.csv", "It is a score sheet"),
    ],
    ids=lambda value: value.stem if isinstance(value, Path) else "",
)
def test_a_report_reads_on_a_phone(opened, log, said):
    page = opened(log)
    assert said in page.inner_text("body")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.locator("script, img, iframe, [href]:not([href^='#'], link)").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for size, cut in page.evaluate(MEASURE_CHARTS):
        assert size >= 11.5
        assert cut == []


@pytest.mark.parametrize("width", [360, 768])
def test_no_text_in_a_chart_overprints_another_with_long_names(opened, tmp_path, width):
    page = opened(long_named(tmp_path))
    page.set_viewport_size({"width": width, "height": 1024})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate(OVERPRINTED) == []


def test_names_and_titles_show_as_typed(opened):
    page, header = opened(ODD_NAMES), kula_log.read(ODD_NAMES).header
    assert page.inner_text("h1") == header.title
    standings = page.inner_text("#standings-table")
    assert all(name.replace("\x1b", r"\x1b") in standings for name in header.players)
    assert "__proto__ 10" in page.locator("#race svg").first.text_content()


def test_a_moment_opens_its_line_of_the_play_by_play(opened):
    page = opened(FIVE_PLAYERS)
    moment = page.locator(".story li").first
    moment.get_by_role("link").click()
    assert moment.locator("strong").inner_text()[:20] in page.locator(":target").inner_text()
    assert page.locator(":target").is_visible()


def test_the_first_screen_says_why_and_the_rest_is_short(opened):
    page = opened(FIVE_PLAYERS)
    page.set_viewport_size({"width": 1366, "height": 768})
    parts = (".lead", ".answer", "#standings-table", "#exchange", ".story")
    tops = [page.locator(part).first.bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
    assert tops[2] < 400
    assert 1 <= page.locator(".story li").count() <= 5
    shown = page.inner_text("body")
    assert len(shown.split()) < 1200
    assert shown.count("bots playing a reconstruction") == 1


def test_the_assumed_brackets_are_mentioned_once_and_only_if_they_decide(opened):
    assert (
        opened(samples_folder() / "table-mistakes.kula").inner_text("body").count("rises every")
        == 1
    )
    assert "rises every" not in opened(FIVE_PLAYERS).inner_text("body")


def test_notes_stay_out_unless_asked_for(kula, tmp_path):
    (tmp_path / "a.kula").write_text("players Ana, Ben\nnote Ben sulked\n")
    assert kula("report", "a.kula", "-o", "a.html").returncode == 0
    assert "sulked" not in (tmp_path / "a.html").read_text("utf-8")
    assert kula("report", "a.kula", "-o", "a.html", "--notes").returncode == 0  # over our own
    assert "Ben sulked" in (tmp_path / "a.html").read_text("utf-8")


def test_advice_on_options_goes_to_the_sender_and_not_to_the_reader(kula, tmp_path):
    (tmp_path / "a.kula").write_text("players Ana, Ben\nend\n")
    assert "--archive" in kula("report", "a.kula", "-o", "a.html").stderr
    assert "--archive" not in (tmp_path / "a.html").read_text("utf-8")


def test_a_name_that_xml_cannot_hold_is_drawn_all_the_same(kula, tmp_path):
    log = "players Ana, B\ufffen\nadjust Ana +1 vp for \uffff\n"
    (tmp_path / "a.kula").write_text(log, encoding="utf-8")
    assert kula("report", "a.kula", "-o", "a.html").returncode == 0
    assert ">B?n 0<" in (tmp_path / "a.html").read_text("utf-8")


def test_another_file_is_overwritten_only_by_force_and_the_input_never(kula, tmp_path):
    theirs = Path(shutil.copy(THREE_LINES, tmp_path / "theirs.html"))
    refused = kula("report", THREE_LINES, "-o", theirs)
    assert (refused.returncode, "--force" in refused.stderr) == (1, True)
    assert kula("report", "theirs.html", "-o", theirs, "--force").returncode == 1
    assert theirs.read_bytes() == THREE_LINES.read_bytes()
    assert kula("report", THREE_LINES, "-o", theirs, "--force").returncode == 0
    assert theirs.read_text("utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (("missing.kula", "-o", "a.html"), 1, "missing.kula: No such file or folder."),
        ((THREE_LINES, "-o", "a.kula"), 2, "End its name in .html"),
        ((THREE_LINES, "-o", "a.html", "--game", "2"), 2, "holds 1 game"),
        ((THREE_LINES, "-o", "a.html", "--archive", "missing.duckdb"), 1, "missing.duckdb"),
        ((LOGS, "-o", "a.html", "--replay"), 2, "Choose one with --game"),
        ((".", "-o", "a.html"), 1, "has no games"),
    ],
)
def test_bad_requests_write_nothing(kula, tmp_path, arguments, code, said):
    done = kula("report", *arguments)
    assert (done.returncode, said in done.stderr) == (code, True), done.stderr
    assert not list(tmp_path.iterdir())


def test_a_broken_log_gets_its_report_and_exit_1(kula, tmp_path):
    done = kula("report", LOGS / "no-players.kula", "-o", "a.html")
    assert (done.returncode, "no-players.kula:1: error" in done.stderr) == (1, True)
    assert "The players are missing." in (tmp_path / "a.html").read_text("utf-8")


def test_one_game_is_picked_from_many_and_compared_with_an_archive(kula, tmp_path):
    games = (f"id g{n}\nplayers Ana, Ben\nrules advanced, opening_passes 0\n" for n in (1, 2, 3))
    turn = "Ana delivers to Tonga: +1 vp +1 prestige\nrot\n"
    log = tmp_path / "season.kula"
    log.write_text("".join(game + turn * n + "end\n" for n, game in enumerate(games, 1)))
    kula_log.Archive(tmp_path / "old.duckdb").index(log, jobs=1)
    kula("report", "old.duckdb", "--game", "g3", "-o", "a.html")
    assert "3 turns, against 1 to 2 in the 2 like games" in (tmp_path / "a.html").read_text("utf-8")
    assert "3 table games, which is too few" in (tmp_path / "a.html").read_text("utf-8")

    # The archive's draft of the game that was edited is not a like game.
    log.write_text(log.read_text().replace("id g1", "id first"))
    kula("report", log, "--game", "1", "--archive", "old.duckdb", "-o", "a.html")
    assert "1 turn, against 2 to 3 in the 2 like games" in (tmp_path / "a.html").read_text("utf-8")


def test_many_games_get_a_balance_report(kula, tmp_path):
    (tmp_path / "two.kula").write_text("players Ana, Ben\nend\nplayers Cy, Di\nend\n")
    done = kula("report", "two.kula", "-o", "a.html", "--jobs", "1")
    assert (done.returncode, done.stderr.strip()) == (0, "Wrote the balance report to a.html.")
    assert "two.kula" in (tmp_path / "a.html").read_text("utf-8")
