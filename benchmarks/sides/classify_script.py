"""`sqlnb classify TRAIN NEW --label LABEL --output OUTPUT`, with pandas and scikit-learn."""

import sys

import numpy as np
import pandas as pd
from sklearn.naive_bayes import CategoricalNB


def classify(train_path: str, new_path: str, label: str, output: str) -> None:
    train, new = pd.read_csv(train_path), pd.read_csv(new_path)
    both = pd.concat([train, new]).drop(columns=label)
    for name in both.select_dtypes("number"):
        edges = np.unique(train[name].quantile(np.linspace(0, 1, 33)[1:-1]))
        both[name] = np.searchsorted(edges, both[name])
    x = np.column_stack([pd.factorize(both[name], use_na_sentinel=False)[0] for name in both])
    model = CategoricalNB(min_categories=x.max(axis=0) + 1).fit(x[: len(train)], train[label])
    p = model.predict_proba(x[len(train) :])
    new["prediction"], new["confidence"] = model.classes_[p.argmax(axis=1)], p.max(axis=1)
    new[[f"p_{name}" for name in model.classes_]] = p
    new.to_csv(output, index=False)


if __name__ == "__main__":
    classify(*sys.argv[1:])
