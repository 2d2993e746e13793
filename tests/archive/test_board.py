"""The board at any event: by the rules, and the same in SQL, Python and JSON."""

import json
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings, strategies as st
from polars.testing import assert_frame_equal

import kula_log
from kula_log.archive import loading, schema, temporary_archive
from kula_log.support.files import samples_folder
from kula_log.tables import TABLES
from tests.archive.helpers import BOARD, log, rows
from tests.strategies import played_games

GAME = """\
players Ana, Ben, Cy
start 20 fish, 20 shells
track markets
resume turn 1
market red at Fiji
market red at Tonga
Ana explores Fiji > Tonga
Ben explores Tonga > Niue
Ana builds proa
Ben builds kahuna at Tonga
Ben passes
Ana delivers red Fiji > Tonga
Ana gives Ben bought small fish
Cy delivers to Niue
Ben delivers to Niue
Ana delivers to Fiji
Cy passes
rot
Ana delivers to Fiji
Cy delivers to Fiji
Ana delivers to Fiji
Ben delivers to Tonga
Ben gives Ana stale small fish
Cy delivers to Fiji
gap
Ana has 3 prestige, 0 vp, 5 proas
"""


@pytest.fixture(scope="module")
def board():
    with temporary_archive(kula_log.parse(GAME)) as archive:
        assert rows(archive, "FROM problems") == []
        yield archive


def test_state_has_each_players_totals_and_pieces_after_every_event(board):
    def at(seq, player):
        query = "SELECT * EXCLUDE (game_id, seq, player) FROM state WHERE seq = ? AND player = ?"
        return board.sql(query, [seq, player]).row(0)

    assert rows(board, "SELECT count(*), count(DISTINCT (seq, player)) FROM state") == [(69, 69)]
    assert at(0, "Ana") == (0, 0, 20, 20, 2, 2, 0, 0, 0, False)
    assert at(4, "Ana")[4:8] == (2, 2, 0, 1)
    assert at(5, "Ana")[4:8] == (3, 2, 0, 1)
    # A bought gift to a kahuna: 3 prestige for 7 fish, and the item's whole value of 3 in VP.
    assert at(9, "Ana")[:4] == (3, 0, 13, 20)
    assert at(9, "Ben") == (0, 3, 20, 20, 2, 2, 1, 1, 1, False)
    assert [at(seq, "Ana")[-2:] for seq in (18, 19, 21, 22)] == [
        *((0, False), (1, False), (1, True), (1, False))
    ]
    assert (at(22, "Ana")[4], at(22, "Ben")[-1]) == (5, True)


def test_markets_and_hands_at_an_event(board):
    markets = "SELECT island, colour, markets FROM markets WHERE seq = {} ORDER BY ALL"
    assert rows(board, markets.format(7)) == [("Fiji", "red", 1), ("Tonga", "red", 1)]
    assert rows(board, markets.format(8)) == [("Tonga", "red", 2)]
    spells = "SELECT player, stale, min(seq), max(seq) FROM hands GROUP BY ALL ORDER BY 3"
    assert rows(board, spells) == [
        ("Ben", False, 9, 13),
        ("Ben", True, 14, 18),
        ("Ana", True, 19, 22),
    ]


def test_rounds_and_places_are_read_off_the_deliveries():
    whole = kula_log.parse(GAME.partition("gap\n")[0])
    made = kula_log.frames(whole, "deliveries", "gifts")
    assert made["deliveries"].select("player", "round", "place").rows() == [
        *(("Ana", 1, 2), ("Cy", 1, 3), ("Ben", 2, 1), ("Ana", 2, 2)),  # Ben and Cy passed
        *(("Ana", 1, None), ("Cy", 1, None)),  # Ben's move is missing
        *(("Ana", 2, 1), ("Ben", 2, 2), ("Cy", 2, 3)),
    ]
    gifts = made["gifts"].select("delivery", "round", "place", "recipient_place")
    assert gifts.rows() == [(8, 1, 2, 1), (18, 2, 2, 1)]


def test_a_turn_with_a_gap_has_no_rounds(board):
    assert rows(
        board, "SELECT turn, count(round), count(place) FROM deliveries GROUP BY 1 ORDER BY 1"
    ) == [*((1, 4, 4), (2, 0, 0))]


def test_the_replays_json_gives_the_same_board(board, kula, tmp_path):
    (tmp_path / "game.kula").write_text(GAME)
    shown = json.loads(kula("replay", "game.kula", "--event", "9", "--json").stdout)
    state = board.sql("SELECT * EXCLUDE (game_id, seq) FROM state WHERE seq = 9 ORDER BY player")
    markets = [{"island": "Tonga", "colour": "red", "markets": 2}]
    assert shown["board"] == {"state": state.to_dicts(), "markets": markets}


def assert_the_archive_has_the_engines_rows(games):
    games = list({game.id: game for game in games}.values())
    with temporary_archive(games, jobs=1) as archive:
        for name, frame in kula_log.frames(games, *TABLES, *BOARD).items():
            stored = archive.sql(f"FROM {name}")
            assert_frame_equal(stored, frame, check_row_order=name not in BOARD)


def test_every_view_has_the_rows_of_its_frame_for_the_reference_games():
    logs = [
        *(Path(__file__).parents[1] / "cases").glob("*.kula"),
        *samples_folder().rglob("*.kula"),
    ]
    logs += [samples_folder() / "simulated-5-players.jsonl"]
    logs += [Path(__file__).parents[1] / "fixtures" / "v1" / "scores-wide.csv"]
    assert_the_archive_has_the_engines_rows(
        game for each in logs for game in kula_log.read_games(each)
    )


@settings(max_examples=3, phases=[Phase.generate])
@given(st.lists(played_games(holes=True), min_size=20, max_size=20))
def test_every_view_has_the_rows_of_its_frame_for_odd_games_with_holes(games):
    assert_the_archive_has_the_engines_rows(games)


def test_an_archive_stays_right_as_it_outgrows_its_order_and_its_memory_of_labels(
    archive, logs, monkeypatch
):
    monkeypatch.setattr(schema, "MOST_IN_ORDER", 2)
    monkeypatch.setattr(loading, "_MOST_REMEMBERED", 2)
    expected = []
    for number in range(1, 5):
        (logs / f"{number}.kula").write_text(log(number, f"g{number}").replace("Ana", f"A{number}"))
        archive.index(logs)
        expected.append((f"g{number}", f"A{number}", number))
        assert sorted(rows(archive, "SELECT game_id, player, amount FROM ledger")) == expected
