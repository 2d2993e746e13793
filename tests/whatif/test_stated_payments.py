"""A clause that pays what the log already states is paid once, or is pointed out."""

import json

import pytest

import kula_log
from kula_log.analysis.stated_payments import DoublePay, Echo
from tests.release.surface import RELEASE_2

TOLL = {"clauses.toll.on": "deliver", "clauses.toll.when": "mover", "clauses.toll.vp": "2"}


def echoes(result, settings=TOLL):
    return DoublePay().add(result, kula_log.whatif(result.game, settings).rescored).echoes()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Ana delivers Fiji > Tonga: +2 vp for fee", [Echo("toll", "fee", 1, 1)]),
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


@pytest.mark.parametrize(
    ("line", "replaces", "vp"),
    [
        ("Ana delivers to Tonga: +5 vp for the Tolls", "", 2),
        ("Ana delivers to Tonga: +5 vp for toll, +1 vp for market", "", 3),
        ("Ana delivers to Tonga\nadjust Ana +? vp for toll", "", 2),
        ("Ana delivers to Tonga: +5 vp for toll and harbour fee", ["harbour fee"], 2),
        ("Ana delivers to Tonga: +5 vp for stroll", "", 7),
    ],
)
def test_a_new_clause_takes_the_place_of_the_changes_with_its_label(play, line, replaces, vp):
    what = kula_log.whatif(play(line).game, TOLL | {"clauses.toll.replaces": replaces})
    assert (what.rescored.known.total(0, "vp"), what.mixed) == (vp, ())


def test_a_toll_is_paid_once_and_a_mixed_label_gives_no_winner(kula):
    results = RELEASE_2 / "results"
    rules = "--rules", results / "toll.toml"
    assert "Ana still wins." in kula("whatif", results / "toll-stated.kula", *rules).stdout
    mixed = results / "toll-mixed-with-production.kula"
    assert "Line 9 states one amount" in kula("whatif", mixed, *rules).stdout
    told = json.loads(kula("whatif", mixed, *rules, "--json").stdout)
    assert (told["winner_changes"], told["whatif"]["winners"]) == (None, [])
    assert told["mixed_labels"] == [{"line": 9, "clause": "toll", "label": "toll and production"}]


def test_the_command_warns_once_for_many_games(kula, tmp_path):
    game = "players Ana, Ben\nresume turn {}\nAna delivers to Tonga: +2 vp for fee\n"
    (tmp_path / "two.kula").write_text(game.format(1) + game.format(2))
    settings = (f"{key}={value}" for key, value in TOLL.items())
    warned = kula("whatif", "two.kula", "--set", *settings).stderr
    assert (warned.count("paid twice"), 'replaces = "fee"' in warned) == (1, True)
