"""A stored model, and what can be done with it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Protocol, Self, Unpack

from duckdb import DuckDBPyRelation

from sqlnb import report
from sqlnb.display.model import summary
from sqlnb.display.tables import Summary
from sqlnb.engines.base import Engine
from sqlnb.errors import Error, suggest
from sqlnb.evaluation import Evaluation
from sqlnb.files import FileOptions
from sqlnb.macros import Column
from sqlnb.names import Table, join_name
from sqlnb.options import DecisionOptions, EvaluateOptions, ExplainOptions, PredictOptions
from sqlnb.snapshot import Snapshot
from sqlnb.sources import Source, is_file, open_source, split_file_options
from sqlnb.sources.single_row import single_row
from sqlnb.verbs import drift, evaluation, explanation, export, results, updating


class HasEngine[Result](Protocol):
    """A `Database`, which makes models, and so cannot be imported here."""

    engine: Engine[Result]


class Model[Result = DuckDBPyRelation]:
    """A handle on a model's table. Each call uses the table as it is at that moment."""

    def __init__(self, engine: Engine[Result], name: str, table: Table) -> None:
        self.name = name
        self._engine = engine
        self._place = table
        self._snapshot: Snapshot[Result] | None = None

    def __repr__(self) -> str:
        return f"<sqlnb.Model {self.name!r}>"

    def __str__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()

    @property
    def label(self) -> str:
        """The column that the model predicts."""
        with self.snapshot("Reading") as snapshot:
            return str(snapshot.description["settings"]["label"])

    @property
    def priors(self) -> Result:
        """`class`, its count `n`, its probability `p`, and its `bias`, which is 0 unless tuned."""
        return self._learned(self._engine.macros.prior_view)

    @property
    def conditionals(self) -> Result:
        """P(value | class) for every feature, value and class."""
        return self._learned(partial(self._engine.macros.conditional_view, ordered=True))

    @property
    def features(self) -> Result:
        """Each column's `kind`, the `reason` for it, its `importance`, and whether it `gives_away`
        the label.
        """
        return self._learned(self._engine.macros.importances)

    def predict(
        self,
        source: object,
        into: str | None = None,
        replace: bool = False,
        append: bool = False,
        keep: Sequence[str] | None = None,
        probabilities: bool | Sequence[object] = True,
        **options: Unpack[PredictOptions],
    ) -> Result:
        """Scores each row: the `keep` columns, `prediction`, `confidence`, then `p_<class>`.

        `into` stores the result as a table, which must be new without `replace` or `append`.
        `probabilities` is True, False or a list of classes.

        `threshold={"yes": 0.3}` answers yes from that probability on; a bare number is for the
        class that sorts last. `costs={"yes": 5}` gives the answer of least expected cost, where
        missing a yes costs 5 and any other mistake 1. `min_confidence` abstains with NULL, and
        `top_k` adds `prediction_2`, `confidence_2` and so on. Other options say how to read a file.
        """
        engine = self._engine
        with engine.working(f"Scoring with {self.name}"):
            table = results.place_for_result(engine, into, replace, append)
            reading, decision = split_file_options(options)
            source = self._read_ahead(source, reading)
            output = {"keep": keep, "probabilities": probabilities, **decision}
            row = None if table or reading else single_row(source)
            with self._current() as snapshot:
                if row and snapshot.can_prepare(row, **output):
                    return snapshot.score_single(row, **output)
                rows = snapshot.open(source, reading)
                query = snapshot.scoring_query(rows, **output)
                snapshot.report_unknown_segments(rows.sql)
                if table:
                    return results.store_scores(snapshot, query, table, append)
                return engine.relation(query)

    def explain(
        self, source: object, top: int | None = None, **options: Unpack[ExplainOptions]
    ) -> Result:
        """The evidence of each row, feature and class. With the prior, it sums to the score.

        `top` keeps only each row's strongest reasons for and against its prediction.
        `keep` carries input columns, and `prior` adds a row for each class's prior.
        """
        keep, prior = options.pop("keep", None), options.pop("prior", False)
        with self._with_rows("Explaining", source, options) as (snapshot, rows):
            return explanation.explain(snapshot, rows, top, keep, prior)

    def evaluate(self, source: object, **options: Unpack[EvaluateOptions]) -> Evaluation[Result]:
        """Scores labelled rows and compares. It takes the decision options of `predict`."""
        reading, judging = split_file_options(options)
        with self._with_rows("Evaluating", source, reading, labelled=True) as (snapshot, rows):
            return evaluation.evaluate(snapshot, rows, judging)

    def update(self, source: object, **options: Unpack[FileOptions]) -> Self:
        """Adds labelled rows to the model, without reading the ones it has seen."""
        with self._with_rows("Updating", source, options, changes=True) as (snapshot, rows):
            updating.add_or_forget(snapshot, self._place, rows, forgets=False)
        return self

    def forget(self, source: object, **options: Unpack[FileOptions]) -> Self:
        """Takes rows that the model was trained on out of it again."""
        with self._with_rows("Updating", source, options, changes=True) as (snapshot, rows):
            updating.add_or_forget(snapshot, self._place, rows, forgets=True)
        return self

    def drift(self, source: object, **options: Unpack[FileOptions]) -> Result:
        """How each feature of these rows differs from training, and whether it has moved."""
        with self._with_rows("Comparing with", source, options) as (snapshot, rows):
            return drift.drift(snapshot, rows)

    def report(
        self,
        path: str | os.PathLike[str],
        source: object = None,
        **options: Unpack[EvaluateOptions],
    ) -> Path:
        """Writes one HTML page on the model and, given labelled rows, on how well it does."""
        with self.snapshot("Reporting on") as snapshot:
            return report.write(snapshot, path, source, options, self.evaluate)

    def copy_to[Other](self, db: HasEngine[Other], name: str | None = None) -> Model[Other]:
        """Stores the whole model in another database, on any engine, and returns the copy.

        It keeps its name, without the schema, unless `name` gives another. An earlier model of
        that name is replaced; any other table is not.
        """
        if not isinstance(getattr(db, "engine", None), Engine):
            raise Error("copy_to needs a database from sqlnb.connect.")
        name = join_name([self._place.name]) if name is None else name
        return Model(db.engine, name, updating.copy(self.snapshot("Copying"), db.engine, name))

    def to_sql(
        self,
        source: str,
        keep: Sequence[str] | None = None,
        probabilities: bool | Sequence[object] = True,
        dialect: str | None = None,
        **decision: Unpack[DecisionOptions],
    ) -> str:
        """The query that scores a table or view, with the model written into it.

        `dialect` is "duckdb", "postgres" or "spark", and by default that of the model's database.
        """
        with self.snapshot("Writing SQL for") as snapshot:
            output = {"keep": keep, "probabilities": probabilities, **decision}
            return export.to_sql(snapshot, source, dialect, output)

    @contextmanager
    def snapshot(self, verb: str) -> Iterator[Snapshot[Result]]:
        """Internal: one call's view of the model, checked, and safe from other writers."""
        with self._engine.working(f"{verb} {self.name}"), self._current() as snapshot:
            yield snapshot

    @contextmanager
    def _with_rows(
        self,
        verb: str,
        source: object,
        options: Mapping[str, Any],
        labelled: bool = False,
        changes: bool = False,
    ) -> Iterator[tuple[Snapshot[Result], Source]]:
        """`options` say how to read a file."""
        with self._engine.working(f"{verb} {self.name}"):
            reading, unknown = split_file_options(options)
            for name in unknown:
                hint = suggest(name, FileOptions.__annotations__)
                raise Error(f"There is no option {name!r}.{hint}")
            source = self._read_ahead(source, reading, labelled or changes)
            with self._current(changes) as snapshot:
                yield snapshot, snapshot.open(source, reading, labelled or changes)

    def _read_ahead(
        self, source: object, reading: Mapping[str, Any], labelled: bool = False
    ) -> object:
        """Reads a file before the transaction, in which each read would have to be rehearsed."""
        if not is_file(source):
            return source
        with self._current() as snapshot:
            known = snapshot.known_columns(labelled)
        return open_source(self._engine, source, reading, lambda: known, scoring=True)

    @contextmanager
    def _current(self, changes: bool = False) -> Iterator[Snapshot[Result]]:
        engine = self._engine
        with engine.transaction(self._place if changes else None) as is_ours:
            fingerprint = engine.fingerprint(self._place, may_fail=is_ours)
            if fingerprint is None:
                raise Error(f"There is no model named {self.name!r} any more. Fit it again.")
            if not self._snapshot or self._snapshot.fingerprint != fingerprint:
                table = engine.pinned(self._place, fingerprint)
                self._snapshot = Snapshot(engine, table, self.name, fingerprint)
            yield self._snapshot

    def _summary(self) -> Summary:
        try:
            with self.snapshot("Reading") as snapshot:
                return summary(snapshot)
        except Error as error:
            # Printing must not fail because the database is closed or the model is gone.
            return Summary(repr(self), [], [str(error)])

    def _learned(self, query: Callable[[str, Sequence[Column]], str]) -> Result:
        with self.snapshot("Reading") as snapshot:
            return self._engine.held(query(snapshot.table, snapshot.description["by"]))
