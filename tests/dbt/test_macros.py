"""One project with many models, since dbt is slow to start."""

import re

import duckdb
import pytest

import sqlnb
from tests.support import ROOT
from tests.support.checks import assert_same
from tests.support.lookups import in_form
from tests.support.rows import KINDS, mixed_rows
from tests.support.tables import create

CLASSES = ["c00", "c01", "c02"]
# By model: its source, and the options of fit.
FITS = {
    "inferred": ("source('raw', 'train')", {}),
    "optioned": (
        "source('raw', 'train')",
        {
            "exclude": ["member"],
            "kinds": {"visits": "categorical"},
            "numeric": "gaussian",
            "bins": {"joined": ["2020-02-01", "2020-03-15"]},
            "alpha": 0.25,
            "priors": {"c00": 0.5, "c01": 0.3, "c02": 0.2},
            "missing": "value",
            "text_model": "bernoulli",
            "ngrams": 2,
            "min_count": 2,
        },
    ),
    "unseen": ("ref('passing_train')", {"kinds": KINDS | {"visits": "categorical"}}),
    "unseen_bins": (
        "ref('passing_train')",
        {"features": ["joined", "spend"], "bins": {"joined": ["2020-02-01"], "spend": [1, 2]}},
    ),
}
FRESH = "source('raw', 'fresh')"
# By model: its rows, and how it is materialized.
SCORINGS = {
    "as_table": (FRESH, "table"),
    "as_view": (FRESH, "view"),
    "as_ephemeral": (FRESH, "ephemeral"),
    "of_ephemeral": ("ref('passing_fresh')", "table"),
    "of_query": (f"'(select * from ' ~ {FRESH} ~ ')'", "table"),
}
DECISION = {"probabilities": ["c01"], "top_k": 2, "min_confidence": 0.95}
REFUSALS = {
    "sqlnb.fit(source('raw', 'train'))": "Name the column to learn",
    "sqlnb.fit('train', 'y')": "as a ref",
    "sqlnb.fit(source('raw', 'train'), 'z')": "There is no column 'z'",
    "sqlnb.fit(source('raw', 'train'), 'y', alfa=1)": "There is no option 'alfa'",
    "sqlnb.fit(source('raw', 'train'), 'y', tune=true)": "Fit with Python",
    "sqlnb.fit(none, 'y')": "Give the training rows as a ref()",
    "sqlnb.fit('(from raw.train limit 0)', 'y')": "There are no rows to learn from",
    "sqlnb.fit(ref('passing_train'), 'y')": "Name every feature in kinds",
    "sqlnb.fit(ref('passing_train'), 'y', kinds={'colour': 'categorical'})": "in neither kinds nor",
    "sqlnb.fit(ref('passing_train'), 'y', features='note', kinds={'note': 'binned'})": "cannot be",
    f"sqlnb.predict({FRESH}, ref('inferred'))": "'fresh' is not a sqlnb model",
    f"sqlnb.predict(ref('inferred'), {FRESH}, probabilities=true)": "Name the classes",
    f"sqlnb.predict(ref('inferred'), {FRESH}, probabilities=['c9'])": "'c9', which is not a class",
    f"sqlnb.predict(ref('inferred'), {FRESH}, treshold=1)": "treshold",
    "sqlnb.predict(ref('inferred'), ref('unseen'))": "The model needs the column",
    "sqlnb.predict(ref('unseen_bins'), ref('passing_id'))": "The model needs the column",
    f"sqlnb.predict(ref('inferred'), {FRESH}, new_by='colour')": "The key 'colour' is NULL",
    f"sqlnb.predict(ref('inferred'), {FRESH}, new_by='id', keep=[])": "keep must name it",
    f"sqlnb.predict(ref('inferred'), {FRESH}, new_by='di')": "There is no column 'di'",
    f"sqlnb.drift(ref('inferred'), '(from ' ~ {FRESH} ~ ' limit 0)')": "no rows to compare",
    f"sqlnb.features({FRESH})": "'fresh' is not a sqlnb model",
}
# Text that dbt would take for a number, a date, NULL or Jinja, if it could.
AWKWARD = ["007", "7", "null", "", "true", "2020-01-01", "it's", "{{ 1 }}", "a;--b", "50%s"]


def predict(model, rows, classes=CLASSES):
    return f"sqlnb.predict(ref('{model}'), {rows}, probabilities={classes})"


