"""Splitting text, against a reference in Python."""

import random
from collections import Counter

import pytest

from tests.support.checks import assert_close
from tests.support.tables import column, create, probabilities
from tests.support.tokens import SAMPLES, reference_tokens


def texts():
    rng = random.Random(0)
    alphabets = ["aB1 ,.  -_\n", "".join(SAMPLES), "好吃の a1，"]
    drawn = [rng.choices(letters, k=rng.randrange(25)) for letters in alphabets * 100]
    return SAMPLES + ["".join(letters) for letters in drawn]


@pytest.mark.parametrize("ngrams", [1, 2, 5])
def test_tokens_equal_the_reference(db, ngrams):
    create(db, "t", {"x": texts()})
    found = db.sql(f"select x, {db.engine.macros.tokens('x', ngrams)} from t").fetchall()
    for text, tokens in found:
        assert Counter(filter(None, tokens)) == reference_tokens(text, ngrams), text


@pytest.mark.parametrize("ngrams", [1, 2])
def test_training_counts_those_tokens(db, ngrams):
    rows = {"x": [*texts(), ""], "y": ["a"] * len(texts()) + ["b"]}
    model = db.fit("m", rows, "y", kinds={"x": "text"}, ngrams=ngrams)
    counts = dict(model.conditionals.filter("class = 'a'").project("value, n").fetchall())
    assert counts == sum((reference_tokens(text, ngrams) for text in texts()), Counter())


def test_listed_tokens_are_taken_as_they_are(db):
    rows = {"x": [["New York", "A", "a"], ["a", None, "a"], []], "y": list("abb")}
    found = (
        db.fit("m", rows, "y").conditionals.filter("n > 0").project("value, class, n").fetchall()
    )
    assert found == [("A", "a", 1), ("New York", "a", 1), ("a", "a", 1), ("a", "b", 2)]


def test_dicts_of_counts_mean_the_same_as_lists(db):
    model = db.fit("m", [{"x": {"u": 2, "v": 1}, "y": "a"}, {"x": {"w": 3}, "y": "b"}], "y")
    as_lists = probabilities(model.predict([{"x": ["u", "u", "w"]}, {"x": []}]))
    assert_close(probabilities(model.predict([{"x": {"u": 2, "w": 1}}, {"x": {}}])), as_lists)
    assert_close(as_lists[0, 0], 9 / (9 + 4))


def test_under_bernoulli_empty_text_is_evidence_and_null_is_not(db):
    rows = {"x": ["win", "win", "", None], "y": list("aabb")}
    model = db.fit("m", rows, "y", kinds={"x": "text"}, text_model="bernoulli")
    empty = (1 / 4) / (1 / 4 + 2 / 3)
    assert_close(column(model.predict({"x": ["", "unseen", None]}), "p_a"), [empty, empty, 0.5])
