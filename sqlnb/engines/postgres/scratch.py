"""The rows that one call keeps between its queries: temporary tables, and named queries."""

import re
import weakref
from collections.abc import Callable
from dataclasses import dataclass

from sqlnb.rendering import built_on

_NAME = re.compile(r'"nb__[0-9a-f]{32}"')


@dataclass(eq=False)
class _TempTable:
    """Dropped after the last call or result that reads it has let go of this."""

    name: str


class Scratch:
    def __init__(self, new_name: Callable[[], str]) -> None:
        self._new_name = new_name
        self._queries: dict[str, str] = {}
        self._tables = weakref.WeakValueDictionary[str, _TempTable]()
        self._in_use: list[object] = []
        # Statements that free what is no longer read. The garbage collector adds to them, at
        # times when none could run.
        self.tidying: list[str] = []

    def named(self, query: str, owner: object = None) -> str:
        """A name for a query, which is no table. `owner` is kept alive until the call ends."""
        name = self._new_name()
        self._queries[name] = query
        self._in_use.append(owner)
        return name

    def temp_table(self) -> str:
        """The name for a temporary table that the caller is about to make."""
        table = _TempTable(self._new_name())
        weakref.finalize(table, self.tidying.append, f"drop table if exists {table.name}")
        self._tables[table.name] = table
        self._in_use.append(table)
        return table.name

    def tables_read_by(self, query: str) -> object:
        """They last as long as something refers to this."""
        return [self._tables.get(name) for name in set(_NAME.findall(query))]

    def standing_alone(self, query: str) -> str:
        """With the named queries that it reads, oldest first, since each reads only older ones."""
        wanted = set(_NAME.findall(query))
        for name, named in reversed(self._queries.items()):
            if name in wanted:
                wanted.update(_NAME.findall(named))
        read = {name: sql for name, sql in self._queries.items() if name in wanted}
        if not read:
            return query
        ctes = ", ".join(f"{name} as (\n{sql}\n)" for name, sql in read.items())
        whole = f"with {ctes} select * from (\n{query}\n) as nb__all"
        return built_on(whole, query, *read.values())

    def end_call(self) -> None:
        self._queries.clear()
        self._in_use.clear()
