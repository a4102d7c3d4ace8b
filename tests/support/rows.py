"""Rows to learn from: the examples, and seeded tables."""

import csv
import datetime

import numpy as np
import pyarrow as pa

from tests.support import EXAMPLES

CUSTOMERS = str(EXAMPLES / "customers.csv")
TEXTBOOK = list(csv.DictReader((EXAMPLES / "buys_computer.csv").read_text().splitlines()))
NEW_CUSTOMER = {"age": "<=30", "income": "medium", "student": "yes", "credit_rating": "fair"}
WORDS = [f"{start}{end}" for start in ("ba", "ko", "mi", "su", "te") for end in "dlnprstx"]
# The kinds that suit the columns of `mixed_rows`.
KINDS = {
    "colour": "categorical",
    "member": "categorical",
    "visits": "binned",
    "spend": "binned",
    "height": "gaussian",
    "joined": "binned",
    "note": "text",
    "tags": "tokens",
}


def documents(rng, codes, shortest=4, longest=12):
    """A list of words for each class code. Each class favours words of its own."""
    return [
        [
            WORDS[(7 * code + step) % len(WORDS)]
            for step in rng.geometric(0.12, rng.integers(shortest, longest))
        ]
        for code in codes
    ]


def mixed_rows(seed=0, count=300, classes=3, gaps=0.1):
    """An Arrow table with a column of every sort, each telling a little about the label `y`."""
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.arange(count) % classes)
    colours = np.array(["red", "green", "blue", "grey", "pink"])
    days = rng.integers(0, 90, count) + 20 * codes
    columns = {
        "colour": colours[(codes + rng.geometric(0.5, count)) % 5].tolist(),
        "member": (rng.random(count) < (codes + 1) / (classes + 1)).tolist(),
        "visits": rng.poisson(3 + codes).tolist(),
        "spend": rng.lognormal(codes / classes, 1).tolist(),
        "height": rng.normal(170 + 3 * codes, 8).tolist(),
        "joined": [datetime.date(2020, 1, 1) + datetime.timedelta(int(day)) for day in days],
        "note": [" ".join(words) for words in documents(rng, codes)],
        "tags": documents(rng, codes, 0, 4),
    }
    with_gaps = {
        name: [None if rng.random() < gaps else cell for cell in cells]
        for name, cells in columns.items()
    }
    return pa.table(with_gaps | {"y": [f"c{code:02}" for code in codes]})


def shop_rows(seed=0, large=700):
    """`mixed_rows` in four segments of `shop`, each with its own classes and scale. One is NULL,
    one has a single class, and one may be large enough to crowd its grid."""
    parts = []
    for at, (shop, count, classes) in enumerate(
        [("north", large, "abc"), ("s & \\N", 70, "cd"), (None, 50, "ae"), ("", 12, "b")]
    ):
        rows = mixed_rows(10 * seed + at, count, len(classes)).to_pydict()
        rows["y"] = [classes[int(label[1:])] for label in rows["y"]]
        rows["height"] = [x and x * 1000.0 ** (2 - 2 * at) for x in rows["height"]]
        rows["spend"] = [x and x * (1 + at) for x in rows["spend"]]
        parts.append(pa.table(rows | {"shop": pa.array([shop] * count, pa.string())}))
    rows = pa.concat_tables(parts)
    order = np.random.default_rng(seed).permutation(len(rows))
    return rows.take(order).append_column("id", pa.array(range(len(rows))))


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


def coarse_rows(seed, classes=2, count=300):
    """Few distinct rows, so that most scores are tied."""
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.arange(count) ** 2 % 7 % classes)
    return {
        "a": [f"v{code}" for code in codes + rng.integers(0, 3, count)],
        "b": (rng.random(count) < (codes + 1) / (classes + 1)).tolist(),
        "w": rng.uniform(0.1, 3, count).tolist(),
        "y": [f"c{code}" for code in codes],
    }
