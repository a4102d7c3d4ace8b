"""Two things to do with a CSV file, each in a new database: in memory, or on disk."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

import sqlnb
from benchmarks.timing import Run


@contextmanager
def _new_database(path: Path, on_disk: bool) -> Iterator[str]:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        yield str(Path(folder, "new.duckdb")) if on_disk else ":memory:"


@contextmanager
def fit(work: tuple[Path, bool]) -> Iterator[Run]:
    def run() -> None:
        with _new_database(*work) as database, sqlnb.connect(database) as db:
            db.fit("model", work[0], "label")

    yield run


@contextmanager
def load(work: tuple[Path, bool]) -> Iterator[Run]:
    def run() -> None:
        with _new_database(*work) as database, duckdb.connect(database) as connection:
            connection.execute("set enable_progress_bar = false")
            connection.read_csv(str(work[0])).create("loaded")

    yield run
