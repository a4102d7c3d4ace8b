"""Running statements on a DuckDB connection that may be the caller's."""

import glob
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from sqlnb.macros import literal


def waited[Result](
    con: duckdb.DuckDBPyConnection, worker: Executor, work: Callable[[], Result]
) -> Result:
    """Runs a query on another thread, because one that waits inside DuckDB misses Ctrl-C."""
    future = worker.submit(work)
    try:
        return future.result()
    except KeyboardInterrupt:
        while not future.done():
            con.interrupt()
            wait([future], timeout=0.05)
        raise


def attempt(con: duckdb.DuckDBPyConnection, query: str, action: str = "") -> list[tuple[Any, ...]]:
    """Runs `action` on a query that reads only files. A failure spares an open transaction."""
    if not in_transaction(con):
        return run(con, f"{action} {query}")
    # A failed statement aborts its transaction, so it is rehearsed outside that.
    with con.cursor() as outside:
        if not action:
            return run(outside, query)
        run(outside, f"select count(columns(*)) from ({query})")
    return run(con, f"{action} {query}")


def run(con: duckdb.DuckDBPyConnection, statement: str) -> list[tuple[Any, ...]]:
    """Runs a long statement, which Ctrl-C can stop."""
    with ThreadPoolExecutor(1) as worker:
        return waited(con, worker, lambda: con.execute(statement).fetchall())


@contextmanager
def batches(
    con: duckdb.DuckDBPyConnection, query: str
) -> Iterator[Iterator[list[tuple[Any, ...]]]]:
    """A query's rows, a few thousand at a time. Leaving early frees the connection."""
    con.execute(query)
    try:
        yield iter(lambda: con.fetchmany(8192), [])
    finally:
        con.abort()


def path_literal(path: Path) -> str:
    """A path for DuckDB's readers, which take every path as a glob."""
    return literal(glob.escape(str(path.absolute())))


def reason(error: duckdb.Error) -> str:
    """DuckDB's message without its kind and its advice, which is about DuckDB's own options."""
    return str(error).splitlines()[0].split(" Error: ", 1)[-1].strip()


def in_transaction(con: duckdb.DuckDBPyConnection) -> bool:
    first, second = (con.execute("select txid_current()").fetchall() for _ in range(2))
    return first == second
