"""Labelled tables for the accuracy benchmark: public files, scikit-learn's own, and seeded ones."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold

LABEL = "label"
Split = tuple[pd.DataFrame, pd.DataFrame]

# By name: the file, and the column to learn.
FILES = {
    "mushroom": ("mushroom.csv", "edibility"),
    "house-votes": ("house_votes_84.csv", "party"),
    "penguins": ("penguins.csv", "species"),
    "sms": ("sms_spam.csv", "label"),
    "waimai": ("waimai_10k.csv.gz", "sentiment"),
}
PUBLIC = ["adult", *FILES]


def splits(name: str, folder: Path | None = None) -> list[Split]:
    """Adult's official split, one split of a generated table, or five stratified folds."""
    if name in GENERATED:
        rows = GENERATED[name](np.random.default_rng(0))
        cut = len(rows) * 2 // 3
        return [(rows.iloc[:cut], rows.iloc[cut:])]
    if name in BUNDLED:
        rows = BUNDLED[name](as_frame=True).frame.rename(columns={"target": LABEL})
    elif folder is None:
        raise ValueError(f"{name} needs the folder that holds the public data.")
    elif name == "adult":
        train, test = (_read(folder, f"adult_{x}.csv.gz", "income") for x in ("train", "test"))
        return [(train, test)]
    else:
        rows = _read(folder, *FILES[name])
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(rows, rows[LABEL])
    return [(rows.iloc[train], rows.iloc[test]) for train, test in folds]


def _read(folder: Path, file: str, label: str) -> pd.DataFrame:
    rows = pd.read_csv(folder / file, keep_default_na=False, na_values=[""])
    return rows.rename(columns={label: LABEL})


def churn(rng: np.random.Generator, count: int = 9_000) -> pd.DataFrame:
    """Columns that derive from one another, two interactions, and a gap that means something."""
    contract = rng.choice(["monthly", "yearly", "two years"], count, p=[0.55, 0.25, 0.2])
    is_monthly = contract == "monthly"
    tenure = np.ceil(rng.gamma(np.where(is_monthly, 1.2, 4), 11)).clip(1, 72)
    internet = rng.choice(["none", "dsl", "fibre"], count, p=[0.2, 0.35, 0.45])
    extras = {
        name: np.where(internet == "none", "no internet", rng.choice(["yes", "no"], count))
        for name in ("backup", "security", "support", "films", "music")
    }
    charge = 20 + 25 * (internet != "none") + 25 * (internet == "fibre") + rng.normal(0, 4, count)
    charge += sum(6 * (extra == "yes") for extra in extras.values())
    calls, rating = rng.poisson(1.5, count), rng.integers(1, 6, count)
    is_silent = rng.random(count) < 0.3
    odds = (
        -1.5
        + 1.2 * is_monthly
        - 0.6 * np.log(tenure)
        + 0.02 * charge
        - 0.6 * (extras["support"] == "yes")
        + 2.5 * (calls >= 4) * (charge < 75)
        + 1.5 * is_monthly * (internet == "fibre")
        + np.where(is_silent, 0.6, 0.3 * (3 - rating))
    )
    return pd.DataFrame(
        extras
        | {
            "contract": contract,
            "tenure": tenure,
            "internet": internet,
            "charge": charge.round(2),
            "total": (charge * tenure).round(2),
            "calls": calls,
            "rating": np.where(is_silent, np.nan, rating),
            "town": [f"town {code}" for code in rng.integers(0, 200, count)],
            LABEL: rng.random(count) < expit(odds),
        }
    )


