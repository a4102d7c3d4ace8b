"""The commands that judge a model."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from sqlnb.cli import databases, options
from sqlnb.cli.options import DEFAULT_DATABASE, Db, Keywords, Label, Name, Rows
from sqlnb.cli.output import emit
from sqlnb.database import Database, connect
from sqlnb.errors import Error, notices
from sqlnb.evaluation import Evaluation
from sqlnb.files import matching_files

commands = Typer()


class MetricTable(StrEnum):
    summary = "summary"
    confusion = "confusion"
    per_class = "per-class"
    calibration = "calibration"
    lift = "lift"
    roc = "roc"


Shown = Annotated[
    MetricTable | None,
    Option(help="Which table (default: an overview on a terminal, else summary)."),
]
Positive = Annotated[
    str | None, options.flag("CLASS", "The class of interest (default: the last of two).")
]
Per = Annotated[str | None, options.flag("COLUMN", "Give a summary row for each of its values.")]


@commands.command(epilog="Example: sqlnb evaluate churn holdout.csv --table lift")
@options.with_groups
def evaluate(
    name: Name,
    source: Rows,
    *,
    table: Shown = None,
    positive: Positive = None,
    per: Per = None,
    weight: Annotated[
        str | None, options.flag("COLUMN", "Row weights (default: the model's, if present).")
    ] = None,
    no_weight: Annotated[bool, Option("--no-weight", help="Count every row once.")] = False,
    db: Db = DEFAULT_DATABASE,
    writing: Keywords,
    deciding: Keywords,
    reading: Keywords,
) -> None:
    """Judge a stored model on labelled rows."""
    if weight and no_weight:
        raise Error("Choose either --weight or --no-weight.")
    with databases.existing(db) as database:
        evaluation = database.model(name).evaluate(
            source,
            positive=positive,
            per=per,
            weight=False if no_weight else weight,
            **deciding,
            **reading,
        )
        _show(database, evaluation, table, [source, db], writing)


@commands.command(epilog="Example: sqlnb cross-validate customers.csv --label churned --tune")
@options.with_groups
def cross_validate(
    source: Rows,
    *,
    label: Label,
    folds: Annotated[int, Option(metavar="N", help="How many parts to split the rows into.")] = 5,
    seed: Annotated[int, Option(metavar="N", help="Chooses the split.")] = 0,
    group: Annotated[
        str | None, options.flag("COLUMN", "Keep rows that share its value in one fold.")
    ] = None,
    time: Annotated[
        str | None, options.flag("COLUMN", "Judge later rows by models of earlier ones.")
    ] = None,
    table: Shown = None,
    positive: Positive = None,
    per: Per = None,
    db: Db = DEFAULT_DATABASE,
    writing: Keywords,
    fitting: Keywords,
    deciding: Keywords,
    reading: Keywords,
) -> None:
    """Judge the model that fit would make. Each row is scored by a model of other rows."""
    is_file = source == "-" or matching_files(source)
    needs_no_database = db == DEFAULT_DATABASE and (is_file or not Path(db).exists())
    with connect() if needs_no_database else databases.existing(db) as database:
        evaluation = database.cross_validate(
            source,
            label,
            folds,
            seed=seed,
            group=group,
            time=time,
            positive=positive,
            per=per,
            **fitting,
            **deciding,
            **reading,
        )
        _show(database, evaluation, table, [source, db], writing)


def _show(
    database: Database,
    evaluation: Evaluation,
    table: MetricTable | None,
    inputs: list[str],
    writing: Keywords,
) -> None:
    if table is None and "output" not in writing and sys.stdout.isatty():
        print(evaluation)
        return
    emit(
        database,
        lambda: getattr(evaluation, (table or MetricTable.summary).name),
        inputs,
        **writing,
    )
    # A note on unlabelled rows comes first, and was a notice already.
    for note in evaluation.notes[bool(evaluation.unlabelled_rows) :]:
        notices.info("%s", note)
