"""SQL reads the archive and nothing else, and its results arrive exactly."""

import csv
import json
import os
import signal

import polars as pl
import pytest

from kula_log import KulaError, QueryError
from kula_log.archive import connections, queries
from kula_log.archive.exports import csv_text, json_text, write_parquet
from kula_log.tables import TABLES


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM games",
        "EXPLAIN ANALYZE DELETE FROM games",
        "SELECT 1; DROP TABLE games",
        "COPY games TO '{new}'",
        "WITH a AS (COPY games TO '{new}') SELECT 1",
        "ATTACH '{new}'",
        "FROM read_text('{secret}')",
        "FROM '{secret}'",
        "FROM glob('{secret}')",
        "SET enable_external_access = true",
        "PRAGMA enable_profiling",
        "FROM local",
        "-- nothing",
        "SELECT '\udce9'",
    ],
)
def test_a_query_changes_nothing_and_reaches_nothing_else(query, samples, tmp_path):
    local = pl.DataFrame({"a": [1]})
    local.write_csv(tmp_path / "secret.csv")
    with pytest.raises(QueryError):
        samples.sql(query.format(new=tmp_path / "new.csv", secret=tmp_path / "secret.csv"))
    assert [file.name for file in tmp_path.iterdir()] == ["secret.csv"]


def test_a_slow_query_is_stopped_and_a_long_result_is_cut(samples):
    with pytest.raises(QueryError, match=r"stopped after 0\.05 seconds"):
        samples.sql("SELECT sum(hash(range)) FROM range(1000000000000000)", seconds=0.05)
    assert samples.sql("FROM range(1000000000000000)", limit=3).rows() == [(0,), (1,), (2,)]
    assert next(samples.stream("FROM range(1000000000000000)")).height < 1_000_000


@pytest.mark.skipif(os.name == "nt", reason="a process cannot signal itself there")
def test_ctrl_c_stops_a_query(samples):
    def press(*_):
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGVTALRM, press)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)  # of CPU time, so that the query has begun
    try:
        with pytest.raises(KeyboardInterrupt):
            samples.sql("SELECT sum(hash(range)) FROM range(1000000000000000)")
    finally:
        signal.signal(signal.SIGVTALRM, previous)


def test_parameters_are_values(samples):
    assert samples.sql("SELECT ?, ?", ["'; --", 2]).rows() == [("'; --", 2)]
    assert samples.sql("SELECT $name", {"name": "Zoë"}).item() == "Zoë"


def test_sums_are_plain_integers_and_no_column_is_lost(samples):
    frame = samples.sql("SELECT sum(2) a, [sum(3)] a, INTERVAL 2 DAY a_1, sum(2) << 70 huge")
    assert frame.dtypes[:2] == [pl.Int64, pl.List(pl.Int64)]
    expected = {"a": 2, "a_2": [3], "a_1": "2 days", "huge": 2**71}
    assert frame.to_dicts() == [expected]
    text = "".join(json_text([frame]))
    assert json.loads(text, parse_float=str) == [expected]
    assert "".join(csv_text([frame])) == f"a,a_2,a_1,huge\n2,[3],2 days,{2**71}\n"


def test_an_empty_result_keeps_its_columns(samples):
    frame = samples.sql("SELECT player, vp FROM players WHERE false")
    assert frame.schema == {"player": pl.String, "vp": pl.Int64}
    assert ("".join(csv_text([frame])), "".join(json_text([frame]))) == ("player,vp\n", "[]\n")


def test_json_is_exact_and_csv_marks_formulas(samples):
    names = ["=1+1", "-Ana", 'Zoë, "😀"\n\x1b[2J\u202e']
    frame = samples.sql("SELECT unnest(?) AS name, -1 AS vp, 'nan'::DOUBLE AS odd", [names])
    text = "".join(json_text([frame[:1], frame[1:]]))
    assert text.isascii()
    assert json.loads(text) == [{"name": name, "vp": -1, "odd": None} for name in names]

    def cells(**options):
        text = "".join(csv_text([frame[:1], frame[1:]], **options))
        return [row[:2] for row in csv.reader(text.splitlines(keepends=True))][1:]

    assert cells() == [["'=1+1", "-1"], ["'-Ana", "-1"], [names[2], "-1"]]
    assert cells(raw=True) == [[name, "-1"] for name in names]


