"""Each table's rows for the games that tests/questions/playtests.py scores on paper."""

import gc
from collections import Counter
from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings, strategies as st

import kula_log
from kula_log import Deliver, Explore, Game, Header
from kula_log.support.files import samples_folder
from kula_log.tables import TABLES
from tests.questions.playtests import BROKEN, FRIDAY, RULES, SUNDAY
from tests.strategies import played_games


def rows(result, table, columns):
    return kula_log.frames(result, table)[table].select(columns.split()).rows()


@pytest.fixture
def friday(play):
    return play(FRIDAY)


@pytest.fixture
def sunday(play):
    return play(SUNDAY)


def test_games(friday, sunday):
    assert rows(friday, "games", "title date origin ruleset prestige_end player_count") == [
        ("Friday", date(2026, 3, 13), "table", RULES, 6, 3)
    ]
    columns = "status turns events partial end_cause winners tracks_resources colours bots"
    assert rows(friday, "games", columns) + rows(sunday, "games", columns) == [
        ("finished", 3, 17, False, "prestige", "Ben", True, 2, None),
        ("finished", 2, 13, False, "markets ran out", "Ana", False, 1, None),
    ]


def test_players(friday, sunday):
    assert rows(friday, "players", "seat player prestige vp fish shells multiplier score") == [
        (1, "Ana", 3, 2, 20 - 2 + 4 - 7, 20, 1, 2),
        (2, "Ben", 4, 13, 20, 10, 2, 26),
        (3, "Cy", 7, 9, 20 + 4 - 7, 3, 2, 18),
    ]
    columns = "rank eliminated won win_share kahuna gifts returns first_gift_turn last_build_turn"
    assert rows(friday, "players", columns) == [
        (3, True, False, 0, 0, 1, 0, 1, None),
        (1, False, True, 1, 1, 1, 1, 3, 1),
        (2, False, False, 0, 0, 1, 1, 2, None),
    ]
    assert rows(sunday, "players", "fish shells") == [(None, None)] * 3


def test_events(friday, sunday, play):
    columns = "seq turn type player island colour amount detail"
    found = rows(friday, "events", columns)
    assert [found[seq - 1] for seq in (1, 5, 8, 9, 11)] == [
        (1, 1, "market", None, "Tonga", "red", 2, None),
        (5, 1, "build", "Ben", "Tonga", None, None, "kahuna"),
        (8, 1, "rot", None, None, None, None, None),
        (9, 2, "deliver", "Cy", "Samoa", "blue", None, None),
        (11, 2, "reciprocate", "Ben", None, None, None, None),
    ]
    assert rows(sunday, "events", "type detail")[-1] == ("end", "markets ran out")
    stood = play(
        "players Ana, Ben\nnote hello\n\nAna delivers to Fiji\nAna gives Ben small fish, stood"
    )
    assert rows(stood, "events", "line stood detail") == [
        (2, False, "hello"),
        (4, False, None),
        (5, True, None),
    ]


def test_ledger(friday):
    found = rows(friday, "ledger", "seq turn player track amount reason why counterparty")
    assert {row[1:] for row in found if row[0] in (11, 12)} == {
        (2, "Ben", "prestige", 1, "return", None, "Cy"),
        (2, "Cy", "prestige", 1, "answered", None, "Ben"),
        (2, "Cy", "vp", 1, "return_value", None, "Ben"),
        (2, "Cy", "vp", -2, "adjust", "cash-in", None),
        (2, "Cy", "fish", 4, "adjust", "cash-in", None),
    }


