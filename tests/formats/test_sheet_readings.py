"""The rules of reading a score sheet: no guess decides, and every cell is accounted for."""

import io
import json
from collections import Counter

import pytest

import kula_log
from kula_log.formats.detection import split
from kula_log.formats.sheets.reader import Reading
from kula_log.formats.templates import write_template
from tests.formats import sheet_maker
from tests.formats.helpers import faults, read
from tests.formats.test_real_sheets import FINAL, ROWS, TABLE, WIDE, book, said, saved, totals

SCORES = WIDE + ROWS
FINALS = "Player,Prestige,VP\nAna,12,15\nBen,9,20\n"
TURNED = "Round,Ana,Ben\n1,6|4,9|3\n2,15|12,20|9\n"
SUMMED = [["Ana", 16, 21], ["Ben", 12, 29]]


def test_sheets_laid_out_at_random_read_as_their_games():
    verdicts = {seed: sheet_maker.verdict(sheet_maker.make(seed)) for seed in range(200)}
    assert {seed: it for seed, it in verdicts.items() if it not in ("at once", "with words")} == {}
    assert Counter(verdicts.values())["at once"] >= 180


@pytest.mark.parametrize(
    ("sheet", "right"),
    [
        (f"Scores aren't cumulative\n{SCORES}", SUMMED),
        (f"Running totals, not gains\n{SCORES}", FINAL),
        (f"{SCORES}(points gained each round)", SUMMED),
        (f"{SCORES}Ben gains a lot", FINAL),
        (f"prestige running totals; VP gains\n{SCORES}", [["Ana", 12, 21], ["Ben", 9, 29]]),
        (WIDE.replace("VP", "VP gained") + ROWS, [["Ana", 12, 21], ["Ben", 9, 29]]),
        (f"{WIDE}\n1,4,6,3,9\n2,12 (+8),+9 (15),9,20", FINAL),
        (
            "turn,name,prestige,total,VP,total\n1,Ana,4,4,6,6\n1,Ben,3,3,9,9\n2,Ana,8,12,9,15\n2,Ben,6,9,11,20",
            FINAL,
        ),
        (f"The first number is VP\n{TURNED}", FINAL),
        (f"{TURNED}\nScores are VP/prestige", FINAL),
        (TURNED.replace("Ben", "Ben (VP|prestige)"), FINAL),
        ("Round,Ana,vs,Ben\n1,4|6,vs,3|9\n2,12|15,vs,9|20", FINAL),
        ("Round,Ana prestige,Ana VP,,Ben prestige,Ben VP\n1,4,6,,3,9\n2,12,15,,9,20", FINAL),
        (f"{FINALS}Game length,90\nScribe,Cy", FINAL),
        (f"{SCORES}Seat,2,,1", FINAL[::-1]),
        ("ID,Player,Prestige,VP\n1,Ana,12,15\n2,Ben,9,20", FINAL),
    ],
)
def test_words_settle_the_reading(sheet, right):
    assert totals(read(sheet, "a.csv")) == right


@pytest.mark.parametrize(
    ("sheet", "words", "right"),
    [
        (f"Scores per round\n{SCORES}", "gains", SUMMED),
        (f"{SCORES}Total,16,21,12,29", "gains", SUMMED),
        (f"{SCORES}Total,16,21,12,29", "running totals", FINAL),
        (f"{SCORES}3,11,30,20,31", "running totals", [["Ana", 11, 30], ["Ben", 20, 31]]),
        (f"VP (prestige)\n{TURNED}", "VP/prestige", FINAL),
        ("turn,Ana,Ben\n1,40|4,9|3\n2,50|12,20|9", "VP/prestige", [["Ana", 12, 50], FINAL[1]]),
        (f"{FINALS}\nHigh score,45,90", "Players: Ana, Ben", FINAL),
        (f"{FINALS}Pizzas,3", "Players: Ana, Ben", FINAL),
        ("turn,Ana,Ben,Cy\n1,4|6,3|9,7|15\n2,12|15,9|20,21|35", "Players: Ana, Ben", FINAL),
        (
            "turn,Ana,Ben,Cy\n1,4|6,3|9,7|15\n2,12|15,9|20,21|35",
            "Players: Ana, Ben, Cy",
            [*FINAL, ["Cy", 21, 35]],
        ),
    ],
)
def test_two_readings_are_refused_with_the_words_to_add(sheet, words, right):
    ((_, message),) = faults(sheet, "a.csv")
    assert f'With "{words}"' in message
    assert totals(read(f"{words}\n{sheet}", "a.csv")) == right


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (f"Running totals\n{WIDE}\n1,8,9,6,11\n2,4,6,3,9", "look like gains"),
        (f"Gains\n{SCORES}Total,17,21,12,29", "the turns give 16"),
        (
            "turn,name,VP,total VP,prestige\n1,Ana,6,6,1\n1,Ben,9,9,1\n2,Ana,9,16,5\n2,Ben,1,10,5",
            "come to 15",
        ),
        ("Tafel,Player,Prestige,VP\n1,Ana,38,40\n1,Ben,29,52\n2,Cy,20,30\n2,Di,37,45", '"game"'),
        (f"{SCORES}Final,12,30,9,20", "the turns give 15"),  # these are the scores
    ],
)
def test_what_makes_no_sense_as_a_game_is_refused(sheet, words):
    assert words in faults(sheet, "a.csv")[0][1]


