"""The report: what it says, where it is written, and how a browser shows it."""

import html
import json
import math
import os
import re
import shutil
import subprocess
import sys

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.naive_bayes import MultinomialNB
from typer.testing import CliRunner

import sqlnb
from sqlnb.cli import app
from tests.support import EXAMPLES, TEXTBOOK, column, mixed_rows, refusal

ODD = [
    "</script><script>document.title = 'ran'</script>",
    "{{ 7 * 7 }} {% raw %}",
    "\"'><img src=x onerror=alert(1)>",
    "外卖很好吃",
    "</text></svg><h1>",
    "__proto__",
    "a.b[0]\\ &amp;",
]

# The page may run no script, so another one frames it and takes its measure.
INSPECTOR = """<!doctype html><pre></pre>
<iframe src="report.html" style="border: 0; width: WIDTHpx; height: 800px"></iframe>
<script>onload = () => {
    const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
    all("details").forEach(one => one.open = true);
    const boxes = selector => all(selector).map(one => one.getBoundingClientRect());
    document.querySelector("pre").textContent = JSON.stringify({
        title: page.title,
        text: page.body.innerText,
        labels: all("svg text").map(one => one.textContent),
        tags: all("*").map(one => one.localName),
        loaded: frames[0].performance.getEntriesByType("resource").length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        chartWidths: boxes("svg").map(box => box.width),
        leftmost: Math.min(...boxes("svg text").map(box => box.left)),
        smallest: Math.min(...boxes("svg text").map(box => box.height || 99)),
    });
}</script>"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def inspect(tmp_path):
    """Opens report.html at a width."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        assert not os.environ.get("SQLNB_REQUIRE_BROWSER"), "chromium is not on PATH"
        pytest.skip("needs chromium on PATH")

    def inspected(width):
        inspector = tmp_path / "inspector.html"
        inspector.write_text(INSPECTOR.replace("WIDTH", str(width)))
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--dump-dom",
            "--disable-background-networking",
            "--disable-component-update",
            "--hide-scrollbars",
            "--allow-file-access-from-files",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [browser, *flags, f"--user-data-dir={tmp_path}/{width}", inspector.as_uri()]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
        found = re.search("<pre>(.+?)</pre>", done.stdout, re.DOTALL)
        assert found, done.stderr
        return json.loads(html.unescape(found[1]))

    return inspected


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


def test_a_browser_shows_it_offline_with_users_text_as_text(db, inspect):
    rows = dict.fromkeys(ODD[:4], ODD * 6) | {
        "long" * 50: ["x" * 300, "x" * 301, "nul\0bell\a"] * 14,
        "words": ["好吃 good", *["难吃 bad <b>"] * 6] * 6,
        "size": [float(at) for at in range(42)],
        ODD[4]: ODD * 6,
    }
    model = db.fit(ODD[0].split(".")[0], rows, ODD[4], kinds={"words": "text", "size": "gaussian"})
    page = page_of(model, rows)
    assert not re.search(r"<[^>]*\s(src|href|xlink:href)=", re.sub('"[^"<>]*"', "", page))
    for width in (1280, 360):
        seen = inspect(width)
        assert seen["title"] == f"{model.name}: model report"
        assert all(text in seen["text"] for text in ODD)
        assert {"外卖很好吃", "__proto__", "{{ 7 * 7 }} {% raw %}", "好吃"} <= set(seen["labels"])
        assert not {"script", "img", "link"} & set(seen["tags"]) and seen["tags"].count("h1") == 1
        assert len(seen["chartWidths"]) == 12 and min(seen["chartWidths"]) > 250
        assert (seen["loaded"], seen["overflow"]) == (0, 0)
        assert seen["leftmost"] >= 0 and seen["smallest"] >= 8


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
        for path, source in [
            ("rows.html", "rows.*"),
            ("link.html", "rows.html"),
            ("db.html", None),
        ]:
            assert "also an input" in refusal(model.report, path, source)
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
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1 and "ulimit -v" in done.stderr


def test_command_names_the_page_after_the_model(tmp_path):
    with sqlnb.connect("sqlnb.duckdb") as db:
        db.fit("a/b", TEXTBOOK, "buys_computer", features=["age"])
    rows = str(EXAMPLES / "buys_computer.csv")
    for arguments in ([], [rows, "-o", "judged.html", "--positive", "no"]):
        result = CliRunner().invoke(app, ["report", "a/b", *arguments], catch_exceptions=False)
        assert result.exit_code == 0
    assert "ROC" not in (tmp_path / "a_b.html").read_text(encoding="utf-8")
    assert "ROC AUC (no)" in (tmp_path / "judged.html").read_text(encoding="utf-8")
