"""A role that may read only some columns of a table gets what it would of those alone."""

import pytest

from tests.support.checks import assert_same_rows, refusal
from tests.support.postgres import cell, fit

OPTIONS = {"exclude": ["id"], "kinds": {"note": "text"}}


@pytest.fixture
def granted(client):
    """An owner that revokes its own privileges is held to them like any other role."""
    client.execute("""
        create table whole as select *, sky || ' and ' || id % 4 as note from weather;
        create table part as select label as secret, * from whole;
        create view part_view as select label as secret, * from whole;
        create table each as select * from whole;
        revoke all on part, part_view, each from current_user;
        grant select (id, label, sky, heat, note) on part, part_view, each to current_user
    """)


@pytest.mark.parametrize("source", ["part", "each"])
def test_every_verb(pg, granted, source):
    def results(table):
        model = pg.fit(f"of_{table}", table, "label", **OPTIONS)
        yield model.conditionals
        yield model.predict(table)
        yield pg.sql(model.to_sql(table))
        yield model.explain(table, top=1)
        yield model.evaluate(table).summary
        yield model.drift(table)
        yield model.update(table).priors
        yield model.forget(table).priors
        yield pg.cross_validate(table, "label", folds=2, features=["sky"]).summary

    for ours, theirs in zip(results(source), results("whole"), strict=True):
        assert_same_rows(ours, theirs)


@pytest.mark.parametrize("source", ["part", "part_view"])
def test_a_withheld_column_can_be_excluded_and_is_never_taken_for_empty(pg, granted, source):
    options = {"exclude": ["id", "note", "heat"], "tune": True}
    expected = pg.fit("m", "whole", "label", **options).conditionals
    options["exclude"].append("secret")
    assert_same_rows(pg.fit("m", source, "label", **options).conditionals, expected)

    assert "no column 'secret'" in refusal(fit, pg, source=source, features=["secret"])
    model = fit(pg, source=pg.sql("select sky as secret, label from whole"), features=None)
    for verb in (model.predict, model.update, model.drift):
        assert "secret" in refusal(verb, source)


def test_a_model_that_is_granted_by_its_columns(pg, client):
    expected = fit(pg).predict("weather").fetchall()
    columns = ", ".join(pg.sql("select * from m").columns)
    client.execute(f"revoke all on m from current_user; grant select ({columns}) on m to public")
    assert "m" in pg.models()
    assert pg.model("m").predict("weather").fetchall() == expected


def test_replaced_results_keep_the_grants_on_their_columns(pg, client):
    model = fit(pg)
    model.predict("weather", into="scores")
    client.execute("grant select (prediction) on scores to public")
    model.predict("weather", into="scores", replace=True)
    assert cell(client, "select has_column_privilege('public', 'scores', 'prediction', 'select')")
