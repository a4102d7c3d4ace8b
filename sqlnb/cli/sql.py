"""The commands that print SQL to run elsewhere."""

from typer import Typer

from sqlnb.cli import databases, options
from sqlnb.cli.options import DEFAULT_DATABASE, Db, Keywords, Name, Rows

commands = Typer(help="Print SQL that runs without sqlnb.", no_args_is_help=True)


@commands.command(epilog="Example: sqlnb sql predict churn new_customers > score.sql")
@options.with_groups(showing=options.showing)
def predict(name: Name, source: Rows, *, db: Db = DEFAULT_DATABASE, showing: Keywords) -> None:
    """Print the query that scores a table, with the model written into it."""
    with databases.existing(db) as database:
        print(database.model(name).to_sql(source, **showing))
