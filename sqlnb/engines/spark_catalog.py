"""Finds tables and views in Spark's catalogs, as its SQL would."""

import re
from collections.abc import Callable

from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import SparkSession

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
        # Only the current schema's: a metastore may hold thousands, and each costs a round trip.
        names = [row.tableName for row in self._session.sql("show tables").collect()]
        return sorted({join_name([name]) for name in names if self._has(name, having_columns)})

    def view_text(self, view: Table) -> str:
        about = self._session.sql(f"describe extended {self.sql_name(*view.parts)}").collect()
        return "".join(row.data_type for row in about if row.col_name == "View Text")

    def _has(self, name: str, columns: list[str] | None) -> bool:
        try:
            return not columns or set(columns) <= set(self._session.table(self.path(name)).columns)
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
