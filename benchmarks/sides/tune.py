"""sqlnb with tune=True, and gradient boosting with its defaults. Both leave out the first rows."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

import sqlnb
from benchmarks.timing import Run, lap
from benchmarks.workspace import EXAMPLES, Workspace


@contextmanager
def library(work: Workspace) -> Iterator[Run]:
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        connection.execute(f"create temp view training as {_rows(work, held_out=False)}")
        yield lambda: db.fit("model", "training", "label", tune=True)


@contextmanager
def boosting(work: Workspace) -> Iterator[Run]:
    # Imported here, so that sqlnb's side is not charged for its memory.
    from sklearn.ensemble import HistGradientBoostingClassifier

    def run() -> None:
        x, y = _arrays(connection.sql(_rows(work, held_out=False)))
        with lap("arrays"):
            model = HistGradientBoostingClassifier(random_state=0).fit(x, y)
        (work.folder / "model.pickle").write_bytes(pickle.dumps(model))

    with work.connect("script") as connection:
        yield run


def errors(work: Workspace) -> tuple[float, float]:
    """Of the models that the two sides stored, on the rows left out."""
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        query = _rows(work, held_out=True)
        scores = db.model("model").predict(connection.sql(query), keep=["label"])
        [(ours,)] = scores.aggregate("avg((label <> prediction)::int)").fetchall()
        x, y = _arrays(connection.sql(query))
    return ours, 1 - pickle.loads((work.folder / "model.pickle").read_bytes()).score(x, y)


def _rows(work: Workspace, held_out: bool) -> str:
    cut = min(50_000, work.shape.rows // 5)
    return f"select * exclude (id) from {EXAMPLES} where id {'<' if held_out else '>='} {cut}"


def _arrays(rows: Any) -> tuple[Any, Any]:
    columns = rows.select("* replace (label = 'c1' as label)").fetchnumpy()
    y = columns.pop("label")
    return np.column_stack(list(columns.values())), y
