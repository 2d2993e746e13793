"""The opening, the map, turns, the end and the result."""

import pytest

from engine.result import placings
from engine.turns import next_to_open
from kula_log import Rules
from tests.engine.helpers import codes, problems


def opening(order, header="", then=""):
    explores = (f"{name} explores Isle{n} > Isle{n + 1}" for n, name in enumerate(order.split()))
    return "\n".join(["players Ana, Ben, Cy", header, *explores, then])


def test_turn_one_begins_after_the_last_opening_explore(play):
    result = play(opening("Ana Ben Cy Cy Ben Ana " * 2 + "Cy Cy", then="rot\nnote done"))
    assert codes(result) == []
    assert result.event_turns == [0] * 12 + [1, 1, 1, 2]
    assert [result.turn_of(seq) for seq in (0, 12, 13, 15, 16)] == [0, 0, 1, 1, 2]
    assert [result.end_of_turn(turn) for turn in (0, 1, 2, 9)] == [12, 15, 16, 16]
    assert (result.turns, result.at(12).turns, result.at(13).turns) == (1, 0, 1)


@pytest.mark.parametrize(
    ("passes", "order"), [(0, ""), (1, "Ana Ben Cy"), (3, "Ana Ben Cy Cy Ben Ana Ana Ben Cy")]
)
def test_opening_has_as_many_passes_as_set(play, passes, order):
    result = play(opening(order, f"rules advanced, opening_passes {passes}", "rot"))
    assert (codes(result), result.turns) == ([], 1)


@pytest.mark.parametrize("line", ["rot", "Ana builds proa", "Ana delivers to Isle0"])
def test_play_cuts_the_opening_short(play, line):
    result = play(opening("Ana", then=line))
    assert problems(result) == [(2, "warning", "opening-short")]
    assert (result.event_turns, result.turns) == ([0, 1], 1)


def test_position_sets_pieces_and_adds_to_start(play):
    result = play("""
        start 5 fish 0 shells
        Ana has 2 fish 4 proas 0 explorers
    """)
    ana, ben = result.state.players["Ana"], result.state.players["Ben"]
    assert (ana.fish, ana.proas, ana.explorers, ben.proas, ben.explorers) == (7, 4, 0, 2, 2)
    assert result.end_of_turn(2) == 0


@pytest.mark.parametrize(
    ("header", "code", "line"),
    [
        ("Bea has 3 vp", "unknown-player", 2),
        ("rules beginner\nAna has 3 vp\nAna has kahuna at Fiji", "rule-off", 4),
        ("islands Fiji, Tonga\nAna has kahuna at Niue", "unknown-island", 3),
        ("islands Fiji, Tonga\nAna has route Fiji > Niue", "unknown-island", 3),
    ],
)
def test_impossible_position_is_an_error_on_its_line(play, header, code, line):
    result = play(f"players Ana, Ben\n{header}\nrot")
    assert [(p.seq, p.code, p.line) for p in result.problems] == [(0, code, line)]
    assert (result.status, result.events, result.ledger) == ("broken", [], [])


@pytest.mark.parametrize(
    "line",
    [
        "Ana explores Fiji > Rapa",
        "Ana delivers Rapa > Fiji",
        "Ana builds kahuna at Rapa",
        "Ana moves kahuna Rapa > Fiji",
        "market red at Rapa",
    ],
)
def test_only_listed_islands_are_allowed(play, line):
    assert codes(play(f"islands Fiji, Tonga, Samoa, Niue\n{line}")) == ["unknown-island"]


def test_route_needs_two_islands(play):
    assert codes(play("Ana explores Fiji > fiji")) == ["unreadable"]


def test_route_taken_twice_belongs_to_both(play):
    result = play("""
        Di explores Tonga > Fiji
        Di explores Fiji > Tonga
        Ben delivers Tonga > Fiji > Tonga
        Ben gives Di bought small fish
        Ben gives Ana bought small fish
    """)
    assert codes(result) == ["route-taken", "route-taken"]
    assert result.state.owners("Fiji", "Tonga") == ("Ana", "Di")


def test_pieces_raise_the_limits_and_rot_resets_the_counts(play):
    turn = """
        Ana explores Fiji > {0}a
        Ana explores Fiji > {0}b
        Ana explores Fiji > {0}c
        Ana delivers Samoa > Fiji > Tonga > Niue
        Ana delivers to Tonga
        Ben delivers to Tonga
        rot
    """
    result = play("Ana builds proa\nAna builds explorer" + turn.format("X") + turn.format("Y"))
    ana = result.state.players["Ana"]
    assert (codes(result), ana.proas, ana.explorers) == ([], 3, 3)


def test_unclaimed_route_is_one_warning(play):
    assert codes(play("Ana delivers Fiji > Rapa > Tonga")) == ["unclaimed-route"]


def test_moving_a_kahuna_is_never_too_many(play):
    result = play("""
        rules advanced, kahuna_limit 1
        Ana builds kahuna at Fiji
        Ana builds kahuna at Samoa
        Ana moves kahuna Fiji > Tonga
    """)
    assert problems(result) == [(2, "warning", "too-many-kahuna")]
    assert result.state.players["Ana"].kahuna == ("Samoa", "Tonga")


