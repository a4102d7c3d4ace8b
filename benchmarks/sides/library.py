"""sqlnb, through its public interface, with inference and every check on."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlnb
from benchmarks.timing import Run
from benchmarks.workspace import Workspace


@contextmanager
def fit(work: Workspace) -> Iterator[Run]:
    options = {"numeric": work.shape.numeric, "by": "shop" if work.shape.segments else None}
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        source = work.source(connection)
        yield lambda: db.fit("model", source, "label", exclude=["id"], alpha=1, **options)


@contextmanager
def score(work: Workspace) -> Iterator[Run]:
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        source = work.source(connection)
        yield lambda: db.model("model").predict(source, into="scores", keep=["id"], replace=True)
