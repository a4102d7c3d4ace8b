"""One row from Python as constants, so that a prepared query can score it without planning."""

import math
import sys
from collections.abc import Mapping
from typing import Any

from sqlnb.macros import literal, quoted

# The types that the same cells get in a frame. Any other cell takes that longer way.
_SQL_TYPES = {str: "varchar", bool: "boolean", int: "bigint", float: "double"}
_DTYPES = {
    "str": "varchar",
    "bool": "boolean",
    "int8": "tinyint",
    "int16": "smallint",
    "int32": "integer",
    "int64": "bigint",
    "float32": "float",
    "float64": "double",
}

# Each column's name, its type, and whether its cell is NULL.
type Layout = tuple[tuple[str, str | None, bool], ...]


class SingleRow:
    def __init__(self, layout: Layout, constants: list[str]) -> None:
        self.layout = layout
        # One for each cell that is not NULL.
        self.constants = constants

    def relation(self, as_parameters: bool) -> str:
        cells = iter(
            [f"${at + 1}" for at in range(len(self.constants))] if as_parameters else self.constants
        )
        columns = []
        for name, kind, is_null in self.layout:
            cell = "null" if is_null else next(cells)
            columns.append(f"{f'cast({cell} as {kind})' if kind else cell} as {quoted(name)}")
        return f"(select {', '.join(columns)}) as nb__given"


def single_row(source: object) -> SingleRow | None:
    """The source, if it is one row of plain cells under plain names."""
    cells = _cells(source)
    if not cells or len({str(name).lower() for name, _, _ in cells}) < len(cells):
        return None
    layout, constants = [], []
    for name, cell, kind in cells:
        is_null = cell is None or (type(cell) is float and math.isnan(cell))
        if type(name) is not str or not name or not (kind or cell is None):
            return None
        if kind == "bigint" and abs(cell) >= 2**63:
            return None
        layout.append((name, kind, is_null))
        if not is_null:
            constants.append(f"cast({literal(str(cell))} as {kind})")
    return SingleRow(tuple(layout), constants)


def _cells(source: object) -> list[tuple[Any, Any, str | None]]:
    """Each column's name, its cell, and its type in SQL, if that is a plain one."""
    if isinstance(source, list) and len(source) == 1:
        source = source[0]
    if isinstance(source, Mapping):
        return [(name, *_typed(cell)) for name, cell in source.items()]
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(source, pandas.DataFrame) and len(source) == 1:
        dtypes = [dtype.name for dtype in source.dtypes]
        if set(dtypes) <= {*_DTYPES, "object"}:
            row = source.to_numpy(dtype=object)[0].tolist()
            return [
                (name, cell, _DTYPES[dtype]) if dtype in _DTYPES else (name, *_typed(cell))
                for name, cell, dtype in zip(source.columns.tolist(), row, dtypes, strict=True)
            ]
    return []


def _typed(cell: Any) -> tuple[Any, str | None]:
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(cell, numpy.generic) and cell.dtype.name in _DTYPES:
        return cell.item(), _DTYPES[cell.dtype.name]
    return cell, _SQL_TYPES.get(type(cell))
