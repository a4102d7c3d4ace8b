"""The locks that keep the writers and readers of a model apart. Names arrive as SQL."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg import errors, sql

from sqlnb.engines.postgres.session import Connection, is_idle


@contextmanager
def turn_at(connection: Connection, model: str) -> Iterator[None]:
    """Writers queue for a name, since a model that is yet to be made has no table to lock."""
    key = f"hashtextextended({sql.quote('sqlnb ' + model, connection)}, 0)"
    if not is_idle(connection):
        connection.execute(f"select pg_advisory_xact_lock({key})")
        yield
        return
    try:
        connection.execute(f"select pg_advisory_lock({key})")
        yield
    finally:
        with suppress(psycopg.Error):
            connection.execute(f"select pg_advisory_unlock({key})")


def lock_if_there(connection: Connection, table: str, mode: str) -> None:
    absent = (errors.UndefinedTable, errors.InvalidSchemaName, errors.WrongObjectType)
    # Grants on columns allow no such lock. Whoever lacks more is refused by the next statement.
    with suppress(*absent, errors.InsufficientPrivilege), connection.transaction():
        connection.execute(f"lock table {table} in {mode} mode")
