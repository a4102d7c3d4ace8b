"""Spreadsheets. Cells become text, so that a sheet reads as its CSV twin does."""

import datetime
import logging
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)
lazy from xlsxwriter.utility import xl_cell_to_rowcol  # type: ignore[import-untyped]

from sqlnb.errors import Error, notices, suggest
from sqlnb.files.formulas import uncalculated
from sqlnb.files.grid import Grid, select_rows
from sqlnb.files.layout import HEAD_ROWS, Row, accept_layout, find_layout
from sqlnb.files.options import FileOptions

_DECIMAL_COMMA = re.compile(r"\s*[-+]?[\d.]+,(\d{1,2}|\d{4,})\s*")
_FAMILIES: dict[type, str] = {
    bool: "boolean",
    int: "number",
    float: "number",
    datetime.date: "timestamp",
    datetime.datetime: "timestamp",
    datetime.time: "time",
}


class WorkbookGrid(Grid):
    def __init__(
        self, name: str, path: Path, options: FileOptions, known: Collection[str], scratch: Path
    ) -> None:
        self._decimal = options.get("decimal", ".")
        sheets = _read_sheets(name, path, options.get("sheet"))
        layouts = {}
        for title, values in sheets.items():
            rows = (Row(at + 1, self._texts(row)) for at, row in enumerate(values))
            filled = (row for row in islice(rows, options.get("skip"), None) if row.filled)
            if head := list(islice(filled, HEAD_ROWS)):
                layouts[title] = find_layout(name, head, options, known)
        if not layouts:
            raise Error(f"{name} is empty.")
        title, layout = max(layouts.items(), key=lambda item: item[1].known_names)
        if len(layouts) > 1:
            rivals = sum(other.known_names == layout.known_names for other in layouts.values()) - 1
            level = logging.WARNING if rivals else logging.INFO
            notices.log(level, "Read sheet %r of %s. Choose another with `sheet`.", title, name)

        self.name = f"{name}, sheet {title!r}"
        if cells := uncalculated(path, title):
            for line, column in map(xl_cell_to_rowcol, cells):
                # The sheet ends at its last value, so a formula may lie beyond it.
                for row in sheets[title][line : line + 1]:
                    if column < len(row):
                        row[column] = ""
            notices.warning(
                "In %s, the formula in %s%s was never calculated, and reads as empty. Open the"
                " workbook in a spreadsheet program, recalculate it, and save it again.",
                *(self.name, cells[0], f" (like {len(cells) - 1:,} more)" if cells[1:] else ""),
            )
        accept_layout(self.name, layout, options)
        self.header = layout.header
        self._first_row = layout.data_line
        self._body = _with_one_decimal_mark(sheets[title][self._first_row - 1 :])
        self.families = dict(enumerate(map(_family, zip(*self._body, strict=True))))
        self.cells = select_rows(map(self._texts, self._body), len(self.header), scratch)

    def locate(self, position: int, cell: str) -> str | None:
        column = self._texts(row[position] for row in self._body)
        if cell not in column:
            return None
        return f"row {self._first_row + column.index(cell)} of {self.name}"

    def _texts(self, values: Iterable[object]) -> list[str]:
        return [self._text(value) for value in values]

    def _text(self, value: object) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, float):
            return repr(value).removesuffix(".0").replace(".", self._decimal)
        return str(value)


def _with_one_decimal_mark(rows: Sequence[Sequence[object]]) -> Sequence[Sequence[object]]:
    """Beside the text 2,5 a true 1.234 would be read as 1234, so it takes the comma too."""
    with_commas = {
        at
        for row in rows
        for at, value in enumerate(row)
        if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value)
    }
    if not with_commas:
        return rows
    return [
        [
            repr(value).removesuffix(".0").replace(".", ",")
            if at in with_commas and isinstance(value, float)
            else value
            for at, value in enumerate(row)
        ]
        for row in rows
    ]


def _family(values: Iterable[object]) -> str:
    families = {_FAMILIES.get(type(value), "text") for value in values if value != ""}
    return families.pop() if len(families) == 1 else "text"


def _read_sheets(name: str, path: Path, sheet: str | int | None) -> dict[str, list[list[Any]]]:
    """The cells of the sheet asked for, or else of every visible one."""
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        titles = [
            about.name
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        ]
        if sheet is not None:
            by_number = {str(number): title for number, title in enumerate(titles, 1)}
            title = sheet if sheet in book.sheet_names else by_number.get(str(sheet))
            if title is None:
                listed = ", ".join(f"{number} {title!r}" for number, title in by_number.items())
                hint = suggest(str(sheet), titles)
                raise Error(f"{name} has no sheet {sheet!r}. Its sheets are {listed}.{hint}")
            titles = [str(title)]
        return {title: _cells(book, title) for title in titles}
    except CalamineError as error:
        raise Error(f"Cannot read {name} as a workbook: {error}.") from None


def _cells(book: CalamineWorkbook, title: str) -> list[list[Any]]:
    """A merged cell's value holds for all its rows. Spread sideways, a title would be a header."""
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:
        # OpenDocument sheets do not tell.
        return book.get_sheet_by_name(title, load_merged_cells=False).to_python(False)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows
