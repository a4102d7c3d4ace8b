"""Rows between DuckDB and Spark, by way of Arrow."""

import pyarrow as pa
from duckdb import DuckDBPyRelation
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from sqlnb.macros import quoted

# For each type of DuckDB's that Spark lacks, the nearest that it has.
NEAREST = {
    "enum": "varchar",
    "uuid": "varchar",
    "utinyint": "smallint",
    "usmallint": "integer",
    "uinteger": "bigint",
    "ubigint": "decimal(20, 0)",
    "uhugeint": "decimal(38, 0)",
    "time_ns": "time",
    "timestamp_s": "timestamp",
    "timestamp_ms": "timestamp",
    "timestamp_ns": "timestamp",
}


def from_duckdb(session: SparkSession, rows: DuckDBPyRelation) -> DataFrame:
    columns = [
        f"epoch(#{at}) * 1e6" if kind.id == "interval" else f"#{at}::{NEAREST.get(kind.id, kind)}"
        for at, kind in enumerate(rows.types, 1)
    ]
    named = (
        f"{column} as {quoted(name)}" for column, name in zip(columns, rows.columns, strict=True)
    )
    table = rows.project(", ".join(named)).to_arrow_table()
    for at, kind in enumerate(rows.types):
        if kind.id == "interval":
            span = table[at].cast(pa.int64(), safe=False).cast(pa.duration("us"))
            table = table.set_column(at, table.column_names[at], span)
    return from_arrow(session, table)


def from_arrow(session: SparkSession, table: pa.Table) -> DataFrame:
    # Left to itself, Spark would read a timestamp without a zone in the session's.
    schema = from_arrow_schema(table.schema, prefer_timestamp_ntz=True)
    return session.createDataFrame(table, schema)


def holding(result: DataFrame, inputs: object) -> DataFrame:
    """Spark Connect frees a checkpoint once Python does, though a query's result still reads it.

    The plan holds the inputs, because what is derived from a DataFrame refers only to that.
    """
    if _is_remote(result):
        vars(result._plan)["sqlnb_inputs"] = inputs
    return result


def _is_remote(frame: DataFrame) -> bool:
    return not hasattr(type(frame), "_jseq")


def can_be_rescanned(frame: DataFrame) -> bool:
    """Whether one column of it is cheap to read, and comes from the same rows each time."""
    # Spark Connect shows no plan.
    if _is_remote(frame):
        return False
    plans = [frame._jdf.queryExecution().optimizedPlan()]
    if not plans[0].deterministic():
        return False
    while plans:
        plan = plans.pop()
        step = plan.nodeName()
        if step == "LogicalRelation":
            step = plan.relation().toString()
        if step not in _PLAIN_STEPS:
            return False
        plans.extend(plan.children().apply(at) for at in range(plan.children().size()))
    return True


_PLAIN_STEPS = (
    *("Project", "Filter", "Union", "Range", "LocalRelation", "InMemoryRelation"),
    *("Parquet", "parquet", "ORC", "orc"),
)
