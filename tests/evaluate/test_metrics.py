"""Every metric against scikit-learn's, from Python, nb_evaluate and the command line."""

import datetime
import math

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

import sqlnb
from tests.support.checks import assert_close, assert_same, refusal
from tests.support.command import (
    csv_records,
    printed,
)
from tests.support.metrics import assert_equals_scikit_learn
from tests.support.processes import run
from tests.support.rows import CUSTOMERS, coarse_rows, mixed_rows
from tests.support.tables import catalog, column, create, probabilities

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")

TABLES = ["summary", "confusion", "per_class", "calibration", "lift", "roc"]


@pytest.fixture
def coarse(db):
    create(db, "fresh", coarse_rows(1))
    return db.fit("m", coarse_rows(0), "y", exclude=["w"])


def assert_judges_its_predictions(model, rows, weight=None, **decision):
    scores = model.predict(rows, **decision)
    found = model.evaluate(rows, weight=weight, **decision)
    assert_equals_scikit_learn(
        found,
        column(scores, "y"),
        column(scores, "prediction"),
        probabilities(scores),
        column(model.priors, "class"),
        weight and column(scores, weight),
    )
    return found, scores


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("classes", [2, 3])
def test_tied_scores(db, classes, weight):
    model = db.fit("m", coarse_rows(classes, classes), "y", exclude=["w"])
    assert_judges_its_predictions(model, coarse_rows(9, classes), weight)


def test_misses_among_many_classes_merge_without_changing_a_metric(db):
    rng = np.random.default_rng(0)
    codes = rng.integers(12, size=1500)
    classes = [f"c{code:02}" for code in range(12)]
    y = np.array(classes)[codes]
    rows = {"x": codes + rng.normal(size=1500), "y": y.tolist()}
    model = db.fit("m", rows, "y", numeric="gaussian")
    scores, found = model.predict(rows), model.evaluate(rows)
    p = probabilities(scores)
    assert_equals_scikit_learn(found, y, column(scores, "prediction"), p, classes)
    for name, threshold, *rates in found.roc.fetchall():
        is_above = p[:, classes.index(name)] >= threshold
        assert_close(rates, [is_above[y != name].mean(), is_above[y == name].mean()])


def test_every_kind(mixed):
    assert_judges_its_predictions(mixed, "fresh")


def test_curves(db):
    model = db.fit("m", mixed_rows(0, classes=2), "y", features=["height"], numeric="gaussian")
    found, scores = assert_judges_its_predictions(model, mixed_rows(1, 2000, classes=2, gaps=0))
    y, p = np.array(column(scores, "y")) == "c01", probabilities(scores)[:, 1]

    observed, predicted = calibration_curve(y, p, n_bins=10)
    assert_close(column(found.calibration, "observed"), observed)
    assert_close(column(found.calibration, "predicted"), predicted)
    n = column(found.calibration, "n")
    assert_close(found.calibration_error, np.average(abs(observed - predicted), weights=n))

    false, true, thresholds = metrics.roc_curve(y, p, drop_intermediate=False)
    _, kept, *rates = zip(*found.roc.fetchall(), strict=True)
    at = [list(thresholds).index(threshold) for threshold in kept]
    assert_close(rates, [false[at], true[at]])
    assert 150 < len(at) <= 202 and (at[0], at[-1]) == (0, len(thresholds) - 1)

    tenths = y[np.argsort(-p)].reshape(10, -1)
    assert_close(column(found.lift, "lift"), tenths.mean(axis=1) / y.mean())
    assert_close(column(found.lift, "captured"), tenths.sum(axis=1).cumsum() / y.sum())


def test_lift_shares_tied_rows(coarse):
    found, scores = assert_judges_its_predictions(coarse, "fresh", "w")
    y, w = np.array(column(scores, "y")) == "c1", np.array(column(scores, "w"))
    false, true, _ = metrics.roc_curve(y, probabilities(scores)[:, 1], sample_weight=w)
    depth = (false * w[~y].sum() + true * w[y].sum()) / w.sum()
    assert_close(column(found.lift, "captured"), np.interp(np.arange(1, 11) / 10, depth, true))


