"""The commands that add rows to a model, take rows out, and combine models."""

from typing import Annotated

from typer import Argument, Typer

from sqlnb.cli import databases, options
from sqlnb.cli.completion import model_names
from sqlnb.cli.options import DEFAULT_DATABASE, Db, Keywords, Name, Rows
from sqlnb.errors import notices

commands = Typer()


@commands.command(epilog="Example: sqlnb update churn march.csv")
@options.with_groups
def update(name: Name, source: Rows, *, db: Db = DEFAULT_DATABASE, reading: Keywords) -> None:
    """Add labelled rows to a model."""
    with databases.existing(db, read_only=False) as database:
        database.model(name).update(source, **reading)
    notices.info("Updated the model %r.", name)


@commands.command(epilog="Example: sqlnb forget churn erased.csv")
@options.with_groups
def forget(name: Name, source: Rows, *, db: Db = DEFAULT_DATABASE, reading: Keywords) -> None:
    """Take rows that a model was trained on out of it."""
    with databases.existing(db, read_only=False) as database:
        database.model(name).forget(source, **reading)
    notices.info("Took those rows out of the model %r.", name)


@commands.command(epilog="Example: sqlnb merge churn churn_north churn_south")
def merge(
    name: Name,
    models: Annotated[
        list[str],
        Argument(metavar="MODEL...", help="The models to combine.", autocompletion=model_names),
    ],
    db: Db = DEFAULT_DATABASE,
) -> None:
    """Store the model of all the rows that other models were trained on."""
    with databases.existing(db, read_only=False) as database:
        database.merge(name, models)
    notices.info("Stored the model %r in %s.", name, databases.shown(db))
