"""Choosing among the games that were opened."""

import gzip
import os
import shutil
from pathlib import Path

import pytest

import kula_log
from dashboard.game_links import GameLink
from dashboard.library import LIST_SIZE, Library
from engine.problems import KulaError
from kula_log.archive import Archive, catalogue
from kula_log.archive.staging import only_indexer

FIXTURES = Path(__file__).parents[1] / "fixtures"


def game(name, *events):
    return "\n".join([f"title {name}", "players Ana, Ben", *events, ""])


def indexed(library):
    return library.archive(now=True).result()


def shown(library, link):
    return library.find(link).result.game


def link_to(library, log):
    return library.link_to(next(kula_log.read_games(log)))


def archived_titles(library):
    return indexed(library).sql("SELECT title FROM games ORDER BY 1")["title"].to_list()


def listed_titles(library):
    indexed(library)
    return [game.title for game in library.games().values()]


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def opened(tmp_path_factory):
    return lambda path, archive=None: Library(path, archive, tmp_path_factory.mktemp("scratch"))


def test_the_samples_open_on_a_game_with_a_board(opened):
    library = opened(None)
    header = shown(library, library.first()).header
    assert header.origin == "simulated"
    assert header.board


def test_a_collection_hides_no_other_log(opened, logs):
    (logs / "friday.kula").write_text(game("Friday"))
    os.utime(logs / "friday.kula", (1, 1))
    (logs / "season.kula").write_text("".join(f"id g{n}\n{game(n)}note x\n" for n in range(300)))
    library = opened(logs)
    assert listed_titles(library)[:5] == ["0", "1", "2", "Friday", "3"]
    assert (len(library.games()), library.has_more) == (LIST_SIZE, True)
    assert library.first() == ("g0", "season.kula")
    assert shown(library, GameLink("g299")).title == "299"
    assert shown(library, GameLink("g200", "season.kula")).title == "200"
    assert sorted(path.name for path in logs.iterdir()) == ["friday.kula", "season.kula"]


def test_an_edited_game_is_followed_though_its_id_changes(opened, logs):
    log = logs / "two.kula"
    log.write_text(game("One", "note a") + game("Two", "note a"))
    library = opened(log)
    indexed(library)
    _, second = library.games()
    assert shown(library, second).title == "Two"
    log.write_text(game("One", "note a", "note b") + game("Two", "note a", "note fixed"))
    assert shown(library, second).events[-1].text == "fixed"
    assert indexed(library).sql("SELECT count(*) FROM events").item() == 4


def test_a_link_to_a_deleted_game_does_not_open_its_neighbour(opened, logs):
    log = logs / "two.kula"
    log.write_text(game("One", "note a") + game("Two", "note a"))
    library = opened(log)
    indexed(library)
    first, _ = library.games()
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
    assert archived_titles(library) == ["a"]
    assert library.shared_ids == {"same": ["a.kula:1", "b.kula:1"]}
    assert [shown(library, link).title for link in library.games()] == ["b", "a"]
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


def test_any_game_of_a_long_upload_opens_though_the_archive_lacks_it(opened, logs, tmp_path):
    library = opened(logs, tmp_path / "kept.duckdb")
    text = "".join(game(n, "Ana sings" if n == 140 else "note x") for n in range(150))
    log = library.uploads.paste(text)
    told = library.uploads.logs[log]
    assert (told.games, told.broken, len(library.games())) == (150, 1, LIST_SIZE)
    assert shown(library, library.link_to(told.examples[0].game)).title == "140"
    assert archived_titles(library) == []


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


def test_the_first_game_does_not_wait_for_the_archive(opened, logs, tmp_path):
    for name in ("old", "new"):
        (logs / f"{name}.kula").write_text(f"id {name}\n{game(name)}")
    os.utime(logs / "old.kula", (1, 1))
    library = opened(logs, tmp_path / "kept.duckdb")
    with only_indexer(tmp_path / "kept.duckdb", None):
        library.archive()
        version = library.version()
        assert shown(library, library.first()).title == "new"
        assert shown(library, GameLink("old")).title == "old"
        (logs / "new.kula").write_text(f"id new\n{game('edited')}")
        assert shown(library, library.first()).title == "edited"
        assert not library.games()
    assert listed_titles(library) == ["edited", "old"]
    assert library.version() != version


