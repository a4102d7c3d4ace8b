"""Results as files, written whole or not at all."""

import io
import json
from datetime import datetime

import duckdb
import openpyxl
import pytest

from sqlnb.errors import Error
from sqlnb.files import write_csv, write_file

ENDINGS = ["csv", "tsv", "csv.gz", "parquet", "json", "jsonl", "xlsx"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_each_format_reads_back(con, read, tmp_path, ending):
    path = tmp_path / f"it's.{ending}"
    path.write_text("old")
    write_file(con, "select range as n, 'é,\"' as y from range(3)", str(path), ["-"])
    assert read(path) == {"n": [0, 1, 2], "y": ['é,"'] * 3}
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_failure_leaves_the_old_file(con, tmp_path, ending):
    path = tmp_path / f"out.{ending}"
    path.write_text("old")
    query = "select if(range < 9000, range, error('late')) from range(9001)"
    with pytest.raises(duckdb.Error, match="late"):
        write_file(con, query, str(path), [])
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_an_input_is_never_overwritten(con, tmp_path):
    (source := tmp_path / "in.csv").write_text("old")
    (link := tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(Error, match="also an input"):
        write_file(con, "select 1", str(link), [str(source)])
    assert source.read_text() == "old"


@pytest.mark.parametrize(("name", "message"), [("a.doc", "End it in"), ("no/a.csv", "No such")])
def test_a_bad_path_is_named(con, tmp_path, name, message):
    with pytest.raises(Error, match=message):
        write_file(con, "select 1", str(tmp_path / name), [])


def test_json_is_one_array(con, tmp_path):
    write_file(con, "select 1 as n", str(tmp_path / "a.json"), [])
    assert json.loads((tmp_path / "a.json").read_text()) == [{"n": 1}]


def test_a_sheet_keeps_text_as_text(con, tmp_path):
    query = """select
        '=1+1' as "=name", '{=A1}', '007', 'http://a.example', '<r>&</r>', 12345678901234567,
        'nan'::double, [1], date '1850-01-02', 1.5, true, date '2024-01-02', null"""
    write_file(con, query, str(tmp_path / "a.xlsx"), [])
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    texts = ["=1+1", "{=A1}", "007", "http://a.example", "<r>&</r>", "12345678901234567"]
    others = ["nan", "[1]", "1850-01-02", 1.5, True, datetime(2024, 1, 2), None]
    assert [cell.value for cell in row] == texts + others
    assert {cell.data_type for cell in (header[0], *row[:9])} == {"s"}


@pytest.mark.parametrize("ending", ["csv", "tsv.gz"])
def test_delimited_text_is_never_a_formula(con, read, caplog, tmp_path, ending):
    formulas = ['=HYPERLINK("a")', "+A1", "-1+A1", "@SUM(1)", "\t=1"]
    others = ["-1.10", "+1 234,5", "-$5", "-1e3", "-", "a=b"]
    con.execute('create table t as select unnest(?) as "=x", -1 as n', [formulas + others])
    write_file(con, "from t", str(path := tmp_path / f"a.{ending}"), [])
    written = read(path, scoring=True)
    assert written == {"'=x": [f"'{text}" for text in formulas] + others, "n": [-1] * 11}
    assert "before 6 cells" in caplog.text


def test_a_sheet_refuses_what_it_would_cut_short(con, tmp_path):
    with pytest.raises(Error, match="32,767 characters"):
        write_file(con, "select repeat('a', 40000)", str(tmp_path / "a.xlsx"), [])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("rows", [0, 20_000])
def test_a_stream_gets_the_same_csv_as_a_file(con, tmp_path, rows):
    query = f"""
        select range as "a,b", range / 7 as x, ['é', '', null, 'a"b', 'a\nb'][1 + range % 5] as t,
            [1, 2] as list, range % 2 = 0 as even, timestamp '2024-01-02 03:04:05' as moment
        from range({rows}) order by range desc"""
    write_file(con, query, str(tmp_path / "a.csv"), [])
    write_csv(con, query, stream := io.BytesIO())
    assert stream.getvalue() == (tmp_path / "a.csv").read_bytes()


def test_a_closed_pipe_stops_the_query(con):
    class Closing(io.BytesIO):
        def write(self, data):
            if self.tell() > 100:
                raise BrokenPipeError
            return super().write(data)

    with pytest.raises(BrokenPipeError):
        write_csv(con, "from range(1000000000000)", Closing())
    assert con.sql("select 1").fetchall() == [(1,)]
