"""What is Spark's alone. The shared behaviour is in test_conformance.py and test_traps.py.

Binding a model's views takes seconds, so tests reuse a model's name where they can.
"""

import gc
from datetime import UTC, datetime, timedelta
from functools import partialmethod

import numpy as np
import pyarrow as pa
import pytest

import sqlnb
from tests.support.checks import assert_same_rows
from tests.support.engines import placed, store
from tests.support.servers import configured, quickened
from tests.support.tables import fetched

ROWS = 3000
OPTIONS = {
    "exclude": ["id"],
    "kinds": {"At": "categorical", "z": "gaussian", "tiny": "categorical"},
}


def examples():
    random = np.random.default_rng(0)
    y = random.integers(0, 3, ROWS)
    # Berlin's clocks show 02:30 at both of the first two.
    moments = [datetime(2024, 10, 27, 0, 30, tzinfo=UTC) + timedelta(hours=h) for h in range(4)]
    # Java prints each of these with an exponent.
    awkward = [1e22, 1.5e-14, 1e-4, 1e7]
    return pa.table(
        {
            "id": np.arange(ROWS),
            "y": y,
            "${env:HOME}": [f"${{v{i}}}" for i in y + random.integers(0, 12, ROWS)],
            "At": [moments[i] for i in y + random.integers(0, 2, ROWS)],
            "tiny": [awkward[i] for i in y + random.integers(0, 2, ROWS)],
            "x": random.normal(y).round(1),
            "z": random.normal(y),
        }
    )


@pytest.fixture(scope="module")
def db(spark_session):
    with sqlnb.connect(spark_session) as database:
        store(database, "own_rows", examples())
        yield database


@pytest.fixture(scope="module")
def model(db):
    return db.fit("own", "own_rows", "y", **OPTIONS)


@pytest.fixture(scope="module")
def expected():
    with sqlnb.connect() as local:
        yield local.fit("own", store(local, "own_rows", examples()), "y", **OPTIONS)


def own_tables(session):
    return sorted(row.tableName for row in session.sql("show tables like 'own*|nb_*|_*'").collect())


def test_the_sessions_settings_change_nothing_and_are_not_changed(db, expected, spark_session):
    odd = {
        "spark.sql.ansi.enabled": "false",
        "spark.sql.caseSensitive": "true",
        "spark.sql.parser.escapedStringLiterals": "true",
        "spark.sql.session.timeZone": "Europe/Berlin",
        "spark.sql.timestampType": "TIMESTAMP_NTZ",
    }
    with configured(spark_session, odd):
        before = spark_session.conf.getAll
        model = db.fit("odd", "own_rows", "y", **OPTIONS)
        assert_same_rows(model.conditionals, expected.conditionals)
        scores = model.predict("own_rows", keep=["id"])
        assert_same_rows(scores, expected.predict(examples(), keep=["id"]))
        assert_same_rows(db.sql(expected.to_sql("own_rows", ["id"], dialect="spark")), scores)
        assert spark_session.conf.getAll == before


NOTES = {"note": ["good cre\u0300me", "bad hen", "good fox", "bad"], "y": [1, 0, 1, 0]}


@pytest.fixture(scope="module")
def of_notes():
    with sqlnb.connect() as local:
        yield local.fit("notes", NOTES, "y", kinds={"note": "text"})


def test_on_connect_a_result_outlives_its_call(spark_connect, of_notes):
    """SQLNB_CONNECT=1 runs the shared tests there too."""
    with sqlnb.connect(quickened(spark_connect)) as remote:
        model = placed(of_notes, remote, "notes")
        scores, reasons = (verb(NOTES).select("*") for verb in (model.predict, model.explain))
    gc.collect()
    assert_same_rows(scores, of_notes.predict(NOTES), ordered=True)
    assert_same_rows(reasons, of_notes.explain(NOTES), ordered=True)


def test_without_java_method_text_works_and_a_notice_says_how(spark_session, of_notes, caplog):
    session, rows = quickened(spark_session), {"note": ["good crème"]}
    # The settings that forbid it are the server's, and cannot change while it runs.
    sql = session.sql
    session.sql = lambda query, *more, **frames: sql(
        query.replace("java_method", "forbidden"), *more, **frames
    )
    with sqlnb.connect(session) as db:
        assert_same_rows(placed(of_notes, db, "notes").predict(rows), of_notes.predict(rows))
    assert caplog.text.count("Normalise text to NFC") == 1


def test_only_counts_reach_the_driver(db, spark_session, monkeypatch):
    frame, sizes = type(spark_session.range(1)), []

    def noting(self, fetch):
        rows = fetch(self)
        sizes.append(len(rows))
        return rows

    for name in ("collect", "toArrow"):
        monkeypatch.setattr(frame, name, partialmethod(noting, getattr(frame, name)))
    model = db.fit("binary", "own_rows", "y", features=["At", "z"], kinds={"z": "gaussian"})
    model.predict("own_rows", into="small_scores")
    model.update("own_rows")
    assert 0 < max(sizes) < 100


