"""Evidence adds up to the score, and `top` keeps the strongest of it."""

import math
from collections import defaultdict

import duckdb
import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB

import sqlnb
from sqlnb.engines.duckdb import stored_macros
from tests.support.checks import assert_close, assert_same, refusal
from tests.support.rows import NEW_CUSTOMER, entangled, mixed_rows
from tests.support.tables import catalog, column, create, probabilities, records

GAUSSIAN = {"kinds": {"height": "gaussian", "joined": "gaussian", "visits": "categorical"}}
TABULAR = GAUSSIAN | {"exclude": ["note", "tags"]}
FITS = {
    "every kind": GAUSSIAN,
    "bernoulli with gaps": GAUSSIAN | {"text_model": "bernoulli", "missing": "value"},
    "complement": {"text_model": "complement", "priors": "uniform", "min_count": 3},
    "unsmoothed": {"alpha": 0, "ngrams": 2, "features": ["colour", "note"]},
    "unsmoothed bernoulli": {"alpha": 0, "text_model": "bernoulli"},
    "impossible class": {"priors": {"c00": 0.5, "c01": 0, "c02": 0.5}},
    "tuned": {"tune": True},
    "tuned bernoulli": {"tune": True, "text_model": "bernoulli"},
}


def fitted(db, options, classes=3, seed=0):
    create(db, "train", entangled(seed, 600, classes))
    create(db, "rows", entangled(seed + 1, 40, classes, gaps=0.2))
    create(
        db,
        "fresh",
        "select rowid as id, * replace (replace(colour, 'pink', 'new') as colour) from rows",
    )
    return db.fit("m", "train", "y", **options)


def summed(lines, rows, classes):
    scores = np.zeros((rows, len(classes)))
    for line in lines:
        scores[line["row"] - 1, classes.index(line["class"])] += line["evidence"]
    return scores


def strongest(lines, scores, classes, top):
    """Each row's strengths, from the strongest for to the strongest against, the slow way."""
    by_cell = defaultdict(dict)
    for line in lines:
        if line["feature"] is not None:
            by_cell[line["row"], line["feature"], line["value"]][line["class"]] = line["evidence"]
    expected = []
    for row, score in enumerate(scores, 1):
        winner, rival = (classes[at] for at in np.argsort(-score, kind="stable")[:2])
        if np.isfinite(score.max()):
            found = [cell[winner] - cell[rival] for key, cell in by_cell.items() if key[0] == row]
            found.sort(reverse=True)
            kept = [s for s in found if s > 1e-8][:top] + [s for s in found if s < -1e-8][-top:]
            expected += [(row, winner, rival, pytest.approx(s, abs=1e-9)) for s in kept]
    return expected


def in_order(relation):
    return relation.order('"row", rank < 0, rank')


@pytest.mark.parametrize("name", FITS)
def test_evidence_sums_to_the_score_and_top_keeps_the_strongest(db, name):
    model = fitted(db, FITS[name])
    classes = column(model.priors, "class")
    lines = records(model.explain("fresh", prior=True))
    scores = summed(lines, 40, classes)
    is_possible = np.isfinite(scores.max(axis=1))
    expected = probabilities(model.predict("fresh").order("id"))
    assert_close(softmax(scores[is_possible], axis=1), expected[is_possible])
    assert is_possible.any() and not expected[~is_possible].any()
    for line in lines:
        if line["feature"] and line["p"] and math.isfinite(line["evidence"]):
            worked = line["weight"] * line["times"] * math.log(line["p"])
            assert line["evidence"] == pytest.approx(worked, abs=1e-9)

    top = records(model.explain("fresh", top=2))
    found = [(line["row"], line["class"], line["against"], line["strength"]) for line in top]
    assert found == strongest(lines, scores, classes, 2)
    if name == "tuned":
        assert {"side", "note"} < {line["feature"] for line in lines}
        assert any(" & " in (line["value"] or "") for line in lines)


def test_the_prior_is_the_one_in_priors(db):
    model = fitted(db, TABULAR | {"tune": True})
    classes = column(model.priors, "class")
    priors = np.array(model.priors.project("ln(p) + bias").fetchall()).T
    scores = summed(records(model.explain("fresh")), 40, classes) + priors
    assert_close(softmax(scores, axis=1), probabilities(model.predict("fresh").order("id")))


