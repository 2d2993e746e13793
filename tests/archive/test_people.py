"""Who is one person, across spellings, aliases and the order of indexing."""

import shutil

import pytest

import kula_log
from kula_log import KulaError
from tests.archive.helpers import rows


def write(folder, *tables):
    for players in tables:
        number = len(list(folder.glob("*.kula")))
        text = f"id {number}\nplayers {players}\n"
        (folder / f"{number}.kula").write_text(text, encoding="utf-8")


def people(archive):
    return dict(rows(archive, "SELECT game_id || ' ' || player, person FROM players"))


def person_of(archive, *names):
    """Ask as a questionnaire would, whose column has a name that the archive uses too."""
    query = "SELECT person_of(person) FROM (SELECT unnest(?) AS person, unnest(?) AS n) ORDER BY n"
    return archive.sql(query, [list(names), list(range(len(names)))]).to_series().to_list()


def test_spellings_are_one_person_under_the_commonest(archive, logs):
    write(logs, "KAUI, Zoe", "Kau’i, Zoë", "Kauʻi, Søren", "Kau'i, Soren", "Dan A, Dana")
    archive.index(logs)
    assert set(people(archive).values()) == {"Kau'i", "Zoë", "Søren", "Dan A", "Dana"}
    write(logs, "Kaui, Zoe", "Kaui, Jean-Luc")
    archive.index(logs)
    assert person_of(archive, " kau`i ", "ZOË", "SOREN", "jean luc", "Zed", None) == [
        *("Kaui", "Zoe", "Søren", "Jean-Luc", None, None)
    ]
    assert [people(archive)[seat] for seat in ("0 KAUI", "1 Zoë")] == ["Kaui", "Zoe"]
    framed = kula_log.frames(sorted(logs.iterdir(), reverse=True), "players")["players"]
    assert framed.sort("game_id", "seat").equals(archive.sql("FROM players ORDER BY game_id, seat"))


def test_two_players_of_one_game_are_never_one_person(archive, logs):
    write(logs, "Zoe, Zoë", "ZOË, K", "K, Kaui")
    (logs / "people.toml").write_text('"Kauʻi" = ["k"]', encoding="utf-8")
    archive.index(logs)
    assert people(archive) == {
        "0 Zoe": "Zoe",
        "0 Zoë": "Zoë",
        "1 ZOË": "Zoë",
        "1 K": "Kauʻi",
        "2 K": "K (at a table with Kaui)",
        "2 Kaui": "Kauʻi",
    }
    assert person_of(archive, "zoe", "zoë", "Zoé", "K") == ["Zoe", "Zoë", None, "Kauʻi"]


def test_an_alias_file_counts_from_when_it_changes(archive, logs, tmp_path):
    (club := logs / "club").mkdir()
    write(club, "Annie, Ben")
    archive.index(club)
    (logs / "people.toml").write_text("“Ana” = “annie”\nBen = ['Benjamin']", encoding="utf-8")
    assert archive.index(club).files_read == 0
    assert person_of(archive, "Annie", "Benjamin") == ["Ana", "Ben"]
    assert kula_log.frames(club / "0.kula")["players"]["person"].to_list() == ["Ana", "Ben"]

    shutil.move(logs, tmp_path / "unplugged")
    (other := tmp_path / "other").mkdir()
    write(other, "Cy, Di")
    archive.index(other)
    assert people(archive)["0 Annie"] == "Ana"
    shutil.move(tmp_path / "unplugged", logs)
    (logs / "people.toml").unlink()
    archive.index(other)
    assert people(archive)["0 Annie"] == "Annie"


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        ('Ben = ["a"]', '"a" is claimed by both "Ana" and "Ben"'),
        ("Mary Ann = M", "with every name in quotes"),
        ('Ben = "B, Benjy"', '"Ben" needs a list'),
        ('Ben = ["B"', "Unclosed array"),
    ],
)
def test_a_faulty_alias_file_is_refused_at_its_line(archive, logs, second_line, cause):
    write(logs, "Ana, Ben")
    (logs / "people.toml").write_text(f'Ana = ["A"]\n{second_line}\n')
    with pytest.raises(KulaError, match=f"people.toml:2: .*{cause}"):
        archive.index(logs)


def test_a_players_tags_are_numbers_where_they_can_be():
    text = "players Ana, Ben\nabout Ben: a 4/5, b 3 games, c 2,5, d lots, e 2 years, f 0"
    tags = kula_log.frames(kula_log.parse(text), "player_tags")["player_tags"]
    assert tags["number"].to_list() == [4, 3, 2.5, None, None, 0]
