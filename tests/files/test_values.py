"""What the cells of a text file mean: numbers, dates, labels or text."""

import math
from datetime import date, datetime, time

import pytest

from sqlnb.errors import Error
from sqlnb.files import Known


def typed(values):
    return [(type(value), value) for value in values]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "-2", " 3 ", "+4"], [1, -2, 3, 4]),
        (["1", "1.7"], [1.0, 1.7]),
        (["1", "NA", "?", " ", "", "#N/A", "nan"], [1, *[None] * 6]),
        (["NA", "1.5"], [None, 1.5]),
        (["", "7"], [None, 7]),
        (["1.5", "1e3", ".5", "-inf"], [1.5, 1000.0, 0.5, -math.inf]),
        (["1,234.5", "12,34,567", "1'000"], [1234.5, 1234567.0, 1000.0]),
        (["1.234", "1.234,5", "1\xa0234,5"], [1234.0, 1234.5, 1234.5]),
        (["−1", "(2)", "１２", "$5"], [-1, -2, 12, 5]),
        (["12%", "0.5%"], [0.12, 0.005]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["2024-01-02", "2024/1/3", "4 Jan 2024"], [date(2024, 1, d) for d in (2, 3, 4)]),
        (["January 2, 2024", "03-Jan-24", "2024年1月4日"], [date(2024, 1, d) for d in (2, 3, 4)]),
        (["01/02/2024", "13/02/2024"], [date(2024, 2, 1), date(2024, 2, 13)]),
        (["01/02/24", "2/13/24"], [date(2024, 1, 2), date(2024, 2, 13)]),
        (["01.02.2024", "1. 2. 2024", "01.02.2024."], [date(2024, 2, 1)] * 3),
        (["2024.03.05.", "2024. 3. 5.", "2024년 3월 5일"], [date(2024, 3, 5)] * 3),
        (["2024. 03. 05. 9:30"], [datetime(2024, 3, 5, 9, 30)]),
        (
            ["2024-01-02", "2024-01-02T03:04:05"],
            [datetime(2024, 1, 2), datetime(2024, 1, 2, 3, 4, 5)],
        ),
        (["2024-01-02 08:30:00+05:30", "2024-01-02T03:00Z"], [datetime(2024, 1, 2, 3)] * 2),
        (["2024-01-02T04:00:00.5+0100"], [datetime(2024, 1, 2, 3, 0, 0, 500000)]),
        (["1/13/2024 3:04 PM"], [datetime(2024, 1, 13, 15, 4)]),
        (["9:30", "1:02:03 pm"], [time(9, 30), time(13, 2, 3)]),
    ],
)
def test_inferred_values(con, column, cells, values):
    con.execute("set timezone = 'Asia/Tokyo'")
    assert typed(column(*cells)) == typed(values)


@pytest.mark.parametrize(
    "cells",
    [
        ["NA", "DE"],
        ["NA", "NA"],
        ["80331", "01067"],
        ["1.5", "007"],
        ["1.5", "1_000"],
        ["1", "0x1F"],
        ["1.10", "abc"],
        ["t", "f"],
        ["true", "false"],
        ["Red", "red"],
        ["1.5", "1,5"],
        ["1.2.10", "1.2.11"],
        ["10.0.0.1", "192.168.1.1"],
        ["2024-01-02", "2024-02-30"],
        ["1", "12345678901234567890123"],
    ],
)
def test_text_keeps_its_spelling(column, cells):
    assert column(*cells) == cells


@pytest.mark.parametrize(
    ("late", "first", "last"), [("1.7", 1.0, 1.7), ("abc", "1", "abc"), ("00501", "1", "00501")]
)
def test_a_late_surprise(column, late, first, last):
    values = column(*["1"] * 30_000, late)
    assert typed([values[0], values[-1]]) == typed([first, last])


def test_a_word_among_numbers_is_pointed_out(column, caplog):
    column("1", "2", "3", "about 4")
    assert "'about 4' on line 5" in caplog.text


def test_clean_columns_raise_no_doubts(read, caplog):
    read("zip,n,x,word,y\n80331,1,1.234,A1,a\n80331,NA,2.345,7,b\n01067,3,3.456,B2,a\n")
    assert not caplog.text


