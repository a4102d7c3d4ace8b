"""Names and values are only ever names and values."""

import pytest

import sqlnb
from tests.support.checks import assert_close
from tests.support.rows import NEW_CUSTOMER, mixed_rows
from tests.support.tables import catalog, column, create, probabilities

AWKWARD = [
    "it's",
    'say "hi"',
    " two  spaces ",
    "select",
    "{{ 1 + 1 }} {% raw %}",
    "客户 年龄",
    "x'); drop table t; --",
    "back\\slash $1 ? %s",
    "line\nbreak",
    "[(a, b)]",
]
# Words that the macros use for columns of their own.
OURS = [
    *["class", "value", "feature", "n", "row_count", "position", "upper", "x", "key", "part"],
    *["rowid", "times", "amount", "stretch", "number", "digest", "opening", "name", "s2", "v1"],
]
# Under a name such as `key`, whole numbers would be taken for categories.
KINDS = {"height": "gaussian", "visits": "binned"}


@pytest.mark.parametrize("name", [*AWKWARD, '"a.b"'])
def test_an_awkward_name_serves_for_everything(db, name):
    table, feature, label, other = f"t{name}".replace(".", ""), f"x{name}", f"y{name}", f"{name}2"
    create(db, table, {feature: [name, other], label: [name, other]})
    priors = {name: 0.5, other: 0.5}
    model = db.fit(name, table, label, kinds={feature: "categorical"}, priors=priors)
    result = model.predict(table, into=f"r{table}", keep=[feature], probabilities=[name])
    assert result.columns == [feature, "prediction", "confidence", f"p_{name}"]
    assert column(result, "prediction") == [name, other]
    assert_close(column(result, f"p_{name}"), [2 / 3, 1 / 3])
    assert column(db.sql(model.to_sql(table)), "prediction") == [name, other]
    assert db.models() == [name]
    db.drop(name)
    assert len(catalog(db)) == 2


def test_awkward_values_of_every_kind(db):
    values = [*AWKWARD, "", "NULL", "None", "nul\0", "👍", "a", "a "]
    rows = {"x": values, "tags": [[value + "!"] for value in values], "y": range(len(values))}
    model = db.fit("m", create(db, "t", rows), "y", kinds={"x": "categorical"})
    expected = [4 / (3 + len(values))] * len(values)
    assert_close(column(model.predict("t"), "confidence"), expected)
    assert_close(column(db.sql(model.to_sql("t")), "confidence"), expected)


@pytest.fixture(scope="module")
def plainly_named():
    """Rows, and their probabilities."""
    rows = mixed_rows(count=60).append_column("w", [[1.5] * 60])
    with sqlnb.connect() as db:
        return rows, probabilities(db.fit("m", rows, "y", kinds=KINDS, weight="w").predict(rows))


@pytest.mark.parametrize("start", range(0, len(OURS), 2))
def test_columns_may_share_names_with_the_macros(db, plainly_named, start):
    rows, expected = plainly_named
    names = dict(zip(rows.column_names, (OURS * 2)[start:], strict=False))
    renamed = rows.rename_columns(list(names.values()))
    options = {"kinds": {names[name]: kind for name, kind in KINDS.items()}, "weight": names["w"]}
    model = db.fit("m", create(db, "t", renamed), names["y"], **options)
    assert_close(probabilities(model.predict(renamed)), expected)
    query = db.engine.macros.long_predict("m", "t", None, ["c00", "c01", "c02"], ordered=True)
    assert_close(probabilities(db.sql(str(query))), expected)


@pytest.mark.parametrize("name", ["value", "class", "n", "shown", "given", "mean"])
def test_a_model_may_share_a_name_with_its_columns(db, name):
    model = db.fit(name, {"x": ["u", "v"], "y": ["a", "b"]}, "y")
    assert column(model.predict({"x": "v"}), "prediction") == ["b"]
    assert len(db.sql(f"from {name}_conditionals").fetchall()) == 4


@pytest.mark.parametrize("name", ["nb__s1", "NB__TOTAL"])
def test_a_reserved_name_is_never_mistaken_for_a_score(textbook, name):
    row = NEW_CUSTOMER | {name: 3}
    with pytest.raises(sqlnb.Error, match="keep"):
        textbook.predict(row)
    assert column(textbook.predict(row, keep=[]), "confidence") == [pytest.approx(0.8045, abs=5e-5)]


def test_a_reserved_name_is_no_feature_and_no_column_of_a_view(db):
    create(db, "t", {"x": ["u", "v"], "nb__row": [1, 1], "y": ["a", "b"]})
    with pytest.raises(sqlnb.Error, match="'nb__row' are reserved"):
        db.fit("m", "t", "y")
    db.fit("m", "t", "y", exclude=["nb__row"])
    with pytest.raises(sqlnb.Error, match="'nb__row' are reserved"):
        db.engine.macros.long_predict("m", "t", keep=["x"])
