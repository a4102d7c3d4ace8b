"""`features` ranks columns, and flags those that give the label away."""

import numpy as np
import pytest

from tests.support.rows import mixed_rows
from tests.support.tables import column


def flagged(model):
    return set(column(model.features.filter("gives_away"), "feature"))


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.9, 0.1], [0.4, 0.3, 0.3]])
def test_leaks_of_every_kind_are_flagged_and_honest_columns_are_not(db, shares):
    rng = np.random.default_rng(0)
    y = rng.choice(len(shares), 900, p=shares)
    noise = rng.normal(size=len(y))
    rows = {
        "copy": np.where(rng.random(len(y)) < 0.003, 0, y).astype(str).tolist(),
        "amount": 10 * y + noise,
        "gauge": 10 * y + noise,
        "memo": [f"the case is {['open', 'closed', 'void'][code]}" for code in y],
    }
    honest = {
        "good": np.where(rng.random(len(y)) < 0.3, 0, y).astype(str).tolist(),
        "near": 2 * y + noise,
        "flat": np.ones(len(y)),
        "serial": [f"s{at}" for at in range(len(y))],
        "prose": ["the the " * (1 + code) + "end" for code in y],
    }
    kinds = dict.fromkeys(["gauge", "near", "flat"], "gaussian") | {"serial": "categorical"}
    kinds |= {"memo": "text", "prose": "text"}
    assert flagged(db.fit("m", rows | honest | {"y": y}, "y", kinds=kinds)) == set(rows)


def test_a_column_that_is_filled_for_one_class_only_is_flagged(db):
    rows = {"left_on": [None, 3, None, 7] * 10, "y": ["stays", "leaves"] * 20}
    assert flagged(db.fit("m", rows, "y")) == {"left_on"}


def test_a_handful_of_rows_proves_nothing(db):
    assert flagged(db.fit("m", {"x": list("uuvv"), "y": list("aabb")}, "y")) == set()


def test_features_are_ranked_by_importance(db):
    rows = mixed_rows()
    model = db.fit("m", rows.append_column("twin", rows["y"]), "y", exclude=["note", "tags"])
    assert column(model.features, "feature")[0] == "twin"
    importances = column(model.features.filter("kind <> 'ignored'"), "importance")
    assert importances == sorted(importances, reverse=True)
    assert flagged(model) == {"twin"}


def importances(db, rows, **options):
    return dict(
        db.fit("m", rows, "y", **options).features.project("feature, importance").fetchall()
    )


@pytest.mark.parametrize(("values", "classes"), [(1000, 100), (2500, 2), (5, 2)])
def test_importance_is_what_a_column_tells_of_other_rows(db, values, classes):
    rng = np.random.default_rng(0)
    x = np.arange(5000) % values
    rows = {"x": x, "noise": rng.integers(0, values, 5000), "serial": np.arange(5000)}
    kinds = dict.fromkeys(rows, "categorical")
    rows |= {"w": rng.uniform(0.5, 2, 5000), "y": x % classes}
    found = importances(db, rows, kinds=kinds, weight="w")
    assert found == pytest.approx({"x": 1, "noise": 0, "serial": 0}, abs=0.02)


@pytest.mark.parametrize("classes", [2, 10])
def test_the_importance_of_text(db, classes):
    rng = np.random.default_rng(0)
    y = rng.integers(0, classes, 2000)
    topics = np.where(rng.random(2000) < 0.4, rng.permutation(y), y)

    def words(start, count, vocabulary):
        return " ".join(f"{start}w{at}" for at in rng.integers(0, vocabulary, count))

    rows = {
        "noise": [words("", 20, 500) for _ in y],
        "marked": [f"m{code} {words('', 9, 500)}" for code in y],
        "sometimes": [f"m{code} " * (rng.random() < 0.3) + words("", 9, 500) for code in y],
        "misleading": [words(topic, 10, 20) for topic in topics],
    }
    found = importances(db, rows | {"y": y})
    assert found["noise"] < 0.02 and found["marked"] > 0.95
    assert found["sometimes"] == pytest.approx(0.3, abs=0.05)
    assert 0.2 < found["misleading"] < 0.7
