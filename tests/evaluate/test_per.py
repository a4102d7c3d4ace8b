"""`per` against an evaluation of each value's rows."""

import datetime

import duckdb
import numpy as np
import pytest

import sqlnb
from tests.support.checks import assert_same, assert_same_cells, refusal
from tests.support.lookups import in_form
from tests.support.rows import coarse_rows
from tests.support.tables import column, create


def regional(db, classes):
    """The east has one class, and the west no label."""
    rows = coarse_rows(1, classes + 1)
    rows["region"] = np.random.default_rng(0).choice(["north", "North", None], 300).tolist()
    create(db, "fresh", rows)
    db.sql("insert into fresh values ('v0', true, 1, 'c0', 'east'), ('v0', true, 1, null, 'west')")
    db.sql("insert into fresh values ('v1', true, 1, null, null), ('v1', true, 0, 'c0', 'none')")
    return db.fit("m", coarse_rows(0, classes), "y", exclude=["w"])


@pytest.mark.parametrize(
    ("form", "classes", "options"),
    [("wide", 2, {}), ("long", 3, {"top_k": 2, "min_confidence": 0.5, "costs": {"c1": 3}})],
)
def test_each_row_is_an_evaluation_of_its_rows(db, form, classes, options):
    model, options = regional(db, classes), options | {"weight": "w"}
    with in_form(form):
        found = model.evaluate("fresh", per="region", **options)
    whole = model.evaluate("fresh", **options)
    assert found.summary.columns == ["region", *whole.summary.columns]
    rows = {region: row for region, *row in found.summary.fetchall()}
    assert list(rows) == ["North", "east", "north", "west", None]
    assert rows["west"][:2] == [0, None] and rows["west"][-1] == 1
    for region in ("east", "north", None):
        own = db.sql("from fresh").filter(f"region = '{region}'" if region else "region is null")
        assert_same_cells([rows[region]], model.evaluate(own, **options).summary.fetchall())
    scalars = [getattr(found, name) for name in whole.summary.columns]
    assert_same_cells([scalars], whole.summary.fetchall())
    for table in ("confusion", "per_class", "calibration", "lift", "roc"):
        assert_same(getattr(found, table), getattr(whole, table))


def test_nb_evaluate_equals_python(db):
    model = regional(db, 3)
    db.sql("""alter table fresh add "it's ""on"" it" date""")
    db.sql("""update fresh set "it's ""on"" it" = date '2026-01-01' + length(region)::int""")
    found = model.evaluate("fresh", per='it\'s "on" it')
    assert found.summary.fetchall()[0][0] == datetime.date(2026, 1, 5)
    assert_same(db.sql("""from nb_evaluate('m', 'fresh', per := 'it''s "on" it')"""), found.summary)
    assert_same(
        db.sql("from nb_evaluate('m', 'fresh', per := 'region', detail := 'lift')"), found.lift
    )


def test_thousands_of_values_print_briefly(db):
    rows = coarse_rows(0, count=4000) | {"shop": [min(at, 3000) for at in range(4000)]}
    found = db.fit("m", rows, "y", features=["a", "b"]).evaluate(rows, per="shop")
    assert column(found.summary, "shop") == list(range(3001))
    lines = str(found).splitlines()
    assert len(lines) < 40 and "and 2,991 more" in lines
    assert any(line.split()[:2] == ["3000", "1,000"] for line in lines)


def test_bad_input(db):
    model = regional(db, 2)
    create(db, "odd", "select *, [1] as tags, 1 as Cost from fresh")
    for per, message in [("zone", "no column 'zone'"), ("tags", "one plain"), ("Cost", "Rename")]:
        assert message in refusal(model.evaluate, "odd", per=per)
        with pytest.raises((sqlnb.Error, duckdb.Error), match=message):
            db.sql(f"from nb_evaluate('m', 'odd', per := '{per}')").fetchall()
    assert "one column" in refusal(model.evaluate, "odd", per=["a", "b"])
