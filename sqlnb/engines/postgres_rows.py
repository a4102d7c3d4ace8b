"""A table of results on PostgreSQL."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Row = tuple[Any, ...]


class Rows:
    """Large results stay in the database: their query runs each time that they are read."""

    def __init__(
        self,
        columns: Sequence[str],
        query: str,
        owner: object,
        fetch: Callable[[], list[Row]],
        stream: Callable[[], Generator[Row, None, None]],
        needs: object = None,
    ) -> None:
        self.columns = list(columns)
        # Internal: what selects these rows, on the engine `owner`.
        self.query = query
        self.owner = owner
        self._fetch = fetch
        self._stream = stream
        # Temporary tables last as long as something refers to them.
        self._needs = needs

    def fetchall(self) -> list[Row]:
        return self._fetch()

    def fetchone(self) -> Row | None:
        """The first row."""
        with closing(self._stream()) as rows:
            return next(rows, None)

    def __iter__(self) -> Iterator[Row]:
        """Holds only a batch of rows in Python at a time."""
        return self._stream()

    def df(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.fetchall(), columns=self.columns)

    def __repr__(self) -> str:
        return f"<sqlnb rows on PostgreSQL: {', '.join(self.columns)}>"
