import os
import signal
import subprocess
import sys
import time
from textwrap import dedent

import pytest

import kula_log as k
from engine.selfplay.bots.bot import Bot, RandomBot
from engine.selfplay.model import HABITS, Model
from engine.selfplay.play import play_game
from engine.settings import values_of
from kula_log.simulation.setups import make_setup
from kula_log.simulation.simulate import simulate
from kula_log.support.files import samples_folder

QUICK = ("--bots", "random", "--set", "turn_cap=3")


def test_the_command_writes_logs_that_pass_a_strict_check(kula, tmp_path):
    (tmp_path / "house.toml").write_text('base = "beginner"\nprestige_end = 20\n')
    options = ("--rules", "house.toml", "--set", "returns=no", "--set", "least-bid=4")
    done = kula("simulate", "--games", 2, "--players", 5, "--seed", 9, "--out", "g", *options)
    assert "Wrote 2 simulated games" in done.stderr
    assert kula("check", "--strict", "g").returncode == 0

    header = k.read(tmp_path / "g/seed-9-game-00002.jsonl").header
    assert (header.origin, header.track_markets, len(header.board.islands)) == (
        "simulated",
        True,
        30,
    )
    assert header.rules == k.Rules(base="beginner", prestige_end=20, returns=False)
    assert header.start == k.Resources(Model().start_fish, Model().start_shells)
    run = header.simulation
    assert (run.seed, run.number, run.bots) == (9, 2, ("default",) * 5)
    assert Model(**run.model) == Model(least_bid=4)
    assert set(values_of(Model())) - set(run.model) == set(HABITS)  # so that ids stay as they were


def test_games_at_the_cap_are_counted_and_nothing_is_overwritten_unasked(kula, tmp_path):
    command = ("simulate", "--games", 3, "--out", "g", *QUICK)
    assert "3 stopped unfinished" in kula(*command).stderr
    first, _, last = sorted((tmp_path / "g").iterdir())
    first.unlink()
    last.write_text("mine")
    refused = kula(*command)
    assert (refused.returncode, "--force" in refused.stderr) == (1, False)
    assert (first.exists(), last.read_text()) == (False, "mine")
    assert kula(*command, "--force").returncode == 0
    assert k.read(last).header.simulation.number == 3


def test_a_seed_gives_the_same_games_whatever_the_workers_and_the_hash_seed(
    kula, tmp_path, monkeypatch
):
    for jobs in (1, 2):
        monkeypatch.setenv("PYTHONHASHSEED", str(jobs))
        bots = ("--bots", "searcher,default,generous,random", "--set", "turn_cap=3")
        kula("simulate", "--games", 10, "--jobs", jobs, "--out", jobs, *bots)
    one, two = ([path.read_bytes() for path in sorted((tmp_path / n).iterdir())] for n in "12")
    assert len(one) == 10
    assert one == two


def test_runs_with_other_seeds_share_no_game():
    runs = [simulate(4, seed=seed, bots="random", settings={"turn_cap": 1}) for seed in (1, 2, -1)]
    assert len({tuple(game.events) for run in runs for game in run}) == 12


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"settings": {"prestige_ned": 39}}, 'Did you mean "prestige_end"'),
        ({"settings": {"proa_prise": 3}}, 'Did you mean "proa_price"'),
        ({"settings": {"colours": 0}}, "from 1 to 10"),
        ({"settings": {"must_match": "perhaps"}}, "true or false"),
        ({"settings": {"least_bid": 1, "Least-Bid": 2}}, "set twice"),
        ({"settings": {"opening_passes": 16}}, "enough for 15 passes"),
        ({"settings": {"base": "beginner"}, "rules": k.Rules()}, "Keep one"),
        ({"players": 2}, "3 to 5"),
        ({"seed": 2**63}, "64 bits"),
        ({"games": 0}, "games cannot be"),
        ({"bots": "sercher"}, 'Did you mean "searcher"'),
        ({"bots": ["random"] * 5}, "5 bots cannot sit in 4 seats"),
        ({"bots": [print]}, "not a bot"),
        ({"bots": ""}, "No bot"),
    ],
)
def test_bad_arguments_are_refused_before_any_game(arguments, words):
    with pytest.raises(k.KulaError, match=words):
        simulate(**{"games": 1} | arguments)


def test_bad_usage_exits_2_and_writes_nothing(kula, tmp_path):
    assert kula("simulate", "--out", "g", "--set", "prestige_end=soon").returncode == 2
    assert list(tmp_path.iterdir()) == []


def test_a_bot_in_a_plain_script_plays_on_workers(tmp_path):
    script = """
        from engine.selfplay.bots.bot import Bot
        from kula_log.simulation.simulate import simulate

        class First(Bot):
            def choose(self, world):
                return world.options()[0]

        options = dict(bots=[First, "random"], settings={"turn_cap": 2})
        games = list(simulate(9, jobs=2, **options))
        assert games == list(simulate(9, jobs=1, **options))
        print(*games[8].header.simulation.bots)
    """
    (tmp_path / "mine.py").write_text(dedent(script))
    done = subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "First random random random\n", done.stderr


def test_a_bot_remembers_nothing_from_game_to_game():
    class Counting(RandomBot):
        def __init__(self):
            self.seen = []

        def choose(self, world):
            self.seen.append((world.state.header.simulation.number, world.player.name))
            assert len(set(self.seen)) == 1
            return super().choose(world)

    assert len(list(simulate(2, bots=Counting(), settings={"turn_cap": 1}))) == 2


def test_a_bot_that_breaks_the_rules_is_named():
    class Idle(Bot):
        def choose(self, world):
            return None

    with pytest.raises(
        k.KulaError, match=r'game 1 of seed 1, turn 0, the bot "Idle".*must explore'
    ):
        next(simulate(1, bots=Idle))


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_leaves_only_whole_games(tmp_path):
    command = [
        sys.executable,
        "-m",
        "kula_log",
        "simulate",
        "--games",
        "20000",
        "-j",
        "2",
        "-o",
        "g",
    ]
    with subprocess.Popen(
        [*command, *QUICK],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and len(list(tmp_path.glob("g/*.jsonl"))) < 3:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=120)
    assert (process.returncode, "Traceback" in errors, "Wrote" in errors) == (130, False, True)
    for path in (tmp_path / "g").iterdir():
        assert path.suffix == ".jsonl"
        assert "turn cap" in k.read(path).events[-1].text


@pytest.mark.parametrize("path", sorted(samples_folder().glob("simulated-*")), ids=lambda p: p.name)
def test_a_sample_can_be_played_again_from_its_header(path):
    game = next(k.read_games(path))
    run = game.header.simulation
    setup = make_setup(len(run.bots), run.model, run.bots, game.header.rules)
    assert play_game(setup, run.seed, run.number).events == list(game.events), (
        "The bots no longer play this game. If that is meant, write the samples again with"
        " python -m tests.selfplay.make_samples, and measure the docs' figures again."
    )
