"""Files from end to end, through the sqlnb command."""

import gzip
import os
from pathlib import Path

import duckdb
import pytest

import sqlnb
from tests.support.command import printed
from tests.support.processes import error, finish, run, start

CLEAN = "city,spend,y\nZürich,1234.5,a\nKöln,20.25,b\nMünchen,7.5,b\nZürich,990.5,a\n"
EXCEL = "Bericht\n\ncity;spend;y\nZürich;1.234,5;a\nKöln ;20,25;b\nMünchen;7,5;B\nZürich;990,5;a\n"


@pytest.fixture(autouse=True)
def in_a_folder_with_rows(empty_folder):
    Path("rows.csv").write_text(CLEAN, encoding="utf-8")


def test_standard_input_takes_any_format_for_training_or_for_scoring():
    expected = printed("classify", "rows.csv", "rows.csv", "--label", "y")
    assert expected.count("\n") == 5
    messy = gzip.compress(EXCEL.replace(";B", ";b").encode("utf-16"))
    _, piped, _ = run("classify", "-", "rows.csv", "--label", "y", stdin=messy)
    assert piped == expected
    assert printed("classify", "rows.csv", "-", "--label", "y", stdin=CLEAN) == expected


def test_every_output_format_reads_back_as_the_same_rows():
    printed("fit", "m", "rows.csv", "--label", "y")
    command = ["predict", "m", "--keep", "city", "--keep", "spend"]
    expected = printed(*command, "rows.csv")
    for ending in ["csv", "tsv.gz", "json", "jsonl", "parquet", "xlsx"]:
        printed(*command, "rows.csv", "-o", f"out.{ending}")
        assert printed(*command, f"out.{ending}") == expected != "", ending


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("rows.csv", "./rows.csv"),
        ("r*.csv", "rows.csv"),
        ("~/rows.csv", "rows.csv"),
        ("rows.csv", "link.csv"),
    ],
)
def test_an_output_is_never_written_over_an_input(source, output, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("link.csv").symlink_to("rows.csv")
    with pytest.raises(sqlnb.Error, match="also an input"):
        printed("classify", source, source, "--label", "y", "-o", output)
    assert Path("rows.csv").read_text(encoding="utf-8") == CLEAN


def test_nor_over_the_file_behind_standard_input():
    Path("new.csv").write_text(CLEAN, encoding="utf-8")
    with Path("new.csv").open("rb") as rows:
        child = start("classify", "rows.csv", "-", "--label", "y", "-o", "new.csv", stdin=rows)
        assert "also an input" in finish(child)[2]
    assert Path("new.csv").read_text(encoding="utf-8") == CLEAN


def test_a_ragged_row_on_standard_input_is_named():
    message = error("classify", "-", "rows.csv", "--label", "y", stdin=f"{CLEAN}a,1,b,c\n".encode())
    assert "Line 6 of standard input" in message


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    status, _, notices = run("classify", "rows.csv", "rows.csv", "--label", "y", stdout=writer)
    os.close(writer)
    assert status in (0, 1)
    assert "Error" not in notices


def test_the_export_of_a_table_scores_as_the_table_does():
    with duckdb.connect("sqlnb.duckdb") as connection:
        connection.execute("""
            create table t as select
                ['a', 'a ', 'A', '', null, 'NA', 'e' || chr(769), 'é', 'x,"y"', e'1\n2']
                    [1 + i % 10] as word,
                ['01067', '1067', '1.10', '1.1'][1 + i % 4] as code,
                i % 3 = 0 as flag,
                (i / 7)::float as single,
                (i / 8)::decimal(9, 3) as price,
                date '2024-01-01' + i::int as day,
                timestamptz '2024-01-01 00:00:00+05:30' + to_hours(7 * i) as moment,
                time '08:00' + to_minutes(i) as clock,
                to_hours(5 * i) as wait,
                ['u' || i % 3, 'v, ' || i % 4] as tags,
                if(i < 30 or i % 10 in (1, 3, 6), 'yes', 'no') as y
            from range(90) as numbers (i);
            copy t to 'export.csv'
        """)
    printed("fit", "m", "t", "--label", "y")
    from_table, from_file = (
        printed("predict", "m", rows, "--keep", "y") for rows in ("t", "export.csv")
    )
    assert from_table.count("\n") == 91
    assert from_file == from_table


def test_codes_named_categorical_stay_apart():
    Path("codes.csv").write_text("code,y\n" + "250.0,a\n250.00,b\n" * 2)
    flags = ["--label", "y", "--kind", "code=categorical", "--no-probabilities"]
    scored = printed("classify", "codes.csv", "codes.csv", *flags)
    assert "250.0,a,a," in scored
    assert "250.00,b,b," in scored


def test_formulas_are_escaped_in_a_file_unless_told_and_never_in_a_pipe():
    Path("sums.csv").write_text("x,y\n=1+1,@a\n=1+1,@a\nb,c\n")
    printed("fit", "m", "sums.csv", "--label", "y")
    piped = printed("predict", "m", "sums.csv")
    assert "\n=1+1,@a,@a," in piped
    printed("predict", "m", "sums.csv", "-o", "out.csv")
    assert "\n'=1+1,'@a,'@a," in Path("out.csv").read_text()
    printed("predict", "m", "sums.csv", "-o", "out.csv", "--no-escape-formulas")
    assert Path("out.csv").read_text() == piped
