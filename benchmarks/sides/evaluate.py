"""sqlnb judging a model, with every metric and table."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlnb
from benchmarks.timing import Run
from benchmarks.workspace import Workspace


@contextmanager
def evaluate(work: Workspace) -> Iterator[Run]:
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        source = work.source(connection)
        yield lambda: db.model("model").evaluate(source)


@contextmanager
def cross_validate(work: Workspace) -> Iterator[Run]:
    numeric = work.shape.numeric
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        source = work.source(connection)
        yield lambda: db.cross_validate(source, "label", exclude=["id"], numeric=numeric)
