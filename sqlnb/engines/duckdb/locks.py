"""Keeps DuckDB's locks on its files.

On POSIX, a process loses its lock on a file when it closes any descriptor of that file. Another
process could then write, and one of the two would lose its work. So a file that the process
has open is read only through the descriptor that it already has.
"""

import os
import threading
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from weakref import WeakSet

import duckdb

from sqlnb.errors import Error

type Identity = tuple[int, int] | None
# A checksum of 8 bytes comes before the signature.
_HEADER_BYTES, _SIGNATURE = 12, b"DUCK"

# Those that sqlnb has opened or borrowed.
connections: WeakSet[duckdb.DuckDBPyConnection] = WeakSet()
# Held while connecting, so that no thread checks a file just as another's DuckDB locks it.
connecting = threading.Lock()


def shared_name(path: str) -> str:
    """The name by which to connect. Under any other, DuckDB would open an open file again."""
    for name, is_attached in _databases():
        if _identity(name) == _identity(path) is not None:
            if is_attached:
                raise Error(f"{path!r} is attached to an open connection. Use it from there.")
            return name
    if not (Path(path).is_file() and _header(path)[8:] == _SIGNATURE):
        # DuckDB would download an extension to read it, or open it in memory and store nothing.
        raise Error(f"{path!r} is not a DuckDB database. Name a .duckdb file.")
    return path


def check_not_in_use(paths: Sequence[str]) -> None:
    """Refuses a file of an open database, under any name, as one to read or write."""
    names = {_identity(path): path for path in paths}
    in_use = [_identity(name + end) for name, _ in _databases() for end in ("", ".wal")]
    # The program may have connections that sqlnb has never seen.
    in_use += [file for file, header in _open_headers(names) if header[8:] == _SIGNATURE]
    for file in in_use:
        if file and file in names:
            raise Error(f"{names[file]} belongs to an open database. Name another file.")


def _header(path: str) -> bytes:
    for _, header in _open_headers([_identity(path)]):
        return header
    with Path(path).open("rb") as file:
        return file.read(_HEADER_BYTES)


def _open_headers(files: Container[Identity]) -> Iterator[tuple[Identity, bytes]]:
    """The first bytes of each of these files that the process has open."""
    for descriptor in (int(link.name) for link in Path("/dev/fd").glob("*")):
        with suppress(OSError):
            if (file := _identity(descriptor)) in files:
                yield file, os.pread(descriptor, _HEADER_BYTES, 0)


def _databases() -> Iterator[tuple[str, bool]]:
    """The path of each open database, and whether it is an attached one."""
    for connection in list(connections):
        # It may be closed, or busy on another thread.
        with suppress(duckdb.Error), connection.cursor() as cursor:
            yield from cursor.execute("""
                select path, database_name <> current_database() from duckdb_databases()
                where path is not null
            """).fetchall()


def _identity(file: str | int) -> Identity:
    with suppress(OSError):
        found = os.stat(file)  # noqa: PTH116
        return found.st_dev, found.st_ino
    return None
