"""Who won, and what that rests on."""

import pytest

import kula_log
from kula_log.analysis.review.result import quick_review
from kula_log.render.wording import outcome
from kula_log.reports.review.moments import closeness
from kula_log.support.files import samples_folder
from tests.release.surface import RELEASE_2

RESULTS = RELEASE_2 / "results"
# At a step of 10, Ana has 20 x 2 and Ben 30 x 1. They share a bracket at 7 to 9, and past 12.
CLOSE = """players Ana, Ben, Cy
resume turn 3
Ana has 12 prestige 20 vp
Ben has 9 prestige 30 vp
Cy has 2 prestige 90 vp
rot
"""
CLEAR = CLOSE.replace("30 vp", "3 vp")


def result_of(result):
    return result.status, result.winners, result.winner_basis, result.other_winners


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (CLOSE + "end", ("finished", ["Ana"], "assumed", ["Ben"])),
        (CLEAR + "end", ("finished", ["Ana"], "computed", [])),
        ("origin simulated\n" + CLOSE + "end", ("finished", ["Ana"], "computed", [])),
        ("rules multiplier_steps 10 20\n" + CLOSE + "end", ("finished", ["Ana"], "computed", [])),
        (CLOSE + "winner Ben\nend", ("finished", ["Ben"], "stated", [])),
        (CLOSE + "end\nWinners: cy and Ana", ("finished", ["Ana", "Cy"], "stated", [])),
        (CLOSE + "winner Ben", ("finished", ["Ben"], "stated", [])),
        (CLOSE + "gap\nend", ("finished", [], "unknown", [])),
        (CLOSE + "gap\nend\nwinner Ben", ("finished", ["Ben"], "stated", [])),
        (CLEAR + "adjust Ben +? vp\nend", ("finished", [], "unknown", [])),
        (CLEAR + "adjust Cy +? vp\nend", ("finished", ["Ana"], "computed", [])),  # Cy is out
        (CLEAR + "adjust Cy +? prestige\nend", ("finished", [], "unknown", [])),
        (CLOSE, ("unfinished", [], None, [])),
        (CLOSE + "Ana gives Ana small fish\nwinner Ben", ("broken", [], None, [])),
        (CLOSE + "winner Bem", ("broken", [], None, [])),
    ],
)
def test_the_basis_follows_from_what_the_log_knows(play, log, expected):
    assert result_of(play(log)) == expected


@pytest.mark.parametrize(
    ("words", "stated"),
    [
        *((words, ["Ben"]) for words in ("Ben wins", "ben won!", "won by Ben", "winner: Ben (60)")),
        ("red ran out, Ben wins with 60", ["Ben"]),
        ("Ana left and Ben won", ["Ben"]),
        ("Ben and Cy share the win", ["Ben", "Cy"]),
        *((words, []) for words in ("Ben nearly won", "Ben would have won", "Ben wins?")),
        *((words, []) for words in ("Ben won the last bid", "Benny wins", "not abandoned")),
    ],
)
def test_an_end_line_states_a_winner_only_in_plain_words(play, words, stated):
    result = play(f"{CLOSE}end {words}")
    assert (result.status, result.known.stated) == ("finished", stated)


@pytest.mark.parametrize("words", ["abandoned", "Game aborted at 11", "we didn't finish"])
def test_an_abandoned_game_is_unfinished(play, words):
    result = play(f"{CLOSE}end {words}")
    assert result_of(result) == ("unfinished", [], None, [])
    assert max(kula_log.review(result).chances[-1].values()) < 1
    assert kula_log.play_on(result, 2, jobs=1).games == 2


def test_the_headline_says_at_which_steps_another_wins(play):
    assert outcome(play(CLOSE + "end")).startswith(
        "Ana wins if the multiplier rises every 10 prestige, but Ben at a step of 7 to 9 or 13"
        ' to 15. To settle it, add the line "winner Ana"'
    )
    mistakes = kula_log.replay(kula_log.read(samples_folder() / "table-mistakes.kula"))
    assert "but Tane at any other step" in outcome(mistakes)
    assert "multiplier" not in outcome(play(CLEAR + "end"))


