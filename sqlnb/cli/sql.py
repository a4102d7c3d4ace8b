"""The commands that print SQL to run elsewhere."""

import sys
from typing import Annotated

from typer import Argument, Typer

from sqlnb.cli import databases, options
from sqlnb.cli.options import DEFAULT_DATABASE, Db, Keywords, Name
from sqlnb.engines.duckdb import stored_macros

commands = Typer(help="Print SQL that runs without sqlnb.", no_args_is_help=True)


@commands.command(epilog="Example: sqlnb sql macros > sqlnb_macros.sql")
def macros() -> None:
    """Print the macros. They give any DuckDB client nb_fit, nb_predict and more."""
    # The tokeniser's alphabet is in it, so it is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.write(stored_macros.script().encode())


@commands.command(epilog="Example: sqlnb sql predict churn new_customers > score.sql")
@options.with_groups
def predict(
    name: Name,
    source: Annotated[str, Argument(metavar="TABLE", help="A table or view.")],
    *,
    dialect: Annotated[
        str | None,
        options.flag(
            "ENGINE",
            "duckdb, postgres or spark (default: that of --db).",
            offers=["duckdb", "postgres", "spark"],
        ),
    ] = None,
    db: Db = DEFAULT_DATABASE,
    showing: Keywords,
    deciding: Keywords,
) -> None:
    """Print the query that scores a table. The model is written into it."""
    with databases.existing(db) as database:
        query = database.model(name).to_sql(source, dialect=dialect, **showing, **deciding)
    sys.stdout.buffer.write(f"{query}\n".encode())
