"""The script: fetch through Arrow, encode, run scikit-learn, write back through Arrow.

The "arrays" lap is the estimator alone, on arrays that are already encoded.
"""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import sklearn

from benchmarks.sides import encoders
from benchmarks.timing import Run, lap
from benchmarks.workspace import Workspace


@contextmanager
def fit(work: Workspace) -> Iterator[Run]:
    with work.connect("script") as connection:
        fetch = _fetcher(work, connection, ["label", *work.shape.columns])
        yield lambda: fitted(work, fetch)


def fitted(work: Workspace, fetch: Callable[[], pa.Table]) -> None:
    table = fetch()
    encoder, estimator = encoders.for_kind(work.shape.kind)
    with sklearn.config_context(assume_finite=True):
        classes, y = encoders.coded(table["label"])
        x = encoder.fit_transform(table.select(work.shape.columns))
        del table
        with lap("arrays"):
            estimator.fit(x, y)
    (work.folder / "model.pickle").write_bytes(pickle.dumps((encoder, estimator, classes)))


def scored(work: Workspace, fetch: Callable[[], pa.Table]) -> tuple[Any, pa.Array, Any]:
    """The rows' ids, the classes, and the probabilities."""
    encoder, estimator, classes = pickle.loads((work.folder / "model.pickle").read_bytes())
    table = fetch()
    ids, x = table["id"], encoder.transform(table.select(work.shape.columns))
    del table
    with lap("arrays"):
        return ids, classes, _probabilities(estimator, x)


@contextmanager
def score(work: Workspace) -> Iterator[Run]:
    def run() -> None:
        ids, classes, p = scored(work, fetch)
        prediction = pa.DictionaryArray.from_arrays(p.argmax(axis=1), classes)
        by_class = {f"p_{c}": column for c, column in zip(classes, p.T, strict=True)}
        connection.register("result", pa.table({"id": ids, "prediction": prediction, **by_class}))
        connection.execute("create or replace table scores as from result")
        connection.unregister("result")

    with work.connect("script") as connection:
        fetch = _fetcher(work, connection, ["id", *work.shape.columns])
        yield run


def _probabilities(estimator: Any, x: Any) -> Any:
    """In slices that fit the processor's cache, on every core: up to twice as fast as one call."""
    rows, classes = x.shape[0], len(estimator.classes_)
    step = max(256, min(2**15, 2**19 // classes))
    p = np.empty((rows, classes), order="F")

    def fill(start: int) -> None:
        with sklearn.config_context(assume_finite=True):
            p[start : start + step] = estimator.predict_proba(x[start : start + step])

    encoders.in_threads(fill, range(0, rows, step))
    return p


def _fetcher(
    work: Workspace, connection: duckdb.DuckDBPyConnection, columns: list[str]
) -> Callable[[], pa.Table]:
    source = work.source(connection)
    query = f"select {', '.join(columns)} from {source}" if work.shape.source == "table" else ""
    return {
        "table": lambda: connection.sql(query).to_arrow_table(),
        "pandas": lambda: pa.Table.from_pandas(source, columns=columns, preserve_index=False),
        "polars": lambda: source.select(columns).to_arrow(),
        "arrow": lambda: source.select(columns),
        "parquet": lambda: pyarrow.parquet.read_table(source, columns=columns),
        "csv": lambda: pyarrow.csv.read_csv(
            source, convert_options=pyarrow.csv.ConvertOptions(include_columns=columns)
        ),
    }[work.shape.source]
