import json
from textwrap import dedent

import pytest
from hypothesis import given

import kula_log
from kula_log.support.files import samples_folder
from tests.conftest import TABLE
from tests.engine.helpers import hand
from tests.strategies import odd_rules, played_games

# Ana is on 35 after turn 3 and 37 after turn 4. Ben leads on score until Ana's late 30 VP.
TWO_TURNS = """
    Ana has 33 prestige 10 vp
    Ben has 20 prestige 20 vp
    Ana delivers to Tonga
    Ana gives Ben bought small fish
    rot
    note between turns
    Ana delivers to Tonga: +30 vp
    Ana gives Cy bought small fish
    check Ana 37 prestige
    rot
    end the track
"""


@pytest.fixture
def rescore(play):
    return lambda text, **settings: kula_log.whatif(play(text).game, settings)


def test_nearer_end_stops_at_the_first_rot_that_reaches_it(rescore):
    what = rescore(TWO_TURNS, prestige_end=35)
    assert (what.rescored.status, what.rescored.turns, len(what.rescored.events)) == (
        "finished",
        3,
        3,
    )
    assert (what.recorded.winners, what.rescored.winners) == (["Ana"], ["Ben"])
    assert [player.score for player in what.rescored.players] == [40, 63, 0, 0]
    assert (what.winner_changes, what.changed) == (True, {"prestige_end": (37, 35)})


def test_end_that_the_log_did_not_reach_has_no_winner(rescore):
    what = rescore(TWO_TURNS, prestige_end=39)
    assert (what.rescored.status, what.rescored.winners, what.winner_changes) == (
        "unfinished",
        [],
        None,
    )


def test_end_line_counts_if_it_finished_the_recorded_game(rescore):
    what = rescore("Ana has 9 prestige 1 vp\nrot\nend bedtime", prestige_end=42)
    assert (what.rescored.end_cause, what.rescored.winners) == ("bedtime", ["Ana"])


def test_rot_keeps_its_stood_only_while_the_end_is_unchanged(rescore):
    played_on = "Ana has 40 prestige\nrot, stood\nrot"
    assert rescore(played_on, small_price=9).rescored.turns == 4
    assert rescore(played_on, prestige_end=39).rescored.turns == 3


def test_checks_are_ignored_and_moved_clauses_are_listed(rescore):
    what = rescore(TWO_TURNS, **{"points.gift_bought": 0, "small_fish_value": 4})
    assert what.rescored.problems == []
    assert [(m.player, m.reason, m.recorded, m.rescored) for m in what.moved] == [
        ("Ana", "gift_bought", 2, 0),
        ("Ben", "gift_value", 1, 2),
        ("Cy", "gift_value", 1, 2),
    ]


ANSWERED = """
    Ben has stale small shell
    Ana delivers to Tonga
    Ana gives Ben bought small fish
    Ben enhances shell
    Ben returns large shell
    Ana gives Cy large shell
    Cy returns bought small fish
"""


@pytest.mark.parametrize(("setting", "dropped"), [("returns", 3), ("enhance_returns", 2)])
def test_lacking_returns_are_dropped_with_their_enhancements(rescore, setting, dropped):
    what = rescore(ANSWERED, **{setting: False})
    assert what.dropped == dropped
    assert hand(what.rescored, "Ben") == ["stale small shell", "fresh small fish"]
    # Ana passed on an item that she now never gets. It is as stale as the recorded one.
    assert [(breach.seq, breach.code, breach.line) for breach in what.breaches] == [
        (5, "not-held", 14)
    ]
    assert hand(what.rescored, "Cy") == ["stale large shell"]


def test_dropped_kahuna_keeps_its_stated_changes(rescore):
    what = rescore(
        """
        Cy has kahuna at Tonga
        Ben builds kahuna at Fiji: -6 fish for kahuna
        Ben moves kahuna Fiji > Tonga
        Ana delivers to Tonga
        Ana gives Ben bought small shell
        Ana gives Cy bought small shell
        """,
        kahuna_limit=0,
    )
    assert (what.dropped, what.breaches) == (2, [])
    assert {(m.player, m.reason, m.recorded, m.rescored) for m in what.moved} == {
        ("Ana", "gift_kahuna", 2, 0),
        ("Ben", "gift_value_kahuna", 3, 0),
        ("Cy", "gift_value_kahuna", 3, 0),
    }


def test_paid_is_ignored_only_where_the_price_changed(rescore):
    what = rescore(
        """
        start 20 fish 20 shells
        Ana delivers to Tonga
        Ana gives Ben bought small fish, paying 7 shells
        Ben returns bought large shell, paying 17 fish
        """,
        small_price=9,
    )
    assert [(p.fish, p.shells) for p in what.rescored.players[:2]] == [(11, 20), (3, 20)]


@given(played_games())
def test_nothing_changed_gives_the_recorded_result(game):
    what = kula_log.whatif(game, {})
    assert (what.rescored.ledger, what.rescored.players) == (
        what.recorded.ledger,
        what.recorded.players,
    )
    assert (what.rescored.status, what.dropped, what.breaches) == (what.recorded.status, 0, [])


@given(played_games(), odd_rules())
def test_any_game_can_be_rescored_under_any_rules(game, rules):
    what = kula_log.whatif(game, rules)
    assert what.rescored.status != "broken"
    assert all(moved.recorded != moved.rescored for moved in what.moved)
    assert all(breach.seq in what.recorded_seqs for breach in what.breaches)


def test_command_tells_the_first_illegal_move(kula, tmp_path):
    (tmp_path / "a.kula").write_text(TABLE + "start 14 fish" + dedent(TWO_TURNS))
    told = kula("whatif", "a.kula", "--set", "small_price=8").stdout
    assert "small_price 7 → 8" in told
    assert "stop being legal in turn 4, at line 16 (cannot-afford)" in told
    assert "Ana still wins" in told
    assert "would have chosen otherwise" in told


def test_one_set_takes_several_pairs(kula):
    log = samples_folder() / "first-steps.kula"
    done = kula("whatif", "--set", "returns=false", "points.held=2", log, "--json")
    assert set(json.loads(done.stdout)["changed"]) == {"returns", "points.held"}


def test_command_uses_a_broken_log_up_to_its_error(kula, tmp_path):
    (tmp_path / "a.kula").write_text(TABLE + "Ana delivers to Tonga\nAna gives Di new big fish")
    done = kula("whatif", "a.kula", "--set", "prestige_end=39", "--json")
    both = json.loads(done.stdout)
    assert (done.returncode, both["recorded"]["status"], both["whatif"]["events"]) == (
        1,
        "broken",
        1,
    )
    assert "a.kula:9: error no-route" in done.stderr


def test_command_keeps_unlike_games_of_a_folder_apart(kula, tmp_path):
    for name in ("advanced-game.kula", "beginners-game.kula"):
        (tmp_path / name).write_bytes((samples_folder() / name).read_bytes())
    (tmp_path / "short.toml").write_text("prestige_end = 20")
    told = kula("whatif", ".", "--rules", "short.toml").stdout
    assert "1 invented game, 4 players, advanced" in told
    assert "1 invented game, 3 players, beginner" in told
    assert told.count("The end comes earlier in 1,") == 2


@pytest.mark.parametrize("setting", ["prestige_ned=39", "prestige_end=soon", "prestige_end"])
def test_command_refuses_a_bad_setting_before_reading(kula, setting):
    done = kula("whatif", "missing.kula", "--set", setting)
    assert (done.returncode, "prestige_end" in done.stderr) == (2, True)
