"""Finds tables and views in PostgreSQL's catalog, as SQL would."""

from collections.abc import Callable
from typing import Any

from sqlnb.engines.catalog import Catalog
from sqlnb.errors import Error
from sqlnb.macros import Macros
from sqlnb.names import Table, join_name

# Whatever is not a plain or partitioned table counts as a view: it cannot be written to.
_RELATIONS = """(
    select c.oid, cast(nspname as text) as schema, cast(relname as text) as name,
        relkind not in ('r', 'p') as is_view, pg_table_is_visible(c.oid) as is_visible
    from pg_class as c join pg_namespace as n on n.oid = relnamespace
    where relkind in ('r', 'p', 'v', 'm', 'f') and not pg_is_other_temp_schema(n.oid)
) as relations"""


class PostgresCatalog(Catalog):
    """A name is first taken as it is spelled, and then in lower case, as if it had no quotes."""

    def __init__(self, rows: Callable[[str], list[tuple[Any, ...]]], macros: Macros) -> None:
        self._rows = rows
        self._macros = macros

    def table_names(self, having_columns: list[str] | None = None) -> list[str]:
        wanted = having_columns or []
        found = self._rows(f"""
            select is_visible, schema, name from {_RELATIONS}
            where schema not in ('pg_catalog', 'information_schema')
                and not starts_with(name, 'nb__') and has_any_column_privilege(oid, 'select')
                and {len(wanted)} = (
                    select count(*) from pg_attribute
                    where attrelid = oid and attname in ({self._macros.literals(wanted or [""])})
                )
        """)
        return sorted(join_name(parts[1:] if is_visible else parts) for is_visible, *parts in found)

    def view_text(self, view: Table) -> str:
        [(text,)] = self._rows(f"select pg_get_viewdef({self.oid(view)})")
        return str(text)

    def self_filling(self, table: Table) -> list[str]:
        found = self._rows(f"""
            select attname from pg_attribute
            where attrelid = {self.oid(table)} and (atthasdef or attidentity <> '')
        """)
        return [name for (name,) in found]

    def declared_types(self, table: Table) -> dict[str, str]:
        found = self._rows(f"""
            select attname, format_type(atttypid, atttypmod)
            from pg_attribute join pg_type on pg_type.oid = atttypid
            where attrelid = {self.oid(table)} and (atttypmod >= 0 or typtype = 'd')
        """)
        return dict(found)

    def oid(self, table: Table) -> str:
        """SQL for the table's number in the catalog, which is NULL if there is none."""
        return f"to_regclass({self._macros.literal(self.sql_name(table))})"

    def sql_name(self, table: Table) -> str:
        return f"{self._macros.quoted(table.schema)}.{self._macros.quoted(table.name)}"

    def grants(self, table: Table) -> list[str]:
        """Statements that give a new table of this name the privileges of the present one."""
        name = self.sql_name(table)
        return [
            f"grant {privilege} on {name} to {role}{' with grant option' if may_grant else ''}"
            for privilege, may_grant, role, _ in self._privileges(table)
        ]

    def revocations(self, table: Table) -> list[str]:
        """Statements that take from a new table what default privileges have granted on it."""
        roles = {role for _, _, role, is_owner in self._privileges(table) if not is_owner}
        return [f"revoke all on {self.sql_name(table)} from {role}" for role in roles]

    def _privileges(self, table: Table) -> list[tuple[Any, ...]]:
        return self._rows(f"""
            select privilege_type, is_grantable,
                case grantee when 0 then 'public' else cast(cast(grantee as regrole) as text) end,
                grantee = relowner
            from pg_class, aclexplode(relacl)
            where oid = {self.oid(table)}
        """)

    def irreplaceable(self, table: Table) -> str | None:
        """Why a new table could not take this one's place, if there is a reason."""
        [(reason,)] = self._rows(f"""
            select case
                when relrowsecurity or oid in (select polrelid from pg_policy)
                    then 'it has row-level security'
                when relkind = 'p'
                    or oid in (select unnest(array[inhrelid, inhparent]) from pg_inherits)
                    then 'it is, or has, a partition or a child table'
                when oid in (select tgrelid from pg_trigger where not tgisinternal)
                    then 'it has a trigger'
                when oid in (select prrelid from pg_publication_rel) then 'it is in a publication'
            end
            from pg_class where oid = {self.oid(table)}
        """)
        return str(reason) if reason else None

    def has_attachments(self, table: Table) -> bool:
        """Whether more than its own grants would be lost with the table, such as an index."""
        [(found,)] = self._rows(f"""
            select (tableoid, oid) in (
                select refclassid, refobjid from pg_depend where deptype <> 'i'
                union all select classoid, objoid from pg_description
            ) or reloptions is not null or exists (
                select from pg_attribute
                where attrelid = pg_class.oid and attnum > 0 and (attacl is not null or attnotnull)
            )
            from pg_class where oid = {self.oid(table)}
        """)
        return bool(found)

    def _find(self, qualifiers: list[str], name: str) -> Table | None:
        place = self._schema(qualifiers) if qualifiers else None
        if qualifiers and not place:
            return None
        spellings = self._macros.literals([name, name.lower()])
        # The first test can use an index, but cuts a long name short.
        found = self._rows(f"""
            select current_database(), schema, name, is_view from {_RELATIONS}
            where oid in (select oid from pg_class where relname in ({spellings}))
                and name in ({spellings})
                and {f"schema = {self._macros.literal(place[1])}" if place else "is_visible"}
        """)
        found.sort(key=lambda row: row[2] != name)
        return Table(*found[0]) if found else None

    def _schema(self, qualifiers: list[str]) -> tuple[str, str] | None:
        if any("\0" in qualifier for qualifier in qualifiers):
            return None
        spellings = [self._macros.literals([name, name.lower()]) for name in qualifiers]
        found = self._rows(f"""
            select current_database(), nspname from pg_namespace
            where cast(nspname as text) in ({spellings[-1] if spellings else "current_schema()"})
                and {f"current_database() in ({spellings[0]})" if spellings[1:] else "true"}
        """)
        found.sort(key=lambda row: [row[1]] != qualifiers[-1:])
        return (found[0][0], found[0][1]) if found else None

    def _new(self, catalog: str, schema: str, name: str) -> Table:
        if self._macros.name_as_kept(name) != name:
            raise Error(
                f"PostgreSQL would cut the name {name!r} short at 63 bytes. Choose a shorter one."
            )
        return Table(catalog, schema, name)
