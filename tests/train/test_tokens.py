"""Splitting text, against a reference in Python."""

import itertools
import random
import unicodedata
from collections import Counter

import pytest

from tests.support import assert_close, column, create, probabilities

SAMPLES = [
    "",
    "  ",
    "?!",
    "Hello, WORLD! it's 9:30pm -- e_mail me@x.org  twice twice\tand\r\nagain ",
    " leading, and trailing.",
    "Crème BRÛLÉE, cre\u0300me; Straße",
    "ΟΔΟΣ οδός",
    "Привет, МИР",
    "مَرْحَبًا بالعالم ١٢٣",
    "שָׁלוֹם עולם",
    "नमस्ते दुनिया।",
    "สวัสดี ครับ",
    "안녕하세요 세계",
    "很快，好吃，味道足，量大",
    "好",
    "iPhone手机很好用 very good 吧",
    "東京でラーメンを食べた。",
    "𠮷野家",
    "great👍🏽food ❤️ no\u00a0break",
    "nul\0inside",
]


def sort_of(character):
    scripts = ("CJK UNIFIED", "HIRAGANA", "KATAKANA")
    name = unicodedata.name(character, "")
    if unicodedata.category(character)[0] not in "LMN" or name.startswith("VARIATION"):
        return None
    return "cjk" if name.startswith(scripts) else "word"


def reference(text, ngrams):
    text = unicodedata.normalize("NFC", text).lower().replace("ς", "σ")
    runs = [(sort, "".join(run)) for sort, run in itertools.groupby(text, sort_of) if sort]
    tokens = Counter()
    for at, (sort, run) in enumerate(runs):
        if sort == "cjk":
            tokens.update([*run, *map("".join, itertools.pairwise(run))])
        else:
            following = itertools.takewhile(lambda run: run[0] == "word", runs[at : at + ngrams])
            tokens.update(itertools.accumulate((word for _, word in following), "{} {}".format))
    return tokens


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
        assert Counter(filter(None, tokens)) == reference(text, ngrams), text


@pytest.mark.parametrize("ngrams", [1, 2])
def test_training_counts_those_tokens(db, ngrams):
    rows = {"x": [*texts(), ""], "y": ["a"] * len(texts()) + ["b"]}
    model = db.fit("m", rows, "y", kinds={"x": "text"}, ngrams=ngrams)
    counts = dict(model.conditionals.filter("class = 'a'").project("value, n").fetchall())
    assert counts == sum((reference(text, ngrams) for text in texts()), Counter())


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
