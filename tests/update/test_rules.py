"""Labels, sources, refusals and transactions of update, forget and merge."""

import datetime
from concurrent.futures import ThreadPoolExecutor

import duckdb
import numpy as np
import pandas as pd
import pytest

import sqlnb
from tests.support import EXAMPLES
from tests.support.checks import assert_same, refusal
from tests.support.command import printed
from tests.support.rows import CUSTOMERS
from tests.support.tables import catalog, column, create
from tests.support.updating import assert_same_model, refused_unchanged, stored

ROWS = {"x": ["u", "u", "v", None, "v", "w"], "y": ["a", "a", "a", "b", "b", "b"]}


@pytest.fixture
def model(db):
    return db.fit("m", create(db, "t", ROWS), "y")


def labelled(db, type, *labels):
    return db.sql(f"select 'u' as x, cast(unnest({list(labels)}) as {type}) as y")


@pytest.mark.parametrize(
    ("old_type", "old", "new_type", "new", "type", "classes"),
    [
        ("enum('b', 'a')", "ab", "varchar", "a", "ENUM('b', 'a')", "ab"),
        ("enum('b', 'a')", "ab", "varchar", "c", "VARCHAR", "abc"),
        ("enum('b', 'a')", "ab", "enum('a', 'b', 'c')", "c", "ENUM('a', 'b', 'c')", "abc"),
        ("enum('b', 'a')", "ab", "enum('c')", "c", "VARCHAR", "abc"),
        ("tinyint", [2, 10], "double", [2, 3], "TINYINT", [2, 3, 10]),
        ("tinyint", [2, 10], "bigint", [300], "BIGINT", [2, 10, 300]),
        ("integer", [1, 2], "double", [1.5], "DOUBLE", [1, 1.5, 2]),
    ],
)
def test_the_label_keeps_its_type_while_it_can(db, old_type, old, new_type, new, type, classes):
    model = db.fit("m", labelled(db, old_type, *old), "y", kinds={"x": "categorical"})
    db.fit("other", labelled(db, old_type, *old), "y", kinds={"x": "categorical"})
    model.update(labelled(db, new_type, *new))
    for changed in (model.priors, db.sql("from m_priors"), db.merge("all", ["other", "m"]).priors):
        assert str(changed.types[0]) == type
        assert sorted(column(changed, "class")) == list(classes)
    assert column(model.forget(labelled(db, new_type, *new)).priors, "class") == list(old)


def test_date_labels_take_timestamps(db):
    model = db.fit("m", labelled(db, "date", "2024-01-01", "2024-01-02"), "y")
    model.update(labelled(db, "timestamp", "2024-01-02"))
    assert model.priors.fetchall()[1][:2] == (datetime.date(2024, 1, 2), 2)


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ({"x": ["u"], "y": [1]}, "'y' is of type BIGINT, but the model learned it as text"),
        ({"x": [1], "y": ["a"]}, "'x' is of type BIGINT"),
        ({"x": ["u"]}, "no column 'y' to use as the label"),
        ({"y": ["a"]}, "needs the column 'x'"),
        ("nowhere", "no table, view or file"),
    ],
)
def test_rows_that_do_not_fit(db, model, rows, says):
    assert says in refused_unchanged(db, model.update, rows)


def test_empty_and_unlabelled_batches_change_nothing(db, mixed, caplog):
    create(db, "before", "from m")
    mixed.update(db.sql("from train limit 0")).forget(db.sql("from train limit 0"))
    mixed.update(db.sql("select * replace (null as y) from train limit 3"))
    assert "Left out 3 rows with no 'y'" in caplog.text
    assert_same_model(db, "m", "before")


def test_one_row_of_gaps_with_names_in_another_case(db, mixed):
    create(db, "before", "from m")
    row = {name.upper(): None for name in db.sql("from train").columns} | {"Y": "c00"}
    assert column(mixed.update(row).priors, "n") == [101, 100, 100]
    mixed.forget(row)
    assert_same_model(db, "m", "before")


@pytest.mark.parametrize(
    ("x", "y", "says"),
    [
        (["w"], ["a"], "'w' in 'x' in the class 'a' below zero"),
        (["u"] * 3, ["a"] * 3, "'u' in 'x' in the class 'a' below zero"),
        (["u"], ["c"], "rows in the class 'c' below zero"),
        ([None], ["a"], "rows without 'x' in the class 'a' below zero"),
        (["u", "u", "v"], ["a"] * 3, "only one class"),
        (ROWS["x"], ROWS["y"], "no class"),
    ],
)
def test_forget_refuses(db, model, x, y, says):
    assert says in refused_unchanged(db, model.forget, {"x": x, "y": y})


