"""What PostgreSQL promises of stored models, results and connections."""

# ruff: noqa: F811
import gc
import os
import signal
import subprocess
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sqlnb
from tests.engines.postgres_support import (  # noqa: F401
    WEATHER,
    cell,
    client,
    fit,
    pg,
    psycopg,
    url,
)
from tests.engines.support import assert_same_cells, assert_same_rows
from tests.support import servers

pytestmark = pytest.mark.xdist_group("postgres")

TEMP_TABLES = (
    "select count(*) from pg_class where relnamespace = pg_my_temp_schema() and relkind = 'r'"
)


def is_public(client, name):
    return cell(client, f"select has_table_privilege('public', '{name}', 'select')")


def test_views_and_grants_outlast_a_refit_and_a_new_type_of_label(pg, client):
    fit(pg)
    client.execute("""
        grant select on m, m_priors to public;
        create view mine as select count(*) from m where part = 'class';
        create view numbered as select id % 4 as label, sky from weather
    """)
    fit(pg, alpha=2)
    fit(pg, source="numbered")

    assert cell(client, "table mine") == 4
    assert cell(client, "select sum(class) from m_priors") == 6
    assert [is_public(client, name) for name in ("m", "m_priors", "m_conditionals")] == [1, 1, 0]


@pytest.mark.parametrize("read", ["m", "m_priors"])
def test_a_view_that_needs_the_old_label_is_named(pg, client, read):
    before = fit(pg).priors.fetchall()
    client.execute(f"create view mine as select class from {read}")

    with pytest.raises(sqlnb.Error, match=r"label of 'm' from text to integer: .*view mine"):
        fit(pg, source=pg.sql("select id % 2 as label, sky from weather"))
    with pytest.raises(sqlnb.Error, match=r"Cannot drop .*view mine"):
        pg.drop("m")
    assert pg.model("m").priors.fetchall() == before


def test_readers_neither_wait_for_a_writer_nor_see_half_its_work(pg, url, client):
    fit(pg)
    client.execute("set lock_timeout = '2s'")
    with sqlnb.connect(url) as other:
        other.sql("set lock_timeout = '2s'")
        before = other.model("m").predict("weather").fetchall()
        pg.sql("begin")
        fit(pg, source=pg.sql("select * from weather where id < 20")).update("weather")

        assert cell(client, "select sum(n) from m_priors") == 90
        assert other.model("m").predict("weather").fetchall() == before
        assert pg.sql("show jit").fetchall() == [("on",)]
        pg.sql("commit")
        assert cell(client, "select sum(n) from m_priors") == 109


def test_a_call_keeps_to_one_model_while_another_replaces_it(pg, url, monkeypatch):
    model = fit(pg)
    expected = pg.model("m").predict("weather").fetchall()
    rows = pg.engine.rows

    def interleaved(query):
        if "nb__wanted" in query:
            with sqlnb.connect(url) as other:
                fit(other, features=["heat"], numeric="categorical")
        return rows(query)

    monkeypatch.setattr(pg.engine, "rows", interleaved)
    assert model.predict("weather").fetchall() == expected
    assert "heat" in dict(row[:2] for row in model.features.fetchall())


def test_first_fits_at_once_take_turns(pg, url):
    def fitted(_):
        with sqlnb.connect(url) as db:
            fit(db)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fitted, range(3)))
    assert [n for _, n, *_ in pg.model("m").priors.fetchall()] == [30, 60]


def test_a_mistake_leaves_the_users_transaction_usable(pg):
    pg.sql("begin; create view broken as select label, 1 / (id - 5) as sky from weather")
    with pytest.raises(sqlnb.Error, match="division by zero"):
        fit(pg, source="broken")
    fit(pg)
    pg.sql("rollback")
    assert "m" not in pg.models()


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


def test_ctrl_c_cancels_the_query(pg, client, request):
    # A job in the background starts with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    client.execute("create view slow as select label, sky || pg_sleep(60) as sky from weather")
    sleeping = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"

    def interrupt():
        while not cell(client, sleeping):
            time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        fit(pg, source="slow")
    assert cell(client, sleeping) == 0
    assert fit(pg).label == "label"


def test_read_only_refuses_the_users_own_writes_too(pg, url):
    expected = fit(pg).evaluate("weather").accuracy
    with sqlnb.connect(url, read_only=True) as db:
        assert db.model("m").evaluate("weather").accuracy == expected
        with pytest.raises(sqlnb.Error, match="read-only"):
            db.sql("delete from m")
        with pytest.raises(sqlnb.Error, match="read-only"):
            db.sql("select * from m for update").fetchall()


