"""Models stored in every format so far still open, and score as they did."""

import pytest

from sqlnb.macros import Macros, literal
from tests.support import ROOT
from tests.support.checks import assert_close, assert_same
from tests.support.tables import column, create, probabilities


@pytest.mark.parametrize("version", range(1, Macros().format_version() + 1))
@pytest.mark.parametrize(
    ("name", "parts"), [("mixed", {"prior", "bin", "grid"}), ("tuned", {"pair", "weight", "bias"})]
)
def test_a_stored_model_scores_the_same(db, version, name, parts):
    stem = ROOT / f"tests/fixtures/format_{version}/{name}"
    create(db, "kept", f"from {literal(f'{stem}.parquet')}")
    assert parts <= set(column(db.sql("from kept"), "part"))
    expected = db.sql(f"from {literal(f'{stem}_scores.parquet')}")
    rows = expected.project("* exclude (prediction, confidence, p_c00, p_c01)")
    assert_same(db.model("kept").predict(rows), expected)

    # Fitting installs the stored macros.
    db.fit("other", create(db, "fresh", rows.to_arrow_table()), "y", features=["colour"])
    scores = db.sql("from nb_predict('kept', 'fresh', probabilities := ['c00', 'c01'])")
    assert_close(probabilities(scores.order("p_c00")), probabilities(expected.order("p_c00")))
