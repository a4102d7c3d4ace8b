"""What spreadsheets and careless exports do to files."""

import openpyxl

from sqlnb.files import Known


def test_a_true_number_beside_text_with_a_decimal_comma(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1.234, "a"], ["2,5", "b"], [3, "a"]):
        book.active.append(row)
    book.save(tmp_path / "mixed.xlsx")
    assert read(tmp_path / "mixed.xlsx")["x"] == [1.234, 2.5, 3]


def test_joined_exports_that_each_begin_with_a_byte_order_mark(read):
    assert read("\ufeffx,z,y\nfoo,u,a\n\ufeffx,z,y\nbar,v,b\n")["y"] == ["a", "b"]


def test_stray_quotes_that_swallow_rows_of_a_tsv_are_named(read, caplog):
    read('x\ty\n"fine"\ta\n"two\nlines"\tb\n""\ta\n', name="data.tsv")
    assert "opens a quote" not in caplog.text
    read('x\ty\n"hi\ta\nfoo\tb\n5"\ta\nq\tb\n', name="data.tsv")
    assert "Line 2 " in caplog.text


def test_a_code_gets_its_leading_zeros_back(read, caplog):
    known = {"zip": Known("text", "select unnest(['01067', '04109', '4109'])")}
    assert read("zip,z\n1067,a\n4109,b\n", known, scoring=True)["zip"] == ["01067", "4109"]
    assert "'1067' is read as '01067'" in caplog.text


def test_a_merged_cell_holds_for_all_its_rows(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Title"], ["x", "y"], [1, "a"], [2], [3, "b"], [4], [5]):
        book.active.append(row)
    for cells in ("A1:B1", "B3:B4", "B5:B6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "merged.xlsx")
    assert read(tmp_path / "merged.xlsx") == {"x": [1, 2, 3, 4, 5], "y": [*"aabb", None]}