@pytest.mark.parametrize(
    ("seed", "classes", "top", "options"),
    [(0, 2, 3, {}), (1, 5, 1, {"missing": "value"}), (2, 3, 50, {"tune": True})],
)
def test_the_wide_form_equals_the_long(db, seed, classes, top, options):
    model = fitted(db, TABULAR | options, classes, seed)
    create(db, "fresh", "select * replace (if(id = 3, 1e30, height) as height) from fresh")
    wide = in_order(model.explain("fresh", top=top, keep=["id", "colour"]))
    with model.snapshot("Reading") as snapshot:
        macros, about = db.engine.macros, snapshot.description
        assert macros.suits_wide_reasons(snapshot.plan, top)
        asked = macros.explain_options(top, False)
        long = macros.long_explain("m", about, {"sql": "fresh"}, asked, ["id", "colour"])
    long = in_order(db.sql(long))
    assert wide.types == long.types
    assert_same(wide, long)


@pytest.mark.parametrize("alpha", [0, 1])
def test_equal_reasons_are_ranked_by_column(db, alpha):
    cells = list("uuuvvvuv")
    model = db.fit(
        "m", {"c": cells, "a": cells, "b": cells, "y": list("pppqqqqp")}, "y", alpha=alpha
    )
    found = model.explain({"c": "u", "a": "u", "b": "v"}, top=2).project("feature, rank").fetchall()
    assert found == [("c", 1), ("a", 2), ("b", -1)]


@pytest.mark.parametrize(
    ("text_model", "oracle"),
    [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB), ("complement", ComplementNB)],
)
def test_words_sum_to_scikit_learns_score(db, text_model, oracle):
    train, fresh = mixed_rows(0, gaps=0), mixed_rows(1, 20, gaps=0)
    model = db.fit("m", train, "y", features=["note"], text_model=text_model)
    words = CountVectorizer().fit(train["note"].to_pylist())
    theirs = oracle().fit(words.transform(train["note"].to_pylist()), train["y"].to_pylist())
    lines = records(model.explain(fresh, prior=text_model != "complement"))
    expected = theirs.predict_joint_log_proba(words.transform(fresh["note"].to_pylist()))
    assert_close(summed(lines, 20, list(theirs.classes_)), expected)


def test_a_word_that_a_class_always_has_rules_it_out_when_absent(db):
    rows = {"x": ["hi there", "hi you", "you", "there"], "y": list("aabb")}
    model = db.fit("m", rows, "y", kinds={"x": "text"}, text_model="bernoulli", alpha=0)
    lines = model.explain({"x": ["hi", "you"]}).filter("class = 'a'")
    assert lines.project('"row", value, round(exp(evidence), 9)').fetchall() == [
        (1, "hi", 1), (1, "(absent words)", 0.25), (2, "you", 0.5), (2, "(absent words)", 0)
    ]  # fmt: skip


def test_the_textbook_counts(textbook):
    lines = textbook.explain(NEW_CUSTOMER).filter("class = 'yes'")
    assert lines.columns[:5] == ["row", "feature", "value", "class", "evidence"]
    assert lines.project('"row", feature, value, n, total').fetchall() == [
        (1, "age", "<=30", 2, 9),
        (1, "income", "medium", 4, 9),
        (1, "student", "yes", 6, 9),
        (1, "credit_rating", "fair", 6, 9),
    ]


def test_values_are_readable_and_no_evidence_is_shown_as_none(db):
    rows = mixed_rows(gaps=0)
    model = db.fit(
        "m",
        rows,
        "y",
        exclude=["tags", "visits"],
        bins={"spend": [1]},
        kinds={"height": "gaussian", "joined": "gaussian"},
    )
    row = rows.to_pylist()[0] | {"colour": "new", "member": None, "spend": 3, "height": 171}
    lines = records(model.explain(row | {"note": "Bad bad unheard"}).filter("class = 'c00'"))
    assert [(line["value"], line["times"], line["evidence"] != 0) for line in lines] == [
        ("new", 1, False), (None, 1, False), (">1", 1, True), ("171", 1, True),
        (str(row["joined"]), 1, True), ("bad", 2, True),
    ]  # fmt: skip
    heights = np.array(rows["height"])[np.array(rows["y"]) == "c00"]
    assert lines[3]["p"] == pytest.approx(norm.pdf(171, heights.mean(), heights.std()))


