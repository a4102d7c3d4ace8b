"""Models as they are kept: a table, two views beside it, and the macros that read them."""

import threading

from sqlnb import stored_macros
from sqlnb.engines.duckdb import DuckDBEngine
from sqlnb.errors import Error, suggest
from sqlnb.macros import literal
from sqlnb.names import Table

VIEWS = ("priors", "conditionals")
# Every view of ours reads its model through a step of this name.
VIEW_MARK = "nb__priors"

# Two connections that installed the macros at once would conflict.
_saving = threading.Lock()


def model_names(engine: DuckDBEngine) -> list[str]:
    return engine.catalog.table_names(having_columns=engine.macros.model_columns())


def find_model(engine: DuckDBEngine, name: str) -> Table:
    table = engine.catalog.find(name)
    if not table:
        names = model_names(engine)
        hint = suggest(name, names) or (f" There are: {', '.join(names)}." if names else "")
        raise Error(f"There is no model named {name!r}.{hint}")
    engine.macros.check_model_columns(engine.macros.columns(engine.sql_name(table)), name)
    return table


def is_model(engine: DuckDBEngine, table: Table) -> bool:
    columns = engine.macros.columns(engine.sql_name(table))
    return list(columns) == list(engine.macros.model_columns())


def place_for_model(engine: DuckDBEngine, name: str) -> Table:
    """Where a model of this name goes, if neither it nor its views would replace anything else."""
    engine.check_writable()
    table = engine.catalog.place(name)
    if table.exists and (table.is_view or not is_model(engine, table)):
        raise Error(f"{name!r} already exists and is not a model table. Choose another name.")
    for view in _views(engine, table).values():
        if view.exists and not _is_ours(engine, view):
            raise Error(
                f"The model {name!r} needs a view named {view.name!r}, but that name belongs to"
                " something else. Choose another name."
            )
    return table


def save(engine: DuckDBEngine, name: str, rows: str) -> Table:
    """Stores the relation `rows` as the model `name`, whole or not at all."""
    with _saving, engine.transaction():
        table = place_for_model(engine, name)
        stamp = stored_macros.install(engine, table.catalog)
        engine.create("table", table, f"from {rows}", replace=True)
        for macro, view in _views(engine, table).items():
            # A bare name resolves beside the view, even once the file is renamed or attached.
            query = getattr(engine.macros, macro)(engine.macros.quoted(table.name))
            engine.create("view", view, query, replace=True)
            if stamp:
                engine.execute(f"comment on view {engine.sql_name(view)} is {literal(stamp)}")
    return table


def drop(engine: DuckDBEngine, name: str) -> None:
    engine.check_writable()
    with engine.transaction():
        table = find_model(engine, name)
        for view in _views(engine, table).values():
            if view.exists and _is_ours(engine, view):
                engine.execute(f"drop view {engine.sql_name(view)}")
        engine.execute(f"drop {'view' if table.is_view else 'table'} {engine.sql_name(table)}")


def _views(engine: DuckDBEngine, table: Table) -> dict[str, Table]:
    return {view: engine.catalog.beside(table, f"{table.name}_{view}") for view in VIEWS}


def _is_ours(engine: DuckDBEngine, view: Table) -> bool:
    return bool(view.is_view) and VIEW_MARK in engine.catalog.view_text(view)
