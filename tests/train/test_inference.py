"""Which kind each column gets, and how that is reported."""

import logging

import pytest

from tests.support.tables import column, create

# Each column's expression over the row number i, and the kind that suits it.
COLUMNS = {
    "count": ("i % 7", "binned"),
    "price": ("i * 1.25", "binned"),
    "ratio": ("sqrt(i)", "binned"),
    "day": ("date '2024-01-01' + i", "binned"),
    "moment": ("to_timestamp(i * 999)", "binned"),
    "clock": ("time '00:00' + to_minutes(i)", "binned"),
    "wait": ("to_seconds(i)", "binned"),
    "flag": ("i % 3 = 0", "categorical"),
    "size": ("cast(['s', 'm'][i % 2 + 1] as enum('s', 'm'))", "categorical"),
    "city": ("'city ' || i % 9", "categorical"),
    "stock_reply": ("'one of a few long sentences ' || i % 4", "categorical"),
    "prose": ("'this is message number ' || i", "text"),
    "chinese": ("'味道很好送餐快' || chr(20000 + i)", "text"),
    "email": ("'first.last' || i || '@mail.example.com'", "ignored"),
    "url": ("'https://example.com/a/b/c?page=' || i", "ignored"),
    "uuid": ("cast(md5(i::varchar) as uuid)", "ignored"),
    "uuid_text": ("cast(md5(i::varchar) as uuid)::varchar", "ignored"),
    "serial": ("i + 1000", "ignored"),
    "customer_id": ("i * i", "ignored"),
    "orderId": ("i * i", "ignored"),
    "paid": ("i * i", "binned"),
    "store_id": ("i % 5", "categorical"),
    "shelf_key": ("i % 50 / 1", "categorical"),
    "aisleId": ("cast(i % 50 as decimal(9, 2))", "categorical"),
    "CUSTID": ("i % 50", "categorical"),
    "zip_code": ("i % 50", "categorical"),
    "mean_id": ("i % 5 / 2", "binned"),
    "title": ("'grade' || i % 15 || ' role' || i % 11", "text"),
    "name": ("'First' || i || ' Last'", "ignored"),
    "thai": ("'อาหารอร่อยมาก' || i", "text"),
    "thai_place": ("'กรุงเทพ' || i % 9", "categorical"),
    "tags": ("['a', 't' || i % 3]", "tokens"),
    "counts": ("map {'a': i % 3}", "tokens"),
    "bytes": ("'x'::blob", "ignored"),
}


def kinds(model):
    return dict(model.features.project("feature, kind").fetchall())


def numbered(db, columns, count=200):
    selected = ", ".join(f'{expression} as "{name}"' for name, expression in columns.items())
    rows = f"(select range::integer as i from range({count}))"
    return create(db, "t", f"select {selected}, i % 2 as y from {rows}")


def test_each_column_gets_its_kind_and_a_reason(db, caplog):
    caplog.set_level(logging.INFO, "sqlnb")
    model = db.fit("m", numbered(db, {name: sql for name, (sql, _) in COLUMNS.items()}), "y")
    assert kinds(model) == {name: kind for name, (_, kind) in COLUMNS.items()}
    assert all(column(model.features, "reason"))
    assert all(name in caplog.text for name in COLUMNS)
    assert "'serial' (an identifier" in caplog.text
    used = db.sql("select * exclude (email, serial) from t")
    assert len(model.predict(used, keep=[]).fetchall()) == 200


def test_a_tiny_table_keeps_its_distinct_integers(db):
    model = db.fit("m", numbered(db, {"age": "20 + i", "id": "i"}, count=14), "y")
    assert kinds(model) == {"age": "binned", "id": "ignored"}


def test_options_override_inference(db):
    numbered(db, {"id": "i", "a": "i % 3", "b": "i % 5", "c": "'w' || i % 2", "d": "i", "e": "i"})
    options = {"kinds": {"id": "categorical", "c": "text"}, "bins": {"b": [2]}, "exclude": "d"}
    model = db.fit("m", "t", "y", features=["id", *"abcd"], numeric="gaussian", **options)
    assert kinds(model) == {"id": "categorical", "a": "gaussian", "b": "binned", "c": "text"}


@pytest.mark.parametrize(
    ("expression", "kind"),
    [
        ("case when i < 5000 then 'same' else 'several words in row ' || i end", "text"),
        ("case when i < 5000 then 'several words in row ' || i else 'same' end", "categorical"),
        ("case when i >= 5000 then 'code' || i end", "ignored"),
        ("case when i >= 5000 then i end", "ignored"),
        ("i % 5000", "binned"),
    ],
)
def test_the_first_rows_do_not_decide(db, expression, kind):
    model = db.fit("m", numbered(db, {"x": expression, "other": "i % 3"}, count=15000), "y")
    assert kinds(model)["x"] == kind


def test_importance_ranks_signal_above_noise(db):
    columns = {"noise": "i // 2 % 5", "some": "i % 2 = 0 and i % 3 > 0", "all": "i % 2 = 0"}
    features = db.fit("m", numbered(db, columns), "y").features
    assert column(features, "feature") == ["all", "some", "noise"]
    assert column(features, "importance")[::2] == pytest.approx([1, 0], abs=0.01)


def test_sentences_are_text_however_often_they_repeat(db):
    sentences = [f"the order {i} came late and the box was open" for i in range(300)]
    rows = {"note": sentences * 20, "y": ["a", "b"] * 3000}
    assert db.fit("m", rows, "y").features.project("kind").fetchall() == [("text",)]


@pytest.mark.parametrize("ids", [[float(i) for i in range(300)], [*range(299), 0]])
def test_an_id_is_left_out_as_floats_or_with_a_repeat(db, ids):
    rows = {"customer_id": ids, "x": ["u", "v", "w"] * 100, "y": ["a"] * 150 + ["b"] * 150}
    kinds = dict(db.fit("m", rows, "y").features.project("feature, kind").fetchall())
    assert kinds["customer_id"] == "ignored"


def test_importance_ignores_the_scale_of_weights(db):
    rows = {"x": list("uuvvuw") * 20, "y": list("aabbba") * 20}
    found = [
        db.fit("m", rows | {"w": [w] * 120}, "y", weight="w").features.df().importance[0]
        for w in (0.01, 1000.0)
    ]
    assert found[0] == pytest.approx(found[1]) and found[0] > 0
