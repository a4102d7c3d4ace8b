"""Folds by group and by time, against fresh fits on the same splits."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss
from sklearn.model_selection import TimeSeriesSplit

from sqlnb.verbs import cross_validation
from tests.support.checks import assert_close, refusal
from tests.support.command import csv_records, printed
from tests.support.metrics import assert_equals_scikit_learn
from tests.support.rows import coarse_rows
from tests.support.tables import column, create

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")

CLASSES = ["c0", "c1", "c2"]


def purchases(count=240):
    rows = pd.DataFrame(coarse_rows(0, 3, count))
    rng = np.random.default_rng(0)
    return rows.assign(
        spend=rng.normal(size=count) + (rows["y"] == "c1"),
        customer=rng.choice([*"abcdefghijklmnopqrs", None], count),
        day=pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.permutation(count), "D"),
    )


def folds_of(db, rows, count, seed=0, **roles):
    """The fold of each row of a frame, or -1."""
    table = create(db, "t", rows.reset_index(names="row").astype({"row": float}))
    with db.engine.working("Testing"):
        plan = db.engine.macros.fold_plan({"sql": table}, "y", {}, **roles)
        folds = cross_validation.split(db.engine, plan, count, seed)
        found = dict(db.engine.rows(f"select row, nb__fold from {folds.table}"))
    return np.array([found.get(row, -1) for row in sorted(rows.index)])


def held_out_scores(db, splits, fitting, **deciding):
    scores = [db.fit("m", old, "y", **fitting).predict(new, **deciding).df() for old, new in splits]
    return pd.concat(scores).fillna({f"p_{name}": 0 for name in CLASSES})


def assert_judges(found, scores, weight=None):
    p = scores[[f"p_{name}" for name in CLASSES]].to_numpy()
    assert_equals_scikit_learn(
        found, scores["y"], scores["prediction"], p, CLASSES, scores.get(weight)
    )


def test_groups_equal_fresh_fits(db, caplog):
    rows = purchases().drop(columns="day")
    found = db.cross_validate(rows, "y", 3, group="customer", per="customer", weight="w")
    assert "with no 'customer' for one group" in caplog.text
    fold = folds_of(db, rows, 3, group="customer")
    splits = [(rows[fold != at], rows[fold == at]) for at in range(3)]
    scores = held_out_scores(db, splits, {"exclude": ["customer"], "weight": "w"})
    assert_judges(found, scores, "w")
    assert "240 rows, grouped by 'customer', weighted by 'w'" in str(found)
    hits = (scores["y"] == scores["prediction"]) * scores["w"]
    sums = scores.assign(hits=hits).groupby("customer", dropna=False)[["hits", "w"]].sum()
    assert_close(column(found.summary, "accuracy"), sums["hits"] / sums["w"])


def test_groups_stay_whole_and_spread_a_rare_class(db):
    rows = purchases()
    rows.loc[rows.drop_duplicates("customer").index[:4], "y"] = "rare"
    fold = folds_of(db, rows, 4, group="customer")
    groups = set(zip(rows["customer"].fillna(""), fold, strict=True))
    assert Counter(at for _, at in groups) == dict.fromkeys(range(4), 5)
    assert sorted(fold[rows["y"] == "rare"]) == [0, 1, 2, 3]
    assert (fold == folds_of(db, rows.sample(frac=1, random_state=0), 4, group="customer")).all()
    assert (fold != folds_of(db, rows, 4, seed=1, group="customer")).any()


def test_times_equal_fresh_fits_on_scikit_learns_splits(db, caplog):
    rows = purchases(243).sort_values("day").drop(columns=["w", "customer"])
    # The first span lacks a class, which a decision names.
    rows.iloc[:63, rows.columns.get_loc("y")] = rows["y"][:63].replace("c0", "c1")
    (first, *later) = [
        (rows.iloc[old], rows.iloc[new]) for old, new in TimeSeriesSplit(3).split(rows)
    ]
    fitting, costs = {"exclude": ["day"]}, {"c0": 3}
    scores = pd.concat(
        [held_out_scores(db, [first], fitting), held_out_scores(db, later, fitting, costs=costs)]
    )
    given = pd.concat([rows, rows[:2].assign(day=pd.NaT), rows[:3].assign(y=None)]).sample(
        frac=1, random_state=0
    )
    found = db.cross_validate(given, "y", 3, time="day", costs=costs, per="b")
    assert_judges(found, scores.fillna({"p_c0": 0}))
    assert found.unseen_rows == (first[1]["y"] == "c0").sum() > 0
    assert found.unlabelled_rows == sum(column(found.summary, "unlabelled_rows")) == 3
    assert "Left out 2 rows with no 'day'." in caplog.text
    assert str(found).startswith("3-fold cross-validation of 'y' on 180 rows, in order of 'day'")


@pytest.mark.parametrize(
    ("sizes", "spans"),
    [
        ([5] * 8, [0, 0, 1, 1, 2, 2, 3, 3]),
        ([90, 2, 2, 2, 2], [0, 1, 2, 3, 3]),
        ([2, 2, 2, 2, 90], [0, 0, 1, 2, 3]),
        ([2, 90, 2, 2], [0, 1, 2, 3]),
    ],
)
def test_equal_times_stay_together_and_no_span_is_empty(db, sizes, spans):
    times = np.repeat(np.arange(len(sizes)), sizes)
    rows = pd.DataFrame({"at": times - 2.5, "y": np.arange(len(times)) % 2})
    assert folds_of(db, rows, 3, time="at").tolist() == np.repeat(spans, sizes).tolist()


def test_text_is_a_time_only_if_it_sorts_as_one(db):
    times = ["2026-01-09T08:00Z", "2026-01-09 08:00", "2026-01-09 09:00", "2026-01-10"]
    rows = pd.DataFrame({"at": times, "y": list("pqpq")})
    assert folds_of(db, rows, 2, time="at").tolist() == [0, 0, 1, 2]
    rows["at"] = [f"{day}/1/2026" for day in range(8, 12)]
    assert "Cast it to a date" in refusal(folds_of, db, rows, 2, time="at")


@pytest.mark.parametrize("asking", [{"features": ["a", "day"]}, {"kinds": {"day": "gaussian"}}])
def test_the_column_is_a_feature_if_asked_for(db, asking):
    with db.engine.working("Testing"):
        source = {"sql": create(db, "t", purchases())}
        plan = db.engine.macros.fold_plan(source, "y", asking, time="day")
    assert "day" in [feature["name"] for feature in plan["candidates"]]


def test_the_command_tunes_each_span(db, empty_folder):
    rows = purchases().sort_values("day")[["a", "spend", "day", "y"]]
    rows.assign(all="x").to_csv("rows.csv", index=False)
    options = ["--label=y", "--folds=2", "--time=day", "--tune", "--per=all", "--exclude=all"]
    [found] = csv_records(printed("cross-validate", "rows.csv", *options))
    splits = [(rows.iloc[old], rows.iloc[new]) for old, new in TimeSeriesSplit(2).split(rows)]
    scores = held_out_scores(db, splits, {"exclude": ["day"], "tune": True})
    assert found["all"] == "x"
    expected = log_loss(scores["y"], scores[[f"p_{name}" for name in CLASSES]])
    assert float(found["log_loss"]) == pytest.approx(expected, abs=1e-6)


def test_equal_rows_are_dealt_alike_in_any_order_of_per(db):
    rows = purchases()[["a", "b", "customer", "y"]]
    options = {"folds": 2, "exclude": ["customer"], "per": "customer"}
    losses = [
        column(db.cross_validate(each, "y", **options).summary, "log_loss")
        for each in (rows, rows[::-1])
    ]
    assert_close(*losses)


def test_bad_input(db):
    rows = {"a": list("uv" * 4), "g": [1] * 4 + [2] * 4, "t": range(8), "y": list("ppppqqqq")}
    rows |= {"flag": [True] * 8, "never": pd.Series([pd.NaT] * 8), "tags": [[1]] * 8}
    create(db, "t", pd.DataFrame(rows))
    for options, message in [
        ({"group": "g"}, "5 folds need at least 5 groups, and the labelled rows have 2 in 'g'"),
        ({"time": "g", "folds": 2}, "2 folds need at least 3 distinct times"),
        ({"time": "never"}, "have 0 in 'never'"),
        ({"group": "g", "time": "t"}, "either group or time"),
        ({"group": "y"}, "is the label"),
        ({"group": "z"}, "no column 'z'"),
        ({"group": ["g", "t"]}, "as text"),
        ({"group": "tags"}, "one plain value"),
        ({"time": "flag"}, "must hold dates"),
        ({"time": "t", "folds": 2}, "the first 1 of 3 spans of time. The label 'y' has only one"),
        ({"group": "g", "folds": 2}, "outside fold 1. The label 'y' has only one class"),
    ]:
        assert message in refusal(db.cross_validate, "t", "y", features=["a"], **options)