def test_an_unseen_class_is_an_error(db, mixed):
    scores = mixed.predict(rows := mixed_rows(2, 80, classes=4))
    found = mixed.evaluate(rows)
    classes = ["c00", "c01", "c02", "c03"]
    p = np.column_stack([probabilities(scores), np.zeros(80)])
    expectations = {
        "accuracy": metrics.accuracy_score(rows["y"].to_pylist(), column(scores, "prediction")),
        "log_loss": metrics.log_loss(rows["y"].to_pylist(), p, labels=classes),
        "brier": metrics.brier_score_loss(rows["y"].to_pylist(), p, labels=classes),
        "rows": 80,
        "unseen_rows": 20,
    }
    for name, expected in expectations.items():
        assert_close(getattr(found, name), expected)
    assert found.per_class.fetchall()[-1] == ("c03", 20, 0, 0, 0, None, None)
    assert "20 rows of a class unseen in training" in str(found)


def test_rows_without_a_label_or_weight_are_left_out(coarse, caplog):
    rows = coarse_rows(1)
    more = {"a": ["v0"] * 3, "b": [True] * 3, "w": [1, None, 0], "y": [None, None, "other"]}
    found = coarse.evaluate({name: rows[name] + more[name] for name in rows}, weight="w")
    assert (found.rows, found.unlabelled_rows, found.unseen_rows) == (300, 2, 0)
    assert "Left out 2 rows with no 'y'." in caplog.text
    assert_same(found.per_class, coarse.evaluate(rows, weight="w").per_class)


def test_the_models_weight_is_the_default(db):
    rows = coarse_rows(0)
    model = db.fit("m", rows, "y", weight="w")
    assert (model.evaluate(rows).weight, model.evaluate(rows, weight=False).weight) == ("w", None)
    assert_close(sum(column(model.evaluate(rows).confusion, "n")), sum(rows.pop("w")))
    assert sum(column(model.evaluate(rows).confusion, "n")) == 300


def test_ruled_out_classes(db):
    model = db.fit("m", {"a": list("uv"), "b": list("uv"), "y": list("pq")}, "y", alpha=0)
    create(db, "fresh", {"a": list("uuu"), "b": list("uuv"), "y": list("pqq")})
    found = model.evaluate("fresh")
    assert_close([found.accuracy, found.log_loss], [1 / 3, 2 / 3 * 52 * math.log(2)])
    assert found.confusion.fetchall() == [("p", "p", 1), ("q", "p", 1), ("q", None, 1)]
    assert_same(db.sql("from nb_evaluate('m', 'fresh')"), found.summary)


def test_threshold_and_positive(coarse):
    assert_judges_its_predictions(coarse, "fresh", threshold=0.2)
    found = coarse.evaluate("fresh", threshold={"c0": 0.9})
    scores = coarse.predict("fresh", threshold={"c0": 0.9})
    y = np.array(column(scores, "y")) == "c0"
    assert found.positive == "c0" == coarse.evaluate("fresh", positive="c0").positive
    assert_close(found.recall, (np.array(column(scores, "prediction"))[y] == "c0").mean())
    assert_close(
        found.average_precision, metrics.average_precision_score(y, column(scores, "p_c0"))
    )


def test_costs(db):
    model = db.fit("m", coarse_rows(0, 3), "y", exclude=["w"])
    costs = {"c0": 4, ("c1", "c2"): 3, "c2": {"c2": -0.5, "c0": 0.25}}
    found, scores = assert_judges_its_predictions(model, coarse_rows(1, 3), costs=costs)
    matrix = metrics.confusion_matrix(column(scores, "y"), column(scores, "prediction"))
    assert_close(found.cost, (matrix * [[0, 4, 4], [1, 0, 3], [0.25, 1, -0.5]]).sum() / 300)


