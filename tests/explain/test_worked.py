"""The worked calculation, and the explain command."""

import re
import shlex
from pathlib import Path

from sqlnb.cli.worked import laid_out
from sqlnb.verbs import explanation
from tests.support import ROOT
from tests.support.checks import refusal
from tests.support.command import (
    NEW,
    OPTIONS,
    TRAIN,
    csv_records,
    printed,
)
from tests.support.processes import run
from tests.support.rows import mixed_rows

WORKED = """\
buys_computer = yes|buys_computer = no
Prior|9/14 = 0.6429|5/14 = 0.3571
P(age = <=30 | class)|2/9 = 0.2222|3/5 = 0.6000
P(income = medium | class)|4/9 = 0.4444|2/5 = 0.4000
P(student = yes | class)|6/9 = 0.6667|1/5 = 0.2000
P(credit_rating = fair | class)|6/9 = 0.6667|2/5 = 0.4000
Likelihood (their product)|0.0439|0.0192
Joint (prior x likelihood)|0.0282|0.0069
Posterior (joint / sum)|0.8045|0.1955

Verdict: buys_computer = yes, with probability 0.8045"""


def cells(text):
    return "\n".join(re.sub(" {3,}", "|", line.strip()) for line in text.splitlines())


def worked(model, rows):
    with model.snapshot("Reading") as snapshot:
        return cells(laid_out(explanation.calculations(snapshot, snapshot.open(rows, {}))))


def test_the_demo_works_the_textbook_case(monkeypatch):
    monkeypatch.chdir(ROOT)
    [command] = re.findall(r"sqlnb (.*--explain)", (ROOT / "Makefile").read_text())
    assert cells(printed(*shlex.split(command))) == WORKED


def test_a_pipe_gets_csv_and_a_single_row_is_worked_beside_it(textbook_file):
    _, output, notices = run("explain", "buys", "-", stdin=Path(NEW).read_bytes())
    assert len(csv_records(output)) == 8
    assert WORKED in cells(notices)


def test_the_options_of_explain(textbook_file):
    assert cells(printed("explain", "buys", NEW, "--worked")) == WORKED
    assert printed("explain", "buys", "customers", "--worked").count("Verdict") == 14
    assert len(csv_records(printed("explain", "buys", "customers", "--prior"))) == 14 * 5 * 2
    top = csv_records(printed("explain", "buys", NEW, "--top", "1", "--keep", "income"))
    assert [(line["income"], line["feature"], line["rank"]) for line in top] == [
        ("medium", "student", "1"),
        ("medium", "age", "-1"),
    ]
    assert "Leave out --top" in refusal(printed, "explain", "buys", NEW, "--worked", "--top", "1")


def test_classify_explains_unlabelled_rows_and_follows_the_decision(tmp_path):
    both = tmp_path / "both.csv"
    both.write_text(Path(TRAIN).read_text() + "<=30,medium,yes,fair,\n")
    text = printed("classify", str(both), *OPTIONS, "--explain", "--threshold", "yes=0.9")
    assert text.endswith("Verdict: buys_computer = no, with probability 0.1955\n")
    assert "Leave out" in refusal(
        printed, "classify", TRAIN, NEW, *OPTIONS, "--explain", "--keep", "age"
    )


def test_smoothing_repeats_densities_and_tiny_numbers(db):
    rows = {
        "t": ["go go", "go on", "no", "no"],
        "x": [1, 3, 5, 7],
        "c": list("uuvv"),
        "y": list("aabb"),
    }
    model = db.fit("m", rows, "y", kinds={"t": "text", "x": "gaussian", "c": "categorical"})
    text = worked(model, {"t": "go " * 2000, "x": 2, "c": "\x1b[2J"})
    assert "P(t = go | class)|(4/7)^2000 = 8.393e-487|(1/5)^2000 = 1.148e-1398" in text
    assert "P(x = 2 | class)|N(2, sd 1) = 0.3989|" in text
    assert "P(c = \\x1b[2J | class)|no evidence|no evidence" in text


def test_many_classes_and_none(db):
    model = db.fit("m", mixed_rows(classes=6), "y", text_model="bernoulli", missing="value")
    assert "not shown: 2" in worked(model, mixed_rows(1, 2))
    model = db.fit(
        "m",
        {"a": list("uv"), "b": list("uv"), "y": list("pq")},
        "y",
        alpha=0,
        kinds=dict.fromkeys("ab", "categorical"),
    )
    assert "every class is ruled out" in worked(model, {"a": "u", "b": "v"})
