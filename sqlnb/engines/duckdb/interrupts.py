"""Lets Ctrl-C stop a query."""

from collections.abc import Callable
from concurrent.futures import Executor, wait
from typing import TypeVar

import duckdb

Result = TypeVar("Result")


def waited(
    connection: duckdb.DuckDBPyConnection, worker: Executor, work: Callable[[], Result]
) -> Result:
    """Runs a query on another thread, because one that waits inside DuckDB misses Ctrl-C."""
    future = worker.submit(work)
    try:
        return future.result()
    except KeyboardInterrupt:
        while not future.done():
            connection.interrupt()
            wait([future], timeout=0.05)
        raise
