"""How the nb_ macros reach a database, and that they work wherever the database goes."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import sqlnb
from sqlnb.engines.duckdb import stored_macros
from sqlnb.macros import literal
from tests.support.checks import assert_same
from tests.support.rows import TEXTBOOK, mixed_rows
from tests.support.tables import create

NAMES = {
    f"nb_{verb}"
    for verb in ("fit", "priors", "conditionals", "predict", "evaluate", "explain", "key", "tokens")
}
SCORING = "from {0}nb_predict('{0}m', '{0}train', probabilities := ['c00'])"


def macros(connection):
    """Each macro's name, and what changes when it is defined again."""
    query = "select function_name, function_oid from duckdb_functions() where not internal"
    return dict(connection.sql(query).fetchall())


def fit(db, name="buys"):
    return db.fit(name, TEXTBOOK, "buys_computer")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """A closed database with the model `m`, its rows `train`, and their `scores`."""
    path = tmp_path_factory.mktemp("stored") / "shop.duckdb"
    with sqlnb.connect(path) as db:
        model = db.fit("m", create(db, "train", mixed_rows(count=90)), "y")
        model.predict("train", into="scores", probabilities=["c00"])
    return path


def test_the_copy_is_current():
    command = [sys.executable, "-m", "sqlnb", "sql", "macros"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    is_current = printed == stored_macros.COPY.read_bytes()
    assert is_current, "Regenerate it: python -m sqlnb sql macros > sql/sqlnb_macros.sql"


def test_a_read_only_file_scores_and_fits(file):
    with duckdb.connect(file, read_only=True) as connection:
        assert set(macros(connection)) == NAMES
        scores = connection.sql("from scores order by all")
        assert_same(connection.sql(SCORING.format("")).order("all"), scores)
        assert connection.sql("from nb_fit('train', 'y')").shape == connection.table("m").shape


def test_a_renamed_and_attached_file_reads_only_what_the_caller_names(file, tmp_path):
    renamed = shutil.copy(file, tmp_path / "renamed.duckdb")
    with duckdb.connect() as connection:
        connection.execute(f"attach {literal(str(renamed))} as other (read_only)")
        for name in ("m", "train", "model", "source", "nb__model", "nb__source", "nb__options"):
            connection.execute(f"create table {name} as select 1 as decoy")
        connection.execute("create macro nb_key(x) as 'decoy'; create macro nb_tokens(x) as []")

        scores = connection.sql(SCORING.format("other.")).order("all")
        assert_same(scores, connection.sql("from other.scores order by all"))
        priors = connection.sql("from other.nb_priors('other.m')")
        assert_same(priors, connection.sql("from other.m_priors"))
        # A bare name is the caller's, as it is anywhere else in their query.
        with pytest.raises(duckdb.Error, match="'m' is not a sqlnb model"):
            connection.sql("from other.nb_priors('m')").fetchall()


def test_macros_go_to_the_database_of_the_model(db):
    db.sql("attach ':memory:' as other")
    db.sql("create schema other.models")
    fit(db, "other.models.buys")
    query = "select distinct database_name, schema_name from duckdb_functions() where not internal"
    assert db.sql(query).fetchall() == [("other", "main")]


def test_current_macros_are_left_alone(db):
    fit(db)
    before = macros(db.engine.connection)
    fit(db)
    db.drop("buys")
    fit(db)
    assert macros(db.engine.connection) == before


def test_only_our_older_macros_are_replaced(db, caplog):
    db.engine.connection.execute("""
        create macro NB_KEY(x) as 'mine';
        create macro nb_tokens(x) as 'newer';
        comment on macro nb_tokens is 'Tokens. (sqlnb 10.0.0, 00000000)';
        create macro nb_priors(x) as table select 'older';
        comment on macro table nb_priors is 'Priors. (sqlnb 0.0.9, 00000000)';
    """)
    model = fit(db)
    assert db.sql("select nb_key(1), nb_tokens(1)").fetchall() == [("mine", "newer")]
    assert_same(db.sql("from nb_priors('buys')"), model.priors)
    assert caplog.messages == ["Kept your own macro nb_key. sqlnb has one of that name."]


def test_macros_share_the_transaction_of_the_model():
    with duckdb.connect() as connection, sqlnb.connect(connection) as db:
        connection.begin()
        fit(db)
        connection.rollback()
        assert macros(connection) == {}
        fit(db)
        assert set(macros(connection)) == NAMES


def test_first_fits_on_several_connections_do_not_conflict():
    with duckdb.connect() as connection, ThreadPoolExecutor(4) as pool:
        databases = [sqlnb.connect(connection.cursor()) for _ in range(4)]
        list(pool.map(fit, databases, "abcd"))
        assert databases[0].models() == list("abcd")