def test_abstentions_and_top_k(db):
    model = db.fit("m", coarse_rows(0, 3), "y", exclude=["w"])
    rows = coarse_rows(1, 3)
    plain, scores = assert_judges_its_predictions(model, rows, top_k=2)
    p, y = probabilities(scores), np.array(rows["y"])
    assert_close(plain.top_k_accuracy, metrics.top_k_accuracy_score(y, p, k=2))

    found, is_sure = model.evaluate(rows, min_confidence=0.6), p.max(axis=1) >= 0.6
    answers = np.array(column(scores, "prediction"))
    assert 0 < found.coverage < 1
    assert_close(
        [found.coverage, found.accuracy, found.f1, found.auc],
        [
            is_sure.mean(),
            (answers == y)[is_sure].mean(),
            metrics.f1_score(y[is_sure], answers[is_sure], average="macro"),
            plain.auc,
        ],
    )
    silent = model.evaluate(rows, min_confidence=1)
    assert (silent.coverage, silent.accuracy) == (0, None)
    assert "coverage" in str(silent)


def test_rows_of_one_class_have_no_auc(db, coarse):
    found = coarse.evaluate(db.sql("from fresh where y = 'c0'"))
    assert (found.auc, found.average_precision, found.baseline) == (None, None, 1)
    assert found.roc.fetchall() == found.lift.fetchall() == []


@pytest.mark.parametrize(
    "classes",
    [[False, True], [2, 10], [0.5, 1.0], ["A", "a"], [datetime.date(2024, 1, d) for d in (1, 2)]],
)
def test_classes_keep_their_type_whatever_the_label_is_called(db, classes):
    create(db, "t", {"p": ["u", "v"] * 3, "prediction": classes * 3})
    found = db.fit("m", "t", "prediction").evaluate("t")
    assert found.confusion.fetchall() == [(name, name, 3) for name in classes]
    assert (found.accuracy, found.auc) == (1, 1)


def test_letter_case_makes_a_new_class_if_it_does_in_the_model(db):
    model = db.fit("m", {"x": list("uvw"), "y": list("aAb")}, "y")
    assert model.evaluate({"x": list("uw"), "y": list("aB")}).unseen_rows == 1


def test_a_label_of_another_type_that_means_the_same(db):
    model = db.fit("m", {"a": ["u", "v"], "y": [0, 1]}, "y")
    found = model.evaluate(pa.table({"a": list("uvvv"), "Y": [0.0, 1.0, 0.5, math.nan]}))
    assert (found.rows, found.unseen_rows, found.unlabelled_rows) == (3, 1, 1)
    assert column(found.per_class, "class") == [0, 1, 0.5]


REFUSED_ROWS = {
    "select a, b from fresh": "needs the label 'y'",
    "select a, y from fresh": "needs the column 'b'",
    "select a, b, 1 as y from fresh": "learned it as text",
    "select a, b, null::varchar as y from fresh": "no rows to evaluate",
    "from fresh limit 0": "no rows to evaluate",
    "select a, b, 'x' || y as y from fresh": "rows have 'xc0' where the model has 'c0'",
    "select a, b, replace(y, 'c1', ' C1.') as y from fresh": "' C1.' where the model has 'c1'",
}


def test_bad_input(db, coarse):
    before = catalog(db)
    for query, message in REFUSED_ROWS.items():
        assert message in refusal(coarse.evaluate, db.sql(query))
    for options, message in [
        ({"treshold": 0.5}, "Did you mean 'threshold'"),
        ({"positive": "c9"}, "not a class"),
        ({"weight": "a"}, "must hold numbers"),
        ({"weight": "z"}, "no column 'z'"),
    ]:
        assert message in refusal(coarse.evaluate, "fresh", **options)
    negative = db.sql("select * replace (w - 1 as w) from fresh")
    assert "0 or more" in refusal(coarse.evaluate, negative, weight="w")
    assert catalog(db) == before


def test_the_display_outlives_the_connection_and_escapes():
    with sqlnb.connect() as db:
        rows = {"a": ["u", "v"] * 3, "<i>": ["<b>", "\x1b[2J"] * 3}
        found = db.fit("m", rows, "<i>").evaluate(rows)
    page = found._repr_html_()
    assert "&lt;b&gt;" in page and "<i>" not in page and "\x1b" not in page
    assert "100.00%" in str(found) and "\x1b" not in str(found)
    assert found.accuracy == 1


