"""Bad input is refused in one line that names the cause, and changes nothing."""

import math
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import sqlnb
from tests.support.checks import refusal
from tests.support.tables import catalog, column, create

ROWS = {
    "colour": ["red", "blue", "red", "blue"],
    "size": [1.0, 2.0, 1.0, 3.0],
    "tags": [["a"], ["b"], [], None],
    "label": ["yes", "no", "yes", "no"],
}


@pytest.fixture(scope="module")
def db():
    with sqlnb.connect() as database:
        database.fit("m", create(database, "t", ROWS), "label")
        yield database


@pytest.fixture(autouse=True)
def nothing_changes(db):
    before = catalog(db), db.sql("from m").fetchall()
    yield
    assert (catalog(db), db.sql("from m").fetchall()) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"label": "lable"}, "Did you mean 'label'?"),
        ({"label": None}, "label"),
        ({"label": "tags"}, "one plain value"),
        ({"features": ["color"]}, "Did you mean 'colour'?"),
        ({"exclude": ["color"]}, "Did you mean 'colour'?"),
        ({"kinds": {"color": "text"}}, "Did you mean 'colour'?"),
        ({"bins": {"sise": [1]}}, "Did you mean 'size'?"),
        ({"weight": "sise"}, "Did you mean 'size'?"),
        ({"alhpa": 1}, "Did you mean 'alpha'?"),
        ({"features": []}, "No column"),
        ({"features": 3}, "list"),
        ({"features": [3]}, "'3'"),
        ({"features": ["label"]}, "label"),
        ({"kinds": ["size"]}, "dictionary"),
        ({"kinds": {"size": "normal"}}, "gaussian"),
        ({"kinds": {"colour": "gaussian"}}, "'colour'"),
        ({"kinds": {"size": "gaussian"}, "bins": {"size": [1]}}, "has bins"),
        ({"bins": {"size": [2, 1]}}, "rising"),
        ({"bins": {"size": [1, math.nan]}}, "finite"),
        ({"bins": {"size": 5}}, "list"),
        ({"bins": {"colour": [1]}}, "'colour'"),
        *(({"alpha": alpha}, "alpha") for alpha in (-1, math.nan, math.inf, "1", True)),
        ({"numeric": "text"}, "binned"),
        ({"missing": "drop"}, "skip"),
        ({"text_model": "tfidf"}, "multinomial"),
        ({"ngrams": 0}, "ngrams"),
        ({"ngrams": (1, 2)}, "ngrams"),
        ({"min_count": 1.5}, "whole"),
        ({"priors": "equal"}, "uniform"),
        ({"priors": np.array([0.5, 0.5])}, "dictionary"),
        ({"priors": {"yes": 0.5, "no": 0.6}}, "add up to 1"),
        ({"priors": {"yes": 1.5, "no": -0.5}}, "from 0 to 1"),
        ({"priors": {"yes": 1}}, "'no'"),
        ({"priors": {"yes": 0.5, "no": 0.25, "maybe": 0.25}}, "'maybe'"),
        ({"weight": "colour"}, "numbers"),
        ({"weight": "label"}, "'label'"),
        ({"delimiter": ";"}, "file"),
    ],
    ids=str,
)
def test_bad_options(db, options, cause):
    assert cause in refusal(db.fit, "m", "t", **{"label": "label"} | options)


@pytest.mark.parametrize(
    ("query", "options", "cause"),
    [
        ("from t limit 0", {}, "no rows"),
        ("select colour, null::varchar as label from t", {}, "no rows"),
        ("from t where label = 'yes'", {}, "only one class"),
        ("select label from t", {}, "No column"),
        ("select range as id, range % 2 as label from range(9)", {}, "identifier"),
        ("select range % 2 as x, range as label from range(99)", {}, "nearly every row"),
        ("select 1 as x, range % 10001 as label from range(30000)", {}, "limit"),
        ("select map {'a': -1} as x, label from t", {}, "negative"),
        ("select *, size - 2 as w from t", {"weight": "w"}, "negative"),
        ("select *, nullif(size, 3) as w from t", {"weight": "w"}, "NULL"),
        ("select *, 'nan'::double as w from t", {"weight": "w"}, "finite"),
        ("select *, 0 as w from t", {"weight": "w"}, "no class"),
        ("select *, (label = 'yes')::integer as w from t", {"weight": "w"}, "only one class"),
        ("select colour::integer as x, label from t", {}, "convert"),
    ],
)
def test_bad_rows(db, query, options, cause):
    assert cause in refusal(db.fit, "m", db.sql(query), "label", **options)


@pytest.mark.parametrize(
    ("query", "options", "cause"),
    [
        ("select size, tags from t", {}, "'colour'"),
        ("select colour as color, size, tags from t", {}, "Did you mean 'color'?"),
        ("select * replace (1 as colour) from t", {}, "'colour'"),
        ("select * replace ('big' as size) from t", {}, "'size'"),
        ("select * replace (current_date as size) from t", {}, "'size'"),
        ("select * replace ('a' as tags) from t", {}, "'tags'"),
        ("from t", {"keep": ["color"]}, "Did you mean 'colour'?"),
        ("from t", {"keep": ["size", "size"]}, "keep"),
        ("from t", {"probabilities": ["yess"]}, "Did you mean 'yes'?"),
        ("from t", {"probabilities": [math.inf]}, "not a class"),
        ("from t", {"probabilities": 2}, "list"),
        ("from t", {"kep": []}, "Did you mean 'keep'?"),
    ],
)
def test_scoring_checks_its_input_at_once(db, query, options, cause):
    model = db.model("m")
    assert cause in refusal(model.predict, db.sql(query), **options)
    assert cause in refusal(model.predict, db.sql(query), into="scores", **options)


@pytest.mark.parametrize("name", ["", None, 5, "a\0b", "a.b.c.d", "main.", "a\nb.c"])
def test_bad_names(db, name):
    assert refusal(db.fit, name, "t", "label")
    assert refusal(db.model, name)
    assert refusal(db.drop, name)


def test_bad_sql(db):
    assert "nowhere" in refusal(db.sql, "from nowhere")
    assert "syntax" in refusal(db.sql, "selec 1")


def test_numpy_values_are_good_options():
    with sqlnb.connect() as db:
        rows = ROWS | {"label": [1, 0, 1, 0]}
        options = {
            "features": np.array(["size"]),
            "alpha": np.float32(0.5),
            "min_count": np.int64(1),
            "bins": {"size": np.array([1, 2])},
            "priors": dict(zip(np.arange(2), np.array([0.25, 0.75]), strict=True)),
        }
        result = db.fit("m", rows, "label", **options).predict(rows, probabilities=np.arange(2))
        assert column(result, "prediction") == [1, 0, 1, 0]


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("name", ["rows.csv", "rows.txt", "shop.sqlite"])
def test_a_data_file_is_not_a_database(tmp_path, monkeypatch, name, read_only):
    if name == "shop.sqlite":
        with closing(sqlite3.connect(tmp_path / name)) as other:
            other.execute("create table t (x)")
    else:
        (tmp_path / name).write_text("x,y\nu,a\nv,b\n")
    # DuckDB must not see it, or it would download an extension.
    monkeypatch.setattr("duckdb.connect", None)
    assert "not a DuckDB database" in refusal(sqlnb.connect, tmp_path / name, read_only)
