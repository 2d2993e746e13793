"""Choosing among the games that were opened."""

import os

import pytest

from dashboard.library import SHELF_SIZE, Library
from engine.problems import KulaError
from kula_log.archive import Archive


def game(name, *events):
    return "\n".join([f"title {name}", "players Ana, Ben", *events, ""])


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
    header = library.game(library.first()).header
    assert header.origin == "simulated"
    assert header.board


def test_a_collection_is_not_read_whole_and_hides_no_other_log(opened, logs):
    (logs / "friday.kula").write_text(game("Friday"))
    os.utime(logs / "friday.kula", (1, 1))
    (logs / "season.kula").write_text("".join(f"id g{n}\n{game(n)}note x\n" for n in range(300)))
    library = opened(logs)
    shelf = library.shelf()
    assert (len(shelf.entries), shelf.has_more) == (SHELF_SIZE, True)
    assert next(iter(shelf.entries.values())).title == "Friday"
    assert library.first() == "g0"
    assert library.game("g299").title == "299"
    assert sorted(path.name for path in logs.iterdir()) == ["friday.kula", "season.kula"]


def test_an_edited_game_is_followed_though_its_id_changes(opened, logs):
    log = logs / "two.kula"
    log.write_text(game("One", "note a") + game("Two", "note a"))
    library = opened(log)
    _, second = library.shelf().entries
    log.write_text(game("One", "note a", "note b") + game("Two", "note a", "note mended"))
    library.refresh(now=True)
    assert library.game(second).events[-1].text == "mended"
    assert library.archive().result().sql("SELECT count(*) FROM events").item() == 4


def test_two_games_with_one_id_are_reported(opened, logs):
    for name in "ab":
        (logs / f"{name}.kula").write_text(f"id same\n{game(name)}")
    (reason,) = opened(logs).shelf().refused
    assert 'has the id "same"' in reason


def test_a_named_archive_is_filled_from_a_path_and_otherwise_only_read(opened, logs, tmp_path):
    (logs / "friday.kula").write_text(f"id friday\n{game('Friday')}")
    file = tmp_path / "kept.duckdb"
    opened(logs, file).archive().result()
    assert Archive(file).game("friday").title == "Friday"

    before = file.read_bytes()
    library = opened(None, file)
    assert library.game(library.first()).title == "Friday"
    (upload,) = library.games_in(library.keep("../../up.kula", game("Upload").encode()))
    assert library.game(upload.game_id).title == "Upload"
    library.archive().result()
    assert file.read_bytes() == before


def test_an_archive_is_known_under_any_name(opened, logs, tmp_path):
    (logs / "friday.kula").write_text(game("Friday"))
    Archive(tmp_path / "season.db").index(logs, jobs=1)
    library = opened(tmp_path / "season.db")
    assert library.game(library.first()).title == "Friday"


def test_an_upload_replaces_only_one_of_the_same_name(opened, logs):
    library = opened(logs)
    for name, title in (("a+b.kula", "Draft"), ("a+b.kula", "One"), ("a&b.kula", "Two")):
        library.games_in(library.keep(name, game(title).encode()))
    assert sorted(entry.title for entry in library.shelf().entries.values()) == ["One", "Two"]


def test_what_cannot_be_opened_is_refused_at_once(opened, tmp_path):
    (tmp_path / "text.duckdb").write_text("not an archive")
    with pytest.raises(KulaError, match="kula: No such file or folder"):
        opened(tmp_path / "missing.kula")
    with pytest.raises(KulaError, match=r"No such file or folder\. Make an archive"):
        opened(None, tmp_path / "missing.duckdb")
    with pytest.raises(KulaError, match=r"text\.duckdb"):
        opened(None, tmp_path / "text.duckdb")
