"""Each engine gives what DuckDB gives in memory, which other tests hold equal to scikit-learn.

Spark's queries are slow to start, so the tests share their tables and models. They also reuse
the names of other models, whose views then need not be made again.
"""

import re
from dataclasses import fields

import numpy as np
import pyarrow as pa
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import log_loss
from sklearn.naive_bayes import ComplementNB

import sqlnb
from sqlnb.verbs import cross_validation, tuning
from tests.support import EXAMPLES
from tests.support.checks import assert_close, assert_same_cells, assert_same_rows, refusal
from tests.support.engines import on, run, store
from tests.support.lookups import in_form
from tests.support.rows import documents, mixed_rows
from tests.support.tables import fetched, probabilities, records

# For tests that would compare DuckDB with itself.
elsewhere = pytest.mark.parametrize(
    "dialect", [on("postgres"), on("spark")], indirect=True, scope="session"
)

EVERY_KIND = {"exclude": ["id"], "kinds": {"height": "gaussian"}, "ngrams": 2}
EVERY_OPTION = {
    "features": ["colour", "visits", "spend", "note"],
    "kinds": {"visits": "categorical"},
    "bins": {"spend": [0.5, 2]},
    "alpha": 0,
    "priors": {"c00": 0.5, "c01": 0.3, "c02": 0.2},
    "weight": "id",
    "missing": "value",
    "text_model": "bernoulli",
    "min_count": 2,
}


def numbered(rows):
    return rows.add_column(0, "id", pa.array(range(len(rows))))


def tunable(seed, count):
    """`a` and `b` tell the label only as a pair, and `echo` repeats `c`."""
    rng = np.random.default_rng(seed)
    codes, a = rng.integers(0, 2, (2, count))
    c = np.where(rng.random(count) < 0.7, codes, 1 - codes) == 1
    b = np.where(rng.random(count) < 0.85, a ^ codes, 1 - (a ^ codes))
    note = [" ".join(words) for words in documents(rng, codes * (rng.random(count) < 0.6))]
    return numbered(pa.table({"a": a, "b": b == 1, "c": c, "echo": c, "note": note, "y": codes}))


TABLES = {
    "train": numbered(mixed_rows(seed=0)),
    "fresh": numbered(mixed_rows(seed=1, count=60)),
    "tunable": tunable(seed=2, count=300),
}


def stocked(db):
    for name, rows in TABLES.items():
        store(db, name, rows)
    return db


@pytest.fixture(scope="session")
def shop(anywhere):
    return stocked(anywhere)


@pytest.fixture(scope="session")
def reference():
    with sqlnb.connect() as db:
        yield stocked(db)


@pytest.fixture(scope="session")
def model(shop):
    return shop.fit("mixed", "train", "y", **EVERY_KIND)


@pytest.fixture(scope="session")
def expected(reference):
    return reference.fit("mixed", "train", "y", **EVERY_KIND)


def test_every_kind_learns_the_same(model, expected):
    kinds = {row["kind"] for row in records(expected.features)}
    assert kinds == {"categorical", "binned", "gaussian", "text", "tokens"}
    for table in ("priors", "conditionals", "features"):
        assert_same_rows(getattr(model, table), getattr(expected, table), ordered=True)


def test_the_views_can_be_queried(shop, model, expected):
    assert_same_rows(shop.sql("select * from mixed_priors"), expected.priors)
    assert_same_rows(shop.sql("select * from mixed_conditionals"), expected.conditionals)


@elsewhere
def test_every_kind_scores_the_same(model, expected):
    assert_same_rows(model.predict("fresh"), expected.predict("fresh"))


@elsewhere
def test_every_option_of_fit(shop, reference):
    ours, theirs = (db.fit("brief", "train", "y", **EVERY_OPTION) for db in (shop, reference))
    scores = theirs.predict("fresh", keep=["id"])
    assert (probabilities(scores) == 0).any()
    assert_same_rows(ours.predict("fresh", keep=["id"]), scores)


def test_complement_text_equals_scikit_learn(shop):
    rows = TABLES["tunable"].to_pydict()
    counts = CountVectorizer().fit_transform(rows["note"])
    oracle = ComplementNB().fit(counts, rows["y"]).predict_proba(counts)
    options = {"features": ["note"], "text_model": "complement", "priors": "uniform"}
    scores = shop.fit("binary", "tunable", "y", **options).predict("tunable", keep=["id"])
    assert_close([row[-2:] for row in sorted(fetched(scores))], oracle)


