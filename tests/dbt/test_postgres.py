"""The package on dbt-postgres, against Python on DuckDB."""

import pytest

import sqlnb
from tests.support import EXAMPLES, watermarks
from tests.support.checks import assert_same_cells, assert_same_rows

MODEL, OLD, NEW = "ref('churn')", "ref('customers')", "ref('new_customers')"
SCORING = f"sqlnb.predict({MODEL}, {NEW}, keep=['id'], probabilities=['yes'], top_k=2)"
BOTH_WAYS = {
    "scored": SCORING,
    "reasons": f"sqlnb.explain({MODEL}, {NEW}, top=2, keep=['id'])",
    "judged": f"sqlnb.evaluate({MODEL}, {OLD}, threshold=0.3)",
    "moved": f"sqlnb.drift({MODEL}, {NEW})",
}
TABLES = {
    "doubled": f"sqlnb.merge([{MODEL}, {MODEL}])",
    "grown": f"sqlnb.updated({MODEL}, {OLD})",
    "shrunk": f"sqlnb.forget(ref('grown'), '(select * from ' ~ {OLD} ~ ')')",
    "allowed": SCORING.replace(NEW, "ref('private')"),
    "ranked": f"sqlnb.features({MODEL})",
    "leaky": f"sqlnb.fit('(select churned, churned as twin from ' ~ {OLD} ~ ')', 'churned')",
}
# One for each type of watermark, and one without.
CASES = {name: watermarks.CASES[name] for name in ("same_day", "digits", "replaced", "unmarked")}
ONLY_YES = f'"(select * from " ~ {OLD} ~ " where churned = \'yes\')"'
MISTAKES = {
    "unseen": (f"sqlnb.predict({MODEL}, ref('passing'))", "Materialize it as a view or a table"),
    "lonely": (f"sqlnb.fit({ONLY_YES}, label='churned')", "has only one class"),
    "keyless": (f"sqlnb.predict({MODEL}, {NEW}, new_by='age')", "The key 'age' is NULL"),
    "weak": (f"sqlnb.promoted({MODEL}, {OLD}, 'auc', at_least=0.99)", "its auc is 0."),
}


@pytest.fixture(scope="module")
def project(example, postgres_url):
    pytest.importorskip("dbt.adapters.postgres")
    from psycopg.conninfo import conninfo_to_dict

    project = example()
    project.use(type="postgres", port=5432, schema="built", **conninfo_to_dict(postgres_url))
    for name, call in BOTH_WAYS.items():
        project.add_model(f"{name}_table", call)
        project.add_model(f"{name}_view", call, "view")
    for name, call in TABLES.items():
        project.add_model(name, call)
    columns = (EXAMPLES / "new_customers.csv").read_text().splitlines()[0]
    grants = ["revoke all on {{ this }} from current_user"]
    grants.append(f"grant select ({columns}) on {{{{ this }}}} to current_user")
    project.add_model("private", f"'select *, 1 as secret from ' ~ {NEW}", post_hook=grants)
    numbered = "select id, id % 7 as x, id % 300 as y from generate_series(1, 900) as id"
    project.add_model("numbered", repr(numbered))
    project.add_model("many", "sqlnb.fit(ref('numbered'), 'y', features=['x'])")
    many = "ref('many'), ref('numbered'), top_k=4"
    project.add_model("many_scored", f"sqlnb.predict({many}, keep=['id'])")
    project.add_model("many_judged", f"sqlnb.evaluate({many})")
    project.add_model("following", SCORING.replace(MODEL, "ref('churn_incremental')"), "view")
    settings = "select current_setting('jit') as jit from ({{ %s }}) as scored limit 1"
    project.write("models/planned.sql", "{{ config(materialized='table') }}" + settings % SCORING)
    bound = {"source": OLD, "metric": "accuracy", "at_least": 0.6}
    checked = {"name": "doubled", "data_tests": [{"sqlnb.metric": {"arguments": bound}}]}
    project.write("models/checks.yml", {"version": 2, "models": [checked]})
    with sqlnb.connect(postgres_url) as db:
        db.sql("create schema built")
        for name, case in CASES.items():
            watermarks.set_up(project, db, name, case, "built")
    project.dbt("build")
    assert "The label is nearly given away by 'twin'." in project.printed
    return project


@pytest.fixture(scope="module")
def built(project, postgres_url):
    with sqlnb.connect(postgres_url) as db:
        yield db


@pytest.fixture(scope="module")
def reference(built):
    """The model that Python fits on DuckDB, from the rows that dbt seeded."""
    with sqlnb.connect() as db:
        rows = built.sql("select * from built.customers").df()
        yield db.fit("churn", rows, "churned", exclude=["id"])