@pytest.mark.parametrize(
    ("options", "cells", "foreign"),
    [
        ({"kinds": {"x": "binned"}}, [1, 2, 3], 2.5),
        ({"bins": {"x": [5]}}, [1, 2, 3], 6),
        ({"kinds": {"x": "gaussian"}}, [1, 2, 3], 50),
        ({"kinds": {"x": "gaussian"}}, [1, 2, 3], None),
        ({"kinds": {"x": "text"}}, ["a b", "a", "a"], "b b"),
        ({"kinds": {"x": "text"}}, ["a b", None, None], "a"),
        ({"kinds": {"x": "text"}, "text_model": "bernoulli"}, ["a b", "a", "a"], "b"),
    ],
)
def test_no_kind_goes_below_zero(db, options, cells, foreign):
    model = db.fit("m", {"x": cells * 2, "y": list("aaabbb")}, "y", **options)
    assert "below zero" in refused_unchanged(db, model.forget, {"x": foreign, "y": "a"})


def test_weights(db):
    rows = {"x": list("uuuvvv"), "y": list("aaaabb"), "w": [0.1, 0.2, 0.3, 1, 1e15, 0.7]}
    model = db.fit("m", rows, "y", weight="w")
    for call, row, says in [
        (model.forget, {"x": "v", "y": "a", "w": 0.5}, "values and weight"),
        (model.forget, {"x": "u", "y": "a", "w": 0.7}, "below zero"),
        (model.forget, {"x": "v", "y": "b", "w": 1e15}, "Refit"),
        (model.update, {"x": "v", "y": "b", "w": -1}, "negative"),
        (model.update, {"x": "v", "y": "b"}, "the weight"),
    ]:
        assert says in refused_unchanged(db, call, row)
    for weight in (0.3, 0.1, 0.2):
        model.forget({"x": "u", "y": "a", "w": weight})
    assert set(column(model.conditionals, "value")) == {"v"}


def gaussian(db, *outliers):
    x = [*np.random.default_rng(0).normal(100, 10, 200), *outliers]
    rows = pd.DataFrame({"x": x, "y": ["a", "b"] * 100 + ["a"] * len(outliers)})
    return db.fit("m", rows, "y", numeric="gaussian"), rows


def test_forget_refuses_to_destroy_a_variance(db):
    model, _ = gaussian(db, 1e10)
    message = refused_unchanged(db, model.forget, {"x": 1e10, "y": "a"})
    assert "variance of 'x'" in message and "Refit" in message


def test_a_variance_cannot_be_worn_away_in_steps(db):
    model, _ = gaussian(db, 1e10, 1e8, 1e6, 1e4)
    model.forget({"x": 1e10, "y": "a"}).update({"x": 100, "y": "a"})
    assert "Refit" in refused_unchanged(db, model.forget, {"x": 1e8, "y": "a"})


@pytest.mark.parametrize("left", [[7.1], [7.1] * 3, [7.1, 9.3]])
def test_a_class_may_be_left_with_little_or_no_spread(db, left):
    model, rows = gaussian(db, *left)
    model.forget(rows[:200:2])
    fresh = db.fit("fresh", rows.drop(range(0, 200, 2)), "y", numeric="gaussian")
    assert_same(model.conditionals, fresh.conditionals)


def test_a_gaussian_that_never_varies_can_be_forgotten(db):
    weights = np.random.default_rng(0).uniform(0.1, 3, 60)
    rows = pd.DataFrame({"flat": 0.1, "step": [0.3, 0.7] * 30, "w": weights, "y": ["a", "b"] * 30})
    options = {"numeric": "gaussian", "weight": "w"}
    db.fit("m", rows[:31], "y", **options).update(rows[31:]).forget(rows[9:])
    db.fit("fresh", rows[:9], "y", **options)
    assert_same_model(db, "m", "fresh")


def test_given_priors(db):
    rows = {"x": list("uvuvw"), "y": list("aabbc")}
    model = db.fit("m", rows, "y", priors={"a": 0.2, "b": 0.6, "c": 0.2})
    assert "new class 'd'" in refused_unchanged(db, model.update, {"x": "u", "y": "d"})
    model.forget({"x": "w", "y": "c"})
    assert column(model.priors, "p") == pytest.approx([0.25, 0.75])
    assert not {"c", "w"} & {cell for row in stored(db, "m") for cell in row}


@pytest.mark.parametrize(
    ("ours", "theirs", "says"),
    [
        ({}, {"alpha": 2}, "differ in alpha: 1 in 'a', and 2 in 'b'"),
        ({}, {"weight": "w"}, "weight: none in 'a', and 'w' in 'b'"),
        ({}, {"kinds": {"n": "gaussian"}}, "the kind of 'n': binned in 'a', and gaussian in 'b'"),
        ({"exclude": ["n", "w"]}, {}, "the kind of 'n': none in 'a'"),
        ({"bins": {"n": [1]}}, {"bins": {"n": [2]}}, "the bins of 'n': [1.0] in 'a', and [2.0]"),
        ({"priors": {"a": 0.5, "b": 0.5}}, {"priors": {"a": 0.1, "b": 0.9}}, "the prior of 'a'"),
        ({}, {"tune": True}, "'b' is tuned"),
    ],
)
def test_merge_names_the_difference(db, ours, theirs, says):
    create(db, "t", "select 'u' x, range % 5 n, 1 w, ['a', 'b'][range % 2 + 1] y from range(40)")
    db.fit("a", "t", "y", **{"exclude": ["w"]} | ours)
    db.fit("b", "t", "y", **{"exclude": ["w"]} | theirs)
    assert says in refusal(db.merge, "m", ["a", "b"])
    assert db.models() == ["a", "b"]


