"""Rows held in Python, in a shape that DuckDB reads faithfully."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

lazy import pandas as pd

from sqlnb.errors import Error


def readable(rows: object) -> object:
    """`rows` as a frame or Arrow stream."""
    if isinstance(rows, Mapping | list | tuple):
        rows = _from_dicts(rows)
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(rows, pandas.Series) and rows.index.inferred_type == "string":
        rows = _from_dicts([rows.to_dict()])
    if pandas and isinstance(rows, pandas.DataFrame):
        return _plain_pandas(rows)
    if type(rows).__name__ == "LazyFrame":
        rows = rows.collect()  # type: ignore[attr-defined]
    if not hasattr(rows, "__arrow_c_stream__") or type(rows).__name__ == "Series":
        raise Error(
            f"{type(rows).__name__} is not a source. Give a table's name, a file's path, a"
            " relation, a pandas, polars or Arrow table, a dict or a list of dicts."
        )
    schema = getattr(rows, "schema", None)
    names = getattr(schema, "names", [])
    _check_names(names() if callable(names) else names)
    if not find_spec("pyarrow"):
        # DuckDB has pyarrow convert a polars frame, but reads a bare stream by itself.
        return SimpleNamespace(__arrow_c_stream__=rows.__arrow_c_stream__)
    return rows


def can_be_read_twice(frame: object) -> bool:
    return hasattr(frame, "shape")


def _from_dicts(rows: Mapping[Any, Any] | list[Any] | tuple[Any, ...]) -> pd.DataFrame:
    if isinstance(rows, Mapping):
        is_columns = all(pd.api.types.is_list_like(cells) for cells in rows.values())
        if is_columns and not any(isinstance(cells, Mapping) for cells in rows.values()):
            columns = {name: list(cells) for name, cells in rows.items()}
        else:
            columns = {name: [cell] for name, cell in rows.items()}
    elif all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        columns = {name: [row.get(name) for row in rows] for name in names}
    else:
        raise Error("A list is a source only when each of its items is a dict, one for each row.")
    if len({len(cells) for cells in columns.values()}) > 1:
        raise Error("The lists in this dict differ in length. For one row, put the dict in a list.")
    # Left to itself, pandas makes floats of integers that have a gap.
    return pd.DataFrame({name: pd.Series(cells, dtype=object) for name, cells in columns.items()})


def _plain_pandas(frame: pd.DataFrame) -> pd.DataFrame:
    names = [str(name) for name in frame.columns]
    if not names:
        raise Error("The source is empty: it has no columns.")
    _check_names(names)
    frame = frame.set_axis(names, axis="columns")
    for name, dtype in frame.dtypes.items():
        is_categorical = isinstance(dtype, pd.CategoricalDtype)
        inner = dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else dtype
        if isinstance(inner, pd.IntervalDtype | pd.PeriodDtype):
            frame[name] = frame[name].astype("string")
        elif isinstance(dtype, pd.SparseDtype):
            frame[name] = frame[name].to_numpy()
        elif pd.api.types.is_object_dtype(dtype) or (is_categorical and inner.kind in "iub"):
            frame[name] = _typed(frame[name].astype(object))
    return frame


def _typed(column: pd.Series[Any]) -> pd.Series[Any]:
    """DuckDB types a column of objects from a sample, and can misread the rest."""
    holds = pd.api.types.infer_dtype(column, skipna=True)
    if holds in ("integer", "boolean"):
        # Not convert_dtypes, which takes integers that have a gap through floats.
        with suppress(OverflowError, TypeError):
            return column.astype("Int64" if holds == "integer" else "boolean")
    if holds in ("floating", "mixed-integer-float"):
        return column.astype("Float64")
    if holds.startswith("mixed") and any(isinstance(cell, Mapping) for cell in column):
        return column.map(_as_map)
    return column


def _as_map(cell: object) -> object:
    if not isinstance(cell, Mapping):
        return cell
    return {"key": [str(token) for token in cell], "value": list(cell.values())}


def _check_names(names: Iterable[str]) -> None:
    """DuckDB would silently rename the second of two such columns."""
    seen: dict[str, str] = {}
    for name in names:
        if name.lower() in seen:
            raise Error(
                f"SQL cannot tell the columns {seen[name.lower()]!r} and {name!r} apart."
                " Rename one."
            )
        seen[name.lower()] = name
