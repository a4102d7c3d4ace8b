"""The scikit-learn estimator, against that library's own checks and estimators."""

import copy
import importlib
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import sqlnb
from sqlnb.sklearn import NaiveBayes
from tests.support.checks import assert_close
from tests.support.rows import CUSTOMERS


@pytest.fixture(scope="module")
def customers():
    rows = pd.read_csv(CUSTOMERS, parse_dates=["joined"])
    rows.loc[::7, ["plan", "spend"]] = None
    return rows.drop(columns="churned"), rows["churned"]


@pytest.fixture(scope="module")
def fitted(customers):
    return NaiveBayes().fit(*customers)


@pytest.fixture
def counts():
    """Small whole numbers, with twelve classes so that 10 would sort before 2 as text."""
    random = np.random.default_rng(0)
    return random.integers(0, 3, (240, 4)), random.integers(0, 12, 240), random.random(240)


@parametrize_with_checks([NaiveBayes()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("ours", "theirs", "container"),
    [
        (NaiveBayes(numeric="gaussian"), GaussianNB(var_smoothing=0), np.asarray),
        (NaiveBayes(numeric="categorical", alpha=0.3), CategoricalNB(alpha=0.3), np.asarray),
        (NaiveBayes(), MultinomialNB(), sparse.csc_array),
        (NaiveBayes(text_model="bernoulli"), BernoulliNB(), sparse.csr_matrix),
    ],
)
def test_weighted_probabilities_equal_scikit_learn(counts, ours, theirs, container):
    X, y, weights = counts
    ours.fit(container(X), y, sample_weight=weights)
    theirs.fit(X, y, sample_weight=weights)
    assert_close(ours.predict_log_proba(X), theirs.predict_log_proba(X))
    assert (ours.predict(sparse.coo_array(X)) == theirs.predict(X)).all()


def test_a_probability_too_small_for_a_float_has_its_log(counts):
    X, y, _ = counts
    long = X[:4] * np.array([[1], [5000], [1], [9000]])
    expected = MultinomialNB().fit(X, y).predict_log_proba(long)
    assert expected.min() < -1000
    ours = NaiveBayes(alpha=1).fit(sparse.csr_array(X), y)
    np.testing.assert_allclose(ours.predict_log_proba(long), expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("container", [pd.DataFrame, pl.from_pandas, pa.table])
def test_mixed_frames_equal_the_python_api(db, customers, container):
    X, y = customers
    options = {"kinds": {"spend": "gaussian"}, "bins": {"age": [30]}, "missing": "value"}
    options |= {"exclude": ["region"], "weight": "tickets", "ngrams": 2, "min_count": 2}
    options |= {"priors": {"yes": 0.1, "no": 0.9}}
    expected = db.fit("m", X.assign(churned=y), "churned", **options).predict(X).df()
    estimator = NaiveBayes(**options).fit(container(X), y)
    assert_close(estimator.predict_proba(container(X)), expected[["p_no", "p_yes"]])
    assert list(estimator.feature_names_in_) == list(X.columns)


def test_mixed_lists_keep_their_types():
    estimator = NaiveBayes().fit([["u", 1], ["v", 2.5], [None, None]], ["a", "b", "b"])
    kinds = estimator.model_.features.select("feature, kind").fetchall()
    assert dict(kinds) == {"x0": "categorical", "x1": "binned"}


@pytest.mark.parametrize("labels", [["A", "a"], [False, True], [-1.0, 1.0]])
def test_labels_and_names_cannot_clash(labels):
    X = pd.DataFrame({"Y": ["u", "v"], "sample_weight": ["u", "v"], "prediction": 1}, index=[9, 9])
    before = X.copy()
    estimator = NaiveBayes().fit(X, pd.Series(labels), sample_weight=[1, 1])
    np.testing.assert_array_equal(estimator.predict(X), labels)
    assert_close(estimator.predict_proba(X), [[0.8, 0.2], [0.2, 0.8]])
    assert X.equals(before)


def test_priors_in_order_of_classes():
    estimator = NaiveBayes(priors=np.array([0.2, 0.8])).fit([["u"], ["v"]], ["b", "a"])
    assert_close(estimator.predict_proba([["unseen"]]), [[0.2, 0.8]])


def test_a_class_without_weight_keeps_its_column():
    estimator = NaiveBayes().fit([["u"]] * 3, ["a", "b", "c"], sample_weight=[1, 0, 3])
    assert_close(estimator.predict_proba([["u"]]), [[0.25, 0, 0.75]])


def test_rows_with_every_class_ruled_out_get_the_priors():
    estimator = NaiveBayes(alpha=0).fit([["u", "u"], ["v", "v"], ["v", "v"]], ["a", "b", "b"])
    rows = [["u", "v"], ["u", "u"]]
    with pytest.warns(RuntimeWarning, match="ruled out in 1 of"):
        assert_close(estimator.predict_proba(rows), [[1 / 3, 2 / 3], [1, 0]])
    with pytest.warns(RuntimeWarning, match="ruled out in 1 of"):
        assert list(estimator.predict(rows)) == ["b", "a"]


def test_copies_and_threads_agree(customers, fitted):
    estimators = [fitted, fitted, copy.deepcopy(fitted), pickle.loads(pickle.dumps(fitted))]
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda one: one.predict_proba(customers[0]), estimators)
    assert_close(others, [first] * 3)


def test_parallel_grid_search_over_a_pipeline(customers):
    X, y = customers
    scores = [
        GridSearchCV(
            make_pipeline(CountVectorizer(), estimator),
            {f"{type(estimator).__name__.lower()}__alpha": [0.1, 10]},
            scoring="neg_log_loss",
            cv=2,
            n_jobs=n_jobs,
        )
        .fit(X["note"].fillna(""), y)
        .cv_results_["mean_test_score"]
        for estimator, n_jobs in [(NaiveBayes(), 2), (MultinomialNB(), 1)]
    ]
    assert_close(*scores)


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({"alpha": -1}, {}, "alpha"),
        ({"exclude": ["x7"]}, {}, "x7"),
        ({"priors": {"a": 0.5, "c": 0.5}}, {}, r"each of the classes \['a', 'b'\]"),
        ({"priors": [1]}, {}, "each of the classes"),
        ({"weight": "x0"}, {"sample_weight": [1, 1]}, "not both"),
        ({}, {"sample_weight": [1, -1]}, "sample_weight"),
        ({}, {"y": ["a", None]}, "without a label"),
        ({}, {"y": ["a", "a"]}, "one class, 'a'"),
        ({}, {"y": ["a", "b", "a"]}, "X has 2 rows and y has 3"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(fitted, options, arguments, message):
    estimator = copy.copy(fitted).set_params(**options)
    before = vars(estimator).copy()
    with pytest.raises(sqlnb.Error, match=message) as raised:
        estimator.fit(**{"X": [[1], [2]], "y": ["a", "b"]} | arguments)
    assert isinstance(raised.value, ValueError)
    assert vars(estimator).keys() == before.keys()
    assert all(getattr(estimator, name) is value for name, value in before.items())


def test_missing_scikit_learn_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "sqlnb.sklearn")
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    with pytest.raises(ImportError, match="pip install scikit-learn pyarrow") as raised:
        importlib.import_module("sqlnb.sklearn")
    assert isinstance(raised.value, sqlnb.Error)


def test_columns_may_go_by_position():
    X = np.array([[0.5, 1, 7], [1.5, 2, 8], [2.5, 1, 9], [3.5, 2, 7]])
    estimator = NaiveBayes(exclude=[0], kinds={1: "categorical"}).fit(X, [0, 1, 0, 1])
    kinds = dict(estimator.model_.features.project("feature, kind").fetchall())
    assert kinds == {"x1": "categorical", "x2": "binned"}
