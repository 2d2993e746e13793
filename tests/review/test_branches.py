from pathlib import Path

import pytest

import kula_log
from kula_log import KulaError, branch, replay

SAMPLES = Path(__file__).parents[2] / "sample_logs"


@pytest.fixture(scope="module")
def short():
    """Event 22 is Cy's enhancement, 23 its gift to Ben, and 24 Ben's return."""
    return replay(kula_log.read(SAMPLES / "first-steps.kula"))


@pytest.mark.parametrize("extension", ["kula", "jsonl", "csv", "xlsx"])
def test_a_branch_names_its_parent_in_every_format(short, tmp_path, extension):
    made = branch(short, 15, "ana gives cy bought large fish")
    kula_log.write(made, tmp_path / f"branch.{extension}")
    read = kula_log.read(tmp_path / f"branch.{extension}")
    assert read == made
    assert read.id != short.game.id
    assert (read.header.parent.id, read.header.parent.seq) == (short.game.id, 15)
    assert read.header.origin == "invented"
    assert list(read.events) == [
        *short.events[:14],
        kula_log.Gift("Ana", "Cy", "fish", "large", "bought"),
    ]


def test_a_branch_of_a_simulated_game_is_simulated_and_knows_its_brackets():
    made = branch(replay(next(kula_log.simulate(1, jobs=1))), 60, "note Another way", insert=True)
    assert (made.header.origin, replay(made).known.assumes_brackets) == ("simulated", False)


def test_keeping_the_rest_is_hindsight(short):
    for move in kula_log.review(short).hindsight:
        kept = replay(branch(short, move.seq, keep=True))
        assert (kept.status, tuple(kept.winners)) == (move.status, move.winners)
        assert [p.vp for p in kept.players] == [p.vp for p in move.players]


def test_an_enhancement_stays_only_if_its_item_is_given(short):
    def enhances(line):
        return any(event.type == "enhance" for event in branch(short, 23, line).events)

    assert enhances("Cy gives Ana large shell")
    assert not enhances("Cy gives Ana small shell")


def test_an_illegal_line_is_explained(short):
    with pytest.raises(KulaError, match="error not-held: Ana holds no large fish"):
        branch(short, 15, "Ana gives Ben large fish")
    with pytest.raises(KulaError, match="unreadable"):
        branch(short, 15, "Ana juggles")
    with pytest.raises(KulaError, match="event 1 to 31"):
        branch(short, 32)


def test_bots_finish_a_branch_under_other_rules_the_same_way_for_a_seed(short):
    made = branch(short, 31, play=True, settings={"prestige_end": 20}, seed=3)
    result = replay(made)
    assert (result.status, result.header.origin) == ("finished", "simulated")
    assert result.turns > short.turns
    assert made == branch(short, 31, play=True, settings={"prestige_end": 20}, seed=3)


def test_questions_leave_branches_out(short):
    with kula_log.temporary_archive([short.game, branch(short, 28, insert=True)]) as archive:
        census = kula_log.ask(archive, "length").census
    assert (sum(census.groups.values()), census.left_out["branched"]) == (1, 1)
