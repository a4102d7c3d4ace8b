"""Python chooses between the wide and the long form, and the results do not show which."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from tests.support.checks import assert_close, assert_same, assert_same_rows, refusal
from tests.support.lookups import in_form
from tests.support.rows import coarse_rows, mixed_rows
from tests.support.tables import create, probabilities


def takes_long_form(model, source):
    with model.snapshot("Testing") as snapshot:
        return snapshot.route(asdict(snapshot.open(source, {})), {}) is None


def gaussians(features, classes, apart=0.0):
    y = np.arange(5 * classes) % classes
    cells = np.random.default_rng(0).normal(apart * y[:, None], size=(len(y), features))
    return pd.DataFrame(cells).add_prefix("x"), y


def test_few_rows_of_many_features_take_the_long_form(db):
    rows, y = gaussians(300, 2)
    model = db.fit("m", rows.assign(y=y), "y", numeric="gaussian")
    create(db, "few", rows)
    db.sql("create view viewed as from few")
    db.sql("create table many as select few.* from few, range(2000)")

    long = {name: takes_long_form(model, name) for name in ("few", "viewed", "many")}
    assert long == {"few": True, "viewed": False, "many": False}
    expected = GaussianNB(var_smoothing=0).fit(rows, y).predict_proba(rows / 10)
    assert takes_long_form(model, rows)
    assert_close(probabilities(model.predict(rows / 10)), expected)


def test_few_features_take_the_wide_form(mixed):
    assert not takes_long_form(mixed, "fresh")


def test_very_many_gaussians_and_classes_take_the_long_form_for_a_few_rows(db):
    rows, y = gaussians(100, 260)
    model = db.fit("m", rows.assign(y=y), "y", numeric="gaussian")
    new = rows.head(5) / 10
    expected = GaussianNB(var_smoothing=0).fit(rows, y).predict_proba(new)
    assert takes_long_form(model, new)
    assert_close(probabilities(model.predict(new)), expected)


@pytest.mark.parametrize(("apart", "is_long"), [(0, False), (1e4, True)])
def test_many_parabolas_are_wide_only_as_dot_products(db, apart, is_long):
    limits = db.engine.macros.thresholds() | {"parabolas": 40}
    db.engine.macros = db.engine.macros.with_stand_ins({"thresholds": lambda: limits})
    rows, y = gaussians(5, 10, apart)
    model = db.fit("m", rows.assign(y=y), "y", numeric="gaussian")
    oracle = GaussianNB(var_smoothing=0).fit(rows, y)

    assert takes_long_form(model, rows) == is_long
    assert_close(probabilities(model.predict(rows)), oracle.predict_proba(rows))
    assert_close(probabilities(model.predict(rows[:1])), oracle.predict_proba(rows[:1]))


@pytest.mark.parametrize(
    "options",
    [{}, {"keep": [], "probabilities": False}, {"keep": ["y"], "top_k": 2, "min_confidence": 0.8}],
)
def test_both_forms_predict_alike(mixed, options):
    rows = mixed_rows(seed=2, count=40)
    with in_form("wide"):
        expected = mixed.predict(rows, **options)
    with in_form("long"):
        assert_same(mixed.predict(rows, **options), expected)


def test_a_result_in_the_long_form_does_not_follow_a_refit(db, mixed):
    with in_form("long"):
        scores = mixed.predict("fresh")
    before = probabilities(scores)
    db.fit("m", mixed_rows(seed=5), "y")
    assert_close(probabilities(scores), before)


@pytest.mark.parametrize("options", [{"probabilities": ["nope"]}, {"threshold": {"nope": 0.5}}])
def test_both_forms_refuse_alike(mixed, options):
    with in_form("wide"):
        expected = refusal(mixed.predict, "fresh", **options)
    with in_form("long"):
        assert refusal(mixed.predict, "fresh", **options) == expected


@pytest.mark.parametrize(
    ("classes", "options"),
    [(2, {"threshold": 0.3}), (3, {"weight": "w", "top_k": 2, "min_confidence": 0.6})],
)
def test_both_forms_evaluate_alike(db, classes, options):
    model = db.fit("m", coarse_rows(0, classes), "y", exclude=["w"])
    # Some of these rows are of a class that the model lacks.
    rows = coarse_rows(1, classes + 1)
    with in_form("wide"):
        expected = model.evaluate(rows, **options)
    with in_form("long"):
        found = model.evaluate(rows, **options)
    for table in ("summary", "confusion", "per_class", "calibration", "lift", "roc"):
        assert_same_rows(getattr(found, table), getattr(expected, table))
