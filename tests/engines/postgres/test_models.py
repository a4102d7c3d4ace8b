"""Stored models on PostgreSQL: their names, views, grants, readers and writers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import sqlnb
from tests.support.checks import assert_same_rows
from tests.support.postgres import cell, fit, is_public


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


def test_a_feature_is_found_by_the_start_of_its_name(pg, db, client):
    name = "n" * 70
    rows = {name: ["u", "v", "u"], "label": ["a", "b", "b"]}
    theirs = db.fit("cut", rows, "label")
    ours = theirs.copy_to(pg)
    client.execute(f"create view later as select 'w'::text as {name}, 'a'::text as label")
    later = {name: ["w"], "label": ["a"]}

    assert_same_rows(ours.update("later").conditionals, theirs.update(later).conditionals)
    assert_same_rows(ours.drift("later"), theirs.drift(later))
    assert_same_rows(ours.explain("later", keep=[]), theirs.explain(later, keep=[]))