def test_tracked_markets_move_with_deliveries(play):
    result = play("""
        track markets
        rules advanced, deliveries_per_turn 9
        market red at Fiji +2
        Ana delivers red Fiji > Tonga
        Ana delivers red Fiji > Tonga
        Ana gives Ben bought small fish
        Ana delivers red Fiji > Tonga
        Ana delivers red to Tonga
        market red at Tonga -1
        Ana delivers to Niue
        Ana gives Cy bought small fish
    """)
    assert problems(result) == [(5, "warning", "no-market")]
    assert result.state.markets == {"red": {"Fiji": 0, "Tonga": 3}}


def test_untracked_markets_are_not_checked(play):
    result = play(
        "market red at Fiji -3\nAna delivers red Fiji > Tonga\nAna gives Ben new big fish"
    )
    assert codes(result) == []


@pytest.mark.parametrize(
    ("has", "rot", "status", "found"),
    [
        (36, "rot", "unfinished", []),
        (36, "rot, stood", "unfinished", []),
        (36, "rot: Ben +1 prestige", "finished", []),
        (37, "rot: Ben -1 prestige", "unfinished", []),
        (37, "rot, stood", "unfinished", ["played-on"]),
    ],
)
def test_rot_tests_for_the_end_after_its_changes(play, has, rot, status, found):
    result = play(f"Ben has {has} prestige\n{rot}")
    assert (result.status, codes(result)) == (status, found)


def test_only_notes_checks_and_one_end_follow_the_finish(play):
    epilogue = "Ana has 37 prestige\nrot\nnote phew\ncheck Ana 37 prestige\nend done\nnote tea\n"
    result = play(epilogue)
    assert (result.status, result.end_cause, result.event_turns) == (
        "finished",
        "prestige",
        [3] * 5,
    )
    for line in ("end", "adjust Ana +1 vp", "market red at Fiji"):
        broken = play(epilogue + line)
        assert (codes(broken), broken.winners, broken.end_cause) == (["game-over"], [], None)
        assert {player.score for player in broken.players} == {None}


@pytest.mark.parametrize(("line", "cause"), [("end", "stated"), ("end bedtime", "bedtime")])
def test_stated_end_finishes_the_game(play, line, cause):
    assert play(line).end_cause == cause
    assert codes(play(f"{line}\n{line}")) == ["game-over"]


@pytest.mark.parametrize(
    ("totals", "scores", "ranks", "eliminated"),
    [
        ([(9, 10), (10, 10), (60, 1), (0, 99)], [10, 20, 7, 99], [2, 1, 3, 4], [3]),
        ([(5, 9), (5, 8), (6, 1)], [9, 8, 1], [2, 3, 1], [0, 1]),
        ([(5, 9), (5, 8)], [9, 8], [1, 2], []),
        ([(10, 6), (20, 4), (1, 0)], [12, 12, 0], [2, 1, 3], [2]),
        ([(10, 6), (10, 6), (9, 1)], [12, 12, 1], [1, 1, 3], [2]),
        ([(10, -2), (5, -3), (-1, 0)], [-4, -3, 0], [2, 1, 3], [2]),
    ],
)
def test_result(totals, scores, ranks, eliminated):
    result = placings(Rules(), totals)
    assert [placing.score for placing in result] == scores
    assert [placing.rank for placing in result] == ranks
    assert [seat for seat, placing in enumerate(result) if placing.eliminated] == eliminated


def test_result_under_other_settings():
    rules = Rules(eliminate_lowest_prestige=False, multiplier_steps=(30, 15))
    result = placings(rules, [(14, 50), (15, 20), (30, 10)])
    assert [(p.multiplier, p.score, p.rank) for p in result] == [(1, 50, 1), (2, 40, 2), (3, 30, 3)]


def test_build_adds_the_piece_named(play):
    ana = play("Ana builds proa").state.players["Ana"]
    assert (ana.proas, ana.explorers) == (3, 2)


def test_taking_too_many_markets_leaves_none(play):
    result = play("track markets\nmarket red at Fiji +2\nmarket red at Fiji -5")
    assert (codes(result), result.state.markets) == (["no-market"], {"red": {"Fiji": 0}})


def test_nobody_is_due_to_open_after_the_opening(play):
    assert next_to_open(play(opening("Ana Ben Cy")).state) == "Cy"
    assert next_to_open(play(opening("Ana Ben Cy Cy Ben Ana " * 2)).state) is None


def test_delivery_over_an_unclaimed_route_still_opens_its_exchange(play):
    result = play("Ana delivers Rapa > Tonga\nAna gives Ben bought small fish")
    assert (codes(result), len(result.events)) == (["unclaimed-route"], 2)


def test_refused_event_does_not_cut_the_opening_short(play):
    result = play(opening("Ana", then="rot: Bea +1 vp"))
    assert (codes(result), result.state.turn) == (["unknown-player"], 0)


@pytest.mark.parametrize(
    ("lines", "markets", "found"),
    [
        ("market red at Fiji\nmarket red at Fiji -1", {"Fiji": 0}, []),
        ("Ana delivers red to Tonga", {"Tonga": 1}, []),
        ("Ana delivers red Fiji > Tonga", {"Fiji": 0, "Tonga": 1}, ["no-market"]),
    ],
)
def test_the_first_and_last_markets_of_a_colour(play, lines, markets, found):
    result = play(f"track markets\n{lines}")
    assert (result.state.markets, codes(result)) == ({"red": markets}, found)
