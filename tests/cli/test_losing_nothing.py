"""Commands do all of their work, spare their inputs, and exit with their true code."""

import os
import select
import signal
import subprocess
import sys

import pytest

import kula_log
from kula_log.cli.app import app
from tests.archive.helpers import log, wait_until

KULA = [sys.executable, "-m", "kula_log"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        yield closed


def run(*arguments):
    """Run a command in this process, and return its exit code."""
    return app(list(arguments), standalone_mode=False) or 0


def test_recording_goes_on_when_nobody_reads_the_replies(closed_pipe):
    lines = "players Ana, Ben\n" + "note hello\n" * 20 + "nonsense\nnote last\n"
    done = subprocess.run(
        [*KULA, "record", "a.kula"], input=lines.encode(), stdout=closed_pipe, stderr=closed_pipe
    )
    assert (done.returncode, len(kula_log.read("a.kula").events)) == (1, 21)


def test_a_closed_pipe_does_not_hide_a_strict_failure(closed_pipe, tmp_path):
    (tmp_path / "a.kula").write_text(log(1) + "nonsense\n")
    done = subprocess.run([*KULA, "index", "a.kula", "--strict"], stdout=closed_pipe, stderr=-1)
    assert (done.returncode, b"1 error" in done.stderr) == (1, True)


def test_an_endless_result_stops_when_its_reader_does(closed_pipe, tmp_path):
    (tmp_path / "a.kula").write_text(log(1))
    command = [*KULA, "sql", "FROM range(1000000000000)", "a.kula", "--format", "csv"]
    assert subprocess.run(command, stdout=closed_pipe, timeout=120).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="imitates Windows with Linux's epoll")
def test_a_pipe_that_is_closed_as_on_windows_is_no_failure():
    with select.epoll() as invalid:  # writing to it fails with EINVAL
        done = subprocess.run([*KULA, "schema"], stdout=invalid.fileno(), stderr=-1)
    assert (done.returncode, done.stderr) == (0, b"")


def test_redirected_names_are_utf8_whatever_the_code_page(tmp_path):
    (tmp_path / "a.kula").write_text("players Māui, Zoë\n", "utf-8")
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "Māui, Zoë" in subprocess.check_output([*KULA, "replay", "a.kula"], env=env).decode()


@posix_only
def test_a_signal_that_duckdb_swallows_still_gives_its_own_exit_code():
    program = """
import os, threading
from kula_log.archive.connections import connect
from kula_log.cli import main

def run(arguments, prog_name):
    with connect() as db:
        threading.Timer(0.2, os.kill, (os.getpid(), 15)).start()
        while True:  # short ones, since DuckDB may not look for signals during a long one
            db.execute("SET threads = 1; SELECT count(*) FROM duckdb_settings()")

main.app = run
main.main()
"""
    ended = subprocess.run([sys.executable, "-c", program], timeout=60)
    assert ended.returncode == 128 + signal.SIGTERM


@posix_only
def test_a_terminated_query_leaves_no_temporary_archive(tmp_path):
    (tmp_path / "a.kula").write_text(log(1))
    (temporary := tmp_path / "temporary").mkdir()
    command = [*KULA, "sql", "SELECT sum(range) FROM range(1000000000000)", "a.kula"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as query:
        try:
            wait_until(lambda: list(temporary.glob("*/games.duckdb")))
            query.terminate()
            assert query.wait(60) == 128 + signal.SIGTERM
        finally:
            query.kill()
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("source", ["logs/a.csv", "logs", "kula.duckdb"])
def test_a_result_never_replaces_a_log_that_was_queried(source, tmp_path):
    kula_log.write(kula_log.parse(log(1)), target := tmp_path / "logs" / "a.csv")
    if source == "kula.duckdb":
        kula_log.Archive().index("logs")
    with pytest.raises(kula_log.KulaError, match="is the input itself"):
        run("sql", "FROM games", source, "-o", "logs/../logs/a.csv", "--force")
    assert kula_log.read(target).header.players == ("Ana", "Ben")


def test_an_earlier_result_among_the_logs_may_be_replaced(tmp_path):
    (tmp_path / "a.kula").write_text(log(1))
    (tmp_path / "result.csv").write_text("n\n0\n")
    assert run("sql", "SELECT 7 AS n", ".", "-o", "result.csv", "--force") == 0
    assert (tmp_path / "result.csv").read_text("utf-8-sig") == "n\n7\n"


def test_two_games_with_the_same_players_are_piped_in_as_two(kula):
    games = [f"title {title}\nplayers Ana, Ben\nadjust Ana +1 vp\n" for title in ("One", "Two")]
    assert kula("record", "a.kula", stdin="".join(games)).returncode == 0
    again = kula("record", "a.kula", stdin="players Ana, Ben\nadjust Ana +1 vp\n")
    assert (again.returncode, "--new" in again.stderr) == (1, True)
    found = [(game.title, len(game.events)) for game in kula_log.read_games("a.kula")]
    assert found == [("One", 1), ("Two", 1)]


def test_a_late_header_line_is_refused_and_the_game_goes_on(kula):
    done = kula("record", "a.kula", stdin="players Ana, Ben\nnote a\ntitle X\nnote b\ntitle Y\n")
    assert (done.returncode, len(kula_log.read("a.kula").events)) == (1, 2)
    assert "title X" in done.stderr
    assert "title Y" in done.stderr


def test_a_setting_of_self_play_is_named_as_one():
    with pytest.raises(kula_log.KulaError, match="setting of self-play"):
        run("whatif", "a.kula", "--set", "kahuna_yield=1")


@pytest.mark.parametrize("name", ["a.kula", "a.jsonl", "a.csv"])
def test_a_game_is_chosen_by_its_id_before_its_place(name):
    kula_log.write(kula_log.parse(log(1, "3") + log(2, "1") + log(3, "77")), name)
    chosen = [kula_log.read(name, which).id for which in ("1", "2", "3", 1, 3, 77)]
    assert chosen == ["1", "1", "3", "3", "77", "77"]


@pytest.mark.parametrize("file", ["engine.py", "engine/__init__.py"])
def test_a_users_own_engine_is_named(file, tmp_path):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).touch()
    done = subprocess.run([sys.executable, "-c", "import kula_log"], stderr=-1, text=True)
    assert f"{os.path.normpath(file)} is in the way" in done.stderr


def test_on_windows_only_paths_are_expanded(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("kula_log.cli.app.SHELL_EXPANDS", False)
    monkeypatch.setenv("WORD", "changed")
    for vp in (1, 2):
        (tmp_path / f"[{vp}].kula").write_text(log(vp))
    run("sql", "SELECT count(*) AS n, '$WORD %WORD%' AS t FROM games", "[*].kula", "--json")
    assert '{"n":2,"t":"$WORD %WORD%"}' in capsys.readouterr().out
    monkeypatch.setattr(sys, "stdin", None)
    run("record", "new.kula", "--players", "Ana, Ben", "--title", "*")
    assert kula_log.read("new.kula").title == "*"
