"""Runs queries on a PostgreSQL connection."""

import re
import uuid
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, BinaryIO, Self

import psycopg
from psycopg import errors, sql

from sqlnb.engines.base import Engine
from sqlnb.engines.postgres import session
from sqlnb.engines.postgres.catalog import PostgresCatalog
from sqlnb.engines.postgres.rows import Row, Rows
from sqlnb.engines.postgres.uploads import upload
from sqlnb.errors import Error
from sqlnb.names import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

SETTINGS = session.SPELLING | {
    # These queries are long, and compiling one takes longer than running it.
    "jit": "off",
    # Rows are numbered as they are read.
    "synchronize_seqscans": "off",
    "default_statistics_target": "10",
}
# More settings, for the queries that have a step of this name.
STEP_SETTINGS = {
    # The planner takes each step of a model for one row, and would loop over vocabularies.
    "nb__settings": {"enable_nestloop": "off", "enable_sort": "off"},
    # The default keeps a query that returns every row from running in parallel.
    "nb__found as": {"parallel_tuple_cost": "0.02", "enable_mergejoin": "off"},
    # Tokens are underrated, so workers would hand them all to one process to be added up.
    "nb__exploded": {"parallel_tuple_cost": "0.5"},
}
# Of the 1,664 that a select list can hold.
MOST_WIDE_COLUMNS = 1500
BATCH_ROWS = 10_000
# With the default of 4 MB, the counts of a small vocabulary already spill to disk.
LEAST_WORK_KILOBYTES = 32 * 1024

_SCRATCH_NAME = re.compile(r'"nb__[0-9a-f]{32}"')
_QUERY = re.compile(r"(\s|\(|--.*\n|/\*(?s:.*?)\*/)*+(select|with|values|table)\b", re.IGNORECASE)
_CLIENT_COPY = re.compile(r"(?is)(^|;)\s*copy\b[^;]*\b(from\s+stdin|to\s+stdout)\b")


@dataclass(eq=False)
class _TempTable:
    """Dropped after the last call or result that reads it has let go of this."""

    name: str


