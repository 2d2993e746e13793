"""A designer's own files join the archive as tables, however he saved them."""

from datetime import date, datetime

import openpyxl
import polars as pl
import pytest

from kula_log import KulaError, QueryError
from kula_log.archive import own_tables
from kula_log.archive.own_tables import read_tables

FORM = """\
Timestamp,Game ID,Name,"Fun, from 1 to 5",,Why?,why?
2026/03/13 7:42:10 PM GMT+1,0123e45,Zoë,4,x,"Long, but
good",
2026/03/14 12:02:00 AM GMT+1,007,Ben,n/a,,=1+1,2.5
"""


def table(text, encoding="utf-8"):
    (found,) = read_tables(text.encode(encoding), "survey.csv")
    return found


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_forms_export_is_typed_and_loses_no_column(encoding):
    assert table(FORM, encoding).frame.to_dict(as_series=False) == {
        "Timestamp": [datetime(2026, 3, 13, 19, 42, 10), datetime(2026, 3, 14, 0, 2)],
        "Game ID": ["0123e45", "007"],
        "Name": ["Zoë", "Ben"],
        "Fun, from 1 to 5": [4, None],
        "column_E": ["x", None],
        "Why?": ["Long, but\ngood", "=1+1"],
        "why?_1": [None, 2.5],
    }


@pytest.mark.parametrize(
    ("text", "rows", "remark"),
    [
        ("fun;why\n3,5;a, b, c, d\n4;e", [(3.5, "a, b, c, d"), (4.0, "e")], None),
        ("a;b\n1.250;0,5", [(1250, 0.5)], None),
        ("a,b\n1.250,45%", [(1.25, 0.45)], None),
        ("a;b\n1.250;x", [("1.250", "x")], "could be 1.25 or 1250"),
        ("day\n3/4/2026\n13/4/2026", [(date(2026, 4, 3),), (date(2026, 4, 13),)], None),
        ("day\n3/4/2026", [("3/4/2026",)], "could be 2026-03-04 or 2026-04-03"),
        ("game_id,code\n12,12e45", [("12", "12e45")], None),
        ("fun\n9\n10\nlots", [("9",), ("10",), ("lots",)], '"lots" on line 4 is not a number'),
        ("Friday,\n\nwho,fun\nAna,4", [("Ana", 4)], "taken from line 3"),
        (",fun\nAna,good", [("Ana", "good")], "column_A"),
        ("who,fun\nAna,4\nTotal,4", [("Ana", 4)], "Line 3 looks like totals"),
        ("who;fun, 1 to 5\nAna;3,5\nBen;4,5", [("Ana", 3.5), ("Ben", 4.5)], None),
        ("who,fun\nAna,4\n\nMedian,4", [("Ana", 4)], "Line 4 looks like totals"),
        ("who,fun\nAna,4\n\nMax,5", [("Ana", 4), ("Max", 5)], None),
        ("game,fun\nf,4\n,5", [("f", 4), (None, 5)], "empty on line 3"),
        ('fun,liked\n4.5,"1,5"\n3,2', [(4.5, "1,5"), (3.0, "2")], '"1,5" on line 2 could be two'),
        ('n,liked\n1.250,"1,3"\n3,"2,4"', [(1.25, "1,3"), (3.0, "2,4")], "could be two options"),
        ('who,fun\nAna,"3,5"\nBen,"4,5"', [("Ana", 3.5), ("Ben", 4.5)], None),
        ("who;hours\nAna;1,3\nBen;2,4", [("Ana", 1.3), ("Ben", 2.4)], None),
        ("Q1,Q2\nName,How fun was it?\nAna,9", [("Ana", 9)], "Line 2 looks like more headings"),
        ("Name,Fun?\nOpen-Ended Response,Response\nAna,9", [("Ana", 9)], "more headings"),
        ("Name,Marks,\n,Fun,Length\nAna,9,3", [("Ana", 9, 3)], "more headings"),
        ("Q1,Q2\nAna,n/a\nBen,9", [("Ana", None), ("Ben", 9)], "has null"),
        ("length,fun\nAverage,4", [("Average", 4)], None),
    ],
)
def test_what_is_in_doubt_is_said_and_never_guessed(text, rows, remark):
    found = table(text)
    assert found.frame.rows() == rows
    assert [remark in each for each in found.remarks] == ([True] if remark else [])


def test_worksheets_and_parquet_join_the_archive(samples, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["player", "day"])
    book.active.append(["Ana", date(2026, 3, 4)])
    book.create_sheet("Round 2").append(["player"])
    book.create_sheet("Empty")
    book.save(tmp_path / "Ana's 1st.xlsx")
    pl.DataFrame({"player": ["Ana"], "fun": [5]}).write_parquet(tmp_path / "[2026].parquet")
    found = samples.sql(
        'SELECT DISTINCT day, fun FROM players JOIN anas_1st USING (player) JOIN "2026"'
        " USING (player) ANTI JOIN anas_1st_round_2 USING (player)",
        with_files=tmp_path.iterdir(),
    )
    assert found.rows() == [(date(2026, 3, 4), 5)]


def test_a_surveys_three_rows_of_headings_are_no_answers():
    ids = '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"'
    assert table(f"Q1,Q2\nName,Fun\n{ids}\nAna,10").frame.to_dicts() == [{"Q1": "Ana", "Q2": 10}]


def test_a_merged_cell_is_the_value_of_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in ("day", "fun"), ("Friday", 5), (None, 1), ("Sunday", 3), (None, 2):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(path := tmp_path / "a.xlsx")
    (found,) = read_tables(path.read_bytes(), "a.xlsx")
    assert found.frame.rows() == [("Friday", 5), ("Friday", 1), ("Sunday", 3), (None, 2)]


def test_a_file_hides_no_table_and_opens_no_door(samples, tmp_path):
    for name in ("Players.csv", "a.csv", "a.tsv"):
        (tmp_path / name).write_text("fun\n4\n")
    with pytest.raises(KulaError, match="a table of the archive has that name"):
        samples.sql("FROM players", with_files=tmp_path / "Players.csv")
    with pytest.raises(KulaError, match=r"a\.csv has that name"):
        samples.sql("FROM a", with_files=[tmp_path / "a.csv", tmp_path / "a.tsv"])
    mine = {"mine": tmp_path / "Players.csv"}
    assert next(samples.stream("FROM mine", with_files=mine)).rows() == [(4,)]
    with pytest.raises(QueryError, match="cannot touch other files"):
        samples.sql(f"FROM read_csv('{mine['mine']}')", with_files=mine)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no table here"),
        (b'a\n1\n"open', "x.csv:3: A quote opens"),
        (b"PAR1 cut off", "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a CSV"),
        (b"a," * 1001, "1,000 columns"),
        (b"a,b\n" * 1_000_001, "x.csv:1000001: .* 2,000,000 cells"),
        (b"a\n" * (own_tables.MAX_BYTES // 2 + 1), "20 MB"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_a_file_that_is_no_table_is_refused(data, message):
    with pytest.raises(KulaError, match=message):
        read_tables(data, "x.csv")


def test_the_command_names_the_table_and_never_overwrites_its_file(kula, samples, tmp_path):
    (tmp_path / "my form.csv").write_text("fun\n4\n")
    given = ("sql", "FROM my_form", samples.path, "--with", "my form.csv")
    done = kula(*given, "--format", "csv")
    assert (done.stdout, done.stderr) == ("fun\n4\n", "my form.csv is the table my_form.\n")
    assert "is the input itself" in kula(*given, "-o", "my form.csv", "--force").stderr
    assert (tmp_path / "my form.csv").read_text() == "fun\n4\n"
