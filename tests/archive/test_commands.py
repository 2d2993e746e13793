"""`kula index` and `kula sql`, as whole processes."""

import json
import os
import sys

import pytest

from tests.archive.helpers import log

TOTAL = "SELECT sum(amount) AS vp FROM ledger"
OVERWRITE = ("--format", "csv", "--force")


def test_index_counts_and_fails_only_if_strict_or_a_path_is_missing(kula, logs):
    (logs / "a.kula").write_text(log(1) + log(1) + log(2) + "nonsense\n")
    done = kula("index", "logs")
    assert done.returncode == 0
    assert done.stdout == (
        "2 added, 0 changed, 0 removed, 1 duplicated, 1 broken. kula.duckdb has 2 games.\n"
    )
    assert "a.kula:10: error unreadable" in done.stderr

    done = kula("index", "logs", "--strict", "--json")
    assert (done.returncode, json.loads(done.stdout)["broken"]) == (1, 1)
    done = kula("index", "log")
    assert (done.returncode, done.stderr) == (1, "log: No such file or folder.\n")


def test_sql_takes_a_query_a_file_or_standard_input(kula, archive, logs, tmp_path):
    (logs / "a.kula").write_text(log(1) + log(20))
    archive.index(logs)
    (tmp_path / "total.sql").write_text(f"-- Ana’s\n{TOTAL};", encoding="utf-16")
    assert kula("sql", f"{TOTAL}; SELECT ';' AS b").stdout == "vp\n--\n21\n\nb\n-\n;\n"
    assert json.loads(kula("sql", "--format", "json", stdin=TOTAL).stdout) == [{"vp": 21}]
    assert kula("sql", "total.sql", "-o", "total.csv").returncode == 0
    assert (tmp_path / "total.csv").read_text("utf-8-sig") == "vp\n21\n"


def test_a_table_is_aligned_however_its_rows_arrive(kula, samples):
    query = "SELECT 'a' AS word, 1 AS n UNION ALL SELECT 'longer', count(*) FROM games WHERE false"
    lines = kula("sql", query, samples.path).stdout.splitlines()
    assert lines == ["word    n", "------  -", "a       1", "longer  0"]


def test_sql_reads_logs_directly_and_spells_out_control_codes(kula, logs, tmp_path):
    (logs / "a.kula").write_text(log(4))
    done = kula("sql", "SELECT amount, chr(27) || '[2J' AS code FROM ledger", "logs")
    assert done.stdout.splitlines()[2].split() == ["4", "\\x1b[2J"]
    assert list(tmp_path.iterdir()) == [tmp_path / "logs"]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ([TOTAL], 1, 'Make one with "kula index'),
        (["SELECT", "1"], 2, "in quotes"),
        ([TOTAL, "-o", "kept.csv"], 1, "--force"),
        (["--schema", "gift"], 2, "gifts"),
        ([TOTAL, "--json", "--format", "csv"], 2, "not both"),
        ([TOTAL, "kept.csv", "--archive", "kula.duckdb"], 2, "not both"),
        (["--schema", "--export", "tables"], 2, "whole tables"),
        (["--export", "tables", "-o", "a.csv"], 2, "whole tables"),
    ],
)
def test_sql_says_what_to_do_instead(arguments, code, words, kula, tmp_path):
    (tmp_path / "kept.csv").touch()
    done = kula("sql", *arguments)
    assert (done.returncode, done.stdout) == (code, "")
    assert words in done.stderr


def test_an_archive_given_as_a_path_is_not_taken_for_a_broken_log(kula, archive, logs):
    (logs / "a.kula").write_text(log(1) + "end\n" + log(20) + "end\n")
    archive.index(logs)
    archive.path.rename(logs.with_name("season.duckdb"))
    assert json.loads(kula("sql", TOTAL, "season.duckdb", "--json").stdout) == [{"vp": 21}]
    assert "2 games: table" in kula("ask", "seats", "season.duckdb").stdout
    assert kula("sql", TOTAL, "season.duckdb", "logs").returncode == 2
    assert kula("sql", TOTAL, "season.duckdb", "-o", "season.duckdb", *OVERWRITE).returncode == 1


def test_the_schema_needs_no_archive(kula):
    shown = kula("sql", "--schema").stdout
    assert "ledger: A row for each change to a track." in shown
    assert "Who gave the item." in shown


@pytest.mark.skipif(os.name == "nt", reason="pexpect needs a POSIX terminal")
def test_the_prompt_completes_recalls_and_survives_mistakes(samples, tmp_path):
    import pexpect

    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    env = os.environ | home | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = ["-m", "kula_log", "sql", "--archive", str(samples.path)]
    with pexpect.spawn(sys.executable, arguments, env=env, encoding="utf-8", timeout=120) as prompt:

        def enter(keys, expected):
            prompt.expect_exact("sql>")
            prompt.send(keys)
            prompt.expect_exact(expected)

        enter("SELECT nothing;\r", "Binder Error")
        enter("SELECT 6 * 7 * 101\rFROM ledg\t", "er")
        prompt.send(" LIMIT 1;\r")
        prompt.expect_exact("4242")
        enter(".schema tags\r", "The tag's name.")
        enter(".quit\r", pexpect.EOF)
    assert prompt.exitstatus == 0
    (history,) = tmp_path.rglob("sql-history")
    assert "+FROM ledger LIMIT 1;" in history.read_text()


def test_indexing_only_a_missing_path_leaves_nothing_behind(kula, tmp_path):
    done = kula("index", "nowhere", "--archive", "new/games.duckdb")
    assert (done.returncode, done.stderr.strip()) == (1, "nowhere: No such file or folder.")
    assert not (tmp_path / "new").exists()
