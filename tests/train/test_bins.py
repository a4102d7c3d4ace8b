"""The grid and the cuts, against a plain reference, and bins as users see them."""

import datetime
import math

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import entropy

from tests.support.tables import column, create


def rounded_up(x, bits):
    fraction, exponent = np.frexp(x)
    return np.ldexp(np.ceil(np.ldexp(fraction, bits)), exponent - bits)


def mdl_cuts(counts, start=0):
    """Fayyad and Irani's cuts of a cell-by-class table, as the last cell before each."""
    n, whole = counts.sum(), counts.sum(axis=0)
    if len(counts) < 2:
        return []
    left = counts.cumsum(axis=0)[:-1]
    right = whole - left
    after = (left.sum(1) * entropy(left, axis=1) + right.sum(1) * entropy(right, axis=1)) / n
    best = int(np.argmin(after.round(9)))
    spread = [np.count_nonzero(part) * entropy(part) for part in (whole, left[best], right[best])]
    cost = math.log(n - 1) + math.log(3 ** int(np.count_nonzero(whole)) - 2)
    if n * (entropy(whole) - after[best]) <= cost - spread[0] + spread[1] + spread[2]:
        return []
    below, above = counts[: best + 1], counts[best + 1 :]
    return [*mdl_cuts(below, start), start + best, *mdl_cuts(above, start + best + 1)]


def reference_edges(cells, y, weights):
    uppers, homes = np.unique(cells, return_inverse=True)
    counts = np.zeros((len(uppers), y.max() + 1))
    np.add.at(counts, (homes, y), weights)
    cuts = mdl_cuts(counts)
    bins = min(max(int(counts.sum() ** (1 / 3) / 2 + 1e-9), 3), 32 - len(cuts))
    share = counts.sum(axis=1).cumsum() / counts.sum()
    quantiles = np.searchsorted(share, np.arange(1, bins) / bins - 1e-12)
    return [*uppers[sorted({*cuts, *quantiles} - {len(uppers) - 1})], math.inf]


def bins_of(model, feature="x"):
    found = model.conditionals.filter(f"feature = '{feature}'").project("lower, upper, value")
    return sorted(set(found.fetchall()))


@pytest.mark.parametrize(("count", "classes", "weighted"), [(60, 2, 0), (900, 3, 1), (9000, 5, 0)])
def test_grid_and_cuts_equal_the_reference(db, count, classes, weighted):
    rng = np.random.default_rng(count)
    y = rng.integers(classes, size=count)
    columns = {
        "signed": rng.normal(y - 1.0),
        "skewed": rng.lognormal(y, 2),
        "year": 1990.0 + rng.binomial(30, (y + 1) / (classes + 1)),
        "latitude": rng.normal(-33.86 + y / 1000, 0.001),
        "seconds": (1.7e9 + rng.normal(y * 4e4, 5e4)).round(),
        "mostly_zero": rng.exponential(1 + y) * (rng.random(count) < 0.1),
        "noise": rng.random(count),
    }
    weights = rng.integers(1, 9, count) / 4 if weighted else np.ones(count)
    rows = pa.table(columns | {"y": y, "w": weights})
    model = db.fit("m", rows, "y", features=list(columns), weight="w" if weighted else None)
    for name, x in columns.items():
        bits = max(b for b in range(1, 54) if len(np.unique(rounded_up(x, b))) <= 512)
        cells = rounded_up(x, bits)
        grid = db.sql(f"""
            select upper, sum(row_count) from m where part = 'grid' and feature = '{name}'
            group by upper order by upper
        """)
        assert grid.fetchall() == list(zip(*np.unique(cells, return_counts=True), strict=True)), (
            name
        )
        edges = [upper for _, upper, _ in bins_of(model, name)]
        cuts = np.array(reference_edges(cells, y, weights))
        # On an exact grid, an edge also takes in the 4-byte float of its value.
        assert edges == pytest.approx(cuts, rel=2**-24 if bits == 53 else 0, abs=0), name
        assert (edges >= cuts).all(), name


def test_there_are_at_most_32_bins(db):
    create(db, "t", "select range / 2 as x, range // 100 % 50 as y from range(5000)")
    assert len(bins_of(db.fit("m", "t", "y"))) == 32


