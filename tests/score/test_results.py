"""What predict returns."""

import datetime
import math
from functools import partial

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from tests.support.checks import assert_close, assert_same, refusal
from tests.support.rows import NEW_CUSTOMER, mixed_rows
from tests.support.tables import column, create, probabilities


def test_one_row_out_for_each_row_in(db, mixed):
    create(db, "twice", "from fresh union all from fresh")
    result, source = mixed.predict("twice"), db.sql("from twice")
    added = ["prediction", "confidence", "p_c00", "p_c01", "p_c02"]
    assert result.columns == source.columns + added
    assert result.types[:9] == source.types
    assert sorted(str(row[:9]) for row in result.fetchall()) == sorted(map(str, source.fetchall()))
    p = probabilities(result)
    assert_close(p.sum(axis=1), np.ones(120))
    assert_close(column(result, "confidence"), p.max(axis=1))
    assert column(result, "prediction") == [f"c0{code}" for code in p.argmax(axis=1)]
    nothing = mixed.predict(db.sql("from fresh limit 0"))
    assert (nothing.columns, nothing.fetchall()) == (result.columns, [])


def test_keep_matches_in_any_letter_case(db):
    create(db, "t", {"City": ["u", "v"], "y": ["a", "b"]})
    model = db.fit("m", "t", "y")
    stored = (
        db.sql(f"from nb_{verb}('m', 't', keep := ['CITY'])") for verb in ("predict", "explain")
    )
    for result in (model.predict("t", keep="CITY"), model.explain("t", keep="CITY"), *stored):
        assert "City" in result.columns


def test_keep_and_probabilities_choose_the_columns(textbook):
    def columns(**options):
        return textbook.predict(NEW_CUSTOMER, **options).columns

    verdict = ["prediction", "confidence"]
    assert columns(keep=[], probabilities=False) == verdict
    assert columns(keep="age", probabilities="yes") == ["age", *verdict, "p_yes"]
    assert columns(keep=["student", "age"], probabilities=[]) == ["student", "age", *verdict]
    assert columns(keep=[], probabilities=["yes", "no"]) == [*verdict, "p_yes", "p_no"]


@pytest.mark.parametrize(
    ("type_", "labels", "keys"),
    [
        ("boolean", ["false", "true"], None),
        ("tinyint", ["9", "10"], None),
        ("ubigint", ["18446744073709551614", "18446744073709551615"], None),
        ("double", ["0.1", "1.0"], ["0.1", "1"]),
        ("float", ["0.1", "1e20"], ["0.1", "1" + "0" * 20]),
        ("decimal(5, 2)", ["1.50", "20.00"], ["1.5", "20"]),
        ("date", ["2024-01-31", "2024-02-01"], None),
        ("timestamp", ["2024-01-31", "2024-01-31 10:00:00.5"], None),
        ("varchar", ["", "007"], None),
        ("enum('z', 'a')", ["a", "z"], None),
        ("uuid", [f"{digit * 8}-0000-0000-0000-000000000000" for digit in "0f"], None),
    ],
)
def test_prediction_has_the_type_and_spelling_of_the_label(db, type_, labels, keys):
    create(db, "text", {"x": ["u", "v"], "y": labels})
    create(db, "t", f"select x, cast(y as {type_}) as y from text")
    model = db.fit("m", "t", "y")
    result = model.predict("t")
    assert column(result, "prediction") == column(result, "y")
    assert result.types[1] == result.types[2] == model.priors.types[0]
    assert result.columns[4:] == [f"p_{key}" for key in keys or labels]
    if type_ != "float":
        named = model.predict("t", probabilities=column(model.priors, "class"))
        assert named.columns == result.columns


def test_names_that_clash_are_refused(db, textbook):
    for name in ("prediction", "Confidence", "P_YES"):
        row = NEW_CUSTOMER | {name: 1}
        message = refusal(textbook.predict, row)
        assert name in message and "keep" in message and "probabilities" in message
        assert column(textbook.predict(row, keep=["age"]), "prediction") == ["yes"]
    model = db.fit("m", {"x": ["u", "v"], "y": ["a", "A"]}, "y")
    assert "probabilities" in refusal(model.predict, {"x": "u"})
    assert column(model.predict({"x": "u"}, probabilities=["A"]), "prediction") == ["a"]


