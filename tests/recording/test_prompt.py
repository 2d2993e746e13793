"""`kula record`, through a real terminal and through a pipe."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest
from msgspec import structs

import kula_log as k
from kula_log.recording.prompt import PromptSession
from kula_log.support.files import samples_folder

POSITION = """# Ana, Ben and Cy have a route at Tonga.
players Ana, Ben, Cy, Di
rules advanced, prestige_end 5
resume turn 3
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
Cy has route Niue > Tonga
Di has route Fiji > Samoa
"""
EXCHANGE = "a d r f t 2v\ng b bls\nr bsf\n"


@pytest.fixture
def log(tmp_path):
    (tmp_path / "friday.kula").write_text(POSITION)
    return tmp_path / "friday.kula"


@pytest.fixture
def terminal(tmp_path):
    """Start the recorder on a terminal. `enter` presses keys and waits for these replies."""
    if sys.platform == "win32":
        pytest.skip("pexpect has no terminal on Windows")
    import pexpect

    class Terminal(pexpect.spawn):
        def enter(self, keys, *replies):
            self.send(keys.replace("\n", "\r"))
            for reply in replies:
                self.expect_exact(reply)

        def ready(self):
            self.expect_exact("\x1b[?2004h")  # each prompt turns on bracketed paste

    def start(*arguments):
        env = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "KULA_DEBUG": "1", "PYTHONUTF8": "1"}
        child = Terminal(
            sys.executable,
            ["-m", "kula_log", "record", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | env,
            encoding="utf-8",
            dimensions=(40, 200),
            timeout=120,
        )
        children.callback(child.close, force=True)
        child.ready()
        return child

    with ExitStack() as children:
        yield start


def lines(log):
    return [line.partition("] ")[2] for line in log.read_text().splitlines() if line[:1] == "["]


def test_a_delivery_with_a_gift_and_a_return_takes_30_keys_and_survives_a_kill(terminal, log):
    scribe = terminal(log)
    assert len(EXCHANGE) <= 30
    scribe.enter(EXCHANGE, "Ana +3 prestige", "Ben +5 VP", "Now: Ben 2 prestige, 5 VP; Ana 4")
    scribe.kill(signal.SIGKILL)
    scribe.wait()
    assert lines(log) == [
        "Ana delivers red Fiji > Tonga: +2 vp",
        "Ana gives Ben bought large shell",
        "Ben returns bought small fish",
    ]

    scribe = terminal(log)
    scribe.enter("u\n", "Taken back: Ben returns", "Move back: Ben -2 prestige")
    scribe.kill(signal.SIGKILL)
    assert len(lines(log)) == 2
    assert log.read_text().startswith(POSITION)


def test_a_first_sitting(terminal, tmp_path):
    scribe = terminal("new.kula")
    scribe.enter("players Ana, Ben\n", "Opening: Ana explores next")
    scribe.enter("e fiji tonga\n", "Ana explores Fiji > Tonga")
    scribe.ready()
    scribe.enter("b e To\t", "nga")
    scribe.enter("samoa\n", "Ben explores Tonga > Samoa")
    scribe.enter("a d r t\ng b sf\n", "error not-held", "Let it stand?")
    assert len(lines(tmp_path / "new.kula")) == 3
    scribe.enter("y\n", "Ana gives Ben small fish, stood")
    scribe.enter("s\n", "Prestige", "fresh small fish")
    scribe.enter("?\n", "Never use adjust")
    scribe.ready()
    scribe.enter("half a li\x03")
    scribe.ready()
    scribe.enter("\x04", "kula report new.kula")
    assert scribe.wait() == 0
    assert [player.prestige for player in k.replay(k.read(tmp_path / "new.kula")).players] == [1, 0]


def test_a_scribe_is_shown_what_another_wrote_before_adding_to_it(terminal, kula, log):
    scribe = terminal(log)
    kula("record", log, stdin="rot\n")
    scribe.enter("rot\n", "changed by someone else", "] rot", "Turn 4")
    scribe.enter("note agreed\nq\n", "Saved.")
    assert lines(log) == ["rot", "note agreed"]


@pytest.mark.parametrize("name", ["copy.kula", "copy.jsonl"])
def test_a_whole_log_piped_in_gives_the_same_game(kula, tmp_path, name):
    sample = samples_folder() / "table-mistakes.kula"
    assert kula("record", name, stdin=sample.read_text("utf-8")).returncode == 0
    copy, original = k.read(tmp_path / name), k.read(sample)
    assert structs.replace(copy.header, date=original.header.date) == original.header
    assert [structs.replace(event, time=None) for event in copy.events] == original.events


def test_a_program_is_answered_line_by_line_while_its_pipe_stays_open(log):
    command = [sys.executable, "-m", "kula_log", "record", log]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as recorder:
        watchdog = threading.Timer(120, recorder.kill)
        watchdog.start()
        recorder.stdin.write(b"note caf\xe9\r\n")
        recorder.stdin.flush()
        confirmed = any(line.startswith(b"note caf") for line in recorder.stdout)
        watchdog.cancel()
        assert confirmed
        assert k.read(log).events[0].text == "café"


def test_options_begin_a_log_and_never_change_one(kula, tmp_path):
    options = "--players", "Ana, Mary Ann", "--rules", "beginner", "--set", "prestige_end=39"
    for _ in range(2):
        assert kula("record", "a.kula", *options, "--title", "Hi", stdin="note x").returncode == 0
    game = k.read(tmp_path / "a.kula")
    assert (game.header.players, game.title, len(game.events)) == (("Ana", "Mary Ann"), "Hi", 2)
    assert game.header.rules == k.Rules(base="beginner", prestige_end=39)

    assert kula("record", "a.kula", "--players", "Cy, Di").returncode == 2
    assert kula("record", "a.kula", stdin="players Cy, Di\nrot\n").returncode == 1
    assert k.read(tmp_path / "a.kula") == game
    kula("record", "a.kula", "--new", stdin="players Cy, Di\n")
    assert [found.title for found in k.read_games(tmp_path / "a.kula")] == ["Hi", "Cy, Di"]


def test_the_offer_to_let_a_line_stand_does_not_swallow_the_next(kula, log):
    done = kula("record", log, stdin="a d r t\ng d bsf\ng b bsf\ny\n")
    assert done.returncode == 1
    assert "stdin:2: Not written: Ana gives Di bought small fish\nerror no-route" in done.stderr
    assert lines(log) == ["Ana delivers red to Tonga", "Ana gives Ben bought small fish"]


def test_the_table_may_play_on_after_the_rot_that_would_finish(kula, log):
    done = kula("record", log, stdin=EXCHANGE + "g c bsf\nrot\na d r t\n")
    assert "Ana reached the Prestige Track's end at 5" in done.stdout
    assert 'If the table plays on, type "stood"' in done.stdout
    assert "game-over" in done.stderr
    assert kula("record", log, stdin="stood\na d r t\n").returncode == 0
    assert lines(log)[-2:] == ["rot, stood", "Ana delivers red to Tonga"]


def test_a_line_keeps_its_own_time(kula, log):
    kula("record", log, stdin="[19:42] note Ana has left\n")
    assert k.read(log).events == [k.Note("Ana has left", time="19:42")]


def test_adjusting_points_brings_a_warning(kula, log):
    done = kula("record", log, stdin="ad a +4f\nad a +1p\n")
    assert done.stdout.count("would count twice") == 1


@pytest.mark.parametrize(
    ("arguments", "code", "advice"),
    [
        (["a.xlsx"], 2, "Record into a.kula"),
        (["a.jsonl.gz"], 2, "Record into a.kula"),
        (["a.kula"], 1, "--players"),
        (["a.kula", "--players", "Ana"], 2, "2 to 6 players"),
    ],
)
def test_a_refusal_says_what_to_do_and_makes_no_file(kula, tmp_path, arguments, code, advice):
    done = kula("record", *arguments)
    assert (done.returncode, list(tmp_path.iterdir())) == (code, [])
    assert advice in done.stderr


def test_a_time_means_at_the_prompt_what_it_does_in_a_log(log):
    scribe = PromptSession(log, k.Recorder(log), k.read(log).header, another=False, watching=True)
    assert scribe.take("[19:42] turn 3") == []
    assert "This time has no event" in scribe.take("[19:42]")[0].text
    assert log.read_text() == POSITION
    scribe.take("[19:42] title Friday")
    assert k.read(log).header.title == "Friday"


@pytest.mark.parametrize("refused", ["Anna delivers to Samoa", "a d samoa 2 bananas"])
def test_a_piped_gift_does_not_join_the_delivery_before_a_refused_one(refused, kula, tmp_path):
    lines = (
        *("players Ana, Ben", "resume turn 3", "Ben has route Samoa > Tonga"),
        *("Ana delivers to Tonga", refused, "Ana gives Ben bought small fish"),
        *("Ana delivers to Samoa", "Ana gives Ben bought large shell"),
    )
    done = kula("record", "a.kula", stdin="\n".join(lines))
    assert "stdin:6: Not written: Ana gives Ben bought small fish\nThe delivery" in done.stderr
    (gift,) = k.replay(k.read(tmp_path / "a.kula")).gifts
    assert (gift.island, gift.item.kind) == ("Samoa", "shell")