def test_gifts(friday, sunday):
    assert rows(
        friday, "gifts", "seq giver recipient island item value stale bought to_kahuna"
    ) == [
        (7, "Ana", "Ben", "Tonga", 1, 3, False, True, True),
        (10, "Cy", "Ben", "Samoa", 2, 11, False, True, False),
        (11, "Ben", "Cy", "Samoa", 1, 3, True, False, False),
        (15, "Ben", "Cy", "Tonga", 2, 11, True, False, False),
        (16, "Cy", "Ben", "Tonga", 3, 3, False, True, True),
    ]
    columns = "is_return answers answered_by cost giver_prestige recipient_prestige recipient_vp"
    assert rows(friday, "gifts", f"{columns} recipient_rank recipient_out") == [
        (False, None, None, 7, 3, 0, 3, 1, False),
        (False, None, 11, 17, 3, 0, 6, 2, True),
        (True, 10, None, 0, 1, 1, 1, 3, True),
        (False, None, 16, 0, 2, 0, 5, 1, False),
        (True, 15, None, 7, 3, 1, 3, 3, True),
    ]
    assert rows(sunday, "gifts", "kind size enhanced cost")[-1] == ("shell", "large", True, 11)


def test_a_resumed_logs_first_gifts_see_the_starting_position(play):
    result = play("Ana has 5 prestige\nAna delivers to Tonga\nAna gives Ben bought small fish")
    assert rows(result, "gifts", "turn recipient_rank recipient_out") == [(3, 2, True)]


def test_standings(friday):
    assert rows(friday, "standings", "turn player prestige vp projected_score rank eliminated")[
        :6
    ] == [
        (1, "Ana", 3, 2, 2, 1, False),
        (1, "Ben", 0, 3, 3, 2, True),
        (1, "Cy", 0, 0, 0, 3, True),
        (2, "Ana", 3, 2, 2, 2, False),
        (2, "Ben", 1, 9, 9, 3, True),
        (2, "Cy", 4, 4, 8, 1, False),
    ]


def test_kula(friday, sunday):
    columns = "item kind size first_holder seq times_given enhanced last_holder discarded_turn"
    assert rows(friday, "kula", columns) == [
        (1, "fish", "small", "Ana", 7, 2, False, "Cy", 2),
        (2, "shell", "large", "Cy", 10, 2, False, "Cy", 3),
        (3, "fish", "small", "Cy", 16, 1, False, "Ben", None),
    ]
    assert rows(sunday, "kula", columns)[0] == (1, "shell", "large", "Ana", 5, 2, True, "Cy", 2)


def test_routes_deliveries_and_legs(sunday):
    assert rows(sunday, "routes", "seq player from_island to_island")[1] == (
        2,
        "Ben",
        "Samoa",
        "Tonga",
    )
    columns = "seq player from_island to_island legs own_legs rival_legs gifts returns"
    assert rows(sunday, "deliveries", columns) == [
        (4, "Ana", "Fiji", "Samoa", 2, 1, 1, 1, 1),
        (8, "Cy", None, "Tonga", 0, 0, 0, 0, 0),
        (9, "Ben", "Samoa", "Tonga", 1, 1, 0, 1, 0),
    ]
    assert rows(sunday, "legs", "seq leg from_island to_island owner")[:2] == [
        (4, 1, "Fiji", "Tonga", "Ana"),
        (4, 2, "Tonga", "Samoa", "Ben"),
    ]


def test_a_leg_belongs_to_whoever_had_the_route_at_the_time(play):
    result = play("""
        Ana delivers Niue > Samoa
        Ben explores Samoa > Niue
        Ana delivers Niue > Samoa
        Cy explores Niue > Samoa
        Cy delivers Niue > Samoa > Tonga
        Di delivers Samoa > Niue
    """)
    assert rows(result, "legs", "owner") == [(None,), ("Ben",), ("Cy",), ("Ben",), ("Ben",)]
    assert rows(result, "routes", "seq turn player")[0] == (0, 3, "Ana")


def test_a_route_explored_over_and_over_has_one_owner_for_each_leg():
    # Joining every claim to every leg would take 900 million rows.
    explore, deliver = Explore("Ben", ("Fiji", "Tonga")), Deliver("Ana", ("Tonga", "Fiji") * 500)
    events = [explore] * 9_000 + [deliver] * 100
    game = Game(Header(players=("Ana", "Ben")), events)
    owners = kula_log.frames(game, "legs")["legs"]["owner"]
    assert owners.value_counts().rows() == [("Ben", 100 * 999)]


def test_frames_are_freed_without_waiting_for_the_garbage_collector(friday):
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        kula_log.frames(friday)
        gc.collect()
        assert not any(isinstance(each, pl.DataFrame) for each in gc.garbage)
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


