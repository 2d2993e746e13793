"""Results that a table states in its own way, and questions that a score sheet cannot answer."""

import pytest

import kula_log as k
from kula_log.reports.whatif_verdict import verdict

# By our brackets Ana has 30 x 4, Ben has 41 x 4 and wins, and Cy is eliminated.
TOTALS = "Ana,38,30", "Ben,31,41", "Cy,24,50"
TURNS = "Turn,Ana,Ben,Cy\n1,14|11,12|15,9|13\n2,25|20,22|27,15|24\n3,38|30,31|41,24|50\n"


def sheet(text):
    (game,) = k.parse(text, "sheet.csv")
    return k.replay(game)


def with_columns(headings, *cells):
    rows = (f"{totals},{own}" for totals, own in zip(TOTALS, cells, strict=True))
    return sheet("\n".join([f"Player,Prestige,VP,{headings}", *rows]))


@pytest.mark.parametrize(
    ("columns", "winners", "basis"),
    [
        (("Notes", "won on a tie-break", "", "eliminated"), ["Ana"], "stated"),
        (("Notes", "won the first bid", "", ""), ["Ben"], "computed"),
        (("Total", 150, 123, 100), ["Ana"], "stated"),
        (("Total", 68, 72, 74), ["Ben"], "computed"),
        (("Rank,Rank", "1,3", "2,2", "3,1"), ["Ben"], "computed"),
        (("Score (fun 1-10)", 7, 6, 9), ["Ben"], "computed"),
        (("Start place", 1, 2, 3), ["Ben"], "computed"),
        (("Finished?", "yes", "yes", "yes"), ["Ben"], "computed"),
        (("Finished?", "no", "no", "no"), [], None),
        (("Status", "abandoned", "abandoned", "abandoned"), [], None),
    ],
)
def test_a_column_states_the_result_only_if_it_means_to(columns, winners, basis):
    result = with_columns(*columns)
    assert (result.winners, result.winner_basis, result.errors) == (winners, basis, [])


def test_a_footnote_marks_the_winner_and_a_label_is_no_player():
    rows = "\n".join(["Player,Prestige,VP", *TOTALS])
    assert sheet(rows.replace("Ana", "Ana*") + "\n* winner,,").winners == ["Ana*"]
    assert "a player?" in sheet(f"{rows}\nLast week's best,41,55").errors[0].message
    assert sheet(f"{rows}\nGeorge Best,41,55").winners == ["George Best"]


@pytest.mark.parametrize(
    ("words", "winners", "hints"),
    [
        ("Ben by 3 points", ["Ben"], []),
        ("Ben takes it", ["Ben"], []),
        ("to be continued next week", [], []),
        ("Ana lost", ["Ana"], ["unread-result"]),
        ("Ana had to leave", ["Ana"], []),
    ],
)
def test_an_end_that_speaks_of_the_result_is_read_or_doubted(words, winners, hints):
    (game,) = k.parse(f"players Ana, Ben\nresume turn 9\nAna has 5 prestige 5 vp\nend {words}")
    result = k.replay(game)
    assert (result.winners, [each.code for each in result.hints]) == (winners, hints)


@pytest.mark.parametrize(
    ("change", "winners"),
    [
        ({"multiplier_steps": "35"}, ["Ana"]),
        ({"clauses.top": {"on": "end", "when": "rank == 1", "vp": 20}}, ["Ana"]),
        ({"returns": False}, []),
        ({"points.gift": 3}, []),
        ({"clauses.hoard": {"on": "end", "vp": "fresh_items"}}, []),
    ],
)
def test_a_score_sheet_is_rescored_only_for_what_its_totals_show(change, winners):
    what = k.whatif(sheet(TURNS).game, change)
    assert what.rescored.winners == winners
    assert ("cannot tell" in verdict(what)[0]) == (not winners)
