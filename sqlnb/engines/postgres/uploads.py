"""Rows that DuckDB has read, as PostgreSQL's types and their text."""

import re
from collections.abc import Iterator
from typing import Any

import duckdb

from sqlnb.errors import Error
from sqlnb.macros import Macros, quoted

# The first match wins, and any other type is text.
_TYPES = {
    "BOOLEAN": "boolean",
    "U?TINYINT|SMALLINT": "smallint",
    "USMALLINT|INTEGER": "integer",
    "UINTEGER|BIGINT": "bigint",
    "UBIGINT|U?HUGEINT|DECIMAL.*": "numeric",
    "FLOAT": "real",
    "DOUBLE": "double precision",
    "DATE": "date",
    "TIMESTAMP.*(ZONE|TZ.*)": "timestamptz",
    "TIMESTAMP.*": "timestamp",
    "TIME(_NS)?": "time",
    "INTERVAL": "interval",
    "UUID": "uuid",
    "BLOB": "bytea",
    r"JSON|MAP\(.*|STRUCT\(.*|.*\]": "jsonb",
}


def upload(rows: duckdb.DuckDBPyRelation) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """Each column's type, and the rows as text."""
    pairs = [
        _converted(quoted(name), str(type))
        for name, type in zip(rows.columns, rows.types, strict=True)
    ]

    def texts() -> Iterator[tuple[Any, ...]]:
        try:
            yield from rows.project(", ".join(text for _, text in pairs)).iter_rows()
        except duckdb.Error as error:
            raise Error(f"Cannot read these rows: {str(error).splitlines()[0]}") from error

    return [type for type, _ in pairs], texts()


def _converted(cell: str, type: str) -> tuple[str, str]:
    if listed := re.fullmatch(r"(.*[^\]])\[\d*\]", type, re.DOTALL):
        item_type, item = _converted("nb__item", listed[1])
        escaped = Macros().replace_matches(item, r'["\\]', r"\\\0")
        element = f"""coalesce('"' || {escaped} || '"', 'NULL')"""
        items = f"list_transform({cell}, lambda nb__item: {element})"
        return f"{item_type}[]", f"'{{' || array_to_string({items}, ',') || '}}'"
    theirs = next(
        (name for pattern, name in _TYPES.items() if re.fullmatch(pattern, type, re.DOTALL)), "text"
    )
    spelled = {"jsonb": f"to_json({cell})", "bytea": rf"'\x' || hex({cell})"}.get(theirs, cell)
    return theirs, f"cast({spelled} as varchar)"
