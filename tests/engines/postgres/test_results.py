"""Results on PostgreSQL: tables that are replaced, and rows that are read later."""

import gc

import pytest

import sqlnb
from tests.support.checks import assert_same_cells
from tests.support.postgres import cell, fit, is_public

TEMP_TABLES = (
    "select count(*) from pg_class where relnamespace = pg_my_temp_schema() and relkind = 'r'"
)


def test_replaced_results_keep_their_views_indexes_and_grants(pg, client):
    model = fit(pg)
    model.predict("weather", into="scores")
    client.execute("grant select on scores to public")
    model.predict("weather", into="scores", keep=["id", "sky"], replace=True)
    client.execute("create index by_id on scores (id); create view mine as table scores")
    model.predict("scores", into="scores", keep=["id", "sky"], replace=True)
    model.predict("weather", into="scores", keep=["sky", "id"], append=True)

    assert cell(client, "select sum(id) from mine") == 90 * 91
    assert is_public(client, "scores") and cell(client, "select to_regclass('by_id')")
    with pytest.raises(sqlnb.Error, match=r"with other columns: view mine"):
        model.predict("weather", into="scores", replace=True)


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ("alter table scores enable row level security", "row-level security"),
        (
            """create table whole (like scores) partition by list (id);
            alter table whole attach partition scores default""",
            "partition",
        ),
        ("create table child () inherits (scores)", "child table"),
    ],
)
def test_a_replaced_result_keeps_its_security_and_its_family(pg, client, setup, reason):
    model, state = fit(pg), "select oid from pg_class where oid = to_regclass('scores')"
    model.predict("weather", into="scores", keep=["id"])
    client.execute(setup)
    before = cell(client, state)

    model.predict("weather", into="scores", keep=["id"], replace=True)
    with pytest.raises(sqlnb.Error, match=reason):
        model.predict("weather", into="scores", replace=True)
    assert (cell(client, state), cell(client, "select count(*) from scores")) == (before, 90)


def test_what_is_remade_gains_no_default_privileges(pg, client):
    fit(pg).predict("weather", into="scores")
    client.execute("alter default privileges in schema own grant select on tables to public")
    model = fit(pg, source=pg.sql("select id % 2 as label, sky from weather"))
    model.predict("weather", into="scores", replace=True)

    assert not is_public(client, "scores") and not is_public(client, "m_priors")


def test_an_append_leaves_columns_with_defaults_to_the_server(pg, client):
    client.execute("create table log (entry serial, id int, prediction text, confidence float8)")
    fit(pg).predict("weather", into="log", keep=["id"], probabilities=False, append=True)
    assert cell(client, "select count(distinct entry) from log") == 90


def test_a_result_runs_when_it_is_read_with_the_model_as_it_was(pg, client):
    model = fit(pg, kinds={"sky": "text"})
    expected = [model.predict("weather").fetchall(), model.explain("weather").fetchall()]
    client.execute("create table later as table weather limit 0")
    results = [model.predict("later"), model.explain("later")]
    pg.drop("m")
    client.execute("insert into later table weather")

    for result, rows in zip(results, expected, strict=True):
        assert_same_cells(result.fetchall(), rows)


def test_rows_stream_while_other_calls_run(pg):
    rows = iter(pg.sql("select i from generate_series(1, 25000) as i; "))
    assert next(rows) == (1,)
    assert repr(pg.sql("select generate_series(1, 99) as i")).split()[-2:] == ["10", "..."]
    assert fit(pg).predict({"sky": "sky0"}).fetchone()[1] == "rain"
    assert sum(i for (i,) in rows) == 25000 * 25001 // 2 - 1
    assert pg.sql("select count(*) from pg_cursors").fetchall() == [(0,)]


def test_uploaded_rows_last_as_long_as_their_results(pg):
    model = fit(pg)
    first = model.predict([{"sky": "sky0"}, {"sky": "sky3"}], keep=["sky"], probabilities=False)
    second = model.predict(first, keep=[])
    del first
    gc.collect()
    assert list(second.df().prediction) == ["rain", "sun"]
    del second
    gc.collect()
    pg.models()
    assert pg.sql(TEMP_TABLES).fetchall() == [(0,)]


def test_an_uploaded_list_may_be_empty(pg):
    rows = {"sky": ["sky0"] * 3, "tags": [[], None, ["a", None]]}
    assert [row[0] for row in fit(pg).predict(rows, keep=["tags"]).fetchall()] == rows["tags"]
