"""A model in a terminal and in a notebook."""

import re

import duckdb

import sqlnb
from tests.support.rows import TEXTBOOK


def test_text_shows_classes_and_ranked_features(textbook):
    lines = [line.split() for line in str(textbook).splitlines()]
    assert lines[0][:4] == ["Naive", "Bayes", "model", "'buys'"] and lines[0][-2:] == ["14", "rows"]
    assert ["no", "5", "0.357"] in lines and ["yes", "9", "0.643"] in lines
    ranked = textbook.features.project("feature, kind, importance").fetchall()
    expected = [[name, kind, f"{importance:.3f}"] for name, kind, importance in ranked]
    assert [line for line in lines if "categorical" in line] == expected


def test_notes_name_what_was_left_out_and_what_leaks(db):
    rows = {"id": list(range(200)), "copy": ["a", "b"] * 100, "w": [2] * 200, "y": [0, 1] * 100}
    text = str(db.fit("m", rows, "y", weight="w"))
    assert "from 200 rows" in text and "weighted by 'w'" in text
    assert "Left out: 'id'" in text and "given away by 'copy'" in text


def test_users_text_stays_text(db):
    rows = {"<b>\x1b[2J": ["a", "b"] * 2, "<i>": ["<img src=x>", "{{ 中文 }}\n"] * 2}
    model = db.fit("<u>", rows, "<i>")
    assert "\x1b" not in str(model) and "{{ 中文 }}" in str(model)
    html = model._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert set(re.findall(r"<(\w+)", html)) == {
        "div",
        "p",
        "b",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert html.count("<b>") == 1


def test_a_large_model_prints_briefly(db):
    columns = ", ".join(f"range % {at + 2} = 0 as x{at}" for at in range(30))
    text = str(db.fit("m", db.sql(f"select {columns}, range % 100 as y from range(400)"), "y"))
    assert len(text.splitlines()) < 45
    assert "and 90 more" in text and "and 10 more" in text


def test_a_model_that_cannot_be_read_still_prints(db, textbook):
    connection = duckdb.connect()
    borrowed = sqlnb.connect(connection).fit("lent", TEXTBOOK, "buys_computer")
    connection.close()
    assert "'lent'" in str(borrowed) and "closed" in str(borrowed)
    db.drop("buys")
    assert "no model named 'buys'" in str(textbook)
    db.close()
    for shown in (str(textbook), textbook._repr_html_()):
        assert "buys" in shown and "closed" in shown


def test_an_evaluation_says_what_was_judged(textbook):
    assert str(textbook.evaluate("customers")).startswith(
        "Evaluation of 'buys_computer' on 14 rows"
    )
