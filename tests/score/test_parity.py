"""Probabilities equal those of scikit-learn's five estimators."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MultinomialNB

from tests.support.checks import assert_close
from tests.support.rows import documents
from tests.support.tables import column, probabilities

ROWS = 240
PRIORS = {0: 0.7, 1: 0.1, 2: 0.2}
TEXT_MODELS = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB, "complement": ComplementNB}
SETTINGS = pytest.mark.parametrize(
    "options", [{}, {"weight": "w", "alpha": 0.3, "priors": PRIORS}], ids=["plain", "weighted"]
)


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def y(rng):
    return rng.choice(3, ROWS, p=[0.5, 0.3, 0.2])


@pytest.fixture
def agrees(db, rng, y):
    """Fits both on the first 200 rows, and compares them on all."""
    weights = rng.uniform(0.1, 3, ROWS) * (rng.random(ROWS) > 0.05)

    def agrees(estimator, matrix, columns, **options):
        rows = pa.table(columns | {"y": y, "w": weights})
        model = db.fit("m", rows[:200], "y", features=list(columns), **options)
        estimator.fit(matrix[:200], y[:200], weights[:200] if "weight" in options else None)
        result = model.predict(rows)
        assert_close(probabilities(result), estimator.predict_proba(matrix))
        assert column(result, "prediction") == estimator.predict(matrix).tolist()

    return agrees


def named(matrix):
    return {f"x{at}": cells for at, cells in enumerate(matrix.T)}


def smoothing(options):
    priors = list(PRIORS.values()) if options.get("priors") == PRIORS else None
    return {"alpha": options.get("alpha", 1), "class_prior": priors}


def counted(texts, **options):
    return CountVectorizer(**options).fit(texts[:200]).transform(texts)


@SETTINGS
def test_categorical(agrees, rng, y, options):
    matrix = (rng.geometric(0.4, (ROWS, 7)) + y[:, None]) % np.array([2, 2, 3, 3, 4, 5, 6])
    estimator = CategoricalNB(**smoothing(options))
    agrees(estimator, matrix, named(matrix), numeric="categorical", **options)


@SETTINGS
def test_given_bins_are_categories(agrees, rng, y, options):
    x = rng.integers(0, 8, ROWS) + y
    matrix = np.searchsorted([2, 4, 7], x)[:, None]
    agrees(CategoricalNB(**smoothing(options)), matrix, {"x": x}, bins={"x": [2, 4, 7]}, **options)


@SETTINGS
def test_gaussian(agrees, rng, y, options):
    matrix = rng.normal(y[:, None], 1 + y[:, None], (ROWS, 4)) * [1, 1e-6, 1e9, 1] + [0, 0, 0, 1e4]
    estimator = GaussianNB(var_smoothing=0, priors=smoothing(options)["class_prior"])
    agrees(estimator, matrix, named(matrix), numeric="gaussian", **options)


@pytest.mark.parametrize("text_model", TEXT_MODELS)
@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ("text", {}),
        ("text", {"weight": "w", "alpha": 0.3, "priors": PRIORS}),
        ("text", {"ngrams": 3, "alpha": 1}),
        ("list", {"weight": "w"}),
        ("map", {"weight": "w", "alpha": 2}),
    ],
    ids=["text", "weighted", "ngrams", "list", "map"],
)
def test_text_and_tokens(agrees, rng, y, text_model, shape, options):
    lists = documents(rng, y, shortest=0)
    texts = [", ".join(words).title() for words in lists]
    maps = pa.array(
        [list(Counter(words).items()) for words in lists], pa.map_(pa.utf8(), pa.int8())
    )
    if text_model == "complement":
        # ComplementNB ignores priors.
        options = options | {"priors": "uniform"}
    agrees(
        TEXT_MODELS[text_model](**smoothing(options)),
        counted(texts, ngram_range=(1, options.get("ngrams", 1))),
        {"x": {"text": texts, "list": lists, "map": maps}[shape]},
        kinds={"x": "text" if shape == "text" else "tokens"},
        text_model=text_model,
        **options,
    )


def test_maps_may_hold_fractions(agrees, rng, y):
    matrix = rng.exponential(1 + np.eye(3, 6)[y]) * (rng.random((ROWS, 6)) < 0.6)
    maps = [list(zip("abcdef", row, strict=True)) for row in matrix]
    agrees(MultinomialNB(), matrix, {"x": pa.array(maps, pa.map_(pa.utf8(), pa.float64()))})


@pytest.mark.parametrize("text_model", TEXT_MODELS)
def test_min_count_drops_rare_tokens_from_the_vocabulary(agrees, rng, y, text_model):
    texts = [" ".join(words) for words in documents(rng, y)]
    matrix = counted(texts, binary=text_model == "bernoulli").toarray()
    common = matrix[:200].sum(axis=0) >= 30
    assert 0 < common.sum() < len(common)
    estimator = TEXT_MODELS[text_model](fit_prior=False)
    options = {"text_model": text_model, "min_count": 30, "priors": "uniform"}
    agrees(estimator, matrix[:, common], {"x": texts}, **options)


def test_mixed_kinds_multiply_under_one_prior(db, rng, y):
    category, number = (rng.geometric(0.5, ROWS) + y) % 4, rng.normal(y)
    texts = [" ".join(words) for words in documents(rng, y)]
    parts = [
        (CategoricalNB(), category[:, None]),
        (GaussianNB(var_smoothing=0), number[:, None]),
        (MultinomialNB(), CountVectorizer().fit_transform(texts)),
    ]
    joint = sum(estimator.fit(x, y).predict_joint_log_proba(x) for estimator, x in parts)
    rows = pa.table({"c": category, "g": number, "t": texts, "y": y})
    model = db.fit("m", rows, "y", kinds={"c": "categorical", "g": "gaussian"})
    expected = softmax(joint - 2 * np.log(np.bincount(y) / ROWS), axis=1)
    assert_close(probabilities(model.predict(rows)), expected)


def test_a_large_mean_does_not_swallow_the_variance(db, rng, y):
    small = rng.integers(0, 9, ROWS) + y
    rows = pa.table({"x": small + 10**12, "y": y})
    variances = column(db.fit("m", rows, "y", numeric="gaussian").conditionals, "variance")
    assert_close(variances, [small[y == code].var() for code in range(3)])
