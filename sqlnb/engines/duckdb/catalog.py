"""Finds tables and views in DuckDB's catalog, as SQL would."""

from collections.abc import Callable
from typing import Any

from sqlnb.engines.catalog import Catalog
from sqlnb.macros import literal
from sqlnb.names import Table, join_name

_IN_CURRENT_SCHEMA = "database_name = current_database() and schema_name = current_schema()"
_TABLES_AND_VIEWS = """
    select database_name, schema_name, table_name as name, false as is_view from duckdb_tables()
    union all
    select database_name, schema_name, view_name, true from duckdb_views() where not internal
"""


class DuckDBCatalog(Catalog):
    def __init__(self, rows: Callable[[str], list[tuple[Any, ...]]]) -> None:
        self._rows = rows

    def _schema(self, qualifiers: list[str]) -> tuple[str, str] | None:
        places = self._rows(f"""
            select database_name, schema_name from duckdb_schemas()
            where {_is_in(qualifiers) if qualifiers else _IN_CURRENT_SCHEMA}
            order by database_name = current_database() desc
        """)
        return places[0] if places else None

    def _find(self, qualifiers: list[str], name: str) -> Table | None:
        found = self._rows(f"""
            select database_name, schema_name, name, is_view from ({_TABLES_AND_VIEWS})
            where lower(name) = lower({literal(name)}) and {_is_in(qualifiers)}
            order by database_name = 'temp' desc, ({_IN_CURRENT_SCHEMA}) desc,
                database_name = current_database() desc, name = {literal(name)} desc
        """)
        return Table(*found[0]) if found else None

    def table_names(self, having_columns: list[str] | None = None) -> list[str]:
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
