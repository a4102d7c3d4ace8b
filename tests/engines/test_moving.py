"""Models and scoring queries go from any engine to any other."""

import datetime
from decimal import Decimal

import pyarrow as pa
import pytest

import sqlnb
from tests.support.checks import assert_same_rows, refusal
from tests.support.engines import placed, run, store
from tests.support.rows import mixed_rows
from tests.support.tables import fetched

ROWS = mixed_rows(seed=3, count=90).append_column("id", pa.array(range(90)))
ROWS = ROWS.append_column('odd `"', pa.array(["", 'a,"b"\r\n', "\\N", "${x}", "NULL", "é😀"] * 15))
MOMENT = datetime.datetime(2024, 1, 1, 23, 0, 0, 250)
LABELS = {
    "integer": pa.array([1, 2**31 - 1], pa.int32()),
    "double": pa.array([0.1 + 0.2, 1e22]),
    "decimal": pa.array([Decimal("1.50"), Decimal("-20.25")], pa.decimal128(38, 2)),
    "boolean": pa.array([False, True]),
    "date": pa.array([MOMENT.date(), datetime.date(1969, 12, 31)]),
    "timestamp": pa.array([MOMENT, datetime.datetime(2024, 1, 1)]),
    "zoned": pa.array([MOMENT, datetime.datetime(2024, 1, 1)], pa.timestamp("us", "UTC")),
}


@pytest.fixture(scope="session")
def home():
    with sqlnb.connect() as db:
        store(db, "travelling", ROWS)
        db.fit("traveller", "travelling", "y", exclude=["id"], kinds={"height": "gaussian"})
        yield db


@pytest.fixture(scope="session")
def away(anywhere, home):
    store(anywhere, "travelling", ROWS)
    return home.model("traveller").copy_to(anywhere)


def table(db, name):
    """Text tells any two doubles apart."""
    rows = db.sql(f"select cast(columns(*) as varchar) from {name} order by all").fetchall()
    return db.sql(f"from {name}").types, rows


def test_a_model_comes_back_bit_for_bit(home, away):
    assert away.name == "traveller"
    away.copy_to(home, "returned")
    assert table(home, "returned") == table(home, "traveller")
    assert home.sql("from returned_priors").fetchall() == home.model("traveller").priors.fetchall()


def test_a_copy_scores_the_same(home, away):
    assert_same_rows(away.predict("travelling"), home.model("traveller").predict("travelling"))


@pytest.mark.parametrize("kind", LABELS)
def test_a_label_keeps_its_type(anywhere, db, kind):
    model = db.fit("typed", pa.table({"x": ["p", "q"], "y": LABELS[kind]}), "y")
    placed(model, anywhere, "typed").copy_to(db, "returned")
    assert table(db, "returned") == table(db, "typed")


def test_an_interval_or_a_huge_integer_stays_one(anywhere, db, dialect):
    spans = [datetime.timedelta(hours=30), datetime.timedelta(minutes=-90)]
    model = db.fit("typed", pa.table({"x": ["p", "q"], "y": spans}), "y")
    placed(model, anywhere, "typed").copy_to(db, "returned")
    assert db.sql("select class from returned_priors").fetchall() == [(spans[1],), (spans[0],)]

    model = db.fit("typed", db.sql(f"from (values ('p', 1), ('q', {10**30})) as t (x, y)"), "y")
    for one in (anywhere, db):
        store(one, "letter", {"x": ["q"]})
    assert run(anywhere, model.to_sql("letter", dialect=dialect))[0][1] == 10**30


def test_duckdb_keeps_types_that_arrow_lacks(db):
    rows = db.sql("select x, cast(x as enum('q', 'p')) as y from (values ('p'), ('q')) as t (x)")
    model = db.fit("typed", rows, "y")
    with sqlnb.connect() as other:
        model.copy_to(other)
        assert table(other, "typed") == table(db, "typed")


def test_a_copy_replaces_only_a_model(anywhere, home, away):
    model = home.model("traveller")
    assert "not a model table" in refusal(model.copy_to, anywhere, "travelling")
    assert "sqlnb.connect" in refusal(model.copy_to, "shop.duckdb")
    assert run(anywhere, "select count(*) from travelling") == [(90,)]


def test_queries_written_for_an_engine_run_on_it(anywhere, dialect, home, away):
    model, options = home.model("traveller"), {"keep": ["id"], "top_k": 2}
    expected = model.predict("travelling", **options)
    for db, query in [
        (anywhere, model.to_sql("travelling", dialect=dialect, **options)),
        (anywhere, away.to_sql("travelling", **options)),
        (home, away.to_sql("travelling", dialect="duckdb", **options)),
    ]:
        assert "traveller" not in query
        assert_same_rows(db.sql(query), expected)


def test_a_written_query_gives_the_label_its_type(anywhere, dialect, db):
    for one in (anywhere, db):
        store(one, "letters", {"x": ["p", "q"]})
    queries, expected = [], []
    for kind, labels in LABELS.items():
        model = db.fit("typed", pa.table({"x": ["p", "q"], "y": labels}), "y")
        query = model.to_sql("letters", dialect=dialect, probabilities=False)
        key = anywhere.engine.macros.key("prediction", "float" if kind == "double" else kind)
        queries.append(f"select '{kind}', {key} from ({query}) as scores")
        keys = fetched(db.sql("select value from typed where part = 'class'"))
        expected += [(kind, key) for (key,) in keys]
    assert sorted(run(anywhere, " union all ".join(queries))) == sorted(expected)


def test_only_duckdbs_rows_are_fetched_for_another_engine(anywhere, dialect, db):
    rows = anywhere.sql("select 'p' as x, 1 as y union all select 'q', 2")
    if dialect == "duckdb":
        assert db.fit("m", rows, "y").label == "y"
    else:
        assert "in another engine" in refusal(db.fit, "m", rows, "y")


def test_an_unknown_dialect_is_refused(home):
    message = refusal(home.model("traveller").to_sql, "travelling", dialect="oracle")
    assert "duckdb, postgres, spark" in message