def test_cuts_survive_hundreds_of_classes(db):
    create(db, "t", "select range % 700 / 2 as x, range % 700 as y from range(14000)")
    assert len(bins_of(db.fit("m", "t", "y"))) == 32


def test_given_edges_belong_to_the_bin_below(db):
    rows = {"x": [29, 30, 30.000001, 40, 41], "y": list("aabbc")}
    model = db.fit("m", rows, "y", bins={"x": [30, 40]}, alpha=0)
    assert bins_of(model) == [(-math.inf, 30, "<=30"), (30, 40, "(30, 40]"), (40, math.inf, ">40")]
    scored = model.predict({"x": [-1e30, 30, math.nextafter(30, 31), 40, 40.5, 1e30]})
    assert column(scored, "prediction") == list("aabbcc")


def test_a_given_bin_that_no_row_fell_in_is_no_evidence(db):
    model = db.fit("m", {"x": [1, 1, 1, 9], "y": list("aaab")}, "y", bins={"x": [2, 5]})
    assert column(model.predict({"x": [3]}), "p_a") == [pytest.approx(0.75)]


def test_only_labels_are_rounded_and_never_into_each_other(db):
    edges = [1 / 3, 1.00000001, 1.00000002, 1.00000003]
    rows = {"x": [*edges, 2], "y": list("ababa")}
    bins = bins_of(db.fit("m", rows, "y", bins={"x": edges}))
    assert [upper for _, upper, _ in bins] == [*edges, math.inf]
    assert bins[0][2] == "<=0.333333"
    assert len({label for _, _, label in bins}) == 5


@pytest.mark.parametrize(
    ("first", "second", "edge", "label"),
    [
        ("date '2024-01-31'", "date '2024-02-01'", datetime.date(2024, 1, 31), "<=2024-01-31"),
        ("time '09:30'", "time '09:30:01'", "09:30", "<=09:30:00"),
        (
            "timestamp '1969-07-20 20:17'",
            "timestamp '1969-07-20 20:17:00.5'",
            "1969-07-20 20:17",
            "<=1969-07-20 20:17:00",
        ),
        ("0.1::decimal(9, 3)", "0.101::decimal(9, 3)", 0.1, "<=0.1"),
        ("0.5::float", "0.51::float", 0.5, "<=0.5"),
    ],
    ids=["date", "time", "timestamp", "decimal", "float"],
)
def test_edges_of_other_types(db, first, second, edge, label):
    create(db, "t", f"from (values ({first}, 'a'), ({second}, 'b')) as t (x, y)")
    model = db.fit("m", "t", "y", bins={"x": [edge]})
    assert bins_of(model)[0][2] == label
    assert column(model.predict("t"), "prediction") == ["a", "b"]


def test_extreme_numbers_do_not_break_the_grid(db):
    x = [-1e99, -1e-300, -0.0, 0.0, 5e-324, 1e-300, 1e99, 1.7e308, math.inf, math.nan] * 20
    model = db.fit("m", {"x": x, "y": list("aaaabbbbbb") * 20}, "y")
    assert sum(column(model.conditionals, "n")) == 9 * 20
    assert column(model.predict({"x": [-1e99, 1e99]}), "prediction") == ["a", "b"]


def test_a_sorted_column_gets_the_bins_of_a_shuffled_one(db):
    db.sql("set threads = 4")
    db.sql(
        "create table t as select 1.7e9 + 37 * range as moment, range % 3000 < range / 50 as y"
        " from range(150000)"
    )
    found = [
        db.fit("m", db.sql(f"from t order by {order}"), "y").conditionals.fetchall()
        for order in ("1", "hash(t)")
    ]
    assert found[0] == found[1] and len(found[0]) > 20


@pytest.mark.parametrize("weight", [0.001, 1500])
def test_the_scale_of_survey_weights_moves_no_cut(db, weight):
    random = np.random.default_rng(0)
    y = random.random(600) < 0.4
    rows = {"x": random.normal(y * 1.5), "noise": random.normal(size=600), "y": y}
    edges = "feature, upper"
    plain = db.fit("m", rows, "y").conditionals.project(edges).fetchall()
    weighted = db.fit("m", rows | {"w": [weight] * 600}, "y", weight="w")
    assert weighted.conditionals.project(edges).fetchall() == plain
