"""New rules, where a blank or a gap hides some totals."""

from itertools import accumulate
from random import Random

import pytest

import kula_log as k
from kula_log.render.narration import narrate
from kula_log.reports.whatif_verdict import verdict

SHEET = """running totals
turn,Ana prestige,Ana VP,Ben prestige,Ben VP,Cy prestige,Cy VP
1,3,4,2,6,1,3
2,7,9,6,14,2,7
3,11,,,22,3,12
4,12,30,18,25,4,18
5,21,37,19,36,5,20
"""
GAP = """players Ana, Ben, Cy
rules advanced, opening_passes 0
adjust Ana +2 prestige +5 vp
rot
gap
Ana has 7 prestige 12 vp
Ben has 8 prestige 13 vp
Cy has 6 prestige 15 vp
rot
Ben delivers to Tonga: +9 vp
rot
end
"""


def ending_when(test):
    return {"clauses": {"rich": {"on": "rot", "when": test, "ends": "turn"}}}


def rescored(text, settings):
    (game,) = k.parse(text, "a.csv" if text is SHEET else "a.kula")
    return k.whatif(game, settings)


@pytest.mark.parametrize(
    ("text", "settings", "turn", "winners"),
    [
        (SHEET, ending_when("vp >= 20"), 3, []),  # Ben's 22 end it, whatever the blanks hide
        (SHEET, ending_when("vp >= 28"), None, []),  # Ana went from 9 to 30 across her blank
        (SHEET, ending_when("vp >= 31"), 5, ["Ana"]),
        (SHEET, ending_when("top_vp >= 31"), 5, ["Ana"]),
        (SHEET, ending_when("lead > 30"), None, []),
        (SHEET, ending_when("turn >= 4"), 4, ["Ana"]),
        (SHEET, {"prestige_end": 11}, 3, []),
        (SHEET, {"prestige_end": 15}, None, []),  # Ben went from 6 to 18 across his
        (SHEET, {"prestige_end": 19}, 5, ["Ana"]),
        (GAP, ending_when("vp >= 20"), 3, ["Ben"]),  # nobody had 20 after the gap
        (
            GAP.replace("+5 vp", "+5 vp, Cy -1 vp"),
            ending_when("vp >= 20"),
            None,
            [],
        ),  # VP are spent
        (GAP, ending_when("vp >= 15"), None, []),
    ],
)
def test_the_end_is_in_doubt_only_if_a_hidden_total_could_bring_it(text, settings, turn, winners):
    what = rescored(text, settings)
    assert (what.rescored.turns, what.rescored.winners) == (turn, winners)
    assert (f"in turn {turn}" if turn else "may have been reached") in " ".join(verdict(what))


def test_an_unknown_total_is_not_said_to_move():
    assert rescored(SHEET, {"prestige_end": 11}).moved == []


@pytest.mark.parametrize(
    ("on", "test", "winners"),
    [
        ("rot", "vp > 3", ["Ana"]),  # Ana had at least 9 at her blank
        ("rot", "vp > 20", []),
        ("rot", "rank == 1", []),
        ("rot", "turn == 3", ["Ana"]),
        ("end", "rank == 1", ["Ana"]),  # the last row has no blank
    ],
)
def test_a_payment_is_in_doubt_only_if_a_blank_could_change_it(on, test, winners):
    what = rescored(SHEET, {"clauses": {"tax": {"on": on, "when": test, "vp": 1}}})
    assert (what.rescored.winners, bool(what.moved)) == (winners, bool(winners))
    assert ("the sheet lacks" in verdict(what)[0]) == (not winners)


def test_the_replay_tells_of_a_blank():
    told = [each.text for each in narrate(k.replay(k.parse(SHEET, "a.csv")[0]))]
    assert "The turn ends. The sheet lacks Ana's VP. The sheet lacks Ben's prestige." in told
    assert sum("covers more than this turn" in text for text in told) == 2


def test_a_return_that_is_left_out_does_not_follow_the_end(play):
    game = play("""
        rules advanced
        clause rich: on rot, when vp >= 2, ends turn
        Ana delivers to Tonga
        Ana gives Ben bought small shell
        Ben returns bought small fish
        rot
    """).game
    said = verdict(k.whatif(game, {"returns": False}))
    assert said[0] == 'The clause "rich" ends the game in turn 3.'


def sheet_of(rows, blanks):
    cells = [["" if (t, n) in blanks else each for n, each in enumerate(row)] for t, row in rows]
    lines = (",".join(map(str, [turn, *row])) for turn, row in enumerate(cells, 1))
    return k.parse("\n".join([*SHEET.splitlines()[:2], *lines]), "a.csv")[0]


def test_what_is_said_despite_blanks_is_true_of_the_whole_sheet():
    random, decided = Random(1), 0
    for _ in range(150):
        gains = [[random.randint(1, 7) for _ in range(5)] for _ in range(6)]
        rows = list(enumerate(zip(*map(accumulate, gains), strict=True)))
        blanks = {(random.randrange(5), random.randrange(6)) for _ in range(random.randint(1, 3))}
        fact = random.choice(["vp", "prestige", "top_vp", "least_prestige", "lead"])
        test = f"{fact} >= {random.randint(5, 25)}"
        paying = {"clauses": {"tax": {"on": "rot", "when": test, "prestige": 3}}}
        settings = random.choice(
            [{"prestige_end": random.randint(6, 24)}, ending_when(test), paying]
        )
        whole, holed = (k.whatif(sheet_of(rows, each), settings).rescored for each in ((), blanks))
        if holed.winners:
            assert (holed.winners, holed.turns) == (whole.winners, whole.turns)
            decided += 1
    assert decided > 50


LATE = """players Ana, Ben
rules advanced, prestige_end 12
resume turn 5
Ana has 8 prestige 20 vp
Ana delivers to Tonga: +2 prestige
rot
Ana delivers to Tonga: +2 prestige
rot
"""


@pytest.mark.parametrize(
    ("settings", "turn"),
    [
        ({"prestige_end": 8}, None),
        ({"prestige_end": 9}, 5),
        (ending_when("vp >= 20"), None),
        (ending_when("turn == 4"), None),
        (ending_when("vp > 20"), 6),
    ],
)
def test_the_end_may_come_before_a_log_begins(settings, turn):
    assert rescored(LATE, settings).rescored.turns == turn


@pytest.mark.parametrize("ending", ["end", "winner Ana"])
def test_a_table_that_stops_at_the_end_has_not_reached_a_further_one(ending):
    log = LATE.removesuffix("rot\n") + ending
    assert rescored(log, {"prestige_end": 13}).rescored.status == "unfinished"
    assert rescored(log, {"prestige_end": 11}).rescored.winners == ["Ana"]


def test_totals_that_are_restated_at_the_new_end_count():
    log = LATE.replace("rot\n", "rot\nAna has 25 vp\n", 1)
    what = rescored(log, {"prestige_end": 10})
    assert (what.rescored.turns, what.rescored.players[0].vp) == (5, 25)
