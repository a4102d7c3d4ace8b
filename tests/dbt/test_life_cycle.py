"""The example project, from an empty folder through each of dbt's commands."""

import json
import shutil
import subprocess

import duckdb
import pytest

import sqlnb
from sqlnb.macros import Macros
from tests.support import ROOT
from tests.support.checks import assert_close

SCORES = "select id, prediction, p_yes from scores order by id"


def assert_scored_as_in_python(project):
    with sqlnb.connect(project.database) as db:
        model = db.fit("in_python", "customers", "churned", exclude=["id"])
        expected = model.predict("new_customers").select("id, prediction, p_yes").order("id")
        ours, theirs = db.sql(SCORES).fetchall(), expected.fetchall()
    assert [row[:2] for row in ours] == [row[:2] for row in theirs] != []
    assert_close([row[2] for row in ours], [row[2] for row in theirs])


def append(project, seed, line):
    with (project.folder / f"seeds/{seed}.csv").open("a") as file:
        file.write(line + "\n")


def test_before_any_build(new_example):
    project = new_example()
    project.dbt("deps")
    project.dbt("parse")
    manifest = json.loads((project.folder / "target/manifest.json").read_text())
    parents = manifest["parent_map"]["model.churn.scores"]
    assert parents == ["model.churn.churn", "seed.churn.new_customers"]
    documented = {
        name: {a["name"] for a in manifest["macros"][f"macro.sqlnb.{name}"]["arguments"]}
        for name in ("fit", "predict", "priors", "conditionals")
    }
    assert documented["fit"] == {"source", "label", *Macros().fit_options({})}
    assert all("model" in documented[name] for name in ("predict", "priors", "conditionals"))

    project.dbt("compile")
    placeholders = [project.compiled(name) for name in ("churn", "scores")]
    project.dbt("docs", "generate")
    for query in placeholders:
        with pytest.raises(duckdb.CatalogException):
            project.rows(f"create view early as {query}")
    project.rows("create table customers (x int); create table churn (x int)")
    for query in placeholders:
        with pytest.raises(duckdb.Error, match="was not built when this was compiled"):
            project.rows(query)


def test_only_new_rows_are_scored_until_a_full_refresh(example):
    project = example()
    project.dbt("build")
    assert_scored_as_in_python(project)
    before, columns = project.rows(SCORES), project.rows("describe scores")

    for id in range(501, 521):
        append(project, "customers", f"{id},pro,annual,west,60,95.5,9,2021-01-01,On hold.,paused")
    append(project, "new_customers", "406,pro,annual,west,60,95.5,9,2021-01-01,On hold.")
    project.dbt("build")
    *old, new = project.rows(SCORES)
    assert (old, new[:2]) == (before, (406, "paused"))
    assert project.rows("describe scores") == columns

    project.dbt("build", "--full-refresh")
    assert_scored_as_in_python(project)
    assert project.rows(SCORES)[:5] != before


def test_a_dry_run_empties_the_model_which_then_refuses_rows(example):
    project = example()
    project.dbt("build", "--empty")
    assert project.rows("from churn") == project.rows(SCORES) == []
    columns = [project.rows(f"describe {name}") for name in ("churn", "scores")]

    project.dbt("compile")
    project.dbt("build", "--select", "new_customers", "scores", succeeds=False)
    assert "is empty. Fit it on rows first." in project.outcomes["scores"].message

    project.dbt("build", "--full-refresh")
    assert [project.rows(f"describe {name}") for name in ("churn", "scores")] == columns

    scores = project.rows(SCORES)
    project.dbt("run", "--empty")
    assert project.rows("from churn") == []
    assert project.rows(SCORES) == scores != []


def test_install_from_git(new_example, tmp_path):
    shutil.copytree(ROOT / "sql", tmp_path / "sql")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "sqlnb"], ["tag", "v1"]):
        subprocess.run(["git", *identity, *command], cwd=tmp_path, check=True, capture_output=True)
    package = {"git": tmp_path.as_uri(), "subdirectory": "sql", "revision": "v1"}
    project = new_example()
    project.write("packages.yml", {"packages": [package]})
    project.dbt("deps")
    project.dbt("build")
    assert_scored_as_in_python(project)
