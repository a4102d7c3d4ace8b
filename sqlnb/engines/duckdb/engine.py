"""Runs queries on a DuckDB connection."""

import os
import re
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from sqlnb.engines.base import READ_ONLY, Engine
from sqlnb.engines.duckdb import locks, stored_macros
from sqlnb.engines.duckdb.catalog import DuckDBCatalog
from sqlnb.engines.duckdb.codes import Codes
from sqlnb.engines.duckdb.statements import in_transaction, waited
from sqlnb.errors import Error
from sqlnb.macros import Macros, literal, quoted
from sqlnb.names import Table
from sqlnb.rendering import MESSAGE_PREFIX

Relation = duckdb.DuckDBPyRelation

MOST_PREPARED = 32


class DuckDBEngine(Engine[Relation]):
    dialect = "duckdb"
    can_prepare = True
    # Two connections that installed the stored macros at once would conflict.
    saving = threading.Lock()

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, is_ours: bool, read_only: bool
    ) -> None:
        super().__init__(read_only)
        self.connection = connection
        locks.connections.add(connection)
        self.catalog = DuckDBCatalog(self.rows)
        self._is_ours = is_ours
        self._worker = ThreadPoolExecutor(1)
        self._prepared: dict[str, str] = {}
        self._variables: dict[str, object] = {}
        self._views: set[str] = set()
        # What the spare columns of the registered frame mean.
        self.codes: dict[str, Codes] = {}
        self.macros = Macros(self, {"frame_codes": self.codes.copy})

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None, read_only: bool) -> DuckDBEngine:
        in_memory = path is None or str(path) in ("", ":memory:")
        with _translated():
            connection = duckdb.connect() if in_memory else _connected(Path(path or ""), read_only)
            # DuckDB's own bar goes to stdout, where results go.
            connection.execute("set enable_progress_bar = true")
            connection.execute("set enable_progress_bar_print = false")
        return cls(connection, is_ours=True, read_only=read_only)

    @classmethod
    @contextmanager
    def private(cls) -> Iterator[DuckDBEngine]:
        """A database in memory for one job, in which results stream and scratch lasts."""
        with closing(cls.open(None, read_only=False)) as engine, engine._translated():
            engine._depth = 2
            yield engine

    def _disconnect(self) -> None:
        if self._is_ours:
            self.connection.close()
        self._worker.shutdown()

    def _translated(self) -> AbstractContextManager[None]:
        return _translated()

    def _percent_done(self) -> float:
        return self.connection.query_progress()

    def _clean_up(self, scratch: Sequence[str]) -> None:
        self._variables.clear()
        self.codes.clear()
        # A failed transaction refuses these, and its rollback does the same job.
        while self._views:
            with suppress(duckdb.Error):
                self.connection.unregister(self._views.pop())
        for name in scratch:
            with suppress(duckdb.Error):
                self.execute(f"drop table if exists {name}")

    @contextmanager
    def transaction(self, changing: Table | None = None) -> Iterator[bool]:
        if in_transaction(self.connection):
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

    def is_conflict(self, error: Exception) -> bool:
        return isinstance(error, duckdb.TransactionException) and "conflict" in str(error).lower()

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        execute = self.connection.execute
        return self._waited(lambda: _call(execute, query, **self._variables).fetchall())

    def relation(self, query: str) -> Relation:
        """A result that runs when it is read, or now if it reads scratch that will be gone."""
        if (self._scratch or self._views) and self._depth == 1:
            return self.held(query)
        return self._waited(lambda: _call(self.connection.sql, query, **self._variables))

    def held(self, query: str) -> Relation:
        sql = self.connection.sql
        return self._waited(lambda: _call(sql, query, **self._variables).materialize())

    def on_copy(self, table: str, query: Callable[[str], str]) -> str:
        # Held rows are part of the plan, so inlining a step that read them would copy them all.
        copy = super().on_copy(table, "with nb__copy as materialized (from {})".format)
        return f"{copy} from ({query('nb__copy')})"

    def whole_table(self, table: Table) -> Relation:
        return self.connection.sql(f"from {self.sql_name(table)}")

    def run_prepared(self, query: str, constants: list[str]) -> Relation:
        if query not in self._prepared:
            if len(self._prepared) >= MOST_PREPARED:
                self.execute(f"deallocate {self._prepared.pop(next(iter(self._prepared)))}")
            name = f"nb__{uuid.uuid4().hex}"
            self.execute(f"prepare {name} as {query}")
            self._prepared[query] = name
        arguments = f"({', '.join(constants)})" if constants else ""
        statement = f"execute {self._prepared[query]}{arguments}"
        relation: Relation = _call(self.connection.sql, statement, **self._variables)
        return relation

    def _waited[Result](self, work: Callable[[], Result]) -> Result:
        return waited(self.connection, self._worker, work)

    def register(self, name: str, rows: object) -> str:
        [(sees_variables,)] = self.connection.execute("""
            select current_setting('enable_external_access')
                and current_setting('python_enable_replacements')
        """).fetchall()
        if sees_variables:
            self._variables[name] = rows
        else:
            self._views.add(name)
            self.connection.register(name, rows)
        return name

    def own_rows(self, source: object) -> str | None:
        if not isinstance(source, Relation):
            return None
        try:
            # Unlike a query, this fails without aborting a transaction.
            source.project("1").union(self.connection.sql("select 1"))
        except duckdb.InvalidInputException:
            # It belongs to another connection.
            return None
        return self.register("nb__frame", source)

    def uploaded(self, rows: Relation) -> str:
        # Arrow has no exact match for these.
        columns = ", ".join(
            f"cast({quoted(name)} as {kind}) as {quoted(name)}"
            if kind.id in ("enum", "uuid", "hugeint")
            else quoted(name)
            for name, kind in zip(rows.columns, rows.types, strict=True)
        )
        stream = self.register("nb__frame", rows.__arrow_c_stream__())
        return self.staged(f"select {columns} from {stream}")

    def staged(self, query: str) -> str:
        name = self.scratch_name()
        self.execute(f"create temp table {name} as {query}")
        return name

    def create(self, kind: str, table: Table, query: str, replace: bool) -> None:
        # DuckDB must be told when a place is temporary.
        temp = "temp" if table.catalog == "temp" else ""
        self.execute(
            f"create {'or replace' if replace else ''} {temp} {kind} {self.sql_name(table)}"
            f" as {query}"
        )

    def store_model(self, model: Table, rows: str, views: Mapping[Table, str]) -> None:
        stamp = stored_macros.install(self, model.catalog) if views else None
        super().store_model(model, rows, views)
        if stamp:
            for view in views:
                self.execute(f"comment on view {self.sql_name(view)} is {literal(stamp)}")

    def name_in_view(self, table: Table) -> str:
        # A bare name resolves beside the view, even once the file is renamed or attached.
        return quoted(table.name)

    def fingerprint(self, model: Table, may_fail: bool) -> object:
        # Reading it is quicker than looking it up, but a failure aborts the transaction.
        if not (may_fail or self.catalog.beside(model, model.name).exists):
            return None
        try:
            return self.rows(
                f"select sum(hash(nb__t)), min(typeof(nb__t)), {self.macros.session_problem()},"
                " current_setting('default_collation')"
                f" from {self.sql_name(model)} nb__t"
            )
        except duckdb.CatalogException, duckdb.BinderException:
            return None

    def keeps_order(self) -> bool:
        return bool(self.rows("select current_setting('preserve_insertion_order')")[0][0])


def _connected(path: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
    name = str(path.expanduser())
    with locks.connecting:
        if Path(name).exists():
            return duckdb.connect(locks.shared_name(name), read_only=read_only)
        if read_only:
            raise Error(f"There is no database at {name!r}.")
        return duckdb.connect(name)


def _call[Result](
    method: Callable[..., Result],
    query: str,
    nb__frame: object = None,
    nb__held: object = None,
    nb__texts: object = None,
) -> Result:
    """DuckDB finds a frame among its caller's variables, and keeps it alive with the result.

    Registering it instead would leave a view behind for every lazy result.
    """
    return method(query)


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
