"""The same rows mean the same, whatever holds them."""

import datetime
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import sqlnb
from tests.support.checks import assert_close, assert_same, refusal
from tests.support.rows import mixed_rows
from tests.support.tables import catalog, column, create, probabilities

ROWS = mixed_rows(count=90).drop_columns("tags")


def saved(file):
    def save(db):
        db.sql(f"copy t to '{file}'")
        return file

    return save


def view(db):
    db.sql("create view v as from t")
    return "v"


def glob(db):
    db.sql("copy (from t limit 40) to 'part1.parquet'")
    db.sql("copy (from t offset 40) to 'part2.parquet'")
    return "part*.parquet"


SOURCES = {
    "view": view,
    "relation": lambda db: db.sql("from t"),
    "foreign relation": lambda db: duckdb.from_arrow(ROWS),
    "glob": glob,
    **{file: saved(file) for file in ("r.csv", "r.csv.gz", "r.parquet", "r.json")},
    "pandas": lambda db: ROWS.to_pandas(),
    "pandas on arrow": lambda db: ROWS.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": lambda db: pl.from_arrow(ROWS),
    "lazy polars": lambda db: pl.from_arrow(ROWS).lazy(),
    "arrow": lambda db: ROWS,
    "arrow stream": lambda db: ROWS.to_reader(7),
    "dict": lambda db: ROWS.to_pydict(),
    "dicts": lambda db: ROWS.to_pylist(),
}


@pytest.fixture(scope="module")
def of_a_table():
    """The conditionals of a model that a table trained, and its scores."""
    with sqlnb.connect() as db:
        model = db.fit("m", create(db, "t", ROWS), "y")
        yield model.conditionals, model.predict(ROWS, keep=["spend"])


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_trains_and_scores_alike(db, of_a_table, source, empty_folder):
    conditionals, reference = of_a_table
    create(db, "t", ROWS)
    model = db.fit("m", SOURCES[source](db), "y")
    assert_same(model.conditionals, conditionals)
    db.sql("drop view if exists v")
    result = model.predict(SOURCES[source](db), keep=["spend"])
    if source == "view":
        result, reference = result.order("2, 3"), reference.order("2, 3")
    assert_same(result, reference)


@pytest.mark.parametrize("preserve", [True, False])
def test_many_rows_keep_their_order(db, tmp_path, preserve):
    db.sql(f"set threads = 4; set preserve_insertion_order = {preserve}")
    model = db.fit("m", {"x": ["up", "down"], "y": ["a", "b"]}, "y", kinds={"x": "text"})
    frame = pd.DataFrame({"at": np.arange(260_000), "x": ["up", "new", None, "down"] * 65_000})
    frame.to_parquet(tmp_path / "rows.parquet", row_group_size=20_000)
    for source in (frame, tmp_path / "rows.parquet"):
        assert model.predict(source).df()["at"].is_monotonic_increasing


def test_results_outlive_their_frames_and_each_other(db, mixed):
    before = catalog(db)
    results = [mixed.predict(mixed_rows(count=count).to_pandas()) for count in (3, 5)]
    assert [len(result.fetchall()) for result in results * 2] == [3, 5, 3, 5]
    assert catalog(db) == before


def test_a_result_can_be_a_source(db, textbook):
    scored = textbook.predict(db.sql("from customers"), probabilities=False)
    second = db.fit("second", scored, "prediction", features=["age"])
    assert len(second.predict(scored, keep=["age"]).fetchall()) == 14


def test_a_changing_view_is_read_once(db):
    db.sql("create view v as select random() < 0.5 as x, random() < 0.5 as y from range(2000)")
    model = db.fit("m", "v", "y")
    totals = model.conditionals.aggregate("class, sum(n)").order("class").fetchall()
    assert totals == model.priors.project("class, n").fetchall()


def test_pandas_types_keep_their_meaning(db):
    frame = pd.DataFrame(
        {
            "category": pd.Categorical(["u", "v"] * 2),
            "cut": pd.cut([1, 9, 1, 9], [0, 5, 10]),
            "nullable": pd.array([1, 2, 1, None], dtype="Int64"),
            "zoned": pd.to_datetime(["2024-01-01", "2024-06-01"] * 2, utc=True),
            "decimal": [Decimal("1.5"), Decimal("2.25")] * 2,
            "wait": [datetime.timedelta(1), datetime.timedelta(2)] * 2,
            7: np.array([1, 2] * 2, dtype="float32"),
            "y": pd.Categorical([10, 20] * 2),
        },
        index=[3, 3, 1, 0],
    )
    untouched = frame.copy()
    model = db.fit("m", frame, "y")
    assert min(column(model.features, "importance")) > 0
    assert column(model.predict(frame), "prediction") == [10, 20, 10, 20]
    pd.testing.assert_frame_equal(frame, untouched)


def test_big_integers_beside_a_gap_stay_distinct(db):
    rows = [{"x": 2**53 + 1, "y": "a"}, {"x": 2**53, "y": "b"}, {"y": "b"}]
    model = db.fit("m", rows, "y", numeric="categorical")
    assert set(column(model.conditionals, "value")) == {str(2**53), str(2**53 + 1)}


def test_late_values_in_a_column_of_objects_are_read_as_they_are(db):
    model = db.fit("m", {"x": [1, 1.5], "y": ["a", "b"]}, "y", numeric="categorical")
    for early in (1, None):
        result = model.predict({"x": [early] * 4999 + [1.5, early]})
        assert column(result, "prediction")[-2] == "b"


def test_columns_match_by_name_in_any_order_or_case(db, mixed):
    rows = mixed_rows(count=9)
    shuffled = pa.table({name.upper(): rows[name] for name in reversed(rows.column_names)})
    assert_close(probabilities(mixed.predict(shuffled)), probabilities(mixed.predict(rows)))


def test_a_name_of_both_a_table_and_a_file_is_refused(db, empty_folder):
    create(db, "rows.csv", {"x": ["u", "v"], "y": ["a", "b"]})
    (empty_folder / "rows.csv").write_text("x,y\nu,c\nv,d\n")
    assert "both a table and a file" in refusal(db.fit, "m", "rows.csv", "y")
    assert column(db.fit("m", "./rows.csv", "y").priors, "class") == ["c", "d"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("select * from customers", "never SQL"),
        ("custmers", "Did you mean 'customers'?"),
        ("absent.csv", "absent.csv"),
        ("", "name"),
        (None, "not a source"),
        (np.zeros((2, 2)), "not a source"),
        (pd.Series([1]), "not a source"),
        ([1, 2], "dict"),
        ([], "empty"),
        ({}, "empty"),
        ({"x": [1, 2], "y": [1]}, "length"),
        ({"x": [1], "X": [1], "y": [1]}, "'X'"),
        (pa.table([[1], [1]], names=["y", "y"]), "'y'"),
    ],
)
def test_what_is_not_a_source_is_refused(db, source, cause):
    create(db, "customers", "select 1 as y")
    assert cause in refusal(db.fit, "m", source, "y")