def test_merge_checks_its_arguments(db, model):
    assert "at least one" in refusal(db.merge, "n", [])
    assert "as a list" in refusal(db.merge, "n", "m")
    assert "no model named 'z'" in refusal(db.merge, "n", ["m", "z"])
    assert "not a model" in refusal(db.merge, "t", ["m"])
    db.fit("numbered", {"x": list("uuvv"), "y": [1, 2, 1, 2]}, "y")
    assert "label's type: text in 'm', and number" in refusal(db.merge, "n", ["m", "numbered"])


def test_merge_takes_other_databases_and_column_orders(db, mixed):
    create(db, "rest", "select y, tags, * exclude (y, tags) from fresh")
    with sqlnb.connect() as other:
        shard = other.fit("m", db.sql("from rest"), "y", kinds={"height": "gaussian"})
        db.merge("merged", [mixed, shard])
    mixed.update("rest")
    assert_same_model(db, "merged", "m")


def test_a_file_is_read_as_fit_read_it(db, tmp_path):
    header, *lines = (EXAMPLES / "customers.csv").read_text().splitlines(keepends=True)
    (tmp_path / "old.csv").write_text("".join([header, *lines[:-2]]))
    (tmp_path / "new.csv").write_text("".join([header, *lines[-2:]]))
    model = db.fit("m", tmp_path / "old.csv", "churned")
    create(db, "before", "from m")
    db.fit("fresh", CUSTOMERS, "churned")
    tables = catalog(db)
    model.update(tmp_path / "new.csv")
    assert_same_model(db, "m", "fresh")
    model.forget(tmp_path / "new.csv")
    assert_same_model(db, "m", "before")
    assert catalog(db) == tables


def test_a_view_is_read_once(db, model):
    db.sql("create sequence s")
    db.sql("create view v as select 'n' || nextval('s') as x, 'a' as y from range(3)")
    model.update("v")
    assert set(column(model.conditionals, "value")) == {"n1", "n2", "n3", "u", "v", "w"}


def test_a_model_from_plain_sql(db, mixed):
    db.sql("create table s as from nb_fit('train', 'y', kinds := {'height': 'gaussian'})")
    db.merge("twice", ["s", "m"]).forget("train")
    assert_same_model(db, "twice", "m")
    db.model("s").update("fresh")
    mixed.update("fresh")
    assert_same_model(db, "s", "m")


def test_models_that_cannot_be_written(db, model):
    db.sql("create view v as from m")
    assert "is a view" in refusal(db.model("v").update, "t")
    with sqlnb.connect(db.engine.connection, read_only=True) as reader:
        assert "read-only" in refusal(reader.model("m").forget, "t")


def test_temporary_models_and_earlier_results(db, model):
    db.sql('create temp table "a copy" as from m')
    copy = db.model("a copy")
    earlier = copy.priors
    assert column(copy.update("t").priors, "n") == [6, 6]
    assert column(earlier, "n") == [3, 3]
    assert ("temp", "main", "a copy") in catalog(db)


def test_the_callers_transaction_survives_a_refusal_and_can_roll_back(db, model):
    before = stored(db, "m")
    db.engine.connection.begin()
    refusal(model.forget, {"x": "w", "y": "a"})
    assert column(model.update("t").priors, "n") == [6, 6]
    db.engine.connection.rollback()
    assert stored(db, "m") == before


def test_threads_all_count(model):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(model.update, ["t"] * 4))
    assert column(model.priors, "n") == [15, 15]


@pytest.mark.parametrize("commits_first", [True, False])
def test_an_update_never_overwrites_another_connections(db, model, commits_first):
    with db.engine.connection.cursor() as cursor, sqlnb.connect(cursor) as other:
        cursor.begin()
        late = other.model("m")
        first, second = (model, late) if commits_first else (late, model)
        first.update("t")
        assert "Another connection changed the model 'm'" in refusal(second.update, "t")
        cursor.rollback() if commits_first else cursor.commit()
    assert column(model.priors, "n") == [6, 6]


def test_the_command_line(empty_folder):
    with sqlnb.connect("sqlnb.duckdb") as db:
        db.fit("m", CUSTOMERS, "churned")
    printed("update", "m", CUSTOMERS)
    printed("merge", "all", "m", "m")
    printed("forget", "all", CUSTOMERS)
    with duckdb.connect("sqlnb.duckdb") as connection:
        assert connection.sql("select sum(n) from all_priors").fetchall() == [(1200,)]


def test_merge_warns_of_doubling_and_never_overwrites_one_model_with_another(db, caplog):
    for name in "ab":
        db.fit(name, {"x": ["u", "v"], "y": [name, "z"]}, "y")
    db.merge("both", ["a", "a"])
    assert "named twice" in caplog.text
    with pytest.raises(sqlnb.Error, match="among the models"):
        db.merge("a", ["b"])
    assert db.model("a").priors.project("class").fetchall() == [("a",), ("z",)]