def test_flows(friday):
    assert {
        row[1:]
        for row in rows(friday, "flows", "track reason why gained lost times")
        if row[0] == "fish"
    } == {
        ("start", None, 60, 0, 3),
        ("explore", None, 0, 2, 1),
        ("deliver", "production", 4, 0, 1),
        ("buy", None, 0, 14, 2),
        ("adjust", "cash-in", 4, 0, 1),
    }


def test_turn_totals(friday):
    columns = "turn explores builds adjustments gifts returns deliveries deliveries_allowed legs"
    assert rows(friday, "turn_totals", f"{columns} rival_legs markets_added") == [
        (1, 3, 1, 0, 1, 0, 1, 6, 1, 0, 2),
        (2, 0, 0, 1, 1, 1, 1, 6, 2, 1, 0),
        (3, 0, 0, 0, 1, 1, 1, 6, 1, 0, 0),
    ]
    columns = "ledger_rows income spent_on_kula spent_on_growth top_prestige winner_rank"
    assert rows(friday, "turn_totals", columns) == [
        (10, 4, 7, 12, 3, 2),
        (12, 4, 17, 0, 4, 3),
        (11, 0, 7, 0, 7, 1),
    ]


def test_measures(friday):
    race = "lead_changes lock_in_turn margin halfway_leader runaway"
    pace = "top_prestige overshoot last_turn_share gifts returns first_gift_turn"
    assert rows(friday, "measures", f"{race} {pace}") == [
        (2, 3, 8 / 26, "Ana", 0, 7, 1, 6 / 14, 3, 2, 1)
    ]
    assert rows(friday, "track_measures", f"track comeback {race}") == [
        ("prestige", 3, 1, None, 3 / 7, "Ana", 0),
        ("vp", 0, 0, 1, 4 / 13, "Ben", 1),
    ]


def test_settings_tags_and_problems(friday, play):
    settings = {name: rest for name, *rest in rows(friday, "settings", "setting value number")}
    assert settings["prestige_end"] == ["6", 6]
    assert settings["returns"] == ["true", 1]
    assert settings["multiplier_steps"] == ["4", None]
    assert rows(friday, "tags", "tag value") == [("group", "club")]
    assert rows(play(BROKEN), "problems", "line seq severity code") == [
        (6, 1, "error", "no-delivery")
    ]


@pytest.mark.parametrize(
    "log", ["players Ana", "players Ana, Ben", "players Ana, Ben\nend", BROKEN]
)
def test_a_game_with_next_to_nothing_has_rows_of_the_right_shape(play, log):
    for name, frame in kula_log.frames(play(log)).items():
        assert frame.columns == [column.name for column in TABLES[name].columns]


@settings(max_examples=15)
@given(st.lists(played_games(), min_size=2, max_size=3))
def test_a_games_rows_do_not_depend_on_the_games_beside_it(games):
    games.append(games[0])  # nor on one with the same id
    apart = [kula_log.frames(game) for game in games]
    for name, together in kula_log.frames(games).items():
        assert together.rows() == [row for frames in apart for row in frames[name].rows()]


@given(played_games())
def test_the_small_tables_add_up_to_the_ledger(game):
    result = kula_log.replay(game)
    ledger, flows = Counter(), Counter()
    for row in result.ledger:
        ledger[row.track] += row.amount
    for track, gained, lost in rows(result, "flows", "track gained lost"):
        flows[track] += gained - lost
    assert flows == ledger
    by_turn = rows(result, "turn_totals", "ledger_rows gifts returns")
    assert sum(row[0] for row in by_turn) == sum(row.seq > 0 for row in result.ledger)
    assert sum(row[1] + row[2] for row in by_turn) == len(result.state.journal.gifts)


def test_frames_are_the_same_however_many_batches_make_them(monkeypatch):
    logs = sorted(samples_folder().glob("*.kula"))
    at_once = kula_log.frames(logs)
    monkeypatch.setattr("kula_log.tables.frames._BATCH_EVENTS", 1)
    for name, frame in kula_log.frames(logs).items():
        assert frame.equals(at_once[name]), name
