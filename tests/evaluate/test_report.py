"""The report: what it says, where it is written, and how a browser shows it."""

import html
import math
import re
import shutil
import subprocess
import sys

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.naive_bayes import MultinomialNB

import sqlnb
from tests.support import EXAMPLES
from tests.support.checks import refusal
from tests.support.command import (
    printed,
)
from tests.support.processes import PATIENCE_SECONDS
from tests.support.rows import TEXTBOOK, mixed_rows
from tests.support.tables import column

pytestmark = pytest.mark.usefixtures("empty_folder")


def page_of(model, *arguments, **options):
    return model.report("report.html", *arguments, **options).read_text(encoding="utf-8")


def card(page, title):
    return re.search(f"<h3>{re.escape(title)}</h3>(.*?)</section>", page, re.DOTALL)[1]


def table(text):
    rows = re.findall("<tr><td>(.*)", text)
    return [[html.unescape(cell) for cell in re.split("<td[^>]*>", row)] for row in rows]


def test_evidence_is_the_textbooks_log_odds(textbook):
    page = page_of(textbook)
    assert sorted(table(card(page, "student"))) == [
        ["no", "7", "no", f"{math.log((4 / 5) / (3 / 9)):.2f}"],
        ["yes", "7", "yes", f"{math.log((6 / 9) / (1 / 5)):.2f}"],
    ]
    assert ["4", "yes", "∞"] in [row[1:] for row in table(card(page, "age"))]
    assert "<h2>Performance" not in page and "<h2>Top words" not in page


def test_top_words_have_scikit_learns_evidence(db):
    rows = mixed_rows(gaps=0).select(["note", "y"])
    words = CountVectorizer()
    counts = words.fit_transform(rows["note"].to_pylist())
    oracle = MultinomialNB().fit(counts, rows["y"].to_pylist())
    shown = table(card(page_of(db.fit("m", rows, "y")), "note"))
    assert len(shown) > 12 and {row[2] for row in shown} == set(oracle.classes_)
    for word, n, favoured, evidence in shown:
        at = words.vocabulary_[word]
        terms = oracle.feature_log_prob_[:, at]
        assert (int(n), favoured) == (counts[:, at].sum(), oracle.classes_[terms.argmax()])
        assert evidence == f"{terms.max() - (terms.sum() - terms.max()) / 2:.2f}"


def test_labelled_rows_add_metrics_and_four_charts(db):
    model = db.fit("m", TEXTBOOK, "buys_computer")
    page = page_of(model, TEXTBOOK, threshold=0.7)
    scores = model.predict(TEXTBOOK, threshold=0.7)
    truth, answers = column(scores, "buys_computer"), column(scores, "prediction")
    assert f"accuracy</dt><dd>{accuracy_score(truth, answers):.2%}" in page
    counts = re.findall(r">(\d+)</text>", card(page, "Confusion"))
    assert list(map(int, counts)) == confusion_matrix(truth, answers).ravel().tolist()
    assert all("<svg" in card(page, title) for title in ("ROC", "Calibration", "Lift"))


def test_a_large_model_gives_a_small_page_that_names_every_feature(db):
    columns = ", ".join(f"hash(range, {at}) % 50 as x{at}" for at in range(60))
    rows = db.sql(f"select {columns}, range // 2 as many, range % 100 as y from range(5000)")
    page = page_of(db.fit("m", rows, "y", numeric="categorical"))
    assert len(page) < 300_000 and page.count("<svg") == 13
    assert all(re.search(f"<(h3|summary)>x{at}\\b", page) for at in range(60))
    assert "commonest of 2,500" in page and "the 8 largest classes" in page


def test_models_and_rows_with_little_to_show(db):
    rows = mixed_rows(classes=2).select(["joined", "y"]).to_pydict() | {"same": [1.0] * 300}
    model = db.fit("m", rows, "y", kinds={"same": "gaussian", "joined": "gaussian"})
    page = page_of(model, {"joined": [None], "same": [1], "y": ["c00"]}, min_confidence=0.9)
    assert "no evidence" in card(page, "same") and "too few" in card(page, "ROC")
    assert "(no answer)" in card(page, "Confusion")
    assert re.fullmatch(r"2020-\d\d-\d\d", table(card(page, "joined"))[0][2])


def test_it_is_written_whole_or_not_at_all_and_never_over_an_input(tmp_path):
    shutil.copy(EXAMPLES / "buys_computer.csv", "rows.html")
    (tmp_path / "link.html").symlink_to("rows.html")
    (tmp_path / "old.html").write_text("old")
    with sqlnb.connect("db.html") as db:
        model = db.fit("m", TEXTBOOK, "buys_computer")
        before = sorted(tmp_path.iterdir())
        for path, source in [("rows.html", "rows.*"), ("link.html", "rows.html")]:
            assert "also an input" in refusal(model.report, path, source)
        assert "open database" in refusal(model.report, "db.html")
        assert "needs the label" in refusal(model.report, "old.html", EXAMPLES / "new_customer.csv")
        assert "ends in .html" in refusal(model.report, "rows.csv")
        assert "ends in .html" in refusal(model.report, None)
        assert "Cannot write" in refusal(model.report, "nowhere/report.html")
        assert "labelled rows" in refusal(model.report, "old.html", threshold=0.3)
        assert sorted(tmp_path.iterdir()) == before
    assert (tmp_path / "old.html").read_text() == "old"
    assert (tmp_path / "rows.html").read_bytes() == (EXAMPLES / "buys_computer.csv").read_bytes()


@pytest.mark.parametrize("module", ["altair", "vl_convert"])
def test_a_missing_extra_is_named_with_its_install_command(textbook, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert "pip install altair vl-convert-python" in refusal(textbook.report, "report.html")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
def test_a_limit_on_address_space_is_an_error_and_not_a_crash():
    with sqlnb.connect("sqlnb.duckdb") as db:
        db.fit("m", TEXTBOOK, "buys_computer")
    command = ["sh", "-c", 'ulimit -v 16000000 && "$0" -m sqlnb report m', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == 1 and "ulimit -v" in done.stderr


def test_command_names_the_page_after_the_model(tmp_path):
    with sqlnb.connect("sqlnb.duckdb") as db:
        db.fit("a/b", TEXTBOOK, "buys_computer", features=["age"])
    rows = str(EXAMPLES / "buys_computer.csv")
    for arguments in ([], [rows, "-o", "judged.html", "--positive", "no"]):
        printed("report", "a/b", *arguments)
    assert "ROC" not in (tmp_path / "a_b.html").read_text(encoding="utf-8")
    assert "ROC AUC (no)" in (tmp_path / "judged.html").read_text(encoding="utf-8")
