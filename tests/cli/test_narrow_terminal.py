"""Results stay tables at 80 columns."""

import logging

import pytest

import sqlnb
from sqlnb.cli import app
from tests.support import EXAMPLES
from tests.support.command import csv_records, printed

NEW = EXAMPLES / "new_customers.csv"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("narrow") / "shop.duckdb"
    with sqlnb.connect(path) as db:
        options = {"exclude": ["id"], "kinds": {"spend": "gaussian"}, "missing": "value"}
        db.fit("m", EXAMPLES / "customers.csv", "churned", **options)
    return path


@pytest.fixture
def screen(file, capsys, caplog, monkeypatch):
    """The words of each line that a command shows."""

    def shown(*arguments):
        caplog.set_level(logging.INFO, "sqlnb")
        monkeypatch.setenv("COLUMNS", "80")
        monkeypatch.setenv("TERM", "unknown")
        monkeypatch.setattr("sys.stdout.isatty", lambda: True)
        app([*map(str, arguments), "--db", str(file)], standalone_mode=False)
        lines = capsys.readouterr().out.splitlines()
        assert max(map(len, lines)) <= 80
        return [line.split() for line in lines if line.strip(" ─")]

    return shown


def test_a_conditional_takes_one_line_and_a_pipe_gets_every_column(screen, file):
    _, head, *lines = screen("show", "m", "--table", "conditionals")
    assert head == ["feature", "value", "class", "n", "p", "weight"]
    assert len(lines) == 100
    assert {"plan basic", "spend mean", "age (missing)"} <= {" ".join(line[:2]) for line in lines}
    [piped, *_] = csv_records(printed("show", "m", "--db", file))
    assert piped.keys() == {*head, "log_p", "lower", "upper", "mean", "variance"}


def test_inputs_give_way_to_the_answers_and_are_named(screen, caplog):
    head, *lines = screen("predict", "m", NEW)
    assert [head[0], *head[-4:]] == ["id", "prediction", "confidence", "p_no", "p_yes"]
    assert len(lines) == 5
    assert "joined, note. Pipe the rows" in caplog.text


def test_one_wide_row_is_read_down(screen, tmp_path):
    (tmp_path / "one.csv").write_text("\n".join(NEW.read_text().splitlines()[:2]))
    names = [line[0] for line in screen("predict", "m", tmp_path / "one.csv")]
    assert names == [*NEW.read_text().split()[0].split(","), *names[-4:]]
    assert names[-4:] == ["prediction", "confidence", "p_no", "p_yes"]


def test_reasons_keep_all_their_columns(screen):
    head, *_ = screen("explain", "m", NEW, "--top", 2)
    assert (head[0], head[-1], len(head)) == ("row", "rank", 9)
