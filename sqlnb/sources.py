"""Turns whatever holds a user's rows into something that SQL can select from."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import duckdb

from sqlnb import files, frames
from sqlnb.engines.duckdb import DuckDBEngine, Relation
from sqlnb.errors import Error, suggest


@dataclass(frozen=True)
class Source:
    sql: str
    is_table: bool = False
    # Whether a result must keep the order of these rows.
    ordered: bool = True
    # Whether reading one column at a time costs no more than reading them together.
    is_columnar: bool = False


def open_source(
    engine: DuckDBEngine,
    source: object,
    options: Mapping[str, Any],
    known: Callable[[], Mapping[str, files.Known]],
    scoring: bool,
) -> Source:
    """The source, for the length of one call. `known` says what a file's columns mean."""
    if isinstance(source, str | os.PathLike):
        path = os.fspath(source)
        table = engine.catalog.find(source) if isinstance(source, str) else None
        paths = files.matching_files(path)
        if table and paths:
            raise Error(
                f"{path!r} names both a table and a file. Write './{path}' for the file, or"
                " give the table's schema."
            )
        if paths:
            sql = files.read_files(
                engine.connection,
                path,
                files.FileOptions(**options),  # type: ignore[typeddict-item]
                known(),
                scoring,
                engine.scratch_name,
            )
            return Source(sql, is_columnar=True)
        if not table:
            hint = suggest(path, engine.catalog.table_names())
            if path.lower().split()[:1] in (["select"], ["with"], ["from"]):
                hint = " A string is never SQL: pass db.sql(query) instead."
            raise Error(f"There is no table, view or file named {path!r}.{hint}")
        _refuse_file_options(options)
        is_table = not table.is_view
        return Source(engine.sql_name(table), is_table, ordered=False, is_columnar=is_table)

    _refuse_file_options(options)
    if isinstance(source, Relation):
        try:
            # Unlike a query, this fails without aborting a transaction.
            source.project("1").union(engine.connection.sql("select 1"))
            return Source(engine.lend("nb__frame", source))
        except duckdb.InvalidInputException:
            # It belongs to another connection.
            frame: object = source.__arrow_c_stream__()
    else:
        frame = frames.readable(source)
    name = engine.lend("nb__frame", frame)
    if frames.can_be_read_twice(frame):
        return Source(name)
    return Source(engine.staged(f"from {name}"), is_table=True, is_columnar=True)


def columnar(engine: DuckDBEngine, source: Source, needed: Callable[[str], bool]) -> str:
    """The source's rows where counting can scan them many times, cheaply and with one result.

    Columns that are not needed keep their names, so that options can still mention them.
    """
    if source.is_columnar:
        return source.sql
    columns = engine.macros.columns(source.sql).values()
    selected = [
        column["sql"] if needed(column["name"]) else f"null as {column['sql']}"
        for column in columns
    ]
    return engine.staged(f"select {', '.join(selected)} from {source.sql}")


def split_file_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that say how to read a file, and the others."""
    given = {name: option for name, option in options.items() if option is not None}
    reading = {name: given.pop(name) for name in files.FileOptions.__annotations__ if name in given}
    return reading, given


def _refuse_file_options(options: Mapping[str, Any]) -> None:
    for name in options:
        raise Error(f"{name} says how to read a file, and this source is not one.")