def test_fraction_or_thousands(column, read, caplog):
    with pytest.raises(Error, match="'1.234' on line 3 .*--decimal"):
        column("5", "1.234", delimiter=";")
    with pytest.raises(Error, match="--decimal"):
        column("1,234", delimiter="\t")
    assert column("1.234", delimiter=";", decimal=",") == [1234]
    assert column("1.234", delimiter=";", decimal=".") == [1.234]
    assert read("a;b;y\n1.234;0,5;k\n")["a"] == [1234]
    assert not caplog.text
    assert column("1,234") == [1234]
    assert "decimal (--decimal) to ','" in caplog.text


def test_day_or_month(column, read):
    with pytest.raises(Error, match="'01/02/2024' on line 2 .* date_format"):
        column("01/02/2024")
    assert column("01/02/2024", date_format="%m/%d/%Y") == [date(2024, 1, 2)]
    assert column("01/02/2024 9:00", date_format="%d/%m/%Y") == [datetime(2024, 2, 1, 9)]
    assert column("01022024", date_format="%d%m%Y") == [date(2024, 2, 1)]
    assert read("a,b,y\n01/02/2024,13/02/2024,k\n")["a"] == [date(2024, 2, 1)]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["1", " 0 ", "-1", "", "NA"], [1, 0, -1, None, None]),
        (["1", "01"], ["1", "01"]),
        (["+1", "-1"], ["+1", "-1"]),
        (["1.10", "1.1"], ["1.10", "1.1"]),
        (["t", "f"], ["t", "f"]),
        (["NA", "EU"], ["NA", "EU"]),
        (["YES", "NO", "?", " NA", "N/A", "#REF!"], ["YES", "NO", None, None, None, None]),
        (["None", "mild", "-"], ["None", "mild", "-"]),
        (["?", "!", "."], ["?", "!", "."]),
        (["yes", "yes.", "yes"], ["yes"] * 3),
        (["Yes", "yes ", " yes", "NO", " "], ["yes", "yes", "yes", "NO", None]),
        (["sí", "si\u0301"], ["sí", "sí"]),
    ],
)
def test_labels(read, cells, labels):
    assert typed(read("x,y\n" + "".join(f"1,{cell}\n" for cell in cells))["y"]) == typed(labels)


def test_a_marker_is_a_label_if_the_model_has_it(read):
    known = {"y": Known("text", "select unnest(['yes', 'N/A'])", role="label")}
    assert read("x,y\n1,yes.\n2,N/A\n3,?\n", known, scoring=True)["y"] == ["yes", "N/A", None]


def test_r_quotes_text_and_leaves_a_missing_value_bare(read):
    table = read('"x","n","y"\n"NA",1,"NA"\nNA,NA,"Europe"\n"DE",2,NA\n')
    assert table == {"x": ["NA", None, "DE"], "n": [1, None, 2], "y": ["NA", "Europe", None]}
    assert read('"x","y"\nNA,1\n')["x"] == read('"x","y"\nNA,"a,b"\nDE,c\n')["x"][:1] == ["NA"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["250", "401.1", "401.10"], ["250", "401.1", "401.10"]),
        (["1.50", "2.00", " 1.50", "NA"], [1.5, 2.0, 1.5, None]),
        (["1", "2"], [1, 2]),
    ],
)
def test_categories_are_numbers_unless_that_merges_them(column, cells, values):
    known = {"x": Known(None, role="category")}
    assert typed(column(*cells, known=known)) == typed(values)


def test_a_forced_family_holds_in_training(read):
    known = {"a": Known("text"), "b": Known("number")}
    assert read("a,b\n 1.10,007\n", known) == {"a": ["1.10"], "b": [7]}


@pytest.mark.parametrize("late", [" a", "a ", "a\t", "a\0", "a\xa0", '"a\n"'])
def test_late_padding_in_an_otherwise_plain_file(read, late):
    assert read(f"x,y\na,k\na,k\n{late},k\n ,k\n,k\n")["x"] == ["a", "a", "a", None, None]


def test_numbers_taken_as_categories_keep_their_spellings(db, tmp_path):
    file = tmp_path / "codes.csv"
    file.write_text("code,dose,y\n" + "401.1,1.5,a\n401.10,1.50,b\n" * 5)
    model = db.fit("m", file, "y", numeric="categorical", kinds={"dose": "binned"})
    assert model.evaluate(file).accuracy == 1
