"""fit_incrementally counts an added row once, or fails with the cause."""

import pytest

import sqlnb
from tests.support import EXAMPLES, ROOT, watermarks
from tests.support.updating import assert_same_model
from tests.support.watermarks import MISSED, Case, added, assert_outcome, pruned

CASES = watermarks.CASES | {
    "emptied": Case(45, [pruned(45)]),
    "widened": Case(46, [added(46, 46), "alter table {rows} add column more integer"]),
    "retyped": Case("its type has changed", ["alter table {rows} alter mark type int"], "n::text"),
    "updated": Case("An update has added rows", [added(46, 50)]),
    "forgot": Case(45, [added(46, 50)]),
    "merged": Case("a fit or merge has replaced the model", []),
}
OPTIONS = {
    "exclude": ["id", "day", "code", "note"],
    "kinds": {"age": "gaussian"},
    "bins": {"spend": [20.3, 50], "joined": ["2025-06-01"]},
    "priors": {"yes": 0.3, "no": 0.7},
    "alpha": 1,
}
# By model: the model that it starts as, its second call, and what has changed in that.
CALLS = {
    "fewer_options": (
        "optioned",
        {"exclude": ["day", "code"]},
        "priors, alpha, the kind of 'age', the kind of 'spend', the kind of 'joined',"
        " whether 'note' is a feature.",
    ),
    "other_options": (
        "optioned",
        OPTIONS
        | {"bins": {"spend": [20.3], "joined": ["2025-06-01"]}, "priors": {"yes": 1, "no": 0}}
        | {"missing": "value", "numeric": "gaussian", "exclude": [*OPTIONS["exclude"], "plan"]},
        "whether 'plan' is a feature, the bins of 'spend', the kind of 'tickets'.",
    ),
    "other_label": (
        "incremental",
        {"label": "plan", "alpha": 2},
        "in label, alpha, whether 'plan'",
    ),
}
# By model that the first release trained: its watermark, and the outcome with 150 more customers.
RELEASED = {
    "incremental": ("id", 400),
    "incremental_by_day": ("day", f"9 {MISSED}"),
    "incremental_by_text": ("code", f"150 {MISSED}"),
    "updated_release": ("id", "An update has added rows"),
}


def released(name):
    name = "incremental" if name == "updated_release" else name
    return f"from '{ROOT}/tests/fixtures/format_1/{name}.parquet'"


def second_run(project, db):
    db.sql("insert into customers from everyone where id > 250")
    for name, (mark, _) in RELEASED.items():
        db.sql(f"create table {name} as {released(name)}")
        others = [other for other in ("id", "day", "code") if other != mark]
        watermarks.add_model(project, name, "main.customers", "churned", mark, exclude=others)
    for name, (start, call, _) in CALLS.items():
        db.sql(f"create table {name} as from {start}")
        call = {"label": "churned", "watermark": "id"} | call
        watermarks.add_model(project, name, "main.customers", **call)
    for name, case in CASES.items():
        watermarks.change(db, name, case.changes)

    db.model("updated_release").update(db.sql("from customers where id > 390"))
    # A forget of as many rows does not hide the update.
    db.model("updated").forget(db.sql("from updated_pool where n <= 5"))
    db.model("updated").update(db.sql("from updated_pool where n between 46 and 50"))
    db.model("forgot").forget(db.sql("from forgot_pool where n <= 5"))
    db.merge("merged", ["merged"])


def third_run(_, db):
    watermarks.change(db, "emptied", [added(1, 50)])
    db.model("updated").forget(db.sql("from updated_pool where n between 46 and 50"))
    db.sql("delete from customers where id <= 100")


@pytest.fixture(scope="module")
def runs(example):
    """The project, and each later run's outcomes."""
    project = example()
    with sqlnb.connect(project.database) as db:
        for name, case in CASES.items():
            watermarks.set_up(project, db, name, case)
        db.sql(f"""
            create table everyone as
            select *, date '2024-01-01' + (id // 20)::int as day, id::varchar as code
            from read_csv('{EXAMPLES}/customers.csv', types = {{churned: varchar}});
            create table customers as from everyone where id <= 250
        """)
    watermarks.add_model(project, "optioned", "main.customers", "churned", "id", **OPTIONS)
    project.dbt("run", "--select", "tag:marked")

    found = []
    again = ["emptied", "updated", "incremental"]
    for prepare, selected in ((second_run, ["tag:marked"]), (third_run, again)):
        with sqlnb.connect(project.database) as db:
            prepare(project, db)
        project.dbt("run", "--select", *selected, succeeds=selected is again)
        with sqlnb.connect(project.database) as db:
            found.append({name: watermarks.outcome(project, db, name) for name in project.outcomes})
    return project, *found


@pytest.mark.parametrize("name", CASES)
def test_a_changed_source_or_model(runs, name):
    assert_outcome(runs[1][name], CASES[name].outcome)


@pytest.mark.parametrize("name", CALLS)
def test_a_changed_call_is_refused(runs, name):
    assert_outcome(runs[1][name], CALLS[name][2])


@pytest.mark.parametrize("name", RELEASED)
def test_a_model_of_the_first_release_goes_on(runs, name):
    assert_outcome(runs[1][name], RELEASED[name][1])


def test_rows_that_return_or_are_forgotten_again_count_once(runs):
    assert runs[2] == {"emptied": 50, "updated": 45, "incremental": 400}


def test_the_counts_are_right_and_a_failed_run_leaves_them(runs):
    with sqlnb.connect(runs[0].database) as db:
        db.fit("fresh", "everyone", "churned", **OPTIONS)
        db.sql(f"create table by_python as {released('incremental')}")
        db.model("by_python").update(db.sql("from everyone where id > 250"))
        db.sql(f"create table as_it_was as {released('incremental_by_day')}")
        for name in ("optioned", "incremental", "by_python"):
            # Merging one model drops its watermark.
            db.merge(name, [name])
        assert_same_model(db, "optioned", "fresh")
        assert_same_model(db, "incremental", "by_python")
        assert_same_model(db, "incremental_by_day", "as_it_was")


def test_an_update_says_that_dbt_will_stop(db, caplog):
    db.sql(f"create table m as {released('incremental')}")
    db.model("m").update(str(EXAMPLES / "customers.csv"))
    assert "could count these rows again" in caplog.text
