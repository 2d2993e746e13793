"""`kula convert`, `kula template` and the hints of `kula check`."""

import pytest

import kula_log
from kula_log.analysis.checking import check_logs
from kula_log.formats.templates import write_template
from kula_log.support.files import samples_folder
from tests.formats.helpers import read

GOOD = "players Ana, Ben\nrot\n"


def test_convert_says_when_comments_are_lost(kula, tmp_path):
    (tmp_path / "a.kula").write_text(f"{GOOD}note #1 is text\nrot  # but this is a comment\n")
    assert "the first is on line 4" in kula("convert", "a.kula", "b.csv").stderr
    assert "Comments" not in kula("convert", "b.csv", "c.kula").stderr


@pytest.mark.parametrize("target", ["old.jsonl.gz", "old.xlsx"])
def test_a_failed_convert_leaves_everything_as_it_was(kula, tmp_path, target):
    files = {"a.kula": f"{GOOD}{GOOD}what?\n", target: "precious"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = kula("convert", "a.kula", target, "--force")
    assert (done.returncode, done.stderr.split(" error")[0]) == (1, "a.kula:5:")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_convert_never_writes_over_its_input(kula, tmp_path):
    (tmp_path / "a.kula").write_text(f"# mine\n{GOOD}")
    assert kula("convert", "a.kula", "./a.kula", "--force").returncode == 1
    assert (tmp_path / "a.kula").read_text() == f"# mine\n{GOOD}"


@pytest.mark.parametrize("name", ["a.kula", "a.csv", "a.xlsx", "scores.csv", "scores.xlsx"])
def test_a_template_is_a_game_that_has_not_begun(tmp_path, name):
    write_template(tmp_path / name, ["Mary Ann", "=Ben"], scores="scores" in name)
    result = kula_log.replay(kula_log.read(tmp_path / name))
    assert (result.status, result.events, result.problems) == ("unfinished", [], [])
    assert result.game.header.players == ("Mary Ann", "=Ben")


def test_the_examples_in_a_template_can_be_read(kula, tmp_path):
    assert kula("template", "a.csv", "--players", "Cy Di").returncode == 0
    text = (tmp_path / "a.csv").read_text("utf-8-sig")
    rows = [row.replace("# ", "") for row in text.splitlines() if "example" not in row]
    assert len(read("\n".join(rows), "a.csv").events) == 11
    assert kula("template", "a.csv").returncode == 1  # it is there already


def test_a_hint_is_not_a_problem(kula, tmp_path):
    lines = ("Fiji > Rarotonga", "Niue > Rarotonga", "Samoa > Raratonga")
    (tmp_path / "a.kula").write_text(
        "players Ana, Ben, Cy\n"
        + "".join(map("{} explores {}\n".format, ["Ana", "Ben", "Cy"], lines))
    )
    done = kula("check", "a.kula", "--strict")
    assert (done.returncode, done.stdout) == (0, "")
    assert (
        'a.kula:4: hint doubtful-island: Is "Raratonga" (1 use) a slip for "Rarotonga"'
        in done.stderr
    )


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        *(("Tonga", slip, True) for slip in ("Tnoga", "Tonag", "Tongaa", "Tona")),
        ("Fiji", "Fij", True),
        ("Bora Bora", "Borabora", True),
        ("Hawai'i", "Hawaii", True),
        *(("Tonga", real, False) for real in ("Tongareva", "Tongatapu", "Tongoa", "Rarotonga")),
        ("Hawai'i", "Savai'i", False),
        ("Niue", "Niau", False),
        ("Reef 1", "Reef 2", False),
        ("Isle A", "Isle B", False),
    ],
)
def test_which_islands_look_like_one(one, other, alike):
    text = f"players Ana, Ben\nAna explores Rapa > {one}\nBen explores Rapa > {other}"
    assert len(read(text, "a.kula").source.hints) == alike
    assert not read(f"islands Rapa, {one}, {other}\n{text}", "a.kula").source.hints


def test_running_prestige_that_falls_gets_a_hint():
    sheet = "running totals\nturn,Ana,Ben\n1,4/1,3/1\n2,3/9,12/9"
    assert "a.csv:4: hint falling-total: Ana's prestige" in str(
        read(sheet, "a.csv").source.hints[0]
    )


def test_the_samples_get_no_hints():
    assert [hint for each in check_logs([samples_folder()]) for hint in each.hints] == []
