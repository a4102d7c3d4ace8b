"""Adds a result to a table. An insert would leave a forgotten column NULL, and round a value to fit
its column."""

import re

from sqlnb.engines.base import Engine
from sqlnb.errors import Error
from sqlnb.macros import Column, Macros
from sqlnb.names import Table

# Their values are compared as text, since not every engine can compare them as they are.
NESTED = ("map", "struct", "json", "other")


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
            cells[target["sql"]] = _cast(macros, ours[name]["sql"], ours[name], target)
    if converted:
        _refuse_losses(engine, rows, converted, table)
    engine.append(table, f"select * from {rows}", cells)


def _refuse_losses(
    engine: Engine, rows: str, converted: list[tuple[Column, Column]], table: Table
) -> None:
    macros = engine.macros
    examples = (
        f"min(case when {_is_changed(macros, source, target)}"
        f" then {macros.as_text(source['sql'])} end)"
        for source, target in converted
    )
    [found] = engine.rows(f"select {', '.join(examples)} from {rows}")
    for (source, target), example in zip(converted, found, strict=True):
        if example is not None:
            raise Error(
                f"Cannot append to {table.name!r}: its column {target['name']!r} is"
                f" {target['type']}, which cannot hold {example[:60]!r}. Make that column"
                f" {source['type']}."
            )


def _is_changed(macros: Macros, source: Column, target: Column) -> str:
    """The condition that a value would not come back from the target as it went in."""
    given = source["sql"]
    stored = _cast(macros, given, source, target)
    if target["family"] == "text" and target["form"] != "uuid":
        pairs = [(macros.key(given, "text"), macros.key(stored, "text"))]
    elif source["family"] == "text" and target["family"] != "list":
        # A file's kept cells are text, in which 1.5 and 1.50 are one number.
        read = macros.as_type_or_null
        pairs = [
            (read(given, wide), read(macros.as_text(stored), wide))
            for wide in _widest_types(macros, target)
        ]
    else:
        back = _cast(macros, stored, target, source)
        is_nested = source["form"] in NESTED
        pairs = [(macros.as_text(given), macros.as_text(back)) if is_nested else (given, back)]
    changes = [f"{before} is distinct from {after}" for before, after in pairs]
    if (source["family"], target["family"]) == ("text", "number"):
        # A code, such as 007.
        changes.append(macros.matches(macros.as_text(given), "^0[0-9]"))
    # Spark's casts ignore a length, and match a struct's fields by position.
    if longest := re.fullmatch(r"varchar\((\d+)\)", target["type"]):
        changes.append(f"length({macros.as_text(given)}) > {longest[1]}")
    if source["family"] == target["family"] == "list" and _fields(source) != _fields(target):
        changes.append("true")
    return f"{given} is not null and ({' or '.join([f'{stored} is null', *changes])})"


def _fields(column: Column) -> list[str]:
    return re.findall(r"[<,](\w+):", column["type"].lower())


def _widest_types(macros: Macros, target: Column) -> list[str]:
    """Those in which to read a text, so as to see all that the target might drop of it."""
    if target["family"] == "number":
        return [macros.type_name("real"), "decimal(38, 12)"]
    if target["form"] in ("zoned", "time"):
        return [re.sub(r"\(\d\)", "", target["type"])]
    return ["timestamp"] if target["form"] in ("date", "timestamp") else []


def _cast(macros: Macros, cell: str, source: Column, target: Column) -> str:
    # Direct casts between these two drop or invent digits.
    is_spelled = {source["form"], target["form"]} == {"float", "decimal"}
    return macros.as_type_or_null(macros.as_text(cell) if is_spelled else cell, target["type"])
