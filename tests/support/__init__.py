"""Seeded data, and ways to compare results."""

import csv
import datetime
import os
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import sqlnb
from sqlnb.macros import quoted

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
TEXTBOOK = list(csv.DictReader((EXAMPLES / "buys_computer.csv").read_text().splitlines()))
NEW_CUSTOMER = {"age": "<=30", "income": "medium", "student": "yes", "credit_rating": "fair"}
WORDS = [f"{start}{end}" for start in ("ba", "ko", "mi", "su", "te") for end in "dlnprstx"]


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


def create(db, name, rows):
    """Stores a query, an Arrow table, a dict of lists or a list of dicts. Returns `name`."""
    connection = db.engine.connection
    if isinstance(rows, str):
        connection.execute(f"create or replace table {quoted(name)} as {rows}")
        return name
    connection.register(
        "given", pa.Table.from_pylist(rows) if type(rows) is list else pa.table(rows)
    )
    connection.execute(f"create or replace table {quoted(name)} as from given")
    connection.unregister("given")
    return name


def column(relation, name):
    return [cell for (cell,) in relation.project(quoted(name)).fetchall()]


def probabilities(relation):
    """The p_ columns, as an array with a row for each row."""
    wanted = [at for at, name in enumerate(relation.columns) if name.startswith("p_")]
    assert wanted
    return np.array([[row[at] for at in wanted] for row in relation.fetchall()], dtype=float)


def assert_close(actual, expected):
    """Equal to 1e-9, with the same shape and no NaN."""
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9, equal_nan=False)


def assert_same(actual, expected):
    """Two relations have the same columns, and the same rows in the same order, to 1e-9."""
    assert actual.columns == expected.columns
    ours, theirs = actual.fetchall(), expected.fetchall()
    assert len(ours) == len(theirs) > 0
    for our_row, their_row in zip(ours, theirs, strict=True):
        assert list(our_row) == [
            pytest.approx(cell, rel=1e-9, abs=1e-9) if isinstance(cell, float) else cell
            for cell in their_row
        ]


def catalog(db):
    """Every table and view, temporary ones too."""
    query = "select table_catalog, table_schema, table_name from information_schema.tables"
    return sorted(db.engine.connection.sql(query).fetchall())


def refusal(call, *args, **options):
    """The message with which a call is refused, which must be one line."""
    with pytest.raises(sqlnb.Error) as caught:
        call(*args, **options)
    message = str(caught.value)
    assert "\n" not in message
    assert "nb__" not in message
    return message


def unavailable(reason):
    """Skips a test that lacks a program, except in CI, which must have them all."""
    (pytest.fail if os.environ.get("SQLNB_REQUIRE_ENGINES") else pytest.skip)(reason)
