"""Updating, forgetting and merging under real dbt."""

import sqlnb
from tests.support.updating import assert_same_model


def assert_same_models(project, *pairs):
    with sqlnb.connect(project.database) as db:
        for name, fresh in pairs:
            # Merging one model drops its watermark.
            db.merge("unmarked", [name])
            assert_same_model(db, "unmarked", fresh)
            db.drop("unmarked")


def test_the_incremental_model_counts_each_row_once(example):
    project = example()
    run = ("run", "--select", "churn", "churn_incremental")
    project.dbt("seed")
    project.rows("create table later as from customers where id > 250")
    project.rows("delete from customers where id > 250")
    project.dbt(*run, "--empty")
    project.dbt(*run)

    project.rows("update later set churned = 'paused' where id % 9 = 0")
    project.rows("insert into customers from later")
    for _ in range(2):
        project.dbt(*run)
        assert_same_models(project, ("churn_incremental", "churn"))

    project.dbt("run", "--select", "churn_incremental", "--empty")
    project.rows("insert into customers select * replace (null as id) from later limit 1")
    project.dbt("run", "--select", "churn_incremental", succeeds=False)
    assert "The watermark 'id' is NULL" in project.printed
    assert_same_models(project, ("churn_incremental", "churn"))


def test_update_forget_and_merge(example):
    project = example()
    for name, condition in {"early": "id <= 200", "late": "id > 200"}.items():
        project.write(f"models/{name}.sql", f"from {{{{ ref('customers') }}}} where {condition}")
        project.add_model(f"{name}_model", f"sqlnb.fit(ref('{name}'), 'churned', exclude=['id'])")
    project.add_model("grown", "sqlnb.updated(ref('early_model'), ref('late'))")
    project.add_model("grown_too", "sqlnb['update'](ref('late_model'), ref('early'))", "view")
    project.add_model("shrunk", "sqlnb.forget(ref('churn'), ref('late'))")
    project.add_model("merged", "sqlnb.merge([ref('early_model'), ref('late_model')])")
    project.dbt("compile")
    project.dbt("seed")
    project.dbt("run", "--empty")
    project.dbt("docs", "generate")
    project.dbt("run", "--select", "merged", succeeds=False)
    assert "early_model is empty. Fit it on rows first." in project.printed

    project.add_model("overdrawn", "sqlnb.forget(ref('early_model'), ref('late'))")
    call = "sqlnb.fit_incrementally(ref('customers'), 'churned', 'id')"
    project.add_model("appended", call, "incremental")
    project.dbt("run", succeeds=False)
    failures = {name: o.message for name, o in project.outcomes.items() if o.status != "success"}
    assert set(failures) == {"overdrawn", "appended"}
    assert "below zero" in failures["overdrawn"]
    assert "unique_key='part'" in failures["appended"]

    with sqlnb.connect(project.database) as db:
        db.sql("create table copied as from late_model")
        db.model("copied").update("early")
    fresh = [(name, "churn") for name in ("grown", "grown_too", "merged", "copied")]
    assert_same_models(project, ("shrunk", "early_model"), *fresh)
