"""Equal values share a key, and distinct values never do."""

import numpy as np
import pytest

from tests.support.tables import column, create


def keys(db, source):
    macros = db.engine.macros
    form = macros.columns(source)["x"]["form"]
    found = db.sql(
        f"select {macros.key('x', form)}, {macros.any_key('x')} from {source}"
    ).fetchall()
    assert all(typed == untyped for typed, untyped in found)
    return [typed for typed, _ in found]


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("1", ["1", "1.0", "1.00", "1::double", "1::float", "1::uhugeint"]),
        ("100", ["100", "100.00", "1e2", "100::decimal(5, 0)"]),
        ("0", ["0", "0.00", "0::decimal(3, 3)", "'-0.0'::double"]),
        ("-0.5", ["-0.50", "-0.5::decimal(2, 2)", "-5e-1"]),
        ("0.1", ["0.1", "0.1::double", "0.1::float", "0.1::decimal(3, 3)"]),
        ("0.00000015", ["0.00000015", "1.5e-7", "1.5e-7::float"]),
        ("1" + "0" * 22, ["1e22", "1" + "0" * 22]),
        ("9007199254740993", ["9007199254740993"]),
        ("1152921504606846976", ["1152921504606846976", "1152921504606846976::double"]),
        ("2024-01-31", ["date '2024-01-31'", "'2024-01-31 01:00:00+01'::timestamptz"]),
        (
            "2024-01-31 10:00:00",
            ["'2024-01-31 10:00'::timestamp_s", "'2024-01-31 10:00'::datetime"],
        ),
        ("2024-01-31 10:00:00.000001", ["'2024-01-31 10:00:00.000001'::timestamp_ns"]),
        ("true", ["true"]),
        (" 1.0 ", ["' 1.0 '"]),
        (None, ["'nan'::double", "'inf'::float", "'-inf'::double", "'infinity'::date"]),
        (None, ["'infinity'::timestamp", "'-infinity'::timestamptz", "null::integer"]),
    ],
)
def test_every_spelling_of_a_value_has_one_key(db, key, spellings):
    found = [keys(db, f"(select {spelling} as x)")[0] for spelling in spellings]
    assert found == [key] * len(spellings)


def test_the_key_of_a_double_reads_back_as_that_double(db):
    rng = np.random.default_rng(0)
    x = rng.normal(size=2000) * 10.0 ** rng.integers(-30, 30, 2000)
    x = np.concatenate([x, np.nextafter(x, 0), 10.0 ** np.arange(-300, 300), [5e-324]])
    found = keys(db, create(db, "t", {"x": x}))
    assert [float(key) for key in found] == x.tolist()
    assert not any("e" in key for key in found)


@pytest.mark.parametrize("trained", ["integer", "double", "decimal(9, 2)"])
def test_a_model_of_one_number_type_scores_the_others(db, trained):
    query = "select cast(range * 10 + 10 as {}) as x, range as y from range(3)"
    model = db.fit("m", db.sql(query.format(trained)), "y", numeric="categorical")
    for scored in ("utinyint", "hugeint", "uhugeint", "float", "decimal(9, 0)", "decimal(20, 6)"):
        assert column(model.predict(db.sql(query.format(scored))), "prediction") == [0, 1, 2]
