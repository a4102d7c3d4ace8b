"""The long form, as the oracle of the faster ways to score."""

from unittest import mock

import duckdb
import pyarrow as pa

from sqlnb.snapshot import Snapshot
from tests.support.checks import assert_same
from tests.support.tables import column, create


def in_form(form):
    """Within this, Python scores in the "long" or the "wide" form, whichever would be quicker."""
    return mock.patch.object(
        Snapshot, "route", lambda own, *_: None if form == "long" else own.plan
    )


def assert_equals_long_form(db, model, rows):
    """Scores `rows` as a table, as a frame and by standalone SQL, against the long form."""
    rows = pa.table(rows)
    rows = rows.append_column("at", pa.array(range(len(rows))))
    create(db, "scored", rows)
    classes = column(model.priors, "class")
    query = db.engine.macros.long_predict(
        model.name, "scored", keep=["at"], probabilities=classes, ordered=True
    )
    expected = db.sql(f"from {create(db, 'expected', str(query))}")
    with in_form("wide"):
        assert_same(model.predict("scored", keep=["at"]).order('"at"'), expected)
        assert_same(model.predict(rows, keep=["at"]), expected)
    with duckdb.connect() as elsewhere:
        elsewhere.from_arrow(rows).create("scored")
        assert_same(elsewhere.sql(model.to_sql("scored", keep=["at"])).order('"at"'), expected)
