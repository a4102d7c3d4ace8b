"""threshold, costs, min_confidence and top_k, against NumPy on the model's own probabilities."""

import numpy as np
import pandas as pd
import pytest

import sqlnb


def fitted(db, classes, seed=0, **options):
    random = np.random.default_rng(seed)
    y = random.integers(len(classes), size=400)
    rows = pd.DataFrame(
        {
            "colour": [f"v{v}" for v in (y + random.integers(3, size=400) // 2) % 5],
            "size": y + random.normal(size=400),
            "y": np.array(classes)[y],
        }
    )
    db.engine.connection.register("frame", rows)
    db.sql("create table t as from frame")
    model = db.fit("m", "t", "y", **options)
    p = model.predict(rows).df()[[f"p_{name}" for name in classes]].to_numpy()
    return model, rows, p


@pytest.fixture(scope="module")
def binary():
    with sqlnb.connect() as db:
        yield db, *fitted(db, ["no", "yes"])


@pytest.fixture(scope="module")
def ternary():
    with sqlnb.connect() as db:
        yield db.fit("m", {"x": ["u", "v", "w"], "y": ["a", "b", "c"]}, "y")


def decided(db, model, rows, **decision):
    """The wide form's answers, once the long form is seen to give the same."""
    wide = model.predict(rows, keep=[], probabilities=False, **decision).df()
    long = db.sql(db.engine.macros.long_predict("m", "t", keep=[], ordered=True, **decision)).df()
    pd.testing.assert_frame_equal(wide, long, atol=1e-9, rtol=0)
    return wide


@pytest.mark.parametrize(
    "threshold, chosen, limit", [(0.2, 1, 0.2), ({"no": 0.9}, 0, 0.9), (0, 1, 0), (1, 1, 1)]
)
def test_threshold(binary, threshold, chosen, limit):
    classes = np.array(["no", "yes"])
    db, model, rows, p = binary
    answers = decided(db, model, rows, threshold=threshold)
    expected = np.where(p[:, chosen] >= limit, chosen, 1 - chosen)
    assert answers.prediction.tolist() == classes[expected].tolist()
    assert np.allclose(answers.confidence, p[np.arange(len(p)), expected], atol=1e-12)


def test_a_probability_exactly_at_the_threshold_reaches_it(db):
    model = db.fit("m", {"x": ["u"] * 10, "y": [True] * 3 + [False] * 7}, "y")
    assert model.predict({"x": "u"}, threshold=0.3).df().prediction.tolist() == [True]


@pytest.mark.parametrize("seed", range(3))
def test_costs_give_the_least_expected_cost(db, seed):
    classes = np.array(["a", "b", "c", "d"])
    model, rows, p = fitted(db, classes, seed)
    u = np.random.default_rng(seed).uniform(0, 8, size=4).tolist()
    costs = {"a": u[0], "b": {"c": u[1], "b": -u[2]}, ("a", "d"): u[3]}
    matrix = 1 - np.eye(4)
    matrix[0] *= u[0]
    matrix[1, 2], matrix[1, 1], matrix[0, 3] = u[1], -u[2], u[3]
    answers = decided(db, model, rows, costs=costs, top_k=2)
    order = np.argsort(p @ matrix, axis=1)
    assert answers.prediction.tolist() == classes[order[:, 0]].tolist()
    assert answers.prediction_2.tolist() == classes[order[:, 1]].tolist()


def test_min_confidence_abstains_and_keeps_the_row(db):
    model, rows, p = fitted(db, ["a", "b", "c"])
    answers = decided(db, model, rows, min_confidence=0.8)
    assert answers.prediction.isna().tolist() == (p.max(axis=1) < 0.8).tolist()
    assert 0 < answers.prediction.isna().sum() < len(rows)
    assert np.allclose(answers.confidence, p.max(axis=1), atol=1e-12)


def test_top_k_ranks_in_the_labels_type_and_runs_out_with_null(db):
    classes = np.array([2, 10, 30])
    model, rows, p = fitted(db, classes)
    answers = decided(db, model, rows, top_k=4)
    ranked = answers[["prediction", "prediction_2", "prediction_3"]].to_numpy()
    assert (ranked == classes[np.argsort(-p, axis=1)]).all()
    assert np.allclose(answers.confidence_2, np.sort(p, axis=1)[:, 1], atol=1e-12)
    assert answers.prediction_4.isna().all()


def test_tied_classes_rank_in_order(db):
    model = db.fit("m", {"x": ["u"] * 3, "y": ["c", "a", "b"]}, "y")
    [row] = model.predict({"x": "u"}, keep=[], probabilities=False, top_k=3).fetchall()
    assert row[::2] == ("a", "b", "c")


@pytest.mark.parametrize("decision", [{"threshold": 0.1}, {"costs": {"a": 3}}, {"top_k": 2}])
def test_no_decision_when_every_class_is_ruled_out(db, decision):
    model = db.fit("m", {"x": ["u", "v"], "z": ["s", "t"], "y": ["a", "b"]}, "y", alpha=0)
    assert model.predict({"x": "u", "z": "t"}, **decision).df().prediction.isna().all()


@pytest.mark.parametrize(
    "decision, message",
    [
        ({"threshold": 0.5}, "two classes"),
        ({"costs": {"aa": 2}}, "not a class"),
        ({"costs": {"a": "high"}}, "must be a number"),
        ({"costs": [1, 2]}, "costs must map"),
        ({"costs": {"a": 2}, "threshold": 0.5}, "either threshold or costs"),
        ({"min_confidence": 80}, "from 0 to 1"),
        ({"top_k": 0}, "whole number"),
        ({"treshold": 0.5}, "Did you mean 'threshold'"),
    ],
)
def test_bad_decisions_are_named(ternary, decision, message):
    with pytest.raises(sqlnb.Error, match=message):
        ternary.predict({"x": "u"}, **decision)
