"""Workbooks, JSON, Parquet, standard input and globs."""

import gzip
import io
import json
import sys
from datetime import date, datetime
from pathlib import Path

import duckdb
import openpyxl
import pytest

from sqlnb.errors import Error
from sqlnb.files import Known, matching_files, read_files


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_a_sheet_reads_as_its_csv_twin(read):
    rows = [
        ["Sales"],
        [],
        [None, "zip", "x", "day", "flag", "y"],
        [None, "01067", 0.1234567890123, date(2024, 1, 2), True, 1],
        [],
        [None, 80331, "NA", None, False, 0],
    ]
    twin = "zip,x,day,flag,y\n01067,0.1234567890123,2024-01-02,true,1\n80331,,,false,0\n"
    assert read(workbook(data=rows)) == read(twin)


def test_choosing_a_sheet(read):
    book = workbook(notes=[["About"], ["this"]], old=[["y"], [1]], new=[["y"], [2]])
    assert read(book) == {"y": [1]}
    assert read(book, sheet="new") == read(book, sheet=3) == read(book, sheet="3") == {"y": [2]}
    with pytest.raises(Error, match="1 'notes', 2 'old', 3 'new'"):
        read(book, sheet="newer")


def test_a_sheet_carries_its_own_types(read):
    rows = [["x", "code", "n", "moment"], [1, "12", 1.5, datetime(2024, 1, 2, 3)], [2, "13", 2]]
    assert read(workbook(data=rows), {"x": Known("number")}, True) == {
        "x": [1, 2],
        "code": ["12", "13"],
        "n": [1.5, 2],
        "moment": [datetime(2024, 1, 2, 3), None],
    }


def test_a_bad_cell_in_a_sheet_is_named(read):
    with pytest.raises(Error, match="'soon' on row 3 of .*sheet 'data'"):
        read(workbook(data=[["x"], [1], ["soon"]]), {"x": Known("number")}, True)


def test_json_arrays_and_lines_agree(read):
    records = [{"a/b": "007", "n": 1, "y": True}, {"y": False, "n": 2.5, "late": " x"}]
    table = {"a/b": ["007", None], "n": [1, 2.5], "y": ["true", "false"], "late": [None, "x"]}
    assert read(lines(*records), name="a.jsonl") == table
    assert read(json.dumps(records, indent=2).encode("utf-8-sig"), name="a.json") == table
    assert read(gzip.compress(lines(*records).encode()), name="no extension") == table


def test_json_keeps_spellings(read):
    text = '{"y": 1.10, "note": "a, \\"k\\": 1.10"}\n{"y": 1.1, "note": "b"}'
    assert read(text) == {"y": ["1.10", "1.1"], "note": ['a, "k": 1.10', "b"]}


def test_json_late_rows(read):
    table = read(lines(*[{"x": 1, "z": 1}] * 30_000, {"x": 1.7, "z": "a", "new": 1}))
    assert [values[-1] for values in table.values()] == [1.7, "a", 1]


def test_json_carries_its_own_types(read):
    record = {"s": "12", "t": "2024-01-02T03:04:05Z", "b": True, "words": ["a"], "n": {"a": 2}}
    assert read(lines(record), scoring=True) == {key: [value] for key, value in record.items()}


def test_json_lists_stay_lists_and_empty_records_stay_rows(read):
    assert read(lines({"w": []}, {"w": ["a", "01"]}, {}))["w"] == [[], ["a", "01"], None]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('{"x": 1}\n{"x": }\n', "a.jsonl", "malformed JSON on line 2, column 7"),
        ('[\n{"x": 1}\n{"x": 2}\n]', "a.json", "line 3, column 1: Expecting ','"),
        ("[{'x': 1}]", "a.txt", "double quotes"),
        ('{"n": 1, "data": {"rows": [{"x": 1}]}}', "a.json", "inside 'data.rows'"),
        ("% Trees\n\n@RELATION trees\n@attribute x {a,b}\n", "a.arff", "ARFF"),
        ("__label__soil clay drains slowly\n", "a.txt", "fastText"),
        ("[1, 2]", "a.json", "JSON objects"),
        ("[]", "a.json", "JSON objects"),
        ('{"x": 1}\n{"x": "soon"}\n', "a.jsonl", "'soon' on record 2"),
        (b"PK\x03\x04broken", "a.xlsx", "workbook"),
        (b"PAR1broken", "a.parquet", "Cannot read"),
        ("x,y\n1,2\n3\n", "a.csv", "Line 3"),
        ("x,y\n1,2\nsoon,2\n", "a.csv", "'soon' on line 3"),
    ],
)
def test_a_bad_file_spares_an_open_transaction(con, read, content, name, message):
    con.execute("begin; create table mine as select 1")
    with pytest.raises(Error, match=message):
        read(content, {"x": Known("number")}, True, name)
    assert con.sql("from mine").fetchall() == [(1,)]