@pytest.mark.parametrize(("lead", "winner"), [(0, "Z"), (1e-10, "Z"), (1e-8, "a")])
def test_a_tie_goes_to_the_first_class_in_binary_order(db, lead, winner):
    db.sql("create table t (x varchar, y varchar collate nocase, w double)")
    db.sql(f"insert into t values ('u', 'é', 1), ('u', 'a', 1 + {lead}), ('u', 'Z', 1)")
    assert column(db.fit("m", "t", "y", weight="w").predict("t"), "prediction") == [winner] * 3


def test_a_row_with_no_evidence_gets_the_priors(db):
    priors = {"c00": 0.2, "c01": 0.5, "c02": 0.3}
    model = db.fit("m", mixed_rows(), "y", kinds={"height": "gaussian"}, priors=priors)
    empty = dict.fromkeys(mixed_rows().column_names)
    rows = [empty, empty | {"colour": "unseen", "note": "never said", "tags": ["new"]}]
    rows += [empty | {"spend": math.nan, "height": x} for x in (math.nan, math.inf, -math.inf)]
    create(db, "t", rows)
    assert_close(probabilities(model.predict("t")), [[0.2, 0.5, 0.3]] * 5)


@pytest.mark.parametrize("kind", ["categorical", "binned", "gaussian"])
@pytest.mark.parametrize("cell", [0.1, None, math.nan])
def test_a_constant_or_empty_column_adds_nothing(db, kind, cell):
    rows = pa.table({"x": pa.array([cell] * 7, pa.float64()), "y": list("aaaaabb")})
    model = db.fit("m", rows, "y", kinds={"x": kind})
    assert_close(column(model.predict({"x": [0.1, 9.0]}), "p_a"), [5 / 7] * 2)


@pytest.mark.parametrize(("kind", "alpha"), [("gaussian", 1), ("categorical", 0), ("binned", 0)])
def test_a_feature_with_no_estimate_for_some_class_adds_nothing(db, kind, alpha):
    rows = {"x": [1.0, 2.0, 2.0, None], "y": list("aaab")}
    model = db.fit("m", rows, "y", kinds={"x": kind}, alpha=alpha)
    assert_close(column(model.predict(rows), "p_a"), [0.75] * 4)


def test_variance_is_floored_by_the_feature_itself(db):
    rows = {"x": [1.0, 1.0, 3.0, 7.0], "wide": [1e9, -1e9, 1e9, -1e9], "y": list("aabb")}
    model = db.fit("m", rows, "y", numeric="gaussian")
    variances = column(model.conditionals.filter("feature = 'x'"), "variance")
    assert variances == pytest.approx([1e-9 * np.var(rows["x"]), 4], rel=1e-9)
    far = model.predict({"x": [1.0, 1e99, -1e99], "wide": [0.0, 1e99, 1e300]})
    assert column(far, "prediction")[0] == "a"
    assert_close(probabilities(far).sum(axis=1), [1, 1, 1])


def test_unsmoothed_classes_can_be_ruled_out(db):
    model = db.fit("m", {"u": ["a", "b"], "v": ["a", "b"], "y": ["a", "b"]}, "y", alpha=0)
    result = model.predict({"u": ["b", "a"], "v": ["b", "b"]}, keep=[])
    assert result.fetchall() == [("b", 1, 0, 1), (None, None, 0, 0)]


def test_a_very_long_document_does_not_underflow(db):
    model = db.fit("m", {"x": ["up", "down"], "y": ["a", "b"]}, "y", kinds={"x": "text"})
    assert_close(column(model.predict({"x": "up down " * 5000 + "up"}), "p_a"), [2 / 3])


def test_null_is_a_value_only_where_training_had_any(db):
    rows = {"gappy": [None, None, "u", "u"], "full": list("uuuv"), "y": list("aabb")}
    model = db.fit("m", rows, "y", missing="value")
    result = model.predict({"gappy": [None, "unseen"], "full": [None, None]})
    assert_close(column(result, "p_a"), [0.75, 0.5])


def test_rows_without_a_label_are_left_out_and_counted(db, caplog):
    create(db, "t", {"x": list("uvwww"), "y": [0.0, 1.0, None, math.nan, None]})
    model = db.fit("m", "t", "y")
    assert "3 rows" in caplog.text
    assert column(model.priors, "n") == [1, 1]
    assert set(column(model.conditionals, "value")) == {"u", "v"}


