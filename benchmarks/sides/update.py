"""A model of all but the last rows takes those in."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlnb
from benchmarks.timing import Run, lap
from benchmarks.workspace import EXAMPLES, Workspace


@contextmanager
def library(work: Workspace) -> Iterator[Run]:
    first_new = work.shape.rows - work.shape.rows // 101
    numeric = work.shape.numeric
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        old = db.sql(f"from {EXAMPLES} where id < {first_new}")
        db.fit("updated", old, "label", exclude=["id"], alpha=1, numeric=numeric)
        connection.execute(f"""
            create table old_model as from updated;
            create table batch as from {EXAMPLES} where id >= {first_new};
            checkpoint
        """)

        def run() -> None:
            connection.execute("create or replace table updated as from old_model")
            model = db.model("updated")
            with lap("update"):
                model.update("batch")

        yield run
