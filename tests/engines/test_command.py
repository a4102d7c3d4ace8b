"""The command line on PostgreSQL prints what it prints on DuckDB, and never the password."""

import logging
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import sqlnb
from sqlnb.cli import app
from tests.cli.test_commands import records
from tests.engines.support import assert_same_cells, run
from tests.support import EXAMPLES, refusal
from tests.support.servers import PASSWORD

pytestmark = pytest.mark.xdist_group("postgres")

TRAIN, NEW = str(EXAMPLES / "customers.csv"), str(EXAMPLES / "new_customers.csv")


def command(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def cells(text):
    def read(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    rows = records(text)
    return [tuple(rows[0]), *(tuple(map(read, row.values())) for row in rows)]


@pytest.fixture(scope="module")
def databases(postgres_url, tmp_path_factory):
    both = [postgres_url, str(tmp_path_factory.mktemp("command") / "shop.duckdb")]
    for db in both:
        command("fit", "leaving", TRAIN, "--label=churned", "--features=plan,age,note", "--db", db)
    return both


@pytest.mark.parametrize(
    "arguments",
    [
        ["predict", "leaving", NEW],
        ["explain", "leaving", NEW, "--top=1", "--keep=id"],
        ["evaluate", "leaving", TRAIN],
        ["drift", "leaving", TRAIN],
        ["show", "leaving", "--table=features"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_results_are_the_same(databases, arguments):
    assert_same_cells(*(cells(command(*arguments, "--db", db)) for db in databases), ordered=True)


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
    [row] = records(command("predict", "leaving", "odd", "--db", databases[0]))
    assert list(row.values())[: len(kept)] == list(kept.values())


def test_a_calculation_is_the_same(databases):
    ours, theirs = (command("explain", "leaving", NEW, "--worked", "--db", db) for db in databases)
    assert ours == theirs != ""


def test_a_model_is_copied_scored_and_dropped(databases, tmp_path, caplog):
    url, file = databases
    caplog.set_level(logging.INFO, "sqlnb")
    command("copy", "leaving", "--db", file, "--to", url, "--name", "arrived")
    command("merge", "arrived", "arrived", "leaving", "--db", url)
    assert "arrived" in command("models", "--db", url).split()
    command("predict", "arrived", NEW, "--into", "newcomers", "--db", url)
    assert "'newcomers' has 5 rows" in caplog.text

    output = str(tmp_path / "scores.parquet")
    command("predict", "arrived", "newcomers", "--keep=id,joined", "-o", output, "--db", url)
    query = command("sql", "predict", "arrived", "newcomers", "--keep=id,joined", "--db", url)
    with sqlnb.connect(url) as db, sqlnb.connect() as local:
        assert_same_cells(run(db, query), run(local, f"from '{output}'"))
    spark = ["sql", "predict", "arrived", "newcomers", "--keep=id", "--dialect=spark"]
    assert "`newcomers`" in command(*spark, "--db", url)

    command("drop", "arrived", "--db", url)
    assert "no model named" in refusal(command, "show", "arrived", "--db", url)
    assert "in PostgreSQL." in caplog.text
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize(
    "mistake",
    [
        lambda url: ["models", "--db", url + "_absent"],
        lambda url: ["models", url],
        lambda url: ["models", f"--db={url.replace('postgresql:', 'postgresql+psycopg:')}"],
        lambda url: ["fit", "m", TRAIN, "--label=churned", "--db", f"user=a password={PASSWORD}"],
    ],
    ids=["no database", "no flag", "another scheme", "connection string"],
)
def test_no_mistake_shows_the_password(postgres_url, mistake, tmp_path):
    arguments = [sys.executable, "-m", "sqlnb", *mistake(postgres_url)]
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr[:7]) == (1, "", "Error: ")
    assert PASSWORD not in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_url_given_as_a_source_is_not_repeated(postgres_url, db):
    assert PASSWORD not in refusal(db.fit, "m", postgres_url, "y")
