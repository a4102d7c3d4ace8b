"""Finds tables and views in Spark's catalogs, as its SQL would."""

import re
from collections.abc import Callable

from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import Row, SparkSession

from sqlnb.engines.catalog import Catalog
from sqlnb.errors import Error
from sqlnb.names import Table, join_name

BUILT_IN = "spark_catalog"


class SparkCatalog(Catalog):
    """A temporary view has '' for its catalog and schema."""

    def __init__(self, session: SparkSession, quoted: Callable[[str], str]) -> None:
        self._session = session
        self._quoted = quoted

    def path(self, *parts: str) -> str:
        """A name as Spark's Python methods take it."""
        return ".".join("`" + part.replace("`", "``") + "`" for part in parts if part)

    def sql_name(self, *parts: str) -> str:
        return ".".join(self._quoted(part) for part in parts if part)

    def table_names(self, having_columns: list[str] | None = None) -> list[str]:
        current = self._session.catalog.currentDatabase()
        # A hint at a misspelt source is not worth a visit to every schema.
        schemas = self._session.catalog.listDatabases() if having_columns else []
        names = {
            join_name([name] if schema in ("", current) else [schema, name])
            for listed in {current, *(schema.name for schema in schemas)}
            for schema, name, _ in self._rows(f"show tables in {self.sql_name(listed)}")
            if not having_columns or self._has(self.sql_name(schema, name), having_columns)
        }
        return sorted(names)

    def view_text(self, view: Table) -> str:
        about = self._rows(f"describe extended {self.sql_name(*view.parts)}")
        return "".join(row.data_type for row in about if row.col_name == "View Text")

    def format_to_replace(self, table: Table) -> str | None:
        """A table's file format. Refuses one whose layout a new table of its name would lose."""
        described = self._rows(f"describe extended {self.sql_name(*table.parts)}")
        about = {row.col_name: row.data_type for row in described}
        is_laid_out = "# Partition Information" in about or "Num Buckets" in about
        if is_laid_out or about.get("Type") == "EXTERNAL":
            raise Error(
                f"{table.name!r} is external, partitioned or bucketed, and replacing it would lose"
                " that. Choose another name, or write the DataFrame yourself."
            )
        return about.get("Provider")

    def _rows(self, statement: str) -> list[Row]:
        return self._session.sql(statement).collect()

    def _has(self, table: str, columns: list[str]) -> bool:
        try:
            # Unlike opening a view, this does not analyse its query, which can take seconds.
            return set(columns) <= {row.col_name for row in self._rows(f"describe table {table}")}
        except PySparkException:
            # Someone else's broken view must not hide the models.
            return False

    def _find(self, qualifiers: list[str], name: str) -> Table | None:
        catalog, path = self._session.catalog, self.path(*qualifiers, name)
        try:
            if not catalog.tableExists(path):
                return None
            found = catalog.getTable(path)
        except AnalysisException:
            # No table could have this name. It may be a file's.
            return None
        is_view = found.isTemporary or found.tableType == "VIEW"
        return Table(found.catalog or "", ".".join(found.namespace or []), found.name, is_view)

    def _schema(self, qualifiers: list[str]) -> tuple[str, str] | None:
        catalog = self._session.catalog
        if not qualifiers:
            return catalog.currentCatalog(), catalog.currentDatabase()
        try:
            found = catalog.getDatabase(self.path(*qualifiers))
        except AnalysisException:
            return None
        return found.catalog or catalog.currentCatalog(), found.name

    def _new(self, catalog: str, schema: str, name: str) -> Table:
        if catalog == BUILT_IN and not re.fullmatch(r"\w+", name, re.ASCII):
            raise Error(f"Spark cannot name a table {name!r}. Use only a to z, digits and _.")
        return Table(catalog, schema, name)
