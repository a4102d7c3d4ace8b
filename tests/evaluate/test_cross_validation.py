"""Cross-validation against fresh fits on each fold's rows."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from sqlnb.verbs import cross_validation
from tests.support.checks import assert_same, refusal
from tests.support.metrics import assert_equals_scikit_learn
from tests.support.rows import coarse_rows, mixed_rows
from tests.support.tables import catalog, column, create, probabilities

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")


def split(db, rows, count=3, seed=0, **options):
    """Inside `db.engine.working`, which keeps the temporary tables."""
    roles = {role: options.pop(role, None) for role in ("group", "time")}
    source = {"sql": create(db, "t", rows), "is_table": True}
    plan = db.engine.macros.fold_plan(source, "y", options, **roles)
    return cross_validation.split(db.engine, plan, count, seed)


def fold_rows(db, folds, comparison, fold):
    query = f"select * exclude (nb__fold, nb__group) from {folds.table}"
    return pa.table(db.engine.connection.sql(f"{query} where nb__fold {comparison} {fold}"))


def with_weights(rows):
    return rows.append_column("w", [np.random.default_rng(0).uniform(0, 3, len(rows))])


def nearly_an_identifier():
    """`code` has one repeat too many to be an identifier, unless a fold takes some away."""
    codes = [f"k{min(at, 52)}" for at in range(60)]
    return {"code": codes, "a": list("uvw") * 20, "y": list("pq") * 30}


CASES = {
    "every kind": (mixed_rows(), {"kinds": {"height": "gaussian"}}),
    "options": (
        with_weights(mixed_rows(1)),
        {
            "weight": "w",
            "exclude": ["member"],
            "kinds": {"height": "gaussian", "member": "categorical"},
            "bins": {"visits": [2, 5]},
            "missing": "value",
            "text_model": "bernoulli",
            "min_count": 3,
        },
    ),
    "grids": (mixed_rows(2, 9000), {"features": ["spend", "height"]}),
    "kinds differ": (nearly_an_identifier(), {}),
    "tuned": (mixed_rows(3), {"features": ["colour", "spend", "note"], "tune": True}),
}


@pytest.mark.parametrize("case", CASES)
def test_each_folds_model_is_a_fresh_fit_of_the_other_folds(db, case):
    rows, options = CASES[case]
    kinds = set()
    with db.engine.working("Testing"):
        folds = split(db, rows, **options)
        for fold, model in cross_validation.fold_models(db.engine, folds, options):
            others = fold_rows(db, folds, "<>", fold)
            if "exclude" in options:
                others = others.append_column("member", [[True] * len(others)])
            fresh = db.fit("fresh", others, "y", **options)
            ours, theirs = (db.sql(f"from {table} order by all") for table in (model, "fresh"))
            assert_same(ours, theirs)
            kinds.add(tuple(sorted(column(fresh.features, "kind"))))
    assert len(kinds) == (2 if case == "kinds differ" else 1)


def test_metrics_are_those_of_all_held_out_scores(db):
    rows, options = with_weights(mixed_rows(4, 150)), {"weight": "w"}
    y, answers, p, w = [], [], [], []
    with db.engine.working("Testing"):
        folds = split(db, rows, seed=7, **options)
        for fold in range(3):
            model = db.fit("m", fold_rows(db, folds, "<>", fold), "y", **options)
            scores = model.predict(fold_rows(db, folds, "=", fold), costs={"c00": 9})
            for gathered, name in ((y, "y"), (answers, "prediction"), (w, "w")):
                gathered += column(scores, name)
            p.append(probabilities(scores))
    found = db.cross_validate(rows, "y", 3, seed=7, costs={"c00": 9}, **options)
    assert_equals_scikit_learn(found, y, answers, np.vstack(p), ["c00", "c01", "c02"], w)
    assert str(found).startswith("3-fold cross-validation of 'y' on 150 rows, weighted by 'w'")


@pytest.mark.parametrize("seed", range(4))
def test_folds_are_stratified_and_depend_on_the_seed_alone(db, seed):
    rng = np.random.default_rng(seed)
    rows, count = pa.table(coarse_rows(seed, 3, 103)).drop_columns("w"), int(rng.integers(2, 8))

    def dealt(rows, seed):
        with db.engine.working("Testing"):
            table = split(db, rows, count, seed).table
            return db.engine.rows(f"select nb__fold, y, a, b from {table} order by all")

    found = dealt(rows, seed)
    assert found == dealt(rows.take(rng.permutation(103)), seed) != dealt(rows, seed + 1)
    assert len(found) == 103
    for classes in (["c0"], ["c1"], ["c2"], ["c0", "c1", "c2"]):
        sizes = Counter(fold for fold, y, *_ in found if y in classes)
        assert len(sizes) == count and max(sizes.values()) - min(sizes.values()) <= 1


def test_a_class_of_one_row_is_unseen_in_its_fold(db):
    rows = {"a": list("uv" * 6 + "wu"), "y": [*"pr" * 6, "q", None]}
    create(db, "t", rows)
    before = catalog(db)
    found = db.cross_validate("t", "y", folds=3)
    assert (found.rows, found.unseen_rows, found.unlabelled_rows) == (13, 1, 1)
    assert found.accuracy == pytest.approx(12 / 13)
    assert column(found.per_class, "recall") == [1, 0, 1]
    assert catalog(db) == before


def test_bad_input(db):
    rows = {"a": list("uv" * 4), "w": [1] * 7 + [-1], "y": list("pq" * 4)}
    for options, message in [
        ({"folds": 1}, "folds must be a whole number from 2"),
        ({"folds": 2.5}, "folds must be a whole number"),
        ({"folds": 9}, "only 8 labelled rows"),
        ({"seed": "a"}, "seed must be"),
        ({"alfa": 1}, "Did you mean 'alpha'"),
        ({"exclude": ["z"]}, "no column 'z'"),
        ({"weight": "w"}, "0 or more"),
        ({"threshold": {"z": 0.5}}, "not a class"),
    ]:
        assert message in refusal(db.cross_validate, rows, "y", **options)
    assert "only one class" in refusal(db.cross_validate, rows | {"y": ["p"] * 8}, "y")
    assert "two rows each" in refusal(db.cross_validate, rows | {"y": [*"p" * 7, "q"]}, "y")
