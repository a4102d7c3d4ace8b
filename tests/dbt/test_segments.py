"""Segmented models under real dbt, on each engine, against Python on DuckDB."""

import shutil
from contextlib import nullcontext

import duckdb
import pyarrow as pa
import pytest

import sqlnb
from tests.support.checks import assert_same_rows
from tests.support.engines import on, run, slow, store
from tests.support.rows import shop_rows
from tests.support.servers import QUICK_SPARK, configured

KINDS = {"colour": "categorical", "visits": "binned"}
OPTIONS = {"by": ["shop", "floor"], "features": list(KINDS), "kinds": KINDS}
SCORING = {"keep": ["id"], "probabilities": ["a", "d"]}
MODEL, EARLY, LATE = "ref('model')", "source('shops', 'early')", "source('shops', 'late')"
PREDICT = f"sqlnb.predict({MODEL}, {LATE}, **{SCORING})"
TABLES = {
    "model": f"sqlnb.fit({EARLY}, 'y', **{OPTIONS})",
    "scores": PREDICT,
    "reasons": f"sqlnb.explain({MODEL}, {LATE}, keep=['id'])",
    "conditionals": f"sqlnb.conditionals({MODEL})",
    "features": f"sqlnb.features({MODEL})",
    "drift": f"sqlnb.drift({MODEL}, {LATE})",
    "grown": f"sqlnb.updated({MODEL}, {LATE})",
    "shrunk": f"sqlnb.forget(ref('grown'), {EARLY})",
    "merged": f"sqlnb.merge([{MODEL}, ref('shrunk')])",
    "promoted": f"sqlnb.promoted({MODEL}, {EARLY}, 'accuracy', at_least=0.5)",
}


def shops(seed):
    """`floor` is NULL but in the shop 'north', where it is new for each seed."""
    rows = shop_rows(seed, large=40).to_pydict()
    rows["id"] = [id + 1000 * seed for id in rows["id"]]
    rows["floor"] = [seed if shop == "north" else None for shop in rows["shop"]]
    return pa.table({name: rows[name] for name in ["id", "y", "shop", "floor", *KINDS]})


ROWS = {"early": shops(0), "late": shops(1), "arriving": shops(0)}


class Shops:
    """A project that has only the models of this file, and its database."""

    def __init__(self, project, target):
        self.project, self.target = project, target
        for folder in ("models", "seeds", "tests"):
            shutil.rmtree(project.folder / folder)
        (project.folder / "models").mkdir()
        with sqlnb.connect(target) as db:
            run(db, "create schema shops")
            for name, rows in ROWS.items():
                store(db, f"shops.{name}", rows)
        project.add_sources("shops", *ROWS)

    def assert_holds(self, name, expected, columns="*"):
        with sqlnb.connect(self.target) as db:
            assert_same_rows(
                db.sql(f"select {columns} from shops.{name}"), expected.select(columns)
            )

    def assert_learned(self, name, expected):
        with sqlnb.connect(self.target) as db:
            assert_same_rows(db.model(f"shops.{name}").conditionals, expected.conditionals)


@pytest.fixture(scope="module", params=[on("duckdb"), on("postgres", slow), on("spark", slow)])
def dialect(request):
    pytest.importorskip(f"dbt.adapters.{request.param}")
    return request.param


@pytest.fixture(scope="module")
def built(dialect, example, request):
    project = example()
    if dialect == "postgres":
        from psycopg.conninfo import conninfo_to_dict

        target = request.getfixturevalue("postgres_url")
        project.use(type="postgres", port=5432, schema="shops", **conninfo_to_dict(target))
    elif dialect == "spark":
        target = request.getfixturevalue("spark_session")
        project.use(type="spark", method="session", host="unused", schema="shops")
    else:
        target = project.database
        project.use(type="duckdb", path=str(target), schema="shops")
    built = Shops(project, target)

    for name, call in TABLES.items():
        project.add_model(name, call)
    project.add_model("priors", f"sqlnb.priors({MODEL})", "view")
    project.add_model("once", PREDICT.replace("**", "new_by='id', **"), "incremental")
    if dialect != "spark":
        project.add_model("following", PREDICT, "view")
        project.add_model(
            "nightly",
            f"sqlnb.fit_incrementally(source('shops', 'arriving'), 'y', 'id', **{OPTIONS})",
            "incremental",
            incremental_strategy="delete+insert",
            unique_key="part",
        )
    if dialect == "duckdb":
        project.add_model("passing", f"'select * from ' ~ {EARLY}", "ephemeral")
        project.add_model("unseen", TABLES["model"].replace(EARLY, "ref('passing')"), "ephemeral")
        project.add_model("promoted_unseen", TABLES["promoted"].replace(MODEL, "ref('unseen')"))
    with configured(target, QUICK_SPARK) if dialect == "spark" else nullcontext():
        project.dbt("run", "--empty", "--select", "+drift", "priors", "nightly", "promoted")
        project.dbt("run")
    built.printed = project.printed
    return built


@pytest.fixture(scope="module")
def local():
    with sqlnb.connect() as db:
        db.fit("early", ROWS["early"], "y", **OPTIONS)
        db.fit("both", pa.concat_tables([ROWS["early"], ROWS["late"]]), "y", **OPTIONS)
        yield db


def test_a_model_and_what_reads_it(built, local):
    model = local.model("early")
    for name in ("priors", "conditionals", "features"):
        built.assert_holds(name, getattr(model, name))
    built.assert_holds("drift", model.drift(ROWS["late"]))
    # Spark numbers a table's rows in any order.
    reasons = model.explain(ROWS["late"], keep=["id"])
    built.assert_holds("reasons", reasons, "id, feature, value, class, evidence, n")


def test_scores(built, local, dialect):
    for name in ["scores", "once"] + ["following"] * (dialect != "spark"):
        built.assert_holds(name, local.model("early").predict(ROWS["late"], **SCORING))
    notice = "40 rows got no result, being of an unknown segment: shop = 'north', floor = 1."
    assert built.printed.count(notice) == len(["scores", "once", "reasons", "drift"])


def test_changed_and_promoted_models(built, local, dialect):
    for name in ("grown", "merged"):
        built.assert_learned(name, local.model("both"))
    for name in ["promoted"] + ["promoted_unseen"] * (dialect == "duckdb"):
        built.assert_learned(name, local.model("early"))


def test_a_nightly_run_brings_a_new_segment(built, local, dialect):
    if dialect == "spark":
        pytest.skip("dbt-spark has no delete+insert")
    with sqlnb.connect(built.target) as db:
        run(db, "insert into shops.arriving select * from shops.late")
    built.project.dbt("run", "--select", "nightly")
    built.assert_learned("nightly", local.model("both"))


def test_a_view_stops_once_the_model_has_other_segments(built, dialect):
    if dialect != "duckdb":
        pytest.skip("dbt drops a model's views with it")
    with sqlnb.connect(built.target) as db:
        db.sql("create table kept as from shops.model")
        try:
            db.fit("shops.model", "shops.early", "y", features=["colour"], by=["floor", "shop"])
            for view in ("following", "priors"):
                with pytest.raises(duckdb.Error, match="other (columns|segments than) when this"):
                    db.sql(f"from shops.{view}").fetchall()
        finally:
            db.sql("create or replace table shops.model as from kept")
