"""nb_fit, nb_predict and the rest, in a connection that has only read the file."""

import duckdb
import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import sqlnb
from sqlnb.engines.duckdb import stored_macros
from sqlnb.macros import literal
from tests.support.checks import assert_close, assert_same
from tests.support.rows import mixed_rows
from tests.support.tables import column, create, probabilities

CLASSES = "['c00', 'c01', 'c02']"


@pytest.fixture(scope="module")
def db():
    """The tables `train` and `fresh`, and `m`, which nb_fit learned from the first."""
    with duckdb.connect() as connection, sqlnb.connect(connection) as database:
        connection.execute(stored_macros.script())
        create(database, "rows", mixed_rows(seed=0))
        create(database, "train", "select rowid as id, *, (rowid % 4) / 2 as w from rows")
        create(database, "fresh", mixed_rows(seed=1, count=60))
        create(database, "m", "from nb_fit('train', 'y', exclude := ['w'])")
        yield database


def sql(db, query):
    return db.engine.connection.sql(query)


def constant(option):
    if isinstance(option, dict):
        return "{" + ", ".join(f"{literal(k)}: {constant(v)}" for k, v in option.items()) + "}"
    if isinstance(option, list):
        return f"[{', '.join(map(constant, option))}]"
    return literal(option) if isinstance(option, str) else str(option)


def fit_both(db, source, label, **options):
    """Fits `by_python` and `by_sql`, which must be the same table. Returns the first."""
    model = db.fit("by_python", source, label, **options)
    arguments = "".join(f', "{name}" := {constant(option)}' for name, option in options.items())
    create(db, "by_sql", f"from nb_fit({literal(source)}, {literal(label)}{arguments})")
    ours, theirs = (
        sql(db, f"from {name} order by part, feature, value, class, upper")
        for name in ("by_sql", "by_python")
    )
    assert ours.types == theirs.types
    assert_same(ours, theirs)
    return model


def assert_scores_alike(db, model, source):
    keys = [key for (key,) in sql(db, "select value from by_sql where part = 'class'").fetchall()]
    expected = model.predict(source, probabilities=keys)
    call = f"nb_predict('by_sql', {literal(source)}, probabilities := {constant(keys)})"
    # Otherwise each step below would bind the macro again.
    actual = sql(db, f"from {call}").materialize()
    assert actual.types == expected.types
    # As text, since only the added columns are approximate and a NaN must equal itself.
    kept = actual.columns[: actual.columns.index("prediction") + 1]
    added = ", ".join(f"#{at + 1}" for at in range(len(kept), len(actual.columns)))
    shown = ", ".join(f"#{at + 1}::varchar as c{at}" for at in range(len(kept)))
    assert actual.columns == expected.columns
    assert_same(*(r.project(f"{shown}, {added}").order("all") for r in (actual, expected)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"numeric": "gaussian", "weight": "w", "missing": "value", "ngrams": 2, "min_count": 2},
        {"numeric": "categorical", "exclude": "note", "alpha": 0, "priors": "uniform"},
        {
            "features": ["note", "tags", "joined", "visits", "height"],
            "kinds": {"height": "gaussian"},
            "bins": {"visits": [2, 4.5], "joined": ["2020-02-01"]},
            "text_model": "bernoulli",
            "priors": {"c00": 0.5, "c01": 0.3, "c02": 0.2},
        },
        {"text_model": "complement", "weight": "w", "alpha": 0.3, "kinds": {"colour": "text"}},
    ],
    ids=str,
)
def test_each_option_gives_the_model_and_scores_of_python(db, options):
    model = fit_both(db, "train", "y", **options)
    assert_scores_alike(db, model, "fresh" if "weight" in options else "train")


def test_every_type_of_column(db):
    query = """
        select
            (i % 5)::tinyint as tiny, 9007199254740992 + i % 3 as huge,
            (i % 7 / 10)::float as single,
            (i % 4 * 0.25)::decimal(3, 3) as fraction,
            ['nan', 'inf', '1e-7', '2'][i % 4 + 1]::double as odd,
            ['a', 'b'][i % 2 + 1]::enum('b', 'a') as choice, md5((i % 3)::varchar)::uuid as token,
            timestamp '2024-01-01' + interval (i % 9 * 6) hour as moment,
            timestamptz '2024-01-01 00:00:00+02' + interval (i % 6) hour as zoned,
            time '09:00' + interval (i % 5) minute as clock, interval (i % 8) day as wait,
            [i % 3 / 2, 1] as reals, [date '2024-01-01' + (i % 3)::int]::date[1] as days,
            map {'a, b': i % 3, 'c=d': 1.5} as counts, {'p': i % 2, 'q': 2} as record,
            {'p': 'x'} as nested, [[i]] as deep, 'x'::blob as bytes, null as nothing,
            ['好吃极了', 'Déjà vu', null][i % 3 + 1] as words,
            case when i > 2 then i % 5 // 2 * 1.5 end as y
        from range(120) as numbers (i)
    """
    create(db, "typed", query)
    kinds = {"record": "tokens", "words": "text"}
    assert_scores_alike(db, fit_both(db, "typed", "y", kinds=kinds), "typed")
    kinds = dict.fromkeys(["moment", "zoned", "clock", "wait"], "categorical")
    assert_scores_alike(db, fit_both(db, "typed", "y", kinds=kinds, numeric="categorical"), "typed")


