"""Numbers the texts in a large frame's columns, as a DuckDB file does in a table's.

Arrow does that in under half the time that DuckDB takes to look up each cell. The codes are spare
columns, which counting and scoring may read in place of the texts (routes/count/codes.sql).
"""

from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any, TypedDict

lazy import pandas as pd
lazy import pyarrow as pa

FEWEST_ROWS = 50_000
# Each scan of a frame looks at all its columns, and counting takes a scan for every few.
MOST_COLUMNS = 100
MOST_VALUES = 4096
_PREFIX = "nb__codes"


class Codes(TypedDict):
    """Each cell of the column `of` is `values[code]`, or NULL where the code is -1."""

    of: str
    values: list[str]


def suits(frame: Any) -> bool:
    """Whether it is large, and cheap to scan many times."""
    rows, columns = getattr(frame, "shape", (0, 0))
    return (
        rows >= FEWEST_ROWS
        and columns <= MOST_COLUMNS
        and find_spec("pyarrow") is not None
        and not (_is_pandas(frame) and any(dtype.name == "object" for dtype in frame.dtypes))
    )


def coded(frame: Any, wanted: Collection[str] | None) -> tuple[Any, dict[str, Codes]]:
    """A copy with codes for the `wanted` columns, or for all, and their meanings by name."""
    if not _is_pandas(frame):
        # polars would convert itself anew for every scan.
        frame = frame.to_arrow() if hasattr(frame, "to_arrow") else pa.table(frame)
    names = list(frame.columns if _is_pandas(frame) else frame.column_names)
    # DuckDB gives a nameless column a name of its own.
    if any(not name or name.lower().startswith(_PREFIX) for name in names):
        return frame, {}
    folded = {name.lower() for name in (names if wanted is None else wanted)}
    columns = {name: frame[name] for name in names if name.lower() in folded}
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        encodings = dict(zip(columns, pool.map(_encoded, columns.values()), strict=True))

    meanings: dict[str, Codes] = {}
    for name, encoding in encodings.items():
        if encoding is not None:
            spare = f"{_PREFIX}{len(meanings)}"
            meanings[spare] = Codes(of=name, values=encoding.dictionary.to_pylist())
            codes = encoding.indices.cast(pa.int16()).fill_null(-1).to_numpy()
            if _is_pandas(frame):
                frame = frame.assign(**{spare: codes})
            else:
                frame = frame.append_column(spare, [codes])
    return frame, meanings


def texts(meanings: Mapping[str, Codes]) -> Any:
    """The same as a table, which DuckDB reads far sooner than it would parse them."""
    rows = [
        {"name": codes["of"], "code": code, "text": text}
        for codes in meanings.values()
        for code, text in enumerate(codes["values"])
    ]
    return pa.Table.from_pylist(rows)


def _encoded(column: Any) -> Any:
    """A column of few texts as one dictionary array. None for any other."""
    if _is_pandas(column):
        # The categories of a column need not be texts, nor even of one type.
        held = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
        if not pd.api.types.is_string_dtype(held):
            return None
        column = pa.array(column)
    cells = column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
    held = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
    if held not in (pa.string(), pa.large_string()):
        return None
    if cells.num_chunks > 1:
        # Arrow cannot always unite the dictionaries of several chunks.
        cells = cells.cast(held)
    if len(cells[: 2 * MOST_VALUES].unique()) > MOST_VALUES:
        return None
    encoded = cells.dictionary_encode().combine_chunks()
    values = encoded.dictionary
    is_plain = not values.null_count and len(values.unique()) == len(values)
    return encoded if is_plain and 0 < len(values) <= MOST_VALUES else None


def _is_pandas(rows: object) -> bool:
    return hasattr(rows, "iloc")
