"""Judges a model on labelled rows. The metrics are in sql/macros/evaluate."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Generic

from sqlnb.display import evaluation as display
from sqlnb.display.tables import Section, left_out
from sqlnb.engines.base import Engine, Result, UsualResult
from sqlnb.errors import Error, notices
from sqlnb.snapshot import Snapshot
from sqlnb.sources import split_file_options


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Generic[UsualResult]):
    """How well a model did. The numbers and the display outlive the connection.

    A metric is None where the rows do not define it, such as `auc` on rows of one class.
    Precision, recall, F1, AUC and average precision are those of the class `positive` or, where
    that is None, the mean over the classes.
    """

    rows: int
    accuracy: float | None
    baseline: float | None
    balanced_accuracy: float | None
    top_k_accuracy: float | None
    coverage: float
    precision: float | None
    recall: float | None
    f1: float | None
    auc: float | None
    average_precision: float | None
    log_loss: float
    brier: float
    calibration_error: float
    cost: float | None
    is_miscalibrated: bool
    positive: str | None
    unseen_rows: int
    unlabelled_rows: int

    summary: UsualResult
    confusion: UsualResult
    per_class: UsualResult
    calibration: UsualResult
    lift: UsualResult
    roc: UsualResult

    label: str
    weight: str | None
    is_tuned: bool
    folds: int | None
    _sections: Sequence[Section]

    @property
    def notes(self) -> list[str]:
        """What a reader of these numbers should know, in sentences."""
        return display.notes(self)

    def __repr__(self) -> str:
        return display.summary(self, self._sections).text()

    def _repr_html_(self) -> str:
        return display.summary(self, self._sections).html()


def evaluate(
    snapshot: Snapshot[Result], source: object, options: Mapping[str, Any]
) -> Evaluation[Result]:
    engine, macros, description = snapshot.engine, snapshot.engine.macros, snapshot.description
    reading, given = split_file_options(options)
    keys = [known["key"] for known in description["classes"]]
    judging = macros.judging(given, keys)
    opened = snapshot.open(source, reading, labelled=True)
    rows = asdict(opened) | {"columns": macros.columns(opened.sql)}
    columns = macros.judged_columns(description, rows["columns"], opened.sql, judging)
    if snapshot.suits_long_form(opened, keep=[], probabilities=False, **given):
        query = macros.held_verdicts(snapshot.table, description, rows, columns, judging)
        shapes = macros.held_shapes(engine.staged(query), snapshot.table)
    else:
        verdicts = engine.staged(verdict_query(snapshot, rows, columns, judging, keys))
        shapes = macros.wide_shapes(verdicts, snapshot.table, keys, judging)
    return judged(engine, shapes, judging, columns, description["is_tuned"])


def verdict_query(
    snapshot: Snapshot,
    rows: Mapping[str, Any],
    columns: Mapping[str, Any],
    judging: Mapping[str, Any],
    keys: Sequence[str],
) -> str:
    """The one pass that scores. Run it before asking for another."""
    engine, terms = snapshot.engine, snapshot.lent_terms()
    return str(engine.macros.wide_verdicts(snapshot.plan, rows, terms, columns, judging, keys))


def judged(
    engine: Engine[Result],
    shapes: str,
    judging: Mapping[str, Any],
    columns: Mapping[str, Any],
    is_tuned: bool,
    folds: int | None = None,
    unscored_rows: int = 0,
) -> Evaluation[Result]:
    """Stores each step from the verdicts in `shapes` once, for all the results to share."""
    ctes, inline = f"with {shapes}", engine.macros.materialized(False)
    for name, step in engine.macros.evaluation_steps(judging).items():
        ctes += f",\n{name} as {inline} (select * from {engine.staged(f'{ctes} {step}')})"
    [(problem,)] = engine.rows(f"{ctes} {engine.macros.evaluation_problem()}")
    if problem:
        raise Error(problem)
    tables: dict[str, Any] = {
        name: engine.held(f"{ctes} {query}")
        for name, query in engine.macros.evaluation_tables(judging, unscored_rows).items()
    }
    metrics = tables["summary"].columns
    [numbers] = engine.cells(tables["summary"], [], metrics)
    evaluation: Evaluation[Result] = Evaluation(
        **dict(zip(metrics, numbers, strict=True)),
        **tables,
        label=columns["label"]["name"],
        weight=columns["weight"] and columns["weight"]["name"],
        is_tuned=is_tuned,
        folds=folds,
        _sections=display.class_sections(engine, tables["per_class"], tables["confusion"]),
    )
    if evaluation.unlabelled_rows:
        notices.warning("%s", left_out(evaluation.unlabelled_rows, evaluation.label))
    return evaluation