def test_numbers_beyond_the_first_rows_and_the_finest_grid(db):
    query = """
        select i * 7 as customer_id, hash(i) % 100000 as amount,
            (hash(i, 1) % 1e6) / 7 - i * 9 as x,
            1e9 + hash(i, 2) % 1e4 / 1e3 as far, 'u' || i as login,
            (i - i % 20 // 19)::double as order_id, 'a b c d e f ' || i % 300 as remark,
            i % 3 = 0 as y
        from range(6000) as numbers (i)
    """
    fit_both(db, create(db, "long", query), "y", kinds={"far": "gaussian"})


def test_names_that_sql_or_the_macros_use(db):
    names = ["alpha", "label", "source", "model", "name", "x", "class", "a'b\"c", "$nb$", "nb", " "]
    rng = np.random.default_rng(0)
    rows = {name: rng.choice(["u", "it's"], 30).tolist() for name in names}
    model = fit_both(db, create(db, "counts", rows), "a'b\"c", exclude=["$nb$"])
    assert_scores_alike(db, model, "counts")


@pytest.mark.parametrize(
    ("file", "label"),
    [("adult_train.csv.gz", "income"), ("sms_spam.csv", "label"), ("penguins.csv", "species")],
)
def test_real_data(db, shared, file, label):
    create(db, "real", f"from {literal(str(shared / 'data' / file))}")
    assert_scores_alike(db, fit_both(db, "real", label), create(db, "some", "from real limit 500"))


def test_gaussians_equal_scikit_learn(db):
    rng = np.random.default_rng(1)
    y = rng.integers(0, 3, 200)
    x = rng.normal(y[:, None], 1, (200, 2))
    create(db, "points", {"a": x[:, 0], "b": x[:, 1], "y": y})
    create(db, "g", """from nb_fit('points', 'y', "numeric" := 'gaussian')""")
    scores = sql(db, "from nb_predict('g', 'points', probabilities := [0, 1, 2])")
    assert_close(probabilities(scores), GaussianNB(var_smoothing=0).fit(x, y).predict_proba(x))


def test_priors_and_conditionals_are_those_of_python(db):
    assert_same(sql(db, "from nb_priors('m')"), db.model("m").priors)
    assert_same(sql(db, "from nb_conditionals('m')"), db.model("m").conditionals)


def test_keep_and_probabilities_choose_the_columns(db):
    def columns(arguments):
        return sql(db, f"from nb_predict('m', 'fresh'{arguments})").columns

    added = ["prediction", "confidence"]
    assert columns("") == sql(db, "from fresh").columns + added
    assert columns(", keep := [], probabilities := false") == added
    assert columns(", keep := 'y', probabilities := 'c01'") == ["y", *added, "p_c01"]


def test_a_class_may_be_named_in_any_spelling_of_its_value(db):
    create(db, "sizes", {"x": ["a", "b", "a"], "y": [1.0, 2.5, 1.0]})
    query = """
        with model as (from nb_fit('sizes', 'y'))
        from nb_predict('model', 'sizes', keep := [], probabilities := [1, 2.50])
    """
    assert_same(sql(db, query), db.fit("by_python", "sizes", "y").predict("sizes", keep=[]))


def test_collation_merges_neither_values_nor_classes(db):
    sql(db, "create table cased (x varchar collate nocase, y varchar collate nocase)")
    sql(db, "insert into cased values ('a', 'u'), ('A', 'U'), ('a', 'v'), ('a', 'u')")
    expected = fit_both(db, "cased", "y").predict("cased", probabilities=False)
    assert_same(sql(db, "from nb_predict('by_sql', 'cased')"), expected)
    assert sql(db, "select count(distinct nb_key(x)) from cased").fetchall() == [(2,)]


def test_nanoseconds_are_cut_as_in_python(db):
    moments = "['2020-01-01 00:00:00.123456789', '1960-01-01 00:00:00.123456789']::timestamp_ns[]"
    create(db, "fine", f"select unnest({moments}) as x, unnest(['a', 'b']) as y")
    model = fit_both(db, "fine", "y", kinds={"x": "categorical"})
    assert_scores_alike(db, model, "fine")
    assert {value[-7:] for value in column(model.conditionals, "value")} == {".123456"}


