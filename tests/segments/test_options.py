"""The columns that can be in `by`, and the limits."""

import datetime

import duckdb
import pytest

from tests.support.checks import assert_same, refusal
from tests.support.tables import create

ROWS = """
    select i as id, i % 2 as shop, date '2024-01-01' + (i % 3)::int as "seg""ment",
        [i] as tags, 1 as kind,
        'v' || i % 5 as x, 'c' || (i % 5 + i % 2) % 3 as y
    from range(120) as t (i)
"""


def test_several_columns_keep_their_types(db):
    create(db, "t", ROWS)
    model = db.fit("m", "t", "y", by=["shop", 'seg"ment'], features=["x"])
    first = model.priors.fetchall()[0]
    assert first[:3] == (0, datetime.date(2024, 1, 1), "c0")
    assert model.features.count("*").fetchall() == [(6,)]
    db.sql(
        """create table m2 as from nb_fit('t', 'y', by := ['shop', 'seg"ment'], features := 'x')"""
    )
    assert_same(db.sql("from nb_priors('m2')"), model.priors)
    # Other widths and letter cases name the same segments.
    create(
        db,
        "u",
        """select shop::double as "SHOP", "seg""ment"::timestamp as "seg""ment", x, y from t""",
    )
    for scores in (model.predict("u"), db.sql("from nb_predict('m', 'u')")):
        assert scores.aggregate("bool_and(prediction is not distinct from y)").fetchall() == [
            (True,)
        ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "shops"}, "no column 'shops' to use as one of by"),
        ({"by": "SHOP", "features": ["x"]}, "no column 'SHOP' to use as one of by"),
        ({"by": "y"}, "'y' is the label or the weight"),
        ({"by": "tags"}, "must hold one plain value a row"),
        ({"by": "kind"}, "have a column 'kind' of their own"),
        ({"by": "shop", "features": ["shop", "x"]}, "'shop' is in by"),
        ({"by": "id"}, "by is nearly unique: there are 120 segments of 'id' in 120 rows"),
    ],
)
def test_a_column_that_cannot_segment(db, textbook, options, cause):
    create(db, "t", ROWS)
    assert cause in refusal(db.fit, "m", "t", "y", **options)
    given = ", ".join(f"{name} := {value!r}" for name, value in options.items())
    with pytest.raises(duckdb.Error, match=cause):
        db.sql(f"from nb_fit('t', 'y', {given})").fetchall()


@pytest.mark.parametrize("by", [None, "segment"])
def test_columns_named_like_those_of_our_steps(db, by):
    names = ["feature", "histogram", "position", "rank", "start", "times", "segment"]
    columns = ", ".join(f'i % {at + 2} as "{name}"' for at, name in enumerate(reversed(names)))
    create(db, "t", f"select {columns}, i % 3 = 0 as y from range(40) t (i)")
    model = db.fit("m", "t", "y", by=by)
    assert_same(db.sql(model.to_sql("t")).order("all"), model.predict("t").order("all"))
    assert model.explain("t", keep=["segment"]).max("segment").fetchall() == [(1,)]
    assert model.evaluate("t", per="segment").summary.count("*").fetchall() == [(2,)]
    assert not model.drift("t").filter("drifted").fetchall()


def test_tuning_is_refused(db):
    assert "cannot be tuned" in refusal(
        db.fit, "m", create(db, "t", ROWS), "y", by="shop", tune=True
    )


def test_the_limits_on_segments_and_on_each_ones_classes(db):
    db.sql(
        "create view t as select i // 2 as shop, i % 2 as y, true as x from range(2000002) t (i)"
    )
    assert "1000001 segments of 'shop', and the limit" in refusal(db.fit, "m", "t", "y", by="shop")
    create(
        db, "u", "select i % 2 as shop, i // 4 * 2 + i % 2 as y, true as x from range(40004) t (i)"
    )
    assert "has 10001 classes, and the limit" in refusal(db.fit, "m", "u", "y", by="shop")


def test_segments_may_have_more_classes_between_them_than_one_may(db):
    create(
        db, "t", "select i // 6 as shop, i // 3 as y, i // 3 % 2 = 0 as x from range(36000) t (i)"
    )
    model = db.fit("m", "t", "y", by="shop")
    assert "12000 classes between them" in refusal(model.predict, "t")
    scores = model.predict("t", probabilities=False)
    assert scores.aggregate("count_if(prediction = y)").fetchall() == [(36000,)]
    shown = str(model)
    assert "in 6,000 segments" in shown
    assert len(shown.splitlines()) < 35


def test_given_priors_are_shared_among_a_segments_own_classes(db):
    create(
        db,
        "t",
        "select i % 2 as shop, 'c' || (i // 2 % 2 + i % 2) as y, true as x from range(8) t (i)",
    )
    model = db.fit("m", "t", "y", by="shop", priors={"c0": 0.1, "c1": 0.3, "c2": 0.6})
    assert [p for (p,) in model.priors.project("p").fetchall()] == pytest.approx(
        [1 / 4, 3 / 4, 1 / 3, 2 / 3]
    )
    priors = {"c0": 0, "c1": 0, "c2": 1}
    assert "0 to every class of the segment '0'" in refusal(
        db.fit, "m", "t", "y", by="shop", priors=priors
    )