@pytest.mark.parametrize("top", [None, 9])
def test_rows_count_from_one_and_keep_to_the_model_of_the_call(db, top):
    model = fitted(db, TABULAR)
    db.sql("delete from fresh where id % 3 = 0")
    before = catalog(db)
    expected = model.explain("fresh", top=top, keep="id").fetchall()
    lines = model.explain("fresh", top=top, keep="id")
    assert catalog(db) == before
    db.fit("m", "train", "y", features=["member"])
    assert sorted(lines.fetchall(), key=str) == sorted(expected, key=str)
    ids = [id for id in range(40) if id % 3]
    assert sorted({line[:2] for line in expected}) == list(enumerate(ids, 1))


@pytest.mark.parametrize("top", [None, 2])
def test_awkward_sources(db, top):
    names = ["row", "value", "position", 'a "b"', "x", "entry"]
    rows = {name: list("uuvuvv") for name in names} | {
        "g": [1, 2, 3, 7, 8, 9],
        "class": [1, 1, 1, 2, 2, 2],
    }
    model = db.fit("m", create(db, "t", rows), "class", numeric="gaussian")
    lines = model.explain("t", top=top, keep=["position", "x", "entry"])
    assert set(column(lines, "class")) == {1, 2}
    assert set(column(lines, "x")) == {"u", "v"}
    assert model.explain(db.sql("from t limit 0"), top=top).fetchall() == []
    empty = model.explain(
        db.sql("select * replace (null::varchar as g, null::int as x) from t"), top=top
    )
    assert set(column(empty.filter("feature in ('g', 'x')"), "evidence")) <= {0}
    assert "'value' of its own" in refusal(model.explain, "t", top=top, keep=["value"])


def test_refusals(textbook):
    for options, expected in [
        ({"top": 0}, "top must be"),
        ({"top": 1.5}, "top must be"),
        ({"top": "3"}, "top must be"),
        ({"top": 1, "prior": True}, "either top or prior"),
        ({"prior": "yes"}, "true or false"),
        ({"keep": ["agee"]}, "Did you mean 'age'"),
        ({"kep": ["age"]}, "There is no option 'kep'"),
    ]:
        assert expected in refusal(textbook.explain, NEW_CUSTOMER, **options)
    assert "needs the columns" in refusal(textbook.explain, {"age": "<=30"})
    assert "Cast it" in refusal(textbook.explain, NEW_CUSTOMER | {"age": 30})


@pytest.mark.parametrize("name", ["bernoulli with gaps", "tuned"])
def test_the_stored_macro_equals_python(name):
    with duckdb.connect() as connection, sqlnb.connect(connection) as db:
        connection.execute(stored_macros.COPY.read_text(encoding="utf-8"))
        model = fitted(db, FITS[name])
        for arguments, options in [
            ("prior := true", {"prior": True}),
            ("top := 2, keep := ['id']", {"top": 2, "keep": ["id"]}),
        ]:
            stored = connection.sql(f"from nb_explain('m', 'fresh', {arguments})")
            assert_same(stored, model.explain("fresh", **options))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("'customers', top := 0", "top must be"),
        ("'customers', top := 1, prior := true", "either top or prior"),
        ("'other'", "needs the column"),
        ("'named', keep := ['Value']", "'value' of its own"),
    ],
)
def test_the_stored_macro_refuses(db, textbook, arguments, expected):
    create(db, "other", "select 1 as id")
    create(db, "named", "select *, 1 as value from customers")
    db.engine.connection.execute(stored_macros.COPY.read_text(encoding="utf-8"))
    with pytest.raises(duckdb.Error, match=expected):
        db.engine.connection.execute(f"from nb_explain('buys', {arguments})").fetchall()
