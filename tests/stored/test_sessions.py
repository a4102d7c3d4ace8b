"""No setting of a DuckDB session changes a result, and no source is read as two sets of rows."""

import pytest

import sqlnb
from sqlnb.engines.duckdb import stored_macros
from tests.support.checks import assert_same_cells, refusal
from tests.support.rows import mixed_rows
from tests.support.tables import catalog, column, create

# Classes, values and tokens that differ only in case or accent.
ROWS = """
    select i as id, ['a', 'A', 'á', null][1 + i % 4] as code, i % 7 + i % 3 as size,
        timestamptz '2024-01-01 00:00:00+00' + to_hours(7 * i) as seen,
        ['Free Café now', 'free cafe later', 'café 中文'][1 + i % 5 % 3] as note,
        map {'x': 1 + i % 3, 'X': 2} as tags, ['yes', 'Yes', 'no'][1 + i % 3] as y
    from range(40) as t (i)
"""
SETTINGS = """
    set default_collation = 'nocase.noaccent';
    set default_null_order = 'nulls_first';
    set integer_division = true;
    set preserve_insertion_order = false;
    set threads = 4;
    set timezone = 'Asia/Kathmandu';
"""


@pytest.fixture
def db(db):
    db.engine.connection.execute(stored_macros.COPY.read_text(encoding="utf-8"))
    return db


def results(db):
    model = db.fit("m", "t", "y", exclude=["id"], kinds={"note": "text"})
    relations = [
        db.sql("from m"),
        model.predict("t", keep=["id"], probabilities=["Yes"]),
        db.sql("from nb_fit('t', 'y', exclude := ['id'], kinds := {'note': 'text'})"),
        db.sql("from nb_predict('m', 't', keep := ['id'], probabilities := ['Yes'])"),
        db.cross_validate("t", "y", folds=2, features=["code"]).summary,
    ]
    return [relation.fetchall() for relation in relations]


def test_settings_change_no_result(db):
    create(db, "t", ROWS)
    expected = results(db)
    db.sql(SETTINGS)
    for ours, theirs in zip(results(db), expected, strict=True):
        assert_same_cells(ours, theirs)


def test_a_collation_that_would_merge_a_saved_models_values_is_refused(db, tmp_path):
    db.fit("m", {"x": ["u", "U"], "y": ["a", "b"]}, "y", kinds={"x": "categorical"})
    db.sql(f"copy m to '{tmp_path}/m.parquet'")
    model = db.model(create(db, "saved", f"from '{tmp_path}/m.parquet'"))
    db.sql("set default_collation = 'nocase'")
    assert "reset default_collation" in refusal(model.predict, {"x": "u"})


def test_a_view_that_samples_is_read_once(db):
    rows = "select i, i % 5 as x, i % 7 as z, i % 2 as y from range(5000) as t (i)"
    db.sql(f"create view sampled as from ({rows}) where random() < 0.5")
    options = {"features": ["x", "z"], "numeric": "categorical"}
    create(db, "stored", "from nb_fit('sampled', 'y', features := ['x', 'z'])")
    model = db.fit("updated", "sampled", "y", **options).update("sampled")
    db.fit("tuned", "sampled", "y", tune=True, **options)
    for name in ("stored", "updated", "tuned"):
        totals = f"""
            select distinct class, sum(n) from {name} where part in ('class', 'count')
            group by class, feature
        """
        assert len(db.sql(totals).fetchall()) == 2
    for scores in (model.predict("sampled"), db.sql("from nb_predict('updated', 'sampled')")):
        answers = scores.aggregate("x, z, count(distinct confidence) as answers")
        assert column(answers, "answers") == [1] * 35
    evaluation = model.evaluate("sampled")
    assert evaluation.confusion.sum("n").fetchall() == [(evaluation.rows,)]


def test_no_query_gives_a_warning(db):
    create(db, "t", mixed_rows(count=60))
    db.sql("set enable_logging = true; set warnings_as_errors = true")
    db.sql("set preserve_insertion_order = false")
    model = db.fit("m", "t", "y", features=["colour", "visits", "note"], tune=True)
    model.evaluate("t")
    for call in ("nb_fit('t', 'y')", "nb_explain('m', 't')", "nb_evaluate('m', 't')"):
        assert db.sql(f"from {call}").fetchall()


def test_verbs_work_without_external_access(db):
    frame = mixed_rows(count=60).select(["colour", "note", "y"])
    row = {"colour": "red", "note": "bad kol"}
    create(db, "t", frame)

    def answers():
        model = db.fit("m", frame, "y").update(db.sql("from t limit 5"))
        with sqlnb.connect() as other:
            model = model.copy_to(other).copy_to(db)
        results = [model.predict(source) for source in ("t", frame, row, row | {"note": "mis"})]
        results += [model.explain("t"), model.evaluate("t").summary, model.drift(frame)]
        return [result.fetchall() for result in [*results, db.sql(model.to_sql("t"))]]

    expected, tables = answers(), catalog(db)
    db.sql("set enable_external_access = false")
    for ours, theirs in zip(answers(), expected, strict=True):
        assert_same_cells(ours, theirs)
    assert catalog(db) == tables
