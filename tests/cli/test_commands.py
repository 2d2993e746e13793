"""`replay`, `check`, `rules` and what all commands share, as real processes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import kula_log
from kula_log.formats.files import find_logs
from kula_log.support.files import samples_folder
from tests.conftest import TABLE

FIRST_STEPS = samples_folder() / "first-steps.kula"


def test_replay_tells_each_point_and_the_assumed_brackets_once(kula):
    told = kula("replay", FIRST_STEPS).stdout
    assert "Cy gives Ben a stale large shell." in told
    assert (
        "Cy +3 prestige (1 for giving a gift, 1 for giving a large item, 1 for giving to a" in told
    )
    assert (
        told.count("Ana wins if the multiplier rises every 10 prestige, but"),
        told.count("Invented game"),
    ) == (1, 1)


@pytest.mark.parametrize(
    ("stop", "events", "status"),
    [
        (("--turn", 0), 12, "unfinished"),
        (("--turn", 1), 20, "unfinished"),
        (("--event", 0), 0, "unfinished"),
        (("--turn", 99), 30, "finished"),
    ],
)
def test_replay_stops_where_asked(kula, stop, events, status):
    shown = json.loads(kula("replay", FIRST_STEPS, *stop, "--json").stdout)
    assert (shown["events"], shown["status"]) == (events, status)


def test_broken_game_is_shown_up_to_its_error(kula, tmp_path):
    (tmp_path / "a.kula").write_text(
        TABLE + "Ana delivers to Tonga: +2 vp\nAna gives Bea new big fish"
    )
    done = kula("replay", "a.kula", "--json")
    shown = json.loads(done.stdout)
    assert (done.returncode, shown["status"], shown["players"][0]["vp"]) == (1, "broken", 2)
    assert (
        done.stderr
        == 'a.kula:9: error unknown-player: "Bea" is not a player. Did you mean "Ben"?\n'
    )


def test_file_of_many_games_asks_which(kula, tmp_path):
    (tmp_path / "two.kula").write_text("players A1, B1\nrot\nid late\nplayers C1, D1\nrot")
    refused = kula("replay", "two.kula")
    assert (refused.returncode, "--game" in refused.stderr) == (2, True)
    for which in ("2", "late"):
        assert "C1, D1" in kula("replay", "two.kula", "--game", which).stdout


def test_one_bad_file_does_not_stop_check(kula, tmp_path):
    (tmp_path / "junk.jsonl").write_bytes(bytes(range(256)))
    done = kula(
        "check", "junk.jsonl", "gone.kula", samples_folder() / "table-mistakes.kula", "--json"
    )
    found = [(problem["severity"], problem["code"]) for problem in json.loads(done.stdout)]
    assert done.returncode == 1
    assert found[:2] == [("error", "unreadable")] * 2
    assert [code for _, code in found[2:]] == [
        "same-kind", "no-route", "check-failed", "played-on", "cannot-afford"
    ]  # fmt: skip


@pytest.mark.parametrize(
    "command",
    [
        "replay gone.kula",
        "check gone",
        "convert gone.kula a.jsonl",
        "whatif gone",
        "index gone",
        "sql gone.sql",
        "ask gone.sql",
        "ask seats gone",
        "ask seats --archive gone.duckdb",
    ],
)
def test_a_missing_path_has_one_wording(kula, command):
    done = kula(*command.split())
    said = done.stdout + done.stderr
    assert (done.returncode, said[:4]) == (1, "gone")
    assert ": No such file or folder." in said


@pytest.mark.skipif(sys.platform != "linux", reason="rests on Linux's limit to a path's length")
@pytest.mark.parametrize("command", ["check", "whatif"])
def test_a_folder_that_cannot_be_listed_is_not_passed_over(kula, tmp_path, monkeypatch, command):
    (tmp_path / "a.kula").write_text(TABLE)
    monkeypatch.chdir(tmp_path)
    for _ in range(17):  # too deep to list, which unlike a permission stops root too
        Path("d" * 250).mkdir()
        os.chdir("d" * 250)
    os.chdir(tmp_path)
    done = kula(command, ".")
    assert done.returncode == 1
    assert "This folder cannot be read" in done.stdout + done.stderr


def test_check_reports_two_different_games_with_one_id(kula, tmp_path):
    for name, last in (("a", "end"), ("b", "end"), ("c", "end early")):
        (tmp_path / f"{name}.kula").write_text(f"id one\nplayers Ana, Ben\n{last}")
    assert kula("check", "a.kula", "b.kula").returncode == 0
    assert kula("check", ".").stdout.startswith(
        "c.kula:1: error duplicate-id: A different game, at a"
    )


def test_warnings_fail_only_a_strict_check(kula):
    log = samples_folder() / "table-mistakes.kula"
    assert [kula("check", log, *flags).returncode for flags in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(("arguments", "code"), [(["schema"], 0), (["check", "missing.kula"], 1)])
def test_a_reader_that_has_had_enough_is_no_failure_and_hides_none(arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        command = [sys.executable, "-m", "kula_log", *arguments]
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE)
    assert (done.returncode, b"Error" in done.stderr) == (code, False)
    assert code or not done.stderr


def test_terminal_codes_and_markup_show_as_typed(kula, tmp_path):
    header = kula_log.Header(players=("[red]Ana[/red]", "\x1b[2JBen"), title=":smile: \x07")
    kula_log.write(kula_log.Game(header, [kula_log.Note("a\rb")]), tmp_path / "a.jsonl")
    told = kula("replay", "a.jsonl").stdout
    for shown in ("[red]Ana[/red]", r"\x1b[2JBen", r":smile: \x07", r"a\rb"):
        assert shown in told


def test_rules_shows_sources_and_a_rule_set_as_a_log_line(kula, tmp_path):
    rows = {row["setting"]: row for row in json.loads(kula("rules", "--json").stdout)}
    assert (rows["small_price"]["advanced"], rows["small_price"]["beginner"]) == (7, 5)
    assert rows["multiplier_steps"]["source"].startswith("assumed")
    (tmp_path / "mine.toml").write_text('base = "beginner"\n[points]\nheld = 2')
    assert "rules beginner, points.held 2" in kula("rules", "mine.toml").stdout


def test_help_is_free_of_python_types(kula):
    assert "..." not in kula("help").stdout.partition("Commands:")[2]
    shown = kula("help", "index").stdout
    assert shown.startswith("Usage: kula index [PATH...] [OPTIONS]")
    assert "<" not in shown


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("whatif --set pre", "prestige_end="),
        ("sweep --set pre", "prestige_end="),
        ("sweep --set bo", "bots="),
        ("simulate --bots me", "merchant"),
        ("tournament --bots taker,se", "taker,searcher"),
        ("simulate --rules beg", "beginner"),
        ("rules mo", "model"),
        ("ask sea", "seats"),
        ("ask --rules adv", "advanced"),
        ("ask --origin s", "simulated"),
        ("ask --include p", "partial"),
        ("sql --schema led", "ledger"),
    ],
)
def test_shell_completes_a_value(typed, wanted):
    asked = {"_KULA_COMPLETE": "complete_bash", "COMP_WORDS": f"kula {typed}"}
    asked["COMP_CWORD"] = str(len(typed.split()))
    command = [sys.executable, "-m", "kula_log"]
    offered = subprocess.check_output(command, env=os.environ | asked)
    assert offered.split() == [wanted.encode()]


def test_rule_set_may_be_spelt_as_in_a_log(kula):
    assert "rules beginner, prestige_end 39" in kula("rules", "beginner, prestige_end 39").stdout
    assert [kula("rules", bad).returncode for bad in ("beginer", "advanced, end 3")] == [2, 2]


def test_frames_read_a_log():
    assert kula_log.frames(FIRST_STEPS, "players")["players"]["player"].to_list() == [
        "Ana",
        "Ben",
        "Cy",
    ]


def test_version_and_shell_completion(kula):
    assert kula("--version").stdout.startswith("kula-log 0.")
    assert "--install-completion" in kula("--help").stdout


@pytest.mark.parametrize("log", list(find_logs([samples_folder()])), ids=lambda path: path.name)
def test_sample_is_whole_and_says_that_nobody_played_it(log):
    for game in kula_log.read_games(log):
        assert kula_log.replay(game).status == "finished"
        assert game.header.origin in ("invented", "simulated")
        assert game.header.origin in game.title.lower()


def test_no_heavy_library_loads_before_it_is_needed():
    program = (
        "import sys, kula_log; import kula_log.cli.main, kula_log.cli.logs, kula_log.cli.logs;"
        f"kula_log.replay(kula_log.read({str(FIRST_STEPS)!r}));"
        "print(*{'polars', 'duckdb', 'streamlit', 'jinja2', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


def test_every_public_name_can_be_imported():
    assert all(getattr(kula_log, name) is not None for name in kula_log.__all__)
