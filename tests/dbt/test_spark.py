"""The package on dbt-spark's session method, against Python on DuckDB."""

import pytest

import sqlnb
from tests.support.checks import assert_same_rows
from tests.support.engines import slow
from tests.support.servers import QUICK_SPARK, configured

MODEL, OLD, NEW = "ref('churn')", "ref('customers')", "ref('new_customers')"
SCORING = {"keep": ["id"], "probabilities": ["yes"], "top_k": 2}
UNBINNED = {"exclude": ["id"], "numeric": "gaussian"}
TABLES = {
    "unbinned": f"sqlnb.fit({OLD}, label='churned', **{UNBINNED})",
    "scored": f"sqlnb.predict({MODEL}, {NEW}, **{SCORING})",
}
# Each takes as long as all of the above.
FURTHER = {
    "reasons": f"sqlnb.explain({MODEL}, {NEW}, keep=['id'])",
    "strongest": f"sqlnb.explain({MODEL}, {NEW}, top=2, keep=['id'])",
    "judged": f"sqlnb.evaluate({MODEL}, {OLD}, threshold=0.3)",
    "grown": f"sqlnb.updated(ref('unbinned'), {OLD})",
    "doubled": "sqlnb.merge([ref('unbinned'), ref('unbinned')])",
    "shrunk": f"sqlnb.forget(ref('grown'), {OLD})",
}


@pytest.fixture(scope="module")
def project(example, spark_session):
    pytest.importorskip("dbt.adapters.spark")
    project = example()
    project.use(type="spark", method="session", host="unused", schema="built")
    for name, call in (TABLES | FURTHER).items():
        project.add_model(name, call)
    # The example promotes its model, which would make every test here wait for an evaluation.
    project.add_model("churn", f"sqlnb.fit({OLD}, label='churned', exclude=['id'])")
    project.add_model("following", TABLES["scored"], "view")
    project.add_model("binned_view", f"sqlnb.fit({OLD}, label='churned')", "view")
    selected = ["+scored", "+unbinned", "churn_priors"]
    escaped = {"spark.sql.parser.escapedStringLiterals": "true"}
    with configured(spark_session, QUICK_SPARK | escaped):
        project.dbt("build", "--select", *selected, "--exclude-resource-type", "test")
    return project


@pytest.fixture(scope="module")
def built(project, spark_session):
    return lambda name: spark_session.table(f"built.{name}")


@pytest.fixture(scope="module")
def local():
    with sqlnb.connect() as db:
        yield db


@pytest.fixture(scope="module")
def reference(built, local):
    return local.fit("churn", built("customers").toArrow(), "churned", exclude=["id"])


def test_models_are_those_of_python_and_work_there(built, local, reference, spark_session):
    unbinned = local.fit("unbinned", built("customers").toArrow(), "churned", **UNBINNED)
    assert_same_rows(built("churn_priors"), reference.priors)
    with sqlnb.connect(spark_session) as db:
        assert_same_rows(db.model("built.churn").conditionals, reference.conditionals)
        assert_same_rows(db.model("built.unbinned").conditionals, unbinned.conditionals)


def test_scores(built, reference):
    assert_same_rows(
        built("scored"), reference.predict(built("new_customers").toArrow(), **SCORING)
    )


def test_what_cannot_be_a_view_says_so(project):
    project.dbt("run", "--select", "binned_view", "following", succeeds=False)
    assert set(project.outcomes) == {"binned_view", "following"}
    for outcome in project.outcomes.values():
        assert "Use materialized='table'" in outcome.message


@slow
def test_the_other_macros(project, built, reference, spark_session):
    project.dbt("run", "--select", *FURTHER)
    old, new = built("customers").toArrow(), built("new_customers").toArrow()
    assert_same_rows(built("reasons"), reference.explain(new, keep=["id"]))
    assert_same_rows(built("strongest"), reference.explain(new, top=2, keep=["id"]))
    assert_same_rows(built("judged"), reference.evaluate(old, threshold=0.3).summary)
    with sqlnb.connect(spark_session) as db:
        grown, doubled, shrunk, unbinned = (
            db.model(f"built.{name}").conditionals
            for name in ("grown", "doubled", "shrunk", "unbinned")
        )
    assert_same_rows(grown, doubled)
    assert_same_rows(shrunk, unbinned)


@slow
def test_the_macros_for_production(project, built, spark_session):
    """dbt-spark drops a table before it builds the next, which must lose no model."""
    project.add_model("small", f"sqlnb.fit({OLD}, 'churned', features=['contract', 'plan'])")
    project.add_model("ranked", "sqlnb.features(ref('small'))")
    project.add_model("moved", f"sqlnb.drift(ref('small'), {NEW})")
    project.add_model("live", f"sqlnb.promoted(ref('small'), {OLD}, 'auc', var('floor', 0.5))")
    project.add_model("once", f"sqlnb.predict(ref('small'), {NEW}, new_by='id')", "incremental")
    project.dbt("run", "--select", "small+")
    project.dbt("run", "--select", "live", "once", "--vars", "floor: 1", succeeds=False)
    assert "not promoted" in project.outcomes["live"].message
    assert project.outcomes["once"].status == "success"
    project.dbt("run", "--empty", "--select", "small", "live")

    assert built("once").count() == 5
    assert_same_rows(built("live"), built("small"))
    with sqlnb.connect(spark_session) as db:
        model = db.model("built.small")
        assert_same_rows(built("ranked"), model.features)
        assert_same_rows(built("moved"), model.drift("built.new_customers"))
