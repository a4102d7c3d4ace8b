"""Error and log-loss of sqlnb, plain and tuned, beside three scikit-learn classifiers."""

import argparse
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

import sqlnb
from benchmarks import labelled
from benchmarks.labelled import LABEL, Split

# Given training rows and test rows, the test rows' probabilities, with the classes in order.
Classifier = Callable[[pd.DataFrame, pd.DataFrame], Any]

# Words, and each Chinese character and punctuation mark, so that pairs of them are tokens too.
TOKENS = {"token_pattern": r"[a-z0-9]+|\S", "ngram_range": (1, 2), "binary": True}


def ours(train: pd.DataFrame, test: pd.DataFrame, **options: Any) -> Any:
    with sqlnb.connect() as db:
        scores = db.fit("model", train, LABEL, **options).predict(test, keep=[]).df()
    return scores.filter(regex="^p_").to_numpy()


def naive_bayes(train: pd.DataFrame, test: pd.DataFrame) -> Any:
    """Multinomial for text. Otherwise Gaussian and categorical, multiplied together."""
    if text := _text(train):
        pipeline = make_pipeline(CountVectorizer(), MultinomialNB())
        return pipeline.fit(train[text], train[LABEL]).predict_proba(test[text])
    numbers, categories = _columns(train)
    log_priors = np.log(train[LABEL].value_counts(normalize=True).sort_index().to_numpy())
    scores = np.tile(log_priors, (len(test), 1))
    if numbers:
        pipeline = make_pipeline(SimpleImputer(), GaussianNB()).fit(train[numbers], train[LABEL])
        scores += pipeline.predict_log_proba(test[numbers]) - log_priors
    if categories:
        both = pd.concat([train, test])[categories].fillna("")
        codes = OrdinalEncoder(dtype=int).fit_transform(both)
        model = CategoricalNB(min_categories=codes.max(axis=0) + 1)
        model.fit(codes[: len(train)], train[LABEL])
        scores += model.predict_log_proba(codes[len(train) :]) - log_priors
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def logistic(train: pd.DataFrame, test: pd.DataFrame) -> Any:
    if text := _text(train):
        encoder = make_column_transformer((CountVectorizer(**TOKENS), text))
    else:
        numbers, categories = _columns(train)
        encoder = make_column_transformer(
            (make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), numbers),
            (OneHotEncoder(handle_unknown="ignore"), categories),
        )
    return _probabilities(encoder, LogisticRegression(max_iter=1000), train, test)


def boosting(train: pd.DataFrame, test: pd.DataFrame) -> Any:
    """It takes no sparse input, so text is reduced to 100 components."""
    categories = []
    if text := _text(train):
        reduced = make_pipeline(
            TfidfVectorizer(min_df=2, **TOKENS), TruncatedSVD(100, random_state=0)
        )
        encoder = make_column_transformer((reduced, text))
    else:
        numbers, categories = _columns(train)
        codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
        encoder = make_column_transformer((codes, categories), ("passthrough", numbers))
    model = HistGradientBoostingClassifier(
        categorical_features=list(range(len(categories))) or None,
        # Without a penalty it diverges on many classes.
        l2_regularization=float(train[LABEL].nunique() > 10),
        random_state=0,
    )
    return _probabilities(encoder, model, train, test)


def _probabilities(encoder: Any, model: Any, train: pd.DataFrame, test: pd.DataFrame) -> Any:
    return make_pipeline(encoder, model).fit(train, train[LABEL]).predict_proba(test)


def _columns(rows: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The names of the numbers, and of the categories."""
    features = rows.drop(columns=LABEL)
    numbers = list(features.select_dtypes("number"))
    return numbers, [name for name in features if name not in numbers]


def _text(rows: pd.DataFrame) -> str | None:
    """The one feature of a table of text."""
    features = rows.columns.drop(LABEL)
    return features[0] if len(features) == 1 else None


CLASSIFIERS: dict[str, Classifier] = {
    "sqlnb": ours,
    "sqlnb-tuned": partial(ours, tune=True),
    "naive-bayes": naive_bayes,
    "logistic": logistic,
    "boosting": boosting,
}


def measured(classifier: Classifier, splits: list[Split]) -> tuple[float, float, float]:
    """Error in percent, log-loss and, for two classes, ROC AUC: each the mean of the splits."""
    figures = []
    for train, test in splits:
        classes, p = np.unique(train[LABEL]), classifier(train, test)
        error = 100 * np.mean(classes[p.argmax(axis=1)] != test[LABEL].to_numpy())
        auc = roc_auc_score(test[LABEL], p[:, 1]) if len(classes) == 2 else np.nan
        figures.append((error, log_loss(test[LABEL], p, labels=classes), auc))
    error, loss, auc = np.mean(figures, axis=0)
    return error, loss, auc


def main() -> None:
    included = [*labelled.BUNDLED, *labelled.GENERATED]
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, help="the folder of the public files; without it they are skipped")
    add("--only", nargs="+", choices=labelled.PUBLIC + included, help="data sets (default: all)")
    add("--classifiers", nargs="+", choices=list(CLASSIFIERS), default=list(CLASSIFIERS))
    given = parser.parse_args()
    names = given.only or (labelled.PUBLIC if given.data else []) + included
    if not given.data and set(names) & set(labelled.PUBLIC):
        parser.error("the public data sets need --data")
    logging.getLogger("sqlnb").setLevel(logging.ERROR)

    print("Error % / log-loss / ROC AUC\n")
    print(f"| Data | {' | '.join(given.classifiers)} |\n|{'---|' * (len(given.classifiers) + 1)}")
    for name in names:
        splits = labelled.splits(name, given.data)
        cells = [
            "{:.2f} / {:.3f} / {:.4f}".format(*measured(CLASSIFIERS[side], splits))
            for side in given.classifiers
        ]
        print(f"| {name} | {' | '.join(cells).replace(' / nan', '')} |", flush=True)


if __name__ == "__main__":
    main()
