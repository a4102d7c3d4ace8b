"""Brings rows from any engine into a DuckDB in this process: a model to move, or a result to
write out."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlnb.engines.base import Engine
from sqlnb.engines.duckdb.engine import DuckDBEngine, Relation
from sqlnb.engines.duckdb.statements import path_literal

# Forms whose types go by names that DuckDB knows, and whose text it reads exactly.
SPELLED_ALIKE = ("integer", "float", "boolean", "uuid")
WIDEST_DECIMAL = 38
LONGEST_LINE = 2**26


@contextmanager
def downloaded(engine: Engine, source: str, local: DuckDBEngine) -> Iterator[Relation]:
    """The rows of `source`, in order. A type that DuckDB may not have arrives as text."""
    columns = list(engine.macros.columns(source).values())
    cells = ", ".join(_cell(engine, column) for column in columns)
    as_texts = {f"c{at}": "varchar" for at in range(len(columns))}
    with tempfile.TemporaryDirectory(prefix="sqlnb-") as folder:
        file = Path(folder, "rows.csv")
        with file.open("wb") as stream:
            engine.write_csv(f"select {cells} from {source}", stream)
        texts = f"""read_csv(
            {path_literal(file)}, columns = {as_texts},
            auto_detect = false, header = false, quote = '"', escape = '"', new_line = '\\n',
            allow_quoted_nulls = false, parallel = false,
            max_line_size = {min(file.stat().st_size + 1024, LONGEST_LINE)}
        )"""
        typed = ", ".join(
            f"{_typed(local, texts, f'c{at}', column)} as {local.macros.quoted(column['name'])}"
            for at, column in enumerate(columns)
        )
        yield local.relation(f"select {typed} from {texts}")


@contextmanager
def model_rows(engine: Engine, table: str) -> Iterator[Relation]:
    """A copy of a model that no longer needs its engine."""
    with DuckDBEngine.private() as local:
        if isinstance(engine, DuckDBEngine):
            yield local.relation(f"from {local.uploaded(engine.held(f'from {table}'))}")
        else:
            with downloaded(engine, table, local) as rows:
                yield rows


def _cell(engine: Engine, column: Mapping[str, Any]) -> str:
    sql, form = column["sql"], column["form"]
    text = engine.macros.as_text(sql)
    if column["family"] in ("date", "timestamp"):
        # A key does not depend on a session's settings, but infinity has none.
        return f"coalesce({engine.macros.key(sql, form)}, {text})"
    return str(sql) if form in ("integer", "float", "interval") else text


def _typed(local: DuckDBEngine, texts: str, cell: str, column: Mapping[str, Any]) -> str:
    form = column["form"]
    if column["family"] in ("date", "timestamp"):
        moment = rf"regexp_replace({cell}, '^(\S+)(.*) BC$', '\1 (BC)\2')"
        if form == "zoned":
            return f"timezone('UTC', cast({moment} as timestamp))"
        return f"cast({moment} as {form})"
    if form == "interval":
        return f"cast(translate({cell}, ',+', '') as interval)"
    if form == "time":
        return f"cast({cell} as time)"
    if form in SPELLED_ALIKE or (form == "decimal" and re.search(r"\d", column["type"])):
        return f"cast({cell} as {column['type']})"
    if form == "decimal":
        # With no declared scale, the cells say which one they need.
        [(whole, scale, are_finite)] = local.rows(f"""
            select coalesce(max(length(split_part({cell}, '.', 1))), 0),
                coalesce(max(length(split_part({cell}, '.', 2))), 0),
                coalesce(bool_and(isfinite(cast({cell} as double))), true)
            from {texts}
        """)
        if are_finite and whole + scale <= WIDEST_DECIMAL:
            return f"cast({cell} as decimal({WIDEST_DECIMAL}, {scale}))"
    return cell
