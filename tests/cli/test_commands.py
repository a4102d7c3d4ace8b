"""The command line, through typer's runner and as a real process."""

import pytest

import sqlnb
from tests.support import EXAMPLES
from tests.support.checks import assert_same, refusal
from tests.support.command import NEW, OPTIONS, TRAIN, assert_textbook_answer, csv_records, printed
from tests.support.processes import run, start
from tests.support.rows import TEXTBOOK, mixed_rows
from tests.support.tables import column, create

pytestmark = pytest.mark.usefixtures("empty_folder")


def test_classify_stores_nothing_and_keeps_notices_off_stdout(tmp_path):
    status, output, notices = run("classify", TRAIN, NEW, *OPTIONS)
    assert status == 0
    assert_textbook_answer(output)
    assert "credit_rating" in notices
    assert "\x1b" not in output + notices
    assert list(tmp_path.iterdir()) == []


def test_classify_scores_the_unlabelled_rows_of_stdin():
    text = (EXAMPLES / "buys_computer.csv").read_text() + "<=30,medium,yes,fair,\n"
    _, output, notices = run("classify", "-", *OPTIONS, stdin=text.encode())
    assert_textbook_answer(output)
    assert "1 row" in notices


def test_an_error_is_one_line_and_leaves_no_database(tmp_path):
    status, output, notices = run("fit", "m", TRAIN, "--label", "buys_computr")
    assert (status, output) == (1, "")
    [line] = notices.splitlines()
    assert "Did you mean 'buys_computer'?" in line
    assert list(tmp_path.iterdir()) == []


def test_a_reader_that_stops_early_causes_no_traceback(textbook_file):
    with sqlnb.connect("sqlnb.duckdb") as db:
        create(db, "many", "select customers.* from customers, range(2000)")
    with start("predict", "buys", "many") as child:
        assert child.stdout.readline().startswith(b"age,")
        child.stdout.close()
        assert child.stderr.read() == b""


def test_the_life_of_a_model():
    assert printed("fit", "buys", TRAIN, *OPTIONS, "--db", "shop.duckdb") == ""
    assert csv_records(printed("models", "--db", "shop.duckdb")) == [{"name": "buys"}]
    assert_textbook_answer(printed("predict", "buys", NEW, "--db", "shop.duckdb"))
    printed("drop", "buys", "--db", "shop.duckdb")
    assert csv_records(printed("models", "--db", "shop.duckdb")) == []


def test_show(textbook_file):
    assert len(csv_records(printed("show", "buys"))) == 20
    assert [row["class"] for row in csv_records(printed("show", "buys", "--table", "priors"))] == [
        "no",
        "yes",
    ]
    assert csv_records(printed("show", "buys", "--table", "features"))[0]["feature"] == "student"


def test_predict_chooses_columns_and_destinations(textbook_file, tmp_path):
    chosen = printed("predict", "buys", NEW, "--keep", "age,income", "--probabilities", "yes")
    assert chosen.splitlines()[0] == "age,income,prediction,confidence,p_yes"
    assert "p_yes" not in printed("predict", "buys", NEW, "--no-probabilities")
    assert printed("predict", "buys", NEW, "--output", "scores.csv") == ""
    assert_textbook_answer((tmp_path / "scores.csv").read_text(encoding="utf-8-sig"))
    for flags in ([], ["--replace"], ["--append"]):
        assert printed("predict", "buys", NEW, "--into", "results", *flags) == ""
    with sqlnb.connect("sqlnb.duckdb") as db:
        assert column(db.sql("from results"), "prediction") == ["yes", "yes"]


def test_sql_predict_runs_elsewhere(textbook_file, db):
    create(db, "customers", TEXTBOOK)
    model = db.fit("buys", "customers", "buys_computer", alpha=0)
    assert_same(db.sql(printed("sql", "predict", "buys", "customers")), model.predict("customers"))


def test_flags_mean_what_the_options_do():
    with sqlnb.connect("sqlnb.duckdb") as db:
        create(db, "t", mixed_rows().append_column("w", [[1, 2] * 150]))
    flags = """
        --label y --exclude member,tags --kind visits=categorical --kind note=text --weight w
        --numeric gaussian --bins spend=1,2.5 --bins joined=2020-02-01 --alpha 0.5 --missing value
        --priors c00=0.5,c01=0.3 --priors c02=0.2 --text-model bernoulli --ngrams 2 --min-count 3
    """
    printed("fit", "flags", "t", *flags.split())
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
        (["predict", "buys", NEW, "--into", "out.csv"], "use --output"),
        (["predict", "buys", NEW, "--into", "absent.scores"], "Create the schema"),
        (["predict", "buys", NEW, "--replace"], "table to replace, with into (--into)"),
        (["sql", "predict", "buys", NEW], "The SQL needs the name of a table"),
        (["predict", "buys", NEW, "--output", "sqlnb.duckdb"], "sqlnb.duckdb"),
        (["models", "--db", "absent.duckdb"], "no database"),
        (["drop", "customers"], "not a sqlnb model"),
        (["fit", "m", TRAIN, *OPTIONS, "--kind", "age"], "COLUMN=KIND"),
        (["fit", "m", TRAIN, *OPTIONS, "--alpha", "-1"], "alpha"),
        (["classify", TRAIN, *OPTIONS], "nothing to score"),
    ],
)
def test_refusals(textbook_file, tmp_path, arguments, cause):
    assert cause in refusal(printed, *arguments)
    assert [file.name for file in tmp_path.iterdir()] == ["sqlnb.duckdb"]


def test_scoring_a_scored_file_asks_for_keep(textbook_file):
    printed("predict", "buys", NEW, "--output", "scored.csv")
    message = refusal(printed, "predict", "buys", "scored.csv")
    assert "two columns named 'prediction'. Were these rows scored before?" in message
    assert_textbook_answer(printed("predict", "buys", "scored.csv", "--keep", "age"))