def test_a_standby_does_all_but_store():
    def read(db):
        model, frame = db.model("m"), {"sky": ["sky0", None], "heat": [1.5, 2.0]}
        judged = model.evaluate("weather")
        return [model.predict(frame), model.explain(frame), judged.summary, model.drift("weather")]

    try:
        with servers.postgres() as url:
            with sqlnb.connect(url) as db:
                db.sql(f"create table weather as {WEATHER}")
                fit(db, features=["sky", "heat"], kinds={"sky": "text"}, numeric="gaussian")
                expected = [result.fetchall() for result in read(db)]
                data = Path(db.engine.connection.info.host, "data")
            (data / "standby.signal").touch()
            restart = [servers.postgres_programs() / "pg_ctl", "restart", "-D", data, "-l", "log"]
            subprocess.run(restart, user=data.owner(), cwd=data, check=True, capture_output=True)

            with sqlnb.connect(url) as db:
                assert db.sql("select pg_is_in_recovery()").fetchall() == [(True,)]
                for result, rows in zip(read(db), expected, strict=True):
                    assert_same_cells(result.fetchall(), rows)
                with pytest.raises(sqlnb.Error, match="as a standby is"):
                    db.model("m").update("weather")
    except servers.Absent as absent:
        pytest.skip(str(absent))


def test_long_names_are_never_confused(pg, client):
    longest = "é" * 25
    fit(pg, longest)
    with pytest.raises(sqlnb.Error, match="63 bytes"):
        fit(pg, longest + "x")
    client.execute(f"create table {'t' * 63} as table weather")
    with pytest.raises(sqlnb.Error, match="no table"):
        fit(pg, source="t" * 64)

    model = fit(pg, source=pg.sql("select repeat('a', 70) || label as label, sky from weather"))
    with pytest.raises(sqlnb.Error, match="keep or probabilities"):
        model.predict("weather")
    one = model.predict("weather", keep=[], probabilities=["a" * 70 + "sun"])
    assert one.columns[-1] == "p_" + "a" * 61


def test_names_are_taken_as_spelled_and_then_in_lower_case(pg, client):
    client.execute("""create table "100%s" as select label as "%(y)s", sky as "%" from weather""")
    model = fit(pg, "Mine %", "100%s", "%(y)s", features=["%"])
    assert_same_rows(model.priors, fit(pg, "mine %", "OWN.Weather").priors)
    assert {"Mine %", "mine %"} <= set(pg.models())


@pytest.mark.parametrize(
    "written",
    [
        "analyst:hunter2@{host}/shop",
        "analyst@{host}/shop?password=hunter2",
        "analyst:hunter2%zz@{host}/shop",
        "analyst@{host}/shop?password=x&hunter2",
        "analyst:hunter2@{host}/shop?sslmode=never",
        "analyst:x@{host}:hunter2/shop",
        "analyst:x@%2Fhunter2@{host}/shop",
    ],
)
def test_no_error_holds_the_password(postgres_url, written):
    host = postgres_url.split("@")[1].split("/")[0]
    with pytest.raises(sqlnb.Error, match="Cannot connect") as caught:
        sqlnb.connect("postgresql://" + written.format(host=host))

    assert caught.value.__context__ is None
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_no_repr_holds_the_password(pg):
    model = fit(pg)
    shown = [pg, vars(pg.engine), vars(model), vars(model.predict("weather"))]
    assert servers.PASSWORD not in repr(shown)


def test_what_cannot_work_is_refused_and_leaves_the_connection_usable(pg):
    with pytest.raises(sqlnb.Error, match="differ only in case"):
        fit(pg, source=pg.sql('select label, sky, id as "SKY" from weather'), features=None)
    with pytest.raises(sqlnb.Error, match="cannot COPY"):
        pg.sql("copy weather to stdout")
    deleting = "with gone as (delete from weather returning id) select count(*) from gone"
    assert pg.sql(deleting).fetchall() == [(90,)]


def test_a_lost_connection_is_an_error(pg, client):
    model = fit(pg)
    client.execute(f"select pg_terminate_backend({pg.engine.connection.info.backend_pid}, 5000)")
    for _ in range(2):
        with pytest.raises(sqlnb.Error, match="connection"):
            model.predict("weather")
