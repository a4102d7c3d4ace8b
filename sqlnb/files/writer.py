"""Writing a query's rows to a file or a stream."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import BinaryIO

import duckdb

from sqlnb.engines.duckdb.statements import batches, reason, run
from sqlnb.errors import Error, notices
from sqlnb.files.drafts import draft_of
from sqlnb.macros import literal, quoted
lazy from sqlnb.files.xlsx_writer import write_xlsx

_COPY_OPTIONS = {
    ".csv": "format csv, header",
    ".tsv": "format csv, header, delimiter '\t'",
    ".json": "format json, array true",
    ".jsonl": "format json",
    ".ndjson": "format json",
}
_COPY_OPTIONS |= {f"{end}.gz": f"{how}, compression gzip" for end, how in _COPY_OPTIONS.items()}
_COPY_OPTIONS[".parquet"] = "format parquet"
_NEVER_QUOTED = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|BOOLEAN|DATE")

# What a spreadsheet would calculate. It reads a signed number as a number, and a lone sign as text.
_FORMULA = r"^\s*[-+=@－＋＝＠]\s*\S"
_DIGITS = r"([0-9.,'’]|[ \xa0][0-9]{3})+"
_NUMBER = rf"(?i)^\s*[-+][$€£¥₹]?({_DIGITS}(e[-+]?[0-9]+)?[ \xa0]?[%$€£¥₹]?|inf|infinity)\s*$"


def known_ending(path: str) -> str | None:
    return next((end for end in (*_COPY_OPTIONS, ".xlsx") if path.lower().endswith(end)), None)


def write_file(
    con: duckdb.DuckDBPyConnection,
    query: str,
    path: str,
    inputs: Sequence[str],
    escape_formulas: bool = True,
) -> None:
    """Writes the format that the path's extension names, whole or not at all."""
    ending = known_ending(path)
    if ending is None:
        raise Error(
            f"Cannot tell which format {path} should have. "
            "End it in .csv, .tsv, .json or .jsonl (each may add .gz), .parquet or .xlsx."
        )
    try:
        with draft_of(path, inputs) as draft:
            if ending == ".xlsx":
                write_xlsx(con, query, draft)
            else:
                options = _COPY_OPTIONS[ending]
                escapes = escape_formulas and options.startswith("format csv")
                with _escaped(con, query) if escapes else nullcontext(query) as rows:
                    run(con, f"copy ({rows}) to {literal(str(draft))} ({options})")
    except duckdb.IOException as error:
        raise Error(f"Cannot write {path}: {reason(error)}") from None


@contextmanager
def _escaped(con: duckdb.DuckDBPyConnection, query: str) -> Iterator[str]:
    """The rows with an apostrophe before each formula, in their names too."""
    result, count, cells = con.sql(query), 0, []
    for at, (name, sql_type) in enumerate(zip(result.columns, result.types, strict=True), 1):
        cell = f"#{at}"
        if sql_type.id in ("varchar", "enum", "blob", "union"):
            text = f"#{at}::varchar"
            cell = f"""case
                when not regexp_matches({text}, {literal(_FORMULA)}) then {text}
                when regexp_matches({text}, {literal(_NUMBER)}) then {text}
                when nextval('nb__formulas') > 0 then '''' || {text} end"""
        if re.match(_FORMULA, name) and not re.match(_NUMBER, name):
            name, count = f"'{name}", count + 1
        cells.append(f"{cell} as {quoted(name)}")
    # A sequence counts them as they are written, so the rows are computed once.
    run(con, "create or replace temp sequence nb__formulas")
    yield f"select {', '.join(cells)} from ({query})"
    count += con.execute("select nextval('nb__formulas') - 1").fetchall()[0][0]
    if count:
        notices.warning(
            "Put ' before %s that a spreadsheet would take for a formula. To write text unchanged,"
            " give --no-escape-formulas.",
            f"{count:,} cell{'s' * (count > 1)}",
        )


def write_csv(con: duckdb.DuckDBPyConnection, query: str, stream: BinaryIO) -> None:
    """Streams CSV in UTF-8. A closed pipe stops the query and raises BrokenPipeError."""
    # COPY can only write to a path, so DuckDB builds each line and Python passes it on.
    result = con.sql(query)
    names = [_csv_field(literal(name)) for name in result.columns]
    cells = [
        f"#{at}" if _NEVER_QUOTED.fullmatch(str(sql_type)) else _csv_field(f"#{at}::varchar")
        for at, sql_type in enumerate(result.types, 1)
    ]
    for fields, source in ((names, ""), (cells, f"from ({query})")):
        line = ", ',', ".join(fields)
        with batches(con, f"select encode(concat({line}, chr(10))) {source}") as lines:
            for batch in lines:
                unwritten = b"".join([text for (text,) in batch])
                # An unbuffered stream may take only a part, as when the disk fills.
                while unwritten:
                    unwritten = unwritten[stream.write(unwritten) :]
    stream.flush()


def _csv_field(text: str) -> str:
    # Quotes also tell empty text from NULL.
    return f"""case
        when regexp_matches({text}, '^$|[",\\r\\n]') then '"' || replace({text}, '"', '""') || '"'
        else {text} end"""
