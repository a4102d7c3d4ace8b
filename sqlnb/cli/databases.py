"""Opens --db, without leaving a file behind where there was none."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlnb.addresses import is_remote
from sqlnb.database import Database, connect
from sqlnb.errors import Error

DEFAULT = "sqlnb.duckdb"


def existing(path: str, read_only: bool = True) -> Database:
    if not is_remote(path) and not Path(path).expanduser().exists():
        raise Error(f"There is no database at {path!r}. Fit a model first, or name one with --db.")
    return connect(path, read_only)


@contextmanager
def new_or_existing(path: str) -> Iterator[Database]:
    file = Path(path).expanduser()
    is_new = not is_remote(path) and not file.exists()
    try:
        with connect(path) as database:
            yield database
    except (Error, KeyboardInterrupt) as error:
        # The file may be another process's, made in the same moment.
        if is_new and "Another process" not in str(error):
            for made in (file, Path(f"{file}.wal")):
                with suppress(OSError):
                    made.unlink()
        raise


def shown(path: str) -> str:
    """A URL may hold a password."""
    return "PostgreSQL" if is_remote(path) else path
