"""Storing rows on any engine, and comparing what engines give back."""

import pyarrow as pa
import pytest

from sqlnb.sources import open_source


def store(db, name, rows):
    """Stores a query, an Arrow table or a dict of lists as a table. Returns `name`."""
    engine = db.engine
    with engine.working("Testing"), engine.transaction():
        if not isinstance(rows, str):
            source = open_source(engine, pa.table(rows), {}, dict, scoring=False)
            rows = f"select * from {source.sql}"
        engine.create("table", engine.catalog.place(name), rows, replace=True)
    return name


def placed(model, db, name):
    """A copy of a model on DuckDB, without the views, which take Spark seconds to make."""
    with model.snapshot("Testing") as snapshot:
        rows = pa.table(snapshot.engine.held(f"from {snapshot.table}"))
    return db.model(store(db, name, rows))


def run(db, statement):
    return fetched(db.sql(statement))


def fetched(result):
    if result is None:
        return []
    return [tuple(row) for row in result.collect()] if is_spark(result) else result.fetchall()


def is_spark(result):
    return type(result).__module__.startswith("pyspark")


def records(result):
    return [dict(zip(result.columns, row, strict=True)) for row in fetched(result)]


def assert_same_cells(ours, theirs, tolerance=1e-9, ordered=False):
    """Rows have the same cells, of the same types, and numbers agree to the tolerance."""

    def place(row):
        rounded = [round(cell, 4) + 0.0 for cell in row if isinstance(cell, float)]
        return repr([cell for cell in row if not isinstance(cell, float)]), repr(rounded)

    if not ordered:
        ours, theirs = sorted(ours, key=place), sorted(theirs, key=place)
    assert len(ours) == len(theirs) > 0
    for our_row, their_row in zip(ours, theirs, strict=True):
        assert list(our_row) == [
            pytest.approx(cell, rel=tolerance, abs=tolerance) if isinstance(cell, float) else cell
            for cell in their_row
        ]
        assert list(map(type, our_row)) == list(map(type, their_row)), our_row


def assert_same_rows(actual, expected, tolerance=1e-9, ordered=False):
    assert actual.columns == expected.columns
    assert_same_cells(fetched(actual), fetched(expected), tolerance, ordered)
