from itertools import combinations
from math import dist

import pytest

import kula_log as k
from engine.selfplay.maps import POLYNESIA

BOARD, ROUTES, NEIGHBOURS = POLYNESIA.board, POLYNESIA.routes, POLYNESIA.neighbours
ISLANDS = BOARD.islands
RING = [f"Reef {n} > Reef {(n + step) % 12}" for n in range(12) for step in (1, 2)]


def test_thirty_islands_are_all_joined_and_none_is_a_dead_end():
    reached = [next(iter(ISLANDS))]
    for island in reached:
        reached += [other for other in NEIGHBOURS[island] if other not in reached]
    assert len(reached) == len(ISLANDS) == 30
    assert min(map(len, NEIGHBOURS.values())) >= 2
    assert len(set(map(frozenset, ROUTES))) == len(ROUTES)


def test_no_two_routes_cross():
    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    for one, other in combinations(ROUTES, 2):
        a, b, c, d = (ISLANDS[island] for island in (*one, *other))
        assert side(a, b, c) * side(a, b, d) >= 0 or side(c, d, a) * side(c, d, b) >= 0


def test_islands_leave_room_for_their_names():
    assert min(dist(*pair) for pair in combinations(ISLANDS.values(), 2)) > 100


def test_half_the_routes_yield_fish():
    assert 2 * [kind for *_, kind in BOARD.routes].count("fish") == len(ROUTES)


def map_file(folder, routes, more=""):
    (folder / "ring.toml").write_text(f"routes = {routes!r}\n{more}")
    return str(folder / "ring.toml")


def test_a_map_of_ones_own_is_played_logged_and_taken_from_that_log(tmp_path):
    ring = map_file(tmp_path, [f"{RING[0]} yields shells", *RING[1:]])
    (game,) = k.simulate(1, settings={"map": ring, "markets": 40})
    result, board = k.replay(game), game.header.board
    assert (result.status, result.problems, len(board.islands)) == ("finished", [], 12)
    assert board.routes[0] == ("Reef 0", "Reef 1", "shells")
    assert game.header.simulation.model["map"].startswith("ring.toml#")
    k.write(game, log := tmp_path / "ring.kula")
    (again,) = k.simulate(1, settings={"map": str(log), "markets": 40})
    assert again.events == game.events


def test_a_sweep_sets_one_map_against_another(tmp_path):
    maps = ["polynesia", map_file(tmp_path, RING)]
    swept = k.sweep({"map": maps, "turn_cap": 1}, games=1, jobs=1)
    assert [variant.settings["map"] for variant in swept.variants] == maps


@pytest.mark.parametrize(
    ("routes", "more", "reason"),
    [
        ([], "", "no routes"),
        (RING[:3], "", "enough for 0 passes"),
        ([*RING, "Fiji > Tonga"], "", "no way leads from Reef 0 to Fiji or Tonga"),
        ([*RING, "reef 1 > Reef 0"], "", "listed twice"),
        ([*RING, "Reef 1 > Reef 1"], "", "to itself"),
        ([*RING, "Reef 1"], "", "joins two islands"),
        ([*RING, "Reef 1 > Reef 5 yields taro"], "", "not fish or shells"),
        (RING, "[islands]\nFiji = [1, 2]", "no route reaches Fiji"),
    ],
)
def test_a_map_that_cannot_be_played_is_refused_with_the_reason(tmp_path, routes, more, reason):
    with pytest.raises(k.KulaError, match=reason):
        k.simulate(1, settings={"map": map_file(tmp_path, routes, more)})
