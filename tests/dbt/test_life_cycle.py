"""The example project, from an empty folder through each of dbt's commands."""

import json
import re
import shutil
import subprocess

import duckdb
import pytest

import sqlnb
from sqlnb.macros import Macros
from tests.support import EXAMPLES, ROOT, internal_macros
from tests.support.checks import assert_close
from tests.support.updating import assert_same_model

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


def test_from_git_to_the_first_build(new_example, tmp_path):
    shutil.copytree(ROOT / "sql", tmp_path / "sql")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "sqlnb"], ["tag", "v1"]):
        subprocess.run(["git", *identity, *command], cwd=tmp_path, check=True, capture_output=True)
    package = {"git": tmp_path.as_uri(), "subdirectory": "sql", "revision": "v1"}
    project = new_example()
    project.write("packages.yml", {"packages": [package]})
    project.dbt("deps")
    project.dbt("parse")
    manifest = json.loads((project.folder / "target/manifest.json").read_text())
    parents = manifest["parent_map"]["model.churn.scores"]
    assert parents == ["model.churn.churn", "seed.churn.new_customers"]
    documented = {
        name: {a["name"] for a in manifest["macros"][f"macro.sqlnb.{name}"]["arguments"]}
        for name in ("fit", "predict", "priors", "conditionals")
    }
    assert documented["fit"] == {"source", "label"}
    # dbt warns of any argument that is not in the signature, so the options are described.
    options = re.findall(r"- `(\w+)`:", manifest["macros"]["macro.sqlnb.fit"]["description"])
    assert set(options) == set(Macros().fit_options({}))
    assert all("model" in documented[name] for name in ("predict", "priors", "conditionals"))
    shown = {
        macro["name"]
        for macro in manifest["macros"].values()
        if macro["package_name"] == "sqlnb" and macro["docs"]["show"]
    }
    assert shown == {
        *("fit", "fit_incrementally", "updated", "update", "forget", "merge", "promoted"),
        *("predict", "explain", "evaluate", "test_metric", "drift"),
        *("priors", "conditionals", "features"),
    }

    project.dbt("compile")
    placeholders = [project.compiled(name) for name in ("churn_candidate", "churn", "scores")]
    project.dbt("docs", "generate")
    for query in placeholders:
        with pytest.raises(duckdb.CatalogException):
            project.rows(f"create view early as {query}")
    for name in ("customers", "churn_candidate", "churn", "holdout"):
        project.rows(f"create table {name} (x int)")
    for query in placeholders:
        with pytest.raises(duckdb.Error, match="was not built when this was compiled"):
            project.rows(query)

    project.database.unlink()
    project.dbt("build", "--select", "+scores")
    assert_scored_as_in_python(project)


def test_from_a_dry_run_to_a_full_refresh(example):
    project = example()
    project.dbt("build", "--empty")
    assert project.rows("from churn") == project.rows(SCORES) == []
    columns = [project.rows(f"describe {name}") for name in ("churn", "scores")]
    project.dbt("compile")
    # A dry run empties seeds too.
    project.dbt("seed", "--full-refresh")
    project.dbt("run", "--select", "scores", succeeds=False)
    assert "is empty. Fit it on rows first." in project.outcomes["scores"].message

    project.dbt("build", "--select", "+scores", "churn_incremental")
    assert_scored_as_in_python(project)
    before = project.rows(SCORES)

    # A scored row without a key must not hide the new ones.
    project.rows("insert into scores (prediction) values ('no')")
    for id in range(501, 521):
        append(project, "customers", f"{id},pro,annual,west,60,95.5,9,2021-01-01,On hold.,paused")
    append(project, "new_customers", "406,pro,annual,west,60,95.5,9,2021-01-01,On hold.")
    selected = ("--select", "+scores", "churn_incremental", "--exclude-resource-type", "test")
    project.dbt("build", *selected)
    *old, new, _ = project.rows(SCORES)
    assert (old, new[:2]) == (before, (406, "paused"))
    assert project.rows("describe scores") == columns[1]
    with sqlnb.connect(project.database) as db:
        # Merging one model drops its watermark.
        db.merge("unmarked", ["churn_incremental"])
        assert_same_model(db, "unmarked", "churn")

    project.dbt("run", "--full-refresh", "--select", "scores")
    assert_scored_as_in_python(project)
    assert project.rows(SCORES)[:5] != before
    assert [project.rows(f"describe {name}") for name in ("churn", "scores")] == columns

    tables = ("churn", "churn_candidate", "churn_incremental", "scores")
    live, candidate, *_ = kept = [f"from {name} order by all" for name in tables]
    held = [project.rows(query) for query in kept]
    project.dbt("build", "--empty")
    project.dbt("run", "--empty", "--full-refresh", "--select", "churn_incremental")
    assert [project.rows(query) for query in kept] == held
    project.dbt("seed")

    swapped = "select * replace (if(churned = 'yes', 'no', 'yes') as churned) from holdout"
    project.rows(f"create or replace table holdout as {swapped}")
    project.rows("delete from customers where id > 500")
    project.dbt("run", "--select", "+scores", succeeds=False)
    assert "not promoted: its accuracy is 0." in project.outcomes["churn"].message
    assert project.outcomes["scores"].status == "skipped"
    assert project.rows(live) == held[0] != project.rows(candidate)


def test_the_package_parses_without_a_warning(example):
    example().dbt("parse", "--no-partial-parse", "--warn-error")


def test_the_example_survives_a_plain_copy():
    for name in ("customers.csv", "new_customers.csv"):
        seed = EXAMPLES / "dbt/seeds" / name
        assert not seed.is_symlink()
        assert seed.read_bytes() == (EXAMPLES / name).read_bytes()


def test_the_list_of_internal_macros_is_current():
    listed = (ROOT / "sql/macros/internal.yml").read_text(encoding="utf-8")
    assert listed == internal_macros.listing(), internal_macros.__doc__