def test_parquet_takes_a_result_in_parts(samples, tmp_path):
    with (tmp_path / "a.parquet").open("wb") as stream:
        write_parquet(samples.stream("SELECT sum(range) FROM range(70000) GROUP BY range"), stream)
    column = pl.read_parquet(tmp_path / "a.parquet").to_series()
    assert (column.dtype, column.sort().to_list()) == (pl.Int64, list(range(70_000)))


def test_export_writes_every_table_and_overwrites_only_if_asked(samples, tmp_path):
    folder = tmp_path / "Ana's"
    assert [file.stem for file in samples.export(folder)] == list(TABLES)
    assert pl.read_parquet(folder / "ledger.parquet").equals(samples.sql("FROM ledger"))
    with pytest.raises(KulaError, match="--force"):
        samples.export(folder)


def test_an_unknown_game_is_named(samples):
    with pytest.raises(KulaError, match="no game with the id"):
        samples.game("nobody's")


@pytest.mark.parametrize("end", ["; -- all", ";; /* é */\n-- more\n", " -- a; b"])
def test_a_comment_may_follow_a_query(samples, end):
    query = f"SELECT 'é;' || ?, INTERVAL 1 DAY{end}"
    assert samples.sql(query, ["--"], limit=5).rows() == [("é;--", "1 day")]


@pytest.mark.parametrize("limit", [None, 5])
@pytest.mark.parametrize("column", ["1", "INTERVAL 1 DAY"])
def test_an_error_names_the_line_as_typed(samples, limit, column):
    query = f"\n-- a remark\nSELECT {column},\n  status::INT FROM games;"
    with pytest.raises(QueryError, match="LINE 4:"):
        samples.sql(query, limit=limit)


def test_an_error_in_a_script_names_the_scripts_line(samples):
    _, second = queries.split(samples.path, "SELECT\n1;\nSELECT status::INT FROM games")
    with pytest.raises(QueryError, match="LINE 3:"):
        samples.sql(second)


@pytest.mark.parametrize(
    "greedy",
    ["SELECT list(range) FROM range(1e9::BIGINT)", "FROM range(1e9::BIGINT) ORDER BY -range"],
)
def test_a_query_that_exhausts_memory_is_refused(samples, monkeypatch, greedy):
    monkeypatch.setattr(connections, "QUERY_MEMORY", "30MB")
    with pytest.raises(QueryError, match="ran out of memory"):
        samples.sql(greedy)
    assert samples.sql("SELECT 1").item() == 1


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("histogram(true)", {"true": 1}),
        ("histogram(1.5::DOUBLE)", {"1.5": 1}),
        ("histogram(DATE '2026-03-04')", {"2026-03-04": 1}),
        ("MAP {[1]: 2}", [{"key": [1], "value": 2}]),
        ("{'a': [[DATE '2026-03-04']]::DATE[1][]}", {"a": [["2026-03-04"]]}),
        ("'infinity'::DATE", "infinity"),
        ("{'a': ['-infinity'::DATE, NULL]}", {"a": ["-infinity", None]}),
        ("MAP {1: 'infinity'::TIMESTAMP}", {"1": "infinity"}),
    ],
)
def test_nested_values_can_be_written(samples, value, shown):
    one = f"SELECT {value} AS v"
    result = samples.sql(f"{one} UNION ALL SELECT NULL UNION ALL {one}")[1:]
    assert json.loads("".join(json_text([result]))) == [{"v": None}, {"v": shown}]
    assert "".join(csv_text([result])).startswith("v\n")