def test_a_second_try_spares_an_open_transaction(con, read):
    con.execute("begin; create table mine as select 1")
    assert read("x,y\n1,a\r\n1.5,A\n,\n2,a\n") == {"x": [1, 1.5, 2], "y": ["a"] * 3}
    assert con.sql("from mine").fetchall() == [(1,)]


def test_a_read_only_connection_keeps_one_temporary_table(tmp_path):
    duckdb.connect(tmp_path / "db").close()
    (tmp_path / "a.csv").write_text("x,y\n1,a\n")
    with duckdb.connect(tmp_path / "db", read_only=True) as con:
        names = iter(["a", "b"])
        source = read_files(con, str(tmp_path / "a.csv"), {}, {}, False, lambda: next(names))
        assert con.sql(f"from {source}").fetchall() == [(1, "a")]
        assert len(con.sql("from duckdb_tables()").fetchall()) == 1


def test_parquet_is_taken_as_it_is(con, read, tmp_path):
    con.execute(f"copy (select ' a' as x, ['b'] as w, true as \"Y\") to '{tmp_path}/a.parquet'")
    assert read(tmp_path / "a.parquet") == {"x": [" a"], "w": [["b"]], "y": [True]}


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "json", "parquet"])
def test_standard_input(con, read, tmp_path, monkeypatch, ending):
    path = tmp_path / f"a.{ending}"
    con.execute(f"copy (select 1 as x, 'a' as y) to '{path}'")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert read(Path("-")) == {"x": [1], "y": ["a"]}


def test_a_glob_joins_files_by_column_name(read, tmp_path, caplog):
    (tmp_path / "1.csv").write_text("x,y\n1,a\n")
    (tmp_path / "2.csv").write_text("Title\nY;X;z\nb;2.5;k\n")
    assert read(tmp_path / "*.csv") == {"x": [1, 2.5], "y": ["a", "b"], "z": [None, "k"]}
    assert "1.csv has no column 'z'" in caplog.text
    with pytest.raises(Error, match="'2.5' on line 3 of .*2.csv"):
        read(tmp_path / "*.csv", {"x": Known("boolean")}, True)


def test_a_literal_name_wins_over_a_glob(read, tmp_path):
    (tmp_path / "g1.csv").write_text("y\n1\n")
    assert read("y\n2\n", name="g[1].csv") == {"y": [2]}
    assert matching_files(str(tmp_path / "g[0-9].csv")) == [str(tmp_path / "g1.csv")]


@pytest.mark.parametrize("path", ["nothing.csv", ".", "", "a" * 5000, "a\0b", "~nobody-here/a"])
def test_what_is_no_file_matches_nothing(path):
    assert matching_files(path) == []


def test_a_line_break_in_the_first_row(read):
    table = {"x\nz": ["a\nb"], "y": [1]}
    assert read(workbook(data=[["x\nz", "y"], ["a\nb", 1]])) == table
    assert read('"x\nz",y\r\n"a\nb",1\r\n') == table


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_real_numbers_beside_numbers_typed_as_text(read, caplog, options):
    record = {"real": 1.234, "count": "1.234", "price": "0,5", "y": "a"}
    table = {"real": [1.234], "count": [1234], "price": [0.5], "y": ["a"]}
    assert read(workbook(data=[list(record), list(record.values())]), **options) == table
    assert read(lines(record), **options) == table
    assert not caplog.text


def test_json_of_columns_is_named(read):
    with pytest.raises(Error, match="orient='records'"):
        read('{"x": {"0": 1, "1": 2}, "y": {"0": "a", "1": "b"}}')
