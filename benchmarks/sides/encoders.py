"""From Arrow columns to the arrays that scikit-learn wants, and the estimator for each kind."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import KBinsDiscretizer

CHARACTERS = re.compile("[\u4e00-\u9fff]")
PAIRS = re.compile("(?=([\u4e00-\u9fff]{2}))")


class Encoder(Protocol):
    def fit_transform(self, table: pa.Table) -> Any: ...
    def transform(self, table: pa.Table) -> Any: ...


def for_kind(kind: str) -> tuple[Encoder, Any]:
    match kind:
        case "gaussian":
            return Numbers(), GaussianNB(var_smoothing=0)
        case "binned":
            return Bins(), CategoricalNB()
        case "text":
            return Words(token_pattern="[a-z0-9]+"), MultinomialNB()
        case "chinese":
            return Words(analyzer=_characters_and_pairs), MultinomialNB()
    return Categories(), CategoricalNB()


def in_threads[T](function: Callable[[T], object], items: Iterable[T]) -> None:
    """Arrow and NumPy release the GIL, so the script gets every core, as DuckDB does."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        list(pool.map(function, items))


def coded(column: pa.ChunkedArray) -> tuple[pa.Array, Any]:
    """The distinct values, and each row's place among them."""
    encoded = pc.dictionary_encode(column).combine_chunks()
    return encoded.dictionary, encoded.indices.to_numpy()


def matrix(table: pa.Table, dtype: type, column: Callable[[int], Any]) -> Any:
    """Column-major: Arrow fills it, and the estimators read it, a column at a time."""
    matrix: Any = np.empty(table.shape, dtype, order="F")
    in_threads(lambda j: np.copyto(matrix[:, j], column(j), "unsafe"), range(table.num_columns))
    return matrix


class Categories:
    def __init__(self) -> None:
        self.values: dict[int, pa.Array] = {}

    def fit_transform(self, table: pa.Table) -> Any:
        def learn(j: int) -> Any:
            self.values[j], codes = coded(table[j])
            return codes

        return matrix(table, np.intp, learn)

    def transform(self, table: pa.Table) -> Any:
        return matrix(table, np.intp, lambda j: pc.index_in(table[j], self.values[j]).to_numpy())


class Numbers:
    def transform(self, table: pa.Table) -> Any:
        return matrix(table, np.float64, lambda j: table[j].to_numpy())

    fit_transform = transform


class Bins:
    """As many bins as sqlnb makes at most, with a discretizer per column to use every core."""

    def __init__(self) -> None:
        self.discretizers: dict[int, Any] = {}

    def fit_transform(self, table: pa.Table) -> Any:
        def learn(j: int) -> Any:
            x = table[j].to_numpy()[:, None]
            # The discretizer's own sampling shuffles every row number first.
            sample = x[:: max(1, len(x) // 200_000)]
            bins = KBinsDiscretizer(32, encode="ordinal", subsample=None).fit(sample)
            self.discretizers[j] = bins
            return bins.transform(x)[:, 0]

        return matrix(table, np.intp, learn)

    def transform(self, table: pa.Table) -> Any:
        def cut(j: int) -> Any:
            return self.discretizers[j].transform(table[j].to_numpy()[:, None])[:, 0]

        return matrix(table, np.intp, cut)


class Words:
    def __init__(self, **options: object) -> None:
        self.vectorizer = CountVectorizer(**options)

    def fit_transform(self, table: pa.Table) -> Any:
        return self.vectorizer.fit_transform(table[0].to_numpy())

    def transform(self, table: pa.Table) -> Any:
        return self.vectorizer.transform(table[0].to_numpy())


def _characters_and_pairs(text: str) -> list[str]:
    return CHARACTERS.findall(text) + PAIRS.findall(text)
