"""One row takes a prepared query, which must answer as the same row does among others."""

import math

import pandas as pd
import pytest

import sqlnb
from sqlnb.sources.single_row import single_row
from tests.support.rows import CUSTOMERS


@pytest.fixture
def customers():
    return pd.read_csv(CUSTOMERS).drop(columns=["id", "joined"])


@pytest.mark.parametrize("options", [{}, {"missing": "value", "kinds": {"spend": "gaussian"}}])
def test_a_row_alone_scores_as_it_does_among_others(db, customers, options):
    model = db.fit("m", customers, "churned", **options)
    rows = customers.head(6).copy()
    rows.loc[1, ["plan", "note"]] = None
    rows.loc[2, "spend"] = math.nan
    rows.loc[3, "spend"] = math.inf
    rows.loc[4, "plan"] = "it's {{ new }} $1"
    together = model.predict(rows)
    for at, expected in enumerate(together.fetchall()):
        alone = model.predict(rows.iloc[[at]])
        assert alone.types == together.types
        assert alone.fetchall() == [pytest.approx(expected, abs=1e-12)]
        [from_dict] = model.predict(rows.iloc[at].to_dict()).fetchall()
        assert from_dict == pytest.approx(expected, abs=1e-12)


def test_a_row_follows_a_refit_and_its_options(db):
    model = db.fit("m", {"x": ["u", "v"], "y": ["a", "b"]}, "y")
    first = model.predict({"x": "u"})
    db.fit("m", {"x": ["u", "v"], "y": ["b", "a"]}, "y")
    assert model.predict({"x": "u"}, keep=[], probabilities=False).fetchall()[0][0] == "b"
    assert model.predict({"x": "u"}, threshold={"a": 0.1}).df().prediction[0] == "a"
    assert first.df().prediction[0] == "a"


def test_a_row_reads_the_vocabulary_of_its_own_model(db):
    def fitted(name, labels):
        return db.fit(name, {"d": ["good", "bad"], "y": list(labels)}, "y", kinds={"d": "text"})

    def answer(model):
        return model.predict({"d": "good"}, keep=[]).fetchall()[0][0]

    first, other = fitted("m", "ab"), fitted("other", "ba")
    assert [answer(first), answer(other), answer(first)] == ["a", "b", "a"]
    fitted("m", "ba")
    assert answer(first) == "b"
    first.update({"d": ["good", "bad"] * 3, "y": ["a", "b"] * 3})
    assert answer(first) == "a"


def test_narrow_numbers_keep_their_types(db):
    rows = pd.DataFrame({"x": [0.1, 0.7, math.nan], "k": [1, 2, 1], "y": list("aba")})
    rows = rows.astype({"x": "float32", "k": "int16"})
    model = db.fit("m", rows, "y", numeric="categorical")
    together = model.predict(rows)
    for at, expected in enumerate(together.fetchall()):
        for row in (rows.iloc[[at]], {name: rows[name][at] for name in rows}):
            assert single_row(row)
            assert model.predict(row).types == together.types
            assert model.predict(row).fetchall() == [pytest.approx(expected, abs=1e-12)]


def test_more_layouts_than_are_kept(db):
    model = db.fit("m", {"x": ["u", "v"], "y": ["a", "b"]}, "y")
    for at in [*range(40), 0]:
        assert model.predict({"x": "v", f"extra{at}": at}).fetchall()[0][:3] == ("v", at, "b")


def test_a_row_is_checked(db):
    model = db.fit("m", {"x": [1.5, 2.5], "y": ["a", "b"]}, "y")
    model.predict({"x": 2.0})
    with pytest.raises(sqlnb.Error, match="learned it as number"):
        model.predict({"x": "two"})
