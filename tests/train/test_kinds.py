"""What every kind must do, and that the shared macros know a kind only by its entry."""

import duckdb
import pytest

from sqlnb import Error
from sqlnb.macros import Macros
from tests.support.checks import assert_same_rows
from tests.support.lookups import assert_equals_long_form
from tests.support.rows import mixed_rows
from tests.support.tables import create, records

KINDS = Macros().kinds()
COLUMN_OF_FAMILY = {"number": "visits", "text": "note", "list": "tags", "date": "joined"}
CLASSES = ["c00", "c01", "c02"]


def suited_column(kind):
    return next(name for of, name in COLUMN_OF_FAMILY.items() if of in KINDS[kind]["families"])


def fitted(db, name, column, kind):
    return db.fit(name, "train", "y", features=[column], kinds={column: kind}, missing="value")


def add_kinds(db, **more):
    db.engine.macros = db.engine.macros.with_stand_ins({"kinds": lambda: KINDS | more})


def store_macros(db):
    """As they would be generated with the added kinds."""
    for macro in db.engine.macros.stored_macros():
        if macro["name"] in ("nb_fit", "nb_predict"):
            db.engine.execute(f"create or replace macro {macro['name']}{macro['definition']}")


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
    add_kinds(db, twin=KINDS[kind])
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


def test_derived_kinds_work_as_the_columns_that_they_derive(db):
    def initial(key):
        return f"nullif(left({key}, 1), 'b')"

    def parts(key):
        return f"string_split({key}, '-')"

    derived_kind = db.engine.macros.derived_kind
    add_kinds(
        db,
        initial=derived_kind(["text"], "value", initial),
        parts=derived_kind(["date"], "tokens", parts),
    )
    columns = f"{initial('note')} as note, {parts('joined::varchar')} as joined, y"
    for table in ("train", "fresh"):
        create(db, f"derived_{table}", f"select {columns} from {table}")
    kinds = {"note": "initial", "joined": "parts"}
    options = {"features": list(kinds), "missing": "value"}
    ours = db.fit("ours", "train", "y", kinds=kinds, **options)
    usual = db.fit("usual", "derived_train", "y", kinds={"note": "categorical"}, **options)
    expected = create(db, "expected", usual.predict("derived_fresh", keep=[]).to_arrow_table())

    assert_same_rows(ours.predict("fresh", keep=[]), db.sql(f"from {expected}"))
    assert_equals_long_form(db, ours, mixed_rows(seed=1, count=40, gaps=0.3))
    assert_same_rows(ours.explain("fresh"), usual.explain("derived_fresh"))

    store_macros(db)
    given = f"features := {list(kinds)}, kinds := {kinds}, missing := 'value'"
    create(db, "stored", f"from nb_fit('train', 'y', {given})")
    scores = db.sql(f"from nb_predict('stored', 'fresh', probabilities := {CLASSES})")
    assert_same_rows(scores, ours.predict("fresh"))


def test_a_kind_with_macros_of_its_own_is_refused_where_they_do_not_serve(db):
    add_kinds(db, twin=KINDS["categorical"])
    model = fitted(db, "m", "note", "twin")
    with pytest.raises(Error, match="'note' is of the kind twin, which has no lookup"):
        model.to_sql("fresh")

    store_macros(db)
    for call in ("nb_fit('train', 'y', kinds := {'note': 'twin'})", "nb_predict('m', 'fresh')"):
        with pytest.raises(duckdb.Error, match="'note' is of the kind twin, which the stored"):
            db.engine.connection.execute(f"from {call}").fetchall()


@pytest.mark.parametrize(("family", "holds"), [("list", "tokens"), ("number", "moments")])
def test_a_kind_that_cannot_be_derived_is_refused(family, holds):
    with pytest.raises(Error, match="needs its own count and cells"):
        Macros().derived_kind([family], holds, str)
