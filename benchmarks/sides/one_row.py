"""One row through a model that is already open. Each side saves its last answer for the check."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.timing import Run
from benchmarks.workspace import EXAMPLES, Workspace

FIRST_ROW = f"select * exclude (label) from {EXAMPLES} where id = 0"


@contextmanager
def library(work: Workspace) -> Iterator[Run]:
    import sqlnb

    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        model = db.fit("model", EXAMPLES, "label", exclude=["id"], alpha=1)
        row = connection.sql(FIRST_ROW).df()
        yield lambda: model.predict(row, keep=["id"]).fetchall()
        model.predict(row, keep=["id"], into="scores")


@contextmanager
def pipeline(work: Workspace) -> Iterator[Run]:
    import pandas as pd
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OrdinalEncoder

    with work.connect("script") as connection:
        examples = connection.table(EXAMPLES).df()
        model: Any = make_pipeline(OrdinalEncoder(), CategoricalNB())
        model.fit(examples[work.shape.columns], examples["label"])
        row = connection.sql(FIRST_ROW).df()[work.shape.columns]
        yield lambda: model.predict_proba(row)
        scores = pd.DataFrame(model.predict_proba(row), columns=model.classes_).add_prefix("p_")
        connection.from_df(scores.assign(id=0, prediction=model.predict(row))).create("scores")