def marketing(rng: np.random.Generator, count: int = 45_000) -> pd.DataFrame:
    """A rare response, four indicators that follow the month, and effects that differ by group."""
    month, job = rng.integers(0, 24, count), rng.integers(0, 12, count)
    economy = np.cumsum(rng.normal(0, 0.4, 24))[month]
    age, seconds = rng.gamma(14, 3, count).round(), rng.lognormal(5.2, 0.9, count).round()
    channel = rng.choice(["mobile", "landline", "mail"], count)
    before = rng.choice(["never", "refused", "bought"], count, p=[0.85, 0.11, 0.04])
    odds = (
        -3.4
        - 0.7 * (economy - economy.mean())
        + (1.7 - 1.2 * (channel == "mail")) * (np.log(seconds) - 5.2)
        + 2 * (before == "bought")
        + rng.normal(0, 0.4, 12)[job]
        + np.where(channel == "mobile", -0.05, 0.04) * (age - 42)
    )
    return pd.DataFrame(
        {f"indicator{at}": economy * at + rng.normal(0, 0.3, 24)[month] for at in range(1, 5)}
        | {
            "month": [f"m{code % 12}" for code in month],
            "job": [f"job {code}" for code in job],
            "age": age,
            "seconds": seconds,
            "channel": channel,
            "before": before,
            "balance": rng.lognormal(6, 2, count).round(),
            LABEL: rng.random(count) < expit(odds),
        }
    )


def many_classes(rng: np.random.Generator, count: int = 15_000, classes: int = 50) -> pd.DataFrame:
    """Sixteen measurements of six hidden traits, in classes of unequal size."""
    codes = (classes * rng.random(count) ** 1.5).astype(int)
    traits = rng.normal(0, 1.6, (classes, 6))[codes] + rng.normal(size=(count, 6))
    measured = traits @ rng.normal(size=(6, 16)) + rng.normal(size=(count, 16))
    return pd.DataFrame(measured).add_prefix("x").assign(**{LABEL: codes})


def wide(rng: np.random.Generator, count: int = 3_000, features: int = 200) -> pd.DataFrame:
    """Many weak, independent columns and few rows, where plain naive Bayes is already right."""
    codes = rng.integers(0, 2, count)
    chances = 0.5 + np.outer(codes - 0.5, rng.normal(0, 0.08, features))
    answers = np.where(rng.random((count, features)) < chances, "yes", "no")
    return pd.DataFrame(answers).add_prefix("x").assign(**{LABEL: codes})


def topics(rng: np.random.Generator, count: int = 4_500, classes: int = 8) -> pd.DataFrame:
    """Articles of any length that mix their own topic with another, and repeat their words."""
    vocabulary = 8_000
    common = 1 / np.arange(1, vocabulary + 1)
    favoured = common * rng.lognormal(0, 0.9 * (1 - common**0.25), (classes, vocabulary))
    favoured /= favoured.sum(axis=1, keepdims=True)
    letters = str.maketrans("0123456789", "etaoinshrd")
    codes, texts = rng.integers(0, classes, count), []
    for code in codes:
        own = rng.beta(5, 1.5)
        chances = own * favoured[code] + (1 - own) * favoured[rng.integers(classes)]
        words = rng.choice(vocabulary, int(rng.lognormal(3.8, 0.6)) + 5, p=chances)
        words = rng.permutation(np.repeat(words, rng.geometric(0.7, len(words))))
        texts.append(" ".join(f"w{word}" for word in words).translate(letters))
    return pd.DataFrame({"text": texts, LABEL: codes})


def clusters(rng: np.random.Generator, count: int = 15_000) -> pd.DataFrame:
    """Each class is three slanted clouds in eight dimensions, which no two columns reveal."""
    make = partial(datasets.make_classification, n_informative=8, n_clusters_per_class=3)
    x, y = make(count, 16, n_redundant=4, random_state=int(rng.integers(2**31)))
    return pd.DataFrame(x).add_prefix("x").assign(**{LABEL: y})


BUNDLED = {
    "digits": datasets.load_digits,
    "wine": datasets.load_wine,
    "breast-cancer": datasets.load_breast_cancer,
}
GENERATED: dict[str, Callable[[np.random.Generator], pd.DataFrame]] = {
    "churn": churn,
    "marketing": marketing,
    "many-classes": many_classes,
    "wide": wide,
    "topics": topics,
    "clusters": clusters,
}
