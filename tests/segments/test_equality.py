"""Each segment equals a fresh fit on its own rows."""

import pytest

import sqlnb
from tests.support.checks import assert_same_rows
from tests.support.rows import KINDS, shop_rows
from tests.support.tables import create

SHOPS = ["'north'", r"'s & \N'", "null"]
OPTIONS = {
    "defaults": {},
    "unsmoothed": {"alpha": 0, "text_model": "complement", "bins": {"visits": [2, 5]}},
    "weighted": {
        "weight": "w",
        "missing": "value",
        "text_model": "bernoulli",
        "min_count": 3,
        "priors": "uniform",
    },
}


@pytest.fixture(scope="module", params=OPTIONS)
def db(request):
    """The segmented model `m`, and a plain one, `m0` to `m2`, for each of SHOPS."""
    options = OPTIONS[request.param] | {"kinds": KINDS, "features": list(KINDS)}
    with sqlnb.connect() as db:
        for name, rows in {"train": shop_rows(), "fresh": shop_rows(1, 30)}.items():
            create(db, name, rows)
            db.sql(f"alter table {name} add w double")
            db.sql(f"update {name} set w = (1 + id % 3) * if(shop = 'north', 50, 0.7)")
        db.fit("m", "train", "y", by="shop", **options)
        for at, shop in enumerate(SHOPS):
            db.fit(
                f"m{at}",
                db.sql(f"from train where shop is not distinct from {shop}"),
                "y",
                **options,
            )
            create(db, f"fresh{at}", f"from fresh where shop is not distinct from {shop}")
        yield db


def assert_each_segment(db, ours, theirs):
    """`ours` has the column shop. `theirs` gives the same of a plain model and its rows."""
    create(db, "ours", ours.to_arrow_table())
    for at, shop in enumerate(SHOPS):
        expected = theirs(db.model(f"m{at}"), f"fresh{at}")
        names = ", ".join(f'"{name}"' for name in expected.columns if name != "row")
        own = db.sql(f"select {names} from ours where shop is not distinct from {shop}")
        assert_same_rows(own, expected.project(names))


@pytest.mark.parametrize("table", ["priors", "conditionals", "features"])
def test_what_is_learned(db, table):
    assert_each_segment(db, getattr(db.model("m"), table), lambda plain, _: getattr(plain, table))


def test_scores(db):
    asked = {"keep": ["id", "shop"], "top_k": 2}
    ours = db.model("m").predict("fresh", **asked)
    assert_each_segment(db, ours, lambda plain, rows: plain.predict(rows, **asked))


@pytest.mark.parametrize("asked", [{"top": 2}, {"prior": True}], ids=["top", "all"])
def test_explanations(db, asked):
    ours = db.model("m").explain("fresh", keep=["id", "shop"], **asked)
    assert_each_segment(db, ours, lambda plain, rows: plain.explain(rows, keep=["id"], **asked))


def test_exported_sql(db):
    model, asked = db.model("m"), {"keep": ["id"], "top_k": 2}
    assert_same_rows(db.sql(model.to_sql("fresh", **asked)), model.predict("fresh", **asked))


def test_drift(db):
    assert_each_segment(db, db.model("m").drift("fresh"), lambda plain, rows: plain.drift(rows))
