"""Fits and scores on two executor processes, and reports what Spark shuffled at two sizes."""

import argparse
import json
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unittest import mock

import pyspark

import sqlnb
from benchmarks import data
from benchmarks.data import Shape
from benchmarks.jobs.spark import session

SHAPES = [
    Shape("mixed", 500_000, source="parquet"),
    Shape("text", 50_000, features=1, classes=4, source="parquet"),
]
GROWTH = 4
PLANS = data.CACHE / "spark_plans.txt"
CLUSTER = {
    "spark.master": "local-cluster[2,1,2048]",
    "spark.driver.memory": "2g",
    "spark.executor.memory": "2g",
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
}


@dataclass
class Traffic:
    """Of one call."""

    totals: Counter[str] = field(default_factory=Counter)
    executors: set[str] = field(default_factory=set)
    # The last plan of each query, since Spark plans again as it runs.
    plans: dict[int, str] = field(default_factory=dict)


def run(folder: Path, scale: float) -> None:
    with _spark_home(folder), session(**CLUSTER, **{"spark.eventLog.dir": str(folder)}) as spark:
        db = sqlnb.connect(spark)
        for small in (shape.scaled(scale) for shape in SHAPES):
            # Inferring that a column is prose would count its distinct values, in a shuffle.
            kinds = {"x0": "text"} if small.kind == "text" else None
            for shape in (small, replace(small, rows=small.rows * GROWTH)):
                rows = spark.read.parquet(str(data.cached(shape, seed=0)))
                spark.sparkContext.setJobGroup(f"{shape.kind} | fit | {shape.rows:,}", "")
                model = db.fit(shape.kind, rows, "label", exclude=["id"], kinds=kinds)
                spark.sparkContext.setJobGroup(f"{shape.kind} | score | {shape.rows:,}", "")
                model.predict(rows, into="scores", keep=["id"], replace=True)
                spark.sparkContext.setJobGroup("", "")


@contextmanager
def _spark_home(folder: Path) -> Iterator[None]:
    """Executors work under SPARK_HOME, which would be inside the installed package."""
    home = folder / "home"
    home.mkdir()
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    (home / "RELEASE").touch()
    with mock.patch.dict(os.environ, SPARK_HOME=str(home), SPARK_SCALA_VERSION="2.13"):
        yield


def traffic(events: list[dict[str, Any]]) -> dict[str, Traffic]:
    """By job group, from Spark's event log."""
    calls: dict[str, Traffic] = defaultdict(Traffic)
    of_stage, of_query = {}, {}
    for event in events:
        if event["Event"] == "SparkListenerJobStart":
            call = calls[event["Properties"].get("spark.jobGroup.id", "")]
            of_stage |= dict.fromkeys(event["Stage IDs"], call)
        elif event["Event"] == "SparkListenerTaskEnd":
            call, metrics = of_stage[event["Stage ID"]], event["Task Metrics"]
            call.executors.add(event["Task Info"]["Executor ID"])
            call.totals.update(metrics["Shuffle Write Metrics"] | metrics["Input Metrics"])
        elif "physicalPlanDescription" in event:
            query = event["executionId"]
            call = of_query.setdefault(query, calls[event.get("jobGroupId") or ""])
            call.plans[query] = event["physicalPlanDescription"]
    return {name: call for name, call in sorted(calls.items(), key=_by_kind_and_job) if name}


def _by_kind_and_job(item: tuple[str, Traffic]) -> list[str]:
    return item[0].split("|")[:2]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.spark_cluster", description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every number of rows")
    with tempfile.TemporaryDirectory(prefix="sqlnb-cluster-") as folder:
        run(Path(folder), parser.parse_args().scale)
        [log] = Path(folder).glob("app-*")
        calls = traffic([json.loads(line) for line in log.read_text().splitlines()])
    print("| Data | Job | Rows | Executors | Records shuffled | MB shuffled |")
    print("|---|---|--:|--:|--:|--:|")
    for name, call in calls.items():
        records, size = (call.totals[f"Shuffle {unit} Written"] for unit in ("Records", "Bytes"))
        print(f"| {name} | {len(call.executors)} | {records:,} | {size / 1e6:.2f} |")
    plans = (f"# {name}\n{plan}" for name, call in calls.items() for plan in call.plans.values())
    PLANS.write_text("\n".join(plans))
    print(f"\nThe plans are in {PLANS}.")


if __name__ == "__main__":
    main()
