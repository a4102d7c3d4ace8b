"""Finds tables and views in DuckDB's catalog, as SQL would."""

from collections.abc import Callable
from typing import Any

from sqlnb.errors import Error
from sqlnb.macros import literal, quoted
from sqlnb.names import Table, join_name, split_name

_IN_CURRENT_SCHEMA = "database_name = current_database() and schema_name = current_schema()"
_TABLES_AND_VIEWS = """
    select database_name, schema_name, table_name as name, false as is_view from duckdb_tables()
    union all
    select database_name, schema_name, view_name, true from duckdb_views() where not internal
"""


class Catalog:
    def __init__(self, rows: Callable[[str], list[tuple[Any, ...]]]) -> None:
        self._rows = rows

    def written_name(self, name: str) -> str:
        """A table's name with only the parts that the user gave, for SQL that runs elsewhere."""
        parts = [name] if self._find([name]) else split_name(name)
        return ".".join(quoted(part) for part in parts)

    def find(self, name: str) -> Table | None:
        """The table or view that SQL would take this name for."""
        split = split_name(name)
        for parts in ([name], split) if "." in name else (split,):
            if 1 <= len(parts) <= 3 and (table := self._find(parts)):
                return table
        return None

    def place(self, name: str) -> Table:
        """Where something of this name is, or else would be created."""
        *qualifiers, last = split_name(name)
        if table := self.find(name):
            return table
        places = self._rows(f"""
            select database_name, schema_name from duckdb_schemas()
            where {_is_in(qualifiers) if qualifiers else _IN_CURRENT_SCHEMA}
            order by database_name = current_database() desc
        """)
        if not places or not last:
            raise Error(
                f"{name!r} is in no schema that exists. Create the schema first, or, if the dot"
                f" is part of the name, write {join_name([name])}."
            )
        return Table(places[0][0], places[0][1], last)

    def beside(self, table: Table, name: str) -> Table:
        """Whatever has this name in the table's schema."""
        return self._find([table.catalog, table.schema, name]) or Table(*table.parts[:2], name)

    def _find(self, parts: list[str]) -> Table | None:
        *qualifiers, last = parts
        if not last or "\0" in last or len(qualifiers) > 2:
            return None
        found = self._rows(f"""
            select database_name, schema_name, name, is_view from ({_TABLES_AND_VIEWS})
            where lower(name) = lower({literal(last)}) and {_is_in(qualifiers)}
            order by database_name = 'temp' desc, ({_IN_CURRENT_SCHEMA}) desc,
                database_name = current_database() desc, name = {literal(last)} desc
        """)
        return Table(*found[0]) if found else None

    def table_names(self, having_columns: list[str] | None = None) -> list[str]:
        """Names that `find` accepts, of the tables and views that have these columns."""
        wanted = ", ".join(literal(column) for column in having_columns or [""])
        found = self._rows(f"""
            select database_name = current_database() or database_name = 'temp',
                in_search_path(database_name, schema_name), database_name, schema_name, table_name
            from duckdb_columns() where not internal
            group by all
            having count(case when column_name in ({wanted}) then 1 end)
                = {len(having_columns or [])}
        """)
        return sorted(
            join_name(parts[2 if is_near else 1 if is_here else 0 :])
            for is_here, is_near, *parts in found
        )

    def view_text(self, view: Table) -> str:
        catalog, schema, name = map(literal, view.parts)
        [(text,)] = self._rows(f"""
            select sql from duckdb_views()
            where database_name = {catalog} and schema_name = {schema} and view_name = {name}
        """)
        return str(text)


def _is_in(qualifiers: list[str]) -> str:
    """The condition that a catalog row lies where a name's leading parts say."""
    names = [f"lower({literal(qualifier)})" for qualifier in qualifiers]
    if not names:
        return "in_search_path(database_name, schema_name)"
    if len(names) == 1:
        return f"""(
            (lower(schema_name) = {names[0]} and database_name in (current_database(), 'temp'))
            or (lower(database_name) = {names[0]} and schema_name = 'main')
        )"""
    return f"[lower(database_name), lower(schema_name)] = [{', '.join(names)}]"
