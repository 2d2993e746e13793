import csv
import datetime
import io

import openpyxl
import pytest

import kula_log
from tests.formats import bombs
from tests.formats.helpers import FIXTURES, faults, read, refused

FROZEN = FIXTURES / "v1" / "games.csv"
HEAD = "turn,type,player,to,path,kind,size,changes,text\n,players,,,,,,,Ana Ben\n"
CHANGES = {
    "a title": lambda rows: [["Score of Friday's game"], [], *rows],
    "empty rows": lambda rows: [each for row in rows for each in (row, [""] * len(row))],
    "empty columns": lambda rows: [["", *row[:3], "", *row[3:], ""] for row in rows],
    "reversed": lambda rows: [row[::-1] for row in rows],
    "capitals": lambda rows: [[f" {name.upper()} " for name in rows[0]], *rows[1:]],
    "points": lambda rows: [[c + ".0" * c.lstrip("-").isdigit() for c in row] for row in rows],
    "repeated headings": lambda rows: [*rows[:30], rows[0], *rows[30:]],
}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("change", CHANGES)
def test_a_rearranged_sheet_is_the_same_game(change, separator):
    with FROZEN.open(encoding="utf-8-sig", newline="") as stream:
        rows = CHANGES[change](list(csv.reader(stream)))
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    assert kula_log.parse(text.getvalue(), "a.csv") == list(kula_log.read_games(FROZEN))


def test_a_sheet_in_the_columns_that_a_person_chose():
    sheet = """\
        sep=;
        Players;Ana;Mary Ann
        Date: 13 March 2026
        rules beginner
        Event;Player;From;To;Color;Item;VP;Stood;Time;Notes
        explores;Ana;Fiji;Tonga;;;;;7:42 PM;slowly
        delivers;ana;;Tonga;Red;;2;;13/03/2026 19:43
        gave;Ana;;Mary Ann;;new big shell;;x
        note;;;;;;;;;Too cheap
        adjust;Ana;;;;;-1
    """
    typed = """\
        players Ana, Mary Ann
        date 2026-03-13
        rules beginner
        [19:42] Ana explores Fiji > Tonga
        [2026-03-13T19:43] Ana delivers red to Tonga: +2 vp
        Ana gives Mary Ann bought large shell, stood
        note Too cheap
        adjust Ana -1 vp
    """
    assert read(sheet, "a.csv") == read(typed, "a.kula")


def test_facts_before_a_second_players_row_belong_to_the_second_game():
    sheet = f"{HEAD},rot\n,title,Two\n,players,Cy,Di\n,rot\n"
    typed = "players Ana, Ben\nrot\ntitle Two\nplayers Cy, Di\nrot"
    assert kula_log.parse(sheet, "a.csv") == kula_log.parse(typed, "a.kula")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (",gfit,Ana", 'Did you mean "gift"?'),
        (",,Ana,Ben", 'no "type"'),
        (",gift,Ana,Ben,,fish", '"size" is missing'),
        (",gift,Ana,Ben,,fish,small,+2 vp", "never written"),
        (",build,Ana,,,fish", '"kind" column'),
        (",explore,Ana,,Fiji", "2 entries"),
        (",explore,Ana,,Fiji > Tonga # far", "not understood"),
        (",deliver,Ana,,Tonga,,,#NAME?", "Format it as text"),
        (",note,,,,,,,one,two", "column J, which has no heading"),
        ("4,note", "A rot is probably missing"),
        (",title,Too late", "belongs to the header"),
        (',note,,,,,,,"open', "never closes"),
    ],
)
def test_a_doubtful_row_is_refused_at_its_line(row, words):
    assert refused(f"{HEAD},rot\n{row}\n,rot\n", "a.csv", 4, words)


def test_a_misspelt_heading_is_reported_once():
    sheet = HEAD.replace("changes", "chnages") + ",rot,,,,,,Ana -1 fish\n" * 3
    assert refused(sheet, "a.csv", 3, 'Did you mean "changes"?')


def test_an_event_above_the_headings_is_not_taken_for_a_title():
    assert refused(f",rot\n{HEAD}", "a.csv", 1, "above the headings")


def test_a_table_of_something_else_gets_one_message():
    sweep = "prestige_end,players,games,turns\n" + "37,4,100,9.5\n" * 500
    assert refused(sweep, "sweep.csv", 1, "not a log")


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(packed := io.BytesIO())
    return packed.getvalue()


