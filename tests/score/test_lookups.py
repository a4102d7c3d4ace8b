"""Every fast lookup equals the long form."""

import numpy as np
import pyarrow as pa
import pytest

from tests.support.lookups import assert_equals_long_form
from tests.support.rows import mixed_rows

GAPS = {"missing": "value"}
VARIANTS = pytest.mark.parametrize(
    "options", [{}, {"alpha": 0, **GAPS}], ids=["plain", "vetoes and gaps"]
)


def labelled(rng, **columns):
    count = len(next(iter(columns.values())))
    return pa.table(columns | {"y": rng.choice(list("abc"), count)})


@pytest.mark.parametrize(
    ("seed", "classes", "options"),
    [
        (0, 2, {}),
        (1, 3, {"alpha": 0}),
        (2, 4, {"ngrams": 2, "min_count": 2, **GAPS}),
        (3, 3, {"text_model": "bernoulli", "alpha": 0, **GAPS}),
        (4, 3, {"text_model": "complement", "priors": {"c00": 0, "c01": 0.4, "c02": 0.6}}),
        (5, 20, {"text_model": "bernoulli", **GAPS}),
        (6, 18, {"alpha": 0, "features": ["colour", "visits", "height", "tags"]}),
    ],
)
def test_mixed_models(db, seed, classes, options):
    rows = mixed_rows(seed, classes=classes)
    model = db.fit("m", rows, "y", kinds={"height": "gaussian"}, **options)
    assert_equals_long_form(db, model, mixed_rows(seed + 100, 80, classes, gaps=0.3))


@VARIANTS
def test_categories_inlined_and_indexed(db, options):
    rng = np.random.default_rng(0)
    pools = {
        "few": ["a", "", "A", None, "unseen"],
        "many": [*(f"v'{at}" for at in range(20)), None, "unseen"],
        "with_nul": [*(f"v\0{at}" for at in range(12)), None, "v"],
        "small": [-3, 0, 1, 7, None, 2],
        "spaced": [-50, -49, 100, 250, None, 7],
        "sparse": [-(10**6), 5, 10**12, None, 6],
        "highest": [2**63 - 1, 2**63 - 3, None, -(2**63)],
        "lowest": [-(2**63), 2 - 2**63, None, 2**63 - 1],
        "real": [0.1, 1e-7, 2.0, 1e22, float("nan"), None, 0.3],
    }

    def drawn(count, stop):
        picks = {name: rng.integers(len(pool[:stop]), size=count) for name, pool in pools.items()}
        return labelled(rng, **{name: [pools[name][at] for at in picks[name]] for name in pools})

    model = db.fit("m", drawn(400, -1), "y", numeric="categorical", **options)
    assert_equals_long_form(db, model, drawn(150, None))


@VARIANTS
@pytest.mark.parametrize("features", [1, 14], ids=["joined", "summed"])
def test_categories_with_many_values(db, features, options):
    rng = np.random.default_rng(1)

    def drawn(count, values):
        cells = rng.integers(values, size=(features, count))
        gaps = rng.random(cells.shape) < 0.1
        return labelled(rng, **{f"x{at}": pa.array(x, mask=gaps[at]) for at, x in enumerate(cells)})

    model = db.fit("m", drawn(8000, 2400), "y", numeric="categorical", **options)
    assert_equals_long_form(db, model, drawn(100, 2600))


def around(edges):
    edges = np.array(edges, dtype=float)
    beside = [np.nextafter(edges, way) for way in (-np.inf, np.inf)]
    odd = [np.nan, np.inf, -np.inf, 1e300, -1e300, 1e99, -1e99, 0.0, -0.0, 5e-324, -5e-324]
    return np.concatenate([edges, *beside, edges + 0.25, edges - 0.25, odd])


@VARIANTS
def test_bins_on_and_beside_their_edges(db, options):
    rng = np.random.default_rng(2)
    bins = {
        "none": [],
        "one": [0],
        "searched": [-0.7, 0.1, 0.3, 1.1, 2.9, 3.3],
        "whole": [-9, -4, 0, 1, 2, 30],
        "binary": [-1.5, -0.25, 0, 0.125, 0.5, 3],
        "partly_even": [-8, -4, 0.1, 0.3, 2, 4, 8],
        "uneven_ends": [-8.1, -4, 0, 2, 4, 8.3],
        "coarse": [-4096, 0, 1, 3, 1024, 2048, 65536],
        "far": [2.0**52 + step for step in (0, 2, 4, 8, 16)],
        "tiny": [step * 2.0**-60 for step in (1, 2, 3, 4, 5)],
    }
    pools = {name: around(edges or [1]) for name, edges in bins.items()}
    train = labelled(rng, **{name: rng.choice(pool, 900) for name, pool in pools.items()})
    model = db.fit("m", train, "y", bins=bins, **options)
    assert_equals_long_form(db, model, {name: np.resize(pool, 50) for name, pool in pools.items()})