def test_bad_calibration_names_tune(db):
    rows = coarse_rows(0, count=2000)
    assert "tune" not in str(db.fit("m", rows, "y", exclude=["w"]).evaluate(rows))
    rows |= {f"copy{at}": rows["b"] for at in range(5)}
    found = db.fit("m", rows, "y", exclude=["w"]).evaluate(rows)
    assert "tune=True" in str(found) and "tune=True" in found._repr_html_()
    tuned, _ = assert_judges_its_predictions(db.fit("m", rows, "y", tune=True), rows)
    assert tuned.is_tuned and not tuned.is_miscalibrated


@pytest.mark.parametrize("detail", TABLES)
def test_nb_evaluate_equals_python(db, coarse, detail):
    db.sql("insert into fresh values ('v0', true, 1, null), ('v1', true, 2, 'other')")
    query = f"from nb_evaluate('m', 'fresh', detail := '{detail}', weight := 'w', positive := 'c0')"
    assert_same(db.sql(query), getattr(coarse.evaluate("fresh", weight="w", positive="c0"), detail))


def test_nb_evaluate_on_every_kind(db, mixed):
    assert_same(db.sql("from nb_evaluate('m', 'fresh')"), mixed.evaluate("fresh").summary)


def test_nb_evaluate_refuses_bad_input(db, coarse):
    calls = {
        "'fresh', detail := 'rok'": "detail must be",
        "'fresh', positive := 1": "not a class",
        "'fresh', weight := 'z'": "no column 'z'",
        "'fresh', weight := 'a'": "must hold numbers",
    }
    for at, (query, message) in enumerate(REFUSED_ROWS.items()):
        calls[f"'{create(db, f't{at}', query)}', detail := 'confusion'"] = message
    for arguments, message in calls.items():
        with pytest.raises((sqlnb.Error, duckdb.Error), match=message):
            db.sql(f"from nb_evaluate('m', {arguments})").fetchall()


def test_the_commands(empty_folder):
    [crossed] = csv_records(
        printed("cross-validate", CUSTOMERS, "--label=churned", "--folds=2", "--seed=3")
    )
    assert not list(empty_folder.iterdir())
    with sqlnb.connect("sqlnb.duckdb") as db:
        found = db.fit("m", CUSTOMERS, "churned").evaluate(CUSTOMERS, threshold=0.3)
        cells = found.confusion.fetchall()
        assert_close(float(crossed["auc"]), db.cross_validate(CUSTOMERS, "churned", 2, seed=3).auc)
    shown = csv_records(printed("evaluate", "m", CUSTOMERS, "--threshold=0.3", "--table=confusion"))
    assert [(row["actual"], row["predicted"], float(row["n"])) for row in shown] == cells
    status, output, notices = run("evaluate", "m", CUSTOMERS)
    assert status == 0 and output.startswith("rows,accuracy,baseline,") and "--tune" in notices


def test_a_bare_threshold_is_for_the_positive_class(db):
    rows = {"x": list("uuuvvvvv"), "y": list("aababbbb")}
    judged = db.fit("m", rows, "y").evaluate(rows, positive="a", threshold=0.1)
    assert judged.confusion.filter("predicted = 'a'").sum("n").fetchall() == [(8,)]


@pytest.mark.parametrize(
    "label", ["k", "k + 0.5", "k / 4", "k = 1", "date '2026-01-01' + k", "make_time(k, 0, 0)"]
)
def test_a_view_reads_labels_of_any_type(db, label):
    """dbt's views learn which column is the label only as they run."""
    drawn = "select range, (range % 2)::int as k from range(40)"
    db.sql(f"create table t as select k + sin(range) as x, {label} as y from ({drawn})")
    expected = db.fit("m", "t", "y").evaluate("t")
    macros = db.engine.macros
    judging = macros.judging({}, None)
    steps, rows = [], {"sql": "t", "columns": macros.columns("t")}
    macros.call("joined_evaluation", steps, "m", "m", rows, judging, "null::varchar", None)
    query = macros.with_steps(steps, macros.call("summary_table", judging))
    assert_same(db.sql(str(query)), expected.summary)
