"""Invented sheets, laid out and saved as people do. None may be misread in silence."""

import datetime
import io
import json
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import kula_log
from tests.formats.helpers import read, refused

FOLDER = Path(__file__).parent / "real_sheets"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())

WIDE = "turn,Ana prestige,Ana VP,Ben prestige,Ben VP"
LONG = "turn,player,prestige,vp\n"
ROWS = "\n1,4,6,3,9\n2,12,15,9,20\n"
TABLE = [WIDE.split(","), [1, 4, 6, 3, 9], [2, 12, 15, 9, 20]]
FINAL = [["Ana", 12, 15], ["Ben", 9, 20]]


def totals(game):
    return [[player.name, player.prestige, player.vp] for player in kula_log.replay(game).players]


def said(*games):
    problems = (each for game in games for each in (*game.source.unreadable, *game.source.hints))
    return "\n".join(problem.message for problem in problems)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_real_sheet(name):
    expected, games = EXPECTED[name], list(kula_log.read_games(FOLDER / name))
    if expected.keys() == {"says"}:
        assert re.search(expected["says"], said(*games))
        return
    assert [kula_log.replay(game).errors for game in games] == [[]] * expected.get("games", 1)
    if "totals" in expected:
        assert totals(games[0]) == expected["totals"]
    if "each" in expected:
        assert [[totals(game), *game.header.winners] for game in games] == expected["each"]