def test_scoring_matches_names_and_types_as_python_does(db):
    query = """
        select * exclude (colour, visits, joined, tags, note),
            colour as "COLOUR", visits::decimal(9, 2) as visits, joined::timestamp as joined,
            null as tags, null::double as note
        from fresh
    """
    create(db, "recast", query)
    scores = sql(db, f"from nb_predict('m', 'recast', probabilities := {CLASSES})")
    assert_close(probabilities(scores), probabilities(db.model("m").predict("recast")))
    create(db, "no_rows", "from fresh limit 0")
    assert sql(db, "from nb_predict('m', 'no_rows')").fetchall() == []


def test_keys_and_tokens(db):
    query = "select nb_key(1.50), nb_key(2e0), nb_key(timestamp '2024-01-31'), nb_key(null)"
    assert sql(db, query).fetchall() == [("1.5", "2", "2024-01-31", None)]
    query = "select nb_tokens(' Déjà VU!'), nb_tokens('a, b', ngrams := 2), nb_tokens(null)"
    assert sql(db, query).fetchall() == [(["déjà", "vu"], ["a", "b", "a b"], None)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("nb_fit('train', 'why')", "no column 'why' to use as the label. There are: id, colour"),
        ("nb_fit('train', null)", "name of the label"),
        ("nb_fit('train', 'tags')", "The label 'tags' is of type"),
        ("nb_fit('train', 'id')", "a different value in nearly every row"),
        ("nb_fit('train', 'y', exclude := ['idd'])", "no column 'idd' to use as one of exclude"),
        ("nb_fit('train', 'y', features := ['y'])", "'y' is the label or the weight"),
        ("nb_fit('train', 'y', features := ['id'])", "'id' was left out"),
        ("nb_fit('train', 'y', weight := 'colour')", "It must hold numbers"),
        ("nb_fit('train', 'y', weight := 'visits')", "negative, NULL or not finite"),
        ("nb_fit('train', 'y', kinds := {'note': 'prose'})", "The kind of 'note' must be"),
        ("nb_fit('train', 'y', kinds := {'note': 'binned'})", "which cannot be binned"),
        ("nb_fit('train', 'y', kinds := ['note'])", "kinds must be written like"),
        ("nb_fit('train', 'y', bins := {'visits': [4, 2]})", "in rising order"),
        ("nb_fit('train', 'y', bins := {'visits': 4})", "bins must be written like"),
        ("nb_fit('train', 'y', alpha := -1)", "alpha must be a number of at least 0, not -1"),
        ("nb_fit('train', 'y', ngrams := 'two')", "ngrams must be a whole number from 1 to 5"),
        ("nb_fit('train', 'y', missing := 'drop')", "missing must be skip or value"),
        ("nb_fit('train', 'y', priors := 'flat')", "priors must be 'uniform'"),
        ("nb_fit('train', 'y', priors := {'c00': 0.5})", "must add up to 1"),
        ("nb_fit('train', 'y', priors := {'c00': 1})", "no probability for the class 'c01'"),
        ("nb_fit('nothing', 'y')", "no rows to learn from"),
        ("nb_fit('reserved', 'y')", "'nb__row' are reserved"),
        ("nb_predict('train', 'fresh')", "'train' is not a sqlnb model"),
        ("nb_priors('train')", "'train' is not a sqlnb model"),
        ("nb_conditionals('damaged')", "'damaged' is damaged"),
        ("nb_priors('emptied')", "'emptied' is empty"),
        ("nb_predict('emptied', 'fresh')", "'emptied' is empty"),
        ("nb_predict('damaged', 'fresh')", "'damaged' is damaged"),
        ("nb_predict('m', 'lacking')", "needs the column 'spend'"),
        ("nb_predict('m', 'mistyped')", "'spend' holds text, but the model learned it as number"),
        ("nb_predict('m', 'reserved')", "'nb__row' are reserved"),
        ("nb_predict('m', 'scored')", "two columns named 'Prediction'"),
        ("nb_predict('m', 'fresh', keep := ['why'])", '"why"'),
        ("nb_predict('m', 'fresh', probabilities := true)", "Name the classes"),
        ("nb_predict('m', 'fresh', probabilities := ['c9'])", "'c9', which is not a class"),
    ],
)
def test_wrong_use_names_the_cause(db, call, cause):
    views = {
        "nothing": "from train limit 0",
        "reserved": "select *, 1 as nb__row from fresh",
        "damaged": "from m where part <> 'count'",
        "emptied": "from m limit 0",
        "lacking": "select * exclude (spend) from fresh",
        "mistyped": "select * replace (spend::varchar as spend) from fresh",
        "scored": 'select *, 1 as "Prediction" from fresh',
    }
    for name, query in views.items():
        sql(db, f"create view if not exists {name} as {query}")
    with pytest.raises(duckdb.Error) as caught:
        db.engine.connection.execute(f"from {call}").fetchall()
    assert cause in str(caught.value)