class PostgresEngine(Engine[Rows]):
    dialect = "postgres"
    catalog: PostgresCatalog

    def __init__(self, connection: session.Connection, read_only: bool) -> None:
        super().__init__(read_only)
        self.connection = connection
        self.catalog = PostgresCatalog(self.rows, self.macros)
        self._is_in_transaction = False
        # Scratch that is a query and no table, by name.
        self._named_queries: dict[str, str] = {}
        self._temp_tables = weakref.WeakValueDictionary[str, _TempTable]()
        self._in_use: list[object] = []
        # The garbage collector adds to these statements, at times when none could run.
        self._tidying: list[str] = []
        [(self._can_write, may_stage, kilobytes)] = connection.execute("""
            select current_setting('transaction_read_only') = 'off',
                has_database_privilege(current_database(), 'temp'),
                pg_size_bytes(current_setting('work_mem')) / 1024
        """).fetchall()
        self._can_stage = self._can_write and may_stage
        self._settings = SETTINGS | {"work_mem": str(max(kilobytes, LEAST_WORK_KILOBYTES))}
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
        self._named_queries.clear()
        self._in_use.clear()
        while self._tidying:
            # What cannot be freed now goes with the session.
            with suppress(psycopg.Error):
                self.execute(self._tidying.pop())

    def _disconnect(self) -> None:
        self.connection.close()

    # Queries and results.

    def rows(self, query: str) -> list[Row]:
        return self._run(self._standing_alone(query))

    def execute(self, statement: str) -> None:
        self._run(statement)

    def _run(self, statement: str) -> list[Row]:
        with self._planning(statement):
            cursor = self.connection.execute(statement)
            return cursor.fetchall() if cursor.description is not None else []

    @contextmanager
    def _planning(self, statement: str) -> Iterator[None]:
        settings = {
            name: value
            for step, more in STEP_SETTINGS.items()
            if step in statement
            for name, value in more.items()
        }
        special = session.transaction(self.connection, "", settings) if settings else nullcontext()
        with self.transaction(), special:
            yield

    def _standing_alone(self, query: str) -> str:
        """With the scratch queries that it names."""
        named = [
            f"{name} as (\n{self._named_queries[name]}\n)" for name in self._queries_behind(query)
        ]
        return f"with {', '.join(named)} select * from (\n{query}\n) as nb__all" if named else query

    def _queries_behind(self, query: str) -> list[str]:
        """Oldest first, since each reads only older ones."""
        wanted = set(_SCRATCH_NAME.findall(query))
        for name, named in reversed(self._named_queries.items()):
            if name in wanted:
                wanted.update(_SCRATCH_NAME.findall(named))
        return [name for name in self._named_queries if name in wanted]

    def _named(self, query: str) -> str:
        name = self.scratch_name()
        self._named_queries[name] = query
        return name

    def relation(self, query: str) -> Rows:
        query = self._standing_alone(query)
        with self.transaction():
            # The extended protocol, which a binary result needs, takes only one statement.
            described = self.connection.execute(
                f"select * from (\n{query}\n) as nb__all limit 0", binary=True
            ).description
        needs = [self._temp_tables.get(name) for name in set(_SCRATCH_NAME.findall(query))]
        return Rows([column.name for column in described or []], query, self, needs=needs)

    def fetched(self, query: str) -> list[Row]:
        with self.working("Fetching"), self.transaction() as is_ours:
            if is_ours and self.read_only:
                self.execute("set transaction read only")
            return self._run(query)

    def streamed(self, query: str) -> Iterator[Row]:
        """The server holds the result, so that other calls can run between its batches."""
        name = f"nb__{uuid.uuid4().hex}"
        self.fetched(f"declare {name} no scroll cursor with hold for {query}")
        try:
            while batch := self.fetched(f"fetch {BATCH_ROWS} from {name}"):
                yield from batch
        finally:
            self._tidying.append(f"close {name}")

    def held(self, query: str) -> Rows:
        query = self._standing_alone(query)
        with self._planning(query):
            return self._as_held(self.connection.execute(query))

    def _as_held(self, cursor: psycopg.Cursor[Row]) -> Rows:
        """The rows in Python, and as constants, which parallel workers and standbys can read."""
        result, described = cursor.pgresult, cursor.description
        if result is None or not described:
            return Rows([], "select where false", self, held=[])
        rows, columns = cursor.fetchall(), [column.name for column in described]
        asked = ", ".join(f"format_type({column.type_code}, -1)" for column in described)
        [types] = self.connection.execute(f"select {asked}").fetchall()
        cells = [[result.get_value(i, j) for i in range(len(rows))] for j in range(len(columns))]
        texts = [[None if cell is None else cell.decode() for cell in column] for column in cells]
        constants = self._constants(columns, types, texts)
        return Rows(columns, constants, self, held=rows)

    def set_aside(self, query: str) -> str:
        """As `held` does, but the server writes the constants."""
        rows = f"({self._standing_alone(query)}\n) as nb__rows"
        columns, types = zip(*self.macros.column_types(rows), strict=True)
        names = map(self.macros.quoted, columns)
        lists = (
            f"cast(coalesce(array_agg(cast({name} as text)), '{{}}') as text)" for name in names
        )
        [texts] = self._run(f"select {', '.join(lists)} from {rows}")
        return self._constants(columns, types, texts)

    def _constants(self, columns: Sequence[str], types: Sequence[str], texts: Iterable[Any]) -> str:
        """A query for rows that are given as an array of texts for each column."""
        lists, selected = [], []
        for at, (name, type, cells) in enumerate(zip(columns, types, texts, strict=True)):
            # An array cannot hold arrays, so those are cast one by one.
            item = "text" if type.endswith("]") else type
            array = f"cast(cast({sql.quote(cells, self.connection)} as text[]) as {item}[])"
            lists.append(self.macros.bytewise(array) if item == "text" else array)
            selected.append(f"cast(c{at} as {type}) as {self.macros.quoted(name)}")
        aliases = ", ".join(f"c{at}" for at in range(len(lists)))
        return f"select {', '.join(selected)} from unnest({', '.join(lists)}) as cells ({aliases})"

    def lend(self, name: str, rows: object) -> str:
        self._in_use.append(rows)
        return self._named(rows.query if isinstance(rows, Rows) else str(rows))

    def write_csv(self, query: str, stream: BinaryIO) -> None:
        statement = f"copy ({self._standing_alone(query)}\n) to stdout (format csv, force_quote *)"
        with self._planning(statement), self.connection.cursor().copy(statement) as copy:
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

    def needs_long_form(self, description: Mapping[str, Any], probabilities: object) -> bool:
        """The wide form has several columns for each feature and class."""
        columns = 6 * len(description["classes"]) + sum(
            3 if feature["kind"] == "gaussian" else 2 for feature in description["features"]
        )
        return columns > MOST_WIDE_COLUMNS or super().needs_long_form(description, probabilities)

    # Sources and scratch.

    def own_rows(self, source: object) -> str | None:
        if not isinstance(source, Rows):
            return None
        if source.reader is not self:
            raise Error("These rows belong to another connection. Pass their df() instead.")
        return self.lend("nb__frame", source)

    def uploaded(self, rows: "DuckDBPyRelation") -> str:
        types, texts = upload(rows)
        if not self._can_stage:
            cells = list(map(list, zip(*texts, strict=True))) or [[]] * len(types)
            return self._named(self._constants(rows.columns, types, cells))
        name = self._temp_table()
        columns = map("{} {}".format, map(self.macros.quoted, rows.columns), types)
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
            return self._named(query)
        name = self._temp_table()
        self.execute(f"create temp table {name} as {self._standing_alone(query)}\n; analyze {name}")
        return name

    def _temp_table(self) -> str:
        table = _TempTable(self.scratch_name())
        weakref.finalize(table, self._tidying.append, f"drop table if exists {table.name}")
        self._temp_tables[table.name] = table
        self._in_use.append(table)
        return table.name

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
        with self._turn_at(changing), session.transaction(self.connection, mode, self._settings):
            self._is_in_transaction = True
            try:
                if changing:
                    self._lock_if_there(changing, "share row exclusive")
                yield is_ours
            finally:
                self._is_in_transaction = False

    @contextmanager
    def _turn_at(self, model: Table | None) -> Iterator[None]:
        """Writers queue for a name, since a model that is yet to be made has no table to lock."""
        if not model:
            yield
            return
        key = f"hashtextextended({self.macros.literal('sqlnb ' + self.sql_name(model))}, 0)"
        if not session.is_idle(self.connection):
            self.connection.execute(f"select pg_advisory_xact_lock({key})")
            yield
            return
        try:
            self.connection.execute(f"select pg_advisory_lock({key})")
            yield
        finally:
            with suppress(psycopg.Error):
                self.connection.execute(f"select pg_advisory_unlock({key})")

    def _lock_if_there(self, table: Table, mode: str) -> None:
        absent = (errors.UndefinedTable, errors.InvalidSchemaName, errors.WrongObjectType)
        with suppress(*absent), self.connection.transaction():
            self.connection.execute(f"lock table {self.sql_name(table)} in {mode} mode")

    def is_conflict(self, error: Exception) -> bool:
        return isinstance(error, errors.SerializationFailure | errors.DeadlockDetected)

    def fingerprint(self, model: Table, may_fail: bool) -> object:
        # To a snapshot from before a table was rewritten, it would look empty.
        self._lock_if_there(model, "access share")
        layout = self.rows(f"""
            select relkind, oid, attname, atttypid from pg_class join pg_attribute on attrelid = oid
            where oid = {self.catalog.oid(model)} order by attnum
        """)
        if not layout:
            return None
        # A changed row is stored anew, which is quicker to see than what it holds.
        stored = "hash_record_extended(row(xmin, ctid), 0)"
        digest = stored if layout[0][0] == "r" else self.macros.digest("nb__t")
        return layout, self.rows(f"select sum({digest}) from {self.sql_name(model)} as nb__t")

    def create(self, kind: str, table: Table, query: str, replace: bool) -> None:
        name, query = self.sql_name(table), self._standing_alone(query)
        if kind == "view":
            self.execute(f"create {'or replace' if replace else ''} view {name} as {query}")
        elif replace and self.catalog.beside(table, table.name).exists:
            with self.transaction():
                self._replace_table(table, query)
        else:
            self.execute(f"create table {name} as {query}")

    def _replace_table(self, table: Table, query: str) -> None:
        """Only a query that creates a table runs in parallel, so the rows go to a new one first."""
        draft = replace(table, name=f"nb__{uuid.uuid4().hex}")
        old, new = self.sql_name(table), self.sql_name(draft)
        self.execute(f"create table {new} as {query}")
        types, reason = self.macros.column_types, self.catalog.irreplaceable(table)
        if (reason or self.catalog.has_attachments(table)) and types(old) == types(new):
            self.execute(f"truncate {old}; insert into {old} select * from {new}; drop table {new}")
            return
        refusal = f"Cannot replace {table.name!r} with other columns"
        if reason:
            raise Error(f"{refusal}: {reason}. Choose another name.")
        renaming = f"alter table {new} rename to {self.macros.quoted(table.name)}"
        swap = [*self.catalog.revocations(draft), f"drop table {old}", renaming]
        with _unless_depended_on(refusal):
            self.execute("; ".join([*swap, *self.catalog.grants(table)]))

    def store_model(self, model: Table, rows: str, views: Mapping[Table, str]) -> None:
        """Rows are replaced in place: views and grants stay, and readers need not wait."""
        name = self.sql_name(model)
        remade: list[Table] = []
        grants = []
        if not self._can_stage:
            rows = self.lend("nb__held", self.held(f"select * from {rows}"))
        selected = self._standing_alone(f"select * from {rows}")
        if self.catalog.beside(model, model.name).exists:
            self.execute(f"delete from {name}")
            old, new = (self.macros.columns(table) for table in (name, rows))
            if old != new:
                remade = [view for view in views if view.exists]
                grants = self._retype(model, old, new, remade)
            self.execute(f"insert into {name} {selected}")
        else:
            # A published table refuses a delete unless its rows have an identity.
            self.execute(f"create table {name} as {selected}")
            self.execute(f"alter table {name} replica identity full")
        for view, query in views.items():
            self._keep_view(view, query)
        revocations = [line for view in remade for line in self.catalog.revocations(view)]
        self.execute("; ".join([*revocations, *grants, f"analyze {name}"]))

    def _retype(
        self, model: Table, old: Mapping[str, Any], new: Mapping[str, Any], views: Sequence[Table]
    ) -> list[str]:
        """Drops the views, and gives the grants that their successors need."""
        grants = [grant for view in views for grant in self.catalog.grants(view)]
        changes = [
            f"alter {column['sql']} type {column['type']}"
            + (' collate "C"' if column["form"] == "text" else "")
            + " using null"
            for name, column in new.items()
            if column != old[name]
        ]
        with _unless_depended_on(
            f"Cannot change the label of {model.name!r} from {old['class']['type']} to"
            f" {new['class']['type']}"
        ):
            for view in views:
                self.execute(f"drop view {self.sql_name(view)}")
            self.execute(f"alter table {self.sql_name(model)} {', '.join(changes)}")
        return grants

    def _keep_view(self, view: Table, query: str) -> None:
        """Replacing a view waits for all its readers, so one that is up to date is left alone."""
        stamp = f"Made by sqlnb ({uuid.uuid5(uuid.NAMESPACE_OID, query).hex[:8]})."
        if self.rows(f"select obj_description({self.catalog.oid(view)}, 'pg_class')") != [(stamp,)]:
            self.create("view", view, query, replace=True)
            self.execute(f"comment on view {self.sql_name(view)} is '{stamp}'")

    def append(self, table: Table, query: str, columns: Mapping[str, str]) -> None:
        rows = f"select {', '.join(columns.values())} from {self.staged(query)}"
        target = f"{self.sql_name(table)} ({', '.join(columns)})"
        self.execute(f"insert into {target} {self._standing_alone(rows)}")

    def drop(self, table: Table) -> None:
        with _unless_depended_on(f"Cannot drop {table.name!r}"):
            super().drop(table)

    def sql_name(self, table: Table) -> str:
        return self.catalog.sql_name(table)


@contextmanager
def _unless_depended_on(refusal: str) -> Iterator[None]:
    try:
        yield
    except (errors.DependentObjectsStillExist, errors.FeatureNotSupported) as error:
        if not error.diag.message_detail:
            raise
        reason = error.diag.message_detail.splitlines()[0]
        raise Error(f"{refusal}: {reason}. Drop that first, or choose another name.") from error