# Each is the game of WIDE + ROWS, with the words that its hint must have.
SAME_GAME = {
    "German total": ("turn,Ana,Ben,Gesamt\n1,4/6,3/9,7/15\n2,12/15,9/20,21/35", "Gesamt"),
    "odd total": ("turn,Ana,Ben,Table\n1,4/6,3/9,7/15\n2,12/15,9/20,21/35", "sum"),
    "total first": ("turn,Both,Ana,Ben\n1,7/15,4/6,3/9\n2,21/35,12/15,9/20", "sum"),
    "total with a slip": ("turn,Ana,Ben,Total\n1,4/6,3/9,7/51\n2,12/15,9/20,#REF!", "Total"),
    "unheaded totals": (f"{WIDE}\n1,4,6,3,9,7,15\n2,12,15,9,20,21,35", "Column G"),
    "total by track": (f"{WIDE},Total VP\n1,4,6,3,9,15\n2,12,15,9,20,35", "Total VP"),
    "odd average": (
        f"{WIDE},Ka prestige,Ka VP\n1,4,6,3,9,3.5,7.5\n2,12,15,9,20,10.5,17.5",
        "average",
    ),
    "highest": ("turn,Ana,Ben,Max\n1,4/6,3/9,4/9\n2,12/15,9/20,12/20", "highest"),
    "nameless sums": (
        f"{LONG}1,Ana,4,6\n1,Ben,3,9\n,,7,15\n2,Ana,12,15\n2,Ben,9,20\n,,21,35",
        "sum",
    ),
    "sum of all": (f"{LONG}1,Ana,4,6\n1,Ben,3,9\n2,Ana,12,15\n2,Ben,9,20\n,,28,50", "sum"),
    "total in the turn": (
        f"{LONG}1,Ana,4,6\n1,Ben,3,9\n2,Ana,12,15\n2,Ben,9,20\nTotal,,28,50",
        "sum",
    ),
    "French rows": (f"{WIDE}{ROWS}Somme,16,21,12,29\nMoyenne,8,10.5,6,14.5", "adds up"),
    "odd row": (f"{WIDE}{ROWS}Kopā,16,21,12,29", "adds up"),
    "unlabelled row": (f"{WIDE}{ROWS},16,21,12,29", "adds up"),
    "failed average": (f"{WIDE}{ROWS}Average,#DIV/0!,1,1,1", "sums up"),
    "signed gains": (f"{WIDE}\n1,4,6,3,9\n2,+8,+9,+6,+11", "gains"),
    "signed pairs": ("turn,Ana,Ben\n1,+4/+6,+3/+9\n2,+8/+9,+6/+11\nTotal,12/15,9/20", "gains"),
    "zeros": (
        f"{LONG}1,Ana,4,6\n1,Ben,3,9\n2,Ana,12,15\n2,Ben,9,20\n3,Ana,0,0\n3,Ben,0,0",
        "zeros",
    ),
    "spare seats": (
        "turn,Ana,Ben,P3,Spieler 4,Cy\n1,4/6,3/9,0/0,0/0,\n2,12/15,9/20,0/0,,n/a",
        "unused seat",
    ),
    "missing marks": (f"{WIDE}{ROWS}3,n/a,N/A,?,--", ""),
    "extra columns": (f"{WIDE},Mood,Ana gifts\n1,4,6,3,9,good,1\n2,12,15,9,20,,2", "Ana gifts"),
    "extra beside pairs": ("turn,First,Ana,Ben,Mins\n1,Ana,4/6,3/9,12\n2,Ben,12/15,9/20,9", "Mins"),
    "extra in long": (
        "turn,player,colour,prestige,vp\n1,Ana,red,4,6\n1,Ben,blue,3,9\n2,Ana,red,12,15\n2,Ben,blue,9,20",
        "colour",
    ),
    "remarks": (f"{WIDE}\n1,4,6,3,9\npizza break\n2,12,15,9,20\nGood game!", "Good game"),
    "a doubtful date": (f"Date:,March 2026\n{WIDE}{ROWS}", "without a date"),
    "an ambiguous date": (f"Date:,3/4/2026\n{WIDE}{ROWS}", "respells"),
    "blank corner": (WIDE.removeprefix("turn") + ROWS, ""),
    "blank corner, two rows": (",Ana,,Ben,\n,prestige,vp,prestige,vp" + ROWS, ""),
    "blank corner, sideways": (
        ",1,2\nAna prestige,4,12\nAna VP,6,15\nBen prestige,3,9\nBen VP,9,20",
        "",
    ),
    "blank corner, long": (
        ",player,prestige,vp\n1,Ana,4,6\n1,Ben,3,9\n2,Ana,12,15\n2,Ben,9,20",
        "",
    ),
    "blank corners, titled": (
        "Prestige\n,Ana,Ben\n1,4,3\n2,12,9\nVP\n,Ana,Ben\n1,6,9\n2,15,20",
        "",
    ),
    "turns in Finnish": (WIDE.replace("turn", "Kierros") + ROWS, "Kierros"),
    "standings below": (f"{WIDE}{ROWS}\nplayer,prestige,vp\nAna,12,15\nBen,9,20", ""),
    "unheaded tracks": (
        "Player,,R1,R2\nAna,Prestige,4,12\n,VP,6,15\nBen,Prestige,3,9\n,VP,9,20",
        "",
    ),
    "an unknown fact": (f"Rule set:,beginner\n{WIDE}{ROWS}", "Rule set"),
    "scientific": (f"{WIDE}\n1E+00,4,6,3,9\n2.00E+00,1.2E+01,15,9,20", ""),
    "bars": ("turn,Ana,Ben\n1,4|6,3|9\n2,12|15,9|20", ""),
}


@pytest.mark.parametrize("kind", SAME_GAME)
def test_only_the_players_totals_are_read(kind):
    sheet, words = SAME_GAME[kind]
    game = read(sheet, "a.csv")
    assert game == read(WIDE + ROWS, "a.csv")
    assert words in said(game)
    assert bool(words) == bool(game.source.hints)


def test_gains_are_told_by_the_total_that_they_add_up_to():
    game = read(f"{WIDE}\n1,8,9,6,11\n2,4,6,3,9\nTotal,12,15,9,20", "a.csv")
    assert (totals(game), "gains" in said(game)) == (FINAL, True)


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("turn,Ana,Ben,Max\n1,4/6,3/9,5/2\n2,12/15,9/20,13/4", ""),
        ("turn,Ana,Ben,Max\n1,4/6,3/9,0/0", "never scores"),
        ("turn,Ana,Ben,Cy\n1,4/6,3/9,7/15", "is the sum"),
        ("Players: Ana, Ben, Total\nturn,Ana,Ben,Total\n1,4/6,3/9,7/15", ""),
    ],
)
def test_who_may_be_a_player_stays_one(sheet, words):
    game = read(sheet, "a.csv")
    assert (len(game.header.players), bool(said(game))) == (3, bool(words))
    assert words in said(game)


