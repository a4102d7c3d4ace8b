"""A table of results on PostgreSQL."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

lazy import pandas as pd

from sqlnb.errors import Error
from sqlnb.rendering import built_on

type Row = tuple[Any, ...]
SHOWN_ROWS = 10


class Reader(Protocol):
    """Runs a result's query, after the call that made it is over."""

    def fetched(self, query: str) -> list[Row]: ...

    def streamed(self, query: str) -> Iterator[Row]: ...


class Rows:
    """Large results stay in the database: their query runs each time that they are read."""

    def __init__(
        self,
        columns: Sequence[str],
        query: str,
        reader: Reader,
        held: list[Row] | None = None,
        needs: object = None,
    ) -> None:
        self.columns = list(columns)
        # Internal: what selects these rows, and where.
        self.query = query
        self.reader = reader
        self._held = held
        # Temporary tables last as long as something refers to them.
        self._needs = needs

    def fetchall(self) -> list[Row]:
        return self.reader.fetched(self.query) if self._held is None else list(self._held)

    def fetchone(self) -> Row | None:
        """The first row."""
        return next(iter(self._first(1)), None)

    def __iter__(self) -> Iterator[Row]:
        """Holds only a batch of rows in Python at a time."""
        yield from self.reader.streamed(self.query) if self._held is None else self._held

    def df(self) -> pd.DataFrame:
        return self._frame(self.fetchall())

    def __repr__(self) -> str:
        try:
            rows = self._first(SHOWN_ROWS + 1)
        except Error as error:
            return f"<sqlnb rows: {error}>"
        if not rows:
            return f"<no rows: {self.columns}>"
        shown = self._frame(rows[:SHOWN_ROWS]).to_string(index=False, max_colwidth=40)
        # Cells may hold anything, and must not steer a terminal.
        plain = "".join(c if c.isprintable() or c == "\n" else "?" for c in shown)
        return plain + ("\n..." if len(rows) > SHOWN_ROWS else "")

    def _first(self, count: int) -> list[Row]:
        if self._held is not None:
            return self._held[:count]
        first = f"select * from (\n{self.query}\n) as nb__all limit {count}"
        return self.reader.fetched(built_on(first, self.query))

    def _frame(self, rows: list[Row]) -> pd.DataFrame:
        return pd.DataFrame(rows, columns=self.columns)