@pytest.mark.parametrize(
    ("sheet", "winners"),
    [
        (f"{SCORES}Ben wins!", ("Ben",)),
        (f"{SCORES}Winners: Ana and Ben", ("Ana", "Ben")),
        (f"{WIDE},,Winner:,Ben{ROWS}", ("Ben",)),
        ("Player,Prestige,VP,Place\nAna,12,15,2nd\nBen,9,20,1st", ("Ben",)),
        ("Player,Prestige,VP,Won?\nAna,12,15,no\nBen,9,20,TRUE", ("Ben",)),
        ("Player,Prestige,VP,Score\nAna,12,15,15\nBen,11,20,20\nCy,1,1,1", ()),
        ("Player,Prestige,VP,Score\nAna,12,15,30\nBen,11,10,30\nCy,1,99,99", ("Ana",)),
        (f"{WIDE},Winner\n1,4,6,3,9,Ana\n2,12,15,9,20,Ben", ()),  # of each turn
        (f"Winner: Ben\n{SCORES}abandoned", ()),
    ],
)
def test_who_is_called_the_winner(sheet, winners):
    assert read(sheet, "a.csv").header.winners == winners


@pytest.mark.parametrize(
    "sheet", [f"{SCORES}3,?,?,?,?", "Player,Prestige,VP\nAna,38,?\nBen,29,52\nCy,1,1"]
)
def test_a_result_is_not_made_of_question_marks(sheet):
    assert kula_log.replay(read(sheet, "a.csv")).winner_basis == "unknown"


def test_a_hidden_last_turn_is_refused_and_earlier_ones_are_read():
    made = book(Scores=TABLE)
    made.active.row_dimensions[2].hidden = True
    assert read(saved(made), "a.xlsx") == read(SCORES, "a.csv")
    made.active.row_dimensions[2].hidden, made.active.row_dimensions[3].hidden = False, True
    assert "last turn is hidden" in faults(saved(made), "a.xlsx")[0][1]


def test_a_hidden_column_is_no_player():
    made = book(
        Scores=[
            ["turn", "Ana", "Old", "Ben"],
            [1, "4|6", "9|9", "3|9"],
            [2, "12|15", "30|90", "9|20"],
        ]
    )
    made.active.column_dimensions["C"].hidden = True
    assert totals(read(saved(made), "a.xlsx")) == FINAL


def test_every_cell_has_a_role_or_a_hint():
    sheet = f"Friday\nAna owes Ben 3 VP\n{WIDE},Mood,,,Pizzas\n1,4,6,3,9,good,,,2\n2,12,15,9,20"
    (game,) = split(io.BufferedReader(io.BytesIO(sheet.encode())), "a.csv", reading := Reading())
    (grid,) = reading.grids
    roles = [[grid.roles[row.line, at] for at in row.cells] for row in grid.rows]
    assert roles[:2] == [["title"], ["not read"]]
    assert roles[3] == ["turn", "prestige", "vp", "prestige", "vp", "not read", "not read"]
    assert [words in said(game) for words in ("owes", "Mood", "Pizzas", "Friday")] == [1, 1, 1, 0]


def test_the_replay_says_how_the_sheet_was_read(kula, tmp_path):
    rows = "Round,Ana,Ben,Mood\n1,4|6,3|9,good\n2,12|15,9|20,bad\n"
    (tmp_path / "a.csv").write_text(f"{rows}\n{rows}")
    told = "Read as 2 games of running totals, prestige then VP; column D is not read."
    assert told in kula("replay", "a.csv", "--game", "2").stdout
    assert json.loads(kula("replay", "a.csv", "--game", "2", "--json").stdout)["reading"] == told


def test_the_template_says_how_it_is_to_be_read(tmp_path):
    write_template(path := tmp_path / "a.csv", ["Ana", "Ben"], scores=True)
    slow = path.read_text("utf-8-sig").replace(
        "\n1\n2\n3\n", "\n1,4,6,3,9\n2,8,9,5,12\n3,9,9,10,12\n"
    )
    assert totals(read(slow, "a.csv")) == [["Ana", 9, 9], ["Ben", 10, 12]]
    gains = slow.replace("Running totals", "Gains")
    assert totals(read(gains, "a.csv")) == [["Ana", 21, 24], ["Ben", 18, 33]]
