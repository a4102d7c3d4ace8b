"""A model table from elsewhere is data: it is refused by name, or it scores soundly."""

import math
import random

import numpy as np
import pytest

import sqlnb
from sqlnb.macros import literal
from tests.support.checks import assert_same, refusal
from tests.support.rows import entangled
from tests.support.tables import catalog, create, probabilities

CODE = [
    "x'); create table planted as select 1; --",
    '"; create table planted as select 1; --',
    "\n) select error('ran') --",
    "{{ exceptions.raise_compiler_error('ran') }}{% endmacro %}",
]
PARTS = ["setting", "class", "present", "count", "bin", "grid", "prior", "bias", "weight", "pair"]
WORDS = [*PARTS, *CODE, "", "pairing", "sql", "name", "bins", "given", "gaussian", "binned", "list"]
NUMBERS = [0, -1, 0.5, 1, 2, 1e-320, 1e-99, 1e18, 9e99, -9e99, 1e308, math.inf, -math.inf, math.nan]
FITS = {
    "plain": {"kinds": {"height": "gaussian"}, "priors": {"c00": 0.4, "c01": 0.6}},
    "unsmoothed": {"alpha": 0, "missing": "value", "text_model": "bernoulli"},
    "tuned": {"kinds": {"height": "gaussian"}, "tune": True},
}


@pytest.fixture(scope="module")
def fitted():
    with sqlnb.connect() as db:
        create(db, "train", entangled(count=600))
        create(db, "fresh", entangled(seed=1, count=30))
        for name, options in FITS.items():
            db.fit(name, "train", "y", **options)
        yield db


def random_edit(db, name, rng):
    """Changes one cell, or the same cell of a whole part. Each part and setting is as likely."""
    groups = {}
    for row, *group in db.sql(f"""
        select rowid, part, if(part = 'setting', value, '') from {name} order by 2, 3, {name}
    """).fetchall():
        groups.setdefault(tuple(group), []).append(row)
    rows = rng.choice(list(groups.values()))
    rows = rows if rng.random() < 0.2 else [rng.choice(rows)]
    cells = db.sql(f"from {name} where rowid = {rows[0]}")
    filled = dict(zip(cells.columns, cells.fetchall()[0], strict=True))
    column = rng.choice([c for c in filled if filled[c] is not None or rng.random() < 0.15])
    if column == "row_count":
        cell = rng.choice([0, -1, 1, 2**63 - 1])
    elif column in ("part", "feature", "value", "detail", "class"):
        others = db.sql(f"select {column} from {name} where rowid in {rows + [0]} order by 1")
        cell = literal(
            rng.choice([*WORDS, "height", "spend", *(o or "" for (o,) in others.fetchall())])
        )
    else:
        cell = f"'{rng.choice(NUMBERS)}'"
    return f"set {column} = {'null' if rng.random() < 0.15 else cell} where rowid in {rows}"


def assert_sound(scores):
    found = probabilities(scores)
    answered = [row[0] is not None for row in scores.project("prediction").fetchall()]
    assert len(found) == 30
    assert np.isfinite(found[answered]).all()
    np.testing.assert_allclose(found[answered].sum(axis=1), 1)
    assert scores.filter("isnan(confidence)").fetchall() == []


def try_edit(db, name, seed):
    """Returns whether the edited model was accepted."""
    # Sorted, so that a seed always picks the same cells.
    db.sql(f"create or replace table edited as from {name} order by all")
    db.sql(f"update edited {random_edit(db, 'edited', random.Random(seed))}")
    try:
        model = db.model("edited")
    except sqlnb.Error as error:
        assert str(error).startswith("The model 'edited' "), seed
        return False
    try:
        assert_sound(model.predict("fresh", keep=[]))
    except sqlnb.Error as error:
        # A feature may now be of another family, so that these rows no longer suit it.
        assert "Cast it" in str(error), seed
    return True


