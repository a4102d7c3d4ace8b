"""The sqlnb command in this process, which is quicker than starting it."""

import csv
import io

from typer.testing import CliRunner

from sqlnb.cli import app
from tests.support import EXAMPLES

# The textbook case, as arguments.
TRAIN, NEW = str(EXAMPLES / "buys_computer.csv"), str(EXAMPLES / "new_customer.csv")
OPTIONS = ["--label", "buys_computer", "--alpha", "0"]


def invoked(*arguments, stdin=None):
    """Raises sqlnb.Error where the real command would print it."""
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def printed(*arguments, stdin=None):
    """The output of a command that succeeds."""
    result = invoked(*arguments, stdin=stdin)
    assert result.exit_code == 0, result.output
    return result.stdout


def csv_records(text):
    return list(csv.DictReader(io.StringIO(text)))


def assert_textbook_answer(text):
    [row] = csv_records(text)
    assert (row["prediction"], round(float(row["confidence"]), 4)) == ("yes", 0.8045)
