"""The commands that make, show, copy and remove models."""

import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from sqlnb.cli import databases, options
from sqlnb.cli.options import DEFAULT_DATABASE, Db, Keywords, Label, Name, Rows
from sqlnb.cli.output import emit
from sqlnb.database import connect
from sqlnb.errors import notices
from sqlnb.macros import literal

commands = Typer()


class Learned(StrEnum):
    priors = "priors"
    features = "features"
    conditionals = "conditionals"


@commands.command(epilog="Example: sqlnb fit churn customers.csv --label churned --exclude id")
@options.with_groups
def fit(
    name: Name,
    source: Rows,
    *,
    label: Label,
    db: Db = DEFAULT_DATABASE,
    fitting: Keywords,
    reading: Keywords,
) -> None:
    """Train a model and store it. It replaces any earlier model of that name."""
    with databases.new_or_existing(db) as database:
        database.fit(name, source, label, **fitting, **reading)
    notices.info("Stored the model %r in %s.", name, databases.shown(db))


@commands.command(epilog="Example: sqlnb show churn --table features")
@options.with_groups
def show(
    name: Name,
    *,
    table: Annotated[
        Learned | None,
        Option(help="Which table (default: all on a terminal, else conditionals)."),
    ] = None,
    db: Db = DEFAULT_DATABASE,
    writing: Keywords,
) -> None:
    """Show what a model has learned."""
    shows_all = table is None and "output" not in writing and sys.stdout.isatty()
    with databases.existing(db) as database:
        model = database.model(name)
        for shown in Learned if shows_all else [table or Learned.conditionals]:
            brief = _BRIEF_CONDITIONALS if shown is Learned.conditionals else "*"
            emit(
                database, partial(getattr, model, shown), [db], shown.capitalize(), brief, **writing
            )


# A bin's value spells its edges, and a Gaussian has no value of its own.
_BRIEF_CONDITIONALS = """
    * exclude (log_p, lower, upper, mean, variance) replace (
        case
            when mean is not null then format('mean {:.6g}, variance {:.6g}', mean, variance)
            when value is null and p is not null then '(missing)'
            else value
        end as value
    )
"""


@commands.command(epilog="Example: sqlnb models --db shop.duckdb")
@options.with_groups
def models(*, db: Db = DEFAULT_DATABASE, writing: Keywords) -> None:
    """List the stored models."""
    with databases.existing(db) as database, connect() as local:
        names = ", ".join(map(literal, database.models()))
        query = f"select unnest(cast([{names}] as varchar[])) as name"
        emit(local, partial(local.sql, query), [db], **writing)


@commands.command(epilog="Example: sqlnb copy churn --to postgresql://localhost/shop")
def copy(
    name: Name,
    to: Annotated[str, Option(metavar="FILE|URL", help="The database that gets the copy.")],
    new_name: Annotated[str | None, options.flag("NAME", "The copy's name.", "--name")] = None,
    db: Db = DEFAULT_DATABASE,
) -> None:
    """Copy a model to another database. It replaces any earlier model of that name there."""
    # One process cannot open a DuckDB file both read-only and not.
    is_same = Path(to).expanduser().resolve() == Path(db).expanduser().resolve()
    with databases.existing(db, read_only=not is_same) as database:
        model = database.model(name)
        with databases.new_or_existing(to) as other:
            copied = model.copy_to(other, new_name)
    notices.info("Stored the model %r in %s.", copied.name, databases.shown(to))


@commands.command(epilog="Example: sqlnb drop churn")
def drop(name: Name, db: Db = DEFAULT_DATABASE) -> None:
    """Remove a model and its views."""
    with databases.existing(db, read_only=False) as database:
        database.drop(name)
    notices.info("Dropped the model %r.", name)
