"""Choosing among the games that were opened."""

import os

import pytest

from dashboard.library import GameLink, Library
from dashboard.library.game_list import LIST_SIZE
from engine.problems import KulaError
from kula_log.archive import Archive


def game(name, *events):
    return "\n".join([f"title {name}", "players Ana, Ben", *events, ""])


def shown(library, link):
    library.refresh(now=True)
    return library.find(link).result.game


def link_to(library, log):
    library.refresh(now=True)
    return library.games_in(log, 1)[0].link


def archived_titles(library):
    library.refresh(now=True)
    return library.archive().result().sql("SELECT title FROM games ORDER BY 1")["title"].to_list()


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def opened(tmp_path_factory):
    def opened(path, archive=None):
        library = Library(path, archive, tmp_path_factory.mktemp("scratch"))
        library.refresh()
        return library

    return opened


def test_the_samples_open_on_a_game_with_a_board(opened):
    library = opened(None)
    header = shown(library, library.first()).header
    assert header.origin == "simulated"
    assert header.board


def test_a_collection_is_not_read_whole_and_hides_no_other_log(opened, logs):
    (logs / "friday.kula").write_text(game("Friday"))
    os.utime(logs / "friday.kula", (1, 1))
    (logs / "season.kula").write_text("".join(f"id g{n}\n{game(n)}note x\n" for n in range(300)))
    library = opened(logs)
    listed = library.game_list()
    assert (len(listed.games), listed.has_more) == (LIST_SIZE, True)
    assert next(iter(listed.games.values())).title == "Friday"
    assert library.first() == ("g0", "season.kula")
    assert shown(library, GameLink("g299")).title == "299"
    assert sorted(path.name for path in logs.iterdir()) == ["friday.kula", "season.kula"]


def test_an_edited_game_is_followed_though_its_id_changes(opened, logs):
    log = logs / "two.kula"
    log.write_text(game("One", "note a") + game("Two", "note a"))
    library = opened(log)
    _, second = library.game_list().games
    assert shown(library, second).title == "Two"
    log.write_text(game("One", "note a", "note b") + game("Two", "note a", "note fixed"))
    assert shown(library, second).events[-1].text == "fixed"
    assert library.archive().result().sql("SELECT count(*) FROM events").item() == 4


def test_a_link_to_a_deleted_game_does_not_open_its_neighbour(opened, logs):
    log = logs / "two.kula"
    log.write_text(game("One", "note a") + game("Two", "note a"))
    library = opened(log)
    first, _ = library.game_list().games
    assert shown(library, first).title == "One"
    log.write_text(game("Two", "note a"))
    with pytest.raises(KulaError, match=r"two\.kula has changed"):
        shown(library, first)


def test_a_bookmark_to_an_edited_log_outlasts_a_restart_or_says_why_not(opened, logs):
    (logs / "one.kula").write_text(game("One"))
    (logs / "two.kula").write_text(game("A", "note a") + game("B", "note a"))
    before = opened(logs)
    alone, among = link_to(before, logs / "one.kula"), link_to(before, logs / "two.kula")
    uploaded = link_to(before, before.uploads.paste(game("Pasted")))
    (logs / "one.kula").write_text(game("One", "note added"))
    (logs / "two.kula").write_text(game("A", "note b") + game("B", "note a"))

    after = opened(logs)
    found = after.find(alone)
    assert (found.result.events[0].text, found.guessed) == ("added", True)
    for link in (among, GameLink("0123456789abcdef"), GameLink("x", "../outside.kula")):
        with pytest.raises(KulaError, match='Editing a log that has no "id" line changes its id'):
            after.find(link)
    with pytest.raises(KulaError, match="only until the dashboard stops"):
        after.find(uploaded)
    after.uploads.paste(game("Pasted"))
    assert shown(after, uploaded).title == "Pasted"


def test_each_of_two_games_with_one_id_can_be_opened(opened, logs):
    for name in "ab":
        (logs / f"{name}.kula").write_text(f"id same\n{game(name)}")
    os.utime(logs / "a.kula", (1, 1))
    library = opened(logs)
    assert library.game_list().shares_id("same")
    assert [shown(library, link).title for link in library.game_list().games] == ["b", "a"]
    assert archived_titles(library) == ["a"]
    assert shown(library, GameLink("same")).title == "a"
    assert shown(library, library.link_from_archive("same")).title == "a"


def test_a_named_archive_is_filled_from_a_path_and_otherwise_only_read(opened, logs, tmp_path):
    (logs / "friday.kula").write_text(f"id friday\n{game('Friday')}")
    file = tmp_path / "kept.duckdb"
    opened(logs, file).archive().result()
    assert Archive(file).game("friday").title == "Friday"

    before = file.read_bytes()
    library = opened(None, file)
    assert shown(library, library.first()).title == "Friday"
    upload = link_to(library, library.uploads.add("../../up.kula", game("Upload").encode()))
    assert shown(library, upload).title == "Upload"
    library.archive().result()
    assert file.read_bytes() == before


def test_an_archive_is_known_under_any_name(opened, logs, tmp_path):
    (logs / "friday.kula").write_text(game("Friday"))
    Archive(tmp_path / "season.db").index(logs, jobs=1)
    library = opened(tmp_path / "season.db")
    assert shown(library, library.first()).title == "Friday"


@pytest.mark.parametrize("header", ["", "id same\n"])
def test_no_upload_or_paste_replaces_another(opened, logs, header):
    library = opened(logs)
    texts = [header + game(title) for title in "ABCD"]
    added = [library.uploads.add("friday.kula", text.encode()) for text in texts[:2]]
    added += map(library.uploads.paste, texts[2:])
    links = [link_to(library, log) for log in added]
    assert [shown(library, link).title for link in links] == list("ABCD")


def test_a_removed_upload_leaves_the_archive(opened, logs):
    library = opened(logs)
    draft, _ = (library.uploads.paste(game(title)) for title in ("Draft", "Final"))
    assert archived_titles(library) == ["Draft", "Final"]
    library.uploads.remove(draft)
    assert archived_titles(library) == ["Final"]


def test_a_score_sheet_may_be_pasted_or_uploaded_as_text(opened, logs):
    library = opened(logs)
    sheet = "turn\tplayer\tprestige\tvp\n1\tAna\t3\t5\n1\tBen\t2\t7\n"
    for log in (library.uploads.paste(sheet), library.uploads.add("sheet.txt", sheet.encode())):
        result = library.find(link_to(library, log)).result
        assert [(player.name, player.vp) for player in result.players] == [("Ana", 5), ("Ben", 7)]


def test_what_cannot_be_opened_is_refused_at_once(opened, tmp_path):
    (tmp_path / "text.duckdb").write_text("not an archive")
    with pytest.raises(KulaError, match="kula: No such file or folder"):
        opened(tmp_path / "missing.kula")
    with pytest.raises(KulaError, match=r"No such file or folder\. Make an archive"):
        opened(None, tmp_path / "missing.duckdb")
    with pytest.raises(KulaError, match=r"text\.duckdb"):
        opened(None, tmp_path / "text.duckdb")
