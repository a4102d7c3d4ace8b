"""The command line, through typer's runner and as a real process."""

import csv
import io
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import sqlnb
from sqlnb.cli import app
from tests.support import EXAMPLES, TEXTBOOK, assert_same, column, create, mixed_rows, refusal

TRAIN, NEW = str(EXAMPLES / "buys_computer.csv"), str(EXAMPLES / "new_customer.csv")
OPTIONS = ["--label", "buys_computer", "--alpha", "0"]
COMMAND = [sys.executable, "-m", "sqlnb"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stored():
    with sqlnb.connect("sqlnb.duckdb") as db:
        db.fit("buys", create(db, "customers", TEXTBOOK), "buys_computer", alpha=0)


def run(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def process(*arguments, stdin=None):
    return subprocess.run(
        [*COMMAND, *arguments], input=stdin, capture_output=True, text=True, timeout=120
    )


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def assert_textbook_answer(text):
    [row] = records(text)
    assert (row["prediction"], round(float(row["confidence"]), 4)) == ("yes", 0.8045)


def test_classify_stores_nothing_and_keeps_notices_off_stdout(tmp_path):
    done = process("classify", TRAIN, NEW, *OPTIONS)
    assert done.returncode == 0
    assert_textbook_answer(done.stdout)
    assert "credit_rating" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    assert list(tmp_path.iterdir()) == []


def test_classify_scores_the_unlabelled_rows_of_stdin():
    text = (EXAMPLES / "buys_computer.csv").read_text() + "<=30,medium,yes,fair,\n"
    done = process("classify", "-", *OPTIONS, stdin=text)
    assert_textbook_answer(done.stdout)
    assert "1 row" in done.stderr


def test_an_error_is_one_line_and_leaves_no_database(tmp_path):
    done = process("fit", "m", TRAIN, "--label", "buys_computr")
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    assert "Did you mean 'buys_computer'?" in line
    assert list(tmp_path.iterdir()) == []


def test_a_reader_that_stops_early_causes_no_traceback(stored):
    with sqlnb.connect("sqlnb.duckdb") as db:
        create(db, "many", "select customers.* from customers, range(2000)")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "predict", "buys", "many"], **pipes) as child:
        assert child.stdout.readline().startswith(b"age,")
        child.stdout.close()
        assert child.stderr.read() == b""


def test_the_life_of_a_model():
    assert run("fit", "buys", TRAIN, *OPTIONS, "--db", "shop.duckdb") == ""
    assert records(run("models", "--db", "shop.duckdb")) == [{"name": "buys"}]
    assert_textbook_answer(run("predict", "buys", NEW, "--db", "shop.duckdb"))
    run("drop", "buys", "--db", "shop.duckdb")
    assert records(run("models", "--db", "shop.duckdb")) == []


def test_show(stored):
    assert len(records(run("show", "buys"))) == 20
    assert [row["class"] for row in records(run("show", "buys", "--table", "priors"))] == [
        "no",
        "yes",
    ]
    assert records(run("show", "buys", "--table", "features"))[0]["feature"] == "age"


def test_predict_chooses_columns_and_destinations(stored, tmp_path):
    chosen = run("predict", "buys", NEW, "--keep", "age,income", "--probabilities", "yes")
    assert chosen.splitlines()[0] == "age,income,prediction,confidence,p_yes"
    assert "p_yes" not in run("predict", "buys", NEW, "--no-probabilities")
    assert run("predict", "buys", NEW, "--output", "scores.csv") == ""
    assert_textbook_answer((tmp_path / "scores.csv").read_text(encoding="utf-8-sig"))
    for flags in ([], ["--replace"], ["--append"]):
        assert run("predict", "buys", NEW, "--into", "results", *flags) == ""
    with sqlnb.connect("sqlnb.duckdb") as db:
        assert column(db.sql("from results"), "prediction") == ["yes", "yes"]


def test_sql_predict_runs_elsewhere(stored, db):
    create(db, "customers", TEXTBOOK)
    model = db.fit("buys", "customers", "buys_computer", alpha=0)
    assert_same(db.sql(run("sql", "predict", "buys", "customers")), model.predict("customers"))


def test_flags_mean_what_the_options_do():
    with sqlnb.connect("sqlnb.duckdb") as db:
        create(db, "t", mixed_rows().append_column("w", [[1, 2] * 150]))
    flags = """
        --label y --exclude member,tags --kind visits=categorical --kind note=text --weight w
        --numeric gaussian --bins spend=1,2.5 --bins joined=2020-02-01 --alpha 0.5 --missing value
        --priors c00=0.5,c01=0.3 --priors c02=0.2 --text-model bernoulli --ngrams 2 --min-count 3
    """
    run("fit", "flags", "t", *flags.split())
    with sqlnb.connect("sqlnb.duckdb") as db:
        options = {
            "exclude": ["member", "tags"],
            "kinds": {"visits": "categorical", "note": "text"},
            "bins": {"spend": [1, 2.5], "joined": ["2020-02-01"]},
            "priors": {"c00": 0.5, "c01": 0.3, "c02": 0.2},
        }
        options |= {"weight": "w", "numeric": "gaussian", "alpha": 0.5, "missing": "value"}
        model = db.fit("m", "t", "y", text_model="bernoulli", ngrams=2, min_count=3, **options)
        assert_same(db.model("flags").conditionals, model.conditionals)
        assert_same(db.model("flags").priors, model.priors)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict", "buy", NEW], "Did you mean 'buys'?"),
        (["predict", "buys", NEW, "--into", "customers"], "already exists"),
        (["predict", "buys", NEW, "--into", "s", "--output", "s.csv"], "either"),
        (["predict", "buys", NEW, "--output", "sqlnb.duckdb"], "sqlnb.duckdb"),
        (["models", "--db", "absent.duckdb"], "no database"),
        (["drop", "customers"], "not a sqlnb model"),
        (["fit", "m", TRAIN, *OPTIONS, "--kind", "age"], "COLUMN=KIND"),
        (["fit", "m", TRAIN, *OPTIONS, "--alpha", "-1"], "alpha"),
        (["classify", TRAIN, *OPTIONS], "nothing to score"),
    ],
)
def test_refusals(stored, tmp_path, arguments, cause):
    assert cause in refusal(run, *arguments)
    assert [file.name for file in tmp_path.iterdir()] == ["sqlnb.duckdb"]
