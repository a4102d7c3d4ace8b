"""Storing rows, and reading results back."""

import numpy as np
import pyarrow as pa

from sqlnb.macros import quoted


def create(db, name, rows):
    """Stores a query, an Arrow table, a dict of lists or a list of dicts. Returns `name`."""
    connection = db.engine.connection
    if isinstance(rows, str):
        connection.execute(f"create or replace table {quoted(name)} as {rows}")
        return name
    connection.register(
        "given", pa.Table.from_pylist(rows) if type(rows) is list else pa.table(rows)
    )
    connection.execute(f"create or replace table {quoted(name)} as from given")
    connection.unregister("given")
    return name


def catalog(db):
    """Every table and view, temporary ones too."""
    query = "select table_catalog, table_schema, table_name from information_schema.tables"
    return sorted(db.engine.connection.sql(query).fetchall())


def column(relation, name):
    return [cell for (cell,) in relation.project(quoted(name)).fetchall()]


def probabilities(relation):
    """The p_ columns, as an array with a row for each row."""
    wanted = [at for at, name in enumerate(relation.columns) if name.startswith("p_")]
    assert wanted
    return np.array([[row[at] for at in wanted] for row in relation.fetchall()], dtype=float)


def fetched(result):
    if result is None:
        return []
    return [tuple(row) for row in result.collect()] if is_spark(result) else result.fetchall()


def is_spark(result):
    return type(result).__module__.startswith("pyspark")


def records(result):
    return [dict(zip(result.columns, row, strict=True)) for row in fetched(result)]
