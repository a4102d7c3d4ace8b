"""JSON, as one array or one object a line.

DuckDB's own reader takes types from the first rows and rewrites text that looks like a date or a
UUID. Here every record has a say in the columns, and values arrive as text.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import duckdb

from sqlnb.engines.duckdb.statements import attempt, path_literal, reason
from sqlnb.errors import Error
from sqlnb.files.grid import Grid
from sqlnb.files.names import folded
from sqlnb.files.options import FileOptions, Known
from sqlnb.macros import literal

_FAMILIES = {"BIGINT": "number", "UBIGINT": "number", "DOUBLE": "number", "BOOLEAN": "boolean"}
_FRACTION_ENDING_IN_ZERO = r'([{,]\s*"(?:[^"\\]|\\.)*"\s*:\s*)(-?\d+\.\d*0\b)'

_NOT_SPACE = re.compile(r"\S")
_LARGEST_RECORD = 1 << 24  # DuckDB's limit.


class JsonGrid(Grid):
    has_stray_rows = False
    can_mean_na = True

    def __init__(
        self,
        name: str,
        path: Path,
        options: FileOptions,
        known: Mapping[str, Known],
        con: duckdb.DuckDBPyConnection,
    ) -> None:
        self.name, self._con = name, con
        records = f"""read_json_objects(
            {path_literal(path)}, format = 'auto', compression = 'uncompressed',
            hive_partitioning = false)"""
        try:
            [(described, count)] = attempt(
                con, f"select json_group_structure(json), count(*) from {records}"
            )
        except duckdb.InvalidInputException as error:
            raise Error(f"Cannot read {name}: {_fault(path) or reason(error)}") from None
        structure = json.loads(described or "null")
        if not isinstance(structure, dict):
            raise Error(f"{name} must hold JSON objects: an array of them, or one a line.")
        wanted = set(map(folded, known))
        keys, _ = max(
            _objects(structure), key=lambda found: len(wanted & set(map(folded, found[1])))
        )
        if keys:
            raise Error(
                f"The rows of {name} are inside {'.'.join(keys)!r}. Save that list by itself."
            )
        is_labelled = any(column.role == "label" for column in known.values())
        if is_labelled and count == 1 and not any(isinstance(s, str) for s in structure.values()):
            raise Error(
                f"{name} holds one JSON object, and not one for each row. In pandas, save it with"
                " orient='records'."
            )

        self.header = list(structure)
        shapes = dict(enumerate(structure.values()))
        self.nested_types = {
            at: _sql_type(shape) for at, shape in shapes.items() if not isinstance(shape, str)
        }
        self.families = {at: _FAMILIES.get(str(shape), "text") for at, shape in shapes.items()}

        pointers = [literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in structure]
        # Parsing would turn the label 1.10 into 1.1, so such numbers are quoted first.
        respelled = f"""regexp_replace(json, '{_FRACTION_ENDING_IN_ZERO}', '\\1"\\2"', 'g')"""
        fields = [f"texts[{at + 1}]" for at in shapes]
        for at, shape in shapes.items():
            if at in self.nested_types:
                fields[at] = f"json_extract_string(json, {pointers[at]})"
            elif shape == "DOUBLE" and options.get("decimal") == ",":
                fields[at] = f"replace({fields[at]}, '.', ',')"
        self.cells = f"""
            select {", ".join(fields)} from (
                select json, json_extract_string({respelled}, [{", ".join(pointers)}]) as texts
                from {records})"""

    def locate(self, position: int, cell: str) -> str | None:
        [(record,)] = self._con.execute(
            f"""select min(record) from (
                    select row_number() over () as record, #{position + 1} as cell
                    from ({self.cells}))
                where cell = ?""",
            [cell],
        ).fetchall()
        return f"record {record} of {self.name}" if record else None


def _fault(path: Path) -> str | None:
    """What is wrong with JSON that DuckDB refuses. Its own line numbers are off."""
    text, decoder, end = path.read_text("utf-8", "replace"), json.JSONDecoder(), 0
    try:
        while start := _NOT_SPACE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            if isinstance(value, dict) and end - start.start() > _LARGEST_RECORD:
                return "one JSON object is over 16 MB. If the rows are inside it, save their list."
    except json.JSONDecodeError as error:
        return f"malformed JSON on line {error.lineno}, column {error.colno}: {error.msg}."
    return None


def _objects(
    shape: object, keys: tuple[str, ...] = (), is_row: bool = True
) -> Iterator[tuple[tuple[str, ...], Collection[str]]]:
    """The outer object and those in lists, each with the keys that lead to it."""
    if isinstance(shape, list):
        yield from _objects(shape[0], keys)
    elif isinstance(shape, dict):
        if is_row:
            yield keys, shape
        for key, member in shape.items():
            yield from _objects(member, (*keys, key), is_row=False)


def _sql_type(shape: object) -> str:
    """The type for a value that json_group_structure has described."""
    if isinstance(shape, list):
        return f"{_sql_type(shape[0])}[]"
    if isinstance(shape, dict):
        members = {_sql_type(member) for member in shape.values()}
        if members and members <= {"BIGINT", "DOUBLE"}:  # Token counts, for one.
            return f"MAP(VARCHAR, {'DOUBLE' if 'DOUBLE' in members else 'BIGINT'})"
        return "JSON"
    return {"UBIGINT": "BIGINT", "NULL": "VARCHAR"}.get(str(shape), str(shape))
