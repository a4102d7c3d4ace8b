"""sqlnb.explain, and the scores of a tuned model, equal Python's in a table or a view."""

import pytest

import sqlnb
from tests.support.checks import assert_same
from tests.support.rows import entangled
from tests.support.tables import create

FRESH = "source('raw', 'fresh')"
# By dbt model: the model to explain, its rows, how it is materialized, and the options.
EXPLAINED = {
    "whole": ("mixed", FRESH, "table", {"prior": True}),
    "top_in_table": ("paired", FRESH, "table", {"top": 2, "keep": ["colour"]}),
    "top_in_view": ("paired", FRESH, "view", {"top": 2}),
    "of_ephemeral": ("mixed", "ref('passing')", "table", {"top": 1, "keep": ["colour"]}),
}
REFUSALS = {
    f"sqlnb.explain(source('raw', 'mixed'), {FRESH}, top=0)": "top must be",
    f"sqlnb.explain({FRESH}, {FRESH})": "'fresh' is not a sqlnb model",
    "sqlnb.explain(source('raw', 'mixed'), '(select 1 as id)')": "The model needs the column",
}


@pytest.fixture(scope="module")
def project(example):
    project = example()
    with sqlnb.connect(project.database) as db:
        db.sql("create schema raw; use raw")
        create(db, "train", entangled(0, 600))
        create(db, "fresh", entangled(1, 30))
        db.fit("mixed", "train", "y", text_model="bernoulli")
        db.fit(
            "paired",
            "train",
            "y",
            exclude=["note", "tags"],
            kinds={"height": "gaussian"},
            tune=True,
        )
    project.add_sources("raw", "fresh", "mixed", "paired")
    project.add_model("passing", f"'select * from ' ~ {FRESH}", "ephemeral")
    for name, (model, rows, materialized, options) in EXPLAINED.items():
        call = f"sqlnb.explain(source('raw', '{model}'), {rows}, **{options})"
        project.add_model(name, call, materialized)
    for at, call in enumerate(REFUSALS):
        project.add_model(f"refused{at}", call)
    call = f"sqlnb.predict(source('raw', 'paired'), {FRESH}, probabilities=['c00'])"
    for materialized in ("table", "view"):
        project.add_model(f"scored_{materialized}", call, materialized)
    refused = [f"refused{at}" for at in range(len(REFUSALS))]
    project.dbt("run", "--select", *EXPLAINED, "scored_*", *refused, succeeds=False)
    return project


@pytest.mark.parametrize("name", EXPLAINED)
def test_dbt_explains_as_python_does(project, name):
    assert project.outcomes[name].status == "success", project.printed
    model, _, _, options = EXPLAINED[name]
    order = '"row", feature, value, class'
    with sqlnb.connect(project.database) as db:
        expected = db.model(f"raw.{model}").explain("raw.fresh", **options)
        assert_same(db.sql(f"from {name}").order(order), expected.order(order))


@pytest.mark.parametrize("materialized", ["table", "view"])
def test_a_tuned_model_scores_the_same(project, materialized):
    with sqlnb.connect(project.database) as db:
        assert db.sql("from raw.paired where part = 'pairing'").fetchall()
        expected = db.model("raw.paired").predict("raw.fresh", probabilities=["c00"])
        assert_same(db.sql(f"from scored_{materialized}").order("all"), expected.order("all"))


def test_only_a_table_holds_the_model(project):
    assert "nb__for1" in project.compiled("top_in_table")
    assert "nb__for1" not in project.compiled("top_in_view")


def test_refusals(project):
    for at, expected in enumerate(REFUSALS.values()):
        assert expected in project.outcomes[f"refused{at}"].message
