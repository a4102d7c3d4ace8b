"""2,000 features and 10,000 classes work, and one more is refused."""

import pytest

from tests.support.checks import refusal
from tests.support.tables import catalog, column, create


def wide(features):
    cells = ", ".join(f"range % 2 = {at % 2} as x{at}" for at in range(features))
    return f"select range % 2 as y, {cells} from range(4)"


def of_classes(classes):
    return f"select range % {classes} as y, range % {classes} = 7 as x from range({2 * classes})"


def test_the_most_features(db):
    model = db.fit("m", create(db, "t", wide(2000)), "y")
    scores = model.predict("t", keep=["y"], probabilities=False)
    assert sorted(scores.fetchall()) == [(0, 0, 1), (0, 0, 1), (1, 1, 1), (1, 1, 1)]


def test_the_most_classes(db):
    db.fit("m", create(db, "t", of_classes(10_000)), "y")
    create(db, "one", "select true as x")
    scores = db.sql("from nb_predict('m', 'one')")
    assert column(scores, "prediction") == [7]
    assert column(scores, "confidence") == [pytest.approx(3 / (3 + 9999))]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (wide(2001), "2001 features, and the limit is 2000"),
        (of_classes(10_001), "10001 classes, and the limit is 10000"),
        ("select range % 2 as x, least(range, 950) as y from range(1000)", "nearly every row"),
    ],
    ids=["features", "classes", "unique"],
)
def test_beyond_the_limits(db, rows, cause):
    create(db, "t", rows)
    before = catalog(db)
    assert cause in refusal(db.fit, "m", "t", "y")
    assert catalog(db) == before


def test_an_update_cannot_pass_the_limit_on_classes(db):
    model = db.fit("m", create(db, "t", of_classes(10_000)), "y")
    assert "the limit is 10000" in refusal(model.update, {"x": [True], "y": [10_000]})
    assert len(model.priors) == 10_000
