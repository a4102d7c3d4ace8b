"""Rows written into a query, where parallel workers and standbys can read them too."""

from collections.abc import Iterable, Sequence
from typing import Any

import psycopg
from psycopg import sql

from sqlnb.engines.postgres.rows import Row
from sqlnb.engines.postgres.session import Connection
from sqlnb.macros import Macros


class Constants:
    def __init__(self, connection: Connection, macros: Macros) -> None:
        self._connection = connection
        self._macros = macros

    def of_texts(self, columns: Sequence[str], types: Sequence[str], texts: Iterable[Any]) -> str:
        """A query for rows that are given as an array of texts for each column."""
        lists, selected = [], []
        for at, (name, type, cells) in enumerate(zip(columns, types, texts, strict=True)):
            # An array cannot hold arrays, so those are cast one by one.
            item = "text" if type.endswith("]") else type
            array = f"cast(cast({sql.quote(cells, self._connection)} as text[]) as {item}[])"
            lists.append(self._macros.bytewise(array) if item == "text" else array)
            selected.append(f"cast(c{at} as {type}) as {self._macros.quoted(name)}")
        aliases = ", ".join(f"c{at}" for at in range(len(lists)))
        return f"select {', '.join(selected)} from unnest({', '.join(lists)}) as cells ({aliases})"

    def of_result(self, cursor: psycopg.Cursor[Row]) -> str:
        """A query for the rows that a cursor holds, in the server's own spelling."""
        result, described = cursor.pgresult, cursor.description
        if result is None or not described:
            return "select where false"
        asked = ", ".join(f"format_type({column.type_code}, -1)" for column in described)
        [types] = self._connection.execute(f"select {asked}").fetchall()
        cells = (
            [result.get_value(row, at) for row in range(result.ntuples)]
            for at in range(len(described))
        )
        texts = [[None if cell is None else cell.decode() for cell in column] for column in cells]
        return self.of_texts([column.name for column in described], types, texts)
