"""Models and results as tables: where they go, whose they are, and what is left behind."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pandas as pd
import pytest

import sqlnb
from tests.support import EXAMPLES
from tests.support.checks import assert_same, refusal
from tests.support.rows import NEW_CUSTOMER, TEXTBOOK, mixed_rows
from tests.support.tables import catalog, column, create

LABEL = "buys_computer"


def names(db):
    return [name for _, _, name in catalog(db)]


def test_a_model_is_a_table_and_two_views(db, textbook):
    assert names(db) == ["buys", "buys_conditionals", "buys_priors", "customers"]
    assert db.models() == ["buys"]
    assert db.model("BUYS").label == LABEL
    db.drop("buys")
    assert (names(db), db.models()) == (["customers"], [])
    assert "no model" in refusal(textbook.predict, "customers")


def test_copying_the_table_copies_the_model(db, mixed, tmp_path):
    db.sql(f"copy (from m order by hash(m)) to '{tmp_path}/m.parquet'")
    with sqlnb.connect() as other:
        other.sql(f"create table copied as from '{tmp_path}/m.parquet'")
        assert_same(other.model("copied").predict(mixed_rows(1)), mixed.predict(mixed_rows(1)))
        other.drop("copied")
        assert catalog(other) == []


def test_a_model_holds_only_counts_that_are_not_zero(db, textbook):
    counts = db.sql("select count(*), min(row_count) from buys where part = 'count'")
    assert counts.fetchall() == [(19, 1)]


def test_a_refit_reaches_handles_and_views_but_not_earlier_results(db, mixed):
    def results():
        return [
            *(mixed.predict(source).order("all") for source in ("fresh", mixed_rows(2))),
            mixed.priors,
            mixed.conditionals,
            mixed.features,
        ]

    earlier = results()
    copies = [result.df() for result in results()]
    db.fit("m", mixed_rows(5, classes=2), "y")
    assert mixed.predict("fresh").columns[-1] == "p_c01"
    assert column(db.sql("from m_priors"), "class") == ["c00", "c01"]
    db.drop("m")
    for result, copy in zip(earlier, copies, strict=True):
        pd.testing.assert_frame_equal(result.df(), copy, rtol=1e-9)


@pytest.mark.parametrize(
    "statement",
    [
        "create table m as select 1 as mine",
        "create view m as select 1 as mine",
        "create temp table m as select 1 as mine",
        "create table M_Priors as select 1 as mine",
        "create view m_conditionals as select 1 as mine",
    ],
)
def test_a_name_that_belongs_to_something_else_is_refused(db, statement):
    db.sql(statement)
    before = catalog(db)
    assert "Choose another name" in refusal(db.fit, "m", TEXTBOOK, LABEL)
    assert "model" in refusal(db.drop, "m")
    assert "model" in refusal(db.model, "m")
    assert catalog(db) == before
    assert db.sql(f"from {before[0][2]}").fetchall() == [(1,)]


def test_drop_spares_a_view_that_the_user_replaced(db, textbook):
    db.sql("create or replace view buys_priors as select 1 as mine")
    db.drop("buys")
    assert names(db) == ["buys_priors", "customers"]


def test_models_in_schemas_and_attached_databases_stay_apart(db):
    db.sql("create schema s; attach ':memory:' as other; create schema other.deep")
    places = ["m", "other.deep.m", "other.main.m", "s.m"]
    for count, name in enumerate(places, start=5):
        db.fit(name, TEXTBOOK[:count], LABEL)
    assert db.models() == places
    for count, name in enumerate(places, start=5):
        assert sum(column(db.sql(f"from {name}_priors"), "n")) == count
        assert sum(column(db.model(name).priors, "n")) == count
        db.drop(name)
    assert catalog(db) == []
    assert "Create the schema" in refusal(db.fit, "nowhere.m", TEXTBOOK, LABEL)


def test_a_file_can_be_reopened_renamed_and_attached(db, tmp_path):
    with sqlnb.connect(tmp_path / "first.duckdb") as writer:
        expected = writer.fit("m", TEXTBOOK, LABEL).predict(NEW_CUSTOMER).fetchall()
    file = (tmp_path / "first.duckdb").rename(tmp_path / "second.duckdb")
    with sqlnb.connect(file, read_only=True) as reader:
        model = reader.model("m")
        assert model.predict(EXAMPLES / "new_customer.csv").fetchall() == expected
        assert "read-only" in refusal(reader.fit, "n", TEXTBOOK, LABEL)
        assert "read-only" in refusal(reader.drop, "m")
        assert "read-only" in refusal(model.predict, NEW_CUSTOMER, into="scores")
    db.sql(f"attach '{file}' as shop (read_only)")
    assert db.model("shop.m").predict(NEW_CUSTOMER).fetchall() == expected
    assert column(db.sql("from shop.m_priors"), "n") == [5, 9]


def test_what_cannot_be_opened_is_refused(tmp_path):
    assert "no database" in refusal(sqlnb.connect, tmp_path / "absent.duckdb", read_only=True)
    assert "absent" in refusal(sqlnb.connect, tmp_path / "absent" / "shop.duckdb")
    assert "int" in refusal(sqlnb.connect, 5)
    assert list(tmp_path.iterdir()) == []


def test_a_borrowed_connection_stays_the_callers():
    settings = "select name, value from duckdb_settings() order by name"
    with duckdb.connect() as connection:
        connection.execute("create schema mine; use mine; set threads = 1")
        before = connection.sql(settings).fetchall()
        with sqlnb.connect(connection) as db:
            model = db.fit("m", EXAMPLES / "buys_computer.csv", LABEL)
            model.predict(NEW_CUSTOMER, into="scores")
        assert connection.sql(settings).fetchall() == before
        assert column(connection.sql("from mine.scores"), "prediction") == ["yes"]
        assert "closed" in refusal(model.predict, NEW_CUSTOMER)


@pytest.mark.parametrize(("ending", "models"), [("commit", ["m"]), ("rollback", [])])
def test_the_callers_transaction_decides(ending, models):
    with duckdb.connect() as connection, sqlnb.connect(connection) as db:
        connection.begin()
        create(db, "t", TEXTBOOK)
        model = db.fit("m", "t", LABEL)
        refusal(db.fit, "m", TEXTBOOK[:2], LABEL)
        refusal(db.fit, "m", "t", LABEL, priors={"yes": 1})
        refusal(db.model, "absent")
        refusal(model.predict, NEW_CUSTOMER | {"age": 5})
        dropped = db.fit("dropped", "t", LABEL)
        db.drop("dropped")
        refusal(dropped.predict, "t")
        assert column(model.predict(NEW_CUSTOMER), "prediction") == ["yes"]
        connection.execute(ending)
        assert db.models() == models


def test_threads_may_share_a_database(db):
    def fit(count):
        return db.fit(f"m{count}", TEXTBOOK[:count], LABEL)

    with ThreadPoolExecutor(3) as pool:
        models = list(pool.map(fit, [5, 6, 7]))
    assert [sum(column(model.priors, "n")) for model in models] == [5, 6, 7]


def test_into_writes_replaces_and_appends(db, textbook):
    assert len(textbook.predict("customers", into="scores").fetchall()) == 14
    assert "replace" in refusal(textbook.predict, "customers", into="scores")
    assert len(textbook.predict("customers", into="scores", append=True).fetchall()) == 28
    assert "'p_no'" in refusal(
        textbook.predict, "customers", into="scores", append=True, probabilities=["yes"]
    )
    refusal(textbook.predict, {"age": "<=30"}, into="scores", replace=True)
    assert len(db.sql("from scores").fetchall()) == 28
    textbook.predict(NEW_CUSTOMER, into="scores", replace=True)
    assert column(db.sql("from scores"), "prediction") == ["yes"]
    assert len(textbook.predict("customers", into="customers", replace=True).fetchall()) == 14


def test_into_never_replaces_a_model_or_a_view(db, textbook):
    assert "is a model" in refusal(textbook.predict, "customers", into="buys", replace=True)
    assert "is a view" in refusal(textbook.predict, "customers", into="buys_priors", replace=True)
    assert "either" in refusal(textbook.predict, "customers", "s", replace=True, append=True)
    assert "into" in refusal(textbook.predict, "customers", append=True)


def test_to_sql_needs_no_model_and_reads_the_table_as_it_is_then(db, textbook):
    query = textbook.to_sql("customers")
    assert "table or view" in refusal(textbook.to_sql, TEXTBOOK)
    db.drop("buys")
    create(db, "customers", [NEW_CUSTOMER | {LABEL: "?"}])
    assert column(db.sql(query), "confidence") == [pytest.approx(0.8045, abs=5e-5)]


def test_to_sql_names_the_values_of_each_list_in_a_comment_that_they_cannot_end(db):
    values = ["a\n, 1 as planted", "b\r--", "c\u2028*/"]
    create(db, "t", [{"x\ny": value, "y": at % 2} for at, value in enumerate(values * 2)])
    model = db.fit("m", "t", "y")
    query = model.to_sql("t")
    assert "-- 'x?y': unseen, NULL, 'a?, 1 as planted', 'b?--', 'c???'\n" in query
    assert_same(db.sql(query), model.predict("t"))


def test_to_sql_runs_where_the_table_is_a_view(db, mixed):
    query = mixed.to_sql("fresh")
    db.sql("alter table fresh rename to stored; create view fresh as from stored")
    assert_same(db.sql(query).order("all"), mixed.predict("stored").order("all"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("delete from buys", "empty"),
        ("delete from buys where value = 'high'", "damaged"),
        ("insert into buys from buys", "damaged"),
        ("update buys set n = -1 where value = 'high'", "damaged"),
        ("update buys set number = 'nan' where value = 'alpha'", "damaged"),
        ("update buys set detail = 'magic' where value = 'kind'", "damaged"),
        ("update buys set number = 99 where value = 'format'", "newer"),
        ("alter table buys drop column m2", "m2"),
    ],
)
def test_a_damaged_model_is_refused(db, textbook, damage, cause):
    db.sql(damage)
    assert cause in refusal(db.model, "buys")
    assert cause in refusal(textbook.predict, "customers")


def test_a_forgotten_class_leaves_no_trace_in_an_enum(db):
    labels = "unnest(['a', 'a', 'b', 'secret']::enum('secret', 'b', 'a')[])"
    create(db, "t", f"select unnest(['u', 'v', 'u', 'v']) as x, {labels} as y")
    rest = db.sql("from t where y <> 'secret'")
    assert "secret" not in db.fit("unused", rest, "y").to_sql("t", keep=[])
    db.drop("unused")

    model = db.fit("m", "t", "y").forget(db.sql("from t limit 1"))
    assert model.priors.types[0].id == "enum"
    model.forget(db.sql("from t where y = 'secret'")).update(rest)
    with sqlnb.connect() as other:
        results = [model.predict("t", keep=[]), model.explain("t"), model.copy_to(other).priors]
        shown = [(result.types, result.fetchall()) for result in results]
    shown += db.sql("from duckdb_columns() where table_name like 'm%' and not internal").fetchall()
    assert "secret" not in f"{shown} {model.to_sql('t', keep=[])}"
    assert column(model.priors, "class") == ["a", "b"]
