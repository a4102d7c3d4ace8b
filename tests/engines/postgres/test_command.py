"""The command line on PostgreSQL prints what it prints on DuckDB, and never the password."""

import logging

import pytest

import sqlnb
from tests.support import EXAMPLES, processes
from tests.support.checks import assert_same_cells, refusal
from tests.support.command import csv_records, printed
from tests.support.engines import run
from tests.support.rows import CUSTOMERS
from tests.support.servers import PASSWORD

NEW = str(EXAMPLES / "new_customers.csv")


def cells(text):
    def read(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    rows = csv_records(text)
    return [tuple(rows[0]), *(tuple(map(read, row.values())) for row in rows)]


@pytest.fixture(scope="module")
def databases(postgres_url, tmp_path_factory):
    both = [postgres_url, str(tmp_path_factory.mktemp("command") / "shop.duckdb")]
    for db in both:
        printed(
            "fit", "leaving", CUSTOMERS, "--label=churned", "--features=plan,age,note", "--db", db
        )
    return both


@pytest.mark.parametrize(
    "arguments",
    [
        ["predict", "leaving", NEW],
        ["explain", "leaving", NEW, "--top=1", "--keep=id"],
        ["evaluate", "leaving", CUSTOMERS],
        ["drift", "leaving", CUSTOMERS],
        ["show", "leaving", "--table=features"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_results_are_the_same(databases, arguments):
    assert_same_cells(*(cells(printed(*arguments, "--db", db)) for db in databases), ordered=True)


def test_kept_cells_arrive_unchanged(databases):
    kept = {
        "cast('infinity' as date)": "infinity",
        "date '0044-03-15 BC'": "0044-03-15 (BC)",
        "cast('-infinity' as timestamptz)": "-infinity",
        "interval '1 year -2 days 3 hours'": "1 year -2 days 03:00:00",
        "1.50": "1.50",
        "cast('NaN' as numeric)": "NaN",
        "array[1, 2]": "{1,2}",
        "concat('\"a,', chr(10), repeat('b', 100000))": '"a,\n' + "b" * 100_000,
    }
    columns = ", ".join(f"{cell} as c{at}" for at, cell in enumerate(kept))
    with sqlnb.connect(databases[0]) as db:
        db.sql(f"create table odd as select {columns}, 'pro' as plan, 1 as age, '' as note")
    [row] = csv_records(printed("predict", "leaving", "odd", "--db", databases[0]))
    assert list(row.values())[: len(kept)] == list(kept.values())


def test_a_calculation_is_the_same(databases):
    ours, theirs = (printed("explain", "leaving", NEW, "--worked", "--db", db) for db in databases)
    assert ours == theirs != ""


def test_a_model_is_copied_scored_and_dropped(databases, tmp_path, caplog):
    url, file = databases
    caplog.set_level(logging.INFO, "sqlnb")
    printed("copy", "leaving", "--db", file, "--to", url, "--name", "arrived")
    printed("merge", "arrived", "arrived", "leaving", "--db", url)
    assert "arrived" in printed("models", "--db", url).split()
    printed("predict", "arrived", NEW, "--into", "newcomers", "--db", url)
    assert "'newcomers' has 5 rows" in caplog.text

    output = str(tmp_path / "scores.parquet")
    printed("predict", "arrived", "newcomers", "--keep=id,joined", "-o", output, "--db", url)
    query = printed("sql", "predict", "arrived", "newcomers", "--keep=id,joined", "--db", url)
    with sqlnb.connect(url) as db, sqlnb.connect() as local:
        assert_same_cells(run(db, query), run(local, f"from '{output}'"))
    spark = ["sql", "predict", "arrived", "newcomers", "--keep=id", "--dialect=spark"]
    assert "`newcomers`" in printed(*spark, "--db", url)

    printed("drop", "arrived", "--db", url)
    assert "no model named" in refusal(printed, "show", "arrived", "--db", url)
    assert "in PostgreSQL." in caplog.text
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize(
    "mistake",
    [
        lambda url: ["models", "--db", url + "_absent"],
        lambda url: ["models", url],
        lambda url: ["models", f"--db={url.replace('postgresql:', 'postgresql+psycopg:')}"],
        lambda url: [
            "fit",
            "m",
            CUSTOMERS,
            "--label=churned",
            "--db",
            f"user=a password={PASSWORD}",
        ],
    ],
    ids=["no database", "no flag", "another scheme", "connection string"],
)
def test_no_mistake_shows_the_password(postgres_url, mistake, tmp_path):
    status, output, notices = processes.run(*mistake(postgres_url), cwd=tmp_path)
    assert (status, output, notices[:7]) == (1, "", "Error: ")
    assert PASSWORD not in notices
    assert list(tmp_path.iterdir()) == []


def test_a_url_given_as_a_source_is_not_repeated(postgres_url, db):
    assert PASSWORD not in refusal(db.fit, "m", postgres_url, "y")
