"""Writes a scoring query that stands alone, for the model's engine or another."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NoReturn

from sqlnb.errors import Error, suggest
from sqlnb.macros import Macros
from sqlnb.snapshot import Snapshot

DIALECTS = ("duckdb", "postgres", "spark")
# What a column of each form would be in each of those. Any other would be text.
TYPES = {
    "text": ("VARCHAR", "text", "string"),
    "integer": ("BIGINT", "bigint", "bigint"),
    "float": ("DOUBLE", "double precision", "double"),
    "decimal": ("DECIMAL(38,{scale})", "numeric", "decimal(38,{scale})"),
    "boolean": ("BOOLEAN", "boolean", "boolean"),
    "uuid": ("UUID", "uuid", "string"),
    "date": ("DATE", "date", "date"),
    "timestamp": ("TIMESTAMP", "timestamp without time zone", "timestamp_ntz"),
    "zoned": ("TIMESTAMP WITH TIME ZONE", "timestamp with time zone", "timestamp_ltz"),
    "time": ("TIME", "time without time zone", "time"),
    "interval": ("INTERVAL", "interval", "interval day to second"),
    "list": ("VARCHAR[]", "text[]", "array<string>"),
    "map": ("MAP(VARCHAR, DOUBLE)", "jsonb", "map<string,double>"),
    "json": ("MAP(VARCHAR, DOUBLE)", "jsonb", "map<string,double>"),
    "struct": ("STRUCT", "jsonb", "struct<>"),
}


class _OtherDialect:
    """An engine that can be written for, and not asked."""

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect
        self.macros = Macros(self)

    def rows(self, query: str) -> NoReturn:
        raise AssertionError("exporting must not query the other engine")

    def column(self, column: Mapping[str, Any], scale: int = 1) -> dict[str, Any]:
        """The column as this engine would hold it."""
        types = TYPES.get(column["form"], TYPES["text"])
        spelled = types[DIALECTS.index(self.dialect)].format(scale=scale)
        sql = self.macros.quoted(column["name"])
        return {**column, "sql": sql, "type": spelled, "form": self.macros.form(spelled)}


def to_sql(snapshot: Snapshot, source: str, dialect: str | None, output: Mapping[str, Any]) -> str:
    engine, description = snapshot.engine, snapshot.description
    by, class_type = description["by"], description["class_column"]["type"]
    plan = description | {"class_type": class_type} if by else snapshot.plan
    dialect = (
        engine.dialect if dialect is None else "postgres" if dialect == "postgresql" else dialect
    )
    if dialect not in DIALECTS:
        raise Error(f"dialect must be one of {', '.join(DIALECTS)}, not {dialect!r}.")
    table = engine.catalog.find(source) if isinstance(source, str) else None
    if not table:
        raise Error(
            "The SQL needs the name of a table or view in the model's database. An empty one with"
            f" the same columns will do.{suggest(str(source), engine.catalog.table_names())}"
        )
    readable = engine.macros.granted(engine.sql_name(table))["sql"]
    macros, columns = engine.exporting_macros, engine.macros.columns(readable)
    if dialect != engine.dialect:
        other = _OtherDialect(dialect)
        macros = other.macros
        inputs = engine.macros.feature_columns(plan["features"], columns, readable)
        inputs += engine.macros.by_inputs(by, columns, readable)
        columns = {name: other.column(column) for name, column in columns.items()}
        for empty in (column for column in inputs if column.get("is_empty")):
            columns[empty["name"]]["family"] = "null"
        plan = plan | _classes_in(other, description)
    elif class_type.startswith("ENUM("):
        # The type would spell out members that are no class, such as one that was forgotten.
        [(members,)] = engine.rows(f"select len(enum_range(null::{class_type}))")
        if members > len(plan["classes"]):
            plan = plan | {"class_type": macros.type_name("text")}
    rows: dict[str, Any] = {
        "sql": ".".join(map(macros.quoted, engine.catalog.written_parts(source)))
    }
    if dialect == engine.dialect:
        rows["sql"] = macros.granted(rows["sql"])["sql"]
    rows["columns"] = columns
    snapshot.explain_threshold(output)
    if by:
        exported = engine.macros.exported_terms(snapshot.table)
        return macros.exported_predict(exported, plan, rows, **output).strip()
    terms = snapshot.registered_terms()
    if terms:
        terms = macros.constant_rows(*engine.macros.fetched_terms(plan, terms))
    return macros.wide_predict(plan, rows, terms, **output).strip()


def _classes_in(other: _OtherDialect, description: Mapping[str, Any]) -> dict[str, Any]:
    column, classes = description["class_column"], description["classes"]
    scale = max(len(known["text"].partition(".")[2]) for known in classes)
    if column["form"] == "integer" and any(abs(int(known["key"])) >= 2**63 for known in classes):
        column = column | {"form": "decimal"}
    if column["form"] == "zoned":
        # An engine's own text may leave out the zone. A key is in UTC, and leaves out midnight.
        moments = (datetime.fromisoformat(known["key"]).replace(tzinfo=UTC) for known in classes)
        classes = [known | {"text": str(at)} for known, at in zip(classes, moments, strict=True)]
    return {"classes": classes, "class_type": other.column(column, scale)["type"]}
