"""A scikit-learn classifier that trains and scores in an in-memory database."""

# scikit-learn, SciPy and pyarrow ship no types.
# mypy: disable-error-code="import-untyped, import-not-found"

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

import sqlnb
from sqlnb import extras
from sqlnb.engines.base import Engine
from sqlnb.verbs import training

try:
    import pyarrow as pa
    from scipy import sparse
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import Tags
    from sklearn.utils.validation import check_is_fitted, validate_data

    from sqlnb.sklearn import inputs
    from sqlnb.sklearn.inputs import InputError, input_errors
except ModuleNotFoundError as missing:

    class _MissingExtra(sqlnb.Error, ImportError):
        pass

    raise _MissingExtra(extras.missing("sklearn", "sqlnb.sklearn")) from missing

__all__ = ["InputError", "NaiveBayes"]

_MODEL = "model"
_LABEL = "y"
_WEIGHT = "sample_weight"


class NaiveBayes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Naive Bayes for frames that mix categories, numbers, dates and text.

    The parameters are the options of `Database.fit`; None means its default. An array's columns
    are named x0, x1 and so on, and a sparse matrix is read as token counts. `priors` may also be
    a sequence in the order of `classes_`.

    Attributes
    ----------
    classes_ : the sorted labels. The model knows each by its position here.
    model_rows_ : the model's table, in Arrow. No connection is kept, so the estimator can be
        pickled, copied and shared between threads.
    n_features_in_, feature_names_in_ : as in scikit-learn.
    """

    def __init__(
        self,
        *,
        features: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        kinds: Mapping[str, str] | None = None,
        numeric: str | None = None,
        bins: Mapping[str, Sequence[Any]] | None = None,
        alpha: float | None = None,
        priors: str | Mapping[Any, float] | ArrayLike | None = None,
        weight: str | None = None,
        missing: str | None = None,
        text_model: str | None = None,
        ngrams: int | None = None,
        min_count: float | None = None,
        tune: bool = False,
    ) -> None:
        self.features = features
        self.exclude = exclude
        self.kinds = kinds
        self.numeric = numeric
        self.bins = bins
        self.alpha = alpha
        self.priors = priors
        self.weight = weight
        self.missing = missing
        self.text_model = text_model
        self.ngrams = ngrams
        self.min_count = min_count
        self.tune = tune

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train on the rows of `X`, each counted `sample_weight` times."""
        with input_errors(), _unchanged_on_failure(self), sqlnb.connect() as db:
            X = inputs.checked(X)
            validate_data(self, X, y, skip_check_array=True)
            self._is_sparse = sparse.issparse(X)
            self.classes_, codes = inputs.encoded(y)
            rows, label = inputs.with_column(self._rows(X), _LABEL, codes)
            options = self._options()
            if sample_weight is not None:
                if self.weight is not None:
                    raise InputError("Give either weight or sample_weight, not both.")
                rows, options["weight"] = inputs.with_column(
                    rows, _WEIGHT, inputs.weights(sample_weight)
                )
            self.model_rows_ = _trained(db.engine, rows, label, options)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row."""
        with self._opened() as model:
            scores = self._scores(model, X, probabilities=False)
            codes = scores["prediction"]
            if codes.hasnans:
                priors = self._fallback_priors(model, int(codes.isna().sum()))
                codes = codes.fillna(priors.argmax())
        return np.asarray(self.classes_[codes.to_numpy(dtype=int)])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each row's probabilities, in the order of `classes_`."""
        with self._opened() as model:
            scores = self._scores(model, X, probabilities=True)
            codes = range(len(self.classes_))
            # A class whose rows all weigh 0 is not in the model.
            columns = scores.reindex(columns=[f"p_{code}" for code in codes], fill_value=0)
            probabilities: NDArray[np.float64] = columns.to_numpy(dtype=float, copy=True)
            ruled_out = scores["prediction"].isna().to_numpy()
            if ruled_out.any():
                probabilities[ruled_out] = self._fallback_priors(model, int(ruled_out.sum()))
        return probabilities

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """The log of `predict_proba`, even where a probability is too small for a float."""
        with np.errstate(divide="ignore"):
            logs = np.log(self.predict_proba(X))
        [small] = np.nonzero(logs.min(axis=1) < np.log(np.finfo(float).tiny))
        if len(small):
            with self._opened() as model:
                evidence = model.explain(self._rows(inputs.checked(X)).take(small), prior=True)
                # The best score is -inf in a row that has fallen back on the priors.
                gaps = evidence.aggregate('"row", class, sum(evidence) as score').select(
                    '"row", class, score - max(score) over (partition by "row") as gap'
                )
                rows, codes, gap = gaps.filter("not isnan(gap)").fetchnumpy().values()
            logs[small[rows - 1], codes] = logs.max(axis=1)[small[rows - 1]] + gap
        return logs

    @property
    def model_(self) -> sqlnb.Model:
        """A copy of the model in a new in-memory database, to read what it has learned."""
        check_is_fitted(self)
        return self._loaded(duckdb.connect())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        tags.input_tags.string = True
        return tags

    def _options(self) -> dict[str, Any]:
        # What is left unset stays unsaid, so that `tune` is free to choose it.
        options = {name: value for name, value in self.get_params().items() if value is not None}
        if not self.tune:
            options.pop("tune", None)
        for option in ("features", "exclude"):
            if option in options and not isinstance(options[option], str):
                options[option] = [self._named(column) for column in options[option]]
        for option in ("kinds", "bins"):
            if isinstance(options.get(option), Mapping):
                options[option] = {self._named(key): each for key, each in options[option].items()}
        if self.priors is not None and not isinstance(self.priors, str):
            options["priors"] = inputs.priors_by_code(self.priors, self.classes_)
        return options

    def _names(self) -> list[str]:
        numbered = [f"x{position}" for position in range(self.n_features_in_)]
        return list(getattr(self, "feature_names_in_", numbered))

    def _named(self, column: object) -> object:
        """A column may also go by its position, as elsewhere in scikit-learn."""
        is_position = isinstance(column, int | np.integer) and 0 <= column < self.n_features_in_
        return self._names()[column] if is_position else column  # type: ignore[call-overload]

    def _rows(self, X: Any) -> pd.DataFrame | pa.Table:
        """`X` as a source, with the columns that the model was trained on."""
        if self._is_sparse:
            return inputs.token_counts(X)
        names = self._names()
        if isinstance(X, pa.Table):
            return X.rename_columns(names)
        if not isinstance(X, pd.DataFrame):
            X = pd.DataFrame(X.toarray() if sparse.issparse(X) else X)
        return X.set_axis(names, axis="columns")

    def _scores(self, model: sqlnb.Model, X: Any, probabilities: bool) -> pd.DataFrame:
        X = inputs.checked(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        scores = model.predict(self._rows(X), keep=[], probabilities=probabilities)
        return pd.DataFrame(scores.df())

    def _fallback_priors(self, model: sqlnb.Model, row_count: int) -> NDArray[np.float64]:
        """What rows get if every class is ruled out, since scikit-learn has no NULL prediction."""
        warnings.warn(
            f"Every class is ruled out in {row_count} of the rows, so they get the priors. "
            "Set alpha above 0 to avoid this.",
            RuntimeWarning,
            stacklevel=3,
        )
        priors = dict(model.priors.select("class, p").fetchall())
        return np.array([priors.get(code, 0.0) for code in range(len(self.classes_))])

    @contextmanager
    def _opened(self) -> Iterator[sqlnb.Model]:
        check_is_fitted(self)
        with input_errors(), duckdb.connect() as connection:
            yield self._loaded(connection)

    def _loaded(self, connection: duckdb.DuckDBPyConnection) -> sqlnb.Model:
        connection.from_arrow(self.model_rows_).create(_MODEL)
        return sqlnb.connect(connection).model(_MODEL)


def _trained(engine: Engine, source: object, label: str, given: Mapping[str, Any]) -> pa.Table:
    """A model's rows. To store them, with views and macros, would take as long as a small fit."""
    with engine.working(f"Fitting {_MODEL}"):
        rows, options = training.training_rows(engine, source, label, given)
        return pa.table(engine.held(f"from {training.train(engine, rows, label, options)}"))


@contextmanager
def _unchanged_on_failure(estimator: NaiveBayes) -> Iterator[None]:
    before = vars(estimator).copy()
    try:
        yield
    except BaseException:
        estimator.__dict__ = before
        raise
