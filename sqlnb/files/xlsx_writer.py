"""Writing a query's rows to a workbook, where text stays text and is never a formula."""

import datetime
import math
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import xlsxwriter  # type: ignore[import-untyped]

from sqlnb.engines.duckdb.statements import batches
from sqlnb.errors import Error

_MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_MAX_DIGITS = 15
_NATIVE_TYPES = {
    *("tinyint", "smallint", "integer", "bigint", "hugeint", "float", "double", "decimal"),
    *("utinyint", "usmallint", "uinteger", "ubigint", "boolean", "date", "time"),
    *("timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns"),
}
_CALENDAR_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
}


def write_xlsx(con: duckdb.DuckDBPyConnection, query: str, path: Path) -> None:
    result = con.sql(query)
    if len(result.columns) > _MAX_COLUMNS:
        raise _too_large(f"{_MAX_COLUMNS:,} columns")
    cells = ", ".join(
        f"#{at}" if sql_type.id in _NATIVE_TYPES else f"#{at}::varchar"
        for at, sql_type in enumerate(result.types, 1)
    )
    settings = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    try:
        with (
            xlsxwriter.Workbook(str(path), settings) as book,
            batches(con, f"select {cells} from ({query})") as rows,
        ):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            # A date in a column of the default width shows as ####.
            sheet.set_column(0, len(result.columns) - 1, 19)
            formats = {
                kind: book.add_format({"num_format": text})
                for kind, text in _CALENDAR_FORMATS.items()
            }
            for row, values in enumerate(chain([result.columns], chain.from_iterable(rows))):
                if row == _MAX_ROWS:
                    raise _too_large(f"{_MAX_ROWS:,} rows")
                for column, value in enumerate(values):
                    if value is not None:
                        _write_cell(sheet, row, column, value, formats)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(str(error)) from None


def _write_cell(sheet: Any, row: int, column: int, value: Any, formats: dict[type, Any]) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif _is_exact_number(value):
        sheet.write_number(row, column, value)
    elif type(value) in formats and getattr(value, "year", 1901) > 1900:
        sheet.write_datetime(row, column, value, formats[type(value)])
    else:
        text = str(value)
        if len(text) > _MAX_CHARACTERS:
            raise _too_large(f"{_MAX_CHARACTERS:,} characters in a cell")
        if text.startswith("<r>") and text.endswith("</r>"):
            # xlsxwriter would take this for its own markup, but escapes the pieces of rich text.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        else:
            sheet.write_string(row, column, text)


def _is_exact_number(value: object) -> bool:
    """Whether a spreadsheet can hold this as a number. It would round a long identifier."""
    if isinstance(value, int | Decimal):
        return len(str(abs(value)).replace(".", "").strip("0")) <= _MAX_DIGITS
    return isinstance(value, float) and math.isfinite(value)


def _too_large(limit: str) -> Error:
    return Error(f"A sheet holds at most {limit}. Write .csv or .parquet instead.")
