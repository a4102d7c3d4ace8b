"""Runs queries on a DuckDB connection."""

import os
import re
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from sqlnb.engines.catalog import Catalog
from sqlnb.errors import Error
from sqlnb.interrupts import waited
from sqlnb.macros import MESSAGE_PREFIX, Macros, quoted
from sqlnb.names import Table
from sqlnb.progress import progress

Relation = duckdb.DuckDBPyRelation
Result = TypeVar("Result")

# SQL clients lag behind the library, and cannot open files in a newer format.
OLDEST_READER = "v1.4.0"
MOST_PREPARED = 32
READ_ONLY = "The database is open read-only, so nothing can be stored in it."


class DuckDBEngine:
    dialect = "duckdb"

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, is_ours: bool, read_only: bool
    ) -> None:
        self.connection = connection
        self._read_only = read_only
        self.macros = Macros(self)
        self.catalog = Catalog(self.rows)
        self._is_ours = is_ours
        self._is_closed = False
        self._lock = threading.RLock()
        self._worker = ThreadPoolExecutor(1)
        self._depth = 0
        self._scratch: list[str] = []
        self._prepared: dict[str, str] = {}
        self._lent: dict[str, object] = {}

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None, read_only: bool) -> "DuckDBEngine":
        in_memory = path is None or str(path) in ("", ":memory:")
        database = ":memory:" if in_memory else str(Path(path or "").expanduser())
        with _translated():
            if not in_memory and not Path(database).exists():
                if read_only:
                    raise Error(f"There is no database at {database!r}.")
                # Reopened without the setting, which would shut out the process's other users.
                duckdb.connect(
                    database, config={"storage_compatibility_version": OLDEST_READER}
                ).close()
            elif not in_memory and _is_other_file(Path(database)):
                # DuckDB would open a data file as a database in memory, and store nothing.
                raise Error(f"{database!r} is not a DuckDB database. Name a .duckdb file.")
            connection = duckdb.connect(database, read_only=read_only and not in_memory)
            # DuckDB's own bar goes to stdout, where results go.
            connection.execute("set enable_progress_bar = true")
            connection.execute("set enable_progress_bar_print = false")
        return cls(connection, is_ours=True, read_only=read_only)

    def close(self) -> None:
        with self._lock:
            if self._is_ours:
                self.connection.close()
            self._worker.shutdown()
            self._is_closed = True

    def check_writable(self) -> None:
        if self._read_only:
            raise Error(READ_ONLY)

    @contextmanager
    def working(self, task: str) -> Iterator[None]:
        """One call by the user: alone on the connection, with progress, and leaving no scratch."""
        with self._lock, _translated():
            if self._is_closed:
                raise Error("The database is closed. Call sqlnb.connect again.")
            self._depth += 1
            try:
                if self._depth > 1:
                    yield
                else:
                    with progress(task, self.connection.query_progress):
                        yield
            finally:
                self._depth -= 1
                if not self._depth:
                    self._clean_up()

    def _clean_up(self) -> None:
        self._lent.clear()
        while self._scratch:
            # A failed transaction refuses this, and its rollback does the same job.
            with suppress(duckdb.Error):
                self.execute(f"drop table if exists {self._scratch.pop()}")

    @contextmanager
    def transaction(self) -> Iterator[bool]:
        """All or nothing. Yields False inside a transaction, which its owner must commit."""
        first, second = (self.connection.execute(_TRANSACTION_ID).fetchall() for _ in range(2))
        if first == second:
            yield False
            return
        self.connection.begin()
        try:
            yield True
        except BaseException:
            with suppress(duckdb.Error):
                self.connection.rollback()
            raise
        self.connection.commit()

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        execute = self.connection.execute
        return self._waited(lambda: _call(execute, query, **self._lent).fetchall())

    def execute(self, statement: str) -> None:
        self.rows(statement)

    def relation(self, query: str) -> Relation:
        """A result that runs when it is read, or now if it reads scratch that will be gone."""
        if self._scratch and self._depth == 1:
            return self.held(query)
        return self._waited(lambda: _call(self.connection.sql, query, **self._lent))

    def held(self, query: str) -> Relation:
        """A result that runs now, and that later changes to the database do not reach."""
        sql = self.connection.sql
        if hasattr(Relation, "materialize"):
            return self._waited(lambda: _call(sql, query, **self._lent).materialize())
        # Before DuckDB 2, only a query with parameters is held.
        query = f"from ({query}) where $1"
        return self._waited(lambda: _call(sql, query, params=[True], **self._lent))

    def run_prepared(self, query: str, constants: list[str]) -> Relation:
        """A held result of a query with parameters, which is planned only the first time."""
        if query not in self._prepared:
            if len(self._prepared) >= MOST_PREPARED:
                self.execute(f"deallocate {self._prepared.pop(next(iter(self._prepared)))}")
            name = f"nb__{uuid.uuid4().hex}"
            self.execute(f"prepare {name} as {query}")
            self._prepared[query] = name
        arguments = f"({', '.join(constants)})" if constants else ""
        statement = f"execute {self._prepared[query]}{arguments}"
        relation: Relation = _call(self.connection.sql, statement, **self._lent)
        return relation

    def _waited(self, work: Callable[[], Result]) -> Result:
        return waited(self.connection, self._worker, work)

    def lend(self, name: str, rows: object) -> str:
        """Lets this call's queries read a frame or relation as nb__frame or nb__held."""
        self._lent[name] = rows
        return name

    def scratch_name(self) -> str:
        """A name for a temporary table, which is dropped when the call ends."""
        self._scratch.append(quoted(f"nb__{uuid.uuid4().hex}"))
        return self._scratch[-1]

    def staged(self, query: str) -> str:
        """Runs a query once, into a temporary table."""
        name = self.scratch_name()
        self.execute(f"create temp table {name} as {query}")
        return name

    def create(self, kind: str, table: Table, query: str, replace: bool) -> None:
        """Makes a table or view of a query. DuckDB must be told when its place is temporary."""
        temp = "temp" if table.catalog == "temp" else ""
        self.execute(
            f"create {'or replace' if replace else ''} {temp} {kind} {self.sql_name(table)}"
            f" as {query}"
        )

    def sql_name(self, table: Table) -> str:
        return ".".join(quoted(part) for part in table.parts)

    def fingerprint(self, table: Table, may_fail: bool) -> object:
        """Differs whenever the table's rows or types do, and is None if the table is gone.

        Reading it is quicker than looking it up, but a failure aborts the transaction.
        """
        if not (may_fail or self.catalog.beside(table, table.name).exists):
            return None
        try:
            return self.rows(
                f"select sum(hash(nb__t)), min(typeof(nb__t)) from {self.sql_name(table)} nb__t"
            )
        except (duckdb.CatalogException, duckdb.BinderException):
            return None

    def keeps_order(self) -> bool:
        return bool(self.rows("select current_setting('preserve_insertion_order')")[0][0])


_TRANSACTION_ID = "select txid_current()"


def _is_other_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12)[8:] != b"DUCK"


def _call(
    method: Callable[..., Result],
    query: str,
    nb__frame: object = None,
    nb__held: object = None,
    **options: object,
) -> Result:
    """DuckDB finds a frame among its caller's variables, and keeps it alive with the result.

    Registering it instead would leave a view behind for every lazy result.
    """
    return method(query, **options)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise Error(_plain_message(str(error))) from error
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise Error(str(error)) from error
    except RuntimeError as error:
        # So DuckDB reports a Ctrl-C that it noticed itself, as in a commit or while reading a file.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


def _plain_message(message: str) -> str:
    if MESSAGE_PREFIX in message:
        return message.split(MESSAGE_PREFIX, 1)[1]
    if "Could not set lock" in message:
        return "Another process has the database open. Close it there first. " + message
    if "read-only mode" in message:
        return READ_ONLY
    # The rest of a message repeats the query, which the user did not write.
    return " ".join(re.split(r"\n+LINE \d+:|\n\n", message)[0].split())
