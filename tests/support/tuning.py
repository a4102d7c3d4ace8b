"""Seeded data that tuning has work to do on."""

import numpy as np
import pyarrow as pa
from sklearn.metrics import log_loss

from tests.support import column, mixed_rows, probabilities


def entangled(seed=0, count=900, classes=2, gaps=0.1):
    """`mixed_rows`, and `side` and `level`, which tell about the label only together."""
    rows = mixed_rows(seed, count, classes, gaps)
    rng = np.random.default_rng(seed + 100)
    # Some wrong labels leave the other columns something to get wrong.
    y = np.where(rng.random(count) < 0.4, rng.permutation(np.array(rows["y"])), rows["y"])
    rows = rows.drop_columns("y").append_column("y", pa.array(y))
    level = rng.normal(size=count)
    is_first = y == "c00"
    side = np.where(is_first ^ (level > 0) ^ (rng.random(count) < 0.1), "left", "right")
    for name, cells in {"side": side, "level": level}.items():
        rows = rows.append_column(name, pa.array(cells, mask=rng.random(count) < gaps))
    return rows


def answers(seed, count, features=4, classes=2, signal=0.3):
    """Independent columns `x0`, `x1`, ... Each gives its class's answer with chance `signal`."""
    own = np.random.default_rng(0).integers(0, 5, (classes, features))
    own[:2] = [[0], [1]]
    rng = np.random.default_rng(seed + 1)
    codes = rng.permutation(np.arange(count) % classes)
    shape = (count, features)
    cells = np.where(rng.random(shape) < signal, own[codes], rng.integers(0, 5, shape))
    letters = np.array(list("abcde"))[cells]
    return {f"x{at}": letters[:, at] for at in range(features)} | {"y": codes}


def loss(model, rows):
    scores = model.predict(pa.table(rows), keep=["y"])
    return log_loss(
        column(scores, "y"), probabilities(scores), labels=column(model.priors, "class")
    )


def stored(db, part, shown="number", key="feature"):
    """One part of the model `m`, as a dict."""
    return dict(db.sql(f"select {key}, {shown} from m where part = '{part}'").fetchall())
