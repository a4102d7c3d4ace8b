"""Update, forget and merge, against a fresh segmented fit."""

import pytest

import sqlnb
from tests.support.checks import assert_same, refusal
from tests.support.rows import KINDS, shop_rows
from tests.support.tables import create
from tests.support.updating import assert_same_model, refused_unchanged

OPTIONS = {"by": "shop", "kinds": KINDS, "exclude": ["id"]}


@pytest.fixture(scope="module")
def db():
    """`late` has more rows of some shops, and all those of the shop NULL and of one other."""
    with sqlnb.connect() as db:
        create(db, "rows", shop_rows())
        db.sql("alter table rows alter shop type enum('north', 's & \\N', '')")
        is_late = "coalesce(id % 3 = 0 or shop = 's & \\N', true)"
        create(db, "early", f"from rows where not {is_late}")
        create(db, "late", f"from rows where {is_late}")
        db.fit("whole", "rows", "y", **OPTIONS)
        db.fit("first", "early", "y", **OPTIONS)
        yield db


def test_an_update_brings_new_segments(db):
    model = db.model("first").copy_to(db, "m").update("late")
    assert_same_model(db, "m", "whole")
    assert_same(db.sql("from m_priors"), db.model("whole").priors)
    assert model.priors.filter("shop is null").fetchall()


def test_a_merge(db):
    db.fit("second", "late", "y", **OPTIONS)
    merged = db.merge("m", ["first", "second"])
    assert_same_model(db, "m", "whole")
    assert_same(merged.priors, db.model("whole").priors)
    db.fit("plain", "late", "y", kinds=KINDS, exclude=["id", "shop"])
    assert "differ in segmented_by" in refusal(db.merge, "m", ["first", "plain"])


def test_a_forgotten_segment_leaves_no_trace(db):
    model = db.model("whole").copy_to(db, "m").forget(db.sql("from rows where shop = 'north'"))
    db.fit("rest", db.sql("from rows where shop is distinct from 'north'"), "y", **OPTIONS)
    assert_same_model(db, "m", "rest")
    for relation in (db.sql("from m"), db.sql("from m_conditionals")):
        assert "north" not in repr([relation.fetchall(), relation.types])
    # What is left may be a single segment of a single class.
    model.forget(db.sql("from rows where coalesce(shop, 's & \\N') = 's & \\N'"))
    assert model.priors.fetchall() == [("", "b", 12, 1, 0)]


def test_rows_cannot_be_forgotten_from_another_segment(db):
    model = db.model("whole").copy_to(db, "m")
    moved = db.sql("select * replace ('north' as shop) from rows where shop is null and y = 'e'")
    assert "in the class 'e' of the segment 'north'" in refused_unchanged(db, model.forget, moved)


def test_a_column_keeps_its_type_until_a_segment_does_not_fit(db):
    def rows(shop):
        return db.sql(f"select {shop} as shop, i % 2 as y, i < 2 as x from range(4) t (i)")

    model = db.fit("typed", rows("uuid '00000000-0000-0000-0000-000000000001'"), "y", by="shop")
    for shop, type in [("00000000-0000-0000-0000-000000000002", "UUID"), ("third", "VARCHAR")]:
        model.update(rows(repr(shop)))
        assert db.sql(
            "select typeof(shop), max(shop::text) from typed_priors group by 1"
        ).fetchall() == [(type, shop)]
