"""The commands that predict."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from sqlnb.cli import databases, options
from sqlnb.cli.explaining import worked_out
from sqlnb.cli.options import DEFAULT_DATABASE, Db, Keywords, Label, Name, Rows
from sqlnb.cli.output import emit
from sqlnb.database import connect
from sqlnb.engines.base import Engine
from sqlnb.engines.duckdb.engine import Relation
from sqlnb.errors import Error, notices
from sqlnb.macros import quoted
from sqlnb.model import Model
from sqlnb.names import Table
from sqlnb.verbs import results, training

commands = Typer()


@commands.command(epilog="Example: sqlnb classify known.csv new.csv --label churned")
@options.with_groups
def classify(
    train: Annotated[str, Argument(metavar="TRAIN", help="A file of labelled rows.")],
    *,
    new: Annotated[
        str | None,
        Argument(metavar="[NEW]", help="The rows to score (default: those with no label)."),
    ] = None,
    label: Label,
    explain: Annotated[
        bool, Option("--explain", help="Print each row's calculation instead of a table.")
    ] = False,
    writing: Keywords,
    fitting: Keywords,
    showing: Keywords,
    deciding: Keywords,
    reading: Keywords,
) -> None:
    """Train and score in one step, storing nothing."""
    if explain and ("output" in writing or showing != {"probabilities": True}):
        raise Error(
            "--explain prints a calculation. Leave out --output, --keep and --probabilities."
        )
    with connect() as db, tempfile.TemporaryDirectory() as folder:
        if train == "-" and new is None:
            # These rows are read twice.
            train = str(Path(folder, "stdin"))
            with Path(train).open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
        model = _throwaway(db.engine, train, label, fitting | reading)

        def to_score() -> tuple[object, Keywords]:
            return (_unlabelled(model, train, reading), {}) if new is None else (new, reading)

        def scores() -> Relation:
            rows, how = to_score()
            return model.predict(rows, **showing, **deciding, **how)

        if explain:
            with model.snapshot("Explaining") as snapshot:
                calculation = worked_out(snapshot, snapshot.open(*to_score()), **deciding)
            print(calculation)
        else:
            emit(db, scores, [train, new or train], check=partial(_no_evidence, model), **writing)


@commands.command(epilog="Example: sqlnb predict churn new_customers --into scores")
@options.with_groups
def predict(
    name: Name,
    source: Rows,
    *,
    into: Annotated[str | None, options.flag("TABLE", "Store the result as a table.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace that table.")] = False,
    append: Annotated[bool, Option("--append", help="Add to that table.")] = False,
    db: Db = DEFAULT_DATABASE,
    writing: Keywords,
    showing: Keywords,
    deciding: Keywords,
    reading: Keywords,
) -> None:
    """Score rows with a stored model."""
    if into and "output" in writing:
        raise Error("Choose either --into or --output.")
    with databases.existing(db, read_only=into is None) as database:
        model = database.model(name)

        def scores() -> Relation:
            return model.predict(source, into, replace, append, **showing, **deciding, **reading)

        if into is None:
            emit(database, scores, [source, db], check=partial(_no_evidence, model), **writing)
        else:
            engine = database.engine
            with engine.working(f"Scoring with {name}"):
                [(count,)] = engine.rows(f"select count(*) from {engine.own_rows(scores())}")
            notices.info("The table %r has %s rows.", into, f"{count:,}")


def _no_evidence(model: Model, engine: Engine, scores: str) -> None:
    with model.snapshot("Reading") as snapshot:
        results.report_no_evidence(engine, scores, snapshot.blank_posteriors)


def _throwaway(engine: Engine, source: str, label: str, given: Keywords) -> Model:
    """A model without the views and stored macros that `fit` would bring."""
    table = Table("temp", "main", "nb__model")
    with engine.working("Fitting"):
        rows, options = training.training_rows(engine, source, label, given)
        engine.store_model(table, training.train(engine, rows, label, options), views={})
    return Model(engine, "the model", table)


def _unlabelled(model: Model, source: str, reading: Keywords) -> Relation:
    with model.snapshot("Reading") as snapshot:
        rows = snapshot.open(source, reading, labelled=True)
        query = f"from {rows.sql} where {quoted(model.label)} is null"
        if not snapshot.engine.rows(f"select 1 {query} limit 1"):
            raise Error(
                f"Every row has a {model.label!r}, so there is nothing to score. Leave it empty"
                " in the rows to score, or name a second file."
            )
        return snapshot.engine.relation(query)
