"""Models as they are kept: a table, and two views beside it."""

from collections.abc import Callable, Sequence

from sqlnb.engines.base import Engine
from sqlnb.errors import Error, suggest
from sqlnb.macros import Column
from sqlnb.names import Table

# Every view of ours reads its model through a step of this name.
VIEW_MARK = "nb__priors"


def model_names(engine: Engine) -> list[str]:
    return engine.catalog.table_names(having_columns=engine.macros.model_columns())


def find_model(engine: Engine, name: str) -> Table:
    table = engine.catalog.find(name)
    if not table:
        names = model_names(engine)
        hint = suggest(name, names) or (f" There are: {', '.join(names)}." if names else "")
        raise Error(f"There is no model named {name!r}.{hint}")
    engine.macros.check_model_columns(engine.macros.columns(engine.sql_name(table)), name)
    return table


def is_model(engine: Engine, table: Table) -> bool:
    return engine.macros.is_model_layout(engine.macros.columns(engine.sql_name(table)))


def place_for_model(engine: Engine, name: str) -> Table:
    """Where a model of this name goes, if neither it nor its views would replace anything else."""
    engine.check_writable()
    table = engine.catalog.place(name)
    if table.exists and (table.is_view or not is_model(engine, table)):
        raise Error(f"{name!r} already exists and is not a model table. Choose another name.")
    for view in _views(engine, table):
        if view.exists and not _is_ours(engine, view):
            raise Error(
                f"The model {name!r} needs a view named {view.name!r}, but that name belongs to"
                " something else. Choose another name."
            )
    return table


def save(engine: Engine, name: str, place: Table, rows: str) -> Table:
    """Stores the scratch `rows` as the model `name`, whole or not at all."""
    with engine.saving, engine.transaction(place):
        table = place_for_model(engine, name)
        name_in_view = engine.name_in_view(table)
        by = engine.macros.segmented_by(engine.macros.columns(rows))
        views = {view: query(name_in_view, by) for view, query in _views(engine, table).items()}
        engine.store_model(table, rows, views)
    return table


def drop(engine: Engine, name: str) -> None:
    engine.check_writable()
    table = find_model(engine, name)
    with engine.transaction(table):
        for view in _views(engine, table):
            if view.exists and _is_ours(engine, view):
                engine.drop(view)
        engine.drop(table)


def _views(engine: Engine, table: Table) -> dict[Table, Callable[[str, Sequence[Column]], str]]:
    """Where each view goes, and the macro that writes it."""
    return {
        engine.catalog.beside(table, f"{table.name}_priors"): engine.macros.prior_view,
        engine.catalog.beside(table, f"{table.name}_conditionals"): engine.macros.conditional_view,
    }


def _is_ours(engine: Engine, view: Table) -> bool:
    return bool(view.is_view) and VIEW_MARK in engine.catalog.view_text(view)
