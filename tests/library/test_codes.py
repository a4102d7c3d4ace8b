"""A large frame's texts are read by their codes, with the same results as without."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import sqlnb
from sqlnb.engines.duckdb import codes
from tests.support.checks import assert_same
from tests.support.tables import create

TEXTS = ["", " ", "a", "A", "a\0b", "a\0c", "it's", "é", "1", "-1", "nb__0", "NULL", None]
FRAMES = {
    "pandas": lambda table: table.to_pandas(types_mapper={pa.string(): pd.StringDtype()}.get),
    "polars": pl.from_arrow,
    "arrow": lambda table: pa.concat_tables([table[:70], table[70:]]),
}


@pytest.fixture(autouse=True)
def every_frame_is_large(monkeypatch):
    monkeypatch.setattr(codes, "FEWEST_ROWS", 1)
    monkeypatch.setattr(codes, "MOST_VALUES", 20)


def rows(seed):
    rng = np.random.default_rng(seed)

    def drawn(texts):
        return pa.array([texts[at] for at in rng.integers(len(texts), size=200)], pa.string())

    return pa.table(
        {
            "id": range(200),
            "few": drawn(rng.permutation(np.array(TEXTS, object))[:10]),
            "Listed": drawn(["u", "v", f"w{seed}", None]).dictionary_encode(),
            "many": drawn([f"m{at}" for at in range(40)]),
            "note": drawn(["good day", "bad day", None]),
            "x": rng.normal(size=200),
            "w": rng.uniform(size=200),
            "y": drawn(["q", "p", "0", None]),
        }
    )


@pytest.mark.parametrize(
    ("seed", "kind", "options"),
    [
        (0, "pandas", {"missing": "value"}),
        (1, "polars", {"weight": "w"}),
        (2, "arrow", {"alpha": 0}),
    ],
)
def test_codes_change_no_result(db, seed, kind, options):
    options = options | {"exclude": ["id"], "kinds": {"note": "text", "Listed": "categorical"}}
    old, new = (FRAMES[kind](rows(each)) for each in (seed, seed + 10))
    assert [each["of"] for each in codes.coded(old, None)[1].values()] == [
        "few",
        "Listed",
        "note",
        "y",
    ]
    assert codes.suits(old)
    ours = db.fit("ours", old, "y", **options)
    theirs = db.fit("theirs", create(db, "old", rows(seed)), "y", **options)
    create(db, "new", rows(seed + 10))

    scores = ours.predict(new)
    assert scores.columns == theirs.predict("new").columns
    assert_same(scores, theirs.predict("new").order("id"))
    assert_same(ours.drift(new), theirs.drift("new"))
    ours.update(new), theirs.update("new")
    assert_same(db.sql("from ours order by all"), db.sql("from theirs order by all"))


def test_codes_serve_tuning_explanations_and_folds(db):
    frame, options = FRAMES["pandas"](rows(3)), {"features": ["few", "x"]}
    table = create(db, "t", rows(3))
    ours, theirs = (
        db.fit(f"m{at}", each, "y", tune=True, **options) for at, each in enumerate((frame, table))
    )
    reasons = (m.explain(each, top=1).order("all") for m, each in ((ours, frame), (theirs, table)))
    assert_same(*reasons)
    losses = [db.cross_validate(each, "y", 2, **options).log_loss for each in (frame, table)]
    assert losses[0] == pytest.approx(losses[1])


def test_a_column_named_like_a_spare_one_is_refused(db):
    frame = rows(4).append_column("nb__codes0", rows(4)["x"])
    model = db.fit("m", frame, "y", features=["few"])
    with pytest.raises(sqlnb.Error, match="reserved"):
        model.predict(frame)


@pytest.mark.parametrize("null_encoding", ["mask", "encode"])
def test_chunks_whose_dictionaries_cannot_be_united(db, monkeypatch, null_encoding):
    monkeypatch.setattr(codes, "MOST_VALUES", 300)

    def chunk(letter):
        texts = pa.array([f"{letter}{at % 100}" if at else None for at in range(400)])
        encoded = texts.dictionary_encode(null_encoding=null_encoding)
        return pa.table(
            {"a": encoded.cast(pa.dictionary(pa.int8(), pa.string())), "y": [0, 1] * 200}
        )

    table = pa.concat_tables([chunk("u"), chunk("v")])
    ours, theirs = db.fit("ours", table, "y"), db.fit("theirs", create(db, "t", table), "y")
    assert_same(ours.conditionals, theirs.conditionals)


def test_a_column_without_a_name(db):
    frame = pd.DataFrame({"": ["u", "v"] * 5, "y": ["a", "b"] * 5})
    assert db.fit("m", frame, "y").predict(frame).df().prediction.tolist() == ["a", "b"] * 5
