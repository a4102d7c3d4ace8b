"""Stores a result as a table."""

from sqlnb import store
from sqlnb.engines.base import Engine, Result
from sqlnb.errors import Error
from sqlnb.files.writer import known_ending
from sqlnb.names import Table


def place_for_result(engine: Engine, into: str | None, replace: bool, append: bool) -> Table | None:
    """Where the result goes, checked before any work is done."""
    if replace and append:
        raise Error("Choose either replace or append.")
    if into is None:
        if replace or append:
            raise Error(
                f"Name the table to {'replace' if replace else 'append to'}, with into (--into)."
            )
        return None
    engine.check_writable()
    try:
        table = engine.catalog.place(into)
    except Error:
        if not known_ending(str(into)):
            raise
        raise Error(
            f"into takes a table's name, and {into!r} looks like a file's. To write a file, use"
            " --output, or in Python save the result."
        ) from None
    if table.is_view or (table.exists and store.is_model(engine, table)):
        kind = "view" if table.is_view else "model"
        raise Error(f"{into!r} is a {kind}, so results cannot go there. Choose another name.")
    if table.exists and not (replace or append):
        raise Error(f"The table {into!r} already exists. Choose replace or append, or a new name.")
    return table


def write_result(engine: Engine[Result], query: str, table: Table, append: bool) -> Result:
    if append and table.exists:
        engine.append(table, query, _matched_columns(engine, query, table))
    else:
        engine.create("table", table, query, replace=table.exists)
    return engine.whole_table(table)


def _matched_columns(engine: Engine, query: str, table: Table) -> dict[str, str]:
    """An insert would leave a forgotten column NULL, and round a value to fit its column."""
    theirs, ours = (
        {name.lower(): column for name, column in engine.macros.columns(relation).items()}
        for relation in (engine.sql_name(table), f"({query}) as nb__added")
    )
    for name in {name.lower() for name in engine.catalog.self_filling(table)} - ours.keys():
        del theirs[name]
    if odd := sorted(theirs.keys() ^ ours.keys()):
        raise Error(
            f"Cannot append to {table.name!r}: only one of it and the result has the column"
            f" {odd[0]!r}. Match them with keep and probabilities."
        )
    for name, column in ours.items():
        if theirs[name]["form"] == "integer" and column["form"] in ("float", "decimal"):
            raise Error(
                f"Cannot append to {table.name!r}: its column {name!r} holds whole numbers, and"
                f" the result's is {column['type']}. Cast one to match the other."
            )
    return {column["sql"]: ours[name]["sql"] for name, column in theirs.items()}
