"""The commands that keep watch on a model."""

import re
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from sqlnb.cli import databases, options
from sqlnb.cli.evaluating import Positive
from sqlnb.cli.options import DEFAULT_DATABASE, Db, Keywords, Name, Rows
from sqlnb.cli.output import emit
from sqlnb.errors import Error, notices

commands = Typer()

# 1 is an error, and 2 a mistake in the command.
DRIFTED_STATUS = 3


@commands.command(epilog="Example: sqlnb drift churn this_week.csv --check")
@options.with_groups
def drift(
    name: Name,
    source: Rows,
    *,
    check: Annotated[
        bool, Option("--check", help=f"Exit with status {DRIFTED_STATUS} if a feature has drifted.")
    ] = False,
    db: Db = DEFAULT_DATABASE,
    writing: Keywords,
    reading: Keywords,
) -> None:
    """Compare rows with a model's training rows, and flag the features that moved."""
    with databases.existing(db) as database:
        result = database.model(name).drift(source, **reading)
        at = result.columns.index("drifted")
        flags = [row[at] for row in result.fetchall()]
        emit(database, lambda: result, [source, db], brief=_BRIEF, **writing)
    notices.info("Features that drifted: %d of %d.", sum(flags), len(flags))
    if check and any(flags):
        raise Exit(DRIFTED_STATUS)


# All nine columns are too wide for a terminal.
_BRIEF = """
    * exclude (
        drifted, reason, psi, training_null_rate, null_rate, expected_unseen_rate, unseen_rate
    ),
    format('{:.3f}', psi) as psi,
    format('{:.0f}% → {:.0f}%', 100 * training_null_rate, 100 * null_rate) as nulls,
    format('{:.0f}%', 100 * unseen_rate) as unseen,
    reason as drift
"""


@commands.command(epilog="Example: sqlnb report churn holdout.csv --output churn.html")
@options.with_groups
def report(
    name: Name,
    source: Annotated[
        str | None, Argument(metavar="[SOURCE]", help="Labelled rows to judge the model on.")
    ] = None,
    *,
    output: Annotated[
        str | None,
        options.flag("FILE", "The page to write (default: NAME.html).", "--output", "-o"),
    ] = None,
    positive: Positive = None,
    db: Db = DEFAULT_DATABASE,
    deciding: Keywords,
    reading: Keywords,
) -> None:
    """Write one HTML page on a model, which works offline."""
    if source and source.lower().endswith((".html", ".htm")):
        raise Error(f"SOURCE is for labelled rows. To write {source}, use --output.")
    path = output or re.sub(r"[^\w.-]", "_", name) + ".html"
    with databases.existing(db) as database:
        model = database.model(name)
        written = model.report(path, source, positive=positive, **deciding, **reading)
    notices.info("Wrote %s.", written)
