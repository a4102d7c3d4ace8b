"""Runs the steps that read only counts in a DuckDB on Spark's driver, from the same macros.

Spark plans a CTE afresh for each of its readers and starts a job for each small stage, so it takes
tens of seconds over what DuckDB does in a tenth of one. No row of a source comes here.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Protocol

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from sqlnb.engines.duckdb.engine import DuckDBEngine
from sqlnb.engines.spark.frames import from_duckdb
from sqlnb.macros import Macros, Step

# Estimates that only other estimates read, so that Spark need not be sent them.
_WORKINGS = ("nb__presence", "nb__pooled_values", "nb__pair_counts")
_VIEWS = ("prior_view", "conditional_view", "importances")
_REPORTED = (
    "mean_priors",
    "mean_importances",
    "notable_values",
    "favoured_classes",
    "gaussian_spreads",
)


class ForDriver(str):
    """A query in DuckDB's SQL, for `Driver.answer`."""


class SparkSide(Protocol):
    """What the driver needs of the engine that owns it."""

    session: SparkSession
    macros: Macros

    def relation(self, query: str) -> DataFrame: ...
    def named(self, frame: DataFrame) -> str: ...
    def scratch_name(self) -> str: ...


class Driver:
    """Tables of counts. Each goes by one name here and in Spark's queries."""

    def __init__(self, spark: SparkSide, native: Macros) -> None:
        """`native` renders the macros for Spark to run by itself."""
        self._native = native
        self._spark = spark
        self._local = DuckDBEngine.open(None, read_only=False)
        self._local.execute("set timezone = 'UTC'")
        # Each table, with what has been sent to Spark of it, by the query that gave that.
        self._tables: dict[str, dict[str, DataFrame]] = {}

    def working(self) -> AbstractContextManager[None]:
        """Turns DuckDB's errors into `Error`."""
        return self._local._translated()

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def keep(self, name: str, rows: pa.Table) -> None:
        frame = self._local.register("nb__frame", rows)
        self._local.execute(f"create or replace table {name} as from {frame}")
        self._tables[name] = {}

    def digest(self, rows: pa.Table) -> object:
        frame = self._local.register("nb__frame", rows)
        return self._local.rows(f"select sum(hash(nb__t)) from {frame} as nb__t"), str(rows.schema)

    def forget(self, name: str) -> None:
        if self._tables.pop(name, None) is not None:
            self._local.execute(f"drop table {name}")

    def close(self) -> None:
        self._local.close()

    def sent(self, name: str, query: str | None = None) -> DataFrame:
        """A table, or a query on it, as Spark reads it."""
        query = query or f"from {name}"
        if query not in self._tables[name]:
            self._tables[name][query] = self.answer(query)
        return self._tables[name][query]

    def answer(self, query: str) -> DataFrame:
        return from_duckdb(self._spark.session, self._local.connection.sql(query))

    def stand_ins(self) -> dict[str, Callable[..., Any]]:
        """What to call in place of some macros. Each gives what the macro would on Spark."""
        of_model: dict[str, Callable[..., Any]] = {
            "described": self._described,
            "scoring_plan": self._local.macros.scoring_plan,
            "drift_comparison": self._drift,
            "misjudged": self._local.macros.misjudged,
            "commonest_first": self._local.macros.commonest_first,
        }
        for macro in (*_VIEWS, *_REPORTED):
            of_model[macro] = partial(self._query, macro)
        for macro in ("joined_terms", "numbered_reasons"):
            of_model[macro] = partial(self._for_later, macro)
        return {
            "assembled": self._assembled,
            **{macro: partial(self._estimates, macro) for macro in ("estimates", "dense_terms")},
            **{macro: partial(self._if_held, macro, here) for macro, here in of_model.items()},
        }

    def _if_held(self, macro: str, here: Any, model: str, *more: Any, **options: Any) -> Any:
        """A stored view reads a stored model, and so is Spark's alone."""
        call = here if model in self else partial(self._native.call, macro)
        return call(model, *more, **options)

    def _estimates(self, macro: str, steps: list[Step], model: str) -> None:
        """Adds the macro's steps, each as the rows that it gives here."""
        if model not in self:
            self._native.call(macro, steps, model)
            return
        local = self._local.macros
        added: list[Step] = []
        local.call(macro, added, model)
        for at, step in enumerate(added, 1):
            if step["name"] not in _WORKINGS:
                rows = self.sent(model, local.with_steps(added[:at], f"from {step['name']}"))
                sql = f"select /*+ broadcast(nb__sent) */ * from {self._spark.named(rows)} nb__sent"
                self._native.step(steps, step["name"], sql)

    def _assembled(
        self, statistics: str, *more: Any, segments: str | None = None, **options: Any
    ) -> str:
        counts = f"from {self._fetched(statistics)}"
        options["segments"] = f"from {self._fetched(segments)}" if segments else None
        return self._staged(self._local.macros.assembled(counts, *more, **options))

    def _described(self, model: str, name: str) -> dict[str, Any]:
        description: dict[str, Any] = self._local.macros.described(model, name)
        blank = self._spark.named(self.sent(model, f"from {model} limit 0"))
        columns = self._spark.macros.columns(blank)
        by = self._native.segmented_by(columns)
        return description | {"class_column": columns["class"], "by": by}

    def _drift(self, model: str, counts: str, plan: Mapping[str, Any]) -> str:
        return self._query(
            "drift_comparison", model, self._fetched(f"select * from {counts}"), plan
        )

    def _query(self, macro: str, *arguments: Any, **options: Any) -> str:
        return self._staged(self._local.macros.call(macro, *arguments, **options))

    def _for_later(self, macro: str, *arguments: Any) -> ForDriver:
        return ForDriver(self._local.macros.call(macro, *arguments))

    def _fetched(self, query: str) -> str:
        name = self._spark.scratch_name()
        self.keep(name, self._spark.relation(query).toArrow())
        return name

    def _staged(self, query: str) -> str:
        name = self._spark.scratch_name()
        self._local.execute(f"create table {name} as {query}")
        self._tables[name] = {}
        return f"select * from {name}"
