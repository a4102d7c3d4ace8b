"""Keeps DuckDB's locks on its files.

On POSIX, a process loses its lock on a file when it closes any descriptor of that file. Another
process could then write, and one of the two would lose its work. So nothing here opens a file.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from weakref import WeakSet

import duckdb

from sqlnb.errors import Error

# Those that sqlnb has opened or borrowed.
connections: WeakSet[duckdb.DuckDBPyConnection] = WeakSet()


def shared_name(path: str) -> str:
    """The name by which to connect. Under any other, DuckDB would open an open file again."""
    for name, is_attached in _databases():
        if _identity(name) == _identity(path) is not None:
            if is_attached:
                raise Error(f"{path!r} is attached to an open connection. Use it from there.")
            return name
    return path


def check_not_in_use(paths: Sequence[str]) -> None:
    """Refuses a file of an open database, under any name, as one to read or write."""
    names = {_identity(path): path for path in paths}
    in_use = [_identity(name + end) for name, _ in _databases() for end in ("", ".wal")]
    # The program may have connections that sqlnb has never seen.
    for descriptor in (int(link.name) for link in Path("/dev/fd").glob("*")):
        with suppress(OSError):
            if _identity(descriptor) in names and os.pread(descriptor, 4, 8) == b"DUCK":
                in_use.append(_identity(descriptor))
    for file in in_use:
        if file and file in names:
            raise Error(f"{names[file]} belongs to an open database. Name another file.")


def _databases() -> Iterator[tuple[str, bool]]:
    """The path of each open database, and whether it is an attached one."""
    for connection in list(connections):
        # It may be closed, or busy on another thread.
        with suppress(duckdb.Error), connection.cursor() as cursor:
            yield from cursor.execute("""
                select path, database_name <> current_database() from duckdb_databases()
                where path is not null
            """).fetchall()


def _identity(file: str | int) -> tuple[int, int] | None:
    with suppress(OSError):
        found = os.stat(file)  # noqa: PTH116
        return found.st_dev, found.st_ino
    return None