def newcomers(built):
    return built.sql("select * from built.new_customers order by id").df()


def expected_scores(built, model):
    return model.predict(newcomers(built), keep=["id"], probabilities=["yes"], top_k=2)


def test_a_model_is_that_of_python_and_works_there(built, reference):
    assert_same_rows(built.sql("table built.churn_priors"), reference.priors)
    assert_same_rows(built.sql("table built.churn_conditionals"), reference.conditionals)
    assert_same_rows(built.model("built.churn").features, reference.features)


@pytest.mark.parametrize("kind", ["table", "view"])
def test_scores_reasons_and_metrics(built, reference, kind):
    assert_same_rows(built.sql(f"table built.scored_{kind}"), expected_scores(built, reference))
    reasons = reference.explain(newcomers(built), top=2, keep=["id"])
    assert_same_rows(built.sql(f"table built.reasons_{kind}"), reasons)
    judged = reference.evaluate(built.sql("table built.customers").df(), threshold=0.3)
    assert_same_rows(built.sql(f"table built.judged_{kind}"), judged.summary)


def test_more_classes_than_the_wide_form_has_columns_for(built):
    rows = built.sql("table built.numbered").df()
    with sqlnb.connect() as db:
        model = db.fit("many", rows, "y", features=["x"])
        scores = model.predict(rows, keep=["id"], probabilities=False, top_k=4)
        assert_same_rows(built.sql("table built.many_scored"), scores)
        judged = built.sql("select accuracy, log_loss from built.many_judged")
        assert_same_rows(judged, model.evaluate(rows).summary.select("accuracy, log_loss"))


def test_grants_on_columns_are_enough(built, reference):
    assert_same_rows(built.sql("table built.allowed"), expected_scores(built, reference))


def test_a_table_is_built_with_our_settings(built):
    assert built.sql("table built.planned").fetchall() == [("off",)]


def test_changed_models(built, reference):
    assert_same_rows(built.model("built.shrunk").priors, reference.priors)
    twice = [(name, 2 * n, p, bias) for name, n, p, bias in reference.priors.fetchall()]
    for name in ("doubled", "grown"):
        assert_same_cells(built.model(f"built.{name}").priors.fetchall(), twice)


def test_features_and_drift(built, reference):
    assert_same_rows(built.sql("table built.ranked"), reference.features)
    for kind in ("table", "view"):
        assert_same_rows(built.sql(f"table built.moved_{kind}"), reference.drift(newcomers(built)))


@pytest.fixture(scope="module")
def second_run(project, built):
    """Gives the rows that the view `following` had before it."""
    before = built.sql("table built.following").fetchall()
    for name, case in CASES.items():
        watermarks.change(built, name, case.changes, "built")
    project.write("models/passing.sql", "{{ config(materialized='ephemeral') }} select 1")
    for name, (call, _) in MISTAKES.items():
        project.add_model(name, call)
    built.sql("""
        create table built.later as select * from built.customers where churned = 'yes';
        update built.later set id = id + 100000;
        insert into built.customers select * from built.later;
        update built.scores set id = null where id = 401
    """)
    try:
        selected = ["churn_incremental", "scores", "tag:marked", *MISTAKES]
        project.dbt("run", "--select", *selected, succeeds=False)
    finally:
        built.sql("delete from built.customers where id > 100000")
    return before


def test_a_view_follows_an_incremental_model(built, second_run):
    model = built.model("built.churn_incremental")
    assert sum(n for _, n, *_ in model.priors.fetchall()) == 550
    assert built.sql("table built.following").fetchall() != second_run
    assert_same_rows(built.sql("table built.following"), expected_scores(built, model))


@pytest.mark.parametrize("name", CASES)
def test_an_added_row_is_counted_once_or_the_run_fails(project, built, second_run, name):
    found = watermarks.outcome(project, built, name, "built")
    watermarks.assert_outcome(found, CASES[name].outcome)


def test_only_rows_with_new_keys_are_scored_and_by_one_join(project, built, second_run):
    keys = built.sql("select id from built.scores order by id").fetchall()
    assert keys == [(401,), (402,), (403,), (404,), (405,), (None,)]
    assert "Anti Join" in str(built.sql(f"explain {project.compiled('scores')}").fetchall())


@pytest.mark.parametrize("name", MISTAKES)
def test_mistakes_are_named(project, second_run, name):
    assert MISTAKES[name][1] in project.outcomes[name].message


def test_a_dry_run_keeps_the_model(project, built):
    project.dbt("run", "--empty", "--select", "churn_candidate", "grown")
    for name, rows in {"churn_candidate": 400, "grown": 800}.items():
        assert sum(n for _, n, *_ in built.model(f"built.{name}").priors.fetchall()) == rows
