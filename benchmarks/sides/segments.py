"""The script for segments. Rows are fetched and encoded once, and only the fits are in a loop."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sklearn
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB, MultinomialNB

from benchmarks.sides import encoders
from benchmarks.timing import Run
from benchmarks.workspace import EXAMPLES, Workspace

UNCHECKED = {"assume_finite": True, "skip_parameter_validation": True}


@contextmanager
def fit(work: Workspace) -> Iterator[Run]:
    *categories, text = work.shape.columns

    def run() -> None:
        table = connection.sql(f"select * exclude (id) from {EXAMPLES}").to_arrow_table()
        coder, splitter = encoders.for_kind("categorical")[0], encoders.for_kind("text")[0]
        x = coder.fit_transform(table.select(categories))
        words = splitter.fit_transform(table.select([text]))
        classes, y = encoders.coded(table["label"])
        shops, codes = encoders.coded(table["shop"])
        models = {}
        with sklearn.config_context(**UNCHECKED):
            for shop, rows in _groups(codes):
                # Each shop has its own values and vocabulary, which its smoothing depends on.
                values, own = [np.unique(column) for column in x[rows].T], words[rows]
                vocabulary = np.unique(own.indices)
                models[shop] = (
                    values,
                    vocabulary,
                    CategoricalNB().fit(_recoded(x[rows], values), y[rows]),
                    MultinomialNB().fit(own[:, vocabulary], y[rows]),
                )
        kept = coder, splitter, classes, shops, models
        (work.folder / "model.pickle").write_bytes(pickle.dumps(kept))

    with work.connect("script") as connection:
        yield run


@contextmanager
def score(work: Workspace) -> Iterator[Run]:
    *categories, text = work.shape.columns

    def run() -> None:
        kept = (work.folder / "model.pickle").read_bytes()
        coder, splitter, classes, shops, models = pickle.loads(kept)
        table = connection.sql(f"select * exclude (label) from {EXAMPLES}").to_arrow_table()
        x = coder.transform(table.select(categories))
        words = splitter.transform(table.select([text]))
        scores = np.full((len(table), len(classes)), -np.inf)
        with sklearn.config_context(**UNCHECKED):
            for shop, rows in _groups(pc.index_in(table["shop"], shops).to_numpy()):
                values, vocabulary, of_values, of_words = models[shop]
                scores[np.ix_(rows, of_values.classes_)] = (
                    of_values.predict_joint_log_proba(_recoded(x[rows], values))
                    + words[rows][:, vocabulary] @ of_words.feature_log_prob_.T
                )
        p = softmax(scores, axis=1)
        prediction = pa.DictionaryArray.from_arrays(p.argmax(axis=1), classes)
        by_class = {f"p_{c}": column for c, column in zip(classes, p.T, strict=True)}
        result = pa.table({"id": table["id"], "prediction": prediction, **by_class})
        connection.register("result", result)
        connection.execute("create or replace table scores as from result")

    with work.connect("script") as connection:
        yield run


def _groups(codes: Any) -> Iterator[tuple[int, Any]]:
    """Each code, with the numbers of its rows."""
    order = np.argsort(codes, kind="stable")
    distinct, starts = np.unique(codes[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts[1:]), strict=True)


def _recoded(x: Any, values: list[Any]) -> Any:
    return np.column_stack([np.searchsorted(own, x[:, j]) for j, own in enumerate(values)])