@pytest.mark.parametrize(
    "sheet",
    [
        "player,prestige,vp\nAna,12,15\nBen,9,20\nTotal,21,35",
        "date,player,prestige,vp\n2026-03-13,Ana,12,15\n,Ben,9,20\nAverage,,10.5,17.5",
        ",Prestige,VP,Score\nAna,12,15,30\nBen,9,20,20",
        ",name,final prestige,final VP\n0,Ana,12,15\n1,Ben,9,20",
        ",Ana,Ben\nPrestige,12,9\nVP,15,20",
        "Game,Ana,Ben\n1,12/15,9/20",
        "Player 1,Player 1 prestige,Player 1 VP,Player 2,Player 2 prestige,Player 2 VP,Player 3,"
        "Player 3 prestige,Player 3 VP\nAna,12,15,Ben,9,20,,,",
    ],
)
def test_final_totals_alone_give_a_result(sheet):
    game = read(sheet, "a.csv")
    assert (totals(game), kula_log.replay(game).winners) == (FINAL, ["Ana"])
    assert "only final totals" in said(game)


@pytest.mark.parametrize(
    "sheet",
    [
        f"Game 1\nDate:,3/4/2026\n{WIDE}{ROWS}\nGame 2\nDate:,3/20/2026\n{WIDE}{ROWS}",
        f"date,{WIDE}\n4/3/26,1,4,6,3,9\n,2,12,15,9,20\n20/3/26,1,4,6,3,9\n,2,12,15,9,20",
        "Date,Ana,Ben\n3/4/2026,12/15,9/20\n3/20/2026,12/15,9/20",
    ],
)
def test_games_are_told_apart_and_one_date_settles_the_others(sheet):
    games = kula_log.parse(sheet, "a.csv")
    assert [(game.header.date.day, totals(game)) for game in games] == [(4, FINAL), (20, FINAL)]


@pytest.mark.parametrize(
    "error", ["#WERT!", "#NV", "#¡VALOR!", "#NOM?", "#N/D", "#ССЫЛКА!", "#N/B"]
)
def test_an_error_value_in_any_language_is_no_name_and_no_total(error):
    assert refused(f"{LONG}1,Ana,4,6\n1,Ben,3,9\n1,{error},1,1", "a.csv", 4, "tried to compute")
    assert refused(f"{WIDE}\n1,4,{error},3,9", "a.csv", 2, "tried to compute")


@pytest.mark.parametrize("cell", ["06-Apr", "Sep-20", "4/6/2026", "2026-04-06", "06. Apr", "46118"])
def test_a_pair_that_became_a_date_is_named(cell):
    assert refused(f"turn,Ana,Ben\n1,{cell},33/40", "a.csv", 2, "is a date")


def test_a_remark_in_the_column_of_dates_begins_no_game():
    sheet = f"date,{WIDE}\n2026-03-13,1,4,6,3,9\n,2,12,15,9,20\nthanks all"
    assert totals(read(sheet, "a.csv")) == FINAL


def test_a_game_column_is_not_asked_for_twice():
    sheet = f"game,{WIDE}\n1,1,4,6,3,9\n1,1,5,5,5,5"
    assert refused(sheet, "a.csv", 3, "a number of its own")


@pytest.mark.parametrize("name", [None, "scores.txt"])
@pytest.mark.parametrize("above", ["", "Players: Ana, Ben\n"])
@pytest.mark.parametrize("corner", ["turn", "Round #", ""])
def test_a_pasted_sheet_is_recognised(name, above, corner):
    sheet = above + (WIDE.replace("turn", corner) + ROWS).replace(",", "\t")
    assert totals(kula_log.parse(sheet, name)[0]) == FINAL


def test_pasted_notation_is_not_taken_for_a_sheet():
    game = read("players Ana, Ben\nnote a slow, turn\nadjust Ana +1 vp, Ben +2 vp", None)
    assert totals(game) == [["Ana", 0, 1], ["Ben", 0, 2]]