@pytest.fixture(scope="module")
def project(example):
    project = example()
    with sqlnb.connect(project.database) as db:
        db.sql("create schema raw; use raw")
        create(db, "train", mixed_rows(seed=0))
        create(db, "fresh", mixed_rows(seed=1, count=60).append_column("id", [range(60)]))
        cells = [AWKWARD[id * id % 11 % 10] for id in range(60)]
        create(db, "awkward", {"id": range(60), 'a "b"': cells, "null": ["007", "7", "null"] * 20})
        numbers = ", ".join(f"sin(id * {at}) as x{at}" for at in range(1, 201))
        db.sql(f"create table wide as select id, {numbers}, id % 2 as y from range(20) as t (id)")
        db.fit("of_wide", "wide", "y", numeric="gaussian")
    project.add_sources("raw", "train", "fresh", "awkward", "wide", "of_wide")
    wide = "source('raw', 'of_wide'), source('raw', 'wide')"
    project.add_model("wide_scores", f"sqlnb.predict({wide}, probabilities=[0, 1])")
    for name in ("train", "fresh"):
        project.add_model(
            f"passing_{name}", f"'select * from ' ~ source('raw', '{name}')", "ephemeral"
        )
    project.add_model("passing_id", "'select 1 as id'", "ephemeral")
    for name, (rows, options) in FITS.items():
        project.add_model(name, f"sqlnb.fit({rows}, 'y', **{options})", schema="ml")
        project.add_model(f"{name}_scores", predict(name, FRESH))
    for name, (rows, materialized) in SCORINGS.items():
        project.add_model(name, predict("inferred", rows), materialized)
    for name in ("as_table", "as_view", "of_ephemeral"):
        rows, materialized = SCORINGS[name]
        call = f"sqlnb.predict(ref('inferred'), {rows}, **{DECISION})"
        project.add_model(f"decided_{name}", call, materialized)
    project.add_model("from_ephemeral", "'select * from ' ~ ref('as_ephemeral')")
    for view in ("priors", "conditionals"):
        project.add_model(view, f"sqlnb.{view}(ref('inferred'))", "view")
    project.add_model("features", "sqlnb.features(ref('inferred'))", "view")
    project.add_model("moved", f"sqlnb.drift(ref('inferred'), {FRESH})")
    call = "sqlnb.predict(ref('inferred'), {}, new_by=['id', 'colour'], where='colour is not null')"
    for name, rows in {"topped_up": FRESH, "topped_up_unseen": "ref('passing_fresh')"}.items():
        project.add_model(name, call.format(rows), "incremental")
        project.rows(f"""
            create table {name} as select *, 'old' as prediction, 1.0::double as confidence
            from raw.fresh where id < 30 and colour is not null
        """)
    # The macro's inputs are tables here, and only the query around it reads an ephemeral model.
    scores = f"'select * from (' ~ {predict('inferred', FRESH)} ~ ') as scores'"
    project.add_model(
        "beside", f"{scores} ~ ' cross join (from ' ~ ref('passing_id') ~ ')'", "view"
    )
    project.add_model("judged", "sqlnb.evaluate(ref('inferred'), ref('passing_train'))")
    project.add_model("reasons", "sqlnb.explain(ref('inferred'), ref('passing_fresh'))")
    leaky = "'(select colour, y, upper(y) as twin from raw.train)'"
    project.add_model("leaky", f"sqlnb.fit({leaky}, 'y')", post_hook="create table hooked (x int)")
    call = f"sqlnb.fit({leaky}, 'y', exclude=['twin'])"
    project.add_model("colours", call)
    project.add_model("blank", "sqlnb.predict(ref('colours'), \"(select 'new' as colour)\")")
    # A project's own macro, named as one of ours once was, must change no result.
    (project.folder / "macros").mkdir()
    project.write("macros/own.sql", "{% macro default__seconds(x) %}0{% endmacro %}"
        "{% macro duckdb__seconds(x) %}0{% endmacro %}")  # fmt: skip
    awkward = "source('raw', 'awkward')"
    project.add_model("odd", f"sqlnb.fit({awkward}, 'null')")
    project.add_model("odd_scores", predict("odd", awkward, ["007", "7", "null"]))
    for number, call in enumerate(REFUSALS):
        project.add_model(f"refused_{number}", call)

    fit = "{{ sqlnb.fit(ref('toy'), 'y', kinds={'x': 'categorical'}) }}"
    project.add_model("toy", "\"select 'u' as x, 'a' as y union all select 'v', 'b'\"")
    project.write("models/toy_classes.sql", f"select class, n from ({fit}) where part = 'class'")
    rows = [{"x": "u", "y": "a"}, {"x": "v", "y": "a"}, {"x": "v", "y": "b"}]
    unit_test = {
        "name": "fit_on_a_fixture",
        "model": "toy_classes",
        "given": [{"input": "ref('toy')", "rows": rows}],
        "expect": {"rows": [{"class": "a", "n": 2}, {"class": "b", "n": 1}]},
    }
    project.write("models/toy.yml", {"unit_tests": [unit_test]})
    guide = (ROOT / "docs/dbt.md").read_text(encoding="utf-8")
    project.write("models/guide.yml", re.findall("unit_tests:[^`]*", guide)[0])

    project.dbt("build", succeeds=False)
    return project


