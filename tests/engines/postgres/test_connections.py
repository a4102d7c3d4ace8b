"""Connections to PostgreSQL: interrupted, read-only, refused or lost."""

import os
import signal
import subprocess
import threading
import time
import traceback
from pathlib import Path

import pytest

import sqlnb
from tests.support import servers
from tests.support.checks import assert_same_cells
from tests.support.postgres import WEATHER, cell, fit
from tests.support.programs import needing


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

    with needing(servers.postgres()) as url:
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
    client.execute(f"select pg_terminate_backend({pg.engine.connection.info.backend_pid}, 60000)")
    for _ in range(2):
        with pytest.raises(sqlnb.Error, match="connection"):
            model.predict("weather")
