"""With every fast route off, the plain classifier gives the same model and the same scores."""

import re

import pytest

import sqlnb
from tests.support import ROOT
from tests.support.checks import assert_same
from tests.support.rows import mixed_rows, shop_rows
from tests.support.tables import create

ROUTES = [*(ROOT / "sql/macros/routes").glob("*/*.sql")]
FAST = {name for file in ROUTES for name in re.findall(r"macro (\w+)\(", file.read_text())}


def forbidden(*_):
    raise AssertionError("the other route was taken")


@pytest.fixture
def plain():
    with sqlnb.connect() as db:
        off = dict.fromkeys(FAST, forbidden) | {
            "is_fast": lambda: False,
            "misjudged": lambda *_: [],
        }
        db.engine.macros = db.engine.macros.with_stand_ins(off)
        yield db


@pytest.mark.parametrize(
    "options",
    [
        {"kinds": {"height": "gaussian"}},
        {"numeric": "gaussian", "weight": "w", "missing": "value", "ngrams": 2, "min_count": 2},
        {"bins": {"visits": [2, 5]}, "text_model": "bernoulli", "alpha": 0},
        {"text_model": "complement", "alpha": 0, "features": ["note", "tags"]},
        {"text_model": "complement", "weight": "w", "alpha": 0.3},
    ],
    ids=str,
)
def test_fit_and_predict(db, plain, options):
    models = []
    for each in (db, plain):
        create(each, "drawn", mixed_rows(count=900, classes=9))
        create(each, "train", "select rowid as id, (rowid % 4) / 8 as w, * from drawn")
        models.append(each.fit("m", "train", "y", **options, exclude=["w"]))
    assert_same(*(each.sql("from m order by all") for each in (plain, db)))
    assert_same(*(model.predict(mixed_rows(1, 60, 9), top_k=2) for model in models))


@pytest.mark.parametrize(
    "options",
    [
        {"kinds": {"height": "gaussian"}, "ngrams": 2},
        {"features": ["height", "spend"], "numeric": "gaussian", "priors": "uniform"},
        {"features": ["tags"], "weight": "id", "alpha": 0.3},
    ],
    ids=str,
)
def test_scores_by_segment(db, plain, options):
    model = db.fit("m", shop_rows(large=60), "y", by="shop", **options)
    copy = model.copy_to(plain)
    create(db, "rows", shop_rows(1, 20))
    db.engine.macros = db.engine.macros.with_stand_ins({"held_posteriors": forbidden})
    for columns in (
        "* replace (spend::float as spend, if(id = 1, 'new', shop) as shop)",
        "* replace (if(id % 2 = 0, '-inf', 'nan')::double as spend, null as tags, null as note)",
    ):
        fresh = db.sql(f"select {columns} from rows").to_arrow_table()
        assert_same(model.predict(fresh, keep=["id"]), copy.predict(fresh, keep=["id"]))


def test_a_model_of_many_classes_and_words_costs_what_its_counts_cost(db):
    words = "list_transform(range(8), lambda j: 'w' || (8 * range + j))"
    create(db, "t", f"select {words} as x, range % 2000 as y from range(5000)")
    model = db.fit("m", "t", "y")
    # A term for each of the 80 million words and classes would take gigabytes.
    db.sql("set memory_limit = '200MB'")
    scores = model.predict({"x": [["w8", "w9"]]}, probabilities=[1])
    assert scores.project("prediction, p_1 = confidence").fetchall() == [(1, True)]
    assert model.explain({"x": [["w8"]]}, top=1).project("class").fetchall() == [(1,)]
