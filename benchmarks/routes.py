"""What each fast route gains: the time without it, over the time with it."""

import logging
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import sqlnb
from benchmarks.data import Shape, cached
from benchmarks.jobs.segments import SHOPS
from sqlnb.macros import Macros

StandIns = dict[str, Callable[..., Any]]
ROWS = 1_000_000
CATEGORIES, BINS = Shape("categorical", ROWS), Shape("binned", ROWS)
GAUSSIANS, TEXT = Shape("gaussian", ROWS, classes=10), Shape("text", 100_000, features=1, classes=4)
JOBS: dict[str, Callable[[sqlnb.Database, Shape], object]] = {
    "fit": lambda db, shape: db.fit(
        "m",
        "examples",
        "label",
        exclude=["id"],
        numeric=shape.numeric,
        by="shop" if shape.segments else None,
    ),
    "score": lambda db, _: db.model("m").predict("examples", "scores", replace=True, keep=["id"]),
    "explain": lambda db, _: db.model("m").explain("examples", top=3).sum("strength").fetchall(),
}


def one_by_one(fast: str, plain: str) -> StandIns:
    return {fast: lambda rows, features: [MACROS.call(plain, rows, one) for one in features]}


def limited(**limits: float) -> StandIns:
    changed = MACROS.thresholds() | limits
    return {"thresholds": lambda: changed}


MACROS = Macros()
JOINED: StandIns = {"route": lambda *_: None}
# Each route: its job, a shape that takes it, and what leaves the next simplest in its place.
ROUTES: dict[str, tuple[str, Shape, StandIns]] = {
    "Every way of counting": ("fit", BINS, {"is_fast": lambda: False}),
    "Categories grouped together": ("fit", CATEGORIES, limited(grouped_combinations=0)),
    "Numbers rounded as they are counted": (
        "fit",
        BINS,
        one_by_one("rounded_binned_counts", "binned_counts"),
    ),
    "Gaussians in one pass": (
        "fit",
        GAUSSIANS,
        one_by_one("wide_gaussian_counts", "gaussian_counts"),
    ),
    "Text by distinct stretches": (
        "fit",
        TEXT,
        one_by_one("stretched_text_counts", "token_counts"),
    ),
    "The wide form, on a table": ("score", CATEGORIES, JOINED),
    "The wide form, on text": ("score", TEXT, JOINED),
    "Terms written into the query": ("score", CATEGORIES, limited(inlined_values=0)),
    "Bins by even steps": ("score", BINS, {"lattice_step": lambda *_: None}),
    "Dot products": ("score", Shape("gaussian", 100_000, 100, 50), limited(product_classes=1e9)),
    "Terms as the hashed side": (
        "score",
        Shape("categorical", 100_000, classes=300),
        limited(pinned_terms=0),
    ),
    "A column for each class of a segment": (
        "score",
        replace(SHOPS, rows=200_000, segments=1000),
        limited(ranked_classes=0),
    ),
    "Reasons within each row": ("explain", Shape("categorical", 200_000), JOINED),
}


def gain(job: str, shape: Shape, without: StandIns, folder: str) -> float:
    """The best of two runs a side, taking turns."""
    with sqlnb.connect(shutil.copy(cached(shape, seed=1), Path(folder, "rows.duckdb"))) as db:
        JOBS["fit"](db, shape)
        usual, times = db.engine.macros, []
        for stand_ins in ({}, without) * 2:
            db.engine.macros = usual.with_stand_ins(stand_ins)
            start = time.perf_counter()
            JOBS[job](db, shape)
            times.append(time.perf_counter() - start)
    return min(times[1::2]) / min(times[::2])


if __name__ == "__main__":
    logging.getLogger("sqlnb").setLevel(logging.ERROR)
    for name, route in ROUTES.items():
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {name} | {route[0]} | {gain(*route, scratch):.1f}× |", flush=True)
