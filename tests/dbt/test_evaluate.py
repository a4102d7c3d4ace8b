"""sqlnb.evaluate and the generic test sqlnb.metric, under real dbt."""

import shutil

import pytest

import sqlnb
from tests.support.checks import assert_same

MODEL, ROWS = "ref('churn')", "ref('customers')"
DECISION = {"costs": {"yes": 3}, "min_confidence": 0.4, "top_k": 2, "positive": "no"}
# By model: its rows, how it is materialized, the table it shows, and its options.
EVALUATIONS = {
    "as_table": (ROWS, "table", "summary", {}),
    "as_view": (ROWS, "view", "summary", {}),
    "decided_table": (ROWS, "table", "summary", DECISION),
    "decided_view": (ROWS, "view", "summary", DECISION),
    "of_ephemeral": ("ref('passing')", "table", "confusion", {"threshold": 0.3, "weight": "id"}),
    "per_table": (ROWS, "table", "summary", {"per": "plan"}),
    "per_view": (ROWS, "view", "summary", {"per": "age"}),
    "per_ephemeral": ("ref('passing')", "table", "summary", {"per": "plan"}),
    "lift": (ROWS, "table", "lift", {"weight": "id", "per": "plan"}),
}
# Evaluations of a model that lacks the segment of some rows.
SEGMENTED = {
    "segmented_table": (ROWS, "table"),
    "segmented_view": (ROWS, "view"),
    "segmented_ephemeral": ("ref('passing')", "table"),
}
# By test: its arguments, and what becomes of it.
BOUNDS = {
    "over_the_floor": ({"metric": "accuracy", "at_least": 0.7}, "pass"),
    "under_the_floor": ({"metric": "auc", "at_least": 0.99}, "fail"),
    "under_the_ceiling": ({"metric": "log_loss", "at_most": 1}, "pass"),
    "over_the_ceiling": ({"metric": "brier", "at_most": 0.01}, "fail"),
    "decided": ({"metric": "recall", "at_least": 1, "threshold": {"yes": 0}}, "pass"),
    "for_each": ({"metric": "accuracy", "at_least": 0.7, "per": "age"}, "fail"),
    "undefined": ({"metric": "accuracy", "at_least": 0, "min_confidence": 1}, "fail"),
    "wrong_way": ({"metric": "log_loss", "at_least": 0.1}, "error"),
    "no_such_metric": ({"metric": "acuracy", "at_least": 0.1}, "error"),
}
# By model: the arguments of `promoted`, how it is materialized, and what it fails with.
PROMOTIONS = {
    "by_ephemeral": (f"{MODEL}, ref('passing'), 'recall', 1, threshold=0", "table", None),
    "too_lossy": (f"{MODEL}, {ROWS}, 'log_loss', at_most=0.1", "table", "must be at most 0.1"),
    "uneven": (f"{MODEL}, {ROWS}, 'accuracy', 0.7, per='age'", "table", "its accuracy for age "),
    "unjudged": (f"{MODEL}, '(from customers limit 0)', 'auc', 0.5", "table", "no rows to eval"),
    "hollow": (f"'(from ' ~ {MODEL} ~ ' limit 0)', {ROWS}, 'auc', 0.5", "table", "is empty"),
    "unkept": (f"{MODEL}, {ROWS}, 'auc', 0.5", "view", "Use materialized='table'"),
}


@pytest.fixture(scope="module")
def project(example):
    project = example()
    project.write(
        "models/passing.sql", "{{ config(materialized='ephemeral') }} from {{ ref('customers') }}"
    )
    for name, (rows, materialized, detail, options) in EVALUATIONS.items():
        call = f"sqlnb.evaluate({MODEL}, {rows}, '{detail}', **{options})"
        project.add_model(name, call, materialized)
    project.add_model("paying", f"""'from ' ~ {ROWS} ~ " where plan <> 'basic'" """)
    project.add_model("plans", "sqlnb.fit(ref('paying'), 'churned', by='plan', features=['note'])")
    for name, (rows, materialized) in SEGMENTED.items():
        project.add_model(name, f"sqlnb.evaluate(ref('plans'), {rows}, per='plan')", materialized)
    for name, (arguments, materialized, _) in PROMOTIONS.items():
        project.add_model(name, f"sqlnb.promoted({arguments})", materialized)
    project.add_model("bounded", f"'from ' ~ {MODEL}")
    tests = [
        {"sqlnb.metric": {"name": name, "arguments": {"source": ROWS, **arguments}}}
        for name, (arguments, _) in BOUNDS.items()
    ]
    project.write("models/bounds.yml", {"models": [{"name": "bounded", "data_tests": tests}]})
    project.dbt("compile", "--select", "as_table", "as_view")
    project.dbt("build", "--exclude", "churn_incremental", "scores", succeeds=False)
    return project


@pytest.mark.parametrize("name", EVALUATIONS)
def test_equals_python(project, name):
    *_, detail, options = EVALUATIONS[name]
    with sqlnb.connect(project.database) as db:
        expected = db.model("churn").evaluate("customers", **options)
        assert_same(db.sql(f"from {name}"), getattr(expected, detail))


def test_a_segmented_model_equals_python(project):
    assert "199 rows got no result" in project.printed
    with sqlnb.connect(project.database) as db:
        expected = db.model("plans").evaluate("customers", per="plan")
        assert expected.unknown_segment_rows == 199
        for name in SEGMENTED:
            assert_same(db.sql(f"from {name}"), expected.summary)


def test_a_metric_out_of_bounds_fails_the_build(project):
    statuses = {name: project.outcomes[name].status for name in BOUNDS}
    assert statuses == {name: status for name, (_, status) in BOUNDS.items()}, project.printed
    assert "give its bound as at_most" in project.printed


@pytest.mark.parametrize("name", PROMOTIONS)
def test_only_a_candidate_that_passes_is_promoted(project, name):
    if problem := PROMOTIONS[name][2]:
        assert problem in project.outcomes[name].message
    else:
        assert project.rows(f"from {name} order by all") == project.rows("from churn order by all")


def test_a_dry_run_passes(project, new_example):
    twin = new_example()
    shutil.copytree(project.folder, twin.folder, symlinks=True, dirs_exist_ok=True)
    twin.dbt("build", "--empty", "--select", "as_table", "as_view", "over_the_floor")
    assert twin.rows("from as_table") == []
