"""Reading the files that a path names, whatever their format."""

import re
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import duckdb

from sqlnb.engines.duckdb.statements import attempt, path_literal, reason
from sqlnb.errors import Error
from sqlnb.files.delimited import DelimitedGrid
from sqlnb.files.encoding import utf8_file
from sqlnb.files.grid import Grid
from sqlnb.files.loader import Loader
from sqlnb.files.names import column_names
from sqlnb.files.options import FileOptions, Known, checked
from sqlnb.files.paths import STANDARD_INPUT, first_bytes, matching_files, plain_file
from sqlnb.files.records import JsonGrid
from sqlnb.macros import literal, quoted
lazy from sqlnb.files.workbook import WorkbookGrid

_PARQUET_SIGNATURE = b"PAR1"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*["\'}]')
_OTHER_FORMATS = {
    "Weka's ARFF": re.compile(rb"(?i)(\s|%.*\n)*@relation\s"),
    "fastText's": re.compile(rb"\s*__label__[^\s,;]+ [^,;]"),
}
_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.gz)?$", re.IGNORECASE)


def read_files(
    con: duckdb.DuckDBPyConnection,
    path: str,
    options: FileOptions,
    known: Mapping[str, Known],
    scoring: bool,
    new_table: Callable[[], str],
) -> str:
    """Reads the files that `path` names. Returns SQL to put after FROM, in the files' row order.

    Columns in `known` are read as it says, and come back under its names. The others have their
    types inferred and their text cleaned or, when `scoring`, come back as they are. The caller
    drops the tables that `new_table` names.
    """
    options = checked(options)
    if "date_format" in options:
        _check_date_format(con, options["date_format"])
    names = matching_files(path)
    if not names:
        raise Error(f"There is no file {path!r}.")
    try:
        with tempfile.TemporaryDirectory(prefix="sqlnb-") as directory:
            scratch = Path(directory)
            files = {_shown(name): plain_file(name, scratch) for name in names}
            parquet = [file for file in files.values() if _is_parquet(file)]
            if parquet:
                if len(parquet) < len(files):
                    raise Error(f"{path} matches both Parquet files and others.")
                source = _select_parquet(con, _shown(path), parquet, known)
                if any(scratch in file.parents for file in parquet):
                    table = new_table()
                    attempt(con, f"from {source}", f"create temp table {table} as")
                    return table
                return source
            grids = [_grid(con, *item, options, known, scratch) for item in files.items()]
            texts = new_table()
            try:
                return Loader(con, grids, options, known, scoring).load(texts, new_table())
            finally:
                with suppress(duckdb.TransactionException):
                    con.execute(f"drop table if exists {texts}").fetchall()
    except OSError as error:
        raise Error(f"Cannot read {_shown(path)}: {error.strerror or error}.") from None
    except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException) as error:
        raise Error(f"Cannot read {_shown(path)}: {reason(error)}") from None


def _shown(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else name


def _check_date_format(con: duckdb.DuckDBPyConnection, date_format: str) -> None:
    try:
        attempt(con, f"select try_strptime('', {literal(date_format)}) is null")
    except duckdb.Error as error:
        raise Error(f"Cannot use date_format {date_format!r}: {reason(error)}") from None


def _is_parquet(file: Path) -> bool:
    return first_bytes(file).startswith(_PARQUET_SIGNATURE)


def _select_parquet(
    con: duckdb.DuckDBPyConnection, name: str, files: Sequence[Path], known: Collection[str]
) -> str:
    source = f"read_parquet([{', '.join(map(path_literal, files))}], union_by_name = true)"
    header = [column for column, *_ in attempt(con, f"describe from {source}")]
    names = column_names(name, header, known)
    renamed = [
        f"{quoted(own)} as {quoted(name)}"
        for own, name in zip(header, names, strict=True)
        if name in known and name != own
    ]
    return f"(select * rename ({', '.join(renamed)}) from {source})" if renamed else source


def _grid(
    con: duckdb.DuckDBPyConnection,
    name: str,
    file: Path,
    options: FileOptions,
    known: Mapping[str, Known],
    scratch: Path,
) -> Grid:
    if first_bytes(file).startswith(_WORKBOOK_SIGNATURES):
        return WorkbookGrid(name, file, options, known, scratch)
    text = utf8_file(name, file, options.get("encoding"), scratch)
    if _JSON_NAME.search(name) or _JSON_START.match(first_bytes(text)):
        return JsonGrid(name, text, options, known, con)
    for other, start in _OTHER_FORMATS.items():
        if not options.keys() & {"skip", "delimiter"} and start.match(first_bytes(text, 1 << 16)):
            raise Error(f"{name} is in {other} format, which sqlnb does not read. Save it as CSV.")
    return DelimitedGrid(name, text, options, known, scratch)
