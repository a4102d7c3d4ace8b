"""Models that a release has stored still open, score as they did, and update."""

import pytest

from sqlnb.engines.duckdb import stored_macros
from sqlnb.macros import literal
from tests.fixtures.make import FITS
from tests.support import EXAMPLES, ROOT
from tests.support.checks import assert_close, assert_same
from tests.support.tables import column, create, probabilities


def stored(name):
    return f"from {literal(str(ROOT / f'tests/fixtures/format_1/{name}.parquet'))}"


def by_stored_macros(db, classes):
    db.engine.connection.execute(stored_macros.COPY.read_text(encoding="utf-8"))
    scores = db.sql(f"from nb_predict('kept', 'new', probabilities := {classes})")
    return probabilities(scores.order("p_c00, p_c01"))


@pytest.mark.parametrize("name", FITS)
def test_a_stored_model_scores_and_updates_the_same(db, name):
    create(db, "kept", stored(name))
    create(db, "new", stored("rows_new"))
    scores = db.sql(stored("scores")).filter(f"model = '{name}'")
    before, after = (
        scores.filter(f"stage = '{stage}'").project("* exclude (model, stage)")
        for stage in ("stored", "updated")
    )
    model = db.model("kept")
    assert_same(model.predict("new", keep=[]), before)
    expected = probabilities(before.order("p_c00, p_c01"))
    assert_close(by_stored_macros(db, ["c00", "c01", "c02"]), expected)

    model.update(db.sql(stored("rows_more")))
    assert_same(model.predict("new", keep=[]), after)


@pytest.mark.parametrize(
    ("name", "parts"), [("mixed", {"prior", "bin", "grid"}), ("tuned", {"pair", "weight", "bias"})]
)
def test_a_stored_model_of_every_kind_scores_the_same(db, name, parts):
    create(db, "kept", stored(name))
    assert parts <= set(column(db.sql("from kept"), "part"))
    expected = db.sql(stored(f"{name}_scores"))
    rows = expected.project("* exclude (prediction, confidence, p_c00, p_c01)")
    assert_same(db.model("kept").predict(rows), expected)

    create(db, "new", rows.to_arrow_table())
    expected = probabilities(expected.order("p_c00, p_c01"))
    assert_close(by_stored_macros(db, ["c00", "c01"]), expected)


def test_a_model_that_dbt_trained_incrementally_scores_the_same(db):
    create(db, "kept", stored("incremental"))
    scores = db.model("kept").predict(str(EXAMPLES / "new_customers.csv"), keep=[])
    assert_same(scores, db.sql(stored("incremental_scores")))
