from itertools import combinations
from math import dist

from engine.selfplay.islands import BOARD, ISLANDS, NEIGHBOURS, ROUTES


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