@pytest.mark.parametrize("seed", range(2))
def test_learned_bins_on_and_beside_their_edges(db, seed):
    rng = np.random.default_rng(seed)
    columns = {
        "normal": rng.normal(0, 10.0 ** rng.integers(-6, 6), 5000),
        "skewed": rng.lognormal(0, 3, 5000),
        "year": rng.integers(1950, 2030, 5000),
        "latitude": rng.uniform(-33.9, -33.8, 5000),
    }
    model = db.fit("m", labelled(rng, **columns), "y")
    edges = (
        model.conditionals.filter("isfinite(upper)").project("feature, upper").distinct().fetchall()
    )
    pools = {name: around([edge for of, edge in edges if of == name]) for name in columns}
    assert_equals_long_form(db, model, {name: np.resize(pool, 120) for name, pool in pools.items()})


@pytest.mark.parametrize("text_model", ["multinomial", "bernoulli"])
def test_maps_and_other_scripts(db, text_model):
    rng = np.random.default_rng(3)
    words = ["好吃", "太慢了", "Café", "ПРИВЕТ", "ok", "ラーメン", "42", "!"]
    texts = [" ".join(rng.choice(words, rng.integers(5))) for _ in range(90)]
    maps = [[(word, rng.integers(4) / 2) for word in sorted(set(text.split()))] for text in texts]
    counts = pa.array([*maps[1:], None], pa.map_(pa.utf8(), pa.float64()))
    rows = labelled(rng, text=texts, counts=counts)
    options = {"kinds": {"text": "text"}, "ngrams": 2, "text_model": text_model, **GAPS}
    assert_equals_long_form(db, db.fit("m", rows[30:], "y", **options), rows)


@VARIANTS
def test_gaussians_of_several_classes(db, options):
    rng = np.random.default_rng(4)

    def drawn(count, odd):
        y = np.arange(count) % 6
        cells = rng.normal(y / 3, 1 + y / 10, (5, count)) * [[1e-3], [1], [1e4], [1], [1]] + 7
        cells[4] += 1e4 * y
        cells = np.where(rng.random(cells.shape) < 0.1, rng.choice(odd, cells.shape), cells)
        return pa.table(
            {f"x{at}": pa.array(x, from_pandas=True) for at, x in enumerate(cells)} | {"y": y}
        )

    model = db.fit("m", drawn(300, [np.nan]), "y", numeric="gaussian", **options)
    assert_equals_long_form(db, model, drawn(100, [np.nan, np.inf, -1e300]))


@pytest.mark.parametrize(("classes", "features"), [(2, 5), (6, 5), (2, 110), (6, 110)])
def test_gaussians_of_unlike_widths(db, classes, features):
    """In each column one class is narrow, constant or far away, or none is."""
    rng = np.random.default_rng(6)
    y = np.arange(20 * classes) % classes
    cells = rng.normal(y / 50, 1, (features, len(y)))
    for at, x in enumerate(cells[:12]):
        odd = y == at % classes
        x[odd] = [x[odd] / 500, 0.5, x[odd] + 3e3, x[odd] / 500 + 2, x[odd]][at % 5]
    rows = pa.table({f"x{at}": x for at, x in enumerate(cells)} | {"y": y})
    model = db.fit("m", rows, "y", numeric="gaussian", missing="value")
    # With most cells missing, no probability is so near 0 or 1 that it would hide an error.
    gaps = rng.random(cells.shape) < 0.7
    assert_equals_long_form(
        db, model, {f"x{at}": pa.array(x, mask=gaps[at]) for at, x in enumerate(cells)}
    )


def test_many_features_of_every_kind(db):
    rng = np.random.default_rng(5)

    def drawn(count):
        cells = rng.normal(size=(120, count)).round(1)
        cells[rng.random(cells.shape) < 0.05] = np.nan
        columns = {f"x{at}": pa.array(x, from_pandas=True) for at, x in enumerate(cells)}
        return labelled(rng, **columns, words=rng.choice(["a b", "c", "b b d"], count))

    kinds = {f"x{at}": ("gaussian", "binned", "categorical")[at % 3] for at in range(120)}
    model = db.fit("m", drawn(200), "y", kinds=kinds | {"words": "text"}, **GAPS)
    assert_equals_long_form(db, model, drawn(20))


def test_columns_that_are_empty_at_scoring(db):
    model = db.fit("m", mixed_rows(), "y", kinds={"height": "gaussian"}, **GAPS)
    assert_equals_long_form(db, model, mixed_rows(count=3, gaps=1))


@pytest.mark.parametrize(("classes", "options"), [(12, {}), (130, {"alpha": 0})])
def test_many_classes(db, classes, options):
    rng = np.random.default_rng(7)
    y = np.arange(4 * classes) % classes
    rows = {"x": rng.choice([*"uvw", None], len(y)), "words": rng.choice(["a b", "b b c"], len(y))}
    model = db.fit("m", pa.table(rows | {"y": y}), "y", kinds={"words": "text"}, **options)
    assert_equals_long_form(db, model, {name: cells[:12] for name, cells in rows.items()})