def test_the_version_changes_only_with_the_logs_and_their_aliases(opened, logs):
    (logs / "a.kula").write_text(game("A"))
    library, versions = opened(logs), []
    for name, text in [("notes.md", "x"), ("notes.md", "y"), ("people.toml", '"Anna" = ["Ana"]')]:
        (logs / name).write_text(text)
        indexed(library)
        versions.append(library.version())
    assert versions[0] == versions[1] != versions[2]

    (logs / "people.toml").write_text("Anna")
    with pytest.raises(KulaError, match=r"people\.toml:1"):
        indexed(library)
    assert "people.toml:1" in library.fault
    assert shown(library, library.first()).title == "A"
    (logs / "people.toml").unlink()
    assert (archived_titles(library), library.fault) == (["A"], "")


@pytest.mark.parametrize(
    ("path", "deleted", "named"),
    [
        ("logs", "logs/a.kula", False),
        ("logs", "logs", False),
        ("logs/a.kula", "logs/a.kula", False),
        ("logs/a.kula", "logs/a.kula", True),
    ],
)
def test_a_deleted_log_is_gone_everywhere(opened, logs, tmp_path, path, deleted, named):
    (logs / "a.kula").write_text(f"id a\n{game('A')}")
    library = opened(tmp_path / path, tmp_path / "kept.duckdb" if named else None)
    found = library.find(library.first())
    assert archived_titles(library) == ["A"]
    (shutil.rmtree if deleted == "logs" else os.remove)(tmp_path / deleted)
    assert found.is_stale()
    for link in (found.link, GameLink("a")):
        with pytest.raises(KulaError, match='No game here has the id "a"'):
            library.find(link)
    assert archived_titles(library) == listed_titles(library) == []
    logs.mkdir(exist_ok=True)
    (logs / "a.kula").write_text(f"id a\n{game('Back')}")
    assert archived_titles(library) == [shown(library, found.link).title] == ["Back"]


def test_an_address_names_the_file_unless_the_log_states_an_id_of_its_own(opened, logs):
    (logs / "stated.kula").write_text(f"id stated\n{game('Stated')}")
    (logs / "hashed.kula").write_text(game("Hashed"))
    shutil.copy(FIXTURES / "v2/release/results/winner-above.csv", logs / "sheet.csv")
    sheet = kula_log.read(logs / "sheet.csv")
    assert sheet.id != sheet.digest
    library = opened(logs)
    assert len(listed_titles(library)) == 3
    assert [link.file for link in library.games() if library.id_is_enough(link)] == ["stated.kula"]


def test_a_link_reaches_only_the_logs_that_were_opened(opened, logs, tmp_path, symlink):
    for name in ("outside.kula", "logs/.hidden.kula", "logs/notes.md", "logs/a.kula"):
        (tmp_path / name).write_text(game(name))
    symlink(logs / "up", tmp_path)
    names = ["../outside.kula", str(tmp_path / "outside.kula"), "up/outside.kula", ".hidden.kula"]
    folder = opened(logs)
    for name in [*names, "notes.md", "\0", "x" * 5000]:
        with pytest.raises(KulaError, match="No game here"):
            folder.find(GameLink("x", name))
    with pytest.raises(KulaError, match="No game here"):
        opened(logs / "notes.md").find(GameLink("x", "a.kula"))


def test_an_overview_counts_each_different_game_under_the_path(logs, tmp_path):
    for name, text in {"a": game("A"), "copy": game("A"), "b": game("B", "Ana sings")}.items():
        (logs / f"{name}.kula").write_text(text)
    (tmp_path / "logs-too.kula").write_text(game("Elsewhere", "Ana sings"))
    archive = Archive(tmp_path / "kept.duckdb")
    archive.index(tmp_path, jobs=1)
    told = catalogue.overview(archive, logs.resolve())
    assert (told.games, told.broken, told.hinted) == (2, 1, 0)
    assert [result.errors[0].line for result in told.examples] == [3]


@pytest.mark.parametrize("release", ["v1/archive", "v2"])
def test_an_earlier_releases_archive_is_browsed_as_it_is(opened, tmp_path, release):
    stored = FIXTURES / release / "archive.db.gz"
    (file := tmp_path / "old.duckdb").write_bytes(before := gzip.decompress(stored.read_bytes()))
    library = opened(file)
    ids = sorted(Archive(file).sql("SELECT game_id FROM games")["game_id"])
    assert sorted(shown(library, link).id for link in library.games()) == ids
    assert catalogue.overview(indexed(library), None).games == len(ids)
    assert file.read_bytes() == before
