"""However rows are split into updates, merges and forgets, the model is that of a fresh fit."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.naive_bayes import GaussianNB

from tests.support.checks import assert_close, assert_same
from tests.support.rows import KINDS, mixed_rows
from tests.support.tables import column, create, probabilities
from tests.support.updating import assert_same_model, stored

OPTIONS = [
    {},
    {"weight": "w", "min_count": 3, "alpha": 0.3},
    {"text_model": "bernoulli", "missing": "value", "weight": "w"},
    {"text_model": "complement", "ngrams": 2, "priors": "uniform"},
    {"bins": {"spend": [0.5, 1, 3], "visits": [2, 5], "joined": ["2020-03-01"]}, "alpha": 0},
]


@pytest.mark.parametrize("seed", range(len(OPTIONS)))
def test_any_history_equals_a_fresh_fit(db, seed):
    rng = np.random.default_rng(seed)
    rows = mixed_rows(seed, count=240, classes=4)
    weights = rng.lognormal(0, 1, len(rows)) * (rng.random(len(rows)) > 0.05)
    rows = rows.append_column("w", pa.array(weights))
    options = {"kinds": KINDS, "features": list(KINDS)} | OPTIONS[seed]
    labels = np.array(rows["y"])
    inside = (labels < "c02") & (rng.random(len(rows)) < 0.3)
    model = db.fit("m", rows.filter(inside), "y", **options)

    for step in ["update", *rng.permutation(["update", "merge", "forget", "forget a class"])]:
        chosen = rng.random(len(rows)) < rng.uniform(0.2, 0.6)
        if step == "update":
            model.update(rows.filter(chosen & ~inside))
        elif step == "merge":
            shard = db.fit("shard", rows.filter(chosen & ~inside), "y", **options)
            db.merge("m", rng.permutation([shard.name, "m"]).tolist())
        else:
            chosen = chosen if step == "forget" else labels == rng.choice(labels)
            model.forget(rows.filter(chosen & inside))
        inside = inside & ~chosen if "forget" in step else inside | chosen
    fresh = db.fit("fresh", rows.filter(inside), "y", **options)
    assert_same_model(db, "m", "fresh")
    assert_same(model.predict(rows, keep=[]), fresh.predict(rows, keep=[]))


def test_grids_of_different_fineness(db):
    create(
        db,
        "t",
        """select range as id, range % 3 as y,
            (hash(range) % 1000000 / 1e4 - 30 + 9 * y) * (1 + range // 3000) as x
        from range(12000)""",
    )
    cuts = ["id < 200", "id between 200 and 2999", "id >= 3000"]
    parts = [db.sql(f"select x, y from t where {cut}") for cut in cuts]
    shards = [db.fit(f"s{at}", part, "y") for at, part in enumerate(parts)]
    bits = "select number from {} where value = 'grid_bits'"
    assert len({db.sql(bits.format(shard.name)).fetchall()[0] for shard in shards}) > 1
    db.fit("fresh", "t", "y", features=["x"])

    merged = db.merge("merged", shards)
    assert_same_model(db, "merged", "fresh")
    shards[0].update(db.sql("from t where id >= 200"))
    assert_same_model(db, "s0", "fresh")

    # The grid stays as coarse as it became, and the counts on it are exact.
    merged.forget(parts[2])
    cells = db.sql("""
        with edges as (select distinct upper from fresh where part = 'grid')
        select (select min(upper) from edges where x <= upper), y, count(*) from t
        where id < 3000 group by all order by all
    """).fetchall()
    grid = "select upper, class, row_count from merged where part = 'grid' order by all"
    assert db.sql(grid).fetchall() == cells


@pytest.mark.parametrize("weighted", [False, True])
def test_gaussians_near_1e8(db, weighted):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 900)
    x = 1e8 + rng.normal(y, 1 + y)
    w = rng.uniform(0.1, 3, 900) if weighted else np.ones(900)
    rows = pa.table({"x": x, "y": y, "w": w})
    options = {"kinds": {"x": "gaussian"}, "features": ["x"], "weight": "w" if weighted else None}
    db.fit("a", rows[:300], "y", **options).update(rows[300:600])
    model = db.merge("m", ["a", db.fit("b", rows[600:], "y", **options)]).forget(rows[100:])

    oracle = GaussianNB(var_smoothing=0).fit(x[:100, None] - 1e8, y[:100], w[:100])
    expected = oracle.predict_proba(x[:, None] - 1e8)
    np.testing.assert_allclose(probabilities(model.predict(rows)), expected, atol=1e-6)


def test_a_tuned_model_keeps_what_tuning_chose(db):
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 2, 1500), rng.random(1500)
    rows = pa.table(
        {
            "a": [None if rng.random() < 0.05 else "uv"[value] for value in a],
            "b": b,
            "y": np.where((a == 1) ^ (b > 0.5), "yes", "no"),
        }
    )
    model = db.fit("m", rows[:1000], "y", tune=True)
    create(db, "before", "from m")
    expected = probabilities(model.predict(rows))
    chosen = "from {} where part in ('weight', 'pairing', 'bin') order by all"
    assert "pairing" in column(db.sql("from m"), "part")

    new = pa.concat_tables([rows[1000:], pa.table({"a": ["w"], "b": [7.0], "y": ["maybe"]})])
    model.update(new)
    assert db.sql(chosen.format("m")).fetchall() == db.sql(chosen.format("before")).fetchall()
    assert db.sql("select sum(row_count) from m where part = 'pair'").fetchall() == [(1501,)]
    assert model.predict(rows, keep=[]).columns[2:] == ["p_maybe", "p_no", "p_yes"]

    model.forget(new)
    assert_same_model(db, "m", "before")
    assert not {"maybe", "w"} & {cell for row in stored(db, "m") for cell in row}
    assert_close(probabilities(model.predict(rows)), expected)


def test_adult_in_ten_updates(db, shared):
    train, test = (pd.read_csv(shared / f"data/adult_{name}.csv.gz") for name in ("train", "test"))
    first, *rest = np.array_split(np.arange(len(train)), 11)
    model = db.fit("m", train.iloc[first], "income")
    for batch in rest:
        model.update(train.iloc[batch])
    fresh = db.fit("fresh", train, "income")
    assert column(model.predict(test), "prediction") == column(fresh.predict(test), "prediction")