def book(**sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return made


def saved(made, replacements=()):
    made.save(packed := io.BytesIO())
    with zipfile.ZipFile(packed) as old, zipfile.ZipFile(edited := io.BytesIO(), "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for pattern, text in replacements:
                content = re.sub(pattern, text, content)
            new.writestr(name, content)
    return edited.getvalue()


def test_a_struck_out_row_is_not_read():
    made = book(Scores=[*TABLE, [3, 30, 1, 1, 1]])
    for cell in made.active[4]:
        cell.font = Font(strike=True)
    game = read(saved(made), "a.xlsx")
    assert (totals(game), "struck out" in said(game)) == (FINAL, True)


def test_other_worksheets_are_named_and_break_nothing():
    results = [["player", "prestige", "vp"], *FINAL]
    made = book(Sums=[["=1+1"]], Results=results, Scores=TABLE, Old=TABLE)
    made["Old"].sheet_state = "hidden"
    game = read(saved(made), "a.xlsx")
    assert totals(game) == FINAL
    assert re.findall(r'Worksheet "(\w+)"', said(game)) == ["Sums", "Results", "Old"]


def test_the_tracks_may_have_a_worksheet_each():
    prestige, vp = (
        [[None, "Ana", "Ben"], [1, 4, 3], [2, 12, 9]],
        [[None, "Ana", "Ben"], [1, 6, 9], [2, 15, 20]],
    )
    made = book(
        **{
            "Game 1 VP": vp,
            "Game 1 prestige": prestige,
            "A": [["Prestige"], *prestige],
            "B": [["VP"], *vp],
        }
    )
    assert kula_log.parse(saved(made), "a.xlsx") == [read(WIDE + ROWS, "a.csv")] * 2


def test_a_placeholder_for_a_formulas_result_is_not_a_zero():
    stored_zero = [(rb"</f><v ?/>|</f><v></v>", b"</f><v>0</v>")]
    data = saved(book(Scores=[*TABLE, [3, "=B3+1", 15, 9, 20]]), stored_zero)
    assert refused(data, "a.xlsx", 4, "B4 has no saved result")
    summed = [[*TABLE[0], "Total VP"], *([*row, "=C2+E2"] for row in TABLE[1:])]
    assert totals(read(saved(book(Scores=summed), stored_zero), "a.xlsx")) == FINAL


def test_strict_open_xml_is_read():
    strict = [
        (
            rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/",
            rb"http://purl.oclc.org/ooxml/\1/",
        )
    ]
    assert totals(read(saved(book(Scores=TABLE), strict), "a.xlsx")) == FINAL


def test_a_days_number_counts_from_the_workbooks_own_first_day():
    made = book(Scores=[["Date", 44632], *TABLE])
    made.epoch = CALENDAR_MAC_1904
    assert read(saved(made), "a.xlsx").header.date == datetime.date(2026, 3, 13)


def test_checkboxes_times_and_extra_columns_are_no_part_of_a_fact():
    rows = [
        ["type", "text", "stood", "time", "scribe"],
        ["players", "Ana, Ben", False, "19:00", "Cy"],
        ["title", "Friday", False, "19:01"],
        ["note", "Slow", False, "late", "Cy"],
        [None, None, False],
    ]
    game = read(saved(book(Log=rows)), "a.xlsx")
    assert game == read("players Ana, Ben\ntitle Friday\nnote Slow", "a.kula")
    assert [hint.code for hint in game.source.hints] == ["unread-column", "time"]


def test_dates_and_times_are_written_as_a_spreadsheet_leaves_them(tmp_path):
    game = read("players Ana, Ben\ndate 2026-03-04\n[09:05] rot\n[19:42] rot", "a.kula")
    kula_log.write(game, tmp_path / "a.csv")
    text = (tmp_path / "a.csv").read_text("utf-8-sig")
    assert ("[09:05]" in text, "2026-03-04" in text) == (True, False)
    assert read(text.replace("4 March 2026", "04-Mar-26"), "a.csv") == game


def test_a_cell_that_could_not_be_read_again_is_not_written(tmp_path):
    changes = (kula_log.Change("Ana", vp=1, why="x" * 10_000),) * 20
    game = kula_log.Game(kula_log.Header(players=("Ana", "Ben")), [kula_log.Adjust(changes)])
    with pytest.raises(kula_log.KulaError, match="past the limit"):
        kula_log.write(game, tmp_path / "a.csv")
