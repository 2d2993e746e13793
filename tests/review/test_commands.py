import json
import shlex
from pathlib import Path

import kula_log
from tests.postmortem.blunder import ENDS_TOO_SOON

SAMPLES = Path(__file__).parents[2] / "sample_logs"
SHORT = SAMPLES / "first-steps.kula"


def test_review_prints_one_object_with_a_chance_for_every_event(kula):
    printed = json.loads(kula("review", SHORT, "--json").stdout)
    assert [each["seq"] for each in printed["chances"]] == list(range(31))
    assert printed["chances"][-1]["players"] == {"Ana": 1, "Ben": 0, "Cy": 0}
    assert len(printed["hindsight"]) == 8
    assert {"seq", "player", "loss", "better"} <= printed["decisions"][0].keys()


def test_a_folder_with_a_broken_log_gets_what_can_be_said(kula, tmp_path):
    (tmp_path / "whole.kula").write_bytes(SHORT.read_bytes())
    (tmp_path / "broken.kula").write_text("players Ana, Ben\nAna gives Ben small fish\n")
    (tmp_path / "headless.kula").write_text("Ana gives Ben small fish\n")
    done = kula("review", ".", "--jobs", "1")
    assert done.returncode == 1
    assert "no-delivery" in done.stderr
    assert "the review stops before the error" in done.stdout
    assert "1 invented game, which is too few to tell" in done.stdout
    assert done.stdout.count("reconstruction") == 1


def test_review_opens_with_why_the_best_score_lost(kula, tmp_path):
    totals = "Ana +20 vp +2 prestige, Ben +1 prestige, Cy +21 vp"
    (tmp_path / "a.kula").write_text(f"players Ana, Ben, Cy\nadjust {totals}\nend\n")
    opening = kula("review", "a.kula").stdout.partition("Final standings")[0]
    assert "Cy had the best score, 21 against 20, but was eliminated" in opening


def test_a_better_move_that_leaves_the_game_unfinished_can_be_played_on(kula, tmp_path):
    (tmp_path / "a b.kula").write_text(ENDS_TOO_SOON)
    offer = kula("review", "a b.kula").stdout.partition("leaves the game unfinished")[2]
    commands = [shlex.split(line)[1:] for line in offer.splitlines() if "  kula " in line]
    done = [kula(*command) for command in commands]
    assert [each.returncode for each in done] == [0, 0]
    assert "from 200 games" in done[1].stdout


def test_branch_writes_nothing_for_an_illegal_line(kula, tmp_path):
    done = kula(
        "branch", SHORT, "--at", 15, "--instead", "Ana gives Ben large fish", "-o", "b.kula"
    )
    assert done.returncode
    assert "not-held" in done.stderr
    assert list(tmp_path.iterdir()) == []
    assert kula("branch", SHORT, "--at", 28, "--keep", "-o", "b.kula").returncode == 0
    assert kula_log.read(tmp_path / "b.kula").header.parent.seq == 28


def test_whatif_plays_on_where_the_log_runs_out(kula):
    done = kula("whatif", SHORT, "--set", "prestige_end=14", "--play-on", 5, "--json")
    chances = json.loads(done.stdout)["played_on"]["chances"]
    assert round(sum(chance["value"] for chance in chances.values()), 6) == 1


def test_the_last_row_of_chances_is_the_result_when_an_end_line_follows_the_rot(kula, tmp_path):
    log = "players Ana, Ben\nresume turn 1\nAna delivers to Tonga: +6 vp +2 prestige\nrot\nend\n"
    (tmp_path / "a.kula").write_text(log)
    assert "1 100% 0% the result" in " ".join(kula("review", "a.kula").stdout.split())
