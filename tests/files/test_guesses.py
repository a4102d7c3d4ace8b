"""What a file leaves unsaid is guessed rightly, or else reported."""

import io
from datetime import date, datetime

import openpyxl
import pytest
import xlsxwriter


def with_formulas(*values):
    """As xlsxwriter saves it, which leaves a 0 where it is given no value."""
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        book.add_worksheet("Notes")
        sheet = book.add_worksheet("Rows")
        sheet.write_row(0, 0, ["y", "x"])
        for row, value in enumerate(values, 1):
            sheet.write(row, 0, "a")
            sheet.write_formula(row, 1, "=ROW()-2", None, *value)
    return saved.getvalue()


def test_a_formula_with_no_value_is_named(read, caplog):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, "a"], ["=A2*2", "b"]):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    assert read(saved.getvalue())["x"] == [1, None]
    assert "the formula in A3 was never calculated" in caplog.text


def test_a_formula_with_a_stand_in_value_is_named(read, caplog):
    assert read(with_formulas((), ()))["x"] == [None, None]
    assert "'Rows', the formula in B2 (like 1 more) was never calculated" in caplog.text


def test_calculated_formulas_need_no_notice(read, caplog):
    assert read(with_formulas([0], [1]))["x"] == [0, 1]
    assert not caplog.text


@pytest.mark.parametrize(
    ("cells", "options", "last"),
    [
        (["13/01/55"], {}, date(2055, 1, 13)),
        (["13/01/1955", "13/01/1956", "13/01/75"], {}, date(1975, 1, 13)),
        (["2024-01-01", "2024-01-02", "13-Jan-24"], {}, date(2024, 1, 13)),
        (["1/13/24 9:30"], {}, datetime(2024, 1, 13, 9, 30)),
        (["1/13/24 0:00"], {"family": "date"}, date(2024, 1, 13)),
        (["02/01/24"], {"date_format": "%d/%m/%Y"}, date(2024, 1, 2)),
    ],
)
def test_a_two_digit_year_is_named(column, caplog, cells, options, last):
    assert column(*cells, **options)[-1] == last
    [notice] = caplog.messages
    assert f"{cells[-1]!r} on line {len(cells) + 1}" in notice and str(last) in notice


def test_a_year_that_is_spelled_out_or_declared_needs_no_notice(column, caplog):
    assert column("13/01/2024", "13 Jan 2024", "2024-01-13") == [date(2024, 1, 13)] * 3
    assert column("24/01/13", date_format="%y/%m/%d") == [date(2024, 1, 13)]
    assert not caplog.text


@pytest.mark.parametrize(
    ("cells", "encoding"),
    [("男女", "gbk"), ("是否", "gbk"), ("高中低", "gbk"), ("남여", "cp949"), (["はい"], "cp932")],
)
def test_a_few_words_over_and_over_are_read_rightly(read, cells, encoding):
    cells = list(cells) * 10
    assert read("\n".join(["y", *cells]).encode(encoding))["y"] == cells
