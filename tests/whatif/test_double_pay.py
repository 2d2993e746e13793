"""A clause that pays what the log already states is pointed out."""

import pytest

import kula_log
from kula_log.analysis.stated_payments import DoublePay, Echo
from kula_log.support.samples import samples_folder

TOLL = {"clauses.toll.on": "deliver", "clauses.toll.when": "mover", "clauses.toll.vp": "2"}


def echoes(result, settings=TOLL):
    return DoublePay().add(kula_log.whatif(result.game, settings)).echoes()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Ana delivers Fiji > Tonga: +2 vp for toll", [Echo("toll", "toll", 1, 1)]),
        ("Ana delivers Fiji > Tonga\nadjust Ana +2 vp", [Echo("toll", None, 1, 1)]),
        ("Ana delivers Fiji > Tonga: +3 vp", []),
        ("Ana delivers Fiji > Tonga: +2 prestige", []),
        ("Ana delivers Fiji > Tonga: Ben +2 vp", []),
        ("Ana delivers Fiji > Tonga: +2 vp\nBen delivers Samoa > Tonga: +1 vp", []),
    ],
)
def test_only_the_same_player_track_and_amount_most_of_the_time_count(play, lines, expected):
    assert echoes(play(lines)) == expected


def test_a_clause_that_the_table_played_with_is_not_doubted(play):
    result = play(
        """
        players Ana, Ben
        clause toll: on deliver, when mover, vp 2
        resume turn 3
        Ana delivers to Tonga: +2 vp
        """
    )
    assert result.players[0].vp == 4
    assert echoes(result, {"prestige_end": 30}) == []


def test_the_command_warns_once_for_a_season(kula):
    samples = samples_folder()
    season, rules = samples / "simulated-season.jsonl.gz", samples / "revisions/2007-09-12.toml"
    done = kula("whatif", season, "--rules", rules)
    (warning,) = [line for line in done.stderr.splitlines() if "paid twice" in line]
    assert 'The clause "visit"' in warning
    assert 'as "kahuna visit"' in warning
