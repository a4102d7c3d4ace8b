"""A tuned model scores the same by every route."""

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from tests.support import ROOT
from tests.support.checks import assert_close, assert_same
from tests.support.lookups import assert_equals_long_form
from tests.support.rows import entangled
from tests.support.tables import column, create, probabilities
from tests.support.tuning import loss, stored

ODD_VALUES = ["a & b", "a", "b & a", "\\N", "\\", "\\&", "", "it's {{ 1 }}", "\0", None]
ODD_NAMES = ['it\'s "a" & {{ b }}', "select; --"]


def assert_every_route_agrees(db, model, rows):
    assert_equals_long_form(db, model, rows)
    classes = column(model.priors, "class")
    found = db.sql(f"from nb_predict('m', 'scored', keep := ['at'], probabilities := {classes})")
    assert_same(found.order('"at"'), db.sql("from expected"))


@pytest.mark.parametrize(
    ("classes", "options"),
    [
        (2, {}),
        (3, {"kinds": {"height": "gaussian"}, "missing": "skip", "text_model": "bernoulli"}),
        (2, {"alpha": 0, "priors": "uniform", "min_count": 2}),
    ],
)
def test_every_route(db, classes, options):
    model = db.fit("m", entangled(0, 900, classes), "y", tune=True, **options)
    assert stored(db, "pairing")
    fresh = entangled(1, 80, classes, gaps=0.25).to_pydict()
    fresh["side"][0], fresh["level"][1], fresh["note"][2] = "unseen", float("nan"), "好吃! 2024"
    assert_every_route_agrees(db, model, fresh)


def test_odd_names_and_values_in_pairs(db):
    first, second = np.random.default_rng(0).integers(0, len(ODD_VALUES), (2, 3000))
    values = np.array(ODD_VALUES)
    rows = dict(zip(ODD_NAMES, (values[first], values[second]), strict=True))
    rows["y"] = np.where((first + second) % 2, "odd", "even")
    model = db.fit("m", pa.table(rows), "y", tune=True)
    assert list(stored(db, "pairing")) == [" & ".join(ODD_NAMES)]
    assert loss(model, rows) < 0.05
    assert_every_route_agrees(db, model, pa.table(rows).slice(0, 400))


def test_a_pair_never_takes_the_name_of_a_column(db):
    rows = entangled().select(["side", "level", "colour", "y"])
    rows = rows.rename_columns(["side", "level", "side & level", "y"])
    plain = loss(db.fit("m", rows, "y"), rows)
    model = db.fit("m", rows, "y", tune=True)
    assert loss(model, rows) < plain - 0.1
    assert "side & level" not in stored(db, "pairing")
    assert_every_route_agrees(db, model, rows.slice(0, 50))


def test_the_join_in_the_manual(db):
    """On rows with pairs, text, gaps and unseen values, under the manual's column names."""
    names = {"side": "plan", "level": "age", "colour": "contract", "note": "note", "y": "churned"}
    train, fresh = (entangled(seed).select(list(names)).rename_columns(names) for seed in (0, 1))
    model = db.fit("churn", train, "churned", tune=True)
    assert db.sql("from churn where part = 'pairing'").fetchall()
    fresh = fresh.slice(0, 100).to_pydict() | {"id": range(100)}
    fresh["plan"][0], fresh["note"][1] = "unseen", "bad, bad word!"
    create(db, "new_customers", fresh)
    blocks = (ROOT / "docs/tuning.md").read_text().split("```sql\n")
    [join] = [block.split(";\n```")[0] for block in blocks[1:] if block.startswith("WITH")]
    by_hand = np.reshape(column(db.sql(join), "p"), (100, 2))
    assert_close(by_hand, probabilities(model.predict("new_customers").order("id")))


def test_nb_fit_says_where_to_tune(db, mixed):
    with pytest.raises(duckdb.Error, match="Python"):
        db.engine.connection.execute("from nb_fit('train', 'y', tune := true)").fetchall()
