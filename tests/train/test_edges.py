"""Numbers at the edges of bins: 4-byte floats, infinities, the least doubles, and flags."""

import math

import numpy as np
import pyarrow as pa
import pytest

from tests.support.checks import assert_close, assert_same
from tests.support.lookups import assert_equals_long_form
from tests.support.tables import column, create, probabilities

INF = math.inf


def by_stored_macros(db, rows, scored, options=""):
    create(db, "by_sql", f"from nb_fit('{rows}', 'y'{options})")
    return column(db.sql(f"from nb_predict('by_sql', '{scored}') order by x"), "prediction")


@pytest.mark.parametrize(
    ("x", "options"),
    [
        (np.arange(-5, 11) / 10, {}),
        (np.arange(-5, 11) / 10, {"tune": True}),
        (np.arange(-5, 11) / 10, {"bins": {"x": [at / 10 for at in range(-5, 10)]}}),
        (np.sort(np.random.default_rng(0).normal(size=16)), {}),
        (np.arange(1, 17) * 3.3e9, {}),
    ],
    ids=["learned", "tuned", "given", "all digits", "large"],
)
def test_floats_and_doubles_agree(db, x, options):
    y = list(range(16))
    for width in ("float", "double"):
        create(db, "given", {"x": np.repeat(x, 30), "y": np.repeat(y, 30)})
        create(db, f"{width}s", f"select x::{width} as x, y from given")
        create(db, f"new_{width}s", f"select distinct x from {width}s order by x")
    found = []
    for trained in ("floats", "doubles"):
        model = db.fit("m", trained, "y", **options)
        for scored in ("new_floats", "new_doubles"):
            scores = model.predict(scored).order("x")
            assert column(scores, "prediction") == y
            found.append(probabilities(scores))
            assert column(model.drift(scored.removeprefix("new_")), "drifted") == [False]
    assert np.ptp(found, axis=0).max() < (0.01 if "tune" in options else 1e-9)
    assert_equals_long_form(db, model, db.sql("from new_floats").to_arrow_table())
    if "bins" in options:
        assert by_stored_macros(db, "floats", "new_floats", f", bins := {options['bins']}") == y


def test_a_learned_edge_takes_in_other_spellings_of_its_value(db):
    model = db.fit("m", {"x": [0.3, 0.4] * 50, "y": ["low", "high"] * 50}, "y")
    scores = model.predict({"x": [0.1 + 0.2, float(np.float32(0.3)), 0.3001]})
    assert column(scores, "prediction") == ["low", "low", "high"]


def test_the_least_doubles_can_be_cut_apart(db):
    rows = {"x": [-1e-300, -5e-324, 0, 5e-324, 1e-300] * 30, "y": list("abcde") * 30}
    assert db.fit("m", rows, "y").evaluate(rows).accuracy == 1


def test_neighbouring_floats_stay_apart(db):
    x = pa.array(
        np.repeat([1 - 2**-24, 1, 1 + 2**-23, 1e6 + 1 / 16, 1e6 + 2 / 16], 30), pa.float32()
    )
    rows = pa.table({"x": x, "y": np.repeat(range(5), 30)})
    assert column(db.fit("m", rows, "y").predict(rows), "prediction") == rows["y"].to_pylist()


@pytest.mark.parametrize(
    ("count", "options"), [(40, {}), (3000, {}), (40, {"bins": {"x": [-1, 1]}})], ids=str
)
def test_infinity_is_in_the_outer_bins(db, count, options):
    middle = np.random.default_rng(0).uniform(-1, 1, count).tolist()
    y = ["low"] * 20 + ["middle"] * count + ["high"] * 20 + ["middle"]
    create(db, "t", {"x": [-INF, -1.7e308] * 10 + middle + [1e100, INF] * 10 + [math.nan], "y": y})
    model = db.fit("m", "t", "y", **options)
    assert sum(column(model.conditionals, "n")) == count + 40
    assert max(map(len, column(model.conditionals, "value"))) < 30
    new = {"x": [-INF, 0, INF, math.nan]}
    answers = ["low", "middle", "high", "middle"]
    assert column(model.predict(new), "prediction") == answers
    assert_equals_long_form(db, model, new)
    if count > 1000:
        assert by_stored_macros(db, "t", create(db, "new", new)) == answers
    before = model.conditionals
    assert_same(model.update("t").forget("t").conditionals.project("n"), before.project("n"))


def test_infinity_scores_as_any_high_number(db):
    model = db.fit("m", {"x": np.arange(300.0), "y": np.arange(300) // 30}, "y")
    assert_close(*(probabilities(model.predict({"x": [-x, x]})) for x in (INF, 1e6)))


@pytest.mark.parametrize("kind", ["date", "timestamp", "timestamptz"])
def test_infinite_dates_are_in_the_outer_bins(db, kind):
    days = "['-infinity', '2024-01-01', 'infinity', null][range % 4 + 1]"
    create(db, "t", f"select {days}::{kind} as x, range % 4 as y from range(121) where y < 3")
    scores = db.fit("m", "t", "y").predict("t")
    assert column(scores, "prediction") == column(scores, "y")


def test_the_least_doubles_are_above_zero(db):
    edges = [-4096, 0, 4096, 8192, 12288]
    model = db.fit("m", {"x": [*edges, 2e4], "y": list("abcdef")}, "y", bins={"x": edges})
    create(db, "t", {"x": [-5e-324, 0, 5e-324, 1e-322]})
    assert column(model.predict("t").order("x"), "prediction") == list("bbcc")


@pytest.mark.parametrize("tune", [False, True])
def test_a_flag_reads_0_and_1(db, tune):
    at = np.arange(200)
    rows = {"flag": at % 2, "other": at // 2 % 2, "mostly": (at > 3) * 1.0, "y": at % 4 % 3 == 0}
    model = db.fit("m", rows, "y", tune=tune).update(rows)
    values = model.conditionals.filter("feature in ('flag', 'mostly')").project("feature, value")
    assert set(values.fetchall()) == {(name, v) for name in ("flag", "mostly") for v in "01"}
    assert model.evaluate(rows).accuracy > 0.99 or not tune
