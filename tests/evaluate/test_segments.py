"""Segmented models, against scikit-learn's metrics on their scores, and against fresh fits."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import TimeSeriesSplit

from sqlnb.verbs import cross_validation
from tests.support.checks import assert_close, assert_same, assert_same_cells, refusal
from tests.support.command import printed
from tests.support.rows import coarse_rows, shop_rows
from tests.support.tables import column, create

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")

FITTING = {"by": "shop", "features": ["colour", "spend", "height"], "kinds": {"height": "gaussian"}}


def shops(seed):
    return shop_rows(seed, 90).select(["shop", "colour", "spend", "height", "id", "y"]).to_pandas()


def assert_judges(found, scores, weight=None):
    """A probability that `scores` lacks is 0, and an answer that they lack is wrong."""
    classes, y = column(found.per_class, "class"), scores["y"].to_numpy()
    p = scores.reindex(columns=[f"p_{name}" for name in classes]).fillna(0).to_numpy()
    answers, w = scores["prediction"].fillna("none"), {"sample_weight": scores.get(weight)}
    ranked = [(y == name, p[:, k]) for k, name in enumerate(classes)]
    ranked, labels = (ranked[1:], classes[1:]) if len(classes) == 2 else (ranked, classes)
    expected = {
        "rows": len(y),
        "unknown_segment_rows": scores["prediction"].isna().sum(),
        "accuracy": metrics.accuracy_score(y, answers, **w),
        "f1": metrics.f1_score(y, answers, labels=labels, average="macro", **w),
        "log_loss": metrics.log_loss(y, p, labels=classes, **w),
        "brier": metrics.brier_score_loss(y, p, labels=classes, **w),
        "auc": np.mean([metrics.roc_auc_score(*pair, **w) for pair in ranked]),
        "average_precision": np.mean([metrics.average_precision_score(*x, **w) for x in ranked]),
    }
    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected, abs=1e-9)
    pairs = pd.Series(scores.get(weight, 1), scores.index).groupby([y, answers]).sum()
    confusion = {(truth, said or "none"): n for truth, said, n in found.confusion.fetchall()}
    assert confusion == pytest.approx(pairs.to_dict())


def test_evaluate_equals_scikit_learn(db, caplog):
    model, fresh = db.fit("m", shops(0), "y", **FITTING), shops(1)
    fresh.loc[:6, "shop"] = "new"
    fresh.loc[fresh.index[fresh["shop"] == "north"][:3], "y"] = ["d", "e", "e"]
    create(db, "fresh", fresh.assign(w=1 + fresh["id"] % 3 / 7))
    found = model.evaluate("fresh", weight="w", per="shop")
    assert "7 rows of an unknown segment" in caplog.text
    assert found.notes[0].startswith("7 rows of an unknown segment")
    assert found.notes[1].startswith("3 rows of a class unseen in their segment")
    assert found.unseen_rows == 10 and "tune" not in str(found)
    assert_judges(found, model.predict("fresh").df(), "w")

    assert_same(
        db.sql("from nb_evaluate('m', 'fresh', weight := 'w', per := 'shop')"), found.summary
    )
    rows = {shop: row for shop, *row in found.summary.fetchall()}
    for shop in ("north", "new"):
        own = model.evaluate(db.sql("from fresh").filter(f"shop = '{shop}'"), weight="w")
        assert_same_cells([rows[shop]], own.summary.fetchall())


def test_a_segment_without_the_positive_class_gives_it_0(db):
    rows = pd.DataFrame(coarse_rows(0)).drop(columns="w").assign(shop=np.arange(300) % 4)
    model = db.fit("m", rows.query("shop < 2 or (shop == 2 and y == 'c0')"), "y", by="shop")
    found, scores = model.evaluate(rows, threshold=0.3), model.predict(rows, threshold=0.3).df()
    assert_judges(found, scores)
    curve = calibration_curve(scores["y"] == "c1", scores["p_c1"].fillna(0), n_bins=10)
    assert_close([column(found.calibration, name) for name in ("observed", "predicted")], curve)


def test_spellings_are_compared_within_a_segment(db):
    rows = {"shop": [1, 1, 2, 2], "x": list("uvuv"), "y": ["food", "fuel", "rent", "fuel"]}
    model = db.fit("m", rows, "y", by="shop")
    assert model.evaluate(rows | {"y": ["food", "fuel", "Food", "fuel"]}).unseen_rows == 1
    assert "has 'food'" in refusal(model.evaluate, rows | {"y": ["Food", "fuel", "rent", "fuel"]})


def test_a_segment_is_cross_validated_as_it_would_be_alone(db, caplog):
    rows = shops(0).drop(columns="id")
    north = rows[rows["shop"] == "north"]
    # These are copies in the north, and not in the south.
    rows = pd.concat([rows, north, north.assign(shop="south")])
    found = db.cross_validate(rows, "y", 2, per="shop", **FITTING)
    assert "90 of the rows are copies" in caplog.text
    names = "rows, accuracy, log_loss, auc"
    for shop in ("north", "south"):
        alone = db.cross_validate(rows[rows["shop"] == shop], "y", 2, **FITTING | {"by": None})
        own = found.summary.filter(f"shop = '{shop}'")
        assert_same(own.select(names), alone.summary.select(names))


def test_repeats_in_one_segment_move_no_row_of_another(db):
    # Shop 0 has six copies, too few to matter. Shop 1 is all repeats.
    rows = """
        select 0 as shop, hash(i % 1500) % 2 as y,
            hash(i % 1500 + 2000) / 7e14 as x, hash(i % 1500 + 4000) / 7e14 as z
        from range(1506) t (i)
        union all
        select 1, i % 2, i % 4, 0 from range(40) t (i)
    """
    create(db, "repeating", rows)
    asked = {"folds": 2, "by": "shop", "per": "shop"}
    beside = db.cross_validate("repeating", "y", **asked).summary.filter("shop = 0")
    alone = db.cross_validate(db.sql("from repeating where shop = 0"), "y", **asked).summary
    assert_same(beside.project("rows, log_loss"), alone.project("rows, log_loss"))


@pytest.mark.parametrize("group", [None, "pair"])
def test_small_segments_are_spread_over_the_folds(db, group):
    """Over 1,000 classes between them, too."""
    create(
        db,
        "t",
        "select i // 6 as shop, i // 2 as pair, i % 2 as x, i // 3 as y from range(3600) t (i)",
    )
    with db.engine.working("Testing"):
        options = {"by": "shop", "features": ["x"]}
        plan = db.engine.macros.fold_plan({"sql": "t"}, "y", options, group=group)
        folds = cross_validation.split(db.engine, plan, 3, 0)
        sizes = f"select distinct count(*) from {folds.table} group by shop, nb__fold"
        assert db.engine.rows(sizes) == [(2,)]


def test_times_equal_fresh_fits(db, empty_folder):
    rows = shops(0)
    # This shop opens during the second span.
    rows.loc[rows["id"].between(140, 160), "shop"] = "new"
    splits = TimeSeriesSplit(2).split(rows)
    scores = [
        db.fit("m", rows.iloc[old], "y", **FITTING).predict(rows.iloc[new]).df()
        for old, new in splits
    ]
    assert_judges(db.cross_validate(rows, "y", 2, time="id", **FITTING), pd.concat(scores))
    rows.to_parquet("rows.parquet")
    options = ["--label=y", "--folds=2", "--time=id", "--by=shop", "--features=colour"]
    assert printed("cross-validate", "rows.parquet", *options).splitlines()[1].startswith("148,")


def test_bad_input(db):
    create(db, "t", shops(0))
    for options, message in [
        ({"by": "shop", "group": "shop"}, "is in by, so it cannot be the group"),
        ({"by": "id", "time": "id"}, "is in by, so it cannot be the time"),
        ({"by": "id"}, "nearly unique"),
        ({"by": "shop", "tune": True}, "tune"),
    ]:
        assert message in refusal(db.cross_validate, "t", "y", **options)
