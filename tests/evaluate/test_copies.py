"""Copies of a row share a fold, and rows that are equal by chance do not."""

import re

import numpy as np
import pandas as pd
import pytest

NOISE = {
    "numbers": lambda rng, n: {f"x{at}": rng.normal(size=n) for at in range(10)},
    "one number": lambda rng, n: {"x": rng.normal(size=n)},
    "categories": lambda rng, n: {f"x{at}": rng.integers(0, 40, n).astype(str) for at in range(4)},
    "two keys": lambda rng, n: {f"k{at}_id": rng.integers(0, 300, n) for at in range(2)},
    "few values": lambda rng, n: {f"x{at}": rng.integers(0, 12, n).astype(str) for at in range(3)},
    "text": lambda rng, n: {"x": [" ".join(map(str, w)) for w in rng.integers(0, 300, (n, 8))]},
}


@pytest.mark.parametrize(
    ("noise", "is_drawn"), [("numbers", False), *((noise, True) for noise in NOISE)]
)
def test_oversampled_noise_is_still_noise(db, caplog, noise, is_drawn):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(NOISE[noise](rng, 1100) | {"y": np.arange(1100) >= 1000})
    rare = rows[1000:].sample(900, replace=True, random_state=0) if is_drawn else [rows[1000:]] * 9
    rows = pd.concat([rows, rare] if is_drawn else [rows, *rare]).assign(id=range(2000))
    assert db.cross_validate(rows, "y", folds=3).auc == pytest.approx(0.5, abs=0.1)
    assert re.search(r"\b90\d of the rows are copies", caplog.text)


def few_values(rng):
    rows = pd.DataFrame(rng.integers(0, 4, (3000, 4)).astype(str), columns=list("abcd"))
    return rows.assign(y=rows["a"] == "0")


def merchants(rng):
    merchant = np.arange(3000) % 300
    return {
        "merchant": merchant.astype(str),
        "city": (merchant // 4).astype(str),
        "y": merchant % 2,
    }


def shops(rng):
    shop = rng.integers(0, 100, 3000)
    traits = {f"x{at}": rng.integers(0, 60, 100).astype(str)[shop] for at in range(4)}
    return traits | {"y": shop % 2 ^ (rng.random(3000) < 0.03)}


def idle_customers(rng):
    y = np.arange(3000) % 2
    return {f"x{at}": rng.normal(size=3000) * (y | (np.arange(3000) < 90)) for at in range(4)} | {
        "y": y
    }


@pytest.mark.parametrize("made", [few_values, merchants, shops, idle_customers])
def test_rows_that_recur_by_nature_are_dealt_apart(db, caplog, made):
    assert db.cross_validate(made(np.random.default_rng(0)), "y", folds=3).accuracy > 0.9
    assert "copies" not in caplog.text
