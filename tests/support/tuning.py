"""Ways to see what tuning did."""

import pyarrow as pa
from sklearn.metrics import log_loss

from tests.support.tables import column, probabilities


def loss(model, rows):
    scores = model.predict(pa.table(rows), keep=["y"])
    return log_loss(
        column(scores, "y"), probabilities(scores), labels=column(model.priors, "class")
    )


def stored(db, part, shown="number", key="feature"):
    """One part of the model `m`, as a dict."""
    return dict(db.sql(f"select {key}, {shown} from m where part = '{part}'").fetchall())