@elsewhere
def test_tuning(shop, reference, monkeypatch):
    # Each pass is the same query with other weights.
    monkeypatch.setattr(tuning, "MOST_PASSES", 3)
    options = {"exclude": ["id"], "tune": True}
    ours, theirs = (db.fit("binary", "tunable", "y", **options) for db in (shop, reference))
    assert "a & b" in {row["feature"] for row in records(theirs.conditionals)}
    scores = (one.predict("tunable", threshold={1: 0.3}) for one in (ours, theirs))
    assert_same_rows(*scores, tolerance=1e-6)


@elsewhere
def test_decisions(model, expected):
    options = {"keep": ["id"], "probabilities": ["c01"], "min_confidence": 0.9, "top_k": 2}
    options["costs"] = {"c02": 5, ("c00", "c01"): 3}
    assert_same_rows(model.predict("fresh", **options), expected.predict("fresh", **options))


def test_results_go_into_tables(shop, model, expected):
    options = {"keep": ["id"], "probabilities": False}
    once = fetched(expected.predict("fresh", **options))
    model.predict("fresh", into="scores", **options)
    assert "already exists" in refusal(model.predict, "fresh", into="scores", **options)
    twice = model.predict("fresh", into="scores", append=True, **options)
    assert_same_cells(fetched(twice), once * 2)
    assert "not a model table" in refusal(shop.fit, "scores", "train", "y")


@elsewhere
def test_a_frame_keeps_its_order(model, expected):
    frame = TABLES["fresh"].take(np.random.default_rng(0).permutation(60)).to_pandas()
    ours, theirs = (one.predict(frame, keep=["id"]) for one in (model, expected))
    assert_same_rows(ours, theirs, ordered=True)


@elsewhere
def test_files_dicts_and_queries_are_sources(shop, reference, tmp_path):
    options = {"features": ["plan", "age", "joined"]}
    ours, theirs = (
        db.fit("churn", EXAMPLES / "customers.csv", "churned", **options)
        for db in (shop, reference)
    )
    # A file takes the model's spellings.
    file = tmp_path / "new.csv"
    file.write_text("plan;age;joined\n pro ;41;2023-01-31\nplus;;2024-02-01\nnew;29;\n")
    query = "select 'pro' as plan, 41 as age, date '2023-01-31' as joined"
    for source in (file, {"plan": "pro", "age": 41, "joined": None}):
        assert_same_rows(ours.predict(source), theirs.predict(source), ordered=True)
    assert_same_rows(ours.predict(shop.sql(query)), theirs.predict(reference.sql(query)))


@pytest.mark.parametrize("options", [{"prior": True}, {"top": 2}], ids=["all", "top"])
@elsewhere
def test_explain(model, expected, options):
    rows = TABLES["fresh"].slice(0, 8)
    ours, theirs = (one.explain(rows, keep=["id"], **options) for one in (model, expected))
    assert_same_rows(ours, theirs, ordered=True)


@elsewhere
def test_evaluate(model, expected):
    ours, theirs = (one.evaluate("fresh", top_k=2, per="colour") for one in (model, expected))
    for field in fields(theirs):
        our, their = getattr(ours, field.name), getattr(theirs, field.name)
        if hasattr(their, "columns"):
            assert_same_rows(our, their, ordered=True)
        elif field.name != "_sections":
            assert_same_cells([(our,)], [(their,)])
    assert str(ours) == str(theirs)


def test_the_long_form(model, expected):
    with in_form("long"):
        scores, evaluation = model.predict("fresh", keep=["id"]), model.evaluate("fresh")
    assert_same_rows(scores, expected.predict("fresh", keep=["id"]))
    assert_same_rows(evaluation.summary, expected.evaluate("fresh").summary)


def test_cross_validate(shop, reference):
    """Engines hash differently, so DuckDB is given this engine's folds."""
    options = {"features": ["colour", "spend"]}
    evaluation = shop.cross_validate("train", "y", folds=2, **options)
    with shop.engine.working("Testing"):
        plan = shop.engine.macros.fold_plan({"sql": "train"}, "y", options)
        folds = cross_validation.split(shop.engine, plan, 2, 0)
        rows = shop.engine.rows(f"select nb__fold, colour, spend, y from {folds.table}")
    parts = [
        [
            dict(zip(["colour", "spend", "y"], row[1:], strict=True))
            for row in rows
            if row[0] == fold
        ]
        for fold in range(2)
    ]
    assert [[row["y"] for row in part].count("c00") for part in parts] == [50, 50]
    scores = [
        probabilities(reference.fit("fold", parts[1 - fold], "y", **options).predict(parts[fold]))
        for fold in range(2)
    ]
    truth = [row["y"] for part in parts for row in part]
    assert evaluation.rows == 300
    assert_close(evaluation.log_loss, log_loss(truth, np.vstack(scores)))


