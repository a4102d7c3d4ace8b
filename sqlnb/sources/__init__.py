"""Turns whatever holds a user's rows into something that SQL can select from."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

from sqlnb import files
from sqlnb.addresses import is_remote
from sqlnb.engines.base import Engine
from sqlnb.engines.duckdb import codes, locks
from sqlnb.engines.duckdb.engine import DuckDBEngine, Relation
from sqlnb.errors import Error, suggest
from sqlnb.macros import Macros
from sqlnb.sources import frames


@dataclass(frozen=True)
class Source:
    sql: str
    is_table: bool = False
    # Whether a result must keep the order of these rows.
    ordered: bool = True
    # Whether reading one column at a time costs no more than reading them together.
    is_columnar: bool = False
    # Whether each reading runs a query of the user's.
    is_computed: bool = False
    # The table's columns that this user may not read, which `sql` leaves out.
    withheld: Sequence[str] = ()


def open_source(
    engine: Engine,
    source: object,
    options: Mapping[str, Any],
    known: Callable[[], Mapping[str, files.Known]],
    scoring: bool,
) -> Source:
    """The source, for the length of one call. `known` says what a file's columns mean."""
    if isinstance(source, Source):
        return source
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
            locks.check_not_in_use(paths)
            with _reader(engine) as local:
                sql = files.read_files(
                    local.connection,
                    path,
                    files.FileOptions(**options),  # type: ignore[typeddict-item]
                    known() if local is engine else _with_constant_values(engine, known()),
                    scoring,
                    local.scratch_name,
                )
                return _delivered(engine, local, Source(sql, is_columnar=True))
        if not table and is_remote(path):
            # It may hold a password, so it is not repeated.
            raise Error("A URL is not a source. Give a table's name or a file's path.")
        if not table:
            hint = suggest(path, engine.catalog.table_names())
            if path.lower().split()[:1] in (["select"], ["with"], ["from"]):
                hint = " A string is never SQL: pass db.sql(query) instead."
            raise Error(f"There is no table, view or file named {path!r}.{hint}")
        _refuse_file_options(options)
        name = engine.sql_name(table)
        granted = Source(**engine.macros.granted(name), ordered=False)
        if table.is_view:
            return replace(granted, is_computed=True)
        return replace(granted, is_table=granted.sql == name, is_columnar=True)

    _refuse_file_options(options)
    if own := engine.own_rows(source):
        return Source(own, is_computed=True)
    if type(source).__module__.startswith(("pyspark.", "sqlnb.engines.")):
        raise Error(
            "These rows are in another engine. Use a model there (see copy_to), or fetch them"
            " first, with df() or toArrow()."
        )
    if isinstance(source, Relation):
        return Source(engine.uploaded(source), is_table=True, is_columnar=True)
    frame = frames.readable(source)
    if isinstance(engine, DuckDBEngine) and codes.suits(frame):
        wanted = [name for name, column in known().items() if column.values] if scoring else None
        frame, meanings = codes.coded(frame, wanted)
        engine.codes.update(meanings)
        engine.register("nb__texts", codes.texts(meanings))
        return Source(engine.register("nb__frame", frame), is_columnar=True)
    with _reader(engine) as local:
        rows = Source(local.register("nb__frame", frame))
        if not frames.can_be_read_twice(frame):
            rows = Source(local.staged(f"from {rows.sql}"), is_table=True, is_columnar=True)
        return _delivered(engine, local, rows)


def is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and bool(files.matching_files(os.fspath(source)))


def _reader(engine: Engine) -> AbstractContextManager[DuckDBEngine]:
    """DuckDB reads files and frames for every engine, so that they mean the same on all."""
    return nullcontext(engine) if isinstance(engine, DuckDBEngine) else DuckDBEngine.private()


def _delivered(engine: Engine, local: DuckDBEngine, rows: Source) -> Source:
    if local is engine:
        return rows
    name = engine.uploaded(local.relation(f"from {rows.sql}"))
    return Source(name, is_table=True, is_columnar=True)


def _with_constant_values(
    engine: Engine, known: Mapping[str, files.Known]
) -> dict[str, files.Known]:
    """The reader cannot run a query on a model in another engine."""

    def constants(query: str) -> str:
        return f"select value from {Macros().constant_rows({'value': 'text'}, engine.rows(query))}"

    return {
        name: replace(column, values=constants(column.values)) if column.values else column
        for name, column in known.items()
    }


def columnar(
    engine: Engine, source: Source, needed: Callable[[Mapping[str, Any]], Collection[str]]
) -> Source:
    """The source's rows where counting can scan them many times, cheaply and with one result.

    `needed` names some of its columns. The rest are emptied, so that options can still name them.
    """
    withheld = {name: {"name": name} for name in source.withheld}
    if withheld and (unread := sorted(withheld.keys() - needed(withheld))):
        blanks = ", ".join(f"null as {engine.macros.quoted(name)}" for name in unread)
        source = replace(source, sql=f"(select *, {blanks} from {source.sql}) as nb__named")
    if source.is_columnar:
        return source
    columns = engine.macros.columns(source.sql)
    read = set(needed(columns))
    selected = [
        column["sql"] if name in read else f"null as {column['sql']}"
        for name, column in columns.items()
    ]
    rows = engine.rescannable(f"select {', '.join(selected)} from {source.sql}")
    return Source(rows, is_table=True, is_columnar=True)


def split_file_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that say how to read a file, and the others."""
    given = {name: option for name, option in options.items() if option is not None}
    reading = {name: given.pop(name) for name in files.FileOptions.__annotations__ if name in given}
    return reading, given


def _refuse_file_options(options: Mapping[str, Any]) -> None:
    for name in options:
        raise Error(f"{name} says how to read a file, and this source is not one.")
