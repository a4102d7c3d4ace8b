"""Adds a result to a table. An insert would leave a forgotten column NULL, and round a value to fit
its column."""

from sqlnb.engines.base import Engine
from sqlnb.errors import Error
from sqlnb.names import Table


def append_rows(engine: Engine, rows: str, table: Table) -> None:
    macros = engine.macros
    theirs, ours = (
        {name.lower(): column for name, column in macros.columns(relation).items()}
        for relation in (engine.sql_name(table), rows)
    )
    for name in {name.lower() for name in engine.catalog.self_filling(table)} - ours.keys():
        del theirs[name]
    if odd := sorted(theirs.keys() ^ ours.keys()):
        raise Error(
            f"Cannot append to {table.name!r}: only one of it and the result has the column"
            f" {odd[0]!r}. Match them with keep and probabilities."
        )
    declared = engine.catalog.declared_types(table)
    cells = {column["sql"]: ours[name]["sql"] for name, column in theirs.items()}
    converted = []
    for name, column in theirs.items():
        target = column | {"type": declared.get(column["name"], column["type"])}
        if target["type"] != ours[name]["type"] and ours[name]["form"] != "null":
            converted.append((ours[name], target))
            cells[target["sql"]] = macros.converted(ours[name]["sql"], ours[name], target)
    if converted:
        macros.refuse_losses(rows, converted, table.name)
    engine.append(table, f"select * from {rows}", cells)