def test_totals_that_give_another_winner_are_a_warning_on_the_line(play):
    (explained,) = play(CLOSE + "end\nwinner Ben").warnings
    assert (explained.code, explained.line) == ("other-winner", 8)
    assert all(words in explained.message for words in ("Ben", "Ana", "7 to 9 or 13 to 15"))
    assert "multiplier" not in play(CLEAR + "end Ben wins").warnings[0].message
    assert not play(CLOSE + "end Ana wins").warnings


@pytest.mark.parametrize("suffix", [".kula", ".jsonl", ".csv", ".xlsx"])
def test_winners_and_blanks_are_kept_in_every_format(tmp_path, suffix):
    blanks = {"Winner": {"vp": (3, 4)}}
    header = kula_log.Header(
        players=("Blank", "Winner"), winners=("Winner",), score_sheet=True, blanks=blanks
    )
    kula_log.write(game := kula_log.Game(header, [kula_log.Rot()]), tmp_path / f"a{suffix}")
    assert (kula_log.read(tmp_path / f"a{suffix}"), game.format) == (game, 3)


def test_a_stated_winner_is_not_known_before_the_end(play):
    result = play(CLOSE + "rot\nwinner Ben")
    assert [result.at(seq).winners for seq in range(3)] == [[], [], ["Ben"]]


def test_other_play_is_compared_by_the_totals(play):
    game = play(CLOSE + "end Ben wins").game
    what = kula_log.whatif(game, {"multiplier_steps": "5"})
    assert (what.recorded.winners, what.rescored.winners) == (["Ben"], ["Ben"])
    assert (what.winner_changes, what.rescored.winner_basis, what.breaches) == (
        True,
        "computed",
        [],
    )
    for stated in ("end Ben wins", "winner Ben"):
        branch = kula_log.branch(play(CLOSE + stated), 1, insert=True)
        assert result_of(kula_log.replay(branch)) == ("finished", ["Ana"], "assumed", ["Ben"])


@pytest.mark.parametrize(
    ("after", "turns"),
    [
        ("gap\nAna has 40 prestige\nend", None),
        ("gap\nAna has 40 prestige\nrot", None),
        ("gap\nAna delivers to Fiji\nend", 4),
        ("resume turn 9\nend", 9),
        ("resume turn 9\ngap\nend", 9),
    ],
)
def test_a_gap_that_the_log_never_comes_back_from_hides_the_length(play, after, turns):
    assert play(CLOSE + after).turns == turns


def test_a_missing_delivery_leaves_its_round_without_places():
    text = (RESULTS / "skipped-delivery-not-noted.kula").read_text()
    noted = text.replace("Ben delivers", "Ana passes\nBen delivers", 1)
    dumped = []
    for log in text, noted:
        with kula_log.temporary_archive(kula_log.parse(log)) as archive:
            figures = kula_log.ask(archive, "dumping", include="partial").frame()
            dumped.append(figures.filter(label="Stale, to a player earlier in the order")["value"])
            places = archive.sql("SELECT count(place) FROM deliveries").item()
        assert places == (5 if log is noted else 0)
    assert [each.to_list() for each in dumped] == [[], [1.0]]


@pytest.mark.parametrize(("rules", "is_said"), [("", True), (", multiplier_steps 10 20 30", False)])
def test_a_decisive_move_is_said_to_rest_on_the_brackets_only_if_they_are_assumed(
    play, rules, is_said
):
    # The gift takes Ana from 28 prestige to 30. At a step of 7 she has x5 with it or without.
    result = play(f"""
        players Ana, Ben, Cy
        rules advanced{rules}
        resume turn 9
        Ana has 28 prestige 100 vp
        Ben has 37 prestige 80 vp
        Ben has route Fiji > Tonga
        Ana delivers to Tonga
        Ana gives Ben bought small fish
        rot
    """)
    said = closeness(quick_review(result))
    assert "just one would have changed the winner" in said
    assert ("rests on the assumed multiplier brackets" in said) == is_said
