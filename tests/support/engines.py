"""Storing rows and running statements on any engine."""

import os

import pyarrow as pa
import pytest

from sqlnb.sources import open_source
from tests.support.tables import fetched

slow = pytest.mark.skipif(not os.environ.get("SQLNB_SLOW"), reason="slow: set SQLNB_SLOW=1")


def on(dialect, *marks):
    """An engine's tests share a worker, and with it a server and fitted models."""
    return pytest.param(dialect, marks=[pytest.mark.xdist_group(dialect), *marks])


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
