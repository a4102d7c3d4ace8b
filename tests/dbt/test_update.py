"""Updating, forgetting and merging under real dbt."""

import shutil

import duckdb
import pytest

import sqlnb
from tests.support.updating import assert_same_model


def test_update_forget_and_merge(example):
    project = example()
    for name, condition in {"early": "id <= 200", "late": "id > 200"}.items():
        project.write(f"models/{name}.sql", f"from {{{{ ref('customers') }}}} where {condition}")
        project.add_model(f"{name}_model", f"sqlnb.fit(ref('{name}'), 'churned', exclude=['id'])")
    project.add_model("grown", "sqlnb.updated(ref('early_model'), ref('late'))")
    project.add_model("grown_too", "sqlnb['update'](ref('late_model'), ref('early'))", "view")
    project.add_model("shrunk", "sqlnb.forget(ref('whole'), ref('late'))")
    project.add_model("merged", "sqlnb.merge([ref('early_model'), ref('late_model')])")
    project.add_model("whole", "sqlnb.fit(ref('customers'), 'churned', exclude=['id'])")
    project.add_model("moved", "sqlnb.drift(ref('early_model'), ref('late'))")
    for model in project.folder.glob("models/*"):
        if model.stem.startswith(("churn", "scores", "models")):
            model.unlink()
    shutil.rmtree(project.folder / "tests")
    project.dbt("compile")
    project.dbt("build", "--empty")
    columns = project.rows("describe moved")
    project.dbt("docs", "generate")
    project.dbt("run", "--select", "merged", succeeds=False)
    assert "early_model is empty. Fit it on rows first." in project.printed

    project.add_model("overdrawn", "sqlnb.forget(ref('early_model'), ref('late'))")
    call = "sqlnb.fit_incrementally(ref('customers'), 'churned', 'id')"
    project.add_model("appended", call, "incremental")
    project.dbt("seed", "--full-refresh")
    project.dbt("run", succeeds=False)
    failures = {name: o.message for name, o in project.outcomes.items() if o.status != "success"}
    assert set(failures) == {"overdrawn", "appended"}
    assert "below zero" in failures["overdrawn"]
    assert "unique_key='part'" in failures["appended"]

    assert project.rows("describe moved") == columns

    project.dbt("run", "--empty", "--select", "grown", "shrunk", "merged")
    with sqlnb.connect(project.database) as db:
        db.sql("create table copied as from late_model")
        db.model("copied").update("early")
        assert_same_model(db, "shrunk", "early_model")
        for name in ("grown", "grown_too", "merged", "copied"):
            assert_same_model(db, name, "whole")

        db.model("late_model").update("late")
        assert db.sql("select sum(n) from grown_too where part = 'class'").fetchall() == [(600,)]
        db.fit("late_model", "late", "churned", exclude=["id"], ngrams=2)
    with pytest.raises(duckdb.Error, match="than when this view was built"):
        project.rows("from grown_too")
