"""What no way of doing the job avoids: one scan of its columns, and for scoring the write."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.data import FRAMES
from benchmarks.timing import Run
from benchmarks.workspace import Workspace
from sqlnb.macros import Macros, literal


@contextmanager
def fit(work: Workspace) -> Iterator[Run]:
    # Statistics alone could answer count, min or max.
    sums = ", ".join(f"sum({_read(work, x)})" for x in work.shape.columns)
    with _running(work, f"select sum(strlen(label)), {sums}") as run:
        yield run


@contextmanager
def score(work: Workspace) -> Iterator[Run]:
    total = Macros().call("added", [_read(work, x) for x in work.shape.columns])
    # As hard to compress as real probabilities, and nearly free to compute.
    scores = ", ".join(
        f"1 / (total + id + {k}.5::double) as p{k}" for k in range(work.shape.classes)
    )
    select = f"select id, label as prediction, {scores} from (select id, label, {total} as total"
    with _running(work, f"create or replace table scores as {select}", ")") as run:
        yield run


def _read(work: Workspace, column: str) -> str:
    is_string = work.shape.kind in ("categorical", "text", "chinese")
    return f"strlen({column})" if is_string else column


@contextmanager
def _running(work: Workspace, before: str, after: str = "") -> Iterator[Run]:
    with work.connect("floor") as connection:
        source = work.source(connection)
        if work.shape.source in FRAMES:
            connection.register("frame", source)
            source = "frame"
        elif work.shape.source != "table":
            source = literal(str(source))
        yield lambda: connection.execute(f"{before} from {source}{after}").fetchall()
