"""Fit, then score, against MLlib in the same local Spark session. MLlib is the script."""

import atexit
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, SideFailed, with_verdict
from sqlnb.macros import literal

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

SHAPES = {
    "categorical": Shape("categorical", 5_000_000, source="parquet"),
    "gaussian": Shape("gaussian", 5_000_000, source="parquet"),
    "text": Shape("text", 500_000, features=1, classes=4, source="parquet"),
}
SESSION = {
    "spark.master": "local[*]",
    "spark.driver.memory": "6g",
    "spark.driver.extraJavaOptions": "",
    "spark.sql.shuffle.partitions": str(os.cpu_count()),
}
# The JVM needs many short runs to compile the planner, and only a few rows for the loops.
WARMING_RUNS, WARMING_SHARE = 2, 25
# MLlib smooths the priors too, floors variances by the widest column, and has no categorical model.
TOLERANCE, SAME_PREDICTIONS = 0.01, 0.999


@contextmanager
def session(**settings: str) -> Iterator[SparkSession]:
    from tests.support import servers

    try:
        with servers.spark(**SESSION | settings) as spark:
            yield spark
    except servers.Absent as absent:
        raise SideFailed(str(absent)) from absent


@cache
def _shared_session() -> SparkSession:
    """One for all the cases, since a JVM takes a minute to warm."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(session())


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    rows = work.shape.rows
    spark = _shared_session()
    from benchmarks.sides.spark import MLlib, Sqlnb

    spark.sql("drop table if exists examples")
    spark.sql(f"create table examples using parquet location {literal(str(work.data))}")
    few = spark.table("examples").where(f"id % {WARMING_SHARE} = 0")
    few.write.saveAsTable("few", mode="overwrite")
    sides: dict[str, Sqlnb | MLlib] = {"sqlnb": Sqlnb(spark, shape)}
    if not settings.sqlnb_only:
        sides["script"] = MLlib(spark, shape)
    for side in [*sides.values()] * WARMING_RUNS:
        side.fit("few")
        side.score("few")
    results = [Result("fit", rows), Result("score", rows)]
    for _ in range(settings.repeats):
        for result in results:
            for name, side in sides.items():
                start = time.perf_counter()
                getattr(side, result.job)("examples")
                result.seconds[name].append(time.perf_counter() - start)
    for result in results:
        result.seconds = dict(result.seconds)
    return results if settings.sqlnb_only else with_verdict(results, _agreement(spark, work.shape))


def _agreement(spark: SparkSession, shape: Shape) -> tuple[bool, str]:
    gaps = ", ".join(f"abs(ours.p_c{k} - theirs.p_c{k})" for k in range(shape.classes))
    [(rows, worst, same)] = spark.sql(f"""
        select count(*), max(greatest({gaps})), avg(int(ours.prediction = theirs.prediction))
        from sqlnb_scores as ours join mllib_scores as theirs using (id)
    """).collect()
    agrees = rows == shape.rows and worst <= TOLERANCE and same >= SAME_PREDICTIONS
    return agrees, f"max Δp {worst:.0e}, {same:.2%} same"
