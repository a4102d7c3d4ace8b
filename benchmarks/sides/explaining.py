"""Scoring and explaining, each with its whole result held in memory."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlnb
from benchmarks.timing import Run
from benchmarks.workspace import EXAMPLES, Workspace


@contextmanager
def predict(work: Workspace) -> Iterator[Run]:
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        yield lambda: db.model("model").predict(EXAMPLES, keep=["id"]).materialize()


@contextmanager
def explain(work: Workspace) -> Iterator[Run]:
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        yield lambda: db.model("model").explain(EXAMPLES, top=3).materialize()