@pytest.mark.parametrize("name", FITS)
def test_any_edit_is_refused_or_scores_soundly(fitted, name):
    accepted = [try_edit(fitted, name, seed) for seed in range(25)]
    assert any(accepted)
    assert not all(accepted)
    assert "planted" not in str(catalog(fitted))


@pytest.mark.parametrize(
    "edit",
    [
        "set value = 'sql' where value = 'reason'",
        "set detail = 'list' where value = 'family' and feature = 'spend'",
        "set detail = 'gaussian' where value = 'kind' and feature = 'spend'",
        "set detail = 'binned' where value = 'kind' and feature = 'height'",
        "set number = 1 where value = 'label'",
        "set number = 0 where part = 'prior'",
        "set value = 'c00' where part = 'class'",
        "set class = 'c00' where part = 'class'",
        "set upper = 1e9 where part = 'bin' and isinf(upper)",
        "set upper = 'inf' where part = 'bin'",
        "set upper = 'nan' where part = 'bin' and isfinite(upper)",
        "set value = 'any' where part = 'bin'",
        "set mean = null where part = 'present'",
    ],
)
def test_rows_that_make_no_whole_are_refused_in_python_and_in_sql(fitted, edit):
    fitted.sql(f"create or replace table edited as from plain; update edited {edit}")
    assert "'edited' is damaged" in refusal(fitted.model, "edited")
    stored = "create temp table never as from nb_priors('edited')"
    assert "'edited' is damaged" in refusal(fitted.sql, stored)


@pytest.mark.parametrize(
    "changed",
    [
        "* replace (n::varchar as n)",
        "* replace (upper::float as upper)",
        "* replace (number::integer as number)",
        "* replace (row_count > 0 as row_count)",
        "* replace ([class] as class)",
        "* replace (encode(value) as value)",
        "* replace (null as detail)",
        "*, 1 as position",
    ],
)
def test_columns_of_other_types_are_refused(fitted, changed):
    fitted.sql(f"create or replace table edited as select {changed} from plain")
    assert "'edited' is damaged" in refusal(fitted.model, "edited")


@pytest.mark.parametrize("name", FITS)
def test_a_model_that_lost_any_part_is_refused(fitted, name):
    for (part,) in fitted.sql(f"select distinct part from {name}").fetchall():
        fitted.sql(f"create or replace table edited as from {name} where part <> '{part}'")
        assert "'edited' is damaged" in refusal(fitted.model, "edited")


@pytest.mark.parametrize("setting", ["format", "tokeniser"])
def test_a_newer_model_is_called_newer_even_with_new_columns_and_parts(fitted, setting):
    fitted.sql(f"""
        create or replace table edited as select *, 1 as novelty from plain;
        update edited set number = number + 1 where part = 'setting' and value = '{setting}';
        insert into edited (part) values ('novelty')
    """)
    assert "'edited' was written by a newer sqlnb" in refusal(fitted.model, "edited")


@pytest.mark.parametrize("code", CODE)
def test_text_in_a_model_is_never_run(db, mixed, code):
    """Bin labels and reasons are the texts that no training data can choose."""
    db.sql(f"""
        create table edited as from m;
        update edited set value = value || {literal(code)}
            where part in ('bin', 'count')
                and feature in (select feature from m where part = 'bin');
        update edited set detail = {literal(code)} where part = 'setting' and value = 'reason'
    """)
    before, model = catalog(db), db.model("edited")
    expected = mixed.predict("train").order("all")
    assert_same(model.predict("train").order("all"), expected)
    assert_same(db.sql(model.to_sql("train")).order("all"), expected)
    model.update("train")
    assert {reason for (reason,) in model.features.project("reason").fetchall()} == {code}
    assert catalog(db) == before


@pytest.mark.parametrize("edit", ["class = 'other'", "value = 'u'"])
def test_counts_of_an_unknown_class_or_counted_twice_are_refused(db, edit):
    db.fit("m", {"x": list("uvuv"), "y": list("aabb")}, "y")
    db.sql(f"update m set {edit} where part = 'count' and class = 'a'")
    assert "damaged" in refusal(db.model, "m")
