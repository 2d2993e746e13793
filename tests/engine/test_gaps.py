"""Logs with holes: gaps, restated totals, unknown amounts and passes."""

import pytest

import kula_log as k
from kula_log.analysis.checking import check_logs
from tests.conftest import TABLE
from tests.engine.helpers import hand

GIVEN = "Ana delivers to Tonga\nAna gives Ben bought small fish\n"


def codes(problems):
    return [problem.code for problem in problems]


def totals(result, name):
    (player,) = (each for each in result.players if each.name == name)
    return player.prestige, player.vp


def test_a_gap_closes_the_exchange_and_makes_the_game_partial(play):
    result = play("players Ana, Ben\nAna explores Fiji > Tonga\ngap\nBen delivers to Tonga")
    assert (result.problems, result.partial, result.gaps, result.turns) == ([], True, [2], 1)
    assert codes(play(GIVEN + "gap\nBen returns bought small shell").errors) == ["no-gift"]


def test_a_gap_frees_an_enhanced_item(play):
    result = play("Ana has small fish\nAna delivers to Tonga\nAna enhances fish\ngap\nrot")
    assert (result.problems, hand(result, "Ana")) == ([], ["stale large fish"])


@pytest.mark.parametrize(
    ("turn", "held", "missed"),
    [(3, ["fresh small fish"], {3}), (4, ["stale small fish"], {3}), (6, [], {3, 4, 5})],
)
def test_items_rot_once_for_each_turn_passed(play, turn, held, missed):
    result = play(f"{GIVEN}resume turn {turn}\nCy delivers to Niue")
    assert (hand(result, "Ben"), result.turns, result.known.missed_turns) == (held, turn, missed)


def test_resuming_does_not_test_for_the_end(play):
    assert play("adjust Ana +50 prestige\nresume turn 5").status == "unfinished"


@pytest.mark.parametrize("turn", [2, 5000])
def test_resuming_earlier_or_past_the_limit_is_an_error(play, turn):
    assert codes(play(f"Ben passes\nresume turn {turn}").errors) == ["wrong-turn"]


def test_a_heading_after_a_gap_says_where_play_resumes(play):
    assert play("gap\nturn 6\nAna passes").events[0] == k.Gap(6)


def test_has_sets_the_totals_whatever_the_earlier_lines_gave(play):
    for pay in 2, 7:
        result = play(f"Ana delivers to Tonga: +{pay} vp\nAna has 21 prestige 30 vp 9 fish")
        rows = [(row.track, row.amount, row.reason) for row in result.rows_of(2)]
        assert rows == [("prestige", 21, "has"), ("vp", 30 - pay, "has")]
        assert (totals(result, "Ana"), result.gaps) == ((21, 30), [])


def test_has_sets_pieces_and_adds_the_rest(play):
    result = play("""
        Di passes
        Di has 1 proa, stale large shell, route Niue > Tonga, kahuna at Tonga
        Ana delivers to Tonga
        Ana gives Di bought small fish
        Di delivers Niue > Tonga > Fiji
    """)
    assert totals(result, "Di") == (0, 3 + 1)  # the full value by kahuna, and one item held
    assert codes(result.problems) == ["out-of-range"]


def test_has_after_the_end_counts_in_the_last_turn_and_can_change_the_winner(play):
    result = play("Ana delivers to Tonga: +5 vp\nrot\nend\nBen has 6 vp")
    assert (result.winners, result.ledger[-1].turn) == (["Ben"], 3)
    for line in "gap", "Ben passes", "resume turn 9":
        assert codes(play(f"end\n{line}").errors) == ["game-over"]


def test_an_unknown_amount_books_nothing_and_leaves_the_exchange_open(play):
    result = play("Ana delivers to Tonga: +? vp\nAna gives Ben bought small fish")
    assert (result.problems, result.rows_of(1), result.gaps) == ([], [], [1])
    assert result.known.unsure == ["Ana"]


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("Ana delivers to Tonga\nAna gives Di bought small fish", "no-route"),
        ("Ana delivers to Tonga\nAna gives Ben small fish", "not-held"),
        ("Ana moves kahuna Fiji > Tonga", "no-kahuna"),
        ("Ana delivers Rapa > Tonga", "unclaimed-route"),
        ("Ana delivers to Tonga\n" * 3, "too-many-deliveries"),
        ("check Ana 12 vp", "check-failed"),
    ],
)
def test_what_a_missed_event_would_explain_is_a_hint_that_names_the_gap(play, lines, code):
    assert codes(play(lines).problems) == [code]
    result = play(f"gap\n{lines}")
    assert (result.problems, codes(result.hints)) == ([], [code])
    assert f"gap at line {result.game.line_of(1)}" in result.hints[0].message


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (GIVEN + "Ben returns bought small fish", "same-kind"),
        (GIVEN + "Ana gives Ben bought small fish", "already-gifted"),
        ("Ana has 3 vp\ncheck Ana 12 vp", "check-failed"),
        ("rot\n" + "Ana delivers to Tonga\n" * 3, "too-many-deliveries"),
    ],
)
def test_what_no_missed_event_would_explain_is_still_a_problem(play, lines, code):
    assert codes(play(f"gap\n{lines}").problems) == [code]


def test_a_whatif_keeps_the_difference_that_has_booked(play):
    game = play(GIVEN + "gap\nAna has 10 prestige").game
    assert totals(k.whatif(game, {"points.gift": 3}).rescored, "Ana") == (12, 0)


@pytest.mark.parametrize("suffix", [".kula", ".jsonl", ".csv"])
def test_has_at_either_end_of_a_game_stays_apart_from_the_headers(tmp_path, suffix):
    game = k.Game(k.Header(players=("Ana", "Ben")), [k.Has("Ana", vp=1), k.End(), k.Has("Ben", 2)])
    k.write([game, game], path := tmp_path / f"two{suffix}")
    assert list(k.read_games(path)) == [game, game]


def test_only_a_game_that_needs_format_2_is_written_in_it(tmp_path, play):
    for lines, number in ("rot", 1), ("Ben passes", 2):
        k.write(game := play(lines).game, path := tmp_path / "a.jsonl")
        assert f'"format":{number}' in (text := path.read_text())
        assert (
            k.parse(text.replace(f'"format":{number}', f'"format":{3 - number}'))[0].id == game.id
        )


def test_check_lists_every_error_and_marks_those_that_may_only_follow(tmp_path):
    (path := tmp_path / "a.kula").write_text(
        TABLE.lstrip()
        + "Ana delivrs to Tonga\nAna gives Ben bought small fish\nZed delivers to Tonga\n"
        + "Cy delivers to Tonga\nCy gives Ben small shell\nBen returns bought small fish\n"
    )
    (checked,) = check_logs([path])
    assert [(each.line, each.code, each.follows) for each in checked.problems] == [
        (7, "unreadable", None),
        (8, "no-delivery", 7),
        (9, "unknown-player", None),
        (11, "not-held", 9),
    ]