@elsewhere
@pytest.mark.parametrize("split", [{"time": "id", "by": "half"}, {"group": "half"}], ids=" ".join)
def test_cross_validate_by_a_column(shop, reference, split):
    """Two groups can be split in only one way."""
    rows = TABLES["train"].select(["colour", "id", "y"])
    rows = rows.append_column("half", [[None if at % 7 < 3 else "b" for at in range(len(rows))]])
    options = {"features": ["colour"], "per": "half", **split}
    ours, theirs = (db.cross_validate(rows, "y", 2, **options) for db in (shop, reference))
    assert_same_rows(ours.summary, theirs.summary, ordered=True)


def learned(model):
    """The model's table, read on DuckDB, which is quick."""
    with sqlnb.connect() as db:
        return fetched(model.copy_to(db).conditionals)


@elsewhere
def test_update_forget_and_merge(shop, reference, model, expected):
    both = pa.concat_tables([TABLES["train"], TABLES["fresh"]])
    whole = learned(reference.fit("whole", both, "y", **EVERY_KIND))

    growing = model.copy_to(shop, "brief")
    earlier = growing.predict("fresh", keep=["id"])
    assert_same_cells(learned(growing.update("fresh")), whole)
    assert_same_rows(earlier, expected.predict("fresh", keep=["id"]))
    assert_same_cells(learned(growing.forget("fresh")), learned(expected))

    part = reference.fit("part", "fresh", "y", **EVERY_KIND)
    assert_same_cells(learned(shop.merge("brief", ["brief", part])), whole)


@elsewhere
def test_drift(shop, reference, model, expected):
    query = "select 'teal' as colour, spend * 9 as spend, {} from train".format(
        "member, visits, height, joined, note, tags"
    )
    moved = expected.drift(reference.sql(query))
    assert {row["feature"] for row in records(moved) if row["drifted"]} == {"colour", "spend"}
    assert_same_rows(model.drift(shop.sql(query)), moved, ordered=True)


@elsewhere
def test_report_and_display(model, expected, tmp_path):
    pytest.importorskip("vl_convert")

    def words(one):
        page = one.report(tmp_path / "report.html", "fresh").read_text(encoding="utf-8")
        return re.sub(r"<[^>]*>", " ", page).split()

    assert words(model) == words(expected)
    assert str(model) == str(expected)


def test_models_are_listed_opened_and_dropped(shop, expected):
    run(shop, "create schema ml")
    expected.copy_to(shop, "ml.brief")
    assert [name for name in shop.models() if name.startswith("ml.")] == ["ml.brief"]
    opened = shop.model("ml.brief")
    assert opened.label == "y"
    shop.drop("ml.brief")
    assert "no model named" in refusal(opened.predict, "fresh")
    assert "no model named" in refusal(shop.model, "ml.brief")
    run(shop, "drop schema ml")


def test_mistakes_are_named(shop, model):
    assert "Did you mean 'y'?" in refusal(shop.fit, "m", "train", "Y ")
    assert "Did you mean 'train'?" in refusal(shop.fit, "m", "trian", "y")
    assert "needs the columns 'colour'" in refusal(model.predict, "tunable")
    assert "not a sqlnb model" in refusal(shop.model, "train")
    assert "nonsense" in refusal(shop.sql, "select nonsense from train")


def test_read_only_stores_nothing(shop, target, model):
    borrowed = shop.engine.connection if shop.engine.dialect == "duckdb" else target
    with sqlnb.connect(borrowed, read_only=True) as reader:
        opened = reader.model("mixed")
        assert "read-only" in refusal(reader.fit, "m", "train", "y")
        assert "read-only" in refusal(reader.drop, "mixed")
        assert "read-only" in refusal(opened.update, "fresh")
        assert "read-only" in refusal(opened.predict, "fresh", into="forbidden")
        assert "read-only" in refusal(model.copy_to, reader, "forbidden")
