"""What is particular to scoring by segment, in Python and in the stored macros."""

import duckdb
import pytest

import sqlnb
from tests.support.checks import assert_same, assert_same_rows, refusal
from tests.support.rows import KINDS, shop_rows
from tests.support.tables import create
from tests.support.updating import assert_same_model


@pytest.fixture(scope="module")
def db():
    with sqlnb.connect() as db:
        create(db, "train", shop_rows())
        create(db, "fresh", shop_rows(1, 30))
        db.sql("update fresh set shop = 'new' || id % 2 where id < 3")
        db.fit("m", "train", "y", by="shop", kinds=KINDS)
        yield db


def test_classes_that_a_segment_lacks_and_segments_that_the_model_lacks(db, caplog):
    db.model("m").predict("fresh", into="scores", replace=True, keep=["id", "shop"])
    assert (
        "3 rows got no result, being of 2 unknown segments, such as shop = 'new0'." in caplog.text
    )
    answers = "select distinct * exclude (id, shop) from scores where "
    assert db.sql(answers + "shop = ''").fetchall() == [("b", 1, 0, 1, 0, 0, 0)]
    assert db.sql(answers + "id < 3").fetchall() == [(None,) * 7]
    in_null = "select max(p_b + p_c + p_d), min(p_a + p_e) from scores where shop is null"
    assert db.sql(in_null).fetchall() == [(0, pytest.approx(1))]


def test_a_cost_may_name_a_class_that_a_segment_lacks(db):
    model, asked = db.model("m"), {"keep": ["id"], "probabilities": False}
    rows = db.sql("from fresh where shop is null")
    assert_same(model.predict(rows, costs={"d": 50}, **asked), model.predict(rows, **asked))


def test_one_row(db):
    row = db.sql("from fresh where id = 7").to_arrow_table().to_pylist()[0]
    expected = db.model("m").predict("fresh", keep=["id"]).filter("id = 7")
    assert_same(db.model("m").predict(row, keep=["id"]), expected)


def test_the_stored_macros_agree(db):
    model = db.model("m")
    db.sql(f"create table m2 as from nb_fit('train', 'y', by := 'shop', kinds := {KINDS})")
    assert_same_model(db, "m2", "m")
    assert_same(
        db.sql("from nb_predict('m2', 'fresh', probabilities := ['a', 'd'])"),
        model.predict("fresh", probabilities=["a", "d"]),
    )
    assert_same(db.sql("from nb_explain('m2', 'fresh', top := 2)"), model.explain("fresh", top=2))
    assert_same(db.sql("from nb_priors('m2')"), model.priors)
    assert_same(db.sql("from nb_conditionals('m2')"), model.conditionals)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("select * exclude (shop) from fresh", "needs the column 'shop'"),
        ("select * replace (1 as shop) from fresh", "the model learned it as text"),
    ],
)
def test_rows_must_say_their_segment(db, rows, cause):
    create(db, "wrong", rows)
    assert cause in refusal(db.model("m").predict, "wrong")
    with pytest.raises(duckdb.Error, match=cause):
        db.sql("from nb_predict('m', 'wrong')").fetchall()


def test_an_analysts_join_takes_one_more_key(db):
    model = db.fit("simple", "train", "y", by="shop", features=["colour"])
    joined = db.sql("""
        select id, arg_max(class, ln(prior.p) + log_p) as prediction
        from fresh
        join simple_priors as prior using (shop)
        join simple_conditionals using (shop, class)
        where value = colour
        group by id
    """)
    expected = model.predict("fresh", keep=["id"]).join(joined.project("id"), "id")
    assert_same_rows(joined, expected.project("id, prediction"))


def test_a_copy_without_its_segment_columns_is_refused(db):
    create(db, "cut", "select * exclude (nb__by_shop) from m")
    assert "is segmented by shop" in refusal(db.model, "cut")
