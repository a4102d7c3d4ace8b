"""Runs queries on a PostgreSQL connection."""

import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import BinaryIO, Self

import psycopg
from duckdb import DuckDBPyRelation
from psycopg import errors

from sqlnb.engines.base import Engine
from sqlnb.engines.postgres import locks, planner, replacing, session
from sqlnb.engines.postgres.catalog import PostgresCatalog
from sqlnb.engines.postgres.constants import Constants
from sqlnb.engines.postgres.rows import Row, Rows
from sqlnb.engines.postgres.scratch import Scratch
from sqlnb.engines.postgres.uploads import upload
from sqlnb.errors import Error
from sqlnb.names import Table
from sqlnb.rendering import built_on

BATCH_ROWS = 10_000

_QUERY = re.compile(r"(\s|\(|--.*\n|/\*(?s:.*?)\*/)*+(select|with|values|table)\b", re.IGNORECASE)
_CLIENT_COPY = re.compile(r"(?is)(^|;)\s*copy\b[^;]*\b(from\s+stdin|to\s+stdout)\b")


class PostgresEngine(Engine[Rows]):
    dialect = "postgres"
    catalog: PostgresCatalog

    def __init__(self, connection: session.Connection, read_only: bool) -> None:
        super().__init__(read_only)
        self.connection = connection
        self.catalog = PostgresCatalog(self.rows, self.macros)
        self._constants = Constants(connection, self.macros)
        self._is_in_transaction = False
        self.scratch = Scratch(self.scratch_name)
        [(self._can_write, may_stage, kilobytes)] = connection.execute("""
            select current_setting('transaction_read_only') = 'off',
                has_database_privilege(current_database(), 'temp'),
                pg_size_bytes(current_setting('work_mem')) / 1024
        """).fetchall()
        self._can_stage = self._can_write and may_stage
        self._settings = session.SPELLING | planner.usual_settings(kilobytes)
        if read_only:
            connection.execute("set default_transaction_read_only = on")

    @classmethod
    def open(cls, url: str, read_only: bool) -> Self:
        with session.translated():
            return cls(session.connected(url), read_only)

    def check_writable(self) -> None:
        super().check_writable()
        if not self._can_write:
            raise Error(
                "This server or role is read-only, as a standby is, so nothing can be stored in it."
                " Connect to one that can write."
            )

    def _translated(self) -> AbstractContextManager[None]:
        return session.translated()

    def _clean_up(self, scratch: Sequence[str]) -> None:
        self.scratch.end_call()
        while self.scratch.tidying:
            # What cannot be freed now goes with the session.
            with suppress(psycopg.Error):
                self.execute(self.scratch.tidying.pop())

    def _disconnect(self) -> None:
        self.connection.close()

    # Queries and results.

    def rows(self, query: str) -> list[Row]:
        return self._run(self.scratch.standing_alone(query))

    def execute(self, statement: str) -> None:
        self._run(statement)

    def _run(self, statement: str) -> list[Row]:
        with self._planning(statement):
            cursor = self.connection.execute(statement)
            return cursor.fetchall() if cursor.description is not None else []

    @contextmanager
    def _planning(self, statement: str) -> Iterator[None]:
        settings = planner.settings_for(statement)
        special = session.transaction(self.connection, "", settings) if settings else nullcontext()
        with self.transaction(), special:
            yield

    def relation(self, query: str) -> Rows:
        query = self.scratch.standing_alone(query)
        with self.transaction():
            # The extended protocol, which a binary result needs, takes only one statement.
            described = self.connection.execute(
                f"select * from (\n{query}\n) as nb__all limit 0", binary=True
            ).description
        needs = self.scratch.tables_read_by(query)
        return Rows([column.name for column in described or []], query, self, needs=needs)

    def fetched(self, query: str) -> list[Row]:
        with self.working("Fetching"), self.transaction() as is_ours:
            if is_ours and self.read_only:
                self.execute("set transaction read only")
            return self._run(query)

    def streamed(self, query: str) -> Iterator[Row]:
        """The server holds the result, so that other calls can run between its batches."""
        name = f"nb__{uuid.uuid4().hex}"
        self.fetched(built_on(f"declare {name} no scroll cursor with hold for {query}", query))
        try:
            while batch := self.fetched(f"fetch {BATCH_ROWS} from {name}"):
                yield from batch
        finally:
            self.scratch.tidying.append(f"close {name}")

    def held(self, query: str) -> Rows:
        query = self.scratch.standing_alone(query)
        with self._planning(query):
            return self._as_held(self.connection.execute(query))

    def _as_held(self, cursor: psycopg.Cursor[Row]) -> Rows:
        """The rows in Python, and as constants."""
        columns = [column.name for column in cursor.description or []]
        rows = cursor.fetchall() if columns else []
        return Rows(columns, self._constants.of_result(cursor), self, held=rows)

    def set_aside(self, query: str) -> str:
        """As `held` does, but the server writes the constants."""
        query = self.scratch.standing_alone(query)
        rows = f"({query}\n) as nb__rows"
        columns, types = zip(*self.macros.column_types(rows), strict=True)
        names = map(self.macros.quoted, columns)
        lists = (
            f"cast(coalesce(array_agg(cast({name} as text)), '{{}}') as text)" for name in names
        )
        [texts] = self._run(built_on(f"select {', '.join(lists)} from {rows}", query))
        return self._constants.of_texts(columns, types, texts)

    def register(self, name: str, rows: object) -> str:
        return self.scratch.named(rows.query if isinstance(rows, Rows) else str(rows), rows)

    def write_csv(self, query: str, stream: BinaryIO) -> None:
        query = self.scratch.standing_alone(query)
        statement = f"copy ({query}\n) to stdout (format csv, force_quote *)"
        with self._planning(query), self.connection.cursor().copy(statement) as copy:
            stream.writelines(copy)

    def users_query(self, query: str) -> Rows:
        if _CLIENT_COPY.search(query):
            # The connection would wait for ever for its rows.
            raise Error("db.sql cannot COPY from stdin or to stdout. Use psql or psycopg for that.")
        if _QUERY.match(query):
            # Such a start may also lead to several statements, or to one that writes.
            with suppress(errors.SyntaxError, errors.FeatureNotSupported):
                return self.relation(query.rstrip("; \t\r\n"))
        cursor = self.connection.execute(query)
        while cursor.nextset():
            pass
        return self._as_held(cursor)

    # Sources and scratch.

    def own_rows(self, source: object) -> str | None:
        if not isinstance(source, Rows):
            return None
        if source.reader is not self:
            raise Error("These rows belong to another connection. Pass their df() instead.")
        return self.register("nb__frame", source)

    def uploaded(self, rows: DuckDBPyRelation) -> str:
        types, texts = upload(rows)
        if not self._can_stage:
            cells = list(map(list, zip(*texts, strict=True))) or [[]] * len(types)
            return self.scratch.named(self._constants.of_texts(rows.columns, types, cells))
        name = self.scratch.temp_table()
        columns = map("{} {}".format, map(self.macros.quoted, rows.columns), types, strict=True)
        with self.transaction():
            self.execute(f"create temp table {name} ({', '.join(columns)})")
            with self.connection.cursor().copy(f"copy {name} from stdin") as copy:
                for row in texts:
                    copy.write_row(row)
            self.execute(f"analyze {name}")
        return name

    def staged(self, query: str) -> str:
        """Where no table can be made, as on a standby, the query runs each time that it is read."""
        if not self._can_stage:
            return self.scratch.named(query)
        name, query = self.scratch.temp_table(), self.scratch.standing_alone(query)
        self.execute(built_on(f"create temp table {name} as {query}\n; analyze {name}", query))
        return name

    # Stored tables.

    @contextmanager
    def transaction(self, changing: Table | None = None) -> Iterator[bool]:
        """Its snapshot is taken by its first query, so the locks come before that."""
        if self._is_in_transaction:
            yield False
            return
        if changing:
            self.check_writable()
        is_ours = session.is_idle(self.connection)
        mode = f"isolation level repeatable read{' read write' if self._can_stage else ''}"
        name = changing and self.sql_name(changing)
        turn = locks.turn_at(self.connection, name) if name else nullcontext()
        with turn, session.transaction(self.connection, mode, self._settings):
            self._is_in_transaction = True
            try:
                if name:
                    locks.lock_if_there(self.connection, name, "share row exclusive")
                yield is_ours
            finally:
                self._is_in_transaction = False

    def is_conflict(self, error: Exception) -> bool:
        return isinstance(error, errors.SerializationFailure | errors.DeadlockDetected)

    def fingerprint(self, model: Table, may_fail: bool) -> object:
        # To a snapshot from before a table was rewritten, it would look empty.
        locks.lock_if_there(self.connection, self.sql_name(model), "access share")
        layout = self.rows(f"""
            select relkind = 'r' and has_table_privilege(oid, 'select'), oid, attname, atttypid
            from pg_class join pg_attribute on attrelid = oid
            where oid = {self.catalog.oid(model)} order by attnum
        """)
        if not layout:
            return None
        # A changed row is stored anew, which is quicker to see than what it holds. Grants on
        # columns do not show where a row is stored.
        stored = "hash_record_extended(row(xmin, ctid), 0)"
        digest = stored if layout[0][0] else self.macros.digest("nb__t")
        return layout, self.rows(f"select sum({digest}) from {self.sql_name(model)} as nb__t")

    def create(self, kind: str, table: Table, query: str, replace: bool) -> None:
        name, query = self.sql_name(table), self.scratch.standing_alone(query)
        if kind == "view":
            self.execute(f"create {'or replace' if replace else ''} view {name} as {query}")
        elif replace and self.catalog.beside(table, table.name).exists:
            with self.transaction():
                replacing.replace_table(self, self.catalog, table, query)
        else:
            self.execute(built_on(f"create table {name} as {query}", query))

    def store_model(self, model: Table, rows: str, views: Mapping[Table, str]) -> None:
        if not self._can_stage:
            rows = self.register("nb__held", self.held(f"select * from {rows}"))
        selected = self.scratch.standing_alone(f"select * from {rows}")
        replacing.store_model(self, self.catalog, model, rows, selected, views)

    def append(self, table: Table, query: str, columns: Mapping[str, str]) -> None:
        rows = f"select {', '.join(columns.values())} from {self.staged(query)}"
        target = f"{self.sql_name(table)} ({', '.join(columns)})"
        self.execute(f"insert into {target} {self.scratch.standing_alone(rows)}")

    def drop(self, table: Table) -> None:
        with replacing.unless_depended_on(f"Cannot drop {table.name!r}"):
            super().drop(table)

    def sql_name(self, table: Table) -> str:
        return self.catalog.sql_name(table)
