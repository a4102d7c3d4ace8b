"""A file to score is read as the model learned its columns."""

from datetime import date, datetime, time

import pytest

from sqlnb.errors import Error
from sqlnb.files import Known, write_file
from sqlnb.macros import literal


def spelled(*values, role="feature"):
    return Known("text", f"select unnest([{', '.join(map(literal, values))}])", role)


@pytest.mark.parametrize(
    ("family", "cells", "values"),
    [
        ("text", ["80331", " NA "], ["80331", "NA"]),
        ("number", ["NA"], [None]),
        ("number", ["007", "1,5"], [7, 1.5]),
        ("boolean", ["TRUE", "f", "yes", "0", ""], [True, False, True, False, None]),
        ("date", ["2024-01-02 00:00:00"], [date(2024, 1, 2)]),
        ("timestamp", ["2024-01-02"], [datetime(2024, 1, 2)]),
        ("time", ["09:30"], [time(9, 30)]),
    ],
)
def test_a_known_column_is_read_by_family(column, family, cells, values):
    assert column(*cells, family=family) == values


@pytest.mark.parametrize(
    ("family", "good"),
    [("number", "1.5"), ("boolean", "t"), ("date", "2024-01-02"), ("time", "09:30")],
)
def test_a_cell_of_another_family_is_named(column, family, good):
    with pytest.raises(Error, match=f"'x' has 'soon' on line 4 of .*not a {family}"):
        column(good, good, "soon", family=family)


def test_values_match_exactly_and_then_cleaned(read):
    known = {"x": spelled("a", "a ", "A", "Ko\u0308ln", "Rome")}
    cells = ["a ", "A", " a", "Köln", "ROME ", " new ", "a"]
    table = read("x,id\n" + "".join(f"{cell},1\n" for cell in cells), known, True)
    assert table["x"] == ["a ", "A", "a", "Ko\u0308ln", "Rome", "new", "a"]


def test_new_labels_merge_among_themselves(read):
    known = {"y": spelled("Yes", role="label")}
    table = read("y\nyes\nmaybe\nMaybe\nmaybe\n", known, True)
    assert table["y"] == ["Yes", "maybe", "maybe", "maybe"]


def test_respelling_keeps_the_row_order(read):
    rows = 130_000
    table = read("x,n\n" + "".join(f" A,{n}\n" for n in range(rows)), {"x": spelled("a")}, True)
    assert table == {"x": ["a"] * rows, "n": list(range(rows))}


def test_names_become_the_models_and_absent_ones_stay_absent(read):
    known = {"Größe": Known("number"), "gone": Known("number")}
    assert read(" GRO\u0308SSE ,id\n1,a\n", known, True) == {"Größe": [1], "id": ["a"]}


def test_carried_columns_come_out_as_they_went_in(read):
    text = "x,id,zip,price,ratio,note,day\n1,1,01067,1.10,0.5, NA ,01/02/2024\n2,2,80331,2,,?,\n"
    assert read(text, {"x": Known("number")}, True) == {
        "x": [1, 2],
        "id": [1, 2],
        "zip": ["01067", "80331"],
        "price": ["1.10", "2"],
        "ratio": [0.5, None],
        "note": [" NA ", "?"],
        "day": ["01/02/2024", None],
    }


def test_a_header_alone_has_no_rows(read):
    assert read("x,id\n", {"x": Known("number")}, True) == {"x": [], "id": []}


@pytest.mark.parametrize("ending", ["csv", "tsv.gz", "json", "jsonl", "parquet"])
def test_a_tables_own_export_reads_as_the_table(con, read, tmp_path, ending):
    con.execute("""
        create table own as from (values
            (' a', '', 1e22::double, true, date '2024-01-02', timestamp '2024-01-02 03:04:05.678'),
            ('', ' two\nlines ', 0.1 + 1e-17::double, false, null, null),
            (null, null, -1.234, null, null, null),
            ('NA', 'a, "b"', null, true, null, null)) as rows (word, prose, x, flag, day, moment)
    """)
    path = tmp_path / f"own.{ending}"
    write_file(con, "from own", str(path), [])
    known = {
        "word": Known("text", "select word from own"),
        "prose": Known("text", role="prose"),
        "x": Known("number"),
        "flag": Known("boolean"),
        "day": Known("date"),
        "moment": Known("timestamp"),
    }
    rows = list(zip(*read(path, known, True).values(), strict=True))
    assert rows == con.sql("from own").fetchall()


def test_a_row_of_nulls_is_scored_but_spacing_is_not(read):
    known = {"x": Known("number")}
    assert read("x,z\n,\n1,a\n\n,\n", known, True)["x"] == [None, 1, None]
    assert read("x\n1\n\n2\n", known, True)["x"] == [1, None, 2]
    assert read("x,z\n1,a\n,\n,\n", known, True)["x"] == [1]
    assert read("Title\nx,z\n1,a\n,\n2,b\n", known, True)["x"] == [1, 2]


def test_a_name_may_be_written_as_words(read):
    assert read("Unit Count\n1\n", {"unit_count": Known("number")}, True) == {"unit_count": [1]}


def test_columns_may_have_the_loaders_own_names(read):
    names = ["c1", "c0", "meant", "cell", "rowid"]
    known = dict.fromkeys(names, Known("text", "select 'Red' as value"))
    found = read(f"{','.join(names)}\nred,x,RED,red ,red\nRed,red,y,z,Red", known, scoring=True)
    assert list(found.values()) == [
        ["Red", "Red"], ["x", "Red"], ["Red", "y"], ["Red", "z"], ["Red", "Red"]
    ]  # fmt: skip
