"""Finds tables and views by the names that users write, as the engine's SQL would."""

from abc import ABC, abstractmethod

from sqlnb.errors import Error
from sqlnb.names import Table, join_name, split_name


class Catalog(ABC):
    def written_parts(self, name: str) -> list[str]:
        """Only the parts of a table's name that the user gave, for SQL that runs elsewhere."""
        parts = [name] if self._found([name]) else split_name(name)
        table = self._found(parts)
        # Once quoted, they must be spelled as they are stored.
        stored = {part.lower(): part for part in table.parts} if table else {}
        return [stored.get(part.lower(), part) for part in parts]

    def find(self, name: str) -> Table | None:
        """The table or view that SQL would take this name for."""
        split = split_name(name)
        for parts in ([name], split) if "." in name else (split,):
            if table := self._found(parts):
                return table
        return None

    def place(self, name: str) -> Table:
        """Where something of this name is, or else would be created."""
        *qualifiers, last = split_name(name)
        if table := self.find(name):
            return table
        schema = self._schema(qualifiers) if last and len(qualifiers) <= 2 else None
        if not schema:
            raise Error(
                f"{name!r} is in no schema that exists. Create the schema first, or, if the dot"
                f" is part of the name, write {join_name([name])}."
            )
        return self._new(*schema, last)

    def beside(self, table: Table, name: str) -> Table:
        """Whatever has this name in the table's schema."""
        found = self._found([table.catalog, table.schema, name])
        return found or self._new(table.catalog, table.schema, name)

    def self_filling(self, table: Table) -> list[str]:
        """The columns that an append may leave out, because the engine fills them in."""
        return []

    def declared_types(self, table: Table) -> dict[str, str]:
        """Columns' types with their lengths and precisions, where a query's types lack those."""
        return {}

    @abstractmethod
    def table_names(self, having_columns: list[str] | None = None) -> list[str]:
        """Sorted names that `find` accepts, of the tables and views that have these columns."""

    @abstractmethod
    def view_text(self, view: Table) -> str: ...

    @abstractmethod
    def _find(self, qualifiers: list[str], name: str) -> Table | None:
        """`qualifiers` is nothing, a schema, or a catalog and a schema."""

    @abstractmethod
    def _schema(self, qualifiers: list[str]) -> tuple[str, str] | None:
        """The catalog and schema that `qualifiers` name or, with none, the current ones."""

    def _new(self, catalog: str, schema: str, name: str) -> Table:
        """A place that is free. An engine that restricts names refuses them here."""
        return Table(catalog, schema, name)

    def _found(self, parts: list[str]) -> Table | None:
        *qualifiers, last = parts
        if not last or "\0" in last or len(qualifiers) > 2:
            return None
        return self._find(qualifiers, last)