def test_scoring_columns_is_one_stage_of_plain_sql(model):
    plan = model.predict("own_rows")._jdf.queryExecution().executedPlan().toString()
    assert "Scan" in plan
    assert not any(step in plan for step in ("Exchange", "Python", "UDF"))


def test_a_result_keeps_to_the_model_as_it_was(db, expected):
    copy = placed(expected, db, "own_copy")
    scores, priors = copy.predict("own_rows", keep=["id"]), copy.priors
    db.drop("own_copy")
    assert_same_rows(scores, expected.predict(examples(), keep=["id"]))
    assert_same_rows(priors, expected.priors)


@pytest.mark.parametrize("failing", ["rename to `default`.`own`", "own_priors"])
def test_a_failure_while_saving_leaves_the_earlier_model(db, model, spark_session, failing):
    execute, failures = db.engine.execute, [failing]

    def failing_once(statement):
        if failures and failing in statement:
            statement = f"select raise_error('{failures.pop()[:6]}')"
        execute(statement)

    with sqlnb.connect() as local, pytest.MonkeyPatch.context() as patch:
        other = local.fit("own", {"x": ["a", "b"], "y": ["no", "yes"]}, "y")
        tables, priors = own_tables(spark_session), fetched(model.priors)
        patch.setattr(db.engine, "execute", failing_once)
        with pytest.raises(sqlnb.Error, match=failing[:6]):
            other.copy_to(db)
    assert fetched(model.priors) == priors
    assert own_tables(spark_session) == tables


def test_an_update_that_another_overtook_is_refused(db, spark_session, of_notes, monkeypatch):
    model, store_model = placed(of_notes, db, "notes"), db.engine.store_model

    def overtaken(*arguments):
        with sqlnb.connect(spark_session) as other, sqlnb.connect() as local:
            placed(local.fit("notes", {"x": ["p", "q"], "z": [1, 2]}, "z"), other, "notes")
        store_model(*arguments)

    monkeypatch.setattr(db.engine, "store_model", overtaken)
    with pytest.raises(sqlnb.Error, match="Try it again"):
        model.update(NOTES)
    assert db.model("notes").label == "z"


def test_a_failure_while_scoring_leaves_the_earlier_table(model, spark_session):
    rows = spark_session.table("own_rows")
    model.predict(rows, into="own_scores")
    tables = own_tables(spark_session)
    broken = rows.selectExpr("*", "cast(assert_true(id < 5, 'broken row') as int) as checked")
    with pytest.raises(sqlnb.Error, match="broken row") as raised:
        model.predict(broken, into="own_scores", replace=True)
    assert "\n" not in str(raised.value)
    assert spark_session.table("own_scores").count() == ROWS
    assert own_tables(spark_session) == tables


def test_replacing_a_table_loses_nothing_of_its_layout(model, spark_session, tmp_path):
    for name, layout in {
        "own_orc": "using orc",
        "own_parted": "using parquet partitioned by (g)",
        "own_outside": f"using parquet location '{tmp_path}'",
    }.items():
        spark_session.sql(f"create table {name} (id int, g int) {layout}")
    scores = model.predict("own_rows", keep=["id"], into="own_orc", replace=True)
    assert {file.rpartition(".")[2] for file in scores.inputFiles()} == {"orc"}
    for name in ("own_parted", "own_outside"):
        with pytest.raises(sqlnb.Error, match="external, partitioned or bucketed"):
            model.predict("own_rows", into=name, replace=True)


def test_a_random_frame_is_counted_once_and_the_users_cache_stays(db, spark_session):
    rows = spark_session.table("own_rows").cache()
    try:
        drawn = rows.where("java_method('java.lang.Math', 'random') < '0.5'")
        model = db.fit("binary", drawn, "y", features=["At", "x"])
        totals = model.conditionals.groupBy("feature").sum("n").collect()
        assert {total for _, total in totals} == {sum(row.n for row in model.priors.collect())}
        model.predict(rows)
        assert rows.storageLevel.useMemory
    finally:
        rows.unpersist()


def test_padding_is_dropped_and_a_cached_view_follows_an_update(db, spark_session):
    spark_session.sql("create table own_padded (c char(4), y char(3)) using parquet")
    spark_session.sql("insert into own_padded values ('a', 'n'), ('a', 'n'), ('bb', 'y')")
    model = db.fit("padded", "own_padded", "y", kinds={"c": "categorical"})
    assert {row.value for row in model.conditionals.collect()} == {"a", "bb"}
    padded = spark_session.table("own_padded").where("y = 'y'")
    for rows in (padded, {"c": "bb"}):
        assert fetched(model.predict(rows, keep=[], probabilities=False)) == [
            ("y", pytest.approx(4 / 7))
        ]
    spark_session.sql("cache table padded_priors")
    model.update("own_padded")
    assert sum(row.n for row in spark_session.table("padded_priors").collect()) == 6


def test_mistakes_are_named(db, model, spark_session):
    with pytest.raises(sqlnb.Error, match="only a to z, digits and _"):
        db.fit("my-model", "own_rows", "y")
    with pytest.raises(sqlnb.Error, match="another SparkSession"):
        model.predict(spark_session.newSession().table("own_rows"))
