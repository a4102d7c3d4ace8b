"""On each engine a segmented model is what it is on DuckDB, where tests/segments checks it."""

import datetime

import pyarrow as pa
import pytest

import sqlnb
from tests.support.checks import assert_same_cells, assert_same_rows
from tests.support.engines import on, slow, store
from tests.support.rows import KINDS, shop_rows
from tests.support.tables import fetched


def on_servers(*spark_marks):
    dialects = [on("postgres"), on("spark", *spark_marks)]
    return pytest.mark.parametrize("dialect", dialects, indirect=True, scope="session")


OPTIONS = {
    "by": ["shop", "Floor", "opened"],
    "features": ["colour", "spend", "height", "note"],
    "kinds": {name: KINDS[name] for name in ("spend", "height", "note")},
}


def shops(seed, floor, type):
    """Half of the shop 'north' is on `floor`, and the other shops are on none."""
    rows = shop_rows(seed, large=40)
    floors = [
        floor if shop == "north" and id % 2 else None
        for id, shop in zip(rows["id"].to_pylist(), rows["shop"].to_pylist(), strict=True)
    ]
    rows = rows.append_column("Floor", pa.array(floors, type))
    return rows.append_column("opened", [[datetime.date(2024, 2, 29)] * len(rows)])


# `fresh` has a segment that `train` lacks, and that its type could not hold.
TRAIN, FRESH = shops(0, 1, pa.int16()), shops(1, 70_000, pa.int64())


def fitted(db):
    store(db, "shops_fresh", FRESH)
    return db.fit("shops", store(db, "shops_train", TRAIN), "y", **OPTIONS)


@pytest.fixture(scope="session")
def model(anywhere):
    return fitted(anywhere)


@pytest.fixture(scope="session")
def local():
    with sqlnb.connect() as db:
        yield db


@pytest.fixture(scope="session")
def expected(local):
    return fitted(local)


@on_servers(slow)
def test_what_is_learned(anywhere, model, expected):
    assert_same_rows(model.features, expected.features, ordered=True)
    assert_same_rows(anywhere.sql("select * from shops_priors"), expected.priors)
    assert_same_rows(anywhere.sql("select * from shops_conditionals"), expected.conditionals)
    assert str(model) == str(expected)


@on_servers()
def test_scores_and_the_notice_of_unknown_segments(model, expected, caplog):
    ours, theirs = (one.predict("shops_fresh", keep=["id"], top_k=2) for one in (model, expected))
    assert_same_rows(ours, theirs)
    our_notice, their_notice = caplog.messages
    assert our_notice == their_notice
    assert "shop = 'north', Floor = 70000, opened = 2024-02-29" in our_notice


@on_servers()
def test_exported_sql(anywhere, dialect, local, model, expected):
    scores = expected.predict("shops_fresh", keep=["id"])
    assert_same_rows(anywhere.sql(expected.to_sql("shops_fresh", ["id"], dialect=dialect)), scores)
    assert_same_rows(local.sql(model.to_sql("shops_fresh", ["id"], dialect="duckdb")), scores)


@on_servers(slow)
def test_explain(model, expected):
    ours, theirs = (one.explain(FRESH[:12], top=2, keep=["id"]) for one in (model, expected))
    assert_same_rows(ours, theirs, ordered=True)


@on_servers(slow)
def test_drift(model, expected):
    assert_same_rows(model.drift("shops_fresh"), expected.drift("shops_fresh"), ordered=True)


@on_servers(slow)
def test_update_forget_and_merge(anywhere, local, expected):
    def learned(model):
        return fetched(model.copy_to(local, "learned").conditionals)

    both = pa.concat_tables([TRAIN, FRESH], promote_options="permissive")
    whole = learned(local.fit("whole", both, "y", **OPTIONS))
    growing = expected.copy_to(anywhere, "growing")
    assert_same_cells(learned(growing.update(FRESH)), whole)
    assert_same_cells(learned(growing.forget(FRESH)), learned(expected))
    part = local.fit("part", FRESH, "y", **OPTIONS)
    assert_same_cells(learned(anywhere.merge("growing", [growing, part])), whole)


@on_servers(slow)
def test_a_name_can_change_its_segments(anywhere, local):
    for by in (["Floor"], [], ["shop", "Floor"], ["Floor", "shop"]):
        theirs = local.fit("changing", TRAIN, "y", features=["colour"], by=by)
        ours = theirs.copy_to(anywhere)
        assert_same_rows(ours.priors, theirs.priors, ordered=True)
        assert_same_rows(anywhere.sql("select * from changing_priors"), theirs.priors)
