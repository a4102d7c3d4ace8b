"""The command that gives the reasons behind predictions."""

import sys
from typing import Annotated, Any

from typer import Option, Typer

from sqlnb.cli import databases, options
from sqlnb.cli.options import DEFAULT_DATABASE, Db, Keywords, Name, Rows
from sqlnb.cli.output import emit
from sqlnb.engines.duckdb.engine import Relation
from sqlnb.errors import Error, notices
from sqlnb.snapshot import Snapshot
from sqlnb.sources import Source
from sqlnb.verbs import explanation
lazy from sqlnb.cli.worked import laid_out

MOST_WORKED_ROWS = 20

commands = Typer()


@commands.command(epilog="Example: sqlnb explain churn new_customers --top 3 --keep id")
@options.with_groups
def explain(
    name: Name,
    source: Rows,
    *,
    top: Annotated[
        int | None, options.flag("N", "Keep N reasons for each prediction, and N against it.")
    ] = None,
    keep: Annotated[list[str] | None, options.flag("COLUMN", "Carry these input columns.")] = None,
    prior: Annotated[bool, Option("--prior", help="Add a line for each prior.")] = False,
    worked: Annotated[
        bool | None,
        Option(
            "--worked/--no-worked",
            help="Print each row's calculation instead (default: for a single row).",
            show_default=False,
        ),
    ] = None,
    db: Db = DEFAULT_DATABASE,
    writing: Keywords,
    reading: Keywords,
) -> None:
    """Give the evidence behind each row's prediction."""
    wants_table = top is not None or keep or prior or "output" in writing
    if worked and wants_table:
        raise Error("--worked prints a calculation. Leave out --top, --keep, --prior and --output.")
    with databases.existing(db) as database:
        model = database.model(name)
        given: object = source
        if worked or (worked is None and not wants_table):
            with model.snapshot("Explaining") as snapshot:
                rows = snapshot.open(source, reading)
                is_worked = worked or _count(snapshot, rows) == 1
                calculation = worked_out(snapshot, rows) if is_worked else None
                if rows.ordered and not worked:
                    # A file is read once, because it may be stdin.
                    given, reading = database.engine.held(f"select * from {rows.sql}"), {}
            if calculation is not None and (worked or sys.stdout.isatty()):
                print(calculation)
                return
            if calculation is not None:
                # A pipe gets CSV however many rows there are.
                print(calculation, file=sys.stderr)

        def lines() -> Relation:
            return model.explain(given, top, keep=options.listed(keep), prior=prior, **reading)

        # With every column, a line would not fit a terminal.
        brief = f"* exclude (weight, times{', p, evidence' if top else ''})"
        emit(database, lines, [source, db], brief=brief, **writing)


def worked_out(snapshot: Snapshot, rows: Source, **decision: Any) -> str:
    """The calculations of the first rows, as text."""
    if _count(snapshot, rows) > MOST_WORKED_ROWS:
        notices.info("These are the first %d rows.", MOST_WORKED_ROWS)
    first = snapshot.engine.staged(f"select * from {rows.sql} limit {MOST_WORKED_ROWS}")
    return laid_out(explanation.calculations(snapshot, Source(first), **decision))


def _count(snapshot: Snapshot, rows: Source) -> int:
    """Stops counting where the answer no longer matters."""
    return len(snapshot.engine.rows(f"select 1 from {rows.sql} limit {MOST_WORKED_ROWS + 1}"))