@pytest.fixture
def db(project):
    with sqlnb.connect(project.database) as database:
        yield database


def assert_scores(db, table, model, rows="raw.fresh"):
    assert_same(db.sql(f"from {table} order by id"), model.predict(rows).order("id"))


def test_all_else_is_built(project):
    failed = {
        name: outcome.message
        for name, outcome in project.outcomes.items()
        if outcome.status not in ("success", "pass", "no-op") and "refused" not in name
    }
    assert failed == {}
    assert project.outcomes["fit_on_a_fixture"].status == "pass"
    assert project.outcomes["a_customer_who_asks_to_cancel_is_likely_to"].status == "pass"


@pytest.mark.parametrize("name", FITS)
def test_a_model_in_another_schema_equals_that_of_python(db, name):
    expected = db.fit("expected", "raw.train", "y", **FITS[name][1])
    assert_scores(db, f"{name}_scores", expected)
    order = "feature, value, class"
    assert_same(
        db.model(f"main_ml.{name}").conditionals.order(order), expected.conditionals.order(order)
    )


@pytest.mark.parametrize("name", SCORINGS)
def test_every_way_to_score_agrees(db, name):
    table = "from_ephemeral" if name == "as_ephemeral" else name
    assert_scores(db, table, db.model("main_ml.inferred"))


@pytest.mark.parametrize("name", ["as_table", "as_view", "of_ephemeral"])
def test_decision_options_reach_every_form(db, name):
    expected = db.model("main_ml.inferred").predict("raw.fresh", **DECISION)
    assert_same(db.sql(f"from decided_{name} order by id"), expected.order("id"))


def test_only_a_table_holds_the_model(project):
    assert "nb__posteriors" not in project.compiled("as_table")
    assert "nb__posteriors" in project.compiled("as_view")


def test_a_few_rows_of_many_features_take_the_long_form(project, db):
    assert "nb__posteriors" in project.compiled("wide_scores")
    with in_form("wide"):
        assert_scores(db, "wide_scores", db.model("raw.of_wide"), "raw.wide")


def test_views_follow_a_refit(db):
    db.sql("begin")
    before = db.sql("from as_view order by id").fetchall()
    model = db.fit("main_ml.inferred", "raw.train", "y", features=["colour", "note"], alpha=3)
    assert db.sql("from as_view order by id").fetchall() != before
    assert_scores(db, "as_view", model)
    assert_same(db.sql("from priors"), model.priors)
    order = "feature, value, class"
    assert_same(db.sql("from conditionals").order(order), model.conditionals.order(order))

    db.sql("delete from main_ml.inferred")
    with pytest.raises((sqlnb.Error, duckdb.Error), match="is empty"):
        db.sql("from as_view").fetchall()
    db.sql("rollback")


def test_text_stays_text(db):
    assert_scores(db, "odd_scores", db.fit("expected", "raw.awkward", "null"), "raw.awkward")


def test_features_and_drift_equal_those_of_python(db):
    model = db.model("main_ml.inferred")
    assert_same(db.sql("from features"), model.features)
    assert_same(db.sql("from moved"), model.drift("raw.fresh"))


@pytest.mark.parametrize("name", ["topped_up", "topped_up_unseen"])
def test_only_rows_with_new_keys_are_scored(db, name):
    scored = db.sql(f"select id, prediction = 'old' from {name} order by id")
    expected = db.sql("select id, id < 30 from raw.fresh where colour is not null order by id")
    assert scored.fetchall() == expected.fetchall()


def test_stored_rows_without_a_known_value_are_counted(project):
    assert "sqlnb: blank: 1 row got only the priors" in project.printed


def test_a_leak_is_reported_beside_the_models_own_hook(project):
    assert "leaky: Check for a leak. The label is nearly given away by 'twin'." in project.printed
    assert "churn_candidate: Check" not in project.printed
    assert project.rows("from hooked") == []


def test_omitted_columns_are_reported(project):
    assert "sqlnb: Left out 'id' (an identifier" in project.printed


@pytest.mark.parametrize(("number", "call"), list(enumerate(REFUSALS)))
def test_bad_input_is_named(project, number, call):
    outcome = project.outcomes[f"refused_{number}"]
    assert outcome.status == "error"
    assert REFUSALS[call] in outcome.message
