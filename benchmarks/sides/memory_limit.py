"""sqlnb on a connection with little memory."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

import sqlnb
from benchmarks.jobs.memory_limit import Limited
from benchmarks.timing import Run


@contextmanager
def _opened(work: Limited) -> Iterator[sqlnb.Database]:
    with duckdb.connect(work.path, config={"memory_limit": f"{work.megabytes}MB"}) as connection:
        connection.execute("set enable_progress_bar = false")
        yield sqlnb.connect(connection)


@contextmanager
def fit(work: Limited) -> Iterator[Run]:
    with _opened(work) as db:
        yield lambda: db.fit("model", "examples", "label", exclude=["id"])


@contextmanager
def score(work: Limited) -> Iterator[Run]:
    with _opened(work) as db:
        yield lambda: db.model("model").predict(
            "examples", into="scores", keep=["id"], probabilities=False, replace=True
        )
