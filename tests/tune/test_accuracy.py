"""Tuned error and log-loss on public data. Run with -s to see them."""

import numpy as np
import pytest

from benchmarks.accuracy import CLASSIFIERS, measured, ours
from benchmarks.labelled import splits


@pytest.fixture(scope="module")
def adult(shared):
    split = splits("adult", shared / "data")
    return split[0], measured(CLASSIFIERS["sqlnb-tuned"], split)


def test_adult(adult):
    error, loss, auc = adult[1]
    print(f"adult: {error:.2f}%, {loss:.4f}, AUC {auc:.4f}")
    assert error <= 12.8 and loss <= 0.280 and auc >= 0.926


@pytest.mark.parametrize("added", ["id", "copies"])
def test_useless_columns_barely_move_adult(adult, added):
    def widened(rows, start):
        if added == "id":
            return rows.assign(id=start + np.arange(len(rows)))
        return rows.assign(**{f"copy{at}": rows["relationship"] for at in range(3)})

    (train, test), (expected, _, _) = adult
    kinds = {"id": "categorical"} if added == "id" else {}
    split = widened(train, 0), widened(test, len(train))
    error, _, _ = measured(lambda *rows: ours(*rows, tune=True, kinds=kinds), [split])
    print(f"adult with {added}: {error:.2f}%")
    assert abs(error - expected) < 0.2


@pytest.mark.parametrize(
    ("name", "most_error", "most_loss"),
    [
        ("mushroom", 0.1, 0.01),
        ("house-votes", 5.5, 0.14),
        ("sms", 1, 0.045),
        ("waimai", 11.8, 0.295),
    ],
)
def test_five_folds(shared, name, most_error, most_loss):
    error, loss, _ = measured(CLASSIFIERS["sqlnb-tuned"], splits(name, shared / "data"))
    print(f"{name}: {error:.2f}%, {loss:.4f}")
    assert error <= most_error and loss <= most_loss
