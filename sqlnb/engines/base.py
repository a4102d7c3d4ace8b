"""What sqlnb asks of a database. An engine is one subclass, and one file of SQL primitives."""

import threading
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, BinaryIO

from duckdb import DuckDBPyRelation

from sqlnb.engines.catalog import Catalog
from sqlnb.errors import Error
from sqlnb.macros import Macros
from sqlnb.names import Table
from sqlnb.progress import progress

READ_ONLY = "The database is open read-only, so nothing can be stored in it."


class Engine[Result = Any](ABC):
    """Unless it says otherwise, a method is called inside `working`."""

    # The prefix of this engine's primitives in sql/macros/base/engines.
    dialect: str
    catalog: Catalog
    # Whether `run_prepared` works, so that a single row can be scored without planning.
    can_prepare = False
    # Held from before the transaction that saves a model until after it.
    saving: AbstractContextManager[object] = nullcontext()

    def __init__(self, read_only: bool) -> None:
        self.macros = Macros(self)
        self.read_only = read_only
        self._is_closed = False
        self._lock = threading.RLock()
        self._depth = 0
        self._scratch: list[str] = []

    # One call by the user.

    @contextmanager
    def working(self, task: str) -> Iterator[None]:
        """Alone on the connection, with progress, and leaving no scratch."""
        with self._lock, self._translated():
            if self._is_closed:
                raise Error("The database is closed. Call sqlnb.connect again.")
            self._depth += 1
            try:
                if self._depth > 1:
                    yield
                else:
                    with progress(task, self._percent_done):
                        yield
            finally:
                self._depth -= 1
                if not self._depth:
                    scratch, self._scratch = self._scratch, []
                    self._clean_up(scratch[::-1])

    def close(self) -> None:
        with self._lock:
            if not self._is_closed:
                self._is_closed = True
                self._disconnect()

    def check_writable(self) -> None:
        if self.read_only:
            raise Error(READ_ONLY)

    @abstractmethod
    def _translated(self) -> AbstractContextManager[None]:
        """Turns the driver's errors into `Error`: one line, without the query or a password."""

    @abstractmethod
    def _clean_up(self, scratch: Sequence[str]) -> None:
        """Drops a finished call's scratch, newest first, or leaves it to the results that read it.

        Some of it may never have been made, and the call may have failed.
        """

    @abstractmethod
    def _disconnect(self) -> None:
        """Frees all that the engine made. A borrowed connection stays open."""

    def _percent_done(self) -> float:
        """Of the running query, or negative when unknown. Another thread asks."""
        return -1

    # Queries and results.

    @property
    def exporting_macros(self) -> Macros:
        """For SQL that must stand alone. `macros` may run a query's steps as it renders them."""
        return self.macros

    @abstractmethod
    def rows(self, query: str) -> list[tuple[Any, ...]]:
        """Runs a statement, and fetches the few rows that it gives."""

    def execute(self, statement: str) -> None:
        self.rows(statement)

    @abstractmethod
    def relation(self, query: str) -> Result:
        """A result that may run when it is read, though by then the call is over.

        It must still see the scratch and the registered rows that it names.
        """

    @abstractmethod
    def held(self, query: str) -> Result:
        """A small result that runs now, keeps its order, and that later changes do not reach."""

    def set_aside(self, query: str) -> object:
        """Held rows that only queries will read, such as the terms that scoring joins to."""
        return self.held(query)

    def on_copy(self, table: str, query: Callable[[str], str]) -> str:
        """`query` of a copy of a table, which later changes do not reach."""
        return query(self.register("nb__held", self.set_aside(f"select * from {table}")))

    @abstractmethod
    def register(self, name: str, rows: object) -> str:
        """A name by which this call's queries read what `held` or `set_aside` gave.

        `name` is nb__frame, nb__held or, on DuckDB, nb__texts. A query reads only the last rows
        registered as each.
        """

    def cells(self, held: Result, texts: Sequence[str], others: Sequence[str]) -> list[Any]:
        """Some columns of a held result, in its order: first those to read as text."""
        quoted = self.macros.quoted
        columns = [*(self.macros.as_text(quoted(name)) for name in texts), *map(quoted, others)]
        return self.rows(f"select {', '.join(columns)} from {self.register('nb__held', held)}")

    def write_csv(self, query: str, stream: BinaryIO) -> None:
        """Any number of rows of text and numbers, in UTF-8 with no header. Only NULL is empty."""
        for row in self.rows(query):
            cells = (
                "" if cell is None else '"' + str(cell).replace('"', '""') + '"' for cell in row
            )
            stream.write(f"{','.join(cells)}\n".encode())

    def users_query(self, query: str) -> Result:
        """Any statement of the user's own."""
        return self.relation(query)

    def whole_table(self, table: Table) -> Result:
        """A result that reads the table when it is read itself."""
        return self.relation(f"select * from {self.sql_name(table)}")

    def run_prepared(self, query: str, constants: list[str]) -> Result:
        """A held result of a query with parameters, which is planned only the first time."""
        raise NotImplementedError

    def keeps_order(self) -> bool:
        """Whether rows come out of a query without joins in the order in which they went in."""
        return False

    # Sources and scratch. Each of these gives a name or a bracketed query with an alias.

    @abstractmethod
    def own_rows(self, source: object) -> str | None:
        """SQL for this engine's own kind of result, or None for any other source."""

    @abstractmethod
    def uploaded(self, rows: DuckDBPyRelation) -> str:
        """Scratch that holds rows from this process, in their order and the nearest types."""

    @abstractmethod
    def staged(self, query: str) -> str:
        """Runs a query once, into scratch that `scratch_name` names."""

    def rescannable(self, query: str) -> str:
        """Some columns of a view or frame, for counting to scan several times with one result."""
        return self.staged(query)

    def scratch_name(self) -> str:
        """A new name, which `_clean_up` gets when the call ends."""
        self._scratch.append(self.macros.quoted(f"nb__{uuid.uuid4().hex}"))
        return self._scratch[-1]

    # Stored tables.

    @abstractmethod
    def transaction(self, changing: Table | None = None) -> AbstractContextManager[bool]:
        """One view of the database, and all or nothing, as far as the engine can promise it.

        `changing` is a model that will be replaced or dropped, and may not exist yet: an engine
        with locks takes its lock before it reads. Yields False inside another transaction, which
        its owner must commit.
        """

    def is_conflict(self, error: Exception) -> bool:
        """Whether the driver's error says that another writer came first."""
        return False

    @abstractmethod
    def fingerprint(self, model: Table, may_fail: bool) -> object:
        """Differs whenever the model's rows or types do, and is None if it is gone.

        Without `may_fail`, the transaction is the user's, and no failed query may abort it.
        """

    def pinned(self, model: Table, fingerprint: object) -> str:
        """The name under which one call reads the model that has this fingerprint."""
        return self.sql_name(model)

    @abstractmethod
    def create(self, kind: str, table: Table, query: str, replace: bool) -> None:
        """Makes a "table" or "view" of a query, which may read the table that it replaces.

        With `replace`, there need not be one yet.
        """

    def store_model(self, model: Table, rows: str, views: Mapping[Table, str]) -> None:
        """Makes or replaces a model from the scratch `rows`, and its views from their queries.

        `views` is empty where those that exist still fit.
        """
        self.create("table", model, f"select * from {rows}", replace=True)
        for view, query in views.items():
            self.create("view", view, query, replace=True)

    def append(self, table: Table, query: str, columns: Mapping[str, str]) -> None:
        """`columns` maps each quoted column of the table, in order, to SQL on the query's."""
        self.execute(
            f"insert into {self.sql_name(table)}"
            f" select {', '.join(columns.values())} from ({query}) as nb__added"
        )

    def drop(self, table: Table) -> None:
        self.execute(f"drop {'view' if table.is_view else 'table'} {self.sql_name(table)}")

    def sql_name(self, table: Table) -> str:
        return ".".join(self.macros.quoted(part) for part in table.parts)

    def name_in_view(self, table: Table) -> str:
        """How a view beside the table refers to it."""
        return self.sql_name(table)