def test_a_workbooks_dates_times_numbers_and_truths_are_read():
    rows = [
        ["type", "text", "stood", "time"],
        ["players", "Ana, Ben"],
        ["date", datetime.date(2026, 3, 4)],
        ["id", 12.0],
        ["rot", None, True, datetime.time(19, 42)],
    ]
    typed = "players Ana, Ben\ndate 2026-03-04\nid 12\n[19:42] rot, stood"
    assert read(workbook(Help=[["Hello"]], Log=rows), "a.xlsx") == read(typed, "a.kula")


def test_a_fault_on_a_later_worksheet_names_it():
    rows = [["type", "text"], ["players", "Ana, Ben"]]
    assert refused(workbook(One=rows, Two=[*rows, ["rott"]]), "a.xlsx", 3, 'worksheet "Two"')


def test_features_that_are_not_read_cause_no_warnings(recwarn):
    extension = b'<extLst><ext uri="{CCE6A557-97BC-4B89-ADB6-D9C93CAAB3DF}"/></extLst>'
    data = bombs.workbook(bombs.SHEET, b"</worksheet>", extension)
    assert kula_log.parse(data, "a.xlsx") == list(kula_log.read_games(FROZEN))
    assert [each for each in recwarn if each.category is UserWarning] == []


def test_a_formula_that_was_never_computed_is_not_read_as_empty():
    rows = [["turn", "player", "prestige", "vp"], [1, "Ana", 2, "=1+2"]]
    assert refused(workbook(Scores=rows), "a.xlsx", 2, "D2 has no saved result")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(99), "save it as .xlsx"),
        (b"PK\x03\x04" + bytes(99), "not a workbook"),
        (bytes(range(9)) * 99, "not a text file"),
    ],
    ids=range(3),
)
def test_what_is_no_workbook_is_named(data, words):
    assert [words in message for _, message in faults(data, "a.xlsx")] == [True]


def test_names_that_begin_like_formulas_stay_text(tmp_path):
    game = read('players "=1+1", "@Ben"\ncheck "=1+1" -2 vp\nnote +x\nend -y', "a.kula")
    kula_log.write(game, tmp_path / "a.csv")
    kula_log.write(game, tmp_path / "a.xlsx")

    rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))] == ["-2"]
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "+x", "-y")} == {"s"}


@pytest.mark.parametrize("rows", ["game,type,text\nFriday,rot,", "friday,rot,"])
def test_repeated_headings_or_another_case_begin_no_game(rows):
    sheet = f'game,type,text\nFriday,players,"Ana, Ben"\nFriday,rot,\n{rows}'
    assert read(sheet, "a.csv") == read("title Friday\nplayers Ana, Ben\nrot\nrot", "a.kula")


def test_a_column_of_facts_is_read_as_any_other_cell():
    sheet = 'type,text,id\nplayers,"Ana, Ben",\nrot,,{}'
    assert read(sheet.format('json:"007"'), "a.csv").id == "007"
    assert refused(sheet.format("#REF!"), "a.csv", 3, "#REF!")


HOLES = """\
    players Ana, Ben
    ---
    Ana has 2 vp
    Ben passes
    Ana delivers to Tonga: +? vp
    gap
    [19:42] resume turn 4
    Ben has 0 prestige, route Fiji > Tonga, stale small fish
    Ben discards stale small fish
    rot
    end
    Ana has 9 vp
"""


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_games_with_holes_survive_a_sheet(suffix, tmp_path):
    lent = kula_log.Build("Ana", "proa", this_turn=True)
    first = read(HOLES, "a.kula")
    games = [first, kula_log.Game(first.header, [kula_log.Gap(3), lent]), first]
    kula_log.write(games, tmp_path / f"a.{suffix}")
    assert list(kula_log.read_games(tmp_path / f"a.{suffix}")) == games


def test_the_turns_may_jump_after_a_gap():
    sheet = f"{HEAD}1,rot\n,gap\n5,has,Ana,,,,,,21 prestige\n5,rot"
    typed = "players Ana, Ben\nrot\nresume turn 5\nAna has 21 prestige\nrot"
    assert read(sheet, "a.csv") == read(typed, "a.kula")
