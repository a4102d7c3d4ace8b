"""What every kind must do, and that the shared macros know a kind only by its entry."""

import pytest

from sqlnb.macros import Macros
from tests.support.checks import assert_same_rows
from tests.support.lookups import assert_equals_long_form
from tests.support.rows import mixed_rows
from tests.support.tables import create, records

KINDS = Macros().kinds()
COLUMN_OF_FAMILY = {"number": "visits", "text": "note", "list": "tags"}
CLASSES = ["c00", "c01", "c02"]


def suited_column(kind):
    return next(name for of, name in COLUMN_OF_FAMILY.items() if of in KINDS[kind]["families"])


def fitted(db, name, column, kind):
    return db.fit(name, "train", "y", features=[column], kinds={column: kind}, missing="value")


@pytest.fixture
def db(db):
    create(db, "train", mixed_rows(seed=0))
    create(db, "fresh", mixed_rows(seed=1, count=40, gaps=0.3))
    return db


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_gives_one_answer_through_every_route(db, kind):
    column = suited_column(kind)
    model = fitted(db, "m", column, kind)
    assert_equals_long_form(db, model, mixed_rows(seed=1, count=40, gaps=0.3))

    options = f"features := ['{column}'], kinds := {{'{column}': '{kind}'}}, missing := 'value'"
    create(db, "stored", f"from nb_fit('train', 'y', {options})")
    scores = db.sql(f"from nb_predict('stored', 'fresh', probabilities := {CLASSES})")
    assert_same_rows(scores, model.predict("fresh"))


@pytest.mark.parametrize("kind", ["categorical", "tokens"])
def test_a_kind_works_alike_under_another_name(db, kind):
    kinds = KINDS | {"twin": KINDS[kind]}
    db.engine.macros = db.engine.macros.with_stand_ins({"kinds": lambda: kinds})
    column = suited_column(kind)
    twin, usual = (fitted(db, name, column, name) for name in ("twin", kind))
    for model in (twin, usual):
        model.update("fresh")
        model.forget(db.sql("from train limit 50"))

    assert_same_rows(twin.conditionals, usual.conditionals)
    assert_same_rows(twin.predict("fresh"), usual.predict("fresh"))
    assert_same_rows(twin.explain("fresh"), usual.explain("fresh"))
    [ours], [theirs] = (records(model.drift("fresh")) for model in (twin, usual))
    assert ours == pytest.approx(theirs | {"kind": "twin"})
