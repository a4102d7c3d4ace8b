"""Replaces a table or a model, keeping its grants and what depends on it."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from psycopg import errors

from sqlnb.engines.base import Engine
from sqlnb.engines.postgres.catalog import PostgresCatalog
from sqlnb.errors import Error
from sqlnb.names import Table
from sqlnb.rendering import built_on


def replace_table(engine: Engine, catalog: PostgresCatalog, table: Table, query: str) -> None:
    """Only a query that creates a table runs in parallel, so the rows go to a new one first."""
    draft = replace(table, name=f"nb__{uuid.uuid4().hex}")
    old, new = engine.sql_name(table), engine.sql_name(draft)
    engine.execute(built_on(f"create table {new} as {query}", query))
    types, reason = engine.macros.column_types, catalog.irreplaceable(table)
    if (reason or catalog.has_attachments(table)) and types(old) == types(new):
        engine.execute(f"truncate {old}; insert into {old} select * from {new}; drop table {new}")
        return
    refusal = f"Cannot replace {table.name!r} with other columns"
    if reason:
        raise Error(f"{refusal}: {reason}. Choose another name.")
    renaming = f"alter table {new} rename to {engine.macros.quoted(table.name)}"
    swap = [*catalog.revocations(draft), f"drop table {old}", renaming]
    with unless_depended_on(refusal):
        engine.execute("; ".join([*swap, *catalog.grants(table)]))


def store_model(
    engine: Engine,
    catalog: PostgresCatalog,
    model: Table,
    rows: str,
    selected: str,
    views: Mapping[Table, str],
) -> None:
    """Rows are replaced in place: views and grants stay, and readers need not wait.

    `selected` reads `rows`, and brings along any scratch that is no table.
    """
    name = engine.sql_name(model)
    remade: list[Table] = []
    grants = []
    if catalog.beside(model, model.name).exists:
        engine.execute(f"delete from {name}")
        old, new = (engine.macros.columns(table) for table in (name, rows))
        if [*old.values()] != [*new.values()]:
            remade = [view for view in views if view.exists]
            grants = _retype(engine, catalog, model, old, new, remade)
        engine.execute(f"insert into {name} {selected}")
    else:
        # A published table refuses a delete unless its rows have an identity.
        engine.execute(f"create table {name} as {selected}")
        engine.execute(f"alter table {name} replica identity full")
    for view, query in views.items():
        _keep_view(engine, catalog, view, query)
    revocations = [line for view in remade for line in catalog.revocations(view)]
    engine.execute("; ".join([*revocations, *grants, f"analyze {name}"]))


def _retype(
    engine: Engine,
    catalog: PostgresCatalog,
    model: Table,
    old: Mapping[str, Any],
    new: Mapping[str, Any],
    views: Sequence[Table],
) -> list[str]:
    """Drops the views, and gives the grants that their successors need."""
    grants = [grant for view in views for grant in catalog.grants(view)]
    own = engine.macros.model_columns()
    changes = [
        f"alter {new[name]['sql']} type {_declared(new[name])} using null"
        for name in own
        if new[name] != old[name]
    ]
    # The order of the columns in `by` matters, and only adding them again can change it.
    old_by, new_by = ([each[name] for name in each if name not in own] for each in (old, new))
    if old_by != new_by:
        changes += [f"drop {column['sql']}" for column in old_by]
        changes += [f"add {column['sql']} {_declared(column)}" for column in new_by]
    with unless_depended_on(
        f"Cannot change the columns that {model.name!r} is segmented by"
        if old_by != new_by
        else f"Cannot change the label of {model.name!r} from {old['class']['type']} to"
        f" {new['class']['type']}"
    ):
        for view in views:
            engine.execute(f"drop view {engine.sql_name(view)}")
        engine.execute(f"alter table {engine.sql_name(model)} {', '.join(changes)}")
    return grants


def _declared(column: Mapping[str, Any]) -> str:
    return str(column["type"]) + (' collate "C"' if column["form"] == "text" else "")


def _keep_view(engine: Engine, catalog: PostgresCatalog, view: Table, query: str) -> None:
    """Replacing a view waits for all its readers, so one that is up to date is left alone."""
    stamp = f"Made by sqlnb ({uuid.uuid5(uuid.NAMESPACE_OID, query).hex[:8]})."
    if engine.rows(f"select obj_description({catalog.oid(view)}, 'pg_class')") != [(stamp,)]:
        engine.create("view", view, query, replace=True)
        engine.execute(f"comment on view {engine.sql_name(view)} is '{stamp}'")


@contextmanager
def unless_depended_on(refusal: str) -> Iterator[None]:
    try:
        yield
    except (errors.DependentObjectsStillExist, errors.FeatureNotSupported) as error:
        if not error.diag.message_detail:
            raise
        reason = error.diag.message_detail.splitlines()[0]
        raise Error(f"{refusal}: {reason}. Drop that first, or choose another name.") from error