def test_a_whole_weight_is_that_many_copies(db):
    rows = mixed_rows(count=120)
    weights = np.arange(120) % 4
    kinds = {"height": "gaussian", "note": "text"}
    weighted = db.fit("m", rows.append_column("w", [weights]), "y", weight="w", kinds=kinds)
    copied = db.fit("n", rows.take(np.repeat(np.arange(120), weights)), "y", kinds=kinds)
    assert_same(weighted.conditionals, copied.conditionals)


def test_results_do_not_depend_on_row_order_or_threads(db):
    create(db, "t", mixed_rows(count=9000))
    options = {"kinds": {"height": "gaussian"}}
    db.sql("set threads = 1")
    first = db.fit("m", "t", "y", **options)
    db.sql("set threads = 4")
    db.sql("set preserve_insertion_order = false")
    for order in ("spend nulls first", "y desc, height"):
        second = db.fit("n", create(db, "sorted", f"from t order by {order}"), "y", **options)
        assert_same(second.conditionals, first.conditionals)
        assert_same(second.predict(mixed_rows(1, 50)), first.predict(mixed_rows(1, 50)))


@pytest.mark.parametrize("kind", ["binned", "categorical", "gaussian"])
def test_results_do_not_depend_on_the_time_zone(db, kind):
    create(
        db, "t", "select to_timestamp(1e9 + range % 30 * 3600) x, range % 30 > 9 y from range(90)"
    )
    db.sql("set timezone = 'Asia/Tokyo'")
    east = db.fit("east", "t", "y", kinds={"x": kind})
    expected = probabilities(east.predict("t", keep=[]))
    db.sql("set timezone = 'America/Los_Angeles'")
    assert_same(db.fit("west", "t", "y", kinds={"x": kind}).conditionals, east.conditionals)
    assert_close(probabilities(east.predict("t", keep=[])), expected)
    assert expected[0, 0] > 2 / 3


def test_a_collation_does_not_merge_values(db):
    db.sql("set default_collation = 'nocase'")
    rows = {"x": ["u", "U"], "t": [["u"], ["U"]], "y": ["a", "b"]}
    assert_close(column(db.fit("m", rows, "y").predict(rows), "p_a"), [0.8, 0.2])


def test_a_session_that_sorts_downwards_is_refused(db, mixed):
    expected = probabilities(mixed.predict("fresh"))
    db.sql("set default_order = 'desc'")
    for call in (mixed.predict, mixed.evaluate, partial(db.fit, "n", label="y")):
        assert "reset default_order" in refusal(call, "fresh")
    for call in ("nb_predict('m', 'fresh')", "nb_fit('fresh', 'y')"):
        with pytest.raises(duckdb.Error, match="reset default_order"):
            db.sql(f"from {call}").fetchall()
    db.sql("reset default_order")
    assert_close(probabilities(mixed.predict("fresh")), expected)


def test_labels_less_than_a_microsecond_apart_are_refused(db):
    moments = "['2020-01-01 00:00:00.000000001', '2020-01-01 00:00:00.000000002']::timestamp_ns[]"
    rows = db.sql(f"select unnest(['u', 'v']) as x, unnest({moments}) as y")
    assert "Several values of the label" in refusal(db.fit, "m", rows, "y")


def test_a_tiny_number_names_its_class(db):
    model = db.fit("m", {"x": ["u", "v", "w"], "y": [1e-7, -2.5e-12, 1.0]}, "y")
    scores = model.predict({"x": "u"}, keep=[], probabilities=[1e-7, -2.5e-12])
    assert scores.columns[2:] == ["p_0.0000001", "p_-0.0000000000025"]


def test_a_date_is_the_timestamp_of_its_midnight(db):
    days = [datetime.date(2024, 1, 1), datetime.date(2024, 1, 2)]
    midnights = [datetime.datetime.combine(day, datetime.time()) for day in days]
    for kind in ("categorical", "binned"):
        model = db.fit("m", {"x": days, "y": ["a", "b"]}, "y", kinds={"x": kind})
        assert column(model.predict({"x": midnights}), "prediction") == ["a", "b"]


def test_an_infinite_date_is_no_label_and_is_counted_as_none(db, caplog):
    rows = db.sql("""
        select x, cast(y as date) as y
        from (values ('u', '2024-01-01'), ('v', '2024-01-02'), ('v', 'infinity')) as given (x, y)
    """)
    assert len(db.fit("m", rows, "y").priors.fetchall()) == 2
    assert "Left out 1 row with no 'y'." in caplog.text
