"""Error rates on public data, with no options. Run with -s to see them."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold

from tests.support.tables import create


def error_rate(model, rows):
    result = model.predict(rows, keep=[model.label], probabilities=False).fetchall()
    return np.mean([truth != prediction for truth, prediction, _ in result])


def test_adult(db, shared):
    model = db.fit("m", shared / "data/adult_train.csv.gz", "income")
    error = error_rate(model, shared / "data/adult_test.csv.gz")
    print(f"adult: {error:.2%}")
    assert error <= 0.162


def test_an_id_on_sorted_rows_does_no_harm(db, shared):
    for name in ("train", "test"):
        rows = pd.read_csv(shared / f"data/adult_{name}.csv.gz").sort_values("income")
        create(db, name, rows.reset_index(drop=True).assign(serial=range(len(rows))))
    assert error_rate(db.fit("m", "train", "income"), "test") <= 0.162


@pytest.mark.parametrize(
    ("file", "label", "most"),
    [
        ("sms_spam.csv", "label", 0.016),
        ("waimai_10k.csv.gz", "sentiment", 0.13),
        ("penguins.csv", "species", 0.035),
    ],
)
def test_five_folds(db, shared, file, label, most):
    rows = pd.read_csv(shared / "data" / file, keep_default_na=False, na_values=[""])
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(rows, rows[label])
    errors = [
        error_rate(db.fit("m", rows.iloc[train], label), rows.iloc[test]) for train, test in folds
    ]
    print(f"{file}: {np.mean(errors):.2%}")
    assert np.mean(errors) <= most


def test_house_votes_give_the_confusion_of_e1071(db, shared):
    file = shared / "data/house_votes_84.csv"
    result = db.fit("m", file, "party", alpha=0).predict(file)
    assert Counter(result.project("party, prediction").fetchall()) == {
        ("democrat", "democrat"): 238,
        ("democrat", "republican"): 29,
        ("republican", "democrat"): 13,
        ("republican", "republican"): 155,
    }


def test_77_intents(db, shared):
    rows = pd.read_csv(shared / "data/banking77.csv.gz")
    model = db.fit("m", rows[rows["split"] == "train"], "category", exclude="split")
    assert error_rate(model, rows[rows["split"] == "test"]) <= 0.172
