"""Two things to do with a CSV file, each in a new database in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

import sqlnb
from benchmarks.timing import Run


@contextmanager
def fit(path: Path) -> Iterator[Run]:
    def run() -> None:
        with sqlnb.connect() as db:
            db.fit("model", path, "label")

    yield run


@contextmanager
def load(path: Path) -> Iterator[Run]:
    def run() -> None:
        with duckdb.connect() as connection:
            connection.execute("set enable_progress_bar = false")
            connection.read_csv(str(path)).create("loaded")

    yield run
